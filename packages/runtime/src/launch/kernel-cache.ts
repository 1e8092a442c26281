import type { Kernel } from '@lanewise/core';
import {
  checkIsKernel,
  declaredType,
  ELEMENTS,
  withClampedOutputs,
  type Element,
  type KernelIR,
  type Variants,
} from '@lanewise/core/compiler';
import { finish, settledIR, variantsOf, type Steps } from '@lanewise/core/stepwise';
import type { Backend, Mode } from '../backend.js';
import type { Logger } from '../logger.js';
import type { View } from '../memory/view.js';
import type { BoundBuffers } from './arguments.js';
import { checkAgainstDevice, signatureOf, supportsType, type Signature } from './signature.js';
import { inSlices } from './slices.js';
import { Variant } from './variant.js';

export interface KernelEntry extends Signature {
  /** Its IR for launches of each size. */
  readonly widths: Variants;
  readonly variants: Variant[];
  /** Looked up once, since each launch checks its scalars against them. */
  readonly scalarElements: readonly Element<unknown>[];
  readonly byteOutputs: readonly string[];
  /** The kernel for each choice of those that clamp. */
  readonly clampedForms: Map<string, Kernel>;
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

/** A call of `prepare` whose kernel is still on its way from text to IR. */
interface Reading {
  readonly kernel: Kernel;
  isReleased: boolean;
  readonly variant: Promise<Variant | undefined>;
}

/** One device's compiled kernels. A kernel that the program has dropped takes its programs with it. */
export class KernelCache {
  readonly #backend: Backend;
  readonly #log: Logger;
  readonly #entries = new WeakMap<Kernel, KernelEntry>();
  readonly #held = new Set<Variant>();
  readonly #readings = new Set<Reading>();
  readonly #compiling = new Set<Variant>();
  readonly #collector = new FinalizationRegistry<Variant[]>((variants) => this.#drop(variants));

  constructor(backend: Backend, log: Logger) {
    this.#backend = backend;
    this.#log = log;
  }

  /** Throws if the kernel is not valid, or not within the device's limits. */
  entry(kernel: Kernel): KernelEntry {
    return this.#entries.get(kernel) ?? finish(this.#add(kernel));
  }

  /** The entry for launches in which these outputs clamp their stores. */
  clampedEntry(kernel: Kernel, outputs: readonly string[]): KernelEntry {
    const [{ clampedForms }, key] = [this.entry(kernel), JSON.stringify(outputs)];
    if (!clampedForms.has(key)) clampedForms.set(key, withClampedOutputs(kernel, outputs));
    return this.entry(clampedForms.get(key)!);
  }

  /** Compiles the usual variant, and takes every step of that in slices. */
  async prepare(kernel: Kernel, mode: Mode): Promise<void> {
    const known = this.#entries.get(kernel);
    const variant = known ? this.#usual(known, mode) : await this.#read(kernel, mode);
    await variant?.gate.opened();
    if (variant?.gate.error) throw variant.gate.error;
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
    for (const reading of this.#readings) reading.isReleased ||= reading.kernel === kernel;
    const entry = this.#entries.get(kernel);
    if (!entry) return;
    for (const form of entry.clampedForms.values()) this.release(form);
    entry.lastBuffers = entry.earlierBuffers = undefined;
    this.#drop(entry.variants.splice(0));
  }

  /** Waits for the kernels that are being compiled. */
  async settle(): Promise<void> {
    await Promise.allSettled([...this.#readings].map(({ variant }) => variant));
    await Promise.all([...this.#compiling].map(({ gate }) => gate.opened()));
  }

  /** No launch or compilation may be pending. */
  close(): void {
    this.#drop([...this.#held]);
  }

  #usual(entry: KernelEntry, mode: Mode): Variant {
    return this.variant(entry, entry.widths.usual, mode, entry.apart);
  }

  /** Gives nothing if the kernel is released meanwhile. */
  async #read(kernel: Kernel, mode: Mode): Promise<Variant | undefined> {
    const reading: Reading = {
      kernel,
      isReleased: false,
      variant: inSlices(this.#add(kernel)).then((entry) =>
        reading.isReleased ? undefined : this.#usual(entry, mode),
      ),
    };
    this.#readings.add(reading);
    try {
      return await reading.variant;
    } finally {
      this.#readings.delete(reading);
    }
  }

  *#add(kernel: Kernel): Steps<KernelEntry> {
    checkIsKernel(kernel);
    const start = performance.now();
    const { info } = this.#backend;
    const { ir, usesDoubles } = yield* settledIR(kernel);
    const signature = signatureOf(ir);
    checkAgainstDevice(signature, usesDoubles, info);
    const widths = yield* variantsOf(kernel, {
      hasDoubles: supportsType(info, 'f64'),
      subgroupSize: info.subgroupSize,
    });
    // A launch, or another call of `prepare`, may have come between the steps.
    const known = this.#entries.get(kernel);
    if (known) return known;
    this.#log('compile', `${signature.label}: text to IR in ${(performance.now() - start).toFixed(1)} ms`);
    const entry: KernelEntry = {
      ir: signature.ir,
      label: signature.label,
      buffers: signature.buffers,
      argumentCount: signature.argumentCount,
      needsWholeGroups: signature.needsWholeGroups,
      scalarElements: ir.scalars.map((scalar) => ELEMENTS[declaredType(scalar)]),
      byteOutputs: signature.buffers
        .filter(({ type, access }) => type === 'u8' && access === 'output')
        .map(({ name }) => name),
      clampedForms: new Map(),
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
