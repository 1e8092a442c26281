/** Reading and writing the parts of objects and arrays. */
import type { Value } from '../ir/nodes.js';
import { FALSE } from '../ir/values.js';
import type { Compilation } from './compilation.js';
import { distribute } from './flow.js';
import { compareIntegers } from './integers.js';
import { choose } from './layouts.js';
import { MAX_DISSOLVED_LENGTH } from './limits.js';
import { load, loadConstant, probeBounds, store, toIndex } from './memory.js';
import { constantOf, integerConstant } from './number-types.js';
import { noSuchKey } from './primitives.js';
import type { Site } from './sites.js';
import {
  describeTerm,
  identityOf,
  isNumeric,
  literal,
  mismatch,
  missing,
  optionsOf,
  OUT_OF_BOUNDS,
  UNDEFINED,
  type Aggregate,
  type Integer,
  type Single,
  type Table,
  type Term,
} from './terms.js';

const LITERAL_NAME = 'array literal';

export function textKey(value: string): Term {
  return { kind: 'string', value };
}

/** The object that belongs at a site. It has no values until they are written. */
export function aggregateAt(site: Site, isArray: boolean, keys: readonly string[]): Aggregate {
  return site.at(isArray ? keys.length : JSON.stringify(keys)).own((own): Aggregate => {
    return {
      kind: 'aggregate',
      isArray,
      fields: new Map(keys.map((name) => [name, { name }])),
      site: own,
      isCopy: false,
    };
  });
}

export function createObject(
  c: Compilation,
  site: Site,
  fields: ReadonlyMap<string, Term>,
  isArray = false,
): Aggregate {
  const aggregate = aggregateAt(site, isArray, [...fields.keys()]);
  c.spend(fields.size);
  for (const [key, cell] of aggregate.fields) c.store.write(cell, fields.get(key)!);
  return aggregate;
}

export function createArray(c: Compilation, site: Site, items: readonly Term[]): Aggregate {
  return createObject(c, site, new Map(items.map((item, index) => [String(index), item])), true);
}

/** The name of a field, if it is known while compiling. */
export function knownKey(key: Term): string | undefined {
  return key.kind === 'string' ? key.value : isNumeric(key) ? constantOf(key)?.toString() : undefined;
}

function isList(term: Single): term is Table | (Aggregate & { isArray: true }) {
  return term.kind === 'table' || (term.kind === 'aggregate' && term.isArray);
}

function lengthOf(list: Table | Aggregate): number {
  return list.kind === 'table' ? list.length : list.fields.size;
}

function itemsOf(c: Compilation, list: Table | Aggregate): Term[] {
  const length = lengthOf(list);
  if (length > MAX_DISSOLVED_LENGTH) {
    throw c.tooLarge(
      `This needs each of ${length} elements as a value of its own, and the limit is ${MAX_DISSOLVED_LENGTH}. Use local(type, length), or a flat table of numbers.`,
    );
  }
  c.spend(length);
  return Array.from({ length }, (_, i) =>
    list.kind === 'table' ? list.item(i) : c.store.read(list.fields.get(String(i))!)!,
  );
}

function isAt(c: Compilation, index: Integer, position: number): Value {
  return position < index.min || position > index.max
    ? FALSE
    : compareIntegers(c, 'eq', index, integerConstant(position));
}

function readAtVariable(c: Compilation, list: Table | Aggregate, index: Integer): Term {
  if (lengthOf(list) === 0) return OUT_OF_BOUNDS;
  if (list.kind === 'table' && list.numbers) return loadConstant(c, list, list.name, list.numbers, index);
  if (list.kind === 'aggregate') {
    const terms = [...list.fields.values()].map((cell) => c.store.read(cell)!);
    c.spend(terms.length >> 3);
    if (terms.every((term) => term.kind === 'literal')) {
      return loadConstant(
        c,
        terms.map(identityOf).join(),
        LITERAL_NAME,
        { values: terms.map(({ value }) => value) },
        index,
      );
    }
  }
  const cases = itemsOf(c, list).map((term, position) => ({ when: isAt(c, index, position), term }));
  if (index.min >= 0 && index.max < cases.length) return choose(c, cases, false);
  probeBounds(c, list.kind === 'table' ? list.name : LITERAL_NAME, cases.length, index);
  const outside = c.not(cases.reduce<Value>((inside, { when }) => c.or(inside, when), FALSE));
  const holdsNumbers = cases.every(({ term }) => optionsOf(term).every((option) => isNumeric(option.term)));
  return choose(c, [...cases, { when: outside, term: holdsNumbers ? literal(0) : OUT_OF_BOUNDS }], false);
}

function noArrayMember(name: string): Term {
  return missing(
    `Arrays in a kernel have only \`length\` and their elements, not \`${name}\`. Write a for loop, and pass an offset in place of a part of an array.`,
  );
}

function readList(c: Compilation, list: Table | Aggregate, key: Term): Term {
  const length = lengthOf(list);
  if (key.kind === 'string' && !/^(0|[1-9]\d*)$/.test(key.value))
    return key.value === 'length' ? literal(length) : noArrayMember(key.value);
  const index = key.kind === 'string' ? integerConstant(Number(key.value)) : toIndex(c, key);
  const position = constantOf(index);
  if (position === undefined) return readAtVariable(c, list, index);
  if (position < 0 || position >= length)
    return missing(`Index ${position} is outside ${describeTerm(list)}, whose length is ${length}.`);
  return list.kind === 'table' ? list.item(position) : c.store.read(list.fields.get(String(position))!)!;
}

