import { LanewiseError } from '@lanewise/core';
import { interpret, type KernelIR } from '@lanewise/core/compiler';
import {
  createDevice,
  type Backend,
  type Batch,
  type BatchResult,
  type Command,
  type CommandFailure,
  type CompileOptions,
  type DeviceInfo,
  type DeviceOptions,
  type Region,
} from '@lanewise/runtime';

export const INFO: DeviceInfo = {
  backend: 'mock',
  engine: 'mock',
  name: 'Mock',
  limits: {
    memoryBytes: 2 ** 36,
    maxBufferBytes: 2 ** 34,
    maxBuffers: 8,
    maxGroupThreads: 256,
    maxGroupSize: [256, 256, 64],
    maxGroupCount: [65535, 65535, 65535],
    maxSharedBytes: 16384,
    maxLocalBytes: 8192,
  },
  features: { f64: true, subgroups: false, timestamps: true },
  computeUnits: 1,
  vectorWidths: [1],
  subgroupSize: 1,
  matrixUnits: [],
  types: {
    f32: 'native',
    f64: 'native',
    i32: 'native',
    u32: 'native',
    u8: 'native',
    i8: 'native',
    f16: 'native',
  },
  notes: [],
};

interface Block {
  readonly size: number;
  data?: Uint8Array;
}

interface Program {
  readonly ir: KernelIR;
}

export type MockCommand = Command<Block, Program>;

export interface MockOptions {
  maxStreams?: number;
  pipelineDepth?: number;
  pooling?: 'sliced' | 'whole';
  info?: Partial<DeviceInfo>;
  /** `now` ends a batch inside `submit`, `soon` on a later turn, and `manual` when the test calls `step`. */
  pace?: 'now' | 'soon' | 'manual';
  /** Offers `map`, `writeNow`, `readNow` and copies from other mocks. */
  direct?: boolean;
  /** After a failure, `halt` skips batches until `resume`, and `go on` runs the rest and lists a refusal. */
  afterFailure?: 'halt' | 'go on' | undefined;
  fail?: (command: MockCommand) => LanewiseError | undefined;
  compile?: (ir: KernelIR) => Promise<void>;
}

interface Running {
  readonly batch: Batch<Block, Program>;
  readonly times: number[];
  readonly refusals: CommandFailure[];
  readonly resolve: (result: BatchResult) => void;
}

export const turn = () => new Promise<void>((resolve) => setImmediate(resolve));

/** Runs kernels on the interpreter, hands out dirty memory, and notes each breach of the `Backend` contract. */
export class MockBackend implements Backend<Block, Program> {
  readonly info: DeviceInfo;
  readonly maxStreams: number;
  readonly pipelineDepth: number;
  readonly pooling: 'sliced' | 'whole';
  readonly allocatesZeros = false;
  readonly blocks = new Set<Block>();
  readonly programs = new Set<Program>();
  readonly compiled: { ir: KernelIR; mode: string }[] = [];
  readonly batches: Batch<Block, Program>[] = [];
  readonly running: Running[][];
  readonly breaches: string[] = [];
  disposals = 0;
  #clock = 0;
  readonly #halted = new Set<number>();
  resume?: Backend['resume'];
  map?: Backend<Block>['map'];
  writeNow?: Backend<Block>['writeNow'];
  readNow?: Backend<Block>['readNow'];
  canCopyFrom?: Backend['canCopyFrom'];

  constructor(readonly options: MockOptions = {}) {
    this.info = { ...INFO, ...options.info };
    this.maxStreams = options.maxStreams ?? 2;
    this.pipelineDepth = options.pipelineDepth ?? 1;
    this.pooling = options.pooling ?? 'sliced';
    this.running = Array.from({ length: this.maxStreams }, () => []);
    if (options.afterFailure === 'halt') {
      this.resume = (queue) =>
        this.#expect(this.#halted.delete(queue) && this.running[queue]!.length === 0, 'an early resume');
    }
    if (!options.direct) return;
    this.map = (region) => {
      const bytes = this.#bytes(region).slice();
      return { bytes, unmap: () => void structuredClone(bytes.buffer, { transfer: [bytes.buffer] }) };
    };
    this.writeNow = (target, source) => this.#bytes(target).set(source);
    this.readNow = (source, target) => target.set(this.#bytes(source));
    this.canCopyFrom = (peer) => peer instanceof MockBackend;
  }

  get commands(): MockCommand[] {
    return this.batches.flatMap((batch) => batch.commands);
  }

  get kinds(): string[] {
    return this.commands.map((command) => command.kind);
  }

  allocate(size: number) {
    this.#expect(size > 0 && size % 256 === 0, `a block of ${size} bytes`);
    const block = { size };
    this.blocks.add(block);
    return block;
  }

  free(block: Block) {
    this.#expect(this.blocks.delete(block), 'a block freed twice');
  }

  compile(ir: KernelIR, { mode }: CompileOptions) {
    this.compiled.push({ ir, mode });
    const finish = () => {
      const program = { ir };
      this.programs.add(program);
      return program;
    };
    if (this.options.compile) return this.options.compile(ir).then(finish);
    return this.options.pace === 'soon' || !this.options.pace ? turn().then(finish) : finish();
  }

  release(program: Program) {
    this.#expect(this.programs.delete(program), 'a program released twice');
  }

  submit(batch: Batch<Block, Program>) {
    this.batches.push(batch);
    const queue = this.running[batch.queue]!;
    this.#expect(batch.commands.length > 0 && queue.length < this.pipelineDepth, 'an empty or extra batch');
    this.#expect(
      !queue.some((earlier) => earlier.batch.commands.some(({ kind }) => kind === 'launch-indirect')),
      'a batch behind an indirect launch',
    );
    let result: BatchResult | undefined;
    if (this.options.pace === 'now') {
      queue.push({ batch, times: [], refusals: [], resolve: (value) => (result = value) });
      while (!result) this.step(batch.queue);
      return result;
    }
    if (this.options.pace !== 'manual') setImmediate(() => this.finishBatch(batch.queue));
    return new Promise<BatchResult>((resolve) => queue.push({ batch, times: [], refusals: [], resolve }));
  }

