import { helper, i32, type Helper, type NumberType } from '@lanewise/core';
import { memoized } from '../memoized.js';

export type ReduceOperation = 'sum' | 'mean' | 'product' | 'min' | 'max' | 'argmin' | 'argmax';

export const REDUCIBLE_TYPES = ['f32', 'f64', 'i32', 'u32'] as const;

export type ReducibleType = (typeof REDUCIBLE_TYPES)[number];

/** What has been made of some elements. */
export interface Total {
  value: number;
  /** For `argmin` and `argmax`, the position of the value. For `mean`, the sum again on a smaller scale. */
  extra: number;
}

type Fold = (total: Total, value: number, extra: number) => void;

/** The mean has neither `combine` nor `beats`. */
interface Definition {
  /** The value that changes no total, given a type's least and greatest. */
  readonly identity: (least: number, greatest: number) => number;
  readonly combine?: (a: number, b: number) => number;
  /** For an operation that gives a position: whether `a` is strictly better. */
  readonly beats?: (a: number, b: number) => boolean;
}

export const OPERATIONS: Readonly<Record<ReduceOperation, Definition>> = {
  sum: { identity: () => 0, combine: (a, b) => a + b },
  mean: { identity: () => 0 },
  product: { identity: () => 1, combine: (a, b) => a * b },
  min: { identity: (_, greatest) => greatest, combine: (a, b) => Math.min(a, b) },
  max: { identity: (least) => least, combine: (a, b) => Math.max(a, b) },
  argmin: { identity: (_, greatest) => greatest, beats: (a, b) => a < b || (a !== a && b === b) },
  argmax: { identity: (least) => least, beats: (a, b) => a > b || (a !== a && b === b) },
};

const EXTREMES: Readonly<Record<ReducibleType, readonly [number, number]>> = {
  f32: [-Infinity, Infinity],
  f64: [-Infinity, Infinity],
  i32: [-(2 ** 31), 2 ** 31 - 1],
  u32: [0, 2 ** 32 - 1],
};

export function givesPosition(operation: ReduceOperation): boolean {
  return OPERATIONS[operation].beats !== undefined;
}

/** An operation on one type, for a kernel's `uses`. */
export interface Folding {
  readonly TYPE: NumberType;
  readonly GIVES_POSITION: boolean;
  readonly DIVIDES: boolean;
  /** The type of a total's `extra`. */
  readonly EXTRA: NumberType;
  readonly empty: Helper<() => Total>;
  /** The `extra` of a single element. */
  readonly extraOf: (value: number, position: number) => number;
  readonly fold: Helper<Fold>;
  readonly resultOf: (total: Total, divisor: number) => number;
}

type Steps = Pick<Folding, 'extraOf' | 'fold' | 'resultOf'>;

function combining(TYPE: NumberType, combine: NonNullable<Definition['combine']>): Steps {
  return {
    extraOf: () => 0,
    fold: helper({ uses: { TYPE, combine } }, ({ TYPE, combine }, total: Total, value: number, _: number) => {
      total.value = TYPE(combine(total.value, value));
    }),
    resultOf: ({ value }) => value,
  };
}

function locating(beats: NonNullable<Definition['beats']>): Steps {
  return {
    extraOf: (_, position) => position,
    fold: helper({ uses: { beats } }, ({ beats }, total: Total, value: number, position: number) => {
      const wins = beats(value, total.value) || (position < total.extra && !beats(total.value, value));
      total.value = wins ? value : total.value;
      total.extra = wins ? position : total.extra;
    }),
    resultOf: ({ extra }) => extra,
  };
}

/**
 * The plain sum keeps the smallest numbers, and the shrunken one cannot overflow in fewer than 2¹⁶ elements. Between
 * f32's limit and f64's they agree, so both types can change over at the first.
 */
const AVERAGING: Steps = {
  extraOf: (value) => value * 2 ** -16,
  fold: helper({}, (_, total: Total, value: number, shrunken: number) => {
    total.value += value;
    total.extra += shrunken;
  }),
  resultOf({ value, extra }, divisor) {
    const fits = Math.abs(value) < 2 ** 127;
    return ((fits ? value : extra) / divisor) * (fits ? 1 : 2 ** 16);
  },
};

export const foldingOf = memoized((operation: ReduceOperation, TYPE: NumberType): Folding => {
  const { identity, combine, beats } = OPERATIONS[operation];
  const EXTRA = beats ? i32 : TYPE;
  const empty = helper(
    {
      uses: {
        TYPE,
        EXTRA,
        IDENTITY: identity(...EXTREMES[TYPE.name as ReducibleType]),
        NONE: beats ? 2 ** 31 - 1 : 0,
      },
    },
    ({ TYPE, EXTRA, IDENTITY, NONE }) => ({ value: TYPE(IDENTITY), extra: EXTRA(NONE) }),
  );
  const steps = beats ? locating(beats) : combine ? combining(TYPE, combine) : AVERAGING;
  return { TYPE, GIVES_POSITION: beats !== undefined, DIVIDES: steps === AVERAGING, EXTRA, empty, ...steps };
});
