/** Sums values by sparse key in an open-addressed table, whose slots are claimed by compare and exchange. */
import { f32, i32, input, kernel, output } from 'lanewise';
import { uniform, wholeNumbers } from '../../inputs.js';
import { closeTo } from '../answers.js';
import { program } from '../program.js';

const SLOTS = 2 ** 17;

const insert = kernel(
  {
    name: 'insert',
    args: { keys: input(i32), values: input(f32), owners: output(i32), sums: output(f32) },
    workgroup: [256],
  },
  ({ keys, values, owners, sums }, { globalId: { x: i }, atomicAdd, atomicCompareExchange }) => {
    for (let slot = Math.imul(keys[i]!, 0x9e3779b1) >>> 15; ; slot = (slot + 1) & (owners.length - 1)) {
      const owner = atomicCompareExchange(owners, slot, 0, keys[i]!);
      if (owner === 0 || owner === keys[i]) {
        atomicAdd(sums, slot, values[i]!);
        break;
      }
    }
  },
);

const collect = kernel(
  { name: 'collect', args: { owners: input(i32), sums: input(f32), totals: output(f32) }, workgroup: [256] },
  ({ owners, sums, totals }, { globalId: { x: slot } }) => {
    if (owners[slot]) totals[Math.floor(owners[slot] / 7919)] = sums[slot]!;
  },
);

export const groupBy = program({
  name: 'group-by',
  kernels: [insert, collect],
  launching: 'direct',
  data(size) {
    const [n, groups] = size === 'small' ? [5000, 700] : [2 ** 21, 50_000];
    const keys = new Int32Array(wholeNumbers(1, n, 0, groups - 1)).map((group) => 7919 * group + 1);
    return { n, keys, values: uniform(2, n, 0, 1), totals: new Float32Array(groups) };
  },
  answer({ keys, values, totals: { length } }) {
    const totals = new Float64Array(length);
    keys.forEach((key, i) => (totals[(key - 1) / 7919]! += values[i]!));
    return { totals: closeTo(totals, 1e-5) };
  },
  prepare({ n, keys, values, totals }, alloc) {
    const [owners, sums] = [alloc(i32, SLOTS), alloc(f32, SLOTS)];
    return (queue) => {
      queue.fill(owners, 0);
      queue.fill(sums, 0);
      queue.launch(insert, { keys, values, owners, sums }, { threads: [n] });
      queue.launch(collect, { owners, sums, totals }, { threads: [SLOTS] });
    };
  },
});
