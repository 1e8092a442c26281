// `node count-tests.js REPORT [failed step...]` prints the totals of a run from what json-report.js wrote.
// A failed step, and a file that failed outside its tests, each count as one failure. Under CI so does a skip,
// unless the test needs a real GPU, or the conformance suite skipped it for what `device.info` lacks.
import { existsSync, readFileSync } from 'node:fs';

const [path, ...failedSteps] = process.argv.slice(2);
const files = existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')).testResults : [];
const tests = files.flatMap((file) => file.assertionResults);
const isFailed = ({ status }) => status === 'failed';
const isExcused = ({ fullName, meta }) =>
  meta?.skipReason?.startsWith('info.') || fullName.includes('on a real GPU');

const passed = tests.filter(({ status }) => status === 'passed');
const skipped = tests.filter((test) => test.status !== 'passed' && !isFailed(test));
const failures = [
  ...tests.filter(isFailed).map((test) => test.fullName),
  ...files.filter((file) => isFailed(file) && !file.assertionResults.some(isFailed)).map((file) => file.name),
];
// The failed tests already stand for their own step.
failures.push(...failedSteps.filter((step) => step !== 'test' || failures.length === 0));
const forbidden = process.env.CI === 'true' ? skipped.filter((test) => !isExcused(test)) : [];
failures.push(...forbidden.map((test) => `${test.fullName} (skipped)`));
if (tests.length === 0 && failures.length === 0) failures.push('no test ran');

for (const failure of failures) console.log(`Failed: ${failure}`);
const allowed = skipped.length - forbidden.length;
console.log(`${passed.length} passed, ${failures.length} failed${allowed > 0 ? `, ${allowed} skipped` : ''}`);
process.exitCode = failures.length > 0 ? 1 : 0;
