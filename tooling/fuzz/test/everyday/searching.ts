import { bytes, ints, THREADS, words, type Algorithm } from './algorithm.js';

const sorted = words(0, 4e9, [], 3000).toSorted();
const keys = words(0, 4e9, [0, 2 ** 32 - 1, sorted[0], sorted[2999], sorted[2500], sorted[1700], sorted[40]]);

export const SEARCHING: Algorithm[] = [
  {
    name: 'binary search',
    data: { sorted, keys },
    out: ['i32'],
    body: ({ sorted, keys, out }, { globalId: { x: i } }) => {
      let [low, high] = [0, sorted.length - 1];
      while (low <= high) {
        const middle = Math.floor((low + high) / 2);
        const order = sorted[middle] - keys[i];
        if (order === 0) {
          out[i] = middle;
          return;
        }
        if (order < 0) low = middle + 1;
        else high = middle - 1;
      }
      out[i] = -low - 1;
    },
  },
  {
    name: 'bisection for the least speed that meets a deadline',
    data: { piles: ints(1e8, 2e9, [], 12), hours: ints(12, 1e6, [12, 13]) },
    out: ['i32'],
    body: ({ piles, hours, out }, { globalId: { x: i } }) => {
      let [low, high] = [1, 2e9];
      for (let step = 0; step < 40 && low < high; step++) {
        const speed = Math.floor((low + high) / 2);
        let needed = 0;
        for (const pile of piles) needed += Math.ceil(pile / speed);
        if (needed <= hours[i]) high = speed;
        else low = speed + 1;
      }
      out[i] = low;
    },
  },
  {
    name: 'interpolation search',
    data: { sorted, keys },
    out: ['i32', 2],
    body: ({ sorted, keys, out }, { globalId: { x: i } }) => {
      const key = keys[i];
      let [low, high, found, probes] = [0, sorted.length - 1, -1, 0];
      while (found < 0 && low <= high && key >= sorted[low] && key <= sorted[high] && probes < 3000) {
        const span = sorted[high] - sorted[low] || 1;
        const at = low + Math.floor(((key - sorted[low]) * (high - low)) / span);
        probes++;
        if (sorted[at] === key) found = at;
        else if (sorted[at] < key) low = at + 1;
        else high = at - 1;
      }
      out[2 * i] = found;
      out[2 * i + 1] = probes;
    },
  },
  {
    name: 'the largest seven by a heap',
    data: { values: words(0, 4e9, [], 100) },
    out: ['u32'],
    body: ({ values, out }, { globalId: { x: i }, local, u32 }) => {
      const heap = local(u32, 7);
      for (let k = i; k < i + 40; k++) {
        if (values[k] <= heap[0]) continue;
        let at = 0;
        for (;;) {
          const left = heap[2 * at + 1] ?? Infinity;
          const right = heap[2 * at + 2] ?? Infinity;
          if (Math.min(left, right) >= values[k]) break;
          heap[at] = Math.min(left, right);
          at = 2 * at + (right < left ? 2 : 1);
        }
        heap[at] = values[k];
      }
      out[i] = heap[0];
    },
  },
  {
    name: 'connected pairs by union-find',
    data: { ends: ints(0, 15, [], 2 * THREADS), population: ints(1000, 5e6, [], 16) },
    out: ['f64'],
    body: ({ ends, population, out }, { globalId: { x: i }, local, i32 }) => {
      const [parent, size] = [local(i32, 16), local(i32, 16)];
      for (let k = 0; k < 16; k++) [parent[k], size[k]] = [k, population[k]];
      const find = (v) => {
        while (parent[v] !== v) v = parent[v] = parent[parent[v]];
        return v;
      };
      let pairs = 0;
      for (let edge = 0; edge <= i; edge++) {
        const [a, b] = [find(ends[2 * edge]), find(ends[2 * edge + 1])];
        if (a === b) continue;
        pairs += size[a] * size[b];
        parent[b] = a;
        size[a] += size[b];
      }
      out[i] = pairs;
    },
  },
  {
    name: 'shortest paths from Infinity',
    data: {
      weights: ints(0, 1e9, [], 25).map((weight, k) => (k % 3 === 0 || k % 5 === 4 ? 0 : weight + 1.1e9)),
    },
    out: ['f64'],
    body: ({ weights, out }, { globalId: { x: i } }) => {
      const distance = [Infinity, Infinity, Infinity, Infinity, Infinity];
      distance[i % 5] = 0;
      for (let round = 1; round < 5; round++) {
        for (let edge = 0; edge < weights.length; edge++) {
          const [from, to] = [Math.floor(edge / 5), edge % 5];
          if (weights[edge]) distance[to] = Math.min(distance[to], distance[from] + weights[edge]);
        }
      }
      const found = distance[Math.floor(i / 5) % 5];
      out[i] = found === Infinity ? -1 : found;
    },
  },
  {
    name: 'similarity by edit distance',
    data: { text: bytes(80).map((byte) => 97 + (byte % 3)) },
    out: ['i32'],
    body: ({ text, out }, { globalId: { x: i }, local, i32 }) => {
      const [n, m] = [5 + (i % 11), 12];
      const row = local(i32, 13);
      for (let j = 0; j <= m; j++) row[j] = j;
      for (let k = 1; k <= n; k++) {
        let diagonal = row[0];
        row[0] = k;
        for (let j = 1; j <= m; j++) {
          const changed = diagonal + (text[i + k] === text[60 + j] ? 0 : 1);
          diagonal = row[j];
          row[j] = Math.min(changed, row[j] + 1, row[j - 1] + 1);
        }
      }
      out[i] = Math.round(100 * (1 - row[m] / Math.max(n, m)));
    },
  },
  {
    name: 'knapsack',
    data: { weights: ints(1, 12, [], 9), values: ints(3e8, 6e8, [], 9) },
    out: ['u32'],
    body: ({ weights, values, out }, { globalId: { x: capacity }, local, u32 }) => {
      const best = local(u32, 40);
      for (let item = 0; item < weights.length; item++) {
        for (let room = capacity; room >= weights[item]; room--) {
          best[room] = Math.max(best[room], best[room - weights[item]] + values[item]);
        }
      }
      out[capacity] = best[capacity];
    },
  },
  {
    name: 'largest sum of a run',
    data: { changes: ints(-2e9, 2e9, [], 80).map((change, k) => (k % 4 ? Math.abs(change) : change)) },
    out: ['f64'],
    body: ({ changes, out }, { globalId: { x: i } }) => {
      let [best, current] = [-Infinity, 0];
      for (let k = i; k <= 2 * i; k++) {
        current = Math.max(changes[k], current + changes[k]);
        best = Math.max(best, current);
      }
      out[i] = best;
    },
  },
];
