/** Scores an alignment in blocks of 16 × 16, one antidiagonal of blocks at a launch, with 16 threads to a block. */
import { i32, input, kernel, output } from 'lanewise';
import { wholeNumbers } from '../../inputs.js';
import { exactly } from '../answers.js';
import { program } from '../program.js';

const scoreBlocks = kernel(
  {
    name: 'scoreBlocks',
    args: { n: i32, diagonal: i32, firstBlock: i32, matches: input(i32), scores: output(i32) },
    workgroup: [16],
  },
  ({ n, diagonal, firstBlock, matches, scores }, { localId: { x: t }, groupId, shared, barrier, i32 }) => {
    const tile = shared(i32, 17 * 17);
    const rewards = shared(i32, 256);
    const left = 16 * (firstBlock + groupId.x);
    const top = 16 * diagonal - left;
    const corner = top * (n + 1) + left;
    for (let row = 0; row < 16; row++) rewards[row * 16 + t] = matches[(top + row) * n + left + t]!;
    if (t === 0) tile[0] = scores[corner]!;
    tile[t + 1] = scores[corner + t + 1]!;
    tile[(t + 1) * 17] = scores[corner + (t + 1) * (n + 1)]!;
    for (let wave = 0; wave < 31; wave++) {
      barrier();
      const row = wave - t;
      const cell = (row + 1) * 17 + t + 1;
      if (row >= 0 && row < 16)
        tile[cell] = Math.max(
          tile[cell - 18]! + rewards[row * 16 + t]!,
          tile[cell - 1]! - 10,
          tile[cell - 17]! - 10,
        );
    }
    barrier();
    for (let row = 1; row <= 16; row++) scores[corner + row * (n + 1) + t + 1] = tile[row * 17 + t + 1]!;
  },
);

export const needlemanWunsch = program({
  name: 'needleman-wunsch',
  kernels: [scoreBlocks],
  launching: 'replayed',
  data(size) {
    const n = size === 'small' ? 144 : 1024;
    const scores = new Int32Array((n + 1) ** 2);
    for (let gaps = 0; gaps <= n; gaps++) scores[gaps] = scores[gaps * (n + 1)] = -10 * gaps;
    return { n, matches: new Int32Array(wholeNumbers(1, n * n, -6, 9)), scores };
  },
  answer({ n, matches, scores: edges }) {
    const scores = edges.slice();
    matches.forEach((reward, i) => {
      const before = i + Math.floor(i / n);
      const gapped = Math.max(scores[before + 1]!, scores[before + n + 1]!) - 10;
      scores[before + n + 2] = Math.max(scores[before]! + reward, gapped);
    });
    return { scores: exactly(scores) };
  },
  prepare({ n, matches, scores }) {
    const last = n / 16 - 1;
    return (queue) => {
      for (let diagonal = 0; diagonal <= 2 * last; diagonal++) {
        const firstBlock = Math.max(diagonal - last, 0);
        const blocks = Math.min(diagonal, last) - firstBlock + 1;
        queue.launch(scoreBlocks, { n, diagonal, firstBlock, matches, scores }, { groups: [blocks] });
      }
    };
  },
});
