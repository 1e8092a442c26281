/** Chooses where the native engine gets its machine code: from our own generator, or from a C compiler. */
import { i32, kernel, LanewiseError, output } from '@lanewise/core';
import { kernelIR } from '@lanewise/core/compiler';
import type { Backend } from '@lanewise/runtime';
import { generateC } from '../c/generate.js';
import { LANES_OF_SET, type InstructionSet } from '../instruction-sets.js';
import type { CpuOptions } from '../options.js';
import { loadAddon, type Addon } from './addon.js';
import { CCompiler, tuningFlags } from './c-compiler.js';
import { CToolchain } from './c-toolchain.js';
import { CodeToolchain } from './code-toolchain.js';
import { NativeEngine } from './engine.js';
import { generatorVersion } from './installation.js';
import { doubtAbout } from './proof/prove.js';

function unavailable(message: string): LanewiseError {
  return new LanewiseError('backend-unavailable', message);
}

/** A compiler can exist and not work. The disk cache keeps what it builds here. */
async function tryCompiler(engine: Backend): Promise<void> {
  const probe = kernel({ name: 'probe', args: { out: output(i32) } }, ({ out }, { globalId }) => {
    out[globalId.x] = 1;
  });
  try {
    engine.release(await engine.compile(kernelIR(probe), { mode: 'unchecked', log: () => {} }));
  } catch (error) {
    await engine.dispose();
    throw error;
  }
}

/** `need` is a clause that says why our own generator will not do. */
async function startOnC(addon: Addon, options: CpuOptions, isNamed: boolean, need: string): Promise<Backend> {
  const { lanes = addon.vectorLanes, compiler: command = process.env['CC']?.trim() || 'cc' } = options;
  const compiler = new CCompiler(command, tuningFlags(lanes, addon.vectorLanes), need);
  const generator = { generate: generateC, version: generatorVersion() };
  const notes = options.compiler === undefined ? [`${need}, so ${compiler.path} builds the kernels.`] : [];
  const engine = new NativeEngine(addon, new CToolchain({ generator, compiler, lanes, notes }), options);
  if (!isNamed) await tryCompiler(engine);
  return engine;
}

/** Best first. */
function setsFor(best: InstructionSet, { lanes }: CpuOptions): InstructionSet[] {
  if (best !== 'avx512') return [best];
  if (lanes === undefined) return ['avx512', 'avx2'];
  return [lanes > LANES_OF_SET.avx2 ? 'avx512' : 'avx2'];
}

async function startOnOwnCode(
  addon: Addon,
  options: CpuOptions,
  isNamed: boolean,
  sets: readonly InstructionSet[],
): Promise<Backend> {
  const version = generatorVersion();
  const notes: string[] = [];
  for (const instructionSet of sets) {
    const target = { instructionSet, convention: process.platform === 'win32' ? 'windows' : 'unix' } as const;
    const doubt = await doubtAbout(addon, target, version);
    if (doubt?.isUntested && !isNamed)
      throw unavailable([...notes, doubt.reason, "Ask for engine: 'native' to run it untested."].join(' '));
    if (doubt) notes.push(doubt.reason);
    if (doubt && !doubt.isUntested) continue;
    const { lanes = LANES_OF_SET[instructionSet], threads } = options;
    const toolchain = new CodeToolchain({ target: { ...target, lanes }, version, threads, notes });
    return new NativeEngine(addon, toolchain, options);
  }
  throw unavailable([...new Set(notes), "The engine 'wasm' needs no machine code of ours."].join(' '));
}

/** Rejects with `backend-unavailable`. Only an engine that `isNamed` may start with nothing to show that it works. */
export async function startNative(options: CpuOptions, isNamed: boolean): Promise<Backend> {
  const addon = loadAddon();
  const { instructionSet: best } = addon;
  const onC = (need: string): Promise<Backend> => startOnC(addon, options, isNamed, need);
  if (options.compiler !== undefined) return onC('The option compiler asks for a C compiler');
  if (!best) return onC('Without AVX2 or NEON the native engine needs a C compiler');
  if (options.lanes !== undefined && options.lanes > LANES_OF_SET[best])
    return onC("Vectors wider than the processor's need a C compiler");
  return startOnOwnCode(addon, options, isNamed, setsFor(best, options));
}
