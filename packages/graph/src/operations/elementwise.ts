import { f32, helper, i32, type Helper, type NumberType } from '@lanewise/core';
import { invalid } from '@lanewise/runtime/checks';
import {
  checkFloats,
  checkSameType,
  describeTensor,
  type Node,
  type Operation,
  type TensorElement,
} from '../tensor/operation.js';
import type { Tensor } from '../tensor/tensor.js';
import { literalNode } from './sources.js';

/** The operands, the result and its gradient. */
interface Terms {
  readonly a: Tensor;
  readonly b: Tensor;
  readonly y: Tensor;
  readonly dy: Tensor;
  /** Gives zeros of the same shape. */
  readonly zeros: () => Tensor;
}

interface Entry extends Pick<Operation, 'isPrivate' | 'absorbing'> {
  /** `compare` takes either type, and gives 0 or 1 as i32. The default takes either, and gives the same. */
  readonly types?: 'f32' | 'i32' | 'compare';
  readonly element: ((...values: number[]) => number) | Helper;
  /** It applies a slope to `dy` with `times` or `over`, and never with `mul` or `div`. */
  readonly gradient?: (terms: Terms) => readonly (Tensor | undefined)[];
}

function ofProduct({ a, b, dy }: Terms): Tensor[] {
  return [dy.times(b), dy.times(a)];
}

function ofQuotient({ b, y, dy }: Terms): Tensor[] {
  return [dy.over(b), dy.times(y).over(b).neg()];
}

function toGreater(a: Tensor, b: Tensor, dy: Tensor): Tensor[] {
  return [a.shareOfMaximum(b), b.shareOfMaximum(a)].map((share) => dy.times(share.fixed()));
}

/** At the edge of a domain that starts at 0, the slope at -0 is that at 0. */
function unsigned(a: Tensor): Tensor {
  return a.add(0);
}

