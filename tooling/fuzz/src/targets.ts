/** Opens what the command line names. */
import { MACHINES, type MachineName } from '@lanewise/emulators';
import { openDevice } from 'lanewise';
import { openEmulated, openNative, type NativeTarget } from './engines/device.js';
import { webgpuOracle } from './engines/webgpu.js';
import { afterMinifier, deviceOracle, INTERPRETER, JAVASCRIPT, OPTIMIZER, type Oracle } from './oracles.js';

export interface NativeChoices {
  readonly compilers: readonly string[];
  readonly lanes: readonly NativeTarget['lanes'][];
}

/** Of five kernels on a device, esbuild gets one first and terser another. */
function beforeAndAfter(oracles: readonly Oracle[]): Oracle[] {
  const minified = (['esbuild', 'terser'] as const).flatMap((name) =>
    oracles.map((one) => afterMinifier(one, name)),
  );
  return [...oracles, ...oracles, ...oracles, ...minified];
}

async function native({ compilers, lanes }: NativeChoices): Promise<Oracle[]> {
  const targets = compilers.flatMap((compiler) => lanes.map((count) => ({ compiler, lanes: count })));
  const open = async (target: NativeTarget): Promise<Oracle> =>
    deviceOracle(`${target.compiler}/${target.lanes}`, await openNative(target));
  return beforeAndAfter(await Promise.all(targets.map(open)));
}

/** The machines take turns, and their widest vectors get most of them. */
async function emulated(names: readonly MachineName[], choices: NativeChoices): Promise<Oracle[]> {
  const most = MACHINES[names[0]!].code.lanes;
  const fitting = choices.lanes.filter((count) => count <= most);
  const counts = (fitting.length > 0 ? fitting : [most]).toSorted((a, b) => b - a);
  const open = async (name: MachineName, lanes: NativeTarget['lanes']): Promise<Oracle> =>
    deviceOracle(`${name}/${lanes}`, await openEmulated(name, lanes));
  const byLanes = await Promise.all(
    counts.map((lanes) => Promise.all(names.map((name) => open(name, lanes)))),
  );
  return [...Array.from({ length: 3 }, () => byLanes[0]!), ...byLanes].flat();
}

async function cudaDouble(): Promise<Oracle[]> {
  // It needs a loader for TypeScript, and long runs are quicker without one.
  const { openDouble } = await import('./engines/double.js');
  const { device, assertSound } = await openDouble();
  const oracle = deviceOracle('double', device);
  const run: Oracle['run'] = async (...args) => {
    const results = await oracle.run(...args);
    assertSound();
    return results;
  };
  return beforeAndAfter([{ ...oracle, run }]);
}

/** Each gives oracles that take turns. */
export const TARGETS: Readonly<Record<string, (choices: NativeChoices) => Oracle[] | Promise<Oracle[]>>> = {
  javascript: () => [JAVASCRIPT],
  optimizer: () => [OPTIMIZER],
  esbuild: () => [afterMinifier(INTERPRETER, 'esbuild')],
  swc: () => [afterMinifier(INTERPRETER, 'swc')],
  terser: () => [afterMinifier(INTERPRETER, 'terser')],
  native,
  wasm: async () => beforeAndAfter([deviceOracle('wasm', await openDevice({ engine: 'wasm' }))]),
  avx2: (choices) => emulated(['avx2', 'windows'], choices),
  windows: (choices) => emulated(['windows'], choices),
  avx512: (choices) => emulated(['avx512', 'avx512-windows'], choices),
  neon: (choices) => emulated(['neon'], choices),
  webgpu: async () => beforeAndAfter([webgpuOracle(await openDevice({ backend: 'webgpu' }))]),
  cuda: async () => beforeAndAfter([deviceOracle('cuda', await openDevice({ backend: 'cuda' }))]),
  double: cudaDouble,
};
