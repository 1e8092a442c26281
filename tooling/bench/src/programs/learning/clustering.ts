/** Lloyd's k-means: label each point, add the clusters up with atomics, and move the centres. */
import { f32, i32, input, kernel, output } from 'lanewise';
import { wholeNumbers } from '../../inputs.js';
import { closeTo } from '../answers.js';
import { program } from '../program.js';

const label = kernel(
  {
    name: 'label',
    args: { n: i32, k: i32, features: i32, points: input(f32), centres: input(f32), labels: output(i32) },
    workgroup: [256],
  },
  ({ n, k, features, points, centres, labels }, { globalId: { x: point } }) => {
    if (point >= n) return;
    let nearest = 0;
    let least = Infinity;
    for (let c = 0; c < k; c++) {
      let distance = 0;
      for (let f = 0; f < features; f++) {
        const d = points[point * features + f]! - centres[c * features + f]!;
        distance += d * d;
      }
      if (distance < least) {
        least = distance;
        nearest = c;
      }
    }
    labels[point] = nearest;
  },
);

const addUp = kernel(
  {
    name: 'addUp',
    args: {
      n: i32,
      features: i32,
      points: input(f32),
      labels: input(i32),
      sums: output(f32),
      sizes: output(i32),
    },
    workgroup: [256],
  },
  ({ n, features, points, labels, sums, sizes }, { globalId: { x: point }, atomicAdd }) => {
    if (point >= n) return;
    const c = labels[point]!;
    atomicAdd(sizes, c, 1);
    for (let f = 0; f < features; f++) atomicAdd(sums, c * features + f, points[point * features + f]!);
  },
);

const recentre = kernel(
  { name: 'recentre', args: { features: i32, sums: input(f32), sizes: input(i32), centres: output(f32) } },
  ({ features, sums, sizes, centres }, { globalId: { x: i } }) => {
    const size = sizes[Math.floor(i / features)]!;
    if (size > 0) centres[i] = sums[i]! / size;
  },
);

export const clustering = program({
  name: 'clustering',
  kernels: [label, addUp, recentre],
  launching: 'direct',
  data(size) {
    const [n, k, features] = size === 'small' ? [500, 5, 6] : [40_000, 16, 24];
    const [guesses, blobs] = [wholeNumbers(1, k * features, 0, 40), wholeNumbers(2, n, 0, k - 1)];
    // Whole numbers add up exactly in any order.
    const points = wholeNumbers(3, n * features, -6, 6).map(
      (noise, i) => noise + guesses[blobs[Math.floor(i / features)]! * features + (i % features)]!,
    );
    return { n, k, features, steps: 3, points, guesses, centres: new Float32Array(k * features) };
  },
  answer({ n, k, features, steps, points, guesses }) {
    let centres = new Float64Array(guesses);
    for (let step = 0; step < steps; step++) {
      const members = Array.from({ length: k }, (): number[] => []);
      const distances = new Float64Array(k);
      for (let p = 0; p < n; p++) {
        distances.fill(0);
        for (let c = 0; c < k; c++) {
          for (let f = 0; f < features; f++)
            distances[c]! += (points[p * features + f]! - centres[c * features + f]!) ** 2;
        }
        members[distances.indexOf(Math.min(...distances))]!.push(p);
      }
      centres = centres.map((old, i) => {
        const own = members[Math.floor(i / features)]!;
        return own.length
          ? own.reduce((sum, p) => sum + points[p * features + (i % features)]!, 0) / own.length
          : old;
      });
    }
    return { centres: closeTo(centres, 1e-5) };
  },
  prepare({ n, k, features, steps, points, guesses, centres }, alloc) {
    const [labels, sums, sizes] = [alloc(i32, n), alloc(f32, k * features), alloc(i32, k)];
    const groups = [Math.ceil(n / 256)] as const;
    return (queue) => {
      queue.copy(guesses, centres);
      for (let step = 0; step < steps; step++) {
        queue.fill(sums, 0);
        queue.fill(sizes, 0);
        queue.launch(label, { n, k, features, points, centres, labels }, { groups });
        queue.launch(addUp, { n, features, points, labels, sums, sizes }, { groups });
        queue.launch(recentre, { features, sums, sizes, centres }, { threads: [k * features] });
      }
    };
  },
});
