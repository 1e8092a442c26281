import type { Kernel } from '@lanewise/core';
import type { Device, Mode } from '@lanewise/runtime';
import type { Steps } from '../pacing.js';

type ByMode<Value> = Readonly<Record<Mode, Value>>;

const readyOn = new WeakMap<Device, ByMode<WeakSet<Kernel>>>();

/** Takes kernels through `prepare`, since a first launch would compile one at once and hold the event loop. */
export class Preparation {
  readonly #device: Device;
  readonly #ready: ByMode<WeakSet<Kernel>>;
  readonly #wanted: ByMode<Set<Kernel>> = { checked: new Set(), unchecked: new Set() };

  constructor(device: Device) {
    if (!readyOn.has(device)) readyOn.set(device, { checked: new WeakSet(), unchecked: new WeakSet() });
    this.#device = device;
    this.#ready = readyOn.get(device)!;
  }

  get isNeeded(): boolean {
    return this.#wanted.checked.size + this.#wanted.unchecked.size > 0;
  }

  /** Gives whether the kernel can be launched now. A wrong mode can, so that the launch reports it. */
  admit(kernel: Kernel, mode: Mode = 'checked'): boolean {
    if (!Object.hasOwn(this.#ready, mode) || this.#ready[mode].has(kernel)) return true;
    this.#wanted[mode].add(kernel);
    return false;
  }

  /** Prepares those that were not ready, side by side. */
  *complete(): Steps {
    if (!this.isNeeded) return;
    const errors: unknown[] = [];
    const started: Promise<unknown>[] = [];
    for (const mode of ['checked', 'unchecked'] as const) {
      for (const kernel of this.#wanted[mode]) {
        const outcome = this.#device.prepare(kernel, { mode });
        started.push(
          outcome.then(
            () => this.#ready[mode].add(kernel),
            (error: unknown) => errors.push(error),
          ),
        );
        yield;
      }
      this.#wanted[mode].clear();
    }
    yield Promise.all(started);
    if (errors.length > 0) throw errors[0];
  }
}
