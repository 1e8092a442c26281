/** Loops whose ranges come from data. The CPU sweeps them for all lanes at once, or puts their passes in the lanes. */
import { afterAll, describe, expect, test } from 'vitest';
import { f32, i32, input, kernel, openDevice, output, u32, u8 } from '../src/index.js';

const [THREADS, LENGTH] = [75, 3000];

let state = 1;
const below = (n) => ((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) >>> 8) % n;
const perThread = (range) => Array.from({ length: THREADS }, (_, i) => range(i));

function disjoint(longest) {
  let end = -5;
  return perThread(() => [end, (end += below(longest))]);
}

const DISJOINT = { short: disjoint(4), medium: disjoint(20), 'past the end': disjoint(90) };
const OVERLAPPING = {
  shared: perThread((i) => [11 * (i >> 3), 11 * (i >> 3) + 9 + ((i >> 3) % 3)]),
  nested: perThread(() => [below(6) - 3, below(30)]),
  'mostly empty': perThread((i) => (i % 5 ? [below(3000), -below(9)] : [40, 50 + (i % 3)])),
  scattered: perThread(() => [below(LENGTH)]).map(([first]) => [first, first + below(9)]),
  'at both limits': perThread((i) =>
    i & 16 ? [2 ** 31 - 12 + (i % 3), 2 ** 31 - 2] : [-(2 ** 31), 7 - 2 ** 31],
  ),
};

const RANGE = 'let j = ranges[2 * i]; j < ranges[2 * i + 1]; j++';

const READING = {
  'a sum and a count': `let s = i, n = 0; for (${RANGE}) { s += x[j]; if (bytes[j] > 99) n++; } ints[i] = s - 7 * n;`,
  'a difference and bits': `let s = 5, f = i; for (${RANGE}) { s -= x[j]; f ^= bytes[j]; } ints[i] = s + f;`,
  extremes: `let low = 9, high = -0; for (${RANGE}) { if (x[j] < low) low = x[j]; high = Math.max(high, v[j]); }
    ints[i] = low; floats[i] = high;`,
  'a search': `let found = false; for (${RANGE}) found = found || x[j] === 3; ints[i] = found ? 1 : 0;`,
  'a walk backwards': `let s = 0; for (${RANGE}) s += x[2999 - j] & x[5]; ints[i] = s;`,
  'the last counter': `let s = 0, j; for (j = ranges[2 * i]; j <= ranges[2 * i + 1]; j++) s |= x[j]; ints[i] = s + j;`,
  'a total that is read on the way': `let s = 0; for (${RANGE}) s = (s + (s > 5 ? 1 : x[j])) | 0; ints[i] = s;`,
  'a sum of floats, in order': `let s = 0; for (${RANGE}) s = Math.fround(s + v[j] * 2 ** (j & 31)); floats[i] = s;`,
  'the first of the least roots': `let least = 9, at = -1, last = 0; for (${RANGE}) {
      const root = Math.fround(Math.sqrt(Math.fround(Math.sqrt(Math.abs(v[j]))) / 4));
      if (root < least) { least = root; at = j; }
      last = j & 1 ? last : x[j];
    } ints[i] = at + last; floats[i] = least;`,
  'records near one of its own': `let s = 1; for (${RANGE}) {
      const d = Math.abs(v[3 * j] - v[i]) + Math.abs(v[3 * j + 1] - v[3 * j + 2]);
      if (j !== i && d < 9) s = Math.fround(s / 2 + Math.fround(Math.sqrt(d)));
    } floats[i] = s;`,
  'the cells round its own': `const cx = ranges[2 * i] & 7, cy = (ranges[2 * i + 1] >> 4) & 7; let s = 1;
    for (let y = Math.max(cy - 1, 0); y <= Math.min(cy + 1, 7); y++)
      for (let z = Math.max(cx - 1, 0); z <= Math.min(cx + 1, 7); z++)
        for (let j = bytes[y * 8 + z]; j < bytes[y * 8 + z] + (bytes[y + z] & 7); j++)
          s = Math.fround(s / 2 + Math.fround(Math.sqrt(Math.abs(v[3 * j] - v[3 * j + 1] + v[3 * j + 2]))));
    floats[i] = s;`,
};

