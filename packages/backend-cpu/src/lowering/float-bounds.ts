import type { OpName, Value } from '@lanewise/core/compiler';
import type { Emitter } from './emitter.js';

type Bounds = readonly [low: number, high: number];

const UNKNOWN: Bounds = [-Infinity, Infinity];

const MAX_OPERATIONS = 200;
/** Far more than any rounding moves a number, as a share of it, and far less than an f32 overflows at. */
const [MARGIN, LARGEST] = [2 ** -20, 2 ** 100];

function corners(a: Bounds, b: Bounds, combine: (x: number, y: number) => number): Bounds {
  const all = a.flatMap((x) => b.map((y) => combine(x, y)));
  const low = Math.min(...all);
  const high = Math.max(...all);
  const slack = (bound: number): number => (Math.abs(bound) + 1) * MARGIN;
  return [low > -LARGEST ? low - slack(low) : -Infinity, high < LARGEST ? high + slack(high) : Infinity];
}

const sum = (a: Bounds, b: Bounds): Bounds => corners(a, b, (x, y) => x + y);
const product = (a: Bounds, b: Bounds): Bounds => corners(a, b, (x, y) => x * y);
const rounded = (a: Bounds): Bounds => sum(a, [-1, 1]);

const RULES: Partial<Record<OpName, (a: Bounds, b: Bounds, c: Bounds) => Bounds>> = {
  add: sum,
  sub: (a, b) => corners(a, b, (x, y) => x - y),
  mul: product,
  fma: (a, b, c) => sum(product(a, b), c),
  div: (a, b) => (b[0] > 0 ? corners(a, b, (x, y) => x / y) : UNKNOWN),
  neg: ([low, high]) => [-high, -low],
  abs: ([low, high]) => [0, Math.max(-low, high)],
  sqrt: ([, high]) => [0, Math.max(1, high)],
  min: (a, b) => [Math.min(a[0], b[0]), Math.min(a[1], b[1])],
  max: (a, b) => [Math.max(a[0], b[0]), Math.max(a[1], b[1])],
  select: (_, a, b) => [Math.min(a[0], b[0]), Math.max(a[1], b[1])],
  toFloat: rounded,
  rounded: (a) => a,
  floor: rounded,
  ceil: rounded,
  trunc: rounded,
  nearest: rounded,
};

/** Whether a float is sure to be NaN or well within an i32, as a mix of pixels or a clamp is. */
export function isModestFloat(emitter: Emitter, float: Value): boolean {
  let left = MAX_OPERATIONS;
  const boundsOf = (value: Value): Bounds => {
    if (value.kind === 'constant') return Number.isNaN(value.value) ? UNKNOWN : [value.value, value.value];
    if (value.type === 'i32') return [emitter.range(value).low, emitter.range(value).high];
    const definition = left-- > 0 ? emitter.definitionOf(value) : undefined;
    const rule = definition && RULES[definition.op];
    return rule?.(...(definition!.args.map(boundsOf) as [Bounds, Bounds, Bounds])) ?? UNKNOWN;
  };
  return boundsOf(float).every((bound) => Math.abs(bound) < 2 ** 30);
}
