import { ints, THREADS, words, type Algorithm } from './algorithm.js';

export const COUNTING: Algorithm[] = [
  {
    name: 'moving mean of file sizes',
    data: { sizes: words(0, 4e9, [], THREADS + 20), width: 20 },
    out: ['f32'],
    fractions: true,
    body: ({ sizes, width, out }, { globalId: { x: i } }) => {
      let total = 0;
      for (let k = 0; k < width; k++) total += sizes[i + k];
      out[i] = total / width;
    },
  },
  {
    name: 'variance from a sum and a sum of squares',
    data: { pressures: ints(101000, 101600, [], 300) },
    out: ['f32'],
    fractions: true,
    body: ({ pressures, out }, { globalId: { x: i } }) => {
      const n = 2 + 8 * i;
      let [sum, squares] = [0, 0];
      for (let k = 0; k < n; k++) {
        sum += pressures[k];
        squares += pressures[k] ** 2;
      }
      out[i] = (n * squares - sum * sum) / (n * (n - 1));
    },
  },
  {
    name: 'median of timestamps',
    data: { times: ints(1.6e9, 2.1e9).toSorted() },
    out: ['i32'],
    body: ({ times, out }, { globalId: { x: i } }) => {
      const n = i + 1;
      out[i] = n % 2 ? times[(n - 1) / 2] : Math.round((times[n / 2 - 1] + times[n / 2]) / 2);
    },
  },
  {
    name: 'percentile from a histogram',
    data: { counts: words(0, 1e9, [], 50), percent: ints(1, 100, [50, 95, 99, 100, 1]) },
    out: ['i32'],
    body: ({ counts, percent, out }, { globalId: { x: i } }) => {
      let total = 0;
      for (const count of counts) total += count;
      const rank = Math.ceil((percent[i] * total) / 100);
      let [bin, seen] = [0, counts[0]];
      while (seen < rank && bin < counts.length - 1) seen += counts[++bin];
      out[i] = bin;
    },
  },
  {
    name: 'compound interest in cents',
    data: { cents: ints(0, 2e9, [100, 2e9]), basisPoints: ints(1, 1200, [500, 1200]), months: 360 },
    out: ['f64'],
    body: ({ cents, basisPoints, months, out }, { globalId: { x: i } }) => {
      let balance = cents[i];
      for (let month = 0; month < months; month++) balance += Math.round((balance * basisPoints[i]) / 120000);
      out[i] = balance;
    },
  },
  {
    name: 'a sum of money split by shares',
    data: { shares: ints(1, 1e5), cents: 1999999999 },
    out: ['i32'],
    body: ({ shares, cents, out }, { globalId: { x: i } }) => {
      let [before, all] = [0, 0];
      for (let k = 0; k < shares.length; k++) {
        if (k < i) before += shares[k];
        all += shares[k];
      }
      out[i] = Math.floor((cents * (before + shares[i])) / all) - Math.floor((cents * before) / all);
    },
  },
  {
    name: 'the missing number of a range',
    data: { ids: Int32Array.from({ length: 40 }, (_, k) => 1e8 + ((k * 7) % 40)), first: 1e8 },
    out: ['i32'],
    body: ({ ids, first, out }, { globalId: { x: i } }) => {
      const n = ids.length;
      let present = 0;
      for (let k = 0; k < n; k++) if (k !== i) present += ids[k];
      out[i] = (n * (2 * first + n - 1)) / 2 - present;
    },
  },
];
