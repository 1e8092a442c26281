import { LanewiseError } from '@lanewise/core';
import { constant } from '@lanewise/core/compiler';
import { host as platform } from '#host';
import { ownModule } from './code/generate.js';
import { WIDTH, type Entry, type Host } from './kernel-abi.js';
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
  readonly host: Host;
  /** For the instances on this thread, which only probe. */
  readonly #memory: WasmMemory;

  private constructor(host: Host, memory: WasmMemory) {
    this.host = host;
    this.#memory = memory;
  }

  /** Rejects where WebAssembly or its vectors are missing or forbidden. */
  static async open(kind: Host['memory']): Promise<WasmCompiler> {
    const memory = new (webAssembly().Memory)({ initial: 1, maximum: 1, shared: kind === 'shared' });
    const relaxed = fusionProbe(kind, true);
    const bytes = webAssembly().validate(relaxed) ? relaxed : fusionProbe(kind, false);
    probe(await instantiate(await webAssembly().compile(bytes), memory), 0, 1);
    const isRelaxed = new Float32Array(memory.buffer)[0] !== 0;
    return new WasmCompiler({ memory: kind, isRelaxed, reorders: platform.reordersWasm }, memory);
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
      await prime({ kind: 'prime', module, isShared: this.host.memory === 'shared' });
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
function probe(entry: Entry, passes: number, items = 0): number {
  const start = performance.now();
  entry(0, 0, 0, 0, 0, 0, passes, 0, 0, items);
  return performance.now() - start;
}

/** Stores `a * a - b`, which is 0 unless the product goes unrounded. Relaxed SIMD does not promise to fuse. */
function fusionProbe(memory: Host['memory'], isRelaxed: boolean): Uint8Array {
  return ownModule({ memory, isRelaxed, reorders: false }, (w, cellsAt) => {
    const [a, b] = [w.fit(constant('f32', 1 + 2 ** -12), WIDTH), constant('f32', -(1 + 2 ** -11))];
    const sum = isRelaxed ? w.op('fma', a, a, b) : w.op('add', w.op('mul', a, a), b);
    const start = cellsAt(w.input('arguments', 0, 'i32'), 'f32');
    start.store('whole', start.fixed(0), [sum]);
  });
}
