import { loadPrebuiltAddon } from '@lanewise/runtime/node';

/** A device pointer. */
export type Address = number;
/** One of the driver's objects. */
export type Handle = number;

/** What the addon throws and rejects with. */
export interface AddonError extends Error {
  /** The `CUresult`, if it was the driver that failed. */
  readonly status?: number;
}

export interface DriverDescription {
  /** The same for all who loaded one library. */
  readonly identity: number;
  /** The newest CUDA that it supports, such as 12080 for 12.8. */
  readonly version: number;
  readonly cards: number;
}

/** The names in capitals are the driver's attributes. */
export interface CardDescription {
  readonly name: string;
  readonly memoryBytes: number;
  readonly MAX_THREADS_PER_BLOCK: number;
  readonly MAX_BLOCK_DIM_X: number;
  readonly MAX_BLOCK_DIM_Y: number;
  readonly MAX_BLOCK_DIM_Z: number;
  readonly MAX_GRID_DIM_X: number;
  readonly MAX_GRID_DIM_Y: number;
  readonly MAX_GRID_DIM_Z: number;
  /** In kilohertz. */
  readonly CLOCK_RATE: number;
  readonly MULTIPROCESSOR_COUNT: number;
  readonly KERNEL_EXEC_TIMEOUT: number;
  readonly MAX_THREADS_PER_MULTIPROCESSOR: number;
  readonly COMPUTE_CAPABILITY_MAJOR: number;
  readonly COMPUTE_CAPABILITY_MINOR: number;
  readonly MAX_SHARED_MEMORY_PER_BLOCK_OPTIN: number;
  readonly MAX_BLOCKS_PER_MULTIPROCESSOR: number;
}

export interface Context {
  readonly context: Handle;
  readonly device: number;
  /** A word that kernels can read, which `interrupt` sets. */
  readonly stopFlag: Address;
}

/** The first 32-bit words of what `allocateMapped` gave. */
export interface MappedMemory {
  readonly address: Address;
  readonly words: number;
}

export type HostMemory = Uint8Array | MappedMemory;

export interface LoadedFunction {
  readonly handle: Handle;
  readonly maxThreads: number;
  readonly registers: number;
  readonly localBytes: number;
}

export interface LoadedModule {
  readonly handle: Handle;
  readonly functions: readonly LoadedFunction[];
}

export interface Outcome {
  /** The start and the end of each command that ran, if the batch was timed. */
  readonly times: Float64Array;
  /** Why the driver would not take `command`. Those before it ran, and those after it did not. */
  readonly error?: AddonError;
  readonly command?: number;
}

/** One use of a card. `start` comes first, and `open` before anything but `describe` and `close`. */
export interface Gpu {
  start(driverPath: string): Promise<DriverDescription>;
  describe(index: number): Promise<CardDescription>;
  open(index: number): Promise<Context>;
  allocate(bytes: number): Address | undefined;
  free(block: Address): void;
  /** Zeroed. The garbage collector frees it. A host that allows no external buffers gets none. */
  allocatePinned(bytes: number): ArrayBuffer | undefined;
  /** Zeroed host memory that kernels can write. */
  allocateMapped(bytes: number): Address;
  /** Moves its first 32-bit words out, and leaves zeros. Gives nothing if they are all zeros. */
  takeMapped(memory: Address, words: number): Uint32Array | undefined;
  freeMapped(memory: Address): void;
  /** Tells the garbage collector of a change in the memory that JavaScript's objects hold. */
  reportMemory(change: number): void;
  /** It waits until the card is idle, as `free` and `unload` do in the background. */
  load(image: Uint8Array, names: readonly string[], dynamicSharedBytes: number): Promise<LoadedModule>;
  unload(module: Handle): void;
  /**
   * Copies the first `words` 64-bit words, and uses `arrays` in place until it settles. Gives no outcome for a
   * batch that ran whole and was not timed. Rejects if it is not known what ran.
   */
  submit(
    queue: number,
    encoded: Uint32Array,
    words: number,
    arrays: readonly HostMemory[],
    timed: boolean,
  ): Promise<Outcome | undefined>;
  /** Throws on a driver that lacks graphs. */
  createGraph(): Handle;
  destroyGraph(graph: Handle): void;
  /** A batch whose one command is the graph, as it was last described unless a description follows. */
  submitGraph(
    queue: number,
    graph: Handle,
    timed: boolean,
    ...description:
      | []
      | [layout: Uint32Array, encoded: Uint32Array, words: number, modules: readonly Handle[]]
  ): Promise<Outcome | undefined>;
  /** A queue's batches count from 1. */
  hasSucceeded(queue: number, batch: number): boolean;
  /** Ends graphs' loops, and skips the commands that the driver has not been given. No promise holds the process after it. */
  interrupt(): void;
  /** Whether the card is running a batch of any of the process's devices. */
  isBusy(): boolean;
  /** Settles when the driver has been given everything back. A busy card gets it later, and is not waited for. */
  close(): Promise<void>;
}

export interface NvrtcDescription {
  /** The file that the loader chose. */
  readonly path: string;
  readonly major: number;
  readonly minor: number;
  /** Such as 90. */
  readonly architectures: readonly number[];
}

export interface CompilerOutput {
  /** Empty if the compiler failed. */
  readonly image: Uint8Array;
  /** Such as `NVRTC_ERROR_COMPILATION`. */
  readonly status: string;
  readonly log: string;
}

export interface Addon {
  readonly Gpu: new () => Gpu;
  readonly loadLibrary: (path: string) => Promise<void>;
  readonly loadNvrtc: (path: string) => Promise<NvrtcDescription>;
  readonly compile: (
    nvrtcPath: string,
    code: string,
    options: readonly string[],
    toPtx: boolean,
  ) => Promise<CompilerOutput>;
}

export function loadAddon(): Addon {
  return loadPrebuiltAddon({
    packageName: '@lanewise/backend-cuda-native',
    file: 'lanewise-cuda.node',
    callerUrl: import.meta.url,
    advice: "The backends 'cpu' and 'webgpu' work without it.",
  }) as Addon;
}
