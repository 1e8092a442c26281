/** Reading and writing the parts of objects and arrays. */
import { int } from '../../ir/values.js';
import { MAX_DISSOLVED_LENGTH, MAX_NESTING } from '../limits.js';
import type { Compilation } from '../paths/compilation.js';
import { distribute } from '../paths/flow.js';
import { narrowed, shapeOf } from '../paths/narrowing.js';
import { choose } from '../scalars/layouts.js';
import { knownKey } from '../scalars/numbers.js';
import { noSuchKey } from '../terms/namespaces.js';
import {
  isNumeric,
  isSameTerm,
  keysOf,
  literal,
  mismatch,
  optionsOf,
  UNDEFINED,
  type Aggregate,
  type Choice,
  type Selection,
  type Single,
  type Term,
} from '../terms/terms.js';
import {
  isList,
  lengthOf,
  loadFromRows,
  noArrayMember,
  readItem,
  selectItem,
  writeAtVariable,
} from './lists.js';
import { load, loadConstant, store, toIndex } from './memory.js';

export function textKey(value: string): Term {
  return { kind: 'string', value };
}

function fieldName(c: Compilation, key: Term): string {
  const name = knownKey(c, key);
  if (name !== undefined) return name;
  throw c.invalid('The name of a field must be a constant. Use an array to choose by a number.');
}

function isChoiceOfNames(key: Term): boolean {
  return key.kind === 'choice' && key.options.some(({ term }) => term.kind === 'string');
}

function readSingle(c: Compilation, owner: Single, key: Term): Term {
  if (owner.kind === 'outOfBounds') return owner;
  if (isList(owner)) return readItem(c, owner, key);
  if (owner.kind === 'memory') {
    if (key.kind !== 'string') return load(c, owner, key);
    return key.value === 'length' ? owner.length : noArrayMember(key.value);
  }
  if (key.kind === 'outOfBounds') return key;
  if (owner.kind === 'namespace') return owner.get(fieldName(c, key));
  if (owner.kind === 'primitive' && owner.element && knownKey(c, key) === 'name')
    return textKey(owner.element);
  if (owner.kind !== 'aggregate')
    throw c.invalid(mismatch('an object or an array', owner, 'Only those have parts in a kernel.'));
  const name = fieldName(c, key);
  const cell = owner.fields.get(name);
  return cell ? c.store.read(cell)! : noSuchKey('the object', name, [...owner.fields.keys()]);
}

/** `table[i].mass` is an item of the table of masses, which saves a branch for each row. */
function readSelected(c: Compilation, selection: Selection, key: Term): Term | undefined {
  const name = knownKey(c, key);
  if (name === undefined) return loadFromRows(c, selection, key);
  const items = selection.items.map((item) => readMember(c, item, key));
  if (name === 'length' && items.every((item) => isSameTerm(item, items[0]!))) return items[0];
  return selectItem(c, { ...selection, items });
}

/** The field of those objects among a term's options that have it. `depth` keeps the walk within the stack. */
function readThroughHalves(c: Compilation, owner: Term, name: string, depth = 0): Term | undefined {
  if (owner.kind !== 'choice') {
    const cell = owner.kind === 'aggregate' ? owner.fields.get(name) : undefined;
    return cell && c.store.read(cell);
  }
  const cases = ((depth < MAX_NESTING && owner.halves) || owner.options).flatMap(({ when, term }) => {
    const field = readThroughHalves(c, term, name, depth + 1);
    return field ? [{ when, term: field }] : [];
  });
  return cases.length > 1 ? choose(c, cases, false) : cases[0]?.term;
}

/** A shorter way to a part of a choice than a path for each option, if there is one. */
function readChosen(c: Compilation, owner: Choice, key: Term): Term | undefined {
  if (owner.selection) return readSelected(c, owner.selection, key);
  const name = owner.halves && knownKey(c, key);
  if (name === undefined || new Set(owner.options.map(({ term }) => shapeOf(term))).size > 1)
    return undefined;
  const fields = owner.options.map(({ term }) => readThroughHalves(c, term, name));
  // A test of any other field may have to tell which object it came from.
  return fields.every((field) => field && isNumeric(field)) ? readThroughHalves(c, owner, name) : undefined;
}

export function readMember(c: Compilation, owner: Term, key: Term): Term {
  if (isChoiceOfNames(key)) return distribute(c, key, (name) => readMember(c, owner, name));
  const selected = owner.kind === 'choice' ? readChosen(c, owner, key) : undefined;
  return narrowed(c, selected ?? distribute(c, owner, (option) => readSingle(c, option, key)));
}

/** As `readMember`, but past its end a table of numbers gives 0, whether or not the index is a constant. */
export function readIndexed(c: Compilation, owner: Term, key: Term): Term {
  const term = readMember(c, owner, key);
  return term.kind === 'undefined' &&
    owner.kind === 'table' &&
    owner.numbers &&
    owner.length > 0 &&
    isNumeric(key)
    ? loadConstant(c, owner, owner.name, owner.numbers, toIndex(c, key, int(owner.length)))
    : term;
}

function writeField(c: Compilation, owner: Aggregate, key: Term, term: Term): void {
  c.pinned.add(shapeOf(owner));
  if (key.kind === 'outOfBounds' && !owner.isArray) return;
  const index = owner.isArray && key.kind !== 'string' ? toIndex(c, key, int(owner.fields.size)) : undefined;
  if (index?.kind === 'variable') {
    writeAtVariable(c, owner, index, term);
    return;
  }
  const name = fieldName(c, key);
  const cell = owner.fields.get(name);
  if (cell) return c.store.write(cell, term);
  // TypeScript makes an enum by passing `{}` to a function that fills it in.
  const isEnum =
    owner.fields.size === 0 &&
    !owner.isArray &&
    c.place.frame!.args.length === 1 &&
    c.place.frame!.args[0] === owner;
  throw c.invalid(
    isEnum
      ? `A kernel cannot declare an \`enum\`, or add \`${name}\` to an empty object. Declare the enum outside and pass it in \`uses\`, or write an object literal with all its fields.`
      : `A literal cannot grow, and this one has no \`${name}\`. Give it a first value where the literal is written.`,
  );
}

export function writeMember(c: Compilation, owner: Term, key: Term, term: Term): void {
  if (isChoiceOfNames(key)) {
    distribute(c, key, (name) => (writeMember(c, owner, name, term), UNDEFINED));
    return;
  }
  distribute(c, owner, (option) => {
    if (option.kind === 'memory') store(c, option, key, term);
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
    const own = keysOf(option);
    if (own) return [own];
    throw c.invalid(mismatch('an object to spread', option));
  });
  if (others.some((other) => other.length !== keys.length || other.some((key) => !keys.includes(key)))) {
    throw c.invalid(
      'This object has different fields on different paths, so it cannot be spread. Name the fields to copy.',
    );
  }
  return new Map(keys.map((key) => [key, readMember(c, term, textKey(key))]));
}