const ENTRIES = {
  add: { element: (a, b) => a + b, gradient: ({ dy }) => [dy, dy] },
  sub: { element: (a, b) => a - b, gradient: ({ dy }) => [dy, dy.neg()] },
  mul: {
    element: (a, b) => a * b,
    gradient: ofProduct,
    absorbing: (): Pick<Node, 'operation'> => ({ operation: ELEMENTWISE.times }),
  },
  div: {
    types: 'f32',
    element: (a, b) => a / b,
    gradient: ofQuotient,
    absorbing: (): Pick<Node, 'operation'> => ({ operation: ELEMENTWISE.over }),
  },
  floorDiv: { types: 'i32', element: (a, b) => Math.floor(a / b) },
  pow: {
    types: 'f32',
    element: (a, b) => a ** b,
    // 0 ** b jumps at b = 0, and is flat on both sides.
    gradient: ({ a, b, y, dy }) => [
      dy.times(b.times(a.pow(b.sub(1)))),
      dy.times(y.times(a.log()).where(a.ne(0).add(b.ne(0)).fixed(), 0)),
    ],
  },
  integerPow: {
    element: (a, b) => {
      let power = b >= 0 || a === 1 || a === -1 ? 1 : 0;
      for (let bits = b, factor = a; bits !== 0; bits = (bits >>> 1) | 0, factor = Math.imul(factor, factor))
        if (bits & 1) power = Math.imul(power, factor);
      return power;
    },
  },
  minimum: { element: (a, b) => Math.min(a, b), gradient: ({ a, b, dy }) => toGreater(a.neg(), b.neg(), dy) },
  maximum: { element: (a, b) => Math.max(a, b), gradient: ({ a, b, dy }) => toGreater(a, b, dy) },
  atan2: {
    types: 'f32',
    element: (a, b) => Math.atan2(a, b),
    gradient: ({ a, b, dy }): Tensor[] => {
      const radius = a.hypot(b);
      return [b, a.neg()].map((side) => dy.times(side.over(radius)).over(radius));
    },
  },

  eq: { types: 'compare', element: (a, b) => (a === b ? 1 : 0) },
  ne: { types: 'compare', element: (a, b) => (a !== b ? 1 : 0) },
  lt: { types: 'compare', element: (a, b) => (a < b ? 1 : 0) },
  le: { types: 'compare', element: (a, b) => (a <= b ? 1 : 0) },
  gt: { types: 'compare', element: (a, b) => (a > b ? 1 : 0) },
  ge: { types: 'compare', element: (a, b) => (a >= b ? 1 : 0) },

  neg: { element: (a) => -a, gradient: ({ dy }) => [dy.neg()] },
  abs: { element: (a) => Math.abs(a), gradient: ({ a, dy }) => [dy.times(a.sign().fixed())] },
  sign: { element: (a) => Math.sign(a), gradient: ({ zeros }) => [zeros()] },
  square: { element: (a) => a * a, gradient: ({ a, dy }) => [dy.times(a).mul(2)] },
  relu: { element: (a) => Math.max(a, 0), gradient: ({ y, dy }) => [dy.times(y.sign().fixed())] },
  sqrt: {
    types: 'f32',
    element: (a) => Math.sqrt(a),
    gradient: ({ y, dy }) => [dy.over(unsigned(y).mul(2))],
  },
  exp: { types: 'f32', element: (a) => Math.exp(a), gradient: ({ y, dy }) => [dy.times(y)] },
  log: { types: 'f32', element: (a) => Math.log(a), gradient: ({ a, dy }) => [dy.over(unsigned(a))] },
  sigmoid: {
    types: 'f32',
    element: (a) => 1 / (1 + Math.exp(-a)),
    gradient: ({ a, dy }) => [dy.times(a.sigmoidSlope())],
  },
  sin: { types: 'f32', element: (a) => Math.sin(a), gradient: ({ a, dy }) => [dy.times(a.cos())] },
  cos: { types: 'f32', element: (a) => Math.cos(a), gradient: ({ a, dy }) => [dy.times(a.sin().neg())] },
  tan: { types: 'f32', element: (a) => Math.tan(a), gradient: ({ y, dy }) => [dy.times(y.square().add(1))] },
  asin: {
    types: 'f32',
    element: (a) => Math.asin(a),
    gradient: ({ a, dy }) => [dy.over(a.oneMinusSquare().sqrt())],
  },
  acos: {
    types: 'f32',
    element: (a) => Math.acos(a),
    gradient: ({ a, dy }) => [dy.over(a.oneMinusSquare().sqrt()).neg()],
  },
  atan: {
    types: 'f32',
    element: (a) => Math.atan(a),
    gradient: ({ a, dy }): Tensor[] => {
      const radius = a.hypot(1);
      return [dy.over(radius).over(radius)];
    },
  },
  sinh: { types: 'f32', element: (a) => Math.sinh(a), gradient: ({ a, dy }) => [dy.times(a.cosh())] },
  cosh: { types: 'f32', element: (a) => Math.cosh(a), gradient: ({ a, dy }) => [dy.times(a.sinh())] },
  tanh: {
    types: 'f32',
    element: (a) => Math.tanh(a),
    gradient: ({ a, dy }) => [dy.times(a.mul(2).sigmoidSlope().mul(4))],
  },
  asinh: {
    types: 'f32',
    element: (a) => Math.asinh(a),
    gradient: ({ a, dy }) => [dy.over(a.hypot(1))],
  },
  acosh: {
    types: 'f32',
    element: (a) => Math.acosh(a),
    gradient: ({ a, dy }) => [dy.over(a.sub(1).sqrt().mul(a.add(1).sqrt()))],
  },
  atanh: {
    types: 'f32',
    element: (a) => Math.atanh(a),
    gradient: ({ a, dy }) => [dy.over(a.oneMinusSquare())],
  },

  /** Fused code converts each result to its node's type. */
  cast: { element: (a) => a },
  where: {
    element: (a, b, condition) => (condition !== 0 ? a : b),
    gradient: ({ y, dy, zeros }) => {
      const condition = y.inputs[2]!.fixed();
      return [dy.where(condition, 0), zeros().where(condition, dy), zeros()];
    },
  },

  times: { isPrivate: true, element: (a, b) => (a === 0 || b === 0 ? 0 : a * b), gradient: ofProduct },
  over: {
    isPrivate: true,
    element: (a, b) => (a === 0 || Math.abs(b) === Infinity ? 0 : a / b),
    gradient: ofQuotient,
  },
  hypot: {
    isPrivate: true,
    // Unlike `Math.hypot`, it is no slower on zeros, of which gradients have many.
    element: (a, b) => {
      const size = Math.abs(a) + Math.abs(b);
      const [isLarge, isSmall] = [size > 2 ** 60, size < 2 ** -50];
      const zoom = isLarge ? 2 ** -70 : isSmall ? 2 ** 100 : 1;
      const [x, y] = [a * zoom, b * zoom];
      return Math.sqrt(x * x + y * y) * (isLarge ? 2 ** 70 : isSmall ? 2 ** -100 : 1);
    },
    gradient: ({ a, b, y, dy }) => [dy.times(a.over(y)), dy.times(b.over(y))],
  },
  /** A power of two from 2⁻¹⁰⁰ to 2¹⁰⁰ that brings a magnitude near 1. */
  zoom: {
    isPrivate: true,
    element: helper({}, ({ bitcast, f32, i32 }, a: number) => {
      const exponent = (bitcast(i32, a) >> 23) & 255;
      return bitcast(f32, (254 - Math.min(Math.max(exponent, 27), 227)) << 23);
    }),
  },
  /** Where both sides are equal, each gets half. The slope at a NaN is NaN. */
  shareOfMaximum: { isPrivate: true, element: (a, b) => (a !== a ? a : a > b ? 1 : a === b ? 0.5 : 0) },
  /** In a form that keeps its digits near ±1. */
  oneMinusSquare: {
    isPrivate: true,
    element: (a) => (1 - a) * (1 + a),
    gradient: ({ a, dy }) => [dy.times(a).mul(-2)],
  },
  /** From the argument, since y (1 − y) has no digits left where y rounds to 1. */
  sigmoidSlope: {
    isPrivate: true,
    element: (a) => {
      const tail = Math.exp(-Math.abs(a));
      return tail / ((1 + tail) * (1 + tail));
    },
    gradient: ({ a, y, dy }) => [dy.times(y.mul(a.mul(-0.5).tanh()))],
  },
} satisfies Record<string, Entry>;

export type ElementwiseName = keyof typeof ENTRIES;

function operationOf(name: string, { types: _, gradient, ...shared }: Entry): Operation {
  if (!gradient) return { name, ...shared };
  return {
    name,
    ...shared,
    gradient: ({ inputs: [a, b], output: y, dy, make }) =>
      gradient({ a: a!, b: b!, y, dy, zeros: () => make(literalNode(name, f32, y.shape, 0)) }),
  };
}

export const ELEMENTWISE: Readonly<Record<ElementwiseName, Operation>> = Object.fromEntries(
  Object.entries(ENTRIES).map(([name, entry]) => [name, operationOf(name, entry)]),
) as Readonly<Record<ElementwiseName, Operation>>;

/** Checks the types of the operands as the user gave them, and gives that of the result. */
export function resultType(name: ElementwiseName, a: Tensor, b = a): NumberType<TensorElement> {
  const { types }: Entry = ENTRIES[name];
  checkSameType(name, a, b);
  if (types === 'f32') checkFloats(name, ...new Set([a, b]));
  if (types === 'i32' && a.type.name !== 'i32')
    throw invalid(`${name}() needs i32, but got ${describeTensor(a)}.`);
  return types === 'compare' ? i32 : a.type;
}
