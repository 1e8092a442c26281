import type { DeviceBuffer, Kernel, Queue } from 'lanewise';
import type { Launching } from '../peer.js';
import type { Check, HostArgs, Job } from '../workload.js';

interface ArrayOf {
  f32: Float32Array;
  f64: Float64Array;
  i32: Int32Array;
  u32: Uint32Array;
  i16: Int16Array;
  u16: Uint16Array;
  u8: Uint8Array;
}
type ElementOf<Data> = { [Name in keyof ArrayOf]: Data extends ArrayOf[Name] ? Name : never }[keyof ArrayOf];

/** The arguments, with each array on the device. */
export type Resident<Args> = {
  readonly [Name in keyof Args]: Args[Name] extends number ? number : DeviceBuffer<ElementOf<Args[Name]>>;
};

interface Definition<Args extends HostArgs> {
  /** Its C is `programs/NAME.c`, whose `run` takes the arguments in the order that `data` gives them. */
  readonly name: string;
  readonly kernels: readonly Kernel[];
  readonly launching: Launching;
  data(size: 'small' | 'full'): Args;
  /** Works the outputs out in plain JavaScript, and leaves `args` as they are. */
  answer(args: Args): Partial<Record<keyof Args, Check>>;
  /** Takes scratch memory, and gives what enqueues one run. Every run does the same work. */
  prepare(args: Resident<Args>, alloc: Queue['alloc']): (queue: Queue) => void;
}

/** Several launches, written as for a GPU and with no thought of our compiler. */
export interface Program extends Job {
  readonly kernels: readonly Kernel[];
  readonly launching: Launching;
  prepare(args: Readonly<Record<string, unknown>>, alloc: Queue['alloc']): (queue: Queue) => void;
}

export function program<Args extends HostArgs>(definition: Definition<Args>): Program {
  const { name, kernels, launching } = definition;
  return {
    kernel: { name },
    kernels,
    launching,
    problem(size) {
      const args = definition.data(size === 'small' ? 'small' : 'full');
      return { args, expected: definition.answer(args) as Record<string, Check> };
    },
    prepare: (args, alloc) => definition.prepare(args as Resident<Args>, alloc),
  };
}
