/** Runs CUDA C++ that a person wrote, through the same driver and compiler as generated code. */
import type { Triple } from '@lanewise/core/compiler';
import type { Handle, Outcome } from './addon.js';
import { openCard } from './card.js';
import { driverFailure } from './failures.js';
import { GraphDescription } from './graph/description.js';
import { checkCudaOptions, type CudaOptions } from './options.js';
import { StepWriter } from './step-writer.js';

export interface HandWrittenKernel {
  readonly handle: Handle;
  readonly sharedBytes: number;
}

/** A bigint is a pointer. */
export type HandWrittenArgument =
  | bigint
  | { readonly f32: number }
  | { readonly f64: number }
  | { readonly i32: number }
  | { readonly u32: number };

interface Launch {
  readonly kernel: HandWrittenKernel;
  readonly grid: Triple;
  readonly block: Triple;
  readonly args: readonly HandWrittenArgument[];
}

export type HandWrittenStep =
  | Launch
  | { readonly copy: { readonly from: bigint; readonly to: bigint; readonly bytes: number } };

export interface HandWritten {
  /** `entry` has C linkage. `sharedBytes` is dynamic shared memory. */
  compile(
    code: string,
    entry: string,
    options?: { readonly sharedBytes?: number },
  ): Promise<HandWrittenKernel>;
  /** Runs the steps in order on one stream, and gives the card's milliseconds for them all. */
  run(steps: readonly HandWrittenStep[]): Promise<number>;
  /** Builds a CUDA graph in which each step waits for the last. What it gives launches that, like `run`. */
  graph(steps: readonly HandWrittenStep[]): () => Promise<number>;
  dispose(): Promise<void>;
}

function writeLaunch(writer: StepWriter, { kernel, grid, block, args }: Launch): void {
  let bytes = 0;
  const offsets = args.map((argument) => {
    const size = typeof argument === 'bigint' || 'f64' in argument ? 8 : 4;
    bytes = Math.ceil(bytes / size) * size + size;
    return bytes - size;
  });
  writer.launch(kernel.handle, grid, block, kernel.sharedBytes, bytes);
  args.forEach((argument, i) => {
    if (typeof argument === 'bigint') writer.pointer(offsets[i]!, Number(argument));
    else
      writer.scalar(offsets[i]!, ...(Object.entries(argument)[0] as ['f32' | 'f64' | 'i32' | 'u32', number]));
  });
}

function writeSteps(writer: StepWriter, steps: readonly HandWrittenStep[]): void {
  for (const step of steps) {
    if ('copy' in step) writer.copy(Number(step.copy.to), Number(step.copy.from), step.copy.bytes);
    else writeLaunch(writer, step);
  }
}

/** It shares the primary context with every device of the same index, so it can use their pointers. */
export async function openHandWritten(options: CudaOptions = {}): Promise<HandWritten> {
  checkCudaOptions(options);
  const { gpu, compiler } = await openCard(options);
  const writer = new StepWriter();
  const fail = (error: unknown): never => {
    throw driverFailure('Hand-written CUDA failed', error);
  };
  const timeOf = async (pending: Promise<Outcome | undefined>): Promise<number> => {
    const outcome = await pending.catch(fail);
    if (outcome?.error) fail(outcome.error);
    return outcome ? outcome.times[1]! - outcome.times[0]! : 0;
  };
  return {
    async compile(code, entry, { sharedBytes = 0 } = {}) {
      const { functions } = await gpu
        .load(await compiler.build(code, [], entry), [entry], sharedBytes)
        .catch(fail);
      return { handle: functions[0]!.handle, sharedBytes };
    },
    run(steps) {
      writer.clear();
      writeSteps(writer, steps);
      return timeOf(writer.submit(gpu, 0, true));
    },
    graph(steps) {
      const [handle, description] = [gpu.createGraph(), new GraphDescription()];
      writeSteps(description.steps, steps);
      const unsent = [description.encoded];
      return () => timeOf(gpu.submitGraph(0, handle, true, ...(unsent.pop() ?? [])));
    },
    dispose: () => gpu.close(),
  };
}
