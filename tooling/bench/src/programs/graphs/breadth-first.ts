/** Breadth-first search with a thread for each node and a byte for each flag, one level at a time. */
import { i32, input, kernel, output, u8 } from 'lanewise';
import { exactly } from '../answers.js';
import { network } from '../networks.js';
import { program } from '../program.js';

const plantRoot = kernel(
  {
    name: 'plantRoot',
    args: { n: i32, frontier: output(u8), visited: output(u8), depths: output(i32) },
    workgroup: [256],
  },
  ({ n, frontier, visited, depths }, { globalId: { x: node } }) => {
    if (node >= n) return;
    frontier[node] = node === 0 ? 1 : 0;
    visited[node] = node === 0 ? 1 : 0;
    depths[node] = node === 0 ? 0 : -1;
  },
);

const expand = kernel(
  {
    name: 'expand',
    args: {
      n: i32,
      starts: input(i32),
      links: input(i32),
      visited: input(u8),
      frontier: output(u8),
      reached: output(u8),
    },
    workgroup: [256],
  },
  ({ n, starts, links, visited, frontier, reached }, { globalId: { x: node } }) => {
    if (node < n && frontier[node]) {
      frontier[node] = 0;
      for (let e = starts[node]!; e < starts[node + 1]!; e++) {
        const next = links[e]!;
        if (!visited[next]) reached[next] = 1;
      }
    }
  },
);

const advance = kernel(
  {
    name: 'advance',
    args: {
      n: i32,
      depth: i32,
      reached: output(u8),
      frontier: output(u8),
      visited: output(u8),
      depths: output(i32),
    },
    workgroup: [256],
  },
  ({ n, depth, reached, frontier, visited, depths }, { globalId: { x: node } }) => {
    if (node < n && reached[node]) {
      frontier[node] = 1;
      visited[node] = 1;
      reached[node] = 0;
      depths[node] = depth;
    }
  },
);

export const breadthFirst = program({
  name: 'breadth-first',
  kernels: [plantRoot, expand, advance],
  launching: 'replayed',
  data(size) {
    const n = size === 'small' ? 1500 : 300_000;
    return { n, levels: 12, ...network(2, n), depths: new Int32Array(n) };
  },
  answer({ n, levels, starts, links }) {
    const depths = new Int32Array(n).fill(-1, 1);
    const waiting = [0];
    for (const node of waiting) {
      if (depths[node] === levels) break;
      for (const next of links.subarray(starts[node], starts[node + 1])) {
        if (depths[next] !== -1) continue;
        depths[next] = depths[node]! + 1;
        waiting.push(next);
      }
    }
    return { depths: exactly(depths) };
  },
  prepare({ n, levels, starts, links, depths }, alloc) {
    const [frontier, visited, reached] = [alloc(u8, n), alloc(u8, n), alloc(u8, n)];
    const groups = [Math.ceil(n / 256)] as const;
    return (queue) => {
      queue.launch(plantRoot, { n, frontier, visited, depths }, { groups });
      for (let depth = 1; depth <= levels; depth++) {
        queue.launch(expand, { n, starts, links, visited, frontier, reached }, { groups });
        queue.launch(advance, { n, depth, reached, frontier, visited, depths }, { groups });
      }
    };
  },
});
