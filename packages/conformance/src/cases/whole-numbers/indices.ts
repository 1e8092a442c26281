/** Any whole number is an index, and it is the whole of its value that must be in bounds. */
import { f32, i32, input, kernel, output, u32, type ArgumentValues, type Context } from '@lanewise/core';
import { RAGGED, scattered, tabulate, zeros, type Case } from '../case.js';
import { runAsJavaScript } from './as-javascript.js';
import { rowKernel, smallThenLarge } from './rows.js';

const x = tabulate(RAGGED + 3, (i) => 1000 + i);

const near = rowKernel(
  { name: 'whole indices', overflows: true, args: { x: input(i32), places: input(f32), keys: input(u32) } },
  {
    toI32: {
      'a floor and a ceiling are indices': ({ x, places }, i) =>
        x[Math.floor(places[i]!)]! * 2000 + x[Math.ceil(places[i]!)]!,
      'a rounded float and its neighbour are indices': ({ x, places }, i) =>
        x[Math.round(places[i]!)]! * 2000 + x[Math.trunc(places[i]!) + 1]!,
      'a clamped floor is an index': ({ x, places }, i) =>
        x[Math.max(0, Math.min(Math.floor(places[i]! * 4) - 99, x.length - 1))]!,
      'a power, a size and a sign are indices': ({ x }, i) =>
        x[2 ** (i % 6) + Math.abs(i - 40) + Math.sign(i)]!,
      '-0 is the index 0': ({ x }, i) => x[Math.ceil(-i / 100)]!,
      'the remainder of a wide product is an index': ({ x, keys }, i) => x[(keys[i]! * 40503) % x.length]!,
      'a key scales to an index': ({ x, keys }, i) => x[Math.floor((keys[i]! / 2 ** 32) * x.length)]!,
    },
  },
)({ x, places: tabulate(RAGGED, (i) => (i * 3.75) % 78), keys: smallThenLarge(0, 2 ** 32 - 1, 1) });

const quotients = rowKernel(
  { name: 'quotients as indices', args: { x: input(i32), by: input(i32) } },
  {
    toI32: {
      'an exact quotient is an index': ({ x }, i) => x[(i - (i % 3)) / 3]!,
      'a triangle is indexed by half a product': ({ x }, i) => x[((i % 11) * ((i % 11) + 1)) / 2 + (i % 4)]!,
      'an index with a fraction gives undefined': ({ x }, i) => x[i / 2] ?? -1,
      'an index over zero gives undefined': ({ x, by }, i) =>
        (x[i / by[i]!] ?? -1) + (x[Math.floor(i / by[i]!)] ?? -20) + (x[i % by[i]!] ?? -300),
    },
  },
)({ x, by: tabulate(RAGGED, (i) => (i % 5) * (i % 7 === 6 ? -1 : 1)) });

/** Times 65,536, each of these has low bits of 0. */
const pages = tabulate(RAGGED, (i) => (i < 16 ? 0 : [65536, 0, -65536, 2 ** 30, 0][i % 5]!));
const ODD = [3.5, NaN, 2 ** 32, -0.5, Infinity, -(2 ** 32), 1e20];

const farLoads = rowKernel(
  {
    name: 'far loads',
    overflows: true,
    args: { x: input(i32), pages: input(i32), odd: input(f32), stride: i32 },
    uses: { TABLE: Int32Array.of(5, 6, 7) },
  },
  {
    toI32: {
      'a load past 2³² is undefined': ({ x, pages }, i) => x[pages[i]! * 65536 + i] ?? -1,
      'a stride takes a load past 2³²': ({ x, stride }, i) => x[i * stride] ?? -1,
      'a test of the bounds sees an index past 2³²': ({ x, pages }, i) => {
        const at = pages[i]! * 65536 + i;
        return at >= 0 && at < x.length ? x[at]! : -1;
      },
      'tables, literals and local arrays see an index past 2³²': ({ pages }, i, { TABLE, local, i32 }) => {
        const at = pages[i]! * 65536 + (i % 3);
        return (TABLE[at] ?? 10) + ([i, 2, 3][at] ?? 200) + (local(i32, 3)[at] ?? 3000);
      },
      'the floor of NaN or of a large float gives undefined': ({ x, odd }, i) => x[Math.floor(odd[i]!)] ?? -1,
    },
  },
)({ x, pages, odd: tabulate(RAGGED, (i) => ODD[i % ODD.length]!), stride: 2 ** 30 });

