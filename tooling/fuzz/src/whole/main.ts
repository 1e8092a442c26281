/** Runs a range of seeds' whole-number kernels, and prints those that do not give JavaScript's answer. */
import { parseArgs } from 'node:util';
import { MINIFIERS, type Minifier } from '../engines/script.js';
import { ENGINES } from './engines.js';
import { generateWholeProgram, wholeProgramText, type WholeProgram } from './generator/program.js';
import { isFault, judge, shrink, type Outcome, type Verdict } from './judge.js';

const USAGE = `Usage: pnpm --filter ./tooling/fuzz whole FIRST [LAST] [options]
  --engines LIST    of ${Object.keys(ENGINES).join(', ')} (default: check,wasm)
  --minifiers LIST  of none, ${Object.keys(MINIFIERS).join(', ')} (default: none). Seeds take turns among them
  --reports COUNT   how many faults to shrink and show for each engine (default: 5). Later ones get one line
  --reduce SECONDS  how long to shrink each (default: 60)
  --overflows       show \`integer-overflow\` errors as faults are shown. They still do not fail the run
  --print           show the kernels, and run nothing`;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    engines: { type: 'string', default: 'check,wasm' },
    minifiers: { type: 'string', default: 'none' },
    reports: { type: 'string', default: '5' },
    reduce: { type: 'string', default: '60' },
    overflows: { type: 'boolean', default: false },
    print: { type: 'boolean', default: false },
  },
});
const [first = NaN, last = first] = positionals.map(Number);
const [names, minifiers] = [options.engines.split(','), options.minifiers.split(',')];
const [reports, seconds] = [Number(options.reports), Number(options.reduce)];
const isKnown =
  names.every((name) => Object.hasOwn(ENGINES, name)) &&
  minifiers.every((name) => name === 'none' || Object.hasOwn(MINIFIERS, name));
if (!Number.isInteger(first) || first < 0 || !(last >= first && reports >= 0 && seconds >= 0) || !isKnown) {
  console.error(USAGE);
  process.exit(2);
}

function summary(name: string, counts: ReadonlyMap<Outcome, number>): string {
  const count = (outcome: Outcome): number => counts.get(outcome) ?? 0;
  const programs = [...counts.values()].reduce((sum, one) => sum + one, 0) - count('skipped');
  return [
    `${name}: ${programs} programs`,
    `${count('mismatch')} mismatches`,
    `${count('overflow')} integer-overflow errors`,
    `${count('error')} other errors`,
    `${count('stray store')} with a stray store reported`,
    `${count('skipped')} more skipped for f64`,
  ].join(', ');
}

async function run(): Promise<void> {
  const targets = await Promise.all(
    names.map(async (name) => ({
      name,
      engine: await ENGINES[name]!(),
      counts: new Map<Outcome, number>(),
      shown: 0,
    })),
  );
  const summarize = (): void => targets.forEach(({ name, counts }) => console.log(summary(name, counts)));
  for (let seed = first; seed <= last; seed++) {
    // A fault in native code can end the process, so the seed is shown first.
    process.stderr.write(`${seed}\r`);
    const program = generateWholeProgram(seed);
    const rewrite = MINIFIERS[minifiers[seed % minifiers.length] as Minifier];
    for (const target of targets) {
      const attempt = (tried: WholeProgram): Promise<Verdict> => judge(target.engine, tried, rewrite);
      let verdict = await attempt(program);
      target.counts.set(verdict.outcome, (target.counts.get(verdict.outcome) ?? 0) + 1);
      if (isFault(verdict)) process.exitCode = 1;
      else if (!options.overflows || verdict.outcome !== 'overflow') continue;
      const inFull = target.shown++ < reports || verdict.outcome === 'hang';
      if (inFull) verdict = await shrink(program, verdict, attempt, seconds);
      console.log(`${target.name}, ${inFull ? `${verdict.report}\n` : verdict.report.split('\n')[0]}`);
      if (verdict.outcome !== 'hang') continue;
      summarize();
      process.exit(1);
    }
  }
  summarize();
  for (const { engine } of targets) await engine.device.dispose();
}

if (options.print) {
  for (let seed = first; seed <= last; seed++) console.log(wholeProgramText(generateWholeProgram(seed)));
} else await run();
