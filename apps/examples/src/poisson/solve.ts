import type { DeviceBuffer, Recorder } from 'lanewise';
import { STATE, STRIP, type PoissonKernels } from './kernels.js';

type Field = DeviceBuffer<'f32' | 'f64'>;

export interface Problem {
  readonly side: number;
  /** The right-hand side, and where the solution goes. */
  readonly b: Field;
  readonly u: Field;
  /** It ends with 0 if the method converged, and then the number of iterations. */
  readonly goesOn: DeviceBuffer<'i32'>;
  /** The residual to reach, as a share of the right-hand side. */
  readonly tolerance: number;
}

/** Records a whole solve, whose loop the device runs by itself. */
export function recordSolve(
  c: Recorder,
  kernels: PoissonKernels,
  { side, b, u, goesOn, tolerance }: Problem,
): void {
  const strips = { threads: [side, Math.ceil(side / STRIP)] } as const;
  const oneGroup = { groups: [1] } as const;
  using r = c.alloc(b.type, b.length);
  using p = c.alloc(b.type, b.length);
  using q = c.alloc(b.type, b.length);
  using sums = c.alloc(b.type, strips.threads[0] * strips.threads[1]);
  using state = c.alloc(b.type, STATE.length);

  c.launch(kernels.start, { side, sums, b, u, r, p }, strips);
  c.launch(kernels.setGoal, { sums, state, tolerance, goesOn }, oneGroup);
  c.while(
    goesOn,
    (c) => {
      c.launch(kernels.apply, { side, sums, p, q }, strips);
      c.launch(kernels.findStep, { sums, state }, oneGroup);
      c.launch(kernels.move, { side, sums, state, p, q, u, r }, strips);
      c.launch(kernels.judge, { sums, state, goesOn }, oneGroup);
      c.launch(kernels.turn, { state, r, p }, { threads: [b.length] });
    },
    // The method needs a few times `side` passes.
    { maxIterations: 20 * side },
  );
}
