/** Trains a wide layer of 16 sigmoid units on one sample after another. A group sums a 16 × 16 block of products by a tree. */
import { f32, i32, input, kernel, output } from 'lanewise';
import { uniform } from '../../inputs.js';
import { closeTo } from '../answers.js';
import { program } from '../program.js';

const forward = kernel(
  {
    name: 'forward',
    args: { offset: i32, samples: input(f32), weights: input(f32), partials: output(f32) },
    workgroup: [16, 16],
  },
  (
    { offset, samples, weights, partials },
    { localId: { x: unit, y: ty }, groupId, shared, barrier, f32 },
  ) => {
    const inputs = shared(f32, 16);
    const products = shared(f32, 256);
    const row = groupId.y * 16 + ty;
    if (unit === 0) inputs[ty] = samples[offset + row]!;
    barrier();
    products[ty * 16 + unit] = weights[row * 16 + unit]! * inputs[ty]!;
    barrier();
    for (let span = 2; span <= 16; span *= 2) {
      if (ty % span === 0) products[ty * 16 + unit]! += products[(ty + span / 2) * 16 + unit]!;
      barrier();
    }
    if (ty === 0) partials[groupId.y * 16 + unit] = products[unit]!;
  },
);

const findErrors = kernel(
  {
    name: 'findErrors',
    args: { blocks: i32, sample: i32, partials: input(f32), targets: input(f32), errors: output(f32) },
    workgroup: [16],
  },
  ({ blocks, sample, partials, targets, errors }, { localId: { x: unit } }) => {
    let sum = 0;
    for (let block = 0; block < blocks; block++) sum += partials[block * 16 + unit]!;
    const activation = 1 / (1 + Math.exp(-sum / blocks ** 0.5));
    errors[unit] = activation * (1 - activation) * (targets[sample * 16 + unit]! - activation);
  },
);

const adjust = kernel(
  {
    name: 'adjust',
    args: {
      offset: i32,
      samples: input(f32),
      errors: input(f32),
      weights: output(f32),
      changes: output(f32),
    },
    workgroup: [16, 16],
  },
  ({ offset, samples, errors, weights, changes }, { globalId: { x: unit, y: row } }) => {
    const i = row * 16 + unit;
    changes[i] = 0.3 * errors[unit]! * samples[offset + row]! + 0.5 * changes[i]!;
    weights[i]! += changes[i]!;
  },
);

export const backprop = program({
  name: 'backprop',
  kernels: [forward, findErrors, adjust],
  launching: 'direct',
  data(size) {
    const [n, count] = size === 'small' ? [160, 3] : [32_768, 16];
    const [samples, targets] = [uniform(1, count * n, -1, 1), uniform(2, count * 16, 0, 1)];
    return {
      n,
      count,
      samples,
      targets,
      start: uniform(3, n * 16, -0.5, 0.5),
      weights: new Float32Array(n * 16),
    };
  },
  answer({ n, count, samples, targets, start }) {
    const weights = new Float64Array(start);
    for (let unit = 0; unit < 16; unit++) {
      const changes = new Float64Array(n);
      for (let sample = 0; sample < count; sample++) {
        const x = samples.subarray(sample * n, sample * n + n);
        const sum = x.reduce((sum, value, i) => sum + value * weights[i * 16 + unit]!, 0);
        const out = (1 + Math.tanh((2 * sum) / Math.sqrt(n))) / 2;
        const error = out * (1 - out) * (targets[sample * 16 + unit]! - out);
        for (let i = 0; i < n; i++)
          weights[i * 16 + unit]! += changes[i] = 0.3 * error * x[i]! + changes[i]! / 2;
      }
    }
    return { weights: closeTo(weights, 1e-5) };
  },
  prepare({ n, count, samples, targets, start, weights }, alloc) {
    const blocks = n / 16;
    const [partials, errors, changes] = [alloc(f32, n), alloc(f32, 16), alloc(f32, n * 16)];
    return (queue) => {
      queue.copy(start, weights);
      queue.fill(changes, 0);
      for (let sample = 0; sample < count; sample++) {
        const offset = sample * n;
        queue.launch(forward, { offset, samples, weights, partials }, { groups: [1, blocks] });
        queue.launch(findErrors, { blocks, sample, partials, targets, errors }, { groups: [1] });
        queue.launch(adjust, { offset, samples, errors, weights, changes }, { groups: [1, blocks] });
      }
    };
  },
});
