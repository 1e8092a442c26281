/**
 * How several terms become one. A layout has a slot for each kind of thing that they can be, and turns any
 * of them into the same list of IR values: for each slot, whether it is the one in use, then its contents.
 */
import type { ScalarType, Value } from '../ir/nodes.js';
import { FALSE, isConstant } from '../ir/values.js';
import { floatTypeOf, toFloat, quotientParts } from './conversions.js';
import type { Emitter } from './emitter.js';
import { bitsOf, int } from './integers.js';
import { asInteger, contains, I32, integer, isUnsigned, joinTypes, type NumberType } from './number-types.js';
import {
  bool,
  identityOf,
  isNumeric,
  isSameTerm,
  optionsOf,
  type Numeric,
  type Option,
  type Range,
  type Single,
  type Term,
} from './terms.js';

/** More kinds of number than this in one choice are blended, as every use would pay for each of them. */
const MAX_NUMBER_OPTIONS = 8;
/** Every cast gives the same for these, whether it sees an integer or a float. */
const CAST_ALIKE = { min: 0, max: 127 };

export type Slot = NumberType | { readonly kind: 'bool' } | { readonly kind: 'fixed'; readonly term: Single };

export interface Layout {
  readonly slots: ReadonlyMap<unknown, Slot>;
  readonly keyOf: (term: Single) => unknown;
}

/** A value that is missing is never read. */
export type Parts = (Value | undefined)[];

/** Gives all numbers one slot. */
export function blendedKey(term: Single): unknown {
  return isNumeric(term) ? 'number' : term.kind === 'bool' ? 'bool' : identityOf(term);
}

export function plainSlot(term: Exclude<Single, Numeric>): Slot {
  return term.kind === 'bool' ? { kind: 'bool' } : { kind: 'fixed', term };
}

function layoutBy(e: Emitter, terms: readonly Single[], keyOf: Layout['keyOf']): Layout {
  const groups = new Map<unknown, Single[]>();
  for (const term of terms) {
    const key = keyOf(term);
    if (!groups.get(key)?.push(term)) groups.set(key, [term]);
  }
  const slotFor = (group: Single[]): Slot => {
    const first = group[0]!;
    if (!isNumeric(first)) return plainSlot(first);
    if (first.kind === 'literal' && group.every((term) => isSameTerm(term, first)))
      return { kind: 'fixed', term: first };
    return joinTypes(group as Numeric[], e.defaultFloat);
  };
  return { slots: new Map([...groups].map(([key, group]) => [key, slotFor(group)])), keyOf };
}

/** Keeps numbers apart wherever a store, a cast or a call could tell their merged type from their own. */
function distinctKey(numbers: readonly Numeric[]): Layout['keyOf'] {
  const ranges = numbers.flatMap((number) =>
    number.kind === 'quotient' ? [number.dividend, number.divisor] : (asInteger(number) ?? []),
  );
  const mixesSigns = ranges.some(isUnsigned) && ranges.some(({ min }) => min < 0);
  const sign = (range: Range): string => (mixesSigns && isUnsigned(range) ? 'u32' : 'i32');
  const firstFloat = numbers.find((number) => number.kind === 'float');
  const hasIntegers = numbers.some(({ kind }) => kind === 'integer') || numbers.every(asInteger);
  return (term) => {
    if (!isNumeric(term)) return blendedKey(term);
    if (term.kind === 'float') return term.precision;
    if (term.kind === 'quotient') return `${sign(term.dividend)}/${sign(term.divisor)}`;
    if (term.kind === 'integer') return sign(term);
    const whole = asInteger(term);
    if (whole && hasIntegers && !Object.is(term.value, -0)) return sign(whole);
    const fits = whole
      ? contains(CAST_ALIKE, whole)
      : firstFloat?.precision === 'f64' || Object.is(Math.fround(term.value), term.value);
    return firstFloat && fits ? firstFloat.precision : identityOf(term);
  };
}

/** `blend` gives all the numbers one type at once. Otherwise that waits for a use that needs it. */
export function layoutOf(e: Emitter, terms: readonly Term[], blend: boolean): Layout {
  const singles = terms.flatMap((term) => optionsOf(term).map((option) => option.term));
  e.spend(singles.length);
  const numbers = singles.filter(isNumeric);
  const distinct = blend ? blendedKey : distinctKey(numbers);
  return layoutBy(
    e,
    singles,
    new Set(numbers.map(distinct)).size > MAX_NUMBER_OPTIONS ? blendedKey : distinct,
  );
}