const halves = rowKernel(
  {
    name: 'halves in indices',
    overflows: true,
    args: { x: input(i32), odd: input(f32), six: i32, five: i32, huge: u32 },
  },
  {
    toI32: {
      'half an even argument shifts an index': ({ x, six }, i) => x[i + six / 2]! + (x[i - six / 2] ?? -1),
      'half an odd one gives undefined': ({ x, five }, i) =>
        (x[i + five / 2] ?? -1) + (x[i * (five / 2)] ?? -20),
      'two halves make an index': ({ x, five }, i) => x[(five / 2 + i + five / 2) % x.length]!,
      'large halves cancel': ({ x, huge }, i) => x[i + huge / 2 - (huge - 4) / 2]!,
      'half of a thread and of an argument': ({ x, six }, i) => x[i / 2 + six / 3] ?? -1,
      'a clamped NaN gives undefined, with its neighbour': ({ x, odd, six }, i) => {
        const at = Math.floor(Math.min(Math.max(odd[i]!, 0), 9.5)) * six;
        return (x[at] ?? -1) + (x[at + 1] ?? -20);
      },
    },
  },
)({
  x,
  odd: tabulate(RAGGED, (i) => (i < 40 ? i / 3 : ODD[i % ODD.length]!)),
  six: 6,
  five: 5,
  huge: 2 ** 32 - 1,
});

/** Every quotient of arguments here is whole, and so they run as integers. */
const wholeHalves = rowKernel(
  { name: 'whole halves', args: { x: input(i32), side: i32, back: i32 } },
  {
    toI32: {
      'a window is centred by half its side': ({ x, side }, i) => {
        const half = (side - 1) / 2;
        let sum = 0;
        for (let at = Math.max(i - half, 0); at <= Math.min(i + half, x.length - 1); at++) sum += x[at]!;
        return sum;
      },
      'half of a length, and of a negative argument, shift an index': ({ x, back }, i) =>
        x[(i + (x.length - (x.length % 2)) / 2 - back / 2) % x.length]!,
    },
  },
)({ x, side: 7, back: -4 });

export const INDEX_CASES: readonly Case[] = [near, quotients, farLoads, halves, wholeHalves];

const STORE_ARGS = { pages: input(i32), by: input(i32), far: output(i32), halves: output(i32) };

function storeAstray({ pages, by, far, halves }: ArgumentValues<typeof STORE_ARGS>, context: Context): void {
  const i = context.globalId.x;
  far[pages[i]! * 65536 + i] = i + 1;
  halves[(2 * i + (i % 2)) / by[i]!] = i + 1;
}

const strayStores = kernel({ name: 'far stores', args: STORE_ARGS }, storeAstray);
const by = scattered(RAGGED, 0, 1).map((bit) => 2 * bit);
const storeArgs = { pages, by, far: zeros(RAGGED), halves: zeros(RAGGED) };
const stored = runAsJavaScript(strayStores, storeAstray, storeArgs, RAGGED);

export const INDEX_MISTAKE_CASES: readonly Case[] = [
  {
    kernel: strayStores,
    args: storeArgs,
    size: { threads: [RAGGED] },
    mistake: 'out-of-bounds',
    tests: {
      'a store past 2³²': { buffer: 'far', values: stored.far! },
      'a store at a fraction, or at a quotient by zero,': { buffer: 'halves', values: stored.halves! },
    },
  },
];
