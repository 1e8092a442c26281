/** Sizes and data for a generated kernel. */
import { ELEMENTS, NUMBER_TYPES, type ArrayElement, type Triple } from '@lanewise/core/compiler';
import { wordsOf } from './code.js';
import type { BufferParameter, Program, ScalarName } from './generator/program.js';
import { AMPLE_MARGIN } from './generator/scope.js';
import { Random } from './random.js';

/** Narrow floats travel as f32. */
export const HOST_ARRAYS = {
  f32: Float32Array,
  f64: Float64Array,
  f16: Float32Array,
  bf16: Float32Array,
  i16: Int16Array,
  u16: Uint16Array,
  i32: Int32Array,
  u32: Uint32Array,
  u8: Uint8Array,
  i8: Int8Array,
} as const;

export type HostArray = InstanceType<(typeof HOST_ARRAYS)[ArrayElement]>;

/** An argument is `data` from `start` to `end`. The elements around it must stay as they are. */
export interface View {
  readonly element: ArrayElement;
  readonly data: HostArray;
  readonly start: number;
  readonly end: number;
}

export interface Launch<Scalar extends string = ScalarName> {
  readonly threads: Triple;
  readonly scalars: Readonly<Record<Scalar, number>>;
  /** Aliased arguments have the same object. */
  readonly views: ReadonlyMap<string, View>;
}

/** All that each argument's memory holds after a launch, guards included. */
export type Contents = ReadonlyMap<string, ArrayLike<number>>;

/** The places that differ in any bit, except that any NaN equals any other. */
export function differences(a: ArrayLike<number>, b: ArrayLike<number>): number[] {
  const places: number[] = [];
  for (let at = 0; at < a.length; at++) if (!Object.is(a[at], b[at])) places.push(at);
  return places;
}

const ODD_INTEGERS = [-1, 2 ** 31 - 1, -(2 ** 31), 2 ** 24 + 1, -1000, 65536];
const ODD_FLOATS = [
  0,
  -0,
  NaN,
  Infinity,
  -Infinity,
  0.5,
  -0.5,
  2.5,
  1e-42,
  3e9,
  -3e9,
  5e9,
  1e20,
  2 ** 31,
  1e300,
];
const MAX_THREADS = 5000;

/** About the most threads on each axis, for one to three dimensions. A small grid still has several vectors in a row. */
const GRIDS = {
  small: [[200], [90, 3], [70, 2, 2]],
  usual: [[400], [140, 5], [70, 3, 2]],
  large: [[MAX_THREADS], [200, 20], [100, 6, 4]],
};

function threadCounts(random: Random, { style, family }: Program): Triple {
  const { workgroup, dimensions, barriers, subgroups } = style;
  const size = family !== 'varied' ? 'small' : style.tame && random.chance(0.05) ? 'large' : 'usual';
  const most = GRIDS[size][dimensions - 1]!;
  for (;;) {
    const [x = 1, y = 1, z = 1] = most.map((limit, axis) => {
      if (size === 'small') return random.between(1, limit);
      const group = workgroup[axis]!;
      const whole = group * random.between(1, Math.max(2, Math.floor(limit / group)));
      return barriers || subgroups || random.chance(0.3) ? whole : random.between(1, whole);
    });
    if (x * y * z <= MAX_THREADS) return [x, y, z];
  }
}

function valueSource(random: Random, element: ArrayElement, threads: number): () => number {
  const oddness = random.pick([0, 0, 0.02, 0.2]);
  if (!ELEMENTS[element].integer) {
    const scale = random.pick([1, 4, 100]);
    const round = ELEMENTS[element].coding ? NUMBER_TYPES[element] : Number;
    return () =>
      round(random.chance(oddness) ? random.pick(ODD_FLOATS) : (2 * random.fraction() - 0.8) * scale);
  }
  let previous = 0;
  const usual = random.pick([
    () => random.between(0, threads),
    () => random.between(-2, 9),
    () => random.word(),
    // Runs of one value, so that whole vectors agree.
    () => (previous = random.chance(0.05) ? random.between(0, 9) : previous),
  ]);
  return () => (random.chance(oddness) ? random.pick(ODD_INTEGERS) : usual());
}

