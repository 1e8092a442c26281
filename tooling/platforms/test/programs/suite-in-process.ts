import { listSuite, runSuite, type Task } from './suite.js';

const task = JSON.parse(process.argv[2]!) as Task | 'list';
const result =
  task === 'list'
    ? listSuite()
    : {
        ...(await runSuite(task, (name) => console.log(name))),
        platform: `${process.platform}-${process.arch}`,
      };
console.log(`result ${JSON.stringify(result)}`);
