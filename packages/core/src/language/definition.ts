/** Checks and copies what `kernel()` and `helper()` are given, so that later changes cannot reach the compiler. */
import { LanewiseError } from '../errors.js';
import type { Builtin, Leaf, Operation, Variable } from '../ir/nodes.js';
import type { OpName } from '../ir/ops.js';
import { hasBrand } from './brand.js';
import { describeFound } from './describe.js';
import { isNumberType, type NumberType } from './element-types.js';
import { isIntrinsic } from './intrinsic.js';

const MAX_USES_DEPTH = 64;
const MAX_TABLE_LENGTH = 2 ** 20;

/** A kernel's body or a helper. Only a function with `uses` gets the context as a parameter. */
export interface FunctionDefinition {
  readonly kind: 'function';
  /** How a message refers to it. */
  readonly label: string;
  readonly text: string;
  readonly uses?: ReadonlyMap<string, UsedValue>;
  /** Gives the file and line of the call that defined it. */
  readonly origin?: () => string | undefined;
  /** Present if a program built it. `text` is then for messages: a heading, and a line for each statement. */
  readonly built?: { readonly statements: readonly BuiltStatement[]; readonly argsAt: number };
}

/** Straight-line IR, and what joins it to other code. `name` and the values of `fields` are keys of `args`. */
export type BuiltStatement =
  | Operation
  | Builtin
  | (Leaf & { readonly kind: 'param'; readonly position: number; readonly result: Variable })
  | (Leaf & { readonly kind: 'scalar' | 'load' | 'store'; readonly name: string })
  | (Leaf & { readonly kind: 'call'; readonly name: string; readonly result: Variable })
  | (Leaf & { readonly kind: 'return'; readonly fields?: Readonly<Record<string, string>> });

export type TableElement = 'f32' | 'f64' | 'i32' | 'u32';

/** A typed array, or a plain one that holds only numbers and so has no element type, or one of bigints. */
export type Constants =
  | { readonly element?: TableElement; readonly values: readonly number[] }
  | { readonly element: 'bigint'; readonly values: readonly bigint[] };

export type UsedValue =
  | FunctionDefinition
  | { readonly kind: 'primitive'; readonly value: number | bigint | boolean | string | null | undefined }
  | { readonly kind: 'type'; readonly type: NumberType }
  | { readonly kind: 'intrinsic'; readonly op: OpName }
  | ({ readonly kind: 'numbers' } & Constants)
  | { readonly kind: 'array'; readonly items: readonly UsedValue[] }
  | { readonly kind: 'object'; readonly fields: ReadonlyMap<string, UsedValue> };

export const DEFINITION: unique symbol = Symbol.for('lanewise.definition');

export interface Defined {
  readonly [DEFINITION]: FunctionDefinition;
}

const TABLE_ELEMENTS: Readonly<Record<string, TableElement>> = {
  Float32Array: 'f32',
  Float16Array: 'f32',
  Float64Array: 'f64',
  Uint32Array: 'u32',
  Int32Array: 'i32',
  Uint16Array: 'i32',
  Int16Array: 'i32',
  Uint8Array: 'i32',
  Uint8ClampedArray: 'i32',
  Int8Array: 'i32',
};

export function invalidDefinition(label: string, message: string): LanewiseError {
  return new LanewiseError('invalid-kernel', `In the definition of ${label}: ${message}`);
}

export function isRecord(value: unknown): value is Readonly<Record<string, unknown>> {
  return Object.prototype.toString.call(value) === '[object Object]';
}

