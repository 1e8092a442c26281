import type { Workload } from './workload.js';
import { bitonicSort } from './workloads/bitonic-sort.js';
import { blackScholes } from './workloads/black-scholes.js';
import { blur } from './workloads/blur.js';
import { boxBlur } from './workloads/box-blur.js';
import { csr } from './workloads/csr.js';
import { fftPass } from './workloads/fft-pass.js';
import { haloStencil } from './workloads/halo-stencil.js';
import { histogram } from './workloads/histogram.js';
import { kMeans } from './workloads/k-means.js';
import { mandelbrot } from './workloads/mandelbrot.js';
import { tiledMatmul } from './workloads/matmul.js';
import { nBody } from './workloads/n-body.js';
import { rayMarcher } from './workloads/ray-marcher.js';
import { reduction } from './workloads/reduction.js';
import { saxpy } from './workloads/saxpy.js';
import { scan } from './workloads/scan.js';
import { transpose } from './workloads/transpose.js';

/** These have peers in CUDA and WGSL too, and sizes for a GPU. */
export const KERNELS: readonly Workload[] = [
  saxpy,
  mandelbrot,
  blackScholes,
  nBody,
  blur,
  tiledMatmul,
  reduction,
  histogram,
  csr,
];

/** No two are the same kind of job. */
export const WORKLOADS: readonly Workload[] = [
  ...KERNELS,
  boxBlur,
  haloStencil,
  transpose,
  scan,
  bitonicSort,
  kMeans,
  rayMarcher,
  fftPass,
];
