/** Checks what a run is given against its graph, and finds a buffer for each leaf and output. */
import type { Device, DeviceBuffer } from '@lanewise/runtime';
import { demand, invalid } from '@lanewise/runtime/checks';
import { relate, viewOf } from '@lanewise/runtime/internal';
import type { Schedule } from '../schedule/schedule.js';
import type { TensorBuffer } from '../schedule/steps.js';
import { describeTensor } from '../tensor/operation.js';
import type { Tensor } from '../tensor/tensor.js';
import { checkedView, type Inputs } from './inputs.js';
import { Occupants } from './occupants.js';

export interface Bound {
  /** The buffer of a leaf, or of an output that its step can store straight away. */
  readonly find: (tensor: Tensor) => TensorBuffer | undefined;
  /** The outputs whose buffers hold an input that is still needed. They are copied there at the end. */
  readonly late: ReadonlyMap<Tensor, TensorBuffer>;
}

export function checkInputs({ leaves, variables }: Schedule, inputs: Inputs, ignoresUnused: boolean): void {
  for (const key of ignoresUnused ? [] : inputs.given.keys()) {
    if (variables.has(key)) continue;
    throw invalid(
      `An input is for a variable of ${describeTensor(key)} that is not in the graph, so its value would change nothing. Leave it out, or pass the option { ignoreUnusedInputs: true } to compile() or evaluate().`,
    );
  }
  const missing = leaves.find((leaf) => leaf.size > 0 && !inputs.given.has(leaf) && !inputs.storedIn(leaf));
  if (missing)
    throw invalid(
      `A variable of ${describeTensor(missing)} has no value. Give it one among the inputs, or with set().`,
    );
}

export function checkedOutputs(
  device: Device,
  { outputs: results }: Schedule,
  outputs: readonly DeviceBuffer[],
): Occupants {
  const fits = Array.isArray(outputs) && outputs.length === results.length;
  demand(fits, 'The outputs', `an array of ${results.length} output buffers`, outputs);
  const written = new Occupants(
    results.map((result, i) => checkedView(device, `Output ${i}`, result, outputs[i])),
  );
  const { clash } = written;
  if (clash === undefined) return written;
  throw invalid(`Output ${clash} shares memory with an earlier output. Give each its own buffer.`);
}

/** For outputs of the caller's, which may be inputs too. */
export function bind(
  { leaves, outputs: results, stepIndex, lastRead, lastGathered }: Schedule,
  bufferOf: (leaf: Tensor) => TensorBuffer,
  outputs: readonly DeviceBuffer[],
  written: Occupants,
): Bound {
  const buffers = new Map<Tensor, TensorBuffer>();
  const isLate = new Set<number>();
  for (const leaf of leaves) {
    const buffer = bufferOf(leaf);
    buffers.set(leaf, buffer);
    const own = viewOf(buffer, 'An input');
    for (const { view, index } of written.meeting(own)) {
      const [step, last] = [stepIndex.get(results[index]!)!, lastRead.get(leaf)!];
      const isInStep = lastGathered.get(leaf) !== step && relate(view, own) === 'identical';
      if (last > step || (last === step && !isInStep)) isLate.add(index);
    }
  }
  const late = new Map<Tensor, TensorBuffer>();
  results.forEach((result, i) => (isLate.has(i) ? late : buffers).set(result, outputs[i] as TensorBuffer));
  return { find: (tensor) => buffers.get(tensor), late };
}
