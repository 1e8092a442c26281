import { attention } from './algorithms/attention.js';
import { bitonicSort } from './algorithms/bitonic-sort.js';
import { fftPass } from './algorithms/fft-pass.js';
import { kMeans } from './algorithms/k-means.js';
import { rayMarcher } from './algorithms/ray-marcher.js';
import { scan } from './algorithms/scan.js';
import { stencil3d } from './algorithms/stencil-3d.js';
import { transpose } from './algorithms/transpose.js';
import { boxBlur } from './variants/box-blur.js';
import { dot } from './variants/dot.js';
import { ell } from './variants/ell.js';
import { globalHistogram } from './variants/global-histogram.js';
import { groupPerRow } from './variants/group-per-row.js';
import { haloStencil } from './variants/halo-stencil.js';
import { julia } from './variants/julia.js';
import { naiveMatmul } from './variants/naive-matmul.js';
import { tiledNBody } from './variants/tiled-n-body.js';
import { triad } from './variants/triad.js';
import { waves } from './variants/waves.js';
import type { Workload } from './workload.js';
import { blackScholes } from './workloads/black-scholes.js';
import { blur } from './workloads/blur.js';
import { csr } from './workloads/csr.js';
import { histogram } from './workloads/histogram.js';
import { mandelbrot } from './workloads/mandelbrot.js';
import { tiledMatmul } from './workloads/matmul.js';
import { nBody } from './workloads/n-body.js';
import { reduction } from './workloads/reduction.js';
import { saxpy } from './workloads/saxpy.js';

export const KERNELS: readonly Workload[] = [
  saxpy,
  mandelbrot,
  blackScholes,
  nBody,
  blur,
  tiledMatmul(16),
  reduction,
  histogram,
  csr,
];

/** The same kinds of job, as other programmers would write them. */
export const VARIANTS: readonly Workload[] = [
  triad,
  julia,
  waves,
  tiledNBody,
  boxBlur,
  haloStencil,
  naiveMatmul,
  tiledMatmul(8),
  dot,
  globalHistogram,
  ell,
  groupPerRow,
];

/** Other kinds of job. */
export const ALGORITHMS: readonly Workload[] = [
  transpose,
  stencil3d,
  scan,
  bitonicSort,
  kMeans,
  rayMarcher,
  fftPass,
  attention,
];

export const WORKLOADS: readonly Workload[] = [...KERNELS, ...VARIANTS, ...ALGORITHMS];
