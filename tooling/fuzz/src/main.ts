/** Runs a range of seeds, and prints each kernel that fails. */
import { parseArgs } from 'node:util';
import { openDevice } from 'lanewise';
import { openNative, type NativeTarget } from './engines/device.js';
import { webgpuOracle } from './engines/webgpu.js';
import { generateProgram, programText, type Program } from './generator/program.js';
import { deviceOracle, findFailure, JAVASCRIPT, MINIFIED, type Failure, type Oracle } from './oracles.js';
import { reduce } from './reduce.js';

const USAGE = `Usage: pnpm --filter ./tooling/fuzz fuzz FIRST [LAST] [options]
  --oracles LIST    of native, wasm, javascript, esbuild, swc, terser, webgpu and cuda (default: all but the GPUs)
  --compilers LIST  (default: cc)
  --lanes LIST      (default: 4,8,16). Seeds take turns among the compilers and lanes
  --reduce SECONDS  how long to shrink each failure (default: 60)
  --print           show the kernels, and run nothing`;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    oracles: { type: 'string', default: 'native,wasm,javascript,esbuild,swc,terser' },
    compilers: { type: 'string', default: 'cc' },
    lanes: { type: 'string', default: '4,8,16' },
    reduce: { type: 'string', default: '60' },
    print: { type: 'boolean', default: false },
  },
});
const [first = NaN, last = first] = positionals.map(Number);
const wanted = options.oracles.split(',');
const portable = [JAVASCRIPT, ...MINIFIED].filter(({ name }) => wanted.includes(name));
if (wanted.includes('webgpu')) portable.push(webgpuOracle(await openDevice({ backend: 'webgpu' })));
if (wanted.includes('wasm')) portable.push(deviceOracle('wasm', await openDevice({ engine: 'wasm' })));
if (wanted.includes('cuda')) portable.push(deviceOracle('cuda', await openDevice({ backend: 'cuda' })));
const native = wanted.includes('native');
if (!Number.isInteger(first) || !(last >= first) || portable.length + Number(native) !== wanted.length) {
  console.error(USAGE);
  process.exit(2);
}

async function nativeOracles(): Promise<Oracle[]> {
  const oracles: Oracle[] = [];
  for (const compiler of options.compilers.split(',')) {
    for (const lanes of options.lanes.split(',').map(Number) as NativeTarget['lanes'][]) {
      oracles.push(deviceOracle(`${compiler} with ${lanes} lanes`, await openNative({ compiler, lanes })));
    }
  }
  return oracles;
}

async function reduced(program: Program, oracle: Oracle, failure: Failure): Promise<Failure> {
  const deadline = Date.now() + 1000 * Number(options.reduce);
  let smallest = failure;
  await reduce(program.body, async (body) => {
    const found = Date.now() < deadline ? await findFailure({ ...program, body }, oracle) : undefined;
    if (found?.signature !== failure.signature) return false;
    smallest = found;
    return true;
  });
  return smallest;
}

const targets = native && !options.print ? await nativeOracles() : [];
let failures = 0;
for (let seed = first; seed <= last; seed++) {
  const program = generateProgram(seed);
  if (options.print) {
    console.log(programText(program));
    continue;
  }
  // A fault in native code can end the process, so the seed is shown first.
  process.stderr.write(`seed ${seed}\r`);
  for (const oracle of native ? [...portable, targets[seed % targets.length]!] : portable) {
    const failure = oracle.applies(program) ? await findFailure(program, oracle) : undefined;
    if (!failure) continue;
    console.log(`${(await reduced(program, oracle, failure)).report}\n`);
    failures++;
    break;
  }
}
if (!options.print) console.log(`${failures} of ${last - first + 1} seeds failed.`);
process.exitCode = failures > 0 ? 1 : 0;
