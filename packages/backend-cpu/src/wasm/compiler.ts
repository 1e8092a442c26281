import { LanewiseError } from '@lanewise/core';
import { finish } from '@lanewise/core/stepwise';
import { assemble } from './code/assemble.js';
import { newEntry } from './code/entry-point.js';
import type { Entry, Target } from './kernel-abi.js';
import { prime } from './priming.js';
import { webAssembly, type WasmMemory, type WasmModule } from './web-assembly.js';

/** The probe takes a millisecond or so in baseline code, and microseconds in optimised code. */
const PROBE_PASSES = 8192;
const OPTIMISED_MILLISECONDS = 0.15;
/** An optimiser gets this long. A kernel that it is late for starts slowly, and speeds up. */
const PATIENCE_MILLISECONDS = 60;
const PATIENCE_PER_BYTE = 0.02;
/** The first call of a module this large takes up to 10 ms, and that grows with the square of its branches. */
const MAX_UNPRIMED_BYTES = 2 ** 16;

/** The host's WebAssembly compiler. */
export class WasmCompiler {
  readonly target: Target;
  /** For the instances on this thread, which only probe. */
  readonly #memory: WasmMemory;

  private constructor(target: Target, memory: WasmMemory) {
    this.target = target;
    this.#memory = memory;
  }

  /** Rejects where WebAssembly or its vectors are missing or forbidden. */
  static async open(kind: Target['memory']): Promise<WasmCompiler> {
    const memory = new (webAssembly().Memory)({ initial: 1, maximum: 1, shared: kind === 'shared' });
    const relaxed = fusionProbe(kind, true);
    const bytes = webAssembly().validate(relaxed) ? relaxed : fusionProbe(kind, false);
    probe(await instantiate(await webAssembly().compile(bytes), memory), 0);
    return new WasmCompiler({ memory: kind, isRelaxed: new Float32Array(memory.buffer)[0] !== 0 }, memory);
  }

  async compile(name: string, bytes: Uint8Array): Promise<WasmModule> {
    try {
      return await webAssembly().compile(bytes);
    } catch (cause) {
      throw new LanewiseError(
        'compile-failed',
        `Kernel ${JSON.stringify(name)} became ${bytes.length} bytes of WebAssembly, which the host refused: ${(cause as Error).message}.`,
        { cause },
      );
    }
  }

  /**
   * Engines optimise a function only after it has run for a while, and never in the middle of a call. All
   * threads share a module's code, so running its probe here makes a first launch as fast as later ones.
   */
  async awaitOptimised(module: WasmModule, codeBytes: number): Promise<void> {
    if (codeBytes > MAX_UNPRIMED_BYTES)
      await prime({ kind: 'prime', module, isShared: this.target.memory === 'shared' });
    const entry = await instantiate(module, this.#memory);
    const deadline = performance.now() + PATIENCE_MILLISECONDS + PATIENCE_PER_BYTE * codeBytes;
    while (probe(entry, PROBE_PASSES) > OPTIMISED_MILLISECONDS && performance.now() < deadline) {
      await new Promise((resolve) => setTimeout(resolve));
    }
  }
}

async function instantiate(module: WasmModule, memory: WasmMemory): Promise<Entry> {
  return (await webAssembly().instantiate(module, { env: { memory } })).exports.run;
}

/** Gives the milliseconds that it took. */
function probe(entry: Entry, passes: number): number {
  const start = performance.now();
  entry(0, 0, 0, 0, 0, 0, passes, 0, 0, 0);
  return performance.now() - start;
}

/** Stores `a * a - b`, which is 0 unless the product goes unrounded. Relaxed SIMD does not promise to fuse. */
function fusionProbe(memory: Target['memory'], isRelaxed: boolean): Uint8Array {
  const { code, parameters } = newEntry();
  const [a, b] = [1 + 2 ** -12, -(1 + 2 ** -11)].map((value) => code.vector(new Float32Array(4).fill(value)));
  const sum = isRelaxed
    ? code.op('f32x4.relaxed_madd', a!, a!, b!)
    : code.op('f32x4.add', code.op('f32x4.mul', a!, a!), b!);
  code.store('v128.store', { base: parameters.args, offset: 0 }, sum);
  return finish(assemble(code, { memory }));
}
