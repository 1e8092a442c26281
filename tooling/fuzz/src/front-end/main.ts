/** Gives the front end a range of seeds' JavaScript, and prints each wrong answer. */
import { judgeAnyJavaScript, judgeBuiltIns, judgeOutsider } from './judge.js';

const [first = 1, last = first] = process.argv.slice(2).map(Number);
for (const judge of [judgeOutsider, judgeAnyJavaScript, judgeBuiltIns]) {
  const counts = new Map<string, number>();
  for (let seed = first; seed <= last; seed++) {
    const verdict = judge(seed);
    const outcome = typeof verdict === 'string' ? verdict : 'wrong';
    counts.set(outcome, (counts.get(outcome) ?? 0) + 1);
    if (typeof verdict === 'string') continue;
    console.log(`Seed ${seed}: ${verdict.report}`);
    process.exitCode = 1;
  }
  console.log(`${judge.name}: ${[...counts].map(([outcome, count]) => `${count} ${outcome}`).join(', ')}`);
}
