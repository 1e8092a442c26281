/** Loads and stores: of buffers, shared and local arrays, and tables. */
import { NO_INDEX } from '../../ir/arrays.js';
import { ELEMENTS } from '../../ir/elements.js';
import { evaluate } from '../../ir/evaluate.js';
import type { ArrayInfo, Value } from '../../ir/nodes.js';
import { convertAll } from '../../ir/tables.js';
import { FALSE, int, isConstant } from '../../ir/values.js';
import type { TableElement } from '../../language/definition.js';
import { charge, finish } from '../../steps.js';
import type { Emitter } from '../draft/emitter.js';
import { toNumber } from '../operators/operands.js';
import type { Compilation } from '../paths/compilation.js';
import { loadedAs, toClamped, toStored } from '../scalars/conversions.js';
import { bitsOf, constantOf, doubleOf, float, sourceBits } from '../scalars/numbers.js';
import { mismatch, optionsOf, type Computed, type Memory, type Term } from '../terms/terms.js';

/** The i32 that is the term's value if that is an index below `length`, and otherwise out of bounds too. */
export function toIndex(e: Emitter, term: Term, length: Value): Value {
  const truth = optionsOf(term).find((option) => option.term.kind === 'bool');
  if (truth) throw e.invalid(mismatch('a number for an index', truth.term, 'Write + before it.'));
  const number = toNumber(e, term, 'a number for an index');
  const known = constantOf(e, number);
  if (known !== undefined && !(Math.abs(known % 1) > 0)) return int((known | 0) === known ? known : NO_INDEX);
  return sourceBits(e, number) ?? e.unfolded('toIndex', 'i32', doubleOf(e, number), length);
}

export function indexInto(e: Emitter, memory: Memory, term: Term): Value {
  return toIndex(e, term, bitsOf(e, memory.length));
}

/** Gives what was loaded, and whether the index was out of bounds. */
function emitLoad(c: Compilation, array: number, index: Value, length: Value): [Value, Value] {
  const isInside = isConstant(evaluate('ltU', [index, length], 'bool') ?? FALSE, 1);
  const isUndefined = isInside ? FALSE : c.unfolded('isOutside', 'bool', index, length);
  const result = c.variable(ELEMENTS[c.arrays[array]!.element].loadsAs);
  c.append({ kind: 'load', array, args: [index], result, at: c.at });
  c.boundsTests.set(result, isUndefined);
  return [result, isUndefined];
}

export function load(c: Compilation, memory: Memory, key: Term): Computed {
  const [loaded, isUndefined] = emitLoad(
    c,
    memory.array,
    indexInto(c, memory, key),
    bitsOf(c, memory.length),
  );
  return { ...loadedAs(c, memory.info.element, loaded), isUndefined };
}

export function requireWritable(e: Emitter, { info }: Memory): void {
  if (info.space !== 'buffer' || info.access === 'output') return;
  throw e.invalid(
    `\`${info.name}\` is an input, so the kernel cannot write to it. Declare it as output(${info.element}).`,
  );
}

export function store(c: Compilation, memory: Memory, key: Term, term: Term): void {
  const index = indexInto(c, memory, key);
  requireWritable(c, memory);
  const number = toNumber(c, term);
  const value = memory.clamps ? toClamped(c, number) : toStored(c, number, memory.info.element);
  c.append({ kind: 'store', array: memory.array, args: [index, value], at: c.at });
}

export function addArray(e: Emitter, info: ArrayInfo): number {
  return e.arrays.push(info) - 1;
}

function elementFor(values: readonly number[]): TableElement {
  let [isSigned, isUnsigned] = [true, true];
  for (let index = 0; index < values.length && (isSigned || isUnsigned); index++) {
    const value = values[index]!;
    isSigned &&= Object.is(value | 0, value);
    isUnsigned &&= Object.is(value >>> 0, value);
  }
  return isSigned ? 'i32' : isUnsigned ? 'u32' : 'f64';
}

/** Loads from constants. Without an element type they are literals, which adapt to what they meet. */
export function loadConstant(
  c: Compilation,
  identity: unknown,
  name: string,
  numbers: { values: readonly number[]; element?: TableElement },
  index: Value,
): Computed {
  const { array, element } = c.root.at('table', identity).own(() => {
    const type = numbers.element ?? elementFor(numbers.values);
    const values = type === 'u32' ? finish(convertAll(numbers.values, (value) => value | 0)) : numbers.values;
    charge(values.length);
    return { array: addArray(c, { space: 'table', name, element: type, values }), element: type };
  });
  const [loaded, isUndefined] = emitLoad(c, array, index, int(numbers.values.length));
  return {
    ...(element === 'f64' && !numbers.element ? float(loaded) : loadedAs(c, element, loaded)),
    isUndefined,
  };
}

/** A load that nothing uses. It lets the check engine see an index into an array that has dissolved. */
export function probeBounds(c: Compilation, name: string, length: number, index: Value): Computed {
  return loadConstant(c, `${length} in ${name}`, name, { values: Array<number>(length).fill(0) }, index);
}