const WRITING = {
  'a fill': `for (${RANGE}) ints[j] = i + j;`,
  'an update of some': `for (${RANGE}) if (x[j] > 0) ints[j] += x[j];`,
  'a scaling by the greatest': `let m = 1; for (${RANGE}) m = Math.max(m, v[j]); for (${RANGE}) floats[j] = v[j] / m;`,
  'a scaling by a sum of roots': `let s = 1;
    for (${RANGE}) { floats[j] = Math.sqrt(Math.abs(v[j])); s = Math.fround(s + floats[j]); }
    for (${RANGE}) floats[j] /= s;`,
  'a running sum in place': `for (let j = ranges[2 * i] + 1; j < ranges[2 * i + 1]; j++) ints[j] += ints[j - 1];`,
};

const DATA = {
  x: Int32Array.from({ length: LENGTH }, () => below(41) - 20),
  v: Float32Array.from({ length: LENGTH }, (_, j) => (j % 7 ? below(33) / 4 - 6 : j % 2 ? 0 : -0)),
  bytes: Uint8Array.from({ length: LENGTH }, () => below(256)),
};

/** Out of bounds, a kernel loads 0. */
const padded = (array) =>
  new Proxy(array, { get: (_, at) => array[at] ?? 0, set: (_, at, value) => ((array[at] = value), true) });

const ARGS = {
  ranges: input(i32),
  x: input(i32),
  v: input(f32),
  bytes: input(u8),
  ints: output(i32),
  floats: output(f32),
};

/** Without a sign, a range that starts below 0 is empty, and one that ends there is too long to run. */
const unsigned = (ranges) =>
  ranges.map(([first, end]) => (first >= 0 && end < 0 ? [first, 0] : [first, end]));

describe.for([
  ['native', 'i32'],
  ['native', 'u32'],
  ['wasm', 'i32'],
  ['wasm', 'u32'],
] as const)('on %s, with ranges of %s', async ([engine, type]) => {
  const device = await openDevice({ backend: 'cpu', engine });
  afterAll(() => device.dispose());

  test.for([
    ...Object.entries(READING).map(([name, text]) => [name, text, { ...DISJOINT, ...OVERLAPPING }] as const),
    ...Object.entries(WRITING).map(([name, text]) => [name, text, DISJOINT] as const),
  ])('%s agrees with JavaScript', async ([name, text, layouts]) => {
    // oxlint-disable-next-line typescript/no-implied-eval
    const body = new Function(`{ ${Object.keys(ARGS).join()} }`, '{ globalId: { x: i } }', text);
    const made = kernel(
      { name, args: { ...ARGS, ranges: input({ i32, u32 }[type]) }, workgroup: [64] },
      body,
    );
    for (const [layout, ranges] of Object.entries(layouts)) {
      const host = {
        ...DATA,
        ranges: type === 'i32' ? Int32Array.from(ranges.flat()) : Uint32Array.from(unsigned(ranges).flat()),
        ints: new Int32Array(LENGTH).fill(1),
        floats: new Float32Array(LENGTH),
      };
      const each = (map) => Object.fromEntries(Object.entries(host).map(([key, array]) => [key, map(array)]));
      const buffers = each((array) => device.upload(array));
      device.launch(made, buffers, { threads: [THREADS] });
      for (let i = 0; i < THREADS; i++) body(each(padded), { globalId: { x: i } });
      expect(await buffers.ints.read(), layout).toEqual(host.ints);
      expect(await buffers.floats.read(), layout).toEqual(host.floats);
    }
  });
});

test.for(['native', 'wasm'] as const)(
  'on %s, a pass reads the bytes of a word that an earlier one wrote',
  async (engine) => {
    function widen({ n, bytes, words }) {
      for (let j = 0; j < n; j++) words[j] = bytes[j] + 0x01020304;
    }
    const device = await openDevice({ backend: 'cpu', engine });
    const made = kernel({ args: { n: i32, bytes: input(u8), words: output(i32) }, workgroup: [1] }, widen);
    const host = new Int32Array(32).fill(0x05060708);
    const words = device.upload(host);
    device.launch(made, { n: 20, bytes: words.view(u8), words }, { threads: [1] });
    widen({ n: 20, bytes: new Uint8Array(host.buffer), words: host });
    expect(await words.read()).toEqual(host);
    await device.dispose();
  },
);
