import type { DeviceBuffer, Queue, Stream } from '@lanewise/runtime';
import { enqueueHostCall, type StreamHandle } from '@lanewise/runtime/internal';
import type { Tensor } from '../tensor.js';
import type { Bound } from './arguments.js';
import type { Schedule } from './schedule.js';
import type { Site, Step, TensorBuffer } from './steps.js';

/** Steps `start` to `end - 1`: all on the device, or one on the host. The one that ends at the last has the late copies. */
export interface Stretch {
  readonly start: number;
  readonly end: number;
}

export function stretchesOf({ steps }: Schedule): Stretch[] {
  const stretches: Stretch[] = [];
  let start = 0;
  steps.forEach(({ host }, index) => {
    if (!host) return;
    if (start < index) stretches.push({ start, end: index });
    stretches.push({ start: index, end: (start = index + 1) });
  });
  return [...stretches, { start, end: steps.length }];
}

/** One run of a schedule, a stretch at a time. A temporary lives from its step to its last reader. */
export class Run implements Disposable {
  readonly #schedule: Schedule;
  readonly #bound: Bound;
  readonly #counter: Site['counter'];
  /** The temporaries that pass from one stretch to a later one. */
  readonly #carried = new Map<Tensor, TensorBuffer>();

  constructor(schedule: Schedule, bound: Bound, counter: Site['counter']) {
    this.#schedule = schedule;
    this.#bound = bound;
    this.#counter = counter;
  }

  /** Readies a stretch, and gives the buffers that it may name beside its own temporaries, each in its tensor's place. */
  open(stream: Stream, { start, end }: Stretch): DeviceBuffer[] {
    const { steps, leaves, outputs } = this.#schedule;
    const { buffers, late } = this.#bound;
    for (const [tensor, buffer] of this.#carried) {
      if (this.#lastUse(tensor) >= start) continue;
      buffer.dispose();
      this.#carried.delete(tensor);
    }
    for (let index = start; index < end; index++) {
      const { output, host } = steps[index]!;
      if (!buffers.has(output) && (host || (end < steps.length && this.#lastUse(output) >= end)))
        this.#carried.set(output, stream.alloc(output.type, output.size, { zeroed: false }));
    }
    const given = [...leaves, ...outputs].map((tensor) => buffers.get(tensor) ?? late.get(tensor)!);
    return [...given, ...this.#carried.values()];
  }

  /** `around` is given each step, and the function that enqueues it. */
  enqueue(
    queue: Queue,
    { start, end }: Stretch,
    around = (_: Step, enqueue: (step: Step) => void): void => enqueue(_),
  ): void {
    const schedule = this.#schedule;
    const { buffers, late } = this.#bound;
    const temporaries = new Map<Tensor, TensorBuffer>();
    const find = (tensor: Tensor): TensorBuffer | undefined =>
      temporaries.get(tensor) ?? buffers.get(tensor) ?? this.#carried.get(tensor);
    const bufferOf = (tensor: Tensor): TensorBuffer => find(schedule.ownerOf(tensor))!;
    try {
      for (let index = start; index < end; index++) {
        const { output, inputs } = schedule.steps[index]!;
        if (!find(output)) temporaries.set(output, queue.alloc(output.type, output.size, { zeroed: false }));
        const out = find(output)!;
        around(schedule.steps[index]!, ({ name, run, host }) => {
          if (run) run({ queue, bufferOf, out, counter: this.#counter });
          else
            enqueueHostCall(
              queue as StreamHandle,
              `The host function of ${name}()`,
              inputs.map(bufferOf),
              out,
              (data) => host!(data as Float32Array[]),
            );
        });
        for (const owner of inputs.map((input) => schedule.ownerOf(input))) {
          if (this.#lastUse(owner) > index) continue;
          temporaries.get(owner)?.dispose();
          temporaries.delete(owner);
        }
      }
      if (end === schedule.steps.length && !schedule.steps[start]?.host)
        for (const [tensor, target] of late) queue.copy(bufferOf(tensor), target);
    } finally {
      for (const buffer of temporaries.values()) buffer.dispose();
    }
  }

  [Symbol.dispose](): void {
    for (const buffer of [...this.#carried.values(), ...this.#bound.owned]) buffer.dispose();
  }

  #lastUse(tensor: Tensor): number {
    return this.#bound.late.has(tensor) ? Infinity : (this.#schedule.lastRead.get(tensor) ?? 0);
  }
}
