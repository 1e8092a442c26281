import type { Device } from '@lanewise/runtime';
import { fuse, type FusionOptions } from '../fusion/fuse.js';
import { make, type Tensor } from '../tensor.js';
import { stepOf, type Step } from './steps.js';

/** The steps of a graph, and the lifetime of each buffer. */
export class Schedule {
  readonly steps: Step[];
  /** For each output, the tensor whose step stores it. No two are the same. */
  readonly outputs: readonly Tensor[];
  /** The variables, constants and empty tensors that steps read. */
  readonly leaves: readonly Tensor[];
  /** The last step that reads each buffer, and the last that reads it anywhere but at the element that it stores. */
  readonly lastRead = new Map<Tensor, number>();
  readonly lastGathered = new Map<Tensor, number>();
  readonly stepIndex = new Map<Tensor, number>();
  readonly #owners = new Map<Tensor, Tensor>();

  constructor(device: Device, outputs: readonly Tensor[], options: FusionOptions) {
    this.steps = fuse(outputs, options).map((task) => stepOf(device, task));
    this.steps.forEach(({ output }, index) => this.stepIndex.set(output, index));
    const claimed = new Set<Tensor>();
    this.outputs = outputs.map((output) => {
      const owner = this.ownerOf(output);
      if (!this.stepIndex.has(owner) || claimed.has(owner)) return this.#addCopy(owner);
      claimed.add(owner);
      return owner;
    });
    this.steps.forEach(({ inputs, gathered }, index) => {
      for (const input of inputs) this.lastRead.set(this.ownerOf(input), index);
      for (const input of gathered) this.lastGathered.set(this.ownerOf(input), index);
    });
    this.leaves = [...this.lastRead.keys()].filter((tensor) => !this.stepIndex.has(tensor));
  }

  /** The tensor whose buffer an alias shares. */
  ownerOf(tensor: Tensor): Tensor {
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

  #addCopy(source: Tensor): Tensor {
    const { type, shape } = source;
    const inputs = [source];
    const output = make({ operation: { name: 'copy' }, inputs, attributes: undefined, type, shape });
    const step: Step = {
      name: 'copy',
      output,
      inputs,
      gathered: [],
      run: ({ queue, bufferOf, out }) => queue.copy(bufferOf(source), out),
    };
    this.stepIndex.set(output, this.steps.push(step) - 1);
    return output;
  }
}
