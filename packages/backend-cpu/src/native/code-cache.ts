import type { KernelIR } from '@lanewise/core/compiler';
import type { Logger } from '@lanewise/runtime';
import { inSlices } from '@lanewise/runtime/kit';
import { DiskCache } from '@lanewise/runtime/node';
import type { CodeOptions, KernelCode } from '../code/generate.js';
import { digestOfIR } from './ir-digest.js';
import { restoredLayout, storedLayout, type StoredLayout } from './kernel-shape.js';

/** Code is saved once nothing has been generated for this long, so that the launches come first. */
const QUIET_MILLISECONDS = 25;

type Stored = StoredLayout & Pick<KernelCode, 'codeBytes' | 'stackBytes'>;

/** Our machine code in the disk cache. It holds no library, so the folder need not allow programs to run. */
export class CodeCache {
  readonly #version: string | undefined;
  #disk: DiskCache | undefined;
  /** A function that defines its kernel at each call asks for one key many times at once. */
  readonly #generating = new Map<string, Promise<KernelCode>>();
  readonly #unsaved = new Map<string, KernelCode>();
  #timer: ReturnType<typeof setTimeout> | undefined;
  #saving = Promise.resolve();
  #isClosed = false;

  /** Without a version of the generator nothing is kept, as any key would take as long to make as the code. */
  constructor(version: string | undefined) {
    this.#version = version;
  }

  async use(
    ir: KernelIR,
    options: CodeOptions,
    log: Logger,
    generate: () => Promise<KernelCode>,
  ): Promise<KernelCode> {
    if (!this.#version) return generate();
    this.#disk ??= new DiskCache({ log });
    const key = JSON.stringify([this.#version, options, await inSlices(digestOfIR(ir))]);
    const known = this.#generating.get(key) ?? this.#unsaved.get(key) ?? this.#read(key);
    if (known) return known;
    const generating = generate();
    this.#generating.set(key, generating);
    try {
      this.#unsaved.set(key, await generating);
      return await generating;
    } finally {
      this.#generating.delete(key);
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => void this.#save(), QUIET_MILLISECONDS);
    }
  }

  /** Writes what is waiting now. Never rejects. */
  close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    return this.#save();
  }

  #save(): Promise<void> {
    return (this.#saving = this.#saving.then(async () => {
      for (const [key, code] of this.#unsaved) {
        // The end of that work sets the timer again.
        if (this.#generating.size > 0 && !this.#isClosed) return;
        const { bytes, codeBytes, stackBytes } = code;
        const metadata = { ...storedLayout(code), codeBytes, stackBytes };
        await this.#disk!.write<Stored>([key], { bytes, metadata });
        this.#unsaved.delete(key);
      }
    }));
  }

  #read(key: string): KernelCode | undefined {
    const found = this.#disk!.read<Stored>([key]);
    return found && { ...found.metadata, ...restoredLayout(found.metadata), bytes: found.bytes };
  }
}
