/** Loads and stores: of buffers, shared and local arrays, and tables. */
import type { ArrayInfo, ElementType, Value } from '../ir/nodes.js';
import { ELEMENTS } from '../ir/values.js';
import type { TableElement } from '../language/definition.js';
import type { Compilation } from './compilation.js';
import { INTEGER_RANGES, isIntegerElement, toStored } from './conversions.js';
import type { Emitter } from './emitter.js';
import { bitsOf } from './integers.js';
import { asInteger, float, I32, integer, isUnsigned, joinTypes } from './number-types.js';
import { toNumber, withEachNumber } from './operands.js';
import {
  isNumeric,
  literal,
  mismatch,
  optionsOf,
  type Integer,
  type Memory,
  type Numeric,
  type Term,
} from './terms.js';

/** The number that an element loads as. */
export function loadedAs(element: ElementType, ir: Value): Numeric {
  return isIntegerElement(element) ? integer(ir, INTEGER_RANGES[element]) : float(ir);
}

export function toIndex(e: Emitter, term: Term): Integer {
  for (const { term: option } of optionsOf(term)) {
    if (option.kind === 'outOfBounds' || (isNumeric(option) && asInteger(option))) continue;
    const advice =
      option.kind === 'quotient'
        ? 'Write i32(...) or Math.floor(...) around the division.'
        : 'Write i32(...) around it.';
    throw e.invalid(mismatch('an integer for an index', option, advice));
  }
  return asInteger(toNumber(e, term))!;
}

/** The operand that stores a term. Each option of a choice is converted from its own type. */
export function storedValue(c: Compilation, term: Term, element: ElementType): Value {
  const stored = withEachNumber(c, term, (number) => {
    const ir = toStored(c, number, element);
    return ir.type === 'i32' ? integer(ir, I32) : float(ir);
  });
  return (stored as Integer).ir;
}

export function load(e: Emitter, array: number, index: Integer): Numeric {
  const { element } = e.arrays[array]!;
  e.noteType(element);
  const result = e.variable(ELEMENTS[element].loadsAs);
  e.append({ kind: 'load', array, args: [bitsOf(e, index)], result, at: e.at });
  return loadedAs(element, result);
}

export function requireWritable(e: Emitter, { info }: Memory): void {
  if (info.space !== 'buffer' || info.access === 'output') return;
  throw e.invalid(
    `\`${info.name}\` is an input, so the kernel cannot write to it. Declare it as output(${info.element}).`,
  );
}

export function store(c: Compilation, memory: Memory, index: Integer, term: Term): void {
  requireWritable(c, memory);
  const value = storedValue(c, term, memory.info.element);
  c.append({ kind: 'store', array: memory.array, args: [bitsOf(c, index), value], at: c.at });
}

export function addArray(e: Emitter, info: ArrayInfo): number {
  return e.arrays.push(info) - 1;
}

/** Loads from constants. Without an element type they have the type that a merge of them would have. */
export function loadConstant(
  c: Compilation,
  identity: unknown,
  name: string,
  numbers: { values: readonly number[]; element?: TableElement },
  index: Integer,
): Numeric {
  const { array, type } = c.root.at('table', identity).own(() => {
    const merged = joinTypes([0, ...numbers.values].map(literal), c.defaultFloat);
    const wraps = merged.kind === 'integer' && numbers.values.some((value) => value > merged.max);
    const joined = wraps ? joinTypes([0.5, ...numbers.values].map(literal), c.defaultFloat) : merged;
    const element =
      numbers.element ?? (joined.kind !== 'integer' ? c.defaultFloat : isUnsigned(joined) ? 'u32' : 'i32');
    const values = numbers.values.map((value) =>
      element === 'f32' ? Math.fround(value) : element === 'f64' ? value : value | 0,
    );
    return { array: addArray(c, { space: 'table', name, element, values }), type: joined };
  });
  const loaded = load(c, array, index);
  if (loaded.kind === 'integer' && type.kind === 'integer') return integer(loaded.ir, type);
  return loaded.kind === 'float' && type.kind === 'float' && !numbers.element
    ? { ...loaded, roundsInteger: type.roundsInteger }
    : loaded;
}

/** A load that nothing uses. It lets the check engine see an index into an array that has dissolved. */
export function probeBounds(c: Compilation, name: string, length: number, index: Integer): void {
  if (length > 0)
    loadConstant(c, `${length} in ${name}`, name, { values: Array<number>(length).fill(0) }, index);
}
