import { ints, words, type Algorithm } from './algorithm.js';

const MOST = 2 ** 31 - 1;

export const NUMBER_THEORY: Algorithm[] = [
  {
    name: 'greatest common divisor',
    data: { a: words(0, 4e9, [0, 2971215073, 4294967295]), b: words(0, 4e9, [0, 1836311903, 65535, 0]) },
    out: ['u32'],
    body: ({ a, b, out }, { globalId: { x: i } }) => {
      let [x, y] = [a[i], b[i]];
      while (y) [x, y] = [y, x % y];
      out[i] = x;
    },
  },
  {
    name: 'least common multiple',
    data: { a: ints(1, 9e7, [86400, 65536]), b: ints(1, 9e7, [604800, 65537]) },
    out: ['u32', 2],
    body: ({ a, b, out }, { globalId: { x: i } }) => {
      const gcd = (x, y) => {
        while (y !== 0) [x, y] = [y, x % y];
        return x;
      };
      const multiple = (a[i] * b[i]) / gcd(a[i], b[i]);
      out[2 * i] = Math.floor(multiple / 1e9);
      out[2 * i + 1] = multiple % 1e9;
    },
  },
  {
    name: 'modular inverse by extended Euclid',
    data: { a: words(1, 4e9), m: 4294967291 },
    out: ['u32'],
    body: ({ a, m, out }, { globalId: { x: i } }) => {
      let [r, nextR, t, nextT] = [m, a[i], 0, 1];
      while (nextR !== 0) {
        const q = Math.floor(r / nextR);
        [r, nextR] = [nextR, r - q * nextR];
        [t, nextT] = [nextT, t - q * nextT];
      }
      out[i] = t < 0 ? t + m : t;
    },
  },
  {
    name: 'modular power',
    data: { base: ints(0, MOST), exponent: words(0, 4e9), m: 67108859 },
    out: ['i32'],
    body: ({ base, exponent, m, out }, { globalId: { x: i } }) => {
      let result = 1;
      let square = base[i] % m;
      for (let e = exponent[i]; e > 0; e = Math.floor(e / 2)) {
        if (e % 2 === 1) result = (result * square) % m;
        square = (square * square) % m;
      }
      out[i] = result;
    },
  },
  {
    name: 'primality by trial division',
    data: { n: words(0, 4e9, [0, 1, 2, 9, MOST, 4294967291, 65521 * 65521]) },
    out: ['u8'],
    body: ({ n, out }, { globalId: { x: i } }) => {
      const isPrime = (v) => {
        if (v < 4) return v > 1;
        if (v % 2 === 0 || v % 3 === 0) return false;
        for (let d = 5; d * d <= v; d += 6) if (v % d === 0 || v % (d + 2) === 0) return false;
        return true;
      };
      out[i] = isPrime(n[i]) ? 1 : 0;
    },
  },
  {
    name: 'integer root by Math.sqrt',
    data: { n: words(0, 4e9, [0, 4097 ** 2 - 1, 46341 ** 2 - 1, 46341 ** 2, 65535 ** 2 - 1, 2 ** 32 - 1]) },
    out: ['i32', 2],
    body: ({ n, out }, { globalId: { x: i } }) => {
      const root = Math.floor(Math.sqrt(n[i]));
      out[2 * i] = root;
      out[2 * i + 1] = root * root === n[i] ? 1 : 0;
    },
  },
  {
    name: "integer root by Newton's method",
    data: { n: words(1, 4e9, [1, 2, 2 ** 32 - 1, MOST]) },
    out: ['i32'],
    body: ({ n, out }, { globalId: { x: i } }) => {
      const scaled = n[i] * 1000000;
      let x = scaled;
      let next = Math.floor((x + 1) / 2);
      while (next < x) {
        x = next;
        next = Math.floor((x + scaled / x) / 2);
      }
      out[i] = x;
    },
  },
  {
    name: 'Collatz steps and peak',
    data: { start: ints(1, 1e7, [1, 27, 113383, 159487, 837799, 6631675]) },
    out: ['f64', 2],
    body: ({ start, out }, { globalId: { x: i } }) => {
      let n = start[i];
      let [steps, peak] = [0, n];
      while (n !== 1 && steps < 1000) {
        n = n % 2 === 0 ? n / 2 : 3 * n + 1;
        peak = Math.max(peak, n);
        steps++;
      }
      out[2 * i] = steps;
      out[2 * i + 1] = peak;
    },
  },
  {
    name: 'binomial coefficient',
    data: { n: ints(25, 50, [49, 50, 34]), k: ints(0, 25, [6, 25, 17]) },
    out: ['u32', 2],
    body: ({ n, k, out }, { globalId: { x: i } }) => {
      let ways = 1;
      for (let j = 1; j <= k[i]; j++) ways = (ways * (n[i] - j + 1)) / j;
      out[2 * i] = Math.floor(ways / 1e9);
      out[2 * i + 1] = ways % 1e9;
    },
  },
  {
    name: 'last digits of a Fibonacci number',
    data: { n: ints(0, 77, [0, 1, 46, 47, 48, 77]) },
    out: ['i32'],
    body: ({ n, out }, { globalId: { x: i } }) => {
      let [a, b] = [0, 1];
      for (let k = 0; k < n[i]; k++) [a, b] = [b, a + b];
      out[i] = a % 1e9;
    },
  },
  {
    name: 'reversed digits, and 0 where they do not fit',
    data: { n: ints(-MOST, MOST, [0, 1534236469, -2147483648, 1463847412, 120]) },
    out: ['i32'],
    body: ({ n, out }, { globalId: { x: i } }) => {
      let reversed = 0;
      for (let rest = Math.abs(n[i]); rest > 0; rest = Math.floor(rest / 10)) {
        reversed = reversed * 10 + (rest % 10);
      }
      out[i] = reversed > 2 ** 31 - 1 ? 0 : Math.sign(n[i]) * reversed;
    },
  },
  {
    name: 'digit count by Math.log10',
    data: { n: words(0, 4e9, [0, 9, 10, 999, 1000, 9999999, 1e7, 99999999, 999999999, 1e9]) },
    out: ['u8'],
    body: ({ n, out }, { globalId: { x: i } }) => {
      out[i] = n[i] === 0 ? 1 : Math.floor(Math.log10(n[i])) + 1;
    },
  },
  {
    name: 'Armstrong numbers',
    data: { n: words(1, 4e9, [153, 9474, 24678050, 912985153, 3999999999]) },
    out: ['i32'],
    body: ({ n, out }, { globalId: { x: i } }) => {
      let [digits, total] = [0, 0];
      while (10 ** digits <= n[i]) digits++;
      for (let rest = n[i]; rest > 0; rest = Math.trunc(rest / 10)) total += (rest % 10) ** digits;
      out[i] = Math.sign(total - n[i]);
    },
  },
  {
    name: "Euler's totient",
    data: { n: words(1, 1e7, [1, 2 ** 32 - 1, 3e9, 2 ** 31, 223092870]) },
    out: ['u32'],
    body: ({ n, out }, { globalId: { x: i } }) => {
      let rest = n[i];
      let result = rest;
      for (let p = 2; p * p <= rest; p++) {
        if (rest % p !== 0) continue;
        while (rest % p === 0) rest /= p;
        result -= result / p;
      }
      out[i] = rest > 1 ? result - result / rest : result;
    },
  },
];
