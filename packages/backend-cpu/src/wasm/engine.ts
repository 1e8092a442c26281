import { host } from '#host';
import type { KernelIR } from '@lanewise/core/compiler';
import type {
  Backend,
  Batch,
  BatchResult,
  CompileOptions,
  DeviceInfo,
  GraphRunner,
  Region,
} from '@lanewise/runtime';
import type { Address, LoadedKernel } from '../commands/batch-encoder.js';
import { CommandQueue } from '../commands/command-queue.js';
import { CpuGraphRunner } from '../commands/graph-runner.js';
import { KernelConsole } from '../console/kernel-console.js';
import { cpuLimits, ELEMENT_SUPPORT } from '../limits.js';
import { SUBGROUP_SIZE } from '../subgroup-size.js';
import { Planner } from '../tiles/planner.js';
import { WIDTH } from './kernel-abi.js';
import { BUFFER_SPACE } from './heap.js';
import type { KernelLoader } from './kernel-loader.js';
import type { Solo } from './solo.js';
import { Team } from './team.js';
import { DEPTH } from './worker/board.js';
import { now } from './worker/clock.js';

/** A running thread is never collected, so the workers of an engine that was dropped must be stopped. */
let dropped: FinalizationRegistry<Team | Solo> | undefined;

/** Encodes kernels as WebAssembly SIMD, and runs them on workers. */
export class WasmEngine implements Backend<Address, LoadedKernel> {
  readonly info: DeviceInfo;
  readonly maxStreams: number;
  readonly pipelineDepth = DEPTH;
  readonly pooling = 'sliced';
  readonly allocatesZeros = false;
  readonly writeNow?: (target: Region<Address>, source: Uint8Array) => void;
  readonly readNow?: (source: Region<Address>, target: Uint8Array) => void;

  readonly #workers: Team | Solo;
  readonly #loader: KernelLoader;
  readonly #planner: Planner;
  readonly #queues: CommandQueue[] = [];
  readonly #console = new KernelConsole(this, (index) => this.#queueAt(index));

  constructor(workers: Team | Solo, loader: KernelLoader, notes: readonly string[]) {
    this.#workers = workers;
    this.#loader = loader;
    this.#planner = new Planner(workers.size);
    (dropped ??= new FinalizationRegistry((left) => left.stop())).register(this, workers, this);
    this.maxStreams = workers.queues;
    if (workers instanceof Team) {
      this.writeNow = ({ memory, offset }, source) => workers.write(memory, offset, source);
      this.readNow = ({ memory, offset }, target) => workers.read(memory, offset, target);
    }
    this.info = {
      backend: 'cpu',
      engine: 'wasm',
      name: host.processorName(),
      limits: cpuLimits(Math.min(host.memoryBytes(), BUFFER_SPACE)),
      features: { f64: true, subgroups: true, timestamps: true },
      computeUnits: workers.size,
      vectorWidths: [WIDTH],
      vectorLanes: WIDTH,
      subgroupSize: SUBGROUP_SIZE,
      matrixUnits: [],
      types: ELEMENT_SUPPORT,
      notes,
    };
  }

  allocate(bytes: number): Address | undefined {
    return this.#workers.heap.allocate(bytes, 'buffer');
  }

  free(memory: Address): void {
    this.#workers.heap.free(memory);
  }

  compile(ir: KernelIR, options: CompileOptions): Promise<LoadedKernel> {
    return this.#console.load(ir, (code) => this.#loader.load(code, options));
  }

  release(program: LoadedKernel): void {
    this.#console.forget(program);
    this.#loader.unload(program);
  }

  submit(batch: Batch<Address, LoadedKernel>): Promise<BatchResult> {
    return this.#console.submit(batch);
  }

  resume(queue: number): void {
    this.#queueAt(queue).resume();
  }

  createGraphRunner(): GraphRunner<Address, LoadedKernel> {
    return this.#console.around(new CpuGraphRunner((index) => this.#queueAt(index), this.#planner, false));
  }

  hasSucceeded(batch: Batch<Address, LoadedKernel>): boolean {
    return this.#queues[batch.queue]!.hasSucceeded(batch);
  }

  interrupt(): void {
    this.#workers.stop();
  }

  dispose(): void {
    dropped!.unregister(this);
    this.#workers.stop();
  }

  #queueAt(index: number): CommandQueue {
    return (this.#queues[index] ??= new CommandQueue(this.#workers, index, now));
  }
}