  dispose() {
    this.disposals++;
    this.#expect(
      this.blocks.size + this.programs.size + this.running.flat().length === 0,
      'an early dispose',
    );
  }

  /** Runs one command of a queue. */
  step(queue: number) {
    if (this.#halted.has(queue)) return this.running[queue]!.shift()!.resolve({});
    const { batch, times, refusals, resolve } = this.running[queue]![0]!;
    const index = times.length / 2;
    const command = batch.commands[index]!;
    const error = this.options.fail?.(command) ?? this.#run(command);
    times.push(this.#clock, (this.#clock += command.kind === 'launch' ? 2 : 1));
    const goesOn = !error || this.options.afterFailure === 'go on';
    if (error && goesOn) refusals.push({ index, error });
    if (goesOn && index + 1 < batch.commands.length) return;
    if (!goesOn && this.resume) this.#halted.add(queue);
    this.running[queue]!.shift();
    resolve({ ...(!goesOn && { failure: { index, error } }), refusals, ...(batch.timed && { times }) });
  }

  finishBatch(queue: number) {
    const first = this.running[queue]![0];
    while (first && this.running[queue]![0] === first) this.step(queue);
  }

  /** Runs the given queues, or all, until they have nothing left. */
  async drain(queues = this.running.map((_, queue) => queue)) {
    for (await turn(); queues.some((queue) => this.running[queue]!.length > 0); await turn()) {
      for (const queue of queues) this.finishBatch(queue);
    }
  }

  #run(command: MockCommand): LanewiseError | undefined {
    if (command.kind === 'launch' || command.kind === 'launch-indirect') {
      const { program, buffers, scalars } = command;
      this.#expect(this.programs.has(program), 'a released program');
      let threads;
      if (command.kind === 'launch') threads = command.threads;
      else {
        const counts = new Uint32Array(this.#bytes(command.counts).slice().buffer);
        const scale = command.unit === 'groups' ? program.ir.workgroup : [1, 1, 1];
        threads = [counts[0]! * scale[0]!, counts[1]! * scale[1]!, counts[2]! * scale[2]!] as const;
      }
      if (threads.some((count) => count >= 2 ** 31))
        return new LanewiseError('limit-exceeded', 'Too many threads.');
      interpret(program.ir, { threads, scalars, buffers: buffers.map((buffer) => this.#bytes(buffer)) });
      return undefined;
    }
    this.#expect(
      ('bytes' in command.target ? command.target.bytes : command.target.length) > 0,
      'an empty transfer',
    );
    if (command.kind === 'read') command.target.set(this.#bytes(command.source));
    else if (command.kind === 'write') this.#bytes(command.target).set(command.source);
    else if (command.kind === 'copy') {
      this.#bytes(command.target).set(
        ((command.peer as MockBackend | undefined) ?? this).#bytes(command.source),
      );
    } else {
      const target = this.#bytes(command.target);
      for (let i = 0; i < target.length; i++) target[i] = command.pattern[i % command.pattern.length]!;
    }
    return undefined;
  }

  #bytes({ memory, offset, bytes }: Region<Block>): Uint8Array {
    this.#expect(this.blocks.has(memory), 'a freed block');
    this.#expect(offset + bytes <= memory.size, 'a region outside its block');
    return (memory.data ??= new Uint8Array(memory.size).fill(0xcd)).subarray(offset, offset + bytes);
  }

  #expect(holds: boolean, breach: string) {
    if (!holds) this.breaches.push(breach);
  }
}

export function openMock(options: MockOptions = {}, deviceOptions: DeviceOptions = {}) {
  const backend = new MockBackend(options);
  return { backend, device: createDevice(backend, deviceOptions) };
}

/** The error that `call` throws or rejects with. */
export async function failureOf(call: () => unknown): Promise<LanewiseError> {
  try {
    await call();
  } catch (error) {
    if (error instanceof LanewiseError) return error;
    throw error;
  }
  throw new Error('The call did not fail.');
}

/** Whole numbers below `bound`, the same for each seed. */
export function seeded(seed: number): (bound: number) => number {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return Math.floor(((Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) >>> 0) / 2 ** 32) * bound);
  };
}
