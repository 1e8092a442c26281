/** Kernels that fail their launch at a power that is past 2⁵³ and not exact, such as `3 ** 40`. */
import { i32, input, kernel, output } from '@lanewise/core';

const args = { k: i32, x: input(i32), out: output(i32) };

export const power = kernel({ name: 'power', args }, ({ k, x, out }, { globalId: { x: i } }) => {
  out[i] = x[i]! ** k % 7;
});

export const twoPowers = kernel(
  { name: 'two powers', args: { ...args, y: input(i32) } },
  ({ k, x, y, out }, { globalId: { x: i } }) => {
    out[i] = x[i]! ** k % 7;
    out[i] += y[i]! ** k % 7;
  },
);

/** Each thread makes `passes[i]` passes, and takes the power only in the odd ones. */
export const powersInLoop = kernel(
  { name: 'powers in a loop', args: { ...args, passes: input(i32) } },
  ({ k, x, passes, out }, { globalId: { x: i } }) => {
    for (let pass = 0; pass < passes[i]!; pass++) if (pass & 1) out[i]! += x[i]! ** k % 7;
  },
);

/** Every thread has the same base, and only those that are `chosen` take its power. */
export const uniformPower = kernel(
  { name: 'uniform power', args: { ...args, chosen: input(i32) } },
  ({ k, x, chosen, out }, { globalId: { x: i } }) => {
    if (chosen[i]) out[i] = x[0]! ** k % 7;
  },
);

/** Adds each group's powers in reverse, once in each round. */
export const powerAtBarriers = kernel(
  { name: 'power at barriers', args: { ...args, rounds: i32 }, workgroup: [16] },
  ({ k, x, rounds, out }, { globalId: { x: i }, localId, shared, barrier, i32 }) => {
    const part = shared(i32, 16);
    for (let round = 0; round < rounds; round++) {
      part[localId.x] = x[i]! ** k % 7;
      barrier();
      out[i]! += part[15 - localId.x]!;
      barrier();
    }
  },
);

export const powerInSubgroups = kernel(
  { name: 'power in subgroups', args, workgroup: [32] },
  ({ k, x, out }, { globalId: { x: i }, subgroupMax, i32 }) => {
    out[i] = subgroupMax(i32(x[i]! ** k % 7));
  },
);
