/**
 * How several terms become one. A layout has a slot for each kind of thing that they can be, and turns any
 * of them into the same list of IR values: for each slot, whether it is the one in use, then its contents.
 */
import type { ScalarType, Value } from '../../ir/nodes.js';
import { FALSE, isConstant } from '../../ir/values.js';
import { bigIn, bigParts, bigPartTypes, joinBigs, type BigSlot } from '../bigints/widths.js';
import type { Emitter } from '../draft/emitter.js';
import {
  bool,
  fromPrimitive,
  identityOf,
  isNumeric,
  isSameTerm,
  optionsOf,
  type Big,
  type Numeric,
  type Option,
  type Single,
  type Term,
} from '../terms/terms.js';
import { doubleOf, joinNumbers, wrapsInCasts, type NumberSlot } from './numbers.js';

export type Slot =
  | NumberSlot
  | BigSlot
  | { readonly kind: 'bool' }
  | { readonly kind: 'fixed'; readonly term: Single };

export interface Layout {
  readonly slots: ReadonlyMap<unknown, Slot>;
}

/** A value that is missing is never read. */
export type Parts = (Value | undefined)[];

/** Numbers share one slot, and so do bigints and booleans. */
export function slotKey(term: Single): unknown {
  if (term.kind === 'string') return identityOf(fromPrimitive(term.value));
  return isNumeric(term)
    ? 'number'
    : term.kind === 'bool' || term.kind === 'bigint'
      ? term.kind
      : identityOf(term);
}

export function plainSlot(term: Exclude<Single, Numeric | Big>): Slot {
  if (term.kind === 'string') return { kind: 'fixed', term: fromPrimitive(term.value) };
  return term.kind === 'bool' ? { kind: 'bool' } : { kind: 'fixed', term };
}

/** `blend` is as for `joinNumbers`. */
export function layoutOf(e: Emitter, terms: readonly Term[], blend: boolean): Layout {
  const singles = terms.flatMap((term) => optionsOf(term).map((option) => option.term));
  e.spend(singles.length);
  const groups = new Map<unknown, Single[]>();
  for (const term of singles) {
    const key = slotKey(term);
    if (!groups.get(key)?.push(term)) groups.set(key, [term]);
  }
  const slotFor = (group: Single[]): Slot => {
    const first = group[0]!;
    if (first.kind === 'bigint') return joinBigs(group as Big[]);
    if (!isNumeric(first)) return plainSlot(first);
    if (first.kind === 'literal' && group.every((term) => isSameTerm(term, first)))
      return { kind: 'fixed', term: first };
    return joinNumbers(group as Numeric[], blend);
  };
  return { slots: new Map([...groups].map(([key, group]) => [key, slotFor(group)])) };
}

function contentTypes(slot: Slot): ScalarType[] {
  if (slot.kind === 'bigint') return bigPartTypes(slot);
  if (slot.kind !== 'number') return slot.kind === 'bool' ? ['bool'] : [];
  const flags = Number(slot.isInteger === 'varies') + Number(slot.mayBeUndefined);
  return ['f64', ...Array<ScalarType>(flags).fill('bool')];
}

export function partTypes({ slots }: Layout): ScalarType[] {
  return [...slots.values()].flatMap((slot) => [
    ...(slots.size > 1 ? ['bool' as const] : []),
    ...contentTypes(slot),
  ]);
}

function contentsOf(e: Emitter, slot: Slot, { term }: Option): Value[] {
  if (slot.kind === 'bigint') return bigParts(e, slot, term as Big);
  if (slot.kind !== 'number') return term.kind === 'bool' ? [term.ir] : [];
  const number = term as Numeric;
  return [
    doubleOf(e, number),
    ...(slot.isInteger === 'varies' ? [wrapsInCasts(number)] : []),
    ...(slot.mayBeUndefined ? [number.kind === 'number' ? number.isUndefined : FALSE] : []),
  ];
}

function selectAmong(e: Emitter, conditions: readonly Value[], values: Parts): Value | undefined {
  return values.reduceRight(
    (rest, value, i) => (value && rest ? e.select(conditions[i]!, value, rest) : (value ?? rest)),
    undefined,
  );
}

export function partsOf(e: Emitter, { slots }: Layout, term: Term): Parts {
  e.spend(slots.size);
  const bySlot = new Map<unknown, Option[]>();
  for (const option of optionsOf(term)) {
    const key = slotKey(option.term);
    if (!bySlot.get(key)?.push(option)) bySlot.set(key, [option]);
  }
  return [...slots].flatMap(([key, slot]) => {
    const options = bySlot.get(key) ?? [];
    const conditions = options.map(({ when }) => when);
    const contents = options.map((option) => contentsOf(e, slot, option));
    const inUse = slots.size > 1 ? [conditions.reduce((a, b) => e.or(a, b), FALSE)] : [];
    return [
      ...inUse,
      ...contentTypes(slot).map((_, i) =>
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
    case 'bigint':
      return bigIn(slot, next);
    case 'number':
      return {
        kind: 'number',
        ir: next(),
        isInteger: slot.isInteger === 'varies' ? next() : bool(slot.isInteger).ir,
        reading: slot.reading,
        integerLiterals: slot.integerLiterals,
        isUndefined: slot.mayBeUndefined ? next() : FALSE,
      };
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
