import type { Device, DeviceBuffer, Plan, Queue } from 'lanewise';
import type { Job } from '../workload.js';

/** Gives an array of the problem, on the device. */
export type Resident = (name: string) => DeviceBuffer<'f32'>;

/** A call of `lanewise/kernels`, or a tensor graph, at one size. Peers in other processes know it by `kernel.name`. */
export interface Routine extends Job {
  readonly title: string;
  readonly flops?: number;
  compile?(device: Device): Promise<Plan>;
  enqueue(queue: Queue, resident: Resident, plan?: Plan): void;
}