function fieldName(c: Compilation, key: Term): string {
  const name = knownKey(key);
  if (name !== undefined) return name;
  throw c.invalid('The name of a field must be a constant. Use an array to choose by a number.');
}

function isChoiceOfNames(key: Term): boolean {
  return key.kind === 'choice' && key.options.some(({ term }) => term.kind === 'string');
}

function readSingle(c: Compilation, owner: Single, key: Term): Term {
  if (owner.kind === 'outOfBounds') return owner;
  if (isList(owner)) return readList(c, owner, key);
  if (owner.kind === 'memory') {
    if (key.kind !== 'string') return load(c, owner.array, toIndex(c, key));
    return key.value === 'length' ? owner.length : noArrayMember(key.value);
  }
  if (owner.kind === 'namespace') return owner.get(fieldName(c, key));
  if (owner.kind === 'primitive' && owner.element && knownKey(key) === 'name') return textKey(owner.element);
  if (owner.kind !== 'aggregate')
    throw c.invalid(mismatch('an object or an array', owner, 'Only those have parts in a kernel.'));
  const name = fieldName(c, key);
  const cell = owner.fields.get(name);
  return cell ? c.store.read(cell)! : noSuchKey('the object', name, [...owner.fields.keys()]);
}

export function readMember(c: Compilation, owner: Term, key: Term): Term {
  if (isChoiceOfNames(key)) return distribute(c, key, (name) => readMember(c, owner, name));
  return distribute(c, owner, (option) => readSingle(c, option, key));
}

function writeField(c: Compilation, owner: Aggregate, key: Term, term: Term): void {
  if (owner.isCopy) {
    throw c.invalid(
      'A loop hands this object on under two names, and a change through one would not show through the other. Assign a copy, as in best = { ...candidate }.',
    );
  }
  const index = owner.isArray && key.kind !== 'string' ? toIndex(c, key) : undefined;
  if (index && constantOf(index) === undefined) {
    const items = itemsOf(c, owner);
    probeBounds(c, LITERAL_NAME, items.length, index);
    items.forEach((old, position) => {
      const when = isAt(c, index, position);
      c.store.write(
        owner.fields.get(String(position))!,
        choose(
          c,
          [
            { when, term },
            { when: c.not(when), term: old },
          ],
          true,
        ),
      );
    });
    return;
  }
  const name = fieldName(c, key);
  const cell = owner.fields.get(name);
  if (!cell)
    throw c.invalid(
      `A literal cannot grow, and this one has no \`${name}\`. Give it a first value where the literal is written.`,
    );
  c.store.write(cell, term);
}

export function writeMember(c: Compilation, owner: Term, key: Term, term: Term): void {
  if (isChoiceOfNames(key)) {
    distribute(c, key, (name) => (writeMember(c, owner, name, term), UNDEFINED));
    return;
  }
  distribute(c, owner, (option) => {
    if (option.kind === 'memory') store(c, option, toIndex(c, key), term);
    else if (option.kind === 'aggregate') writeField(c, option, key, term);
    else if (option.kind !== 'outOfBounds') {
      const advice =
        option.kind === 'table' || option.kind === 'namespace'
          ? 'It is constant: copy what you need into a variable or a local array.'
          : '';
      throw c.invalid(mismatch('an array or an object that can be written', option, advice));
    }
    return UNDEFINED;
  });
}

/** The length of something that can be iterated. */
export function iterableLength(c: Compilation, term: Term): Term {
  for (const { term: option } of optionsOf(term)) {
    if (option.kind !== 'memory' && option.kind !== 'outOfBounds' && !isList(option))
      throw c.invalid(mismatch('an array', option));
  }
  const lengths = optionsOf(term).flatMap(({ term: option }) =>
    isList(option) ? [lengthOf(option)] : option.kind === 'memory' ? [NaN] : [],
  );
  return lengths.length > 0 && lengths.every((length) => length === lengths[0])
    ? literal(lengths[0]!)
    : readMember(c, term, textKey('length'));
}

/** The elements from `start` on, for a spread or a rest. */
export function spreadItems(c: Compilation, term: Term, start = 0): Term[] {
  const length = iterableLength(c, term);
  if (length.kind !== 'literal')
    throw c.invalid('Only an array of constant length can be spread. Write a for loop.');
  if (length.value > MAX_DISSOLVED_LENGTH) {
    throw c.tooLarge(
      `This spreads ${length.value} elements, and the limit is ${MAX_DISSOLVED_LENGTH}. Write a for loop.`,
    );
  }
  return Array.from({ length: Math.max(length.value - start, 0) }, (_, i) =>
    readMember(c, term, literal(start + i)),
  );
}

/** The fields of an object, for a spread or a rest. */
export function spreadFields(c: Compilation, term: Term): Map<string, Term> {
  const [keys = [], ...others] = optionsOf(term).flatMap(({ term: option }) => {
    if (option.kind === 'outOfBounds') return [];
    if (option.kind === 'aggregate' || option.kind === 'namespace')
      return [option.kind === 'namespace' ? option.keys : [...option.fields.keys()]];
    throw c.invalid(mismatch('an object to spread', option));
  });
  if (others.some((other) => other.length !== keys.length || other.some((key) => !keys.includes(key)))) {
    throw c.invalid(
      'This object has different fields on different paths, so it cannot be spread. Name the fields to copy.',
    );
  }
  return new Map(keys.map((key) => [key, readMember(c, term, textKey(key))]));
}
