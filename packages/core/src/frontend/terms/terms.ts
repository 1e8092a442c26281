/** A term is what the compiler knows of a JavaScript value. Only its numbers, bigints and booleans reach the IR. */
import type { Function as FunctionNode } from 'acorn';
import type { ElementType } from '../../ir/elements.js';
import type { ArrayInfo, Value } from '../../ir/nodes.js';
import type { SourceText } from '../../ir/source.js';
import { FALSE, isConstant, TRUE } from '../../ir/values.js';
import type { Constants, FunctionDefinition } from '../../language/definition.js';
import type { Once } from '../../steps.js';
import type { Cell, Scope } from './scopes.js';
import type { Site } from './sites.js';

/** A number known in double precision, which takes its type from what it meets. */
export interface Literal {
  readonly kind: 'literal';
  readonly value: number;
  /** It was made by dividing whole numbers. */
  readonly isQuotient?: boolean;
}

export interface Bool {
  readonly kind: 'bool';
  readonly ir: Value;
}

/** Where an integer came from: a division of integers, a u32, or anything else. */
export type Reading = 'quotient' | 'unsigned' | 'signed';

/** A number that the kernel computes. */
export interface Computed {
  readonly kind: 'number';
  /** An f64. */
  readonly ir: Value;
  /** Holds where it has been an integer all along, or is the quotient of two. A cast then keeps its low bits. */
  readonly isInteger: Value;
  readonly reading: Reading;
  /** Present if it is a float but where it is one of these. */
  readonly integerLiterals?: readonly number[] | undefined;
  /** Holds where it is what a load out of bounds gave. `ir` is then 0. */
  readonly isUndefined: Value;
}

export type Numeric = Literal | Computed;

/** What a bigint can be. */
export interface Bounds {
  readonly least: bigint;
  readonly most: bigint;
  /** How many of its low words are right even where it is lost. If `least` is not negative, nor is a lost one. */
  readonly sureWords: number;
}

/** A bigint. It has a sign bit only if it can be negative. */
export interface Big extends Bounds {
  readonly kind: 'bigint';
  /** Of type i32, lowest first. */
  readonly words: readonly Value[];
  /** Holds where it, or something that it was made of, has outgrown its words. */
  readonly isLost: Value;
  readonly isUndefined: Value;
}

export interface Text {
  readonly kind: 'string';
  readonly value: string;
  /** For the `typeof` of a load: where it is `'undefined'` instead. */
  readonly isUndefined?: Value;
}

/** `unusable` may be passed around but not looked at. `why` is the message for when one is used. */
export interface Absent {
  readonly kind: 'undefined' | 'null' | 'unusable';
  readonly why: string;
}

/** What an index past the end of a list gives: it is undefined to a test, and otherwise reads as 0, as do its parts. */
export interface OutOfBounds {
  readonly kind: 'outOfBounds';
}

/** A buffer, or a shared or local array. */
export interface Memory {
  readonly kind: 'memory';
  readonly array: number;
  readonly info: ArrayInfo;
  readonly length: Numeric;
  readonly site?: Site;
}

/** An array from `uses`. */
export interface Table {
  readonly kind: 'table';
  readonly name: string;
  readonly length: number;
  readonly item: (index: number) => Term;
  /** Present if it holds only numbers, or only bigints. */
  readonly numbers?: Constants;
}

/** An object that cannot change: the arguments, the context, `Math`, an object from `uses`. */
export interface Namespace {
  readonly kind: 'namespace';
  readonly name: string;
  readonly keys: readonly string[];
  readonly get: (key: string) => Term;
  /** Present if it is a function too, as `Number` is. */
  readonly call?: Primitive['call'];
}

/** An object or array literal. */
export interface Aggregate {
  readonly kind: 'aggregate';
  readonly isArray: boolean;
  readonly fields: ReadonlyMap<string, Cell>;
  readonly site: Site;
}

export interface Closure {
  readonly kind: 'closure';
  /** The text of a kernel or of a helper in `uses` is parsed at its first call. */
  readonly node: FunctionNode | Once<FunctionNode>;
  readonly source: SourceText;
  readonly scope: Scope | undefined;
  /** The first argument of every call, for a function made by `helper()`. */
  readonly context?: Namespace;
  /** Its text is that of a function in `uses` that has no context. */
  readonly isPlain: boolean;
  readonly built?: FunctionDefinition['built'];
  readonly site?: Site;
}

export interface Primitive {
  readonly kind: 'primitive';
  readonly name: string;
  readonly call: (args: readonly Term[]) => Term;
  /** The type that it names, if it is a conversion. */
  readonly element?: ElementType;
}

export type Single =
  | Numeric
  | Big
  | Bool
  | Text
  | Absent
  | OutOfBounds
  | Memory
  | Table
  | Namespace
  | Aggregate
  | Closure
  | Primitive;

