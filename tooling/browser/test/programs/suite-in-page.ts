import { runSuite } from './suite.js';

const result = await runSuite(JSON.parse(decodeURIComponent(location.hash.slice(1))));
console.log(`result ${JSON.stringify(result)}`);
