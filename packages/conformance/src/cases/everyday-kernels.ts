/** The few kernels that the tests of memory, streams and errors share. */
import { i32, input, kernel, output, u32 } from '@lanewise/core';

export const add = kernel(
  { name: 'add', args: { a: input(i32), b: input(i32), out: output(i32) } },
  ({ a, b, out }, { globalId: { x: i } }) => {
    out[i] = a[i]! + b[i]!;
  },
);

/** Steps that do not commute, so that a result shows their order. */
export const mix = kernel(
  { name: 'mix', args: { k: i32, x: input(i32), out: output(i32) } },
  ({ k, x, out }, { globalId: { x: i } }) => {
    out[i] = Math.imul(out[i]!, 31) + x[i]! + k;
  },
);

export const total = kernel(
  { name: 'total', args: { x: input(i32), out: output(i32) } },
  ({ x, out }, { globalId, atomicAdd }) => {
    if (globalId.x < x.length) atomicAdd(out, 0, x[globalId.x]!);
  },
);

/** Each thread adds 1 to its own element, and the first writes down the size of the grid. */
export const visit = kernel(
  { name: 'visit', args: { visits: output(u32), groups: output(u32) }, workgroup: [2] },
  ({ visits, groups }, { globalId: { x, y, z }, groupCount }) => {
    const i = (z * groupCount.y + y) * groupCount.x * 2 + x;
    visits[i]! += 1;
    if (i > 0) return;
    groups[0] = groupCount.x;
    groups[1] = groupCount.y;
    groups[2] = groupCount.z;
  },
);

export const reverse = kernel(
  { name: 'reverse', args: { x: output(i32) }, workgroup: [4] },
  ({ x }, { globalId, localId, shared, barrier, i32 }) => {
    const part = shared(i32, 4);
    part[localId.x] = x[globalId.x]!;
    barrier();
    x[globalId.x] = part[3 - localId.x]!;
  },
);

export const countLanes = kernel(
  { name: 'count lanes', args: { out: output(i32) }, workgroup: [8] },
  ({ out }, { globalId, subgroupAdd }) => {
    out[globalId.x] = subgroupAdd(1);
  },
);

/** Takes one off each element, and stops at 0. */
export const countDown = kernel(
  { name: 'count down', args: { left: output(i32) } },
  ({ left }, { globalId: { x: i } }) => {
    left[i] = Math.max(left[i]! - 1, 0);
  },
);

/** A small number that depends on the data: from -1 to `choices` - 2. */
export const pick = kernel(
  { name: 'pick', args: { choices: i32, x: input(i32), out: output(i32) } },
  ({ choices, x, out }) => {
    out[0] = ((x[0]! >>> 3) % choices) - 1;
  },
);

/** The product may pass 2³¹ where the result does not. */
export const thousands = kernel(
  { name: 'thousands', args: { step: i32, out: output(i32) } },
  ({ step, out }, { globalId: { x: i } }) => {
    out[i] = Math.floor((i * step) / 1000);
  },
);
