import { f32, i32, type NumberType } from '@lanewise/core';
import {
  checkFloats,
  checkSameType,
  describeTensor,
  type Node,
  type Operation,
  type TensorElement,
} from '../operation.js';
import { invalid } from '@lanewise/runtime/internal';
import type { Tensor } from '../tensor.js';
import { literalNode } from './sources.js';
import { stopGradientNode } from './views.js';

/** The operands, the result, its gradient, and zeros of the same shape. */
interface Terms {
  readonly a: Tensor;
  readonly b: Tensor;
  readonly y: Tensor;
  readonly dy: Tensor;
  readonly zeros: Tensor;
  /** For a mask, so that a second derivative through it is 0 and no error. */
  readonly fixed: (mask: Tensor) => Tensor;
}

interface Entry {
  /** `compare` takes either type, and gives 0 or 1 as i32. The default takes either, and gives the same. */
  readonly types?: 'f32' | 'i32' | 'compare';
  readonly element: (...values: number[]) => number;
  readonly gradient?: (terms: Terms) => readonly (Tensor | undefined)[];
}

/** Where both sides are equal, each gets half. */
function toWinner({ a, b, dy, fixed }: Terms, wins: 'lt' | 'gt'): Tensor[] {
  return [a[wins](b), b[wins](a)].map((mask) => dy.where(fixed(mask), dy.mul(0.5).where(fixed(a.eq(b)), 0)));
}

/** 1 − a², in a form that keeps its digits near ±1. */
function oneMinusSquare(a: Tensor): Tensor {
  return a.neg().add(1).mul(a.add(1));
}

