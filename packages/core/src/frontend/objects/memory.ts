/** Loads and stores: of buffers, shared and local arrays, and tables. */
import { NO_INDEX } from '../../ir/arrays.js';
import { ELEMENTS } from '../../ir/elements.js';
import { evaluate } from '../../ir/evaluate.js';
import type { ArrayInfo, Holding, Value } from '../../ir/nodes.js';
import { convertAll } from '../../ir/tables.js';
import { FALSE, int, isConstant } from '../../ir/values.js';
import { declaredType, wordIndices } from '../../ir/word-pairs.js';
import type { Constants, TableElement } from '../../language/definition.js';
import { charge, finish } from '../../steps.js';
import { fromWords, ofWords, sizeOf, spanning, wordOf, wordsOf } from '../bigints/widths.js';
import type { Emitter } from '../draft/emitter.js';
import { numberOfBig } from '../operators/bigint-conversions.js';
import { toBig, toNumber } from '../operators/operands.js';
import type { Compilation } from '../paths/compilation.js';
import { loadedAs, toClamped, toStored } from '../scalars/conversions.js';
import { bitsOf, constantOf, doubleOf, float, sourceBits } from '../scalars/numbers.js';
import type { Site } from '../terms/sites.js';
import {
  mayBeBig,
  mismatch,
  optionsOf,
  type Big,
  type Computed,
  type Memory,
  type Term,
} from '../terms/terms.js';

/** The i32 that is the term's value if that is an index below `length`, and otherwise out of bounds too. */
export function toIndex(e: Emitter, term: Term, length: Value): Value {
  const truth = optionsOf(term).find((option) => option.term.kind === 'bool');
  if (truth) throw e.invalid(mismatch('a number for an index', truth.term, 'Write + before it.'));
  const number = mayBeBig(term) ? numberOfBig(e, toBig(e, term)) : toNumber(e, term, 'a number for an index');
  const known = constantOf(e, number);
  if (known !== undefined && !(Math.abs(known % 1) > 0)) return int((known | 0) === known ? known : NO_INDEX);
  return sourceBits(e, number) ?? e.unfolded('toIndex', 'i32', doubleOf(e, number), length);
}

export function indexInto(e: Emitter, memory: Memory, term: Term): Value {
  return toIndex(e, term, bitsOf(e, memory.length));
}

function boundsTest(c: Compilation, index: Value, length: Value): Value {
  const isInside = isConstant(evaluate('ltU', [index, length], 'bool') ?? FALSE, 1);
  return isInside ? FALSE : c.unfolded('isOutside', 'bool', index, length);
}

function emitLoad(c: Compilation, array: number, index: Value, isUndefined: Value): Value {
  const result = c.variable(ELEMENTS[c.arrays[array]!.element].loadsAs);
  c.append({ kind: 'load', array, args: [index], result, at: c.at });
  c.boundsTests.set(result, isUndefined);
  return result;
}

/** What an element or a scalar argument is to a kernel. A 64-bit one has two values. */
export function heldAs(e: Emitter, { element, pairs }: Holding, values: readonly Value[]): Computed | Big {
  return pairs
    ? fromWords(ofWords(2, ELEMENTS[pairs].integer!.isSigned), values)
    : loadedAs(e, element, values[0]!);
}

function placesOf(e: Emitter, { info }: Memory, index: Value): Value[] {
  return info.pairs ? wordIndices(e.op, index) : [index];
}

export function load(c: Compilation, memory: Memory, key: Term): Term {
  const index = indexInto(c, memory, key);
  const isUndefined = boundsTest(c, index, bitsOf(c, memory.length));
  const values = placesOf(c, memory, index).map((place) => emitLoad(c, memory.array, place, isUndefined));
  return { ...heldAs(c, memory.info, values), isUndefined };
}

export function requireWritable(e: Emitter, { info }: Memory): void {
  if (info.space !== 'buffer' || info.access === 'output') return;
  throw e.invalid(
    `\`${info.name}\` is an input, so the kernel cannot write to it. Declare it as output(${declaredType(info)}).`,
  );
}

function storedValues(e: Emitter, { info }: Memory, term: Term): readonly Value[] {
  if (info.pairs) return wordsOf(e, toBig(e, term), 2);
  const number = toNumber(e, term);
  return ['clamps' in info ? toClamped(e, number) : toStored(e, number, info.element)];
}

export function store(c: Compilation, memory: Memory, key: Term, term: Term): void {
  const index = indexInto(c, memory, key);
  requireWritable(c, memory);
  const values = storedValues(c, memory, term);
  placesOf(c, memory, index).forEach((place, word) =>
    c.append({ kind: 'store', array: memory.array, args: [place, values[word]!], at: c.at }),
  );
}

export function addArray(e: Emitter, info: ArrayInfo): number {
  return e.arrays.push(info) - 1;
}

function elementFor(values: readonly number[]): TableElement {
  let isSigned = true;
  let isUnsigned = true;
  for (let index = 0; index < values.length && (isSigned || isUnsigned); index++) {
    const value = values[index]!;
    isSigned &&= Object.is(value | 0, value);
    isUnsigned &&= Object.is(value >>> 0, value);
  }
  return isSigned ? 'i32' : isUnsigned ? 'u32' : 'f64';
}

/** Each word of a table of bigints has a table of its own. */
function loadBig(c: Compilation, site: Site, name: string, values: readonly bigint[], index: Value): Big {
  const { bounds, arrays } = site.own(() => {
    const least = values.reduce((best, value) => (value < best ? value : best), 0n);
    const most = values.reduce((best, value) => (value > best ? value : best), 0n);
    const size = sizeOf(spanning(least, most));
    c.spend((size * values.length) >> 5);
    const table = (place: number): number =>
      addArray(c, {
        space: 'table',
        name,
        element: 'i32',
        values: values.map((value) => wordOf(value, place).value),
      });
    return {
      bounds: spanning(least, most),
      arrays: Array.from({ length: size }, (_, place) => table(place)),
    };
  });
  const isUndefined = boundsTest(c, index, int(values.length));
  return {
    ...fromWords(
      bounds,
      arrays.map((array) => emitLoad(c, array, index, isUndefined)),
    ),
    isUndefined,
  };
}

/** Loads from constants. Numbers without an element type are literals, which adapt to what they meet. */
export function loadConstant(
  c: Compilation,
  identity: unknown,
  name: string,
  numbers: Constants,
  index: Value,
): Computed | Big {
  const site = c.root.at('table', identity);
  if (numbers.element === 'bigint') return loadBig(c, site, name, numbers.values, index);
  const { array, element } = site.own(() => {
    const type = numbers.element ?? elementFor(numbers.values);
    const values = type === 'u32' ? finish(convertAll(numbers.values, (value) => value | 0)) : numbers.values;
    charge(values.length);
    return { array: addArray(c, { space: 'table', name, element: type, values }), element: type };
  });
  const isUndefined = boundsTest(c, index, int(numbers.values.length));
  const loaded = emitLoad(c, array, index, isUndefined);
  return {
    ...(element === 'f64' && !numbers.element ? float(loaded) : loadedAs(c, element, loaded)),
    isUndefined,
  };
}

/** A load that nothing uses. It lets the check engine see an index into an array that has dissolved. */
export function probeBounds(c: Compilation, name: string, length: number, index: Value): Computed {
  return loadConstant(
    c,
    `${length} in ${name}`,
    name,
    { values: Array<number>(length).fill(0) },
    index,
  ) as Computed;
}
