import type { Kernel } from '@lanewise/core';
import {
  describeFound,
  isKernel,
  settledIR,
  variantsOf,
  type KernelIR,
  type Variants,
} from '@lanewise/core/compiler';
import type { Backend, Mode } from '../backend.js';
import { invalid } from '../failures.js';
import type { Logger } from '../logger.js';
import type { View } from '../memory/view.js';
import type { BoundBuffers } from './arguments.js';
import { checkAgainstDevice, signatureOf, supportsType, type Signature } from './signature.js';
import { Variant } from './variant.js';

export interface KernelEntry extends Signature {
  /** Its IR for launches of each size. */
  readonly widths: Variants;
  readonly variants: Variant[];
  /** The aliases of buffers that share no memory. */
  readonly apart: readonly number[];
  /** The last launch's arguments. The next one often repeats them, and then shares their arrays. */
  lastBuffers: BoundBuffers | undefined;
  /** Two buffers often swap roles at each launch. */
  earlierBuffers: BoundBuffers | undefined;
  lastScalars: readonly number[] | undefined;
  lastThreads: readonly [number, number, number];
  /** Where a launch gathers its views, to see if they are new. */
  readonly foundViews: View[];
}

/** One device's compiled kernels. A kernel that the program has dropped takes its programs with it. */
export class KernelCache {
  readonly #backend: Backend;
  readonly #log: Logger;
  readonly #entries = new WeakMap<Kernel, KernelEntry>();
  readonly #held = new Set<Variant>();
  readonly #compiling = new Set<Variant>();
  readonly #collector = new FinalizationRegistry<Variant[]>((variants) => this.#drop(variants));

  constructor(backend: Backend, log: Logger) {
    this.#backend = backend;
    this.#log = log;
  }

  /** Throws if the kernel is not valid, or not within the device's limits. */
  entry(kernel: Kernel): KernelEntry {
    return this.#entries.get(kernel) ?? this.#add(kernel);
  }

  /** Starts the compiler if need be. A variant that failed is tried again, as its cause may have passed. */
  variant({ variants, label }: KernelEntry, ir: KernelIR, mode: Mode, aliases: readonly number[]): Variant {
    const index = variants.findIndex(
      (variant) =>
        variant.source === ir &&
        variant.mode === mode &&
        variant.aliases.every((first, i) => first === aliases[i]),
    );
    if (index >= 0 && !variants[index]!.gate.error) return variants[index]!;
    if (index >= 0) this.#drop(variants.splice(index, 1));
    this.#log('cache', `miss in memory: ${label}, ${mode}, aliases [${aliases.join(', ')}]`);
    const variant = new Variant(this.#backend, ir, mode, aliases, this.#log);
    variants.push(variant);
    this.#held.add(variant);
    if (!variant.gate.isOpen) {
      this.#compiling.add(variant);
      variant.gate.onOpen(() => this.#compiling.delete(variant));
    }
    return variant;
  }

  release(kernel: Kernel): void {
    checkIsKernel(kernel);
    const entry = this.#entries.get(kernel);
    if (!entry) return;
    entry.lastBuffers = entry.earlierBuffers = undefined;
    this.#drop(entry.variants.splice(0));
  }

  /** No launch may be pending. */
  async close(): Promise<void> {
    await Promise.all([...this.#compiling].map(({ gate }) => gate.opened()));
    this.#drop([...this.#held]);
  }

  #add(kernel: Kernel): KernelEntry {
    checkIsKernel(kernel);
    const start = performance.now();
    const { info } = this.#backend;
    const { ir, usesDoubles } = settledIR(kernel);
    const signature = signatureOf(ir);
    checkAgainstDevice(signature, usesDoubles, info);
    const widths = variantsOf(kernel, {
      hasDoubles: supportsType(info, 'f64'),
      subgroupSize: info.subgroupSize,
    });
    this.#log('compile', `${signature.label}: text to IR in ${(performance.now() - start).toFixed(1)} ms`);
    const entry: KernelEntry = {
      ir: signature.ir,
      label: signature.label,
      buffers: signature.buffers,
      needsWholeGroups: signature.needsWholeGroups,
      widths,
      variants: [],
      apart: signature.buffers.map((_, i) => i),
      lastBuffers: undefined,
      earlierBuffers: undefined,
      lastScalars: undefined,
      lastThreads: [0, 0, 0],
      foundViews: [],
    };
    this.#entries.set(kernel, entry);
    this.#collector.register(kernel, entry.variants);
    return entry;
  }

  #drop(variants: readonly Variant[]): void {
    for (const variant of variants) if (this.#held.delete(variant)) variant.unpin();
  }
}

function checkIsKernel(value: unknown): void {
  if (!isKernel(value)) {
    throw invalid(
      `Expected a kernel, but got ${describeFound(value)}. Make one with kernel(definition, body).`,
    );
  }
}
