/** Opens what the command line names. */
import { openDevice } from 'lanewise';
import { openNative, type NativeTarget } from './engines/device.js';
import { openDouble } from './engines/double.js';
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

async function cudaDouble(): Promise<Oracle[]> {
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
  webgpu: async () => beforeAndAfter([webgpuOracle(await openDevice({ backend: 'webgpu' }))]),
  cuda: async () => beforeAndAfter([deviceOracle('cuda', await openDevice({ backend: 'cuda' }))]),
  double: cudaDouble,
};