const ENTRIES = {
  add: { element: (a, b) => a + b, gradient: ({ dy }) => [dy, dy] },
  sub: { element: (a, b) => a - b, gradient: ({ dy }) => [dy, dy.neg()] },
  mul: { element: (a, b) => a * b, gradient: ({ a, b, dy }) => [dy.mul(b), dy.mul(a)] },
  div: {
    types: 'f32',
    element: (a, b) => a / b,
    gradient: ({ b, y, dy }) => [dy.div(b), dy.mul(y).div(b).neg()],
  },
  floorDiv: { types: 'i32', element: (a, b) => Math.floor(a / b) },
  pow: {
    types: 'f32',
    element: (a, b) => a ** b,
    // At a base of 0, both formulas would give NaN where the slope is 0.
    gradient: ({ a, b, y, dy }) => [
      dy.mul(b.mul(a.pow(b.sub(1))).where(b.ne(0), 0)),
      dy.mul(y.mul(a.log()).where(a.ne(0), 0)),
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
  minimum: {
    element: (a, b) => Math.min(a, b),
    gradient: (terms) => toWinner(terms, 'lt'),
  },
  maximum: {
    element: (a, b) => Math.max(a, b),
    gradient: (terms) => toWinner(terms, 'gt'),
  },
  atan2: {
    types: 'f32',
    element: (a, b) => Math.atan2(a, b),
    gradient: ({ a, b, dy }) => {
      const scaled = dy.div(a.square().add(b.square()));
      return [scaled.mul(b), scaled.mul(a).neg()];
    },
  },

  eq: { types: 'compare', element: (a, b) => (a === b ? 1 : 0) },
  ne: { types: 'compare', element: (a, b) => (a !== b ? 1 : 0) },
  lt: { types: 'compare', element: (a, b) => (a < b ? 1 : 0) },
  le: { types: 'compare', element: (a, b) => (a <= b ? 1 : 0) },
  gt: { types: 'compare', element: (a, b) => (a > b ? 1 : 0) },
  ge: { types: 'compare', element: (a, b) => (a >= b ? 1 : 0) },

  neg: { element: (a) => -a, gradient: ({ dy }) => [dy.neg()] },
  abs: { element: (a) => Math.abs(a), gradient: ({ a, dy }) => [dy.mul(a.sign())] },
  sign: { element: (a) => Math.sign(a), gradient: ({ zeros }) => [zeros] },
  square: { element: (a) => a * a, gradient: ({ a, dy }) => [dy.mul(2).mul(a)] },
  relu: { element: (a) => Math.max(a, 0), gradient: ({ y, dy, fixed }) => [dy.where(fixed(y.gt(0)), 0)] },
  sqrt: { types: 'f32', element: (a) => Math.sqrt(a), gradient: ({ y, dy }) => [dy.mul(0.5).div(y)] },
  exp: { types: 'f32', element: (a) => Math.exp(a), gradient: ({ y, dy }) => [dy.mul(y)] },
  log: { types: 'f32', element: (a) => Math.log(a), gradient: ({ a, dy }) => [dy.div(a)] },
  sigmoid: {
    types: 'f32',
    element: (a) => 1 / (1 + Math.exp(-a)),
    gradient: ({ y, dy }) => [dy.mul(y).mul(y.neg().add(1))],
  },
  sin: { types: 'f32', element: (a) => Math.sin(a), gradient: ({ a, dy }) => [dy.mul(a.cos())] },
  cos: { types: 'f32', element: (a) => Math.cos(a), gradient: ({ a, dy }) => [dy.mul(a.sin()).neg()] },
  tan: { types: 'f32', element: (a) => Math.tan(a), gradient: ({ y, dy }) => [dy.mul(y.square().add(1))] },
  asin: {
    types: 'f32',
    element: (a) => Math.asin(a),
    gradient: ({ a, dy }) => [dy.div(oneMinusSquare(a).sqrt())],
  },
  acos: {
    types: 'f32',
    element: (a) => Math.acos(a),
    gradient: ({ a, dy }) => [dy.div(oneMinusSquare(a).sqrt()).neg()],
  },
  atan: { types: 'f32', element: (a) => Math.atan(a), gradient: ({ a, dy }) => [dy.div(a.square().add(1))] },
  sinh: { types: 'f32', element: (a) => Math.sinh(a), gradient: ({ a, dy }) => [dy.mul(a.cosh())] },
  cosh: { types: 'f32', element: (a) => Math.cosh(a), gradient: ({ a, dy }) => [dy.mul(a.sinh())] },
  tanh: { types: 'f32', element: (a) => Math.tanh(a), gradient: ({ y, dy }) => [dy.mul(oneMinusSquare(y))] },
  asinh: { types: 'f32', element: (a) => Math.asinh(a), gradient: ({ y, dy }) => [dy.div(y.cosh())] },
  acosh: { types: 'f32', element: (a) => Math.acosh(a), gradient: ({ y, dy }) => [dy.div(y.sinh())] },
  atanh: {
    types: 'f32',
    element: (a) => Math.atanh(a),
    gradient: ({ a, dy }) => [dy.div(oneMinusSquare(a))],
  },

  /** Fused code converts each result to its node's type. */
  cast: { element: (a) => a },
  where: {
    element: (a, b, condition) => (condition !== 0 ? a : b),
    gradient: ({ y, dy, zeros }) => [dy.where(y.inputs[2]!, 0), zeros.where(y.inputs[2]!, dy), zeros],
  },
} satisfies Record<string, Entry>;

export type ElementwiseName = keyof typeof ENTRIES;

function operationOf(name: string, { element, gradient }: Entry): Operation {
  if (!gradient) return { name, element };
  return {
    name,
    element,
    gradient: ({ inputs: [a, b], output: y, dy, make }) =>
      gradient({
        a: a!,
        b: b!,
        y,
        dy,
        zeros: make(literalNode(name, f32, y.shape, 0)),
        fixed: (mask) => make(stopGradientNode(mask)),
      }),
  };
}

export const ELEMENTWISE = Object.fromEntries(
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

/** The inputs have one shape. */
export function elementwiseNode(
  name: ElementwiseName,
  type: NumberType<TensorElement>,
  inputs: readonly Tensor[],
): Node {
  return { operation: ELEMENTWISE[name], inputs, attributes: undefined, type, shape: inputs[0]!.shape };
}
