import { bytes, ints, numbers, THREADS, words, type Algorithm } from './algorithm.js';

function varint(value: number) {
  const parts: number[] = [];
  for (; value > 127; value = Math.floor(value / 128)) parts.push(128 + (value % 128));
  return [...parts, value];
}

const varints = numbers(0, 2 ** 50, [0, 127, 128, 2 ** 31, 2 ** 32]).map(varint);
const starts = Int32Array.from(varints, (_, i) => varints.slice(0, i).flat().length);

export const PACKING: Algorithm[] = [
  {
    name: 'Morton code, and its tile',
    data: { x: ints(0, 2 ** 24 - 1, [0, 65535, 2 ** 24 - 1]), y: ints(0, 2 ** 24 - 1, [1, 65535]) },
    out: ['u32', 2],
    body: ({ x, y, out }, { globalId: { x: i } }) => {
      let code = 0;
      for (let bit = 0; bit < 24; bit++) code += (((x[i] >> bit) & 1) + 2 * ((y[i] >> bit) & 1)) * 4 ** bit;
      out[2 * i] = Math.floor(code / 2 ** 20);
      out[2 * i + 1] = code % 2 ** 20;
    },
  },
  {
    name: 'base64',
    data: { text: bytes(3 * THREADS - 2) },
    out: ['u8', 4],
    body: ({ text, out }, { globalId: { x: i } }) => {
      const letter = (v) => (v < 26 ? 65 + v : v < 52 ? 71 + v : v < 62 ? v - 4 : v === 62 ? 43 : 47);
      const [a, b, c] = [text[3 * i], text[3 * i + 1], text[3 * i + 2]];
      const group = a * 65536 + (b ?? 0) * 256 + (c ?? 0);
      out[4 * i] = letter(group >> 18);
      out[4 * i + 1] = letter((group >> 12) & 63);
      out[4 * i + 2] = b === undefined ? 61 : letter((group >> 6) & 63);
      out[4 * i + 3] = c === undefined ? 61 : letter(group & 63);
    },
  },
  {
    name: 'base85',
    data: { text: bytes(4 * THREADS) },
    out: ['u8', 5],
    body: ({ text, out }, { globalId: { x: i } }) => {
      let group = 0;
      for (let k = 3; k >= 0; k--) group = group * 256 + text[4 * i + k];
      for (let k = 4; k >= 0; k--) {
        out[5 * i + k] = 33 + (group % 85);
        group = Math.floor(group / 85);
      }
    },
  },
  {
    name: 'writing zigzag varints of differences',
    data: { values: ints(-2e9, 2e9, [5, 4, 2e9, -2e9]) },
    out: ['u8', 5],
    body: ({ values, out }, { globalId: { x: i } }) => {
      const change = values[i] - (values[i - 1] ?? 0);
      let rest = change < 0 ? -2 * change - 1 : 2 * change;
      let at = 5 * i;
      while (rest >= 128) {
        out[at++] = (rest & 127) | 128;
        rest = Math.floor(rest / 128);
      }
      out[at] = rest;
    },
  },
  {
    name: 'reading varints',
    data: { stream: Uint8Array.from(varints.flat()), starts },
    out: ['f64'],
    body: ({ stream, starts, out }, { globalId: { x: i } }) => {
      let [value, scale, at] = [0, 1, starts[i]];
      while (stream[at] & 128) {
        value += (stream[at++] & 127) * scale;
        scale *= 128;
      }
      out[i] = value + stream[at] * scale;
    },
  },
  {
    name: 'Adler-32, reduced once at the end',
    data: { text: bytes(7000, 200), lengths: ints(0, 3000, [0, 1, 5553, 7000]) },
    out: ['u32'],
    body: ({ text, lengths, out }, { globalId: { x: i } }) => {
      let [a, b] = [1, 0];
      for (let k = 0; k < lengths[i]; k++) {
        a += text[k];
        b += a;
      }
      out[i] = (b % 65521) * 65536 + (a % 65521);
    },
  },
  {
    name: "Luhn's check digit",
    data: { issuer: ints(400000, 559999), account: words(0, 999999999) },
    out: ['u8'],
    body: ({ issuer, account, out }, { globalId: { x: i } }) => {
      let rest = issuer[i] * 1e9 + account[i];
      let total = 0;
      for (let doubles = true; rest > 0; doubles = !doubles) {
        const digit = (rest % 10) * (doubles ? 2 : 1);
        total += digit > 9 ? digit - 9 : digit;
        rest = Math.floor(rest / 10);
      }
      out[i] = (10 - (total % 10)) % 10;
    },
  },
  {
    name: 'a rolling hash beside FNV-1a',
    data: { text: bytes(THREADS + 12) },
    out: ['i32', 2],
    body: ({ text, out }, { globalId: { x: i } }) => {
      let [rolling, fnv] = [0, 0x811c9dc5];
      for (let k = i; k < i + 12; k++) {
        rolling = (rolling * 257 + text[k]) % 1000000007;
        fnv = Math.imul(fnv ^ text[k], 0x01000193);
      }
      out[2 * i] = rolling;
      out[2 * i + 1] = (fnv >>> 0) % 1009;
    },
  },
];
