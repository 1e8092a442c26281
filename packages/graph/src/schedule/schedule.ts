import type { Device } from '@lanewise/runtime';
import { fuse, type FusionOptions } from '../fusion/fuse.js';
import { VARIABLE } from '../operations/sources.js';
import { LIGHT_PASSES, type Steps } from '../pacing.js';
import { make } from '../tensor/handle.js';
import { nodeOf } from '../tensor/operation.js';
import { sorting } from '../tensor/sort.js';
import type { Tensor } from '../tensor/tensor.js';
import { stepOf, type Step } from './steps.js';
import { stretchesOf, type Stretch } from './stretches.js';

/** The steps of a graph, and the lifetime of each buffer. */
export class Schedule {
  readonly steps: Step[] = [];
  stretches: readonly Stretch[] = [];
  /** The number of inputs and outputs of all steps, which is what recording them costs. */
  operandCount = 0;
  /** All in the graph, with those that no step reads. */
  readonly variables = new Set<Tensor>();
  /** For each output, the tensor whose step stores it. No two are the same. */
  readonly outputs: Tensor[] = [];
  /** The variables, constants and empty tensors that steps read. */
  readonly leaves: Tensor[] = [];
  /** The last step that reads each buffer, and the last that reads it anywhere but at the element that it stores. */
  readonly lastRead = new Map<Tensor, number>();
  readonly lastGathered = new Map<Tensor, number>();
  readonly stepIndex = new Map<Tensor, number>();
  readonly #owners = new Map<Tensor, Tensor>();

  static *of(device: Device, outputs: readonly Tensor[], options: FusionOptions): Steps<Schedule> {
    const schedule = new Schedule();
    const order = yield* sorting(outputs);
    for (const [i, tensor] of order.entries()) {
      if (tensor.operation === VARIABLE) schedule.variables.add(tensor);
      if (i % LIGHT_PASSES === 0) yield;
    }
    for (const task of yield* fuse(order, outputs, options)) {
      schedule.#add(stepOf(device, task));
      yield;
    }
    const claimed = new Set<Tensor>();
    for (const output of outputs) {
      const owner = schedule.ownerOf(output);
      schedule.outputs.push(
        schedule.stepIndex.has(owner) && !claimed.has(owner) ? owner : schedule.#addCopy(owner),
      );
      claimed.add(owner);
      yield;
    }
    schedule.stretches = yield* stretchesOf(schedule);
    return schedule;
  }

  /** The tensor whose buffer an alias shares. */
  ownerOf(tensor: Tensor): Tensor {
    if (!tensor.operation.isAlias) return tensor;
    const aliases: Tensor[] = [];
    let owner = tensor;
    while (owner.operation.isAlias && !this.#owners.has(owner)) {
      aliases.push(owner);
      owner = owner.inputs[0]!;
    }
    owner = this.#owners.get(owner) ?? owner;
    for (const alias of aliases) this.#owners.set(alias, owner);
    return owner;
  }

  #add(step: Step): void {
    const index = this.steps.push(step) - 1;
    this.stepIndex.set(step.output, index);
    this.operandCount += step.inputs.length + 1;
    for (const input of step.inputs) {
      const owner = this.ownerOf(input);
      if (!this.stepIndex.has(owner) && !this.lastRead.has(owner)) this.leaves.push(owner);
      this.lastRead.set(owner, index);
    }
    for (const input of step.gathered) this.lastGathered.set(this.ownerOf(input), index);
  }

  #addCopy(source: Tensor): Tensor {
    const inputs = [source];
    const output = make(nodeOf({ name: 'copy' }, inputs, undefined));
    const step: Step = {
      name: 'copy',
      output,
      inputs,
      gathered: [],
      run: ({ queue, bufferOf, out }) => queue.copy(bufferOf(source), out),
    };
    this.#add(step);
    return output;
  }
}
