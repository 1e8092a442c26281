import { kernel, LanewiseError, output, u32, type Kernel } from '@lanewise/core';
import type { Device, DeviceBuffer, Queue, Stream } from '@lanewise/runtime';
import { checkOptions, describeValue, invalid, StreamHandle } from '@lanewise/runtime/internal';
import { RegistryHandle } from '../registry.js';
import { checkedList, type Tensor } from '../tensor.js';
import { Binder } from './arguments.js';
import { toDot } from './dot.js';
import { rehearse } from './rehearsal.js';
import { Replays } from './replays.js';
import { Run, stretchesOf, type Stretch } from './run.js';
import { Schedule } from './schedule.js';
import type { Step, TensorBuffer } from './steps.js';
import type { CompileGraphOptions, OperationTime, Plan, PlanInputs, PlanProfile } from './types.js';

/** Odd, and about 2³² over the golden ratio: its multiples stay far apart. */
const RECORDING_STRIDE = 0x9e3779b1;
const ELEMENT_BYTES = 4;

const advance: Kernel = kernel(
  { name: 'next-draw', args: { counter: output(u32) }, workgroup: [1] },
  ({ counter }) => {
    counter[0]! += 1;
  },
);

/** Enqueues one stretch of a run. */
type Performer = (run: Run, stretch: Stretch, buffers: readonly DeviceBuffer[]) => void;

class PlanHandle implements Plan {
  readonly device: Device;
  peakBytes = 0;
  readonly #schedule: Schedule;
  readonly #stretches: readonly Stretch[];
  readonly #binder: Binder;
  readonly #replays: Replays;
  /** Numbers the draws of noise in runs on streams. Each recording has a counter of its own. */
  #counter: DeviceBuffer<'u32'> | undefined;
  #runs = 0;
  #recordings = 0;
  #isDisposed = false;

  constructor(caller: string, device: Device, outputs: readonly Tensor[], options: CompileGraphOptions) {
    const context = StreamHandle.contextOf(device);
    if (!context) throw invalid(`${caller}() needs a device first, but got ${describeValue(device)}.`);
    context.checkUsable();
    checkOptions(`${caller}()`, options, ['registry', 'fuse']);
    const { registry, fuse = true } = options;
    if (registry !== undefined && !(registry instanceof RegistryHandle))
      throw invalid(
        `The option registry must come from createRegistry(), but is ${describeValue(registry)}.`,
      );
    if (typeof fuse !== 'boolean')
      throw invalid(`The option fuse must be true or false, but is ${describeValue(fuse)}.`);
    this.device = context.device;
    const fusion = { info: this.device.info, registry: registry as RegistryHandle | undefined, fuses: fuse };
    this.#schedule = new Schedule(this.device, checkedList(caller, outputs), fusion);
    this.#stretches = stretchesOf(this.#schedule);
    this.#binder = new Binder(this.device, this.#schedule);
    this.#replays = new Replays(this.device);
  }

  async rehearse(): Promise<void> {
    this.peakBytes = await rehearse(this.device, this.#schedule, this.#stretches);
  }

  execute(inputs: PlanInputs = []): Promise<TensorBuffer[]> {
    const stream = this.#streamOfRun();
    return this.#intoNewBuffers(stream, (outputs) => this.enqueue(stream, inputs, outputs));
  }

  /** With no command buffer, which would not repay itself. */
  executeOnce(inputs: PlanInputs, around?: Parameters<Run['enqueue']>[2]): Promise<TensorBuffer[]> {
    // A profile covers the device's own stream.
    const stream = around ? this.device : this.#streamOfRun();
    return this.#intoNewBuffers(stream, (outputs) =>
      this.#runOn(stream, inputs, outputs, (run, stretch) => run.enqueue(stream, stretch, around)),
    );
  }

