/** The attention weights of a graph network: a softmax over each node's edges. A few nodes have most of them. */
import { f32, input, kernel, output, u32 } from 'lanewise';
import { uniform } from '../../inputs.js';
import { closeTo } from '../answers.js';
import { program } from '../program.js';

const weighEdges = kernel(
  {
    name: 'weighEdges',
    args: { starts: input(u32), scores: input(f32), weights: output(f32) },
    workgroup: [128],
  },
  ({ starts, scores, weights }, { globalId: { x: node } }) => {
    const [first, end] = [starts[node]!, starts[node + 1]!];
    let [greatest, sum] = [-Infinity, 0];
    for (let edge = first; edge < end; edge++) greatest = Math.max(greatest, scores[edge]!);
    for (let edge = first; edge < end; edge++) {
      const weight = Math.exp(scores[edge]! - greatest);
      weights[edge] = weight;
      sum += weight;
    }
    for (let edge = first; edge < end; edge++) weights[edge]! /= sum;
  },
);

export const edgeSoftmax = program({
  name: 'edge-softmax',
  kernels: [weighEdges],
  launching: 'direct',
  data(size) {
    const n = size === 'small' ? 200 : 80_000;
    const starts = new Uint32Array(n + 1);
    uniform(1, n, 0.002, 1).forEach((rank, node) => (starts[node + 1] = starts[node]! + 3 / rank));
    return { n, starts, scores: uniform(2, starts[n]!, -5, 5), weights: new Float32Array(starts[n]!) };
  },
  answer({ n, starts, scores }) {
    const weights = new Float64Array(scores).map(Math.exp);
    for (let node = 0; node < n; node++) {
      const own = weights.subarray(starts[node], starts[node + 1]);
      const sum = own.reduce((a, b) => a + b);
      own.set(own.map((weight) => weight / sum));
    }
    return { weights: closeTo(weights, 1e-5) };
  },
  prepare({ n, starts, scores, weights }) {
    return (queue) => queue.launch(weighEdges, { starts, scores, weights }, { threads: [n] });
  },
});
