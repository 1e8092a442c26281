/** Runs a kernel's own function as JavaScript, for kernels with one axis and no barrier. */
import { f32, i32, u32, type Context, type Kernel, type NumberType } from '@lanewise/core';
import { isBufferArgument } from '@lanewise/core/compiler';
import type { Case } from '../case.js';

const ARRAYS = {
  f32: Float32Array,
  f64: Float64Array,
  i32: Int32Array,
  u32: Uint32Array,
  u8: Uint8Array,
  i8: Int8Array,
};

function arrayOf({ name }: NumberType, values: ArrayLike<number>): Iterable<number> {
  return ARRAYS[name as keyof typeof ARRAYS].from(values);
}

/** Gives what each buffer holds at the end. */
export function runAsJavaScript(
  { args: declared, workgroup: [size] }: Kernel,
  body: (args: never, context: never) => void,
  args: Case['args'],
  threads: number,
  uses: object = {},
): Record<string, number[]> {
  const buffers: Record<string, Iterable<number>> = {};
  for (const [name, type] of Object.entries(declared)) {
    if (isBufferArgument(type)) buffers[name] = arrayOf(type.type, args[name] as readonly number[]);
  }
  const along = (x: number, others = 0): Context['globalId'] => ({ x, y: others, z: others });
  for (let id = 0; id < threads; id++) {
    const context = {
      ...uses,
      f32,
      i32,
      u32,
      globalId: along(id),
      localId: along(id % size),
      groupId: along(Math.floor(id / size)),
      groupSize: along(size, 1),
      groupCount: along(Math.ceil(threads / size), 1),
      local: (type: NumberType, length: number) => arrayOf(type, Array<number>(length).fill(0)),
    };
    body({ ...args, ...buffers } as never, context as never);
  }
  return Object.fromEntries(Object.entries(buffers).map(([name, values]) => [name, [...values]]));
}
