import { f32, i32, input, kernel, output } from '@lanewise/core';

export const saxpy = kernel(
  { name: 'saxpy', args: { a: f32, x: input(f32), y: output(f32) }, workgroup: [4] },
  ({ a, x, y }, { globalId }) => {
    y[globalId.x]! += a * x[globalId.x]!;
  },
);

export const add = kernel(
  { name: 'add', args: { k: i32, a: input(i32), b: input(i32), out: output(i32) }, workgroup: [4] },
  ({ k, a, b, out }, { globalId }) => {
    out[globalId.x] = a[globalId.x]! + 3 * b[globalId.x]! + k;
  },
);

export const bump = kernel(
  { name: 'bump', args: { k: i32, out: output(i32) }, workgroup: [4] },
  ({ k, out }, { globalId }) => {
    out[globalId.x] = 2 * out[globalId.x]! + k;
  },
);

export const reverse = kernel(
  { name: 'reverse', args: { out: output(i32) }, workgroup: [4] },
  ({ out }, { globalId, localId, shared, barrier, i32 }) => {
    const part = shared(i32, 4);
    part[localId.x] = globalId.x;
    barrier();
    out[globalId.x] = part[3 - localId.x]!;
  },
);
