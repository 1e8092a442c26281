/* oxlint-disable import/default -- With ?raw, Vite gives a file's text and not its exports. */
import edges from '../../presets/edges.ts?raw';
import fractal from '../../presets/fractal.ts?raw';
import matmul from '../../presets/matmul.ts?raw';
import nBody from '../../presets/n-body.ts?raw';
import solver from '../../presets/solver.ts?raw';

export interface Original {
  /** What follows `#` in its address. */
  readonly id: string;
  readonly name: string;
  readonly code: string;
}

export const PICTURE_PRESET: Original = { id: 'edges', name: 'Edge detection', code: edges };

export const PRESETS: readonly Original[] = [
  { id: 'fractal', name: 'Fractal', code: fractal },
  PICTURE_PRESET,
  { id: 'n-body', name: 'N-body', code: nBody },
  { id: 'matmul', name: 'Tiled matmul', code: matmul },
  { id: 'solver', name: 'Solver', code: solver },
];
