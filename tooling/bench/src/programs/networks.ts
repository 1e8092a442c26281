import { seeded } from '../inputs.js';

/** Each node's links, as compressed rows. Most nodes have few, some have dozens, and low numbers are popular. */
export function network(seed: number, nodes: number): Record<'starts' | 'links', Int32Array> {
  const random = seeded(seed);
  const starts = new Int32Array(nodes + 1);
  for (let i = 0; i < nodes; i++) starts[i + 1] = starts[i]! + 1 - Math.ceil(7 * Math.log(1 - random()));
  const links = new Int32Array(starts[nodes]!).map(() => nodes * random() ** 2);
  return { starts, links };
}
