/** Finds the dictionary's nearest word to each query. A thread works out one edit distance in a row of its own. */
import { i32, input, kernel, output, u8 } from 'lanewise';
import { wholeNumbers } from '../../inputs.js';
import { exactly } from '../answers.js';
import { program } from '../program.js';

/** Each word has this many bytes, and the first is its length. */
const SLOT = 16;

const editDistances = kernel(
  {
    name: 'editDistances',
    args: { n: i32, words: input(u8), queries: input(u8), distances: output(u8) },
    workgroup: [128],
    uses: { SLOT },
  },
  ({ n, words, queries, distances }, { globalId: { x: word, y: query }, local, i32, SLOT }) => {
    if (word >= n) return;
    const wordLength = words[word * SLOT]!;
    const queryLength = queries[query * SLOT]!;
    const row = local(i32, SLOT);
    for (let j = 0; j <= queryLength; j++) row[j] = j;
    for (let i = 1; i <= wordLength; i++) {
      let diagonal = row[0]!;
      row[0] = i;
      for (let j = 1; j <= queryLength; j++) {
        const cost = words[word * SLOT + i] === queries[query * SLOT + j] ? 0 : 1;
        const above = row[j]!;
        row[j] = Math.min(above + 1, row[j - 1]! + 1, diagonal + cost);
        diagonal = above;
      }
    }
    distances[query * n + word] = row[queryLength]!;
  },
);

const pickNearest = kernel(
  { name: 'pickNearest', args: { n: i32, distances: input(u8), nearest: output(i32) }, workgroup: [128] },
  ({ n, distances, nearest }, { globalId: { x: word, y: query }, atomicMin }) => {
    if (word < n) atomicMin(nearest, query, (distances[query * n + word]! << 24) | word);
  },
);

function randomWords(seed: number, count: number): Uint8Array {
  const lengths = wholeNumbers(seed, count, 4, 13);
  return new Uint8Array(wholeNumbers(seed + 1, count * SLOT, 97, 108)).map((letter, i) =>
    i % SLOT ? letter : lengths[i / SLOT]!,
  );
}

export const spelling = program({
  name: 'spelling',
  kernels: [editDistances, pickNearest],
  launching: 'direct',
  data(size) {
    const [n, count] = size === 'small' ? [150, 3] : [20_000, 12];
    return {
      n,
      count,
      words: randomWords(1, n),
      queries: randomWords(3, count),
      distances: new Uint8Array(count * n),
      nearest: new Int32Array(count),
    };
  },
  answer({ n, count, words, queries }) {
    const table = new Int32Array(SLOT * SLOT).map((_, i) => (i < SLOT ? i : i / SLOT));
    const distances = new Uint8Array(count * n).map((_, at) => {
      const [a, b] = [SLOT * (at % n), SLOT * Math.floor(at / n)];
      for (let i = 1; i <= words[a]!; i++) {
        for (let j = 1, cell = i * SLOT + 1; j <= queries[b]!; j++, cell++) {
          const kept = table[cell - SLOT - 1]!;
          table[cell] =
            words[a + i] === queries[b + j]
              ? kept
              : 1 + Math.min(kept, table[cell - 1]!, table[cell - SLOT]!);
        }
      }
      return table[words[a]! * SLOT + queries[b]!]!;
    });
    const nearest = new Int32Array(count).map((_, query) => {
      const row = distances.subarray(query * n, query * n + n);
      const least = row.reduce((a, b) => Math.min(a, b));
      return least * 2 ** 24 + row.indexOf(least);
    });
    return { distances: exactly(distances), nearest: exactly(nearest) };
  },
  prepare({ n, count, words, queries, distances, nearest }) {
    const groups = [Math.ceil(n / 128), count] as const;
    return (queue) => {
      queue.fill(nearest, 2 ** 31 - 1);
      queue.launch(editDistances, { n, words, queries, distances }, { groups });
      queue.launch(pickNearest, { n, distances, nearest }, { groups });
    };
  },
});
