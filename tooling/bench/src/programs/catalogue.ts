import { correlation } from './algebra/correlation.js';
import { sparseSolver } from './algebra/sparse-solver.js';
import { syrk } from './algebra/syrk.js';
import { breadthFirst } from './graphs/breadth-first.js';
import { floydWarshall } from './graphs/floyd-warshall.js';
import { pagerank } from './graphs/pagerank.js';
import { equalisation } from './imaging/equalisation.js';
import { morphology } from './imaging/morphology.js';
import { srad } from './imaging/srad.js';
import { unsharpMask } from './imaging/unsharp-mask.js';
import { videoScaler } from './imaging/video-scaler.js';
import { backprop } from './learning/backprop.js';
import { clustering } from './learning/clustering.js';
import type { Program } from './program.js';
import { pathfinder } from './sequences/pathfinder.js';
import { adi } from './simulation/adi.js';
import { chargedBoxes } from './simulation/charged-boxes.js';
import { fdtd } from './simulation/fdtd.js';
import { latticeBoltzmann } from './simulation/lattice-boltzmann.js';
import { molecularDynamics } from './simulation/molecular-dynamics.js';

export const PROGRAMS: readonly Program[] = [
  correlation,
  sparseSolver,
  syrk,
  breadthFirst,
  floydWarshall,
  pagerank,
  equalisation,
  morphology,
  srad,
  unsharpMask,
  videoScaler,
  backprop,
  clustering,
  pathfinder,
  adi,
  chargedBoxes,
  fdtd,
  latticeBoltzmann,
  molecularDynamics,
];
