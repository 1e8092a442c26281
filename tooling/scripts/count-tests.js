// `node count-tests.js REPORT [failed step...]` prints the totals of a run from vitest's JSON report.
// A failed step, and a file that failed outside its tests, each count as one failure. So does a skip under CI.
import { existsSync, readFileSync } from 'node:fs';

const [path, ...failedSteps] = process.argv.slice(2);
const files = existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')).testResults : [];
const tests = files.flatMap((file) => file.assertionResults);
const isFailed = ({ status }) => status === 'failed';

const passed = tests.filter(({ status }) => status === 'passed');
const skipped = tests.filter((test) => test.status !== 'passed' && !isFailed(test));
const failures = [
  ...tests.filter(isFailed).map((test) => test.fullName),
  ...files.filter((file) => isFailed(file) && !file.assertionResults.some(isFailed)).map((file) => file.name),
];
// The failed tests already stand for their own step.
failures.push(...failedSteps.filter((step) => step !== 'test' || failures.length === 0));
if (process.env.CI === 'true') failures.push(...skipped.map((test) => `${test.fullName} (skipped)`));
if (tests.length === 0 && failures.length === 0) failures.push('no test ran');

for (const failure of failures) console.log(`Failed: ${failure}`);
console.log(`${passed.length} passed, ${failures.length} failed`);
process.exitCode = failures.length > 0 ? 1 : 0;
