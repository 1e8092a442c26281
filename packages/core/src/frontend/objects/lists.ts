/** Elements of array literals and of tables from `uses`, at constant and at variable indices. */
import type { Value } from '../../ir/nodes.js';
import { FALSE, int } from '../../ir/values.js';
import type { Constants } from '../../language/definition.js';
import { bigLiteral } from '../bigints/widths.js';
import { MAX_DISSOLVED_LENGTH } from '../limits.js';
import type { Compilation } from '../paths/compilation.js';
import { choose, slotKey } from '../scalars/layouts.js';
import { knownKey, sourceBits } from '../scalars/numbers.js';
import {
  describeTerm,
  identityOf,
  lacking,
  literal,
  missing,
  optionsOf,
  OUT_OF_BOUNDS,
  type Aggregate,
  type Selection,
  type Single,
  type Table,
  type Term,
} from '../terms/terms.js';
import { loadConstant, probeBounds, toIndex } from './memory.js';

const LITERAL_NAME = 'array literal';

export type List = Table | (Aggregate & { isArray: true });

export function isList(term: Single): term is List {
  return term.kind === 'table' || (term.kind === 'aggregate' && term.isArray);
}

export function lengthOf(list: Table | Aggregate): number {
  return list.kind === 'table' ? list.length : list.fields.size;
}

function itemAt(c: Compilation, list: Table | Aggregate, position: number): Term {
  return list.kind === 'table' ? list.item(position) : c.store.read(list.fields.get(String(position))!)!;
}

function itemsOf(c: Compilation, list: Table | Aggregate): Term[] {
  c.spend(lengthOf(list) >> 3);
  return Array.from({ length: lengthOf(list) }, (_, position) => itemAt(c, list, position));
}

function checkDissolved(c: Compilation, length: number): void {
  if (length > MAX_DISSOLVED_LENGTH) {
    throw c.tooLarge(
      `This index chooses among ${length} values that are not all constant numbers, and the limit is ${MAX_DISSOLVED_LENGTH}. Use local(type, length), or a flat table of numbers.`,
    );
  }
}

/** For each position, whether the index is there. */
function positionTests(c: Compilation, index: Value, length: number): Value[] {
  checkDissolved(c, length);
  return Array.from({ length }, (_, position) => c.op('eq', index, int(position)));
}

/** The item at a variable index. Constant numbers become a table, and anything else a chain of selects. */
export function selectItem(c: Compilation, selection: Selection): Term {
  const { name, index, items } = selection;
  if (items.length === 0) return OUT_OF_BOUNDS;
  if (items.every((item) => item.kind === 'literal')) {
    return loadConstant(
      c,
      items.map(identityOf).join(),
      name,
      { values: items.map(({ value }) => value) },
      index,
    );
  }
  const known = items.map(identityOf);
  if (known.every((value) => typeof value === 'bigint'))
    return loadConstant(c, `${known.join()}n`, name, { element: 'bigint', values: known }, index);
  const cases = positionTests(c, index, items.length).map((when, position) => ({
    when,
    term: items[position]!,
  }));
  const probe = probeBounds(c, name, items.length, index);
  const options = items.flatMap(optionsOf);
  const zero = [literal(0), bigLiteral(0n)].find((one) =>
    options.every(({ term }) => slotKey(term) === slotKey(one)),
  );
  if (!zero) c.itemProbes.add(sourceBits(c, probe)!);
  const inside = cases.reduce<Value>((found, { when }) => c.or(found, when), FALSE);
  cases.push({ when: c.not(inside), term: zero ?? OUT_OF_BOUNDS });
  const chosen = choose(c, cases, false);
  if (chosen.kind === 'number' || chosen.kind === 'bigint') {
    const isUndefined = c.or(probe.isUndefined, chosen.isUndefined);
    return { ...chosen, isUndefined };
  }
  const isConstantData = items.every(({ kind }) => kind === 'table' || kind === 'namespace');
  return chosen.kind === 'choice' && isConstantData ? { ...chosen, selection } : chosen;
}

/** `rows[i][j]` is one load from the rows laid end to end, if they are all alike. */
export function loadFromRows(
  c: Compilation,
  { name, index: row, items }: Selection,
  key: Term,
): Term | undefined {
  const rows = items.flatMap((item) => (item.kind === 'table' && item.numbers ? [item.numbers] : []));
  const { element, values: { length } = [] } = rows[0] ?? {};
  const areAlike = rows.every((other) => other.element === element && other.values.length === length);
  if (rows.length < items.length || !areAlike || length === 0) return undefined;
  const column = toIndex(c, key, int(length));
  const flat = c.op('add', c.op('mul', row, int(length)), column);
  const index = c.select(
    c.and(c.op('ltU', row, int(rows.length)), c.op('ltU', column, int(length))),
    flat,
    int(-1),
  );
  const numbers = c.root
    .at('rows', ...rows)
    .own(
      () => ({ element, values: Array<unknown>().concat(...rows.map(({ values }) => values)) }) as Constants,
    );
  return loadConstant(c, numbers, name, numbers, index);
}

export function noArrayMember(name: string): Term {
  return lacking(
    name in [] ? [] : Int32Array.prototype,
    name,
    `Arrays in a kernel have only \`length\` and their elements, not \`${name}\`. Write a for loop, and pass an offset in place of a part of an array.`,
  );
}

export function readItem(c: Compilation, list: List, key: Term): Term {
  const length = lengthOf(list);
  if (key.kind === 'string' && !/^(0|[1-9]\d{0,8})$/.test(key.value)) {
    return key.value === 'length' ? literal(length) : noArrayMember(key.value);
  }
  const index = key.kind === 'string' ? int(Number(key.value)) : toIndex(c, key, int(length));
  if (index.kind === 'constant') {
    const position = index.value;
    const isInside = position >= 0 && position < length;
    return isInside
      ? itemAt(c, list, position)
      : missing(
          `Index ${knownKey(c, key) ?? position} is outside ${describeTerm(list)}, whose length is ${length}.`,
        );
  }
  if (list.kind === 'table' && list.numbers && length > 0)
    return loadConstant(c, list, list.name, list.numbers, index);
  if (list.kind === 'table') checkDissolved(c, length);
  return selectItem(c, {
    name: list.kind === 'table' ? list.name : LITERAL_NAME,
    index,
    items: itemsOf(c, list),
  });
}

export function writeAtVariable(c: Compilation, list: Aggregate, index: Value, term: Term): void {
  const tests = positionTests(c, index, lengthOf(list));
  if (tests.length > 0) probeBounds(c, LITERAL_NAME, tests.length, index);
  tests.forEach((when, position) => {
    const kept = { when: c.not(when), term: itemAt(c, list, position) };
    c.store.write(list.fields.get(String(position))!, choose(c, [{ when, term }, kept], true));
  });
}
