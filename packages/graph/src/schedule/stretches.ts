import { LIGHT_PASSES, type Steps } from '../pacing.js';
import type { Tensor } from '../tensor/tensor.js';
import type { Step } from './steps.js';

/** Steps `start` to `end - 1`: all on the device, or one on the host. The last stretch also has the late copies. */
export interface Stretch {
  readonly start: number;
  readonly end: number;
  readonly isOnHost: boolean;
  /** What it reads or stores, apart from its own temporaries. */
  readonly shared: readonly Tensor[];
}

export interface Lifetimes {
  readonly steps: readonly Step[];
  readonly outputs: readonly Tensor[];
  readonly stepIndex: ReadonlyMap<Tensor, number>;
  readonly lastRead: ReadonlyMap<Tensor, number>;
  ownerOf(tensor: Tensor): Tensor;
}

export function* stretchesOf(lifetimes: Lifetimes): Steps<Stretch[]> {
  const { steps, stepIndex, lastRead } = lifetimes;
  const outputs = new Set(lifetimes.outputs);
  const stretches: Stretch[] = [];
  function* add(start: number, end: number, isOnHost: boolean): Steps {
    const shared = new Set<Tensor>();
    for (let index = start; index < end; index++) {
      const { inputs, output } = steps[index]!;
      for (const input of inputs) {
        const owner = lifetimes.ownerOf(input);
        if ((stepIndex.get(owner) ?? -1) < start) shared.add(owner);
      }
      if (isOnHost || outputs.has(output) || lastRead.get(output)! >= end) shared.add(output);
      if (index % LIGHT_PASSES === 0) yield;
    }
    stretches.push({ start, end, isOnHost, shared: [...shared] });
  }
  let start = 0;
  for (let index = 0; index < steps.length; index++) {
    if (!steps[index]!.host) continue;
    if (start < index) yield* add(start, index, false);
    yield* add(index, (start = index + 1), true);
  }
  yield* add(start, steps.length, false);
  return stretches;
}
