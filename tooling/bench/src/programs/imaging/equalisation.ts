/** Histogram equalisation: count the greys, scan the counts into a table, and look each pixel up. */
import { i32, input, kernel, output, u8 } from 'lanewise';
import { exactly } from '../answers.js';
import { photo } from '../images.js';
import { program } from '../program.js';

const countGreys = kernel(
  { name: 'countGreys', args: { n: i32, image: input(u8), counts: output(i32) }, workgroup: [256] },
  ({ n, image, counts }, { globalId, localId, groupCount, shared, barrier, atomicAdd, i32 }) => {
    const bins = shared(i32, 256);
    bins[localId.x] = 0;
    barrier();
    for (let i = globalId.x; i < n; i += groupCount.x * 256) atomicAdd(bins, image[i]!, 1);
    barrier();
    atomicAdd(counts, localId.x, bins[localId.x]!);
  },
);

const makeTable = kernel(
  { name: 'makeTable', args: { n: i32, counts: input(i32), table: output(u8) }, workgroup: [256] },
  ({ n, counts, table }, { localId: { x: t }, shared, barrier, i32 }) => {
    const sums = shared(i32, 256);
    sums[t] = counts[t]!;
    barrier();
    for (let offset = 1; offset < 256; offset *= 2) {
      const before = t >= offset ? sums[t - offset]! : 0;
      barrier();
      sums[t]! += before;
      barrier();
    }
    table[t] = Math.floor((sums[t]! * 255) / n);
  },
);

const lookUp = kernel(
  {
    name: 'lookUp',
    args: { n: i32, table: input(u8), image: input(u8), even: output(u8) },
    workgroup: [256],
  },
  ({ n, table, image, even }, { groupId, groupSize, localId }) => {
    const i = groupId.x * groupSize.x + localId.x;
    if (i < n) even[i] = table[image[i]!]!;
  },
);

export const equalisation = program({
  name: 'equalisation',
  kernels: [countGreys, makeTable, lookUp],
  launching: 'direct',
  data(size) {
    const [w, h] = size === 'small' ? [211, 170] : [2560, 1440];
    return { n: w * h, image: photo(1, w, h, 1), even: new Uint8Array(w * h) };
  },
  answer({ n, image }) {
    const atMost = new Float64Array(256);
    for (const grey of image) atMost[grey]!++;
    for (let grey = 1; grey < 256; grey++) atMost[grey]! += atMost[grey - 1]!;
    return { even: exactly(image.map((grey) => (255 * atMost[grey]!) / n)) };
  },
  prepare({ n, image, even }, alloc) {
    const [counts, table] = [alloc(i32, 256), alloc(u8, 256)];
    return (queue) => {
      queue.fill(counts, 0);
      queue.launch(countGreys, { n, image, counts }, { groups: [120] });
      queue.launch(makeTable, { n, counts, table }, { groups: [1] });
      queue.launch(lookUp, { n, table, image, even }, { groups: [Math.ceil(n / 256)] });
    };
  },
});
