/** The one description of each element type. Tokens, ranges, transfers and every backend read it. */
import { fromBrainBits, narrowToBrain, toBrainBits, widenBrain } from './brain-float.js';
import { fromHalfBits, toHalfBits } from './half.js';
import type { AtomicOp, ScalarType, Value } from './nodes.js';
import type { Emit } from './ops.js';
import { int } from './values.js';

/** Floats that lie in memory as 16 bits, and travel and load as f32. */
export type CodedType = 'f16' | 'bf16';
/** A `bigint` in a kernel. The IR sees only its words: see `word-pairs.ts`. */
export type BigIntType = 'i64' | 'u64';
/** What an array of the IR can hold. */
export type ArrayElement = 'f32' | 'f64' | 'i32' | 'u32' | 'i16' | 'u16' | 'i8' | 'u8' | CodedType;
export type ElementType = ArrayElement | BigIntType;

export type NumberArray =
  | Float32Array
  | Float64Array
  | Int32Array
  | Uint32Array
  | Int16Array
  | Uint16Array
  | Int8Array
  | Uint8Array;

export interface StorageClass<Storage = NumberArray | BigInt64Array | BigUint64Array> {
  new (length: number): Storage & { readonly buffer: ArrayBuffer };
  new (memory: ArrayBufferLike, offset: number, length: number): Storage;
}

/** Between a float and its 16 bits, on the host and in the IR. Each way in rounds once, with ties to even. */
export interface Coding {
  readonly toBits: (value: number) => number;
  readonly fromBits: (bits: number) => number;
  readonly narrow: (op: Emit, single: Value) => Value;
  readonly widen: (op: Emit, bits: Value) => Value;
}

export interface Element<Storage = NumberArray> {
  readonly bytes: number;
  /** For a 64-bit integer, that of each word. */
  readonly loadsAs: Exclude<ScalarType, 'bool'>;
  /** Holds the elements as they lie in memory. */
  readonly storage: StorageClass<Storage>;
  /** An integer is at least `least`, and below `limit`. */
  readonly integer?: { readonly isSigned: boolean; readonly least: number; readonly limit: number };
  readonly coding?: Coding;
}

type Sized<Storage> = StorageClass<Storage> & { readonly BYTES_PER_ELEMENT: number };

function float(storage: Sized<NumberArray>, loadsAs: 'f32' | 'f64'): Element {
  return { bytes: storage.BYTES_PER_ELEMENT, loadsAs, storage };
}

function coded(coding: Coding): Element {
  return { ...float(Uint16Array, 'f32'), coding };
}

function integer<Storage>(storage: Sized<Storage>, sign: 'signed' | 'unsigned'): Element<Storage> {
  const bytes = storage.BYTES_PER_ELEMENT;
  const isSigned = sign === 'signed';
  const limit = 2 ** (8 * bytes - Number(isSigned));
  return { bytes, loadsAs: 'i32', storage, integer: { isSigned, least: isSigned ? -limit : 0, limit } };
}

export const ELEMENTS: Readonly<
  Record<ArrayElement, Element> & Record<BigIntType, Element<BigInt64Array | BigUint64Array>>
> = {
  f32: float(Float32Array, 'f32'),
  f64: float(Float64Array, 'f64'),
  f16: coded({
    toBits: toHalfBits,
    fromBits: fromHalfBits,
    narrow: (op, single) => op('toHalf', single),
    widen: (op, bits) => op('fromHalf', bits),
  }),
  bf16: coded({ toBits: toBrainBits, fromBits: fromBrainBits, narrow: narrowToBrain, widen: widenBrain }),
  i64: integer<BigInt64Array>(BigInt64Array, 'signed'),
  u64: integer<BigUint64Array>(BigUint64Array, 'unsigned'),
  i32: integer<NumberArray>(Int32Array, 'signed'),
  u32: integer<NumberArray>(Uint32Array, 'unsigned'),
  i16: integer<NumberArray>(Int16Array, 'signed'),
  u16: integer<NumberArray>(Uint16Array, 'unsigned'),
  i8: integer<NumberArray>(Int8Array, 'signed'),
  u8: integer<NumberArray>(Uint8Array, 'unsigned'),
};

export const ELEMENT_TYPES: readonly ElementType[] = Object.keys(ELEMENTS) as ElementType[];

/** A table with an entry for each element type. */
export function byElement<Entry>(entryFor: (type: ElementType) => Entry): Record<ElementType, Entry> {
  const entries = ELEMENT_TYPES.map((type) => [type, entryFor(type)]);
  return Object.fromEntries(entries) as Record<ElementType, Entry>;
}

export function isBigIntType(type: ElementType): type is BigIntType {
  return ELEMENTS[type].bytes === 8 && ELEMENTS[type].loadsAs === 'i32';
}

export function hasAtomic(type: ElementType, op: AtomicOp): boolean {
  const { bytes, integer: whole } = ELEMENTS[type];
  return whole ? bytes === 4 : bytes >= 4 && (op === 'add' || op === 'min' || op === 'max');
}

/** What a load would give back of a value that was stored. */
export function asLoaded(op: Emit, type: ArrayElement, value: Value): Value {
  const { bytes, integer: whole, coding } = ELEMENTS[type];
  if (coding) return coding.widen(op, coding.narrow(op, value));
  if (!whole || bytes === 4) return value;
  const spare = int(32 - 8 * bytes);
  return whole.isSigned ? op('shr', op('shl', value, spare), spare) : op('and', value, int(whole.limit - 1));
}
