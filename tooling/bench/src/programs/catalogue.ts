import { pagerank } from './graphs/pagerank.js';
import { srad } from './imaging/srad.js';
import { unsharpMask } from './imaging/unsharp-mask.js';
import { videoScaler } from './imaging/video-scaler.js';
import type { Program } from './program.js';
import { pathfinder } from './sequences/pathfinder.js';
import { latticeBoltzmann } from './simulation/lattice-boltzmann.js';

export const PROGRAMS: readonly Program[] = [
  pagerank,
  srad,
  unsharpMask,
  videoScaler,
  pathfinder,
  latticeBoltzmann,
];
