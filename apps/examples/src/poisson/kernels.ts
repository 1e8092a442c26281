/** The steps of the conjugate-gradient method for the five-point Laplacian, with zeros beyond the border. */
import { f32, helper, i32, input, kernel, output, type f64, type ReadonlyKernelArray } from 'lanewise';

export type Real = typeof f32 | typeof f64;

/** A thread goes down this many rows of one column, and leaves its share of a dot product in `sums`. */
export const STRIP = 32;
const GROUP = 64;

/** Places in the array `state`. */
export const STATE = { squaredResidual: 0, goal: 1, step: 2, turn: 3, length: 4 } as const;

// oxlint-disable-next-line explicit-function-return-type -- Each kernel's type comes from its `args`.
export function poissonKernels(real: Real) {
  const strip = { side: i32, sums: output(real) };
  const total = helper(
    { uses: { real, GROUP } },
    ({ localId: { x }, shared, barrier, real, GROUP }, sums: ReadonlyKernelArray) => {
      const parts = shared(real, GROUP);
      let sum = real(0);
      for (let i = x; i < sums.length; i += GROUP) sum += sums[i]!;
      parts[x] = sum;
      for (let half = GROUP >> 1; half > 0; half >>= 1) {
        barrier();
        if (x < half) parts[x]! += parts[x + half]!;
      }
      return x === 0 ? parts[0]! : 0;
    },
  );
  const inStrips = { workgroup: [GROUP, 1], uses: { real, STRIP, STATE } } as const;
  const inOneGroup = { workgroup: [GROUP], uses: { total, STATE } } as const;
  const totals = { sums: input(real), state: output(real) };

  return {
    /** From a solution of zeros, whose residual is the right-hand side. */
    start: kernel(
      {
        name: 'start',
        args: { ...strip, b: input(real), u: output(real), r: output(real), p: output(real) },
        ...inStrips,
      },
      ({ side, sums, b, u, r, p }, { globalId: { x, y }, real, STRIP }) => {
        let sum = real(0);
        for (let row = y * STRIP; row < Math.min((y + 1) * STRIP, side); row++) {
          const at = row * side + x;
          u[at] = 0;
          r[at] = p[at] = b[at]!;
          sum += b[at]! * b[at]!;
        }
        sums[y * side + x] = sum;
      },
    ),

    setGoal: kernel(
      { name: 'set goal', args: { ...totals, tolerance: f32, goesOn: output(i32) }, ...inOneGroup },
      ({ sums, state, tolerance, goesOn }, { localId, total, STATE }) => {
        const squared = total(sums);
        if (localId.x > 0) return;
        state[STATE.squaredResidual] = squared;
        state[STATE.goal] = squared * tolerance * tolerance;
        goesOn[0] = squared > 0 ? 1 : 0;
        goesOn[1] = 0;
      },
    ),

    /** q = A p, and the sum of p q. */
    apply: kernel(
      { name: 'apply', args: { ...strip, p: input(real), q: output(real) }, ...inStrips },
      ({ side, sums, p, q }, { globalId: { x, y }, real, STRIP }) => {
        let sum = real(0);
        for (let row = y * STRIP; row < Math.min((y + 1) * STRIP, side); row++) {
          const at = row * side + x;
          const across = (x > 0 ? p[at - 1]! : 0) + (x < side - 1 ? p[at + 1]! : 0);
          const along = (row > 0 ? p[at - side]! : 0) + (row < side - 1 ? p[at + side]! : 0);
          const value = 4 * p[at]! - across - along;
          q[at] = value;
          sum += p[at]! * value;
        }
        sums[y * side + x] = sum;
      },
    ),

    findStep: kernel(
      { name: 'find step', args: totals, ...inOneGroup },
      ({ sums, state }, { localId, total, STATE }) => {
        const curvature = total(sums);
        if (localId.x === 0) state[STATE.step] = state[STATE.squaredResidual]! / curvature;
      },
    ),

    /** Moves u along p, and leaves the sum of the new r². */
    move: kernel(
      {
        name: 'move',
        args: {
          ...strip,
          state: input(real),
          p: input(real),
          q: input(real),
          u: output(real),
          r: output(real),
        },
        ...inStrips,
      },
      ({ side, sums, state, p, q, u, r }, { globalId: { x, y }, real, STRIP, STATE }) => {
        const step = state[STATE.step]!;
        let sum = real(0);
        for (let row = y * STRIP; row < Math.min((y + 1) * STRIP, side); row++) {
          const at = row * side + x;
          const residual = r[at]! - step * q[at]!;
          u[at]! += step * p[at]!;
          r[at] = residual;
          sum += residual * residual;
        }
        sums[y * side + x] = sum;
      },
    ),

    /** `goesOn` holds the loop's flag, and then the number of passes. */
    judge: kernel(
      { name: 'judge', args: { ...totals, goesOn: output(i32) }, ...inOneGroup },
      ({ sums, state, goesOn }, { localId, total, STATE }) => {
        const squared = total(sums);
        if (localId.x > 0) return;
        state[STATE.turn] = squared / state[STATE.squaredResidual]!;
        state[STATE.squaredResidual] = squared;
        goesOn[0] = squared > state[STATE.goal]! ? 1 : 0;
        goesOn[1]! += 1;
      },
    ),

    turn: kernel(
      { name: 'turn', args: { state: input(real), r: input(real), p: output(real) }, uses: { STATE } },
      ({ state, r, p }, { globalId: { x }, STATE }) => {
        p[x] = r[x]! + state[STATE.turn]! * p[x]!;
      },
    ),
  };
}

export type PoissonKernels = ReturnType<typeof poissonKernels>;
