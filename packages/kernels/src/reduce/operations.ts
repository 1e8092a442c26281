import { helper, type Helper, type NumberType } from '@lanewise/core';
import { memoized } from '../memoized.js';

export type ReduceOperation = 'sum' | 'product' | 'min' | 'max' | 'argmin' | 'argmax';

export const REDUCIBLE_TYPES = ['f32', 'i32', 'u32'] as const;

/** What has been made of some elements. Only `argmin` and `argmax` use the position. */
export interface Total {
  value: number;
  position: number;
}

type Fold = (total: Total, value: number, position: number) => void;

interface Definition {
  /** The value that changes no total, given a type's least and greatest. */
  readonly identity: (least: number, greatest: number) => number;
  readonly combine?: (a: number, b: number) => number;
  /** For an operation that gives a position: whether `a` is strictly better. */
  readonly beats?: (a: number, b: number) => boolean;
}

export const OPERATIONS: Readonly<Record<ReduceOperation, Definition>> = {
  sum: { identity: () => 0, combine: (a, b) => a + b },
  product: { identity: () => 1, combine: (a, b) => a * b },
  min: { identity: (_, greatest) => greatest, combine: (a, b) => Math.min(a, b) },
  max: { identity: (least) => least, combine: (a, b) => Math.max(a, b) },
  argmin: { identity: (_, greatest) => greatest, beats: (a, b) => a < b || (a !== a && b === b) },
  argmax: { identity: (least) => least, beats: (a, b) => a > b || (a !== a && b === b) },
};

const EXTREMES: Readonly<Record<string, readonly [number, number]>> = {
  f32: [-Infinity, Infinity],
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
  readonly empty: Helper<() => Total>;
  readonly fold: Helper<Fold>;
}

export const foldingOf = memoized((operation: ReduceOperation, TYPE: NumberType): Folding => {
  const { identity, combine, beats } = OPERATIONS[operation];
  const empty = helper(
    { uses: { TYPE, IDENTITY: identity(...EXTREMES[TYPE.name]!) } },
    ({ TYPE, IDENTITY }) => ({
      value: TYPE(IDENTITY),
      position: 2 ** 31 - 1,
    }),
  );
  const fold = beats
    ? helper({ uses: { beats } }, ({ beats }, total: Total, value: number, position: number) => {
        const wins = beats(value, total.value) || (position < total.position && !beats(total.value, value));
        total.value = wins ? value : total.value;
        total.position = wins ? position : total.position;
      })
    : helper(
        { uses: { TYPE, combine: combine! } },
        ({ TYPE, combine }, total: Total, value: number, _position: number) => {
          total.value = TYPE(combine(total.value, value));
        },
      );
  return { TYPE, GIVES_POSITION: beats !== undefined, empty, fold };
});
