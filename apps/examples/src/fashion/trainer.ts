import {
  adam,
  compile,
  evaluate,
  f32,
  i32,
  record,
  u32,
  variable,
  type CommandBuffer,
  type Device,
  type DeviceBuffer,
  type Tensor,
  type Variable,
} from 'lanewise';
import { randomBits } from 'lanewise/kernels';
import { Batches } from './batches.js';
import type { Dataset } from './idx.js';
import { crossEntropy, Network } from './network.js';

export const BATCH = 64;
/** It falls in a straight line to 0 at the last step. */
const FIRST_RATE = 0.002;
/** The host looks at the loss after this many steps. */
const STEPS_PER_LOOK = 20;

export interface Progress {
  /** Counts from 1. */
  readonly epoch: number;
  readonly step: number;
  /** The mean over the epoch so far. */
  readonly loss: number;
}

async function shuffled(device: Device, count: number, seed: number, epoch: number): Promise<Int32Array> {
  using bits = device.alloc(u32, count);
  randomBits(device, bits, { seed, counter: epoch });
  const keys = await bits.read();
  return Int32Array.from(keys.keys()).sort((a, b) => keys[a]! - keys[b]!);
}

/** Keeps a network's values on the device. Its buffers last as long as that does. */
export class Trainer {
  readonly #device: Device;
  readonly #network: Network;
  readonly #seed: number;
  readonly #state = new Map<Variable, DeviceBuffer>();
  readonly #images: Variable;
  readonly #labels = variable(i32, [BATCH]);

  constructor(device: Device, { height, width }: Dataset, classes: number, seed: number) {
    this.#device = device;
    this.#network = new Network(height, width, classes, seed);
    this.#seed = seed;
    this.#images = variable(f32, [BATCH, 1, height, width]);
  }

  /** Each epoch leaves out the few images that fill no batch. They are other ones each time. */
  async train(data: Dataset, epochs: number, report: (progress: Progress) => void): Promise<void> {
    const [device, { parameters }, state] = [this.#device, this.#network, this.#state];
    const steps = Math.floor(data.count / BATCH);
    const updates = new Map<Variable, Tensor>();
    const loss = crossEntropy(this.#network.scores(this.#images, updates), this.#labels);
    const [stepsLeft, lossSum] = [variable(f32, [], epochs * steps), variable(f32, [], 0)];
    const learningRate = stepsLeft.mul(FIRST_RATE / (epochs * steps));
    for (const [key, next] of adam(loss, [...parameters.keys()], { learningRate })) updates.set(key, next);
    updates.set(stepsLeft, stepsLeft.sub(1)).set(lossSum, lossSum.add(loss));

    const firstValues = await evaluate(device, [...parameters.values()]);
    for (const key of parameters.keys()) state.set(key, firstValues.shift()!);
    for (const key of updates.keys()) if (!state.has(key)) state.set(key, device.upload(key.data!));
    const batches = new Batches(device, data, BATCH);
    using step = await this.#recordStep(batches, updates);

    for (let epoch = 1; epoch <= epochs; epoch++) {
      batches.restart(await shuffled(device, data.count, this.#seed, epoch));
      device.fill(state.get(lossSum)!, 0);
      for (let done = 1; done <= steps; done++) {
        step.submit();
        if (done % STEPS_PER_LOOK === 0 || done === steps)
          report({ epoch, step: done, loss: Number((await state.get(lossSum)!.read())[0]) / done });
      }
    }
  }

  async countCorrect(data: Dataset): Promise<number> {
    const correct = variable(i32, []);
    const isRight = this.#network.scores(this.#images).argmax(1).eq(this.#labels);
    const total = this.#device.alloc(i32, 1);
    this.#state.set(correct, total);
    using step = await this.#recordStep(
      new Batches(this.#device, data, BATCH),
      new Map([[correct, correct.add(isRight.sum())]]),
    );
    for (let done = 0; done < data.count; done += BATCH) step.submit();
    return (await total.read())[0]!;
  }

  /** Loads a batch, and replaces each variable's buffer with its next value. */
  async #recordStep(batches: Batches, updates: ReadonlyMap<Variable, Tensor>): Promise<CommandBuffer> {
    using plan = await compile(this.#device, [...updates.values()], { ignoreUnusedInputs: true });
    const inputs = new Map([...this.#state, [this.#images, batches.images], [this.#labels, batches.labels]]);
    return record(this.#device, (c) => {
      batches.loadNext(c);
      plan.enqueue(
        c,
        inputs,
        Array.from(updates.keys(), (key) => this.#state.get(key)!),
      );
    });
  }
}
