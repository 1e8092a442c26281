import type { WasmMemory } from '../web-assembly.js';
import { Kernel } from './kernel.js';
import type { News } from './messages.js';
import { tilesEntry } from './tiles.js';

/** What one worker runs commands with. */
export class Workbench {
  readonly memory: WasmMemory;
  readonly kernels = new Map<number, Kernel>();
  /** All of the memory. */
  halves: Uint32Array;
  readonly #worker: number;

  constructor(memory: WasmMemory, worker: number) {
    this.memory = memory;
    this.halves = new Uint32Array(memory.buffer);
    this.#worker = worker;
  }

  hear(news: News): void {
    switch (news.kind) {
      case 'load': {
        const entry = news.kernel.module ? undefined : tilesEntry(this);
        return void this.kernels.set(news.id, new Kernel(news.kernel, this, this.#worker, entry));
      }
      case 'unload':
        return void this.kernels.delete(news.id);
      case 'grow':
        // Growing by no pages makes this thread see what another has added.
        this.memory.grow(news.pages);
        this.halves = new Uint32Array(this.memory.buffer);
    }
  }
}