  enqueue(queue: Queue, inputs: PlanInputs, outputs: readonly DeviceBuffer[]): void {
    this.#checkLive();
    if (queue?.device !== this.device)
      throw invalid(
        `enqueue() needs a stream or a recorder of the plan's own device, but got ${describeValue(queue)}.`,
      );
    if (!(queue instanceof StreamHandle)) return this.#record(queue, inputs, outputs);
    this.#runOn(queue, inputs, outputs, (run, stretch, buffers) => {
      if (this.#schedule.steps[stretch.start]?.host) run.enqueue(queue, stretch);
      else this.#replays.submit(queue, stretch, buffers, (c) => run.enqueue(c, stretch));
    });
  }

  async profile(inputs: PlanInputs = []): Promise<PlanProfile> {
    const times: Promise<OperationTime>[] = [];
    const timed = (step: Step, enqueue: (step: Step) => void): void => {
      const { name, output, inputs: operands, host } = step;
      let hostMs = 0;
      const watched =
        host &&
        async function (data: Parameters<typeof host>[0]): Promise<unknown> {
          const start = performance.now();
          const result = await host(data);
          hostMs = performance.now() - start;
          return result;
        };
      const bytesCopied = host
        ? ELEMENT_BYTES * operands.reduce((sum, { size }) => sum + size, output.size)
        : 0;
      const token = this.device.startProfile();
      try {
        enqueue(watched ? { ...step, host: watched } : step);
      } finally {
        const time = this.device.endProfile(token).then(({ totalMs }): OperationTime => ({
          name,
          shape: output.shape,
          place: host ? 'host' : 'device',
          durationMs: totalMs + hostMs,
          bytesCopied,
        }));
        // The run reports a failure.
        time.catch(() => {});
        times.push(time);
      }
    };
    for (const buffer of await this.executeOnce(inputs, timed)) buffer.dispose();
    const operations = await Promise.all(times);
    return { totalMs: operations.reduce((sum, { durationMs }) => sum + durationMs, 0), operations };
  }

  toDot(): string {
    return toDot(this.#schedule);
  }

  dispose(): void {
    this.#isDisposed = true;
    this.#replays.dispose();
    this.#binder.dispose();
    this.#counter?.dispose();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  #checkLive(): void {
    if (this.#isDisposed)
      throw new LanewiseError('disposed', 'This plan has been disposed. Compile the graph again.');
  }

  #streamOfRun(): Stream {
    return this.#stretches.length > 1 ? StreamHandle.aside(this.device) : this.device;
  }

  async #intoNewBuffers(
    stream: Stream,
    enqueue: (outputs: readonly TensorBuffer[]) => void,
  ): Promise<TensorBuffer[]> {
    this.#checkLive();
    const outputs: TensorBuffer[] = [];
    try {
      for (const { type, size } of this.#schedule.outputs)
        outputs.push(this.device.alloc(type, size, { zeroed: false }));
      await StreamHandle.outcomeOf(stream, () => enqueue(outputs));
      return outputs;
    } catch (error) {
      for (const buffer of outputs) buffer.dispose();
      throw error;
    }
  }

  #runOn(stream: Stream, inputs: PlanInputs, outputs: readonly DeviceBuffer[], perform: Performer): void {
    const counter = (): DeviceBuffer<'u32'> => (this.#counter ??= stream.alloc(u32, 1));
    using run = new Run(this.#schedule, this.#binder.bind(inputs, outputs), counter);
    if (this.#counter) stream.fill(this.#counter, this.#runs % 2 ** 32);
    this.#runs++;
    for (const stretch of this.#stretches) perform(run, stretch, run.open(stream, stretch));
  }

  #record(recorder: Queue, inputs: PlanInputs, outputs: readonly DeviceBuffer[]): void {
    const onHost = this.#schedule.steps.find(({ host }) => host);
    if (onHost) {
      throw new LanewiseError(
        'unsupported',
        `This plan cannot be recorded, as ${onHost.name}() runs on the host. Give it a kernel for the backend ${JSON.stringify(this.device.info.backend)}, or enqueue the plan on a stream.`,
      );
    }
    let counter: DeviceBuffer<'u32'> | undefined;
    const start = Math.imul(++this.#recordings, RECORDING_STRIDE) >>> 0;
    using run = new Run(
      this.#schedule,
      this.#binder.bind(inputs, outputs),
      () => (counter ??= this.device.upload([start], u32)),
    );
    try {
      run.enqueue(recorder, this.#stretches[0]!);
      if (counter) recorder.launch(advance, { counter }, { threads: [1] });
    } finally {
      counter?.dispose();
    }
  }
}

/** Sorts and fuses a graph, and compiles its kernels. */
export async function compile(
  device: Device,
  outputs: readonly Tensor[],
  options: CompileGraphOptions = {},
): Promise<Plan> {
  const plan = new PlanHandle('compile', device, outputs, options);
  await plan.rehearse();
  return plan;
}

/** Runs a graph once, and gives a new buffer for each output. */
export async function evaluate(
  device: Device,
  outputs: readonly Tensor[],
  inputs: PlanInputs = [],
  options: CompileGraphOptions = {},
): Promise<TensorBuffer[]> {
  using plan = new PlanHandle('evaluate', device, outputs, options);
  return await plan.executeOnce(inputs);
}
