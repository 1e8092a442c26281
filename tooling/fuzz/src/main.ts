/** Runs a range of seeds, and prints each kernel that fails. */
import { parseArgs } from 'node:util';
import type { NativeTarget } from './engines/device.js';
import { FAMILIES, generateProgram, programText, type Family, type Program } from './generator/program.js';
import { compare, type Failure, type Oracle } from './oracles.js';
import { Random } from './random.js';
import { reduce } from './reduce.js';
import { TARGETS } from './targets.js';
import { Trial } from './trial.js';

const USAGE = `Usage: pnpm --filter ./tooling/fuzz fuzz FIRST [LAST] [options]
  --oracles LIST    of ${Object.keys(TARGETS).join(', ')} (default: the first seven).
                    NAME:N takes only one seed in N
  --families LIST   of ${FAMILIES.join(', ')} (default: varied:4,crowded). NAME:N takes N turns
  --compilers LIST  for native, where none is its own machine code (default: none,cc)
  --lanes LIST      (default: 4,8,16). Seeds take turns among the compilers and lanes
  --reduce SECONDS  how long to shrink each failure (default: 60)
  --print           show the kernels, and run nothing`;

const REPORT_MS = 60_000;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    oracles: { type: 'string', default: 'javascript,optimizer,esbuild,swc,terser,native,wasm' },
    families: { type: 'string', default: 'varied:4,crowded' },
    compilers: { type: 'string', default: 'none,cc' },
    lanes: { type: 'string', default: '4,8,16' },
    reduce: { type: 'string', default: '60' },
    print: { type: 'boolean', default: false },
  },
});
const [first = NaN, last = first] = positionals.map(Number);

function listOf(text: string, known: readonly string[]): { name: string; count: number }[] {
  return text.split(',').map((entry) => {
    const [name = '', count = '1'] = entry.split(':');
    return known.includes(name) && /^[1-9]\d*$/.test(count) ? { name, count: Number(count) } : refuse();
  });
}

function refuse(): never {
  console.error(USAGE);
  process.exit(2);
}

if (!Number.isInteger(first) || first < 0 || !(last >= first)) refuse();
const wanted = listOf(options.oracles, Object.keys(TARGETS));
const families = listOf(options.families, FAMILIES).flatMap(({ name, count }) =>
  Array<Family>(count).fill(name as Family),
);

/** Chance picks the family, so that it does not fall into step with the oracles' turns. */
function programOf(seed: number): Program {
  return generateProgram(seed, new Random(-seed).pick(families));
}

/** The oracles of a seed depend on nothing but it and the options, so a run can stop and go on from any seed. */
async function openSchedule(): Promise<(seed: number) => Oracle[]> {
  const choices = {
    compilers: options.compilers.split(','),
    lanes: options.lanes.split(',').map(Number) as NativeTarget['lanes'][],
  };
  const opened = await Promise.all(
    wanted.map(async ({ name, count: period }) => ({ period, oracles: await TARGETS[name]!(choices) })),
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
  const [compared, made] = [new Map<string, number>(), new Map<string, number>()];
  const add = (counts: Map<string, number>, name: string): unknown =>
    counts.set(name, (counts.get(name) ?? 0) + 1);
  const list = (counts: Map<string, number>, word: string): string =>
    [...counts].map(([name, count]) => `${count} ${word}${name}`).join(', ');
  let failures = 0;
  let reportedAt = Date.now();
  for (let seed = first; seed <= last; seed++) {
    // A fault in native code can end the process, so the seed is shown first.
    process.stderr.write(`${seed}\r`);
    const trial = new Trial(programOf(seed));
    add(made, trial.program.family);
    for (const oracle of oraclesOf(seed)) {
      const verdict = await compare(trial, oracle);
      if (verdict === 'not compared') continue;
      add(compared, oracle.name);
      if (verdict === 'agrees') continue;
      console.log(`${(await reduced(trial.program, oracle, verdict)).report}\n`);
      failures++;
      break;
    }
    if (seed < last && Date.now() < reportedAt + REPORT_MS) continue;
    reportedAt = Date.now();
    console.log(
      `${failures} of seeds ${first} to ${seed} failed: ${list(made, '')}. Compared: ${list(compared, 'on ')}.`,
    );
  }
  process.exitCode = failures > 0 ? 1 : 0;
}

if (options.print) for (let seed = first; seed <= last; seed++) console.log(programText(programOf(seed)));
else await run();
