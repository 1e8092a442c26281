import { report } from './job.js';

void report(JSON.parse(process.argv[2]));
