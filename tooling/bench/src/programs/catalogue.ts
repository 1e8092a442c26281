import { atax } from './algebra/atax.js';
import { correlation } from './algebra/correlation.js';
import { gramSchmidt } from './algebra/gram-schmidt.js';
import { lu } from './algebra/lu.js';
import { sparseSolver } from './algebra/sparse-solver.js';
import { syrk } from './algebra/syrk.js';
import { binomialTree } from './finance/binomial-tree.js';
import { monteCarlo } from './finance/monte-carlo.js';
import { pathTracer } from './geometry/path-tracer.js';
import { skinning } from './geometry/skinning.js';
import { breadthFirst } from './graphs/breadth-first.js';
import { edgeSoftmax } from './graphs/edge-softmax.js';
import { floydWarshall } from './graphs/floyd-warshall.js';
import { pagerank } from './graphs/pagerank.js';
import { bilateralFilter } from './imaging/bilateral-filter.js';
import { demosaic } from './imaging/demosaic.js';
import { equalisation } from './imaging/equalisation.js';
import { harris } from './imaging/harris.js';
import { medianFilter } from './imaging/median-filter.js';
import { morphology } from './imaging/morphology.js';
import { pointSpread } from './imaging/point-spread.js';
import { pyramid } from './imaging/pyramid.js';
import { srad } from './imaging/srad.js';
import { unsharpMask } from './imaging/unsharp-mask.js';
import { videoScaler } from './imaging/video-scaler.js';
import { backprop } from './learning/backprop.js';
import { clustering } from './learning/clustering.js';
import type { Program } from './program.js';
import { groupBy } from './sequences/group-by.js';
import { needlemanWunsch } from './sequences/needleman-wunsch.js';
import { pathfinder } from './sequences/pathfinder.js';
import { spelling } from './sequences/spelling.js';
import { wordCount } from './sequences/word-count.js';
import { blockDct } from './signals/block-dct.js';
import { fftConvolution } from './signals/fft-convolution.js';
import { filterBank } from './signals/filter-bank.js';
import { firFilter } from './signals/fir-filter.js';
import { adi } from './simulation/adi.js';
import { chargedBoxes } from './simulation/charged-boxes.js';
import { cloth } from './simulation/cloth.js';
import { eulerFlux } from './simulation/euler-flux.js';
import { fdtd } from './simulation/fdtd.js';
import { hotspot } from './simulation/hotspot.js';
import { latticeBoltzmann } from './simulation/lattice-boltzmann.js';
import { life } from './simulation/life.js';
import { molecularDynamics } from './simulation/molecular-dynamics.js';
import { shallowWater } from './simulation/shallow-water.js';
import { sph } from './simulation/sph.js';
import { wave } from './simulation/wave.js';

export const PROGRAMS: readonly Program[] = [
  atax,
  correlation,
  gramSchmidt,
  lu,
  sparseSolver,
  syrk,
  binomialTree,
  monteCarlo,
  pathTracer,
  skinning,
  breadthFirst,
  edgeSoftmax,
  floydWarshall,
  pagerank,
  bilateralFilter,
  demosaic,
  equalisation,
  harris,
  medianFilter,
  morphology,
  pointSpread,
  pyramid,
  srad,
  unsharpMask,
  videoScaler,
  backprop,
  clustering,
  groupBy,
  needlemanWunsch,
  pathfinder,
  spelling,
  wordCount,
  blockDct,
  fftConvolution,
  filterBank,
  firFilter,
  adi,
  chargedBoxes,
  cloth,
  eulerFlux,
  fdtd,
  hotspot,
  latticeBoltzmann,
  life,
  molecularDynamics,
  shallowWater,
  sph,
  wave,
];