export function textOf(label: string, what: string, body: unknown): string {
  if (typeof body !== 'function') {
    throw invalidDefinition(label, `${what} must be a function, but is ${describeFound(body)}.`);
  }
  const text = Function.prototype.toString.call(body);
  if (/^function[^{]*\{\s*\[native code\]\s*\}$/.test(text)) {
    throw invalidDefinition(
      label,
      `${what} is a bound or built-in function, which has no text to compile. Pass a plain function, such as (v) => Math.sqrt(v).`,
    );
  }
  if (Object.prototype.toString.call(body) !== '[object Function]' || /^class[\s{]/.test(text)) {
    throw invalidDefinition(
      label,
      `${what} is an async function, a generator or a class. Pass a plain function.`,
    );
  }
  return text;
}

/** A copy, if every item is a number. `Array.from` takes several times as long. */
function numbersOf(items: ArrayLike<unknown>): number[] | undefined {
  const { length } = items;
  const numbers = Array<number>(length);
  for (let index = 0; index < length; index++) {
    const item = items[index];
    if (typeof item !== 'number') return undefined;
    numbers[index] = item;
  }
  return numbers;
}

function holdsBigInts(value: object): value is ArrayLike<bigint> {
  if (!Array.isArray(value))
    return /^\[object Big(Int|Uint)64Array/.test(Object.prototype.toString.call(value));
  return value.length > 0 && value.findIndex((item) => typeof item !== 'bigint') < 0;
}

class Snapshot {
  readonly #label: string;
  /** An object that is named twice stays one object, and is copied once. */
  readonly #copies = new Map<object, UsedValue>();
  readonly #open = new Set<object>();

  constructor(label: string) {
    this.#label = label;
  }

  of(value: unknown, path: string): UsedValue {
    if (
      value === null ||
      value === undefined ||
      typeof value === 'number' ||
      typeof value === 'bigint' ||
      typeof value === 'boolean' ||
      typeof value === 'string'
    ) {
      return { kind: 'primitive', value };
    }
    if (typeof value !== 'object' && typeof value !== 'function') throw this.#unusable(value, path);
    const known = this.#copies.get(value);
    if (known) return known;
    if (this.#open.has(value))
      throw invalidDefinition(
        this.#label,
        `${path} contains itself. Pass only the parts that the kernel reads.`,
      );
    if (this.#open.size >= MAX_USES_DEPTH)
      throw this.#tooLarge(`${path} is nested more than ${MAX_USES_DEPTH} deep. Flatten it.`);
    this.#open.add(value);
    const copy = this.#copy(value, path);
    this.#open.delete(value);
    this.#copies.set(value, copy);
    return copy;
  }

  #copy(value: object, path: string): UsedValue {
    if (isNumberType(value)) return { kind: 'type', type: value };
    if (isIntrinsic(value)) return { kind: 'intrinsic', op: value.op };
    if (hasBrand(value, 'helper')) {
      const definition = (value as Defined)[DEFINITION];
      return definition.label === 'a helper' ? { ...definition, label: helperLabel(path) } : definition;
    }
    if (typeof value === 'function') {
      const isOfMath = Reflect.get(Math, value.name) === value;
      const text = isOfMath ? `(...args) => Math.${value.name}(...args)` : textOf(this.#label, path, value);
      return { kind: 'function', label: helperLabel(path), text };
    }
    if (holdsBigInts(value)) {
      this.#checkLength(value.length, path);
      return { kind: 'numbers', element: 'bigint', values: Array.from(value) };
    }
    if (Array.isArray(value)) {
      this.#checkLength(value.length, path);
      const values = numbersOf(value);
      if (values) return { kind: 'numbers', values };
      return { kind: 'array', items: Array.from(value, (item, index) => this.of(item, `${path}[${index}]`)) };
    }
    const element =
      ArrayBuffer.isView(value) && TABLE_ELEMENTS[Object.prototype.toString.call(value).slice(8, -1)];
    if (element) {
      this.#checkLength((value as Float64Array).length, path);
      return { kind: 'numbers', element, values: numbersOf(value as Float64Array)! };
    }
    const prototype: unknown = Object.getPrototypeOf(value);
    const plain = prototype === null || Object.getPrototypeOf(prototype) === null;
    if (!plain || hasBrand(value, 'kernel')) throw this.#unusable(value, path);
    const fields = Object.entries(value).map(
      ([key, field]) => [key, this.of(field, `${path}.${key}`)] as const,
    );
    return { kind: 'object', fields: new Map(fields) };
  }

  #checkLength(length: number, path: string): void {
    if (length <= MAX_TABLE_LENGTH) return;
    throw this.#tooLarge(
      `${path} has ${length} elements, and a table may have ${MAX_TABLE_LENGTH}. Pass it as an input buffer.`,
    );
  }

  #tooLarge(message: string): LanewiseError {
    return new LanewiseError('limit-exceeded', `In the definition of ${this.#label}: ${message}`);
  }

  #unusable(value: unknown, path: string): LanewiseError {
    const found = hasBrand(value, 'kernel') ? 'a kernel' : describeFound(value);
    return invalidDefinition(
      this.#label,
      `${path} is ${found}. It may be a number, a bigint, a boolean, a string, a type, a helper, a typed array, or a plain array or object of these. Pass a buffer through args.`,
    );
  }
}

function helperLabel(path: string): string {
  return `helper ${JSON.stringify(path.slice('uses.'.length))}`;
}

export function snapshotUses(label: string, uses: unknown): ReadonlyMap<string, UsedValue> {
  if (typeof uses !== 'object' || uses === null || Symbol.iterator in uses) {
    throw invalidDefinition(
      label,
      `uses must be an object such as { SCALE: 2 }, but is ${describeFound(uses)}.`,
    );
  }
  const snapshot = new Snapshot(label);
  return new Map(Object.entries(uses).map(([key, value]) => [key, snapshot.of(value, `uses.${key}`)]));
}

/** The stack starts with this function, and then `kernel()` or `helper()`. */
const USER_FRAME = 2;

export function defineFunction(label: string, body: unknown, uses: unknown = {}): FunctionDefinition {
  // A stack is cheap until it is read. Until then it keeps each frame's `this` alive, which further down may be a device.
  const limit: unknown = Reflect.get(Error, 'stackTraceLimit');
  Reflect.set(Error, 'stackTraceLimit', USER_FRAME + 1);
  const trace = new Error();
  Reflect.set(Error, 'stackTraceLimit', limit);
  const origin = (): string | undefined =>
    Array.from(trace.stack?.matchAll(/(?:\(|@|at (?![^(\n]*\())(.+?:\d+:\d+)\)?$/gm) ?? [])[USER_FRAME]?.[1];
  return {
    kind: 'function',
    label,
    text: textOf(label, 'the body', body),
    uses: snapshotUses(label, uses),
    origin,
  };
}
