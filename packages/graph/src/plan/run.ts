import type { DeviceBuffer, Queue, Stream } from '@lanewise/runtime';
import { enqueueHostCall, type StreamHandle } from '@lanewise/runtime/internal';
import type { Steps } from '../pacing.js';
import type { Schedule } from '../schedule/schedule.js';
import type { Site, Step, TensorBuffer } from '../schedule/steps.js';
import type { Stretch } from '../schedule/stretches.js';
import type { Tensor } from '../tensor/tensor.js';
import type { Bound } from './arguments.js';

/** Is given each step, and the function that enqueues it. */
export type Around = (step: Step, enqueue: (step: Step) => Steps | void) => Steps | void;

/** One run of a schedule, a stretch at a time and in order. A temporary lives from its step to its last reader. */
export class Run implements Disposable {
  readonly #schedule: Schedule;
  readonly #bound: Bound;
  readonly #counter: Site['counter'];
  /** The temporaries that pass from one stretch to a later one. */
  readonly #carried = new Map<Tensor, TensorBuffer>();
  #last: Stretch | undefined;

  constructor(schedule: Schedule, bound: Bound, counter: Site['counter']) {
    this.#schedule = schedule;
    this.#bound = bound;
    this.#counter = counter;
  }

  /** Readies a stretch, and gives the buffers that it may name beside its own temporaries, each in its tensor's place. */
  open(stream: Stream, stretch: Stretch): (DeviceBuffer | undefined)[] {
    const { stretches, outputs } = this.#schedule;
    const { late } = this.#bound;
    for (const tensor of this.#last?.shared ?? []) {
      if (this.#lastUse(tensor) >= stretch.start) continue;
      this.#carried.get(tensor)?.dispose();
      this.#carried.delete(tensor);
    }
    this.#last = stretch;
    if (stretch === stretches.at(-1)) {
      const copied = late.size > 0 ? outputs : [];
      const sources = [...stretch.shared, ...copied].map((tensor) => this.#find(tensor));
      return [...sources, ...copied.map((tensor) => late.get(tensor))];
    }
    return stretch.shared.map((tensor) => {
      if (!this.#find(tensor))
        this.#carried.set(tensor, stream.alloc(tensor.type, tensor.size, { zeroed: false }));
      return this.#find(tensor);
    });
  }

  *enqueue(queue: Queue, stretch: Stretch, around: Around = (step, enqueue) => enqueue(step)): Steps {
    const schedule = this.#schedule;
    const temporaries = new Map<Tensor, TensorBuffer>();
    const find = (tensor: Tensor): TensorBuffer | undefined => temporaries.get(tensor) ?? this.#find(tensor);
    const bufferOf = (tensor: Tensor): TensorBuffer => find(schedule.ownerOf(tensor))!;
    const enqueue = ({ name, inputs, output, run, host }: Step): Steps | void => {
      const out = find(output)!;
      if (run) {
        const rest = run({ queue, bufferOf, out, counter: this.#counter });
        // What is typed as void may be a recorder's id.
        return typeof rest === 'object' ? rest : undefined;
      }
      enqueueHostCall(
        queue as StreamHandle,
        `The host function of ${name}()`,
        inputs.map(bufferOf),
        out,
        (data) => host!(data as Float32Array[]),
      );
    };
    try {
      for (let index = stretch.start; index < stretch.end; index++) {
        const step = schedule.steps[index]!;
        const { output } = step;
        if (!find(output)) temporaries.set(output, queue.alloc(output.type, output.size, { zeroed: false }));
        const rest = around(step, enqueue);
        if (rest) yield* rest;
        for (const input of step.inputs) {
          const owner = schedule.ownerOf(input);
          if (this.#lastUse(owner) > index) continue;
          temporaries.get(owner)?.dispose();
          temporaries.delete(owner);
        }
        yield;
      }
      if (stretch === schedule.stretches.at(-1))
        for (const [tensor, target] of this.#bound.late) queue.copy(bufferOf(tensor), target);
    } finally {
      for (const buffer of temporaries.values()) buffer.dispose();
    }
  }

  [Symbol.dispose](): void {
    for (const buffer of this.#carried.values()) buffer.dispose();
  }

  #find(tensor: Tensor): TensorBuffer | undefined {
    return this.#bound.find(tensor) ?? this.#carried.get(tensor);
  }

  #lastUse(tensor: Tensor): number {
    return this.#bound.late.has(tensor) ? Infinity : (this.#schedule.lastRead.get(tensor) ?? 0);
  }
}
