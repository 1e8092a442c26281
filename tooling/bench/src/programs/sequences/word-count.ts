/** Counts a text's words into buckets by their hash. Each byte has a thread, and those that start a word read it. */
import { i32, input, kernel, output, u8 } from 'lanewise';
import { seeded } from '../../inputs.js';
import { exactly } from '../answers.js';
import { program } from '../program.js';

const BUCKETS = 4096;

const foldCase = kernel(
  { name: 'foldCase', args: { n: i32, text: input(u8), letters: output(u8) }, workgroup: [256] },
  ({ n, text, letters }, { globalId: { x: i } }) => {
    if (i >= n) return;
    const c = text[i]!;
    if (c >= 65 && c <= 90) letters[i] = c + 32;
    else if (c >= 97 && c <= 122) letters[i] = c;
    else letters[i] = 0;
  },
);

const countWords = kernel(
  {
    name: 'countWords',
    args: { n: i32, letters: input(u8), counts: output(i32) },
    workgroup: [256],
    uses: { BUCKETS },
  },
  ({ n, letters, counts }, { globalId: { x: i }, atomicAdd, BUCKETS }) => {
    if (i >= n || letters[i] === 0) return;
    if (i > 0 && letters[i - 1] !== 0) return;
    let hash = 0x811c9dc5;
    for (let j = i; j < n && letters[j] !== 0; j++) hash = Math.imul(hash ^ letters[j]!, 0x01000193) >>> 0;
    atomicAdd(counts, hash % BUCKETS, 1);
  },
);

export const wordCount = program({
  name: 'word-count',
  kernels: [foldCase, countWords],
  launching: 'direct',
  data(size) {
    const n = size === 'small' ? 3001 : 2_000_000;
    const random = seeded(1);
    const alphabet = 'aabcdeeeefghhiiklmnnooprrssttuwyAIT      ,.\n';
    const text = new Uint8Array(n).map(() => alphabet.charCodeAt(random() * alphabet.length));
    return { n, text, counts: new Int32Array(BUCKETS) };
  },
  answer({ text }) {
    const counts = new Int32Array(BUCKETS);
    for (const [word] of new TextDecoder()
      .decode(text)
      .toLowerCase()
      .matchAll(/[a-z]+/g)) {
      let bucket = 0x811c9dc5 % BUCKETS;
      for (let i = 0; i < word.length; i++) bucket = ((bucket ^ word.charCodeAt(i)) * 0x01000193) % BUCKETS;
      counts[bucket]!++;
    }
    return { counts: exactly(counts) };
  },
  prepare({ n, text, counts }, alloc) {
    const letters = alloc(u8, n);
    const groups = [Math.ceil(n / 256)] as const;
    return (queue) => {
      queue.fill(counts, 0);
      queue.launch(foldCase, { n, text, letters }, { groups });
      queue.launch(countWords, { n, letters, counts }, { groups });
    };
  },
});
