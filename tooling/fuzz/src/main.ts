/** Runs a range of seeds, and prints each kernel that fails. */
import { parseArgs } from 'node:util';
import type { NativeTarget } from './engines/device.js';
import { generateProgram, programText, type Program } from './generator/program.js';
import { compare, type Failure, type Oracle } from './oracles.js';
import { reduce } from './reduce.js';
import { TARGETS } from './targets.js';
import { Trial } from './trial.js';

const USAGE = `Usage: pnpm --filter ./tooling/fuzz fuzz FIRST [LAST] [options]
  --oracles LIST    of ${Object.keys(TARGETS).join(', ')} (default: all but the last three).
                    NAME:N takes only one seed in N
  --compilers LIST  (default: cc)
  --lanes LIST      (default: 4,8,16). Seeds take turns among the compilers and lanes
  --reduce SECONDS  how long to shrink each failure (default: 60)
  --print           show the kernels, and run nothing`;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    oracles: { type: 'string', default: 'javascript,optimizer,esbuild,swc,terser,native,wasm' },
    compilers: { type: 'string', default: 'cc' },
    lanes: { type: 'string', default: '4,8,16' },
    reduce: { type: 'string', default: '60' },
    print: { type: 'boolean', default: false },
  },
});
const [first = NaN, last = first] = positionals.map(Number);
const wanted = options.oracles.split(',').map((entry) => {
  const [name = '', period = '1'] = entry.split(':');
  return { name, period: Number(period) };
});
const isKnown = wanted.every(
  ({ name, period }) => Object.hasOwn(TARGETS, name) && Number.isInteger(period) && period > 0,
);
if (!Number.isInteger(first) || first < 0 || !(last >= first) || !isKnown) {
  console.error(USAGE);
  process.exit(2);
}

/** The oracles of a seed depend on nothing but it and the options, so a run can stop and go on from any seed. */
async function openSchedule(): Promise<(seed: number) => Oracle[]> {
  const choices = {
    compilers: options.compilers.split(','),
    lanes: options.lanes.split(',').map(Number) as NativeTarget['lanes'][],
  };
  const opened = await Promise.all(
    wanted.map(async ({ name, period }) => ({ period, oracles: await TARGETS[name]!(choices) })),
  );
  return (seed) =>
    opened.flatMap(({ period, oracles }, place) =>
      // Each starts at another seed, so that the costly ones see different kernels.
      (seed + place) % period === 0 ? [oracles[Math.floor(seed / period) % oracles.length]!] : [],
    );
}

async function reduced(program: Program, oracle: Oracle, failure: Failure): Promise<Failure> {
  const deadline = Date.now() + 1000 * Number(options.reduce);
  let smallest = failure;
  await reduce(program, async (tried) => {
    const found = Date.now() < deadline && (await compare(new Trial(tried), oracle));
    if (typeof found !== 'object' || found.signature !== failure.signature) return false;
    smallest = found;
    return true;
  });
  return smallest;
}

async function run(): Promise<void> {
  const oraclesOf = await openSchedule();
  const counts = new Map<string, number>();
  let failures = 0;
  for (let seed = first; seed <= last; seed++) {
    // A fault in native code can end the process, so the seed is shown first.
    process.stderr.write(String(seed));
    const trial = new Trial(generateProgram(seed));
    for (const oracle of oraclesOf(seed)) {
      const verdict = await compare(trial, oracle);
      if (verdict === 'not compared') continue;
      counts.set(oracle.name, (counts.get(oracle.name) ?? 0) + 1);
      process.stderr.write(` ${oracle.name}${verdict === 'agrees' ? '' : ' FAILS'}`);
      if (verdict === 'agrees') continue;
      console.log(`\n${(await reduced(trial.program, oracle, verdict)).report}`);
      failures++;
      break;
    }
    process.stderr.write('\n');
  }
  console.log(`Compared: ${[...counts].map(([name, count]) => `${count} on ${name}`).join(', ')}.`);
  console.log(`${failures} of ${last - first + 1} seeds failed.`);
  process.exitCode = failures > 0 ? 1 : 0;
}

if (options.print)
  for (let seed = first; seed <= last; seed++) console.log(programText(generateProgram(seed)));
else await run();