export interface Option {
  readonly when: Value;
  readonly term: Single;
}

export interface Selection {
  readonly name: string;
  /** An i32. */
  readonly index: Value;
  readonly items: readonly Term[];
}

/** One of several things that no single IR value can stand for. Exactly one `when` holds. */
export interface Choice {
  readonly kind: 'choice';
  readonly options: readonly Option[];
  /** Present if it is an item of constant data, chosen by an index. */
  readonly selection?: Selection;
  /** Present if it chooses among objects: the same choice in two halves, which share no option. */
  readonly halves?: readonly { readonly when: Value; readonly term: Term }[];
}

export type Term = Single | Choice;

export const OUT_OF_BOUNDS: OutOfBounds = { kind: 'outOfBounds' };
const NULL: Absent = {
  kind: 'null',
  why: 'It can be null here. Test for that first, or use a number in its place.',
};
export const UNDEFINED: Absent = missing('It can be undefined here. Give it a value on every path.');

export function missing(why: string): Absent {
  return { kind: 'undefined', why };
}

/** For a member that is not there. If JavaScript's `host` has it, even a test for it would go wrong. */
export function lacking(host: object, key: string, why: string): Absent {
  return { kind: key in host ? 'unusable' : 'undefined', why };
}

export function literal(value: number): Literal {
  return { kind: 'literal', value };
}

export function bool(value: Value | boolean): Bool {
  return { kind: 'bool', ir: value === true ? TRUE : value === false ? FALSE : value };
}

export function fromPrimitive(value: number | boolean | string | null): Single {
  if (value === null) return NULL;
  if (typeof value === 'string') return { kind: 'string', value };
  return typeof value === 'number' ? literal(value) : bool(value);
}

/** The value of a bigint, if that is known while compiling. */
export function knownValue(bounds: Bounds): bigint | undefined {
  return bounds.least === bounds.most && bounds.sureWords === Infinity ? bounds.least : undefined;
}

export function isNumeric(term: Term): term is Numeric {
  return term.kind === 'literal' || term.kind === 'number';
}

export function mayBeBig(term: Term): boolean {
  return term.kind === 'choice'
    ? term.options.some((option) => mayBeBig(option.term))
    : term.kind === 'bigint';
}

export function isNullish(term: Term): boolean {
  return term.kind === 'undefined' || term.kind === 'null';
}

/** Those of an object or an array literal. */
export function keysOf(term: Single): readonly string[] | undefined {
  return term.kind === 'aggregate' ? [...term.fields.keys()] : (term as Partial<Namespace>).keys;
}

export function optionsOf(term: Term): readonly Option[] {
  return term.kind === 'choice' ? term.options : [{ when: TRUE, term }];
}

/** Drops the options that the caller has ruled out. */
export function narrow(term: Term, keep: (option: Single) => boolean): Term {
  if (term.kind !== 'choice') return term;
  const options = term.options.filter((option) => keep(option.term));
  if (options.length === 0 || options.length === term.options.length) return term;
  return options.length === 1 ? options[0]!.term : { ...term, options };
}

/** Equal, as a `Map` compares keys, for terms that are known to be the same JavaScript value. */
export function identityOf(term: Term): unknown {
  if (term.kind === 'literal') return Object.is(term.value, -0) ? '-0' : term.value;
  if (term.kind === 'bigint' && isConstant(term.isUndefined, 0)) return knownValue(term) ?? term;
  if (term.kind === 'string' && !term.isUndefined) return `"${term.value}`;
  if (term.kind === 'bool' && term.ir.kind === 'constant') return term.ir.value === 1;
  return isNullish(term) || term.kind === 'unusable' ? term.kind : term;
}

export function isSameTerm(a: Term, b: Term): boolean {
  return Object.is(identityOf(a), identityOf(b));
}

export function describeTerm(term: Single): string {
  switch (term.kind) {
    case 'literal':
      return `the number ${term.value}`;
    case 'number':
      return 'a number';
    case 'bigint':
      return 'a bigint';
    case 'bool':
      return 'a boolean';
    case 'string':
      return 'a string';
    case 'undefined':
    case 'null':
      return term.kind;
    case 'unusable':
      return 'a value that a kernel cannot hold';
    case 'outOfBounds':
      return 'an element out of bounds';
    case 'memory':
      return `the array \`${term.info.name}\``;
    case 'table':
      return `the table \`${term.name}\``;
    case 'namespace':
      return term.name;
    case 'aggregate':
      return term.isArray ? 'an array literal' : 'an object';
    case 'closure':
      return 'a function';
    case 'primitive':
      return `the function \`${term.name}\``;
  }
}

/** The message for a term that is not what its place needs. */
export function mismatch(expected: string, term: Single, advice = ''): string {
  const next = 'why' in term ? term.why : advice;
  return `Expected ${expected}, but found ${describeTerm(term)}. ${next}`.trimEnd();
}
