import { listSuite, runSuite } from './suite.js';

const task = process.argv[2];
console.log(`result ${JSON.stringify(task ? await runSuite(JSON.parse(task)) : listSuite())}`);
