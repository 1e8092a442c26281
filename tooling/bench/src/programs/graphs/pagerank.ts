/** PageRank by pulling along incoming links. Ranks start at 1, and pages with no links share theirs with all. */
import { f32, i32, input, kernel, output } from 'lanewise';
import { closeTo } from '../answers.js';
import { network } from '../networks.js';
import { program } from '../program.js';

const divideRanks = kernel(
  {
    name: 'divideRanks',
    args: { n: i32, degrees: input(i32), ranks: input(f32), shares: output(f32), stranded: output(f32) },
    workgroup: [256],
  },
  ({ n, degrees, ranks, shares, stranded }, { globalId: { x: page }, atomicAdd }) => {
    if (page >= n) return;
    if (degrees[page]! > 0) shares[page] = ranks[page]! / degrees[page]!;
    else atomicAdd(stranded, 0, ranks[page]!);
  },
);

const pullRanks = kernel(
  {
    name: 'pullRanks',
    args: {
      n: i32,
      starts: input(i32),
      links: input(i32),
      shares: input(f32),
      stranded: input(f32),
      ranks: output(f32),
    },
    workgroup: [256],
  },
  ({ n, starts, links, shares, stranded, ranks }, { globalId: { x: page } }) => {
    if (page >= n) return;
    let sum = 0;
    for (let e = starts[page]!; e < starts[page + 1]!; e++) sum += shares[links[e]!]!;
    ranks[page] = 0.15 + 0.85 * (sum + stranded[0]! / n);
  },
);

export const pagerank = program({
  name: 'pagerank',
  kernels: [divideRanks, pullRanks],
  launching: 'replayed',
  data(size) {
    const [n, steps] = size === 'small' ? [1000, 3] : [100_000, 8];
    const { starts, links } = network(1, n);
    const degrees = new Int32Array(n);
    for (const from of links) degrees[from]!++;
    return { n, steps, starts, links, degrees, ranks: new Float32Array(n) };
  },
  answer({ n, steps, starts, links, degrees }) {
    let ranks = new Float64Array(n).fill(1);
    for (let step = 0; step < steps; step++) {
      const stranded = ranks.reduce((sum, rank, page) => (degrees[page] ? sum : sum + rank), 0);
      ranks = ranks.map((_, page, old) => {
        let sum = stranded / n;
        for (let e = starts[page]!; e < starts[page + 1]!; e++) sum += old[links[e]!]! / degrees[links[e]!]!;
        return 0.15 + 0.85 * sum;
      });
    }
    return { ranks: closeTo(ranks, 1e-5) };
  },
  prepare({ n, steps, starts, links, degrees, ranks }, alloc) {
    const [shares, stranded] = [alloc(f32, n), alloc(f32, 1)];
    const groups = [Math.ceil(n / 256)] as const;
    return (queue) => {
      queue.fill(ranks, 1);
      for (let step = 0; step < steps; step++) {
        queue.fill(stranded, 0);
        queue.launch(divideRanks, { n, degrees, ranks, shares, stranded }, { groups });
        queue.launch(pullRanks, { n, starts, links, shares, stranded, ranks }, { groups });
      }
    };
  },
});
