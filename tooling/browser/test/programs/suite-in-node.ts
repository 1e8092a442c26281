import { listSuite, runSuite, type Subject } from './suite.js';

const subject = process.argv[2] as Subject | undefined;
console.log(`result ${JSON.stringify(subject ? await runSuite(subject) : listSuite())}`);
