import { kernel, LanewiseError, output, u32, type Kernel } from '@lanewise/core';
import { finish } from '@lanewise/core/stepwise';
import type { Device, DeviceBuffer, Queue, Stream } from '@lanewise/runtime';
import { checkOptions, demand, describeFound, invalid } from '@lanewise/runtime/checks';
import { StreamHandle } from '@lanewise/runtime/internal';
import { Holder } from '../holder.js';
import { Moment } from '../moment.js';
import { paced, type Steps } from '../pacing.js';
import { RegistryHandle } from '../registry.js';
import { toDot } from '../schedule/dot.js';
import { Schedule } from '../schedule/schedule.js';
import type { TensorBuffer } from '../schedule/steps.js';
import { checkedList } from '../tensor/handle.js';
import type { HostData } from '../tensor/operation.js';
import type { Tensor } from '../tensor/tensor.js';
import { bind, checkedOutputs, checkInputs, type Bound } from './arguments.js';
import { Inputs } from './inputs.js';
import { timing } from './profiling.js';
import { prepareKernels, rehearse } from './rehearsal.js';
import { Replays } from './replays.js';
import { Request } from './request.js';
import { Run, type Around } from './run.js';
import type { CompileGraphOptions, OperationTime, Plan, PlanInputs, PlanProfile } from './types.js';
import { Uploads } from './uploads.js';

/** Odd, and about 2³² over the golden ratio: its multiples stay far apart. */
const RECORDING_STRIDE = 0x9e3779b1;
/** Recording steps with this many operands in all takes some ten milliseconds, and cannot pause. */
const MAX_OPERANDS_AT_ONCE = 512;

const advance: Kernel = kernel(
  { name: 'next-draw', args: { counter: output(u32) }, workgroup: [1] },
  ({ counter }) => {
    counter[0]! += 1;
  },
);

class PlanHandle implements Plan {
  readonly device: Device;
  peakBytes = 0;
  readonly #schedule: Schedule;
  readonly #ignoresUnused: boolean;
  readonly #uploads: Uploads;
  readonly #replays: Replays;
  /** Numbers the draws of noise in replays. Each other run, and each recording, has a counter of its own. */
  #counter: DeviceBuffer<'u32'> | undefined;
  #runs = 0;
  #recordings = 0;
  #isDisposed = false;

  constructor(device: Device, schedule: Schedule, ignoresUnused: boolean) {
    this.device = device;
    this.#schedule = schedule;
    this.#ignoresUnused = ignoresUnused;
    this.#uploads = new Uploads(device);
    this.#replays = new Replays(device);
  }

