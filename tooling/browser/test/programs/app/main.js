import { report } from './job.js';

void report(JSON.parse(decodeURIComponent(location.hash.slice(1))));
