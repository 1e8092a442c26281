import { f32, i32, input, kernel, output } from 'lanewise';
import { near } from '../checks.js';
import { wholeNumbers } from '../inputs.js';
import type { Workload } from '../workload.js';

type KMeansArgs = Record<'n' | 'k', number> &
  Record<'points' | 'centres' | 'sums', Float32Array> &
  Record<'labels' | 'counts', Int32Array>;

/** One step for points of eight features: each finds its nearest centre, and adds itself to that centre's sums. */
export const kMeans: Workload<KMeansArgs> = {
  kernel: kernel(
    {
      name: 'k-means',
      args: {
        n: i32,
        k: i32,
        points: input(f32),
        centres: input(f32),
        labels: output(i32),
        sums: output(f32),
        counts: output(i32),
      },
      workgroup: [256],
    },
    ({ n, k, points, centres, labels, sums, counts }, { globalId, atomicAdd }) => {
      const i = globalId.x;
      if (i >= n) return;
      let [nearest, least] = [0, Infinity];
      for (let c = 0; c < k; c++) {
        let distance = 0;
        for (let d = 0; d < 8; d++) distance += (points[i * 8 + d]! - centres[c * 8 + d]!) ** 2;
        if (distance < least) [nearest, least] = [c, distance];
      }
      labels[i] = nearest;
      atomicAdd(counts, nearest, 1);
      for (let d = 0; d < 8; d++) atomicAdd(sums, nearest * 8 + d, points[i * 8 + d]!);
    },
  ),

  opencl: `
    kernel void run(int n, int k, global const float *points, global const float *centres, global int *labels,
                    global float *sums, global int *counts) {
      int i = get_global_id(0), nearest = 0;
      if (i >= n) return;
      float least = INFINITY;
      for (int c = 0; c < k; c++) {
        float distance = 0;
        for (int d = 0; d < 8; d++) {
          float gap = points[i * 8 + d] - centres[c * 8 + d];
          distance += gap * gap;
        }
        if (distance < least) nearest = c, least = distance;
      }
      labels[i] = nearest;
      atomic_add(&counts[nearest], 1);
      for (int d = 0; d < 8; d++) {
        volatile global int *bits = (volatile global int *)&sums[nearest * 8 + d];
        int old;
        do old = *bits;
        while (atomic_cmpxchg(bits, old, as_int(as_float(old) + points[i * 8 + d])) != old);
      }
    }`,

  // A block of points is turned so that each has a lane.
  c: `
    void run(int n, int k, const float *restrict points, const float *restrict centres, int *restrict labels,
             float *restrict sums, int *restrict counts) {
      #pragma omp parallel for reduction(+ : sums[:k * 8], counts[:k])
      for (int start = 0; start < n; start += BLOCK) {
        const float *block = points + start * 8;
        float features[8][BLOCK], least[BLOCK];
        int nearest[BLOCK] = {0};
        for (int i = 0; i < BLOCK; i++) {
          least[i] = 1e30f;
          for (int d = 0; d < 8; d++) features[d][i] = block[i * 8 + d];
        }
        for (int c = 0; c < k; c++)
          #pragma omp simd
          for (int i = 0; i < BLOCK; i++) {
            float distance = 0;
            for (int d = 0; d < 8; d++) {
              float gap = features[d][i] - centres[c * 8 + d];
              distance += gap * gap;
            }
            nearest[i] = MAX(nearest[i], c & -(distance < least[i]));
            least[i] = fminf(least[i], distance);
          }
        for (int i = 0; i < BLOCK; i++) {
          counts[labels[start + i] = nearest[i]]++;
          #pragma omp simd
          for (int d = 0; d < 8; d++) sums[nearest[i] * 8 + d] += block[i * 8 + d];
        }
      }
    }`,

  ispc: `
    typedef float<8> Point;

    export void run(SLICE, uniform int n, uniform int k, const uniform float points[], const uniform float centres[],
                    uniform int labels[], uniform float sums[], uniform int counts[]) {
      uniform Point *uniform own_sums = uniform new uniform Point[k];
      uniform int *uniform own_counts = uniform new uniform int[k];
      memset(own_sums, 0, k * 32);
      memset(own_counts, 0, k * 4);
      for (uniform int block = FIRST(n / programCount); block < END(n / programCount); block++) {
        uniform int start = block * programCount;
        float features[8], least = 1e30f;
        int nearest = 0;
        for (uniform int d = 0; d < 8; d++) features[d] = points[(start + programIndex) * 8 + d];
        for (uniform int c = 0; c < k; c++) {
          float distance = 0;
          for (uniform int d = 0; d < 8; d++) {
            float gap = features[d] - centres[c * 8 + d];
            distance += gap * gap;
          }
          nearest = distance < least ? c : nearest;
          least = min(least, distance);
        }
        labels[start + programIndex] = nearest;
        for (uniform int i = start; i < start + programCount; i++) {
          own_counts[labels[i]]++;
          own_sums[labels[i]] += ((const uniform Point *uniform)points)[i];
        }
      }
      for (uniform int c = 0; c < k; c++) {
        atomic_add_global(&counts[c], own_counts[c]);
        for (uniform int d = 0; d < 8; d++) {
          uniform float old;
          do old = sums[c * 8 + d];
          while (atomic_compare_exchange_global(&sums[c * 8 + d], old, old + own_sums[c][d]) != old);
        }
      }
      delete[] own_sums;
      delete[] own_counts;
    }`,

  problem(size) {
    const [n, k] = size !== 'small' ? [2 ** 18, 32] : [512, 5];
    const [points, centres] = [wholeNumbers(1, n * 8, 0, 31), wholeNumbers(2, k * 8, 0, 31)];
    const [labels, sums, counts] = [new Int32Array(n), new Float64Array(k * 8), new Int32Array(k)];
    for (let i = 0; i < n; i++) {
      const point = points.subarray(i * 8, i * 8 + 8);
      const distances = Array.from(counts, (_, c) =>
        point.reduce((sum, value, d) => sum + (value - centres[c * 8 + d]!) ** 2, 0),
      );
      const label = (labels[i] = distances.indexOf(Math.min(...distances)));
      counts[label]!++;
      point.forEach((value, d) => (sums[label * 8 + d]! += value));
    }
    return {
      args: {
        n,
        k,
        points,
        centres,
        labels: new Int32Array(n),
        sums: new Float32Array(k * 8),
        counts: new Int32Array(k),
      },
      threads: [n],
      expected: {
        labels: near(n, (i) => labels[i]!, 0),
        sums: near(k * 8, (i) => sums[i]!, 0),
        counts: near(k, (c) => counts[c]!, 0),
      },
    };
  },
};