  *rehearse(): Steps {
    this.peakBytes = yield* rehearse(this.device, this.#schedule);
  }

  async execute(given: PlanInputs = []): Promise<TensorBuffer[]> {
    this.#checkLive();
    using request = new Request(this.device, given);
    this.#admit(request.inputs);
    // New outputs mean a new recording, which for a long plan would hold the event loop.
    if (this.#schedule.operandCount > MAX_OPERANDS_AT_ONCE && request.inputs.mayDetach)
      await request.pace(this.launch(request));
    else {
      const stream = this.#streamOfRun();
      for (const result of this.#schedule.outputs) request.addOutput(result);
      request.add(stream, () => this.#replay(stream, request.inputs, request.outputs));
    }
    return await request.done();
  }

  enqueue(queue: Queue, given: PlanInputs, outputs: readonly DeviceBuffer[]): void {
    this.#checkLive();
    demand(
      queue?.device === this.device,
      'The queue',
      "a stream or a recorder of the plan's own device",
      queue,
    );
    using inputs = new Inputs(this.device, given);
    if (queue instanceof StreamHandle) this.#replay(queue, inputs, outputs);
    else this.#record(queue, inputs, outputs);
  }

  async profile(given: PlanInputs = []): Promise<PlanProfile> {
    this.#checkLive();
    const times: Promise<OperationTime>[] = [];
    const around = timing(this.device, times);
    using request = new Request(this.device, given);
    await request.pace(this.launch(request, { around }));
    for (const buffer of await request.done()) buffer.dispose();
    const operations = await Promise.all(times);
    return { totalMs: operations.reduce((sum, { durationMs }) => sum + durationMs, 0), operations };
  }

  /** A run with no command buffer, which can pause after each step. `prepares` is for a plan that had no rehearsal. */
  *launch(
    request: Request,
    { around, prepares }: { readonly around?: Around; readonly prepares?: boolean } = {},
  ): Steps {
    const [schedule, uploads, { inputs }] = [this.#schedule, this.#uploads, request];
    this.#admit(inputs);
    // A profile covers the device's own stream.
    const stream = around ? this.device : this.#streamOfRun();
    const draw = this.#nextDraw();
    using held = new Holder();
    held.add(uploads.borrow());

    const buffers = new Map<Tensor, TensorBuffer>();
    const bound: Bound = {
      // A given buffer is looked up anew, as a copy takes its place at the first pause.
      find: (tensor) => buffers.get(tensor) ?? (inputs.given.get(tensor) as TensorBuffer | undefined),
      late: new Map(),
    };
    let made: DeviceBuffer<'u32'> | undefined;
    const counter = (): DeviceBuffer<'u32'> => (made ??= held.add(stream.upload([draw], u32)));
    function* allocate(): Steps {
      for (const leaf of schedule.leaves) {
        const buffer = inputs.bufferOf(leaf, (data, isStored) =>
          isStored ? uploads.forStream(stream, leaf, data, true).subarray() : stream.upload(data, leaf.type),
        );
        if (buffer !== inputs.given.get(leaf)) buffers.set(leaf, held.add(buffer));
        yield;
      }
      for (const result of schedule.outputs) {
        buffers.set(result, request.addOutput(result));
        yield;
      }
    }
    function* enqueue(): Steps {
      using run = new Run(schedule, bound, counter);
      for (const stretch of schedule.stretches) {
        run.open(stream, stretch);
        yield* run.enqueue(stream, stretch, around);
      }
    }
    yield* request.addSteps(stream, allocate());
    if (prepares) yield* prepareKernels(this.device, schedule, bound, counter);
    yield* request.addSteps(stream, enqueue());
  }

  toDot(): string {
    return toDot(this.#schedule);
  }

  dispose(): void {
    this.#isDisposed = true;
    this.#replays.dispose();
    this.#uploads.dispose();
    this.#counter?.dispose();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  #checkLive(): void {
    if (this.#isDisposed)
      throw new LanewiseError('disposed', 'This plan has been disposed. Compile the graph again.');
  }

  #admit(inputs: Inputs): void {
    checkInputs(this.#schedule, inputs, this.#ignoresUnused);
    inputs.keepOnly(this.#schedule.lastRead);
  }

  #streamOfRun(): Stream {
    return this.#schedule.stretches.length > 1 ? StreamHandle.aside(this.device) : this.device;
  }

  #nextDraw(): number {
    return this.#runs++ % 2 ** 32;
  }

  #bind(
    inputs: Inputs,
    outputs: readonly DeviceBuffer[],
    upload: (leaf: Tensor, data: HostData, isStored: boolean) => TensorBuffer,
  ): Bound {
    const written = checkedOutputs(this.device, this.#schedule, outputs);
    checkInputs(this.#schedule, inputs, this.#ignoresUnused);
    const bufferOf = (leaf: Tensor): TensorBuffer =>
      inputs.bufferOf(leaf, (data, isStored) => upload(leaf, data, isStored));
    return bind(this.#schedule, bufferOf, outputs, written);
  }

  #replay(stream: Stream, inputs: Inputs, outputs: readonly DeviceBuffer[]): void {
    const bound = this.#bind(inputs, outputs, (...leaf) => this.#uploads.forStream(stream, ...leaf));
    const draw = this.#nextDraw();
    if (this.#counter) stream.fill(this.#counter, draw);
    using run = new Run(this.#schedule, bound, () => (this.#counter ??= stream.upload([draw], u32)));
    for (const stretch of this.#schedule.stretches) {
      const buffers = run.open(stream, stretch);
      if (stretch.isOnHost) finish(run.enqueue(stream, stretch));
      else this.#replays.submit(stream, stretch, buffers, (c) => finish(run.enqueue(c, stretch)));
    }
  }

  #record(recorder: Queue, inputs: Inputs, outputs: readonly DeviceBuffer[]): void {
    const { device } = this;
    const { steps, stretches } = this.#schedule;
    const onHost = stretches.find(({ isOnHost }) => isOnHost);
    if (onHost) {
      throw new LanewiseError(
        'unsupported',
        `This plan cannot be recorded, as ${steps[onHost.start]!.name}() runs on the host. Give it a kernel for the backend ${JSON.stringify(device.info.backend)}, or enqueue the plan on a stream.`,
      );
    }
    using held = new Holder();
    const bound = this.#bind(inputs, outputs, (leaf, data, isStored) =>
      isStored ? this.#uploads.forRecording(leaf, data) : held.add(device.upload(data, leaf.type)),
    );
    let counter: DeviceBuffer<'u32'> | undefined;
    const start = Math.imul(++this.#recordings, RECORDING_STRIDE) >>> 0;
    using run = new Run(this.#schedule, bound, () => (counter ??= held.add(device.upload([start], u32))));
    finish(run.enqueue(recorder, stretches[0]!));
    if (counter) recorder.launch(advance, { counter }, { threads: [1] });
  }
}

/** Checks the arguments now, and gives the steps that sort and fuse the graph. */
function planning(
  caller: string,
  given: Device,
  outputs: readonly Tensor[],
  options: CompileGraphOptions,
): Steps<PlanHandle> {
  const context = StreamHandle.contextOf(given);
  if (!context) throw invalid(`${caller}() needs a device first, but got ${describeFound(given)}.`);
  context.checkUsable();
  checkOptions(`${caller}()`, options, ['registry', 'fuse', 'ignoreUnusedInputs']);
  const { registry, fuse = true, ignoreUnusedInputs = false } = options;
  const isRegistry = registry === undefined || registry instanceof RegistryHandle;
  demand(isRegistry, 'The option registry', 'from createRegistry()', registry);
  for (const [name, value] of Object.entries({ fuse, ignoreUnusedInputs }))
    demand(typeof value === 'boolean', `The option ${name}`, 'true or false', value);
  const { device } = context;
  const fusion = { info: device.info, registry: registry as RegistryHandle | undefined, fuses: fuse };
  const roots = checkedList(caller, outputs);
  return (function* () {
    using moment = new Moment();
    return new PlanHandle(
      device,
      yield* Schedule.of(device, roots, { ...fusion, moment }),
      ignoreUnusedInputs,
    );
  })();
}

/** Sorts and fuses a graph, and compiles its kernels. */
export async function compile(
  device: Device,
  outputs: readonly Tensor[],
  options: CompileGraphOptions = {},
): Promise<Plan> {
  const plan = await paced(planning('compile', device, outputs, options));
  await paced(plan.rehearse());
  return plan;
}

/** Runs a graph once, and gives a new buffer for each output. */
export async function evaluate(
  device: Device,
  outputs: readonly Tensor[],
  inputs: PlanInputs = [],
  options: CompileGraphOptions = {},
): Promise<TensorBuffer[]> {
  const steps = planning('evaluate', device, outputs, options);
  using request = new Request(device.device, inputs);
  await request.pace(
    (function* () {
      using plan = yield* steps;
      yield* plan.launch(request, { prepares: true });
    })(),
  );
  return await request.done();
}
