import { run } from './measure.js';

console.log(JSON.stringify([await run('native'), await run('check')]));