function contentTypes(e: Emitter, slot: Slot): ScalarType[] {
  switch (slot.kind) {
    case 'fixed':
      return [];
    case 'bool':
      return ['bool'];
    case 'integer':
      return ['i32'];
    case 'quotient':
      return slot.mayBeNegated ? ['i32', 'i32', 'bool'] : ['i32', 'i32'];
    case 'float':
      return [floatTypeOf(e, slot.precision)];
  }
}

export function partTypes(e: Emitter, { slots }: Layout): ScalarType[] {
  return [...slots.values()].flatMap((slot) => [
    ...(slots.size > 1 ? ['bool' as const] : []),
    ...contentTypes(e, slot),
  ]);
}

function contentsOf(e: Emitter, slot: Slot, { when, term }: Option): Value[] {
  if (slot.kind === 'fixed') return [];
  if (term.kind === 'bool') return [term.ir];
  const number = term as Numeric;
  if (slot.kind === 'integer') return [bitsOf(e, asInteger(number)!)];
  if (slot.kind !== 'float') return quotientParts(e, number);
  // An integer that is not in use may have overflowed, and converting it would report that.
  const safe =
    number.kind === 'integer' && contains(number, I32)
      ? integer(e.select(when, number.ir, int(0)), I32)
      : number;
  return [toFloat(e, safe, floatTypeOf(e, slot.precision))];
}

function selectAmong(e: Emitter, conditions: readonly Value[], values: Parts): Value | undefined {
  return values.reduceRight(
    (rest, value, i) => (value && rest ? e.select(conditions[i]!, value, rest) : (value ?? rest)),
    undefined,
  );
}

export function partsOf(e: Emitter, { slots, keyOf }: Layout, term: Term): Parts {
  e.spend(slots.size);
  const bySlot = new Map<unknown, Option[]>();
  for (const option of optionsOf(term)) {
    const key = keyOf(option.term);
    if (!bySlot.get(key)?.push(option)) bySlot.set(key, [option]);
  }
  return [...slots].flatMap(([key, slot]) => {
    const options = bySlot.get(key) ?? [];
    const conditions = options.map(({ when }) => when);
    const contents = options.map((option) => contentsOf(e, slot, option));
    const inUse = slots.size > 1 ? [conditions.reduce((a, b) => e.or(a, b), FALSE)] : [];
    return [
      ...inUse,
      ...contentTypes(e, slot).map((_, i) =>
        selectAmong(
          e,
          conditions,
          contents.map((values) => values[i]),
        ),
      ),
    ];
  });
}

function termIn(slot: Slot, next: () => Value): Single {
  switch (slot.kind) {
    case 'fixed':
      return slot.term;
    case 'bool':
      return bool(next());
    case 'integer':
      return integer(next(), slot);
    case 'quotient':
      return {
        kind: 'quotient',
        dividend: integer(next(), slot.dividend),
        divisor: integer(next(), slot.divisor),
        ...(slot.mayBeNegated && { negated: next() }),
      };
    case 'float':
      return { ...slot, ir: next() };
  }
}

export function assemble({ slots }: Layout, parts: readonly Value[]): Term {
  let read = 0;
  const next = (): Value => parts[read++]!;
  if (slots.size === 1) return termIn(slots.values().next().value!, next);
  const options = [...slots.values()].map((slot) => ({ when: next(), term: termIn(slot, next) }));
  const possible = options.filter(({ when }) => !isConstant(when, 0));
  return possible.length > 1 ? { kind: 'choice', options: possible } : (possible[0] ?? options[0]!).term;
}

/** The term whose condition holds, without a branch. Exactly one does. */
export function choose(e: Emitter, cases: readonly { when: Value; term: Term }[], blend: boolean): Term {
  const possible = cases.filter(({ when }) => !isConstant(when, 0));
  const options = possible.flatMap(({ when, term }) =>
    optionsOf(term).map((inner) => ({ when: e.and(when, inner.when), term: inner.term })),
  );
  if (options.length === 1) return options[0]!.term;
  const all: Term = { kind: 'choice', options };
  const layout = layoutOf(e, [all], blend);
  return assemble(layout, partsOf(e, layout, all) as Value[]);
}