function contentsFor(random: Random, { style }: Program, buffer: BufferParameter, threads: number): number[] {
  if (buffer.name === 'order') {
    return random.shuffled([...Array(threads).keys()]);
  }
  if (buffer.name === 'starts') {
    let start = 0;
    return Array.from({ length: threads + 1 }, () => (start += random.between(0, 5)));
  }
  if (buffer.name === 'tickets') return [0, 5];
  if (buffer.name === 'claimed') return Array<number>(3 * threads + 1).fill(0);
  const length = buffer.isAmple
    ? threads + AMPLE_MARGIN
    : random.choose(
        [
          style.tame && 25,
          () => threads * (buffer.access === 'input' ? 5 : buffer.spread) + random.between(20, 200),
        ],
        [4, () => threads * buffer.spread + random.between(0, 40)],
        [3, () => threads * (buffer.access === 'input' ? 1 : buffer.spread)],
        [buffer.name !== 'trace' && 1.5, () => random.between(1, threads * buffer.spread)],
        [buffer.name !== 'trace' && !style.guarded && 0.2, () => 0],
      );
  const summed = buffer.name === 'bins' && buffer.element === 'f32';
  return Array.from({ length }, summed ? () => 1 : valueSource(random, buffer.element, threads));
}

export function generateLaunch(program: Program, variant: number): Launch {
  const random = new Random(program.seed * 101 + variant + 1);
  const threads = threadCounts(random, program);
  const [w, h, d] = threads;
  const views = new Map<string, View>();
  const words = wordsOf(program.body);
  const dataSeed = random.word();
  for (const [position, buffer] of program.buffers.entries()) {
    if (!words.has(buffer.name) && !program.buffers.some(({ aliasOf }) => aliasOf === buffer.name)) continue;
    // Each buffer has its own source, so that its data stays the same as the kernel is reduced.
    const source = new Random(dataSeed + position);
    const values = contentsFor(source, program, buffer, w * h * d);
    const start = source.pick([0, 1, 3, 16, 21]);
    const data = new HOST_ARRAYS[buffer.element](start + values.length + 40).fill(77);
    data.set(values, start);
    const view = { element: buffer.element, data, start, end: start + values.length };
    views.set(buffer.name, buffer.aliasOf ? views.get(buffer.aliasOf)! : view);
  }
  const float = (): number => (random.chance(0.1) ? random.pick(ODD_FLOATS) : random.fraction() * 6 - 2);
  const scalars = {
    w,
    h,
    d,
    n: w * h * d,
    m: random.pick([1, 2, 3, 5, 8, 16, 17, 32, 40]),
    few: random.between(0, 9),
    near: 2 ** 31 - random.between(1, 80),
    si: random.pick([0, -1, -3, 6, random.word(), random.pick(ODD_INTEGERS)]),
    su: random.pick([0, 3, random.word() >>> 0, 2 ** 32 - 1]),
    sf: Math.fround(float()),
    sd: float(),
  };
  return { threads, scalars, views };
}

/** Makes one thing for each distinct view of the named arguments. */
export function bindViews<T>(
  { views }: Launch<string>,
  names: readonly string[],
  make: (view: View) => T,
): Map<string, T> {
  const used = [...views].filter(([name]) => names.includes(name));
  const made = new Map([...new Set(used.map(([, view]) => view))].map((view) => [view, make(view)]));
  return new Map(used.map(([name, view]) => [name, made.get(view)!]));
}

export function describeLaunch({ threads, scalars, views }: Launch, text: string): string {
  const words = new Set(text.match(/\w+/g));
  const facts = [
    ...Object.entries(scalars).map(([name, value]) => [name, `= ${value}`] as const),
    ...[...views].map(
      ([name, { start, end }]) => [name, `has ${end - start} elements from ${start}`] as const,
    ),
  ].filter(([name]) => words.has(name));
  return [`threads [${threads.join(', ')}]`, ...facts.map((fact) => fact.join(' '))].join('; ');
}
