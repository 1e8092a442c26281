import type { Device, DeviceBuffer, Queue } from '@lanewise/runtime';
import type { Registry } from '../registry.js';
import type { TensorData, TensorElement } from '../tensor/operation.js';
import type { Shape } from '../tensor/shapes.js';
import type { Tensor } from '../tensor/tensor.js';

/** Values for variables of the graph, each at most once. One that is left out has the data that it was last set to. */
export type PlanInputs = Iterable<readonly [variable: Tensor, value: DeviceBuffer | TensorData]>;

export interface CompileGraphOptions {
  /** For kernels of your own in place of built-in ones. */
  readonly registry?: Registry | undefined;
  /** With `false`, each operation runs alone. The results are the same. */
  readonly fuse?: boolean | undefined;
  /** Lets the inputs name variables that are not in the graph, so that one `Map` can serve several plans. */
  readonly ignoreUnusedInputs?: boolean | undefined;
}

export interface OperationTime {
  /** Fused operations are joined by `+`. */
  readonly name: string;
  readonly shape: Shape;
  readonly place: 'device' | 'host';
  /** On the host, this counts the function and its copies. */
  readonly durationMs: number;
  /** To the host and back. */
  readonly bytesCopied: number;
}

export interface PlanProfile {
  readonly totalMs: number;
  /** In the order in which they ran. */
  readonly operations: readonly OperationTime[];
}

/** A graph that is ready to run on one device. */
export interface Plan extends Disposable {
  readonly device: Device;
  /** The memory of one run: its inputs, outputs, constants and temporaries. The dummy device tells it at no cost. */
  readonly peakBytes: number;

  /** Runs on the device's own stream, and waits for that. Gives new buffers that the caller owns. */
  execute(inputs?: PlanInputs): Promise<DeviceBuffer<TensorElement>[]>;
  /** Into the caller's buffers, which may be inputs too: every output is computed from the inputs as they were. */
  enqueue(queue: Queue, inputs: PlanInputs, outputs: readonly DeviceBuffer[]): void;
  /** Runs once, and times each operation. */
  profile(inputs?: PlanInputs): Promise<PlanProfile>;
  /** The fused operations, in Graphviz's language. */
  toDot(): string;
  /** Safe while runs are queued or recorded, and safe to repeat. */
  dispose(): void;
}
