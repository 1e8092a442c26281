/** What each number is made of. It goes by data flow alone, so neither spelling nor a launch can change it. */
import type { Definitions } from '../analysis/values/definitions.js';
import {
  anyOf,
  constantRange,
  elementRange,
  magnitude,
  union,
  type Range,
} from '../analysis/values/range.js';
import { operationRange } from '../analysis/values/transfers.js';
import { hasEffect } from '../ir/effects.js';
import type { Block, KernelIR, Operation, Statement, Value } from '../ir/nodes.js';
import type { OpName } from '../ir/ops.js';
import { TABLE_PIECE } from '../ir/tables.js';
import { isConstant, sameValue } from '../ir/values.js';
import { blocksOf, resultsOf } from '../ir/walk.js';
import { inPieces, isDue, type Steps } from '../steps.js';
import { ARITHMETIC, CHOICES, ROUNDINGS } from './families.js';
import { isNumber } from './forms.js';

// Each flag says what a number may be on some path. With none, it is a whole number.
export const FRACTION = 1;
/** Of type f32 or f64. */
export const SINGLE = 2;
export const DOUBLE = 4;
/** What a function such as `sin` gives, which has the default type of floats unless it meets another. */
export const FREE = 8;
/** A literal with a fraction, as it stands. */
export const CONSTANT_FRACTION = 16;
/** Made with such a literal, a root or a logarithm. */
export const LOOSE = 32;
/** Made with a product of two fractions. */
export const COMPOUND = 64;
/** Made with a quotient, or with a number that may pass 16 bits. */
export const DELICATE = 128;
/** Made with a 32-bit integer from memory. */
export const LOADED = 256;
/** Made with a power, which counts as whole although a negative exponent gives a fraction. */
export const POWER = 512;
/** Although it is a float on some path, on another it is made of whole numbers alone. */
export const MIXED = 1024;
/** And on such a path it is whole itself. */
export const PARTLY_WHOLE = 2048;
export const FLOAT: number = SINGLE | DOUBLE | FREE;

/** Whole numbers are taken through these to count digits and to find roots. */
const INVERSE_POWERS: ReadonlySet<OpName> = new Set(['sqrt', 'hypot', 'cbrt', 'log2', 'log10']);
/** f32 has eight bits to spare for a fraction of a number this small. */
const SMALL = 2 ** 16;
/** The f32 root of a whole number up to here is on the right side of every whole number. */
const SMALL_SQUARE = 2 ** 23;

function constantKind(value: number): number {
  if (Math.abs(value % 1) > 0) return FRACTION | CONSTANT_FRACTION;
  return Math.abs(value) > SMALL && Number.isSafeInteger(value) ? DELICATE : 0;
}

function* kindOfAll(values: readonly number[]): Steps<number> {
  let all = 0;
  yield* inPieces(values.length, TABLE_PIECE, (start, end) => {
    for (let index = start; index < end; index++) all |= constantKind(values[index]!);
  });
  return all;
}

function nameOf(statement: Statement): string {
  return 'op' in statement ? statement.op : statement.kind;
}

export class Kinds {
  readonly #ir: KernelIR;
  readonly #definitions: Definitions;
  readonly #kinds = new Map<Value, number>();
  readonly #readers = new Map<Value, Value[]>();
  readonly #numbers: Value[] = [];
  readonly #ranges = new Map<Value, Range>();
  readonly #tables = new Map<number, number>();

  static *find(ir: KernelIR, definitions: Definitions): Steps<Kinds> {
    const kinds = new Kinds(ir, definitions);
    yield* kinds.#settle();
    return kinds;
  }

  private constructor(ir: KernelIR, definitions: Definitions) {
    this.#ir = ir;
    this.#definitions = definitions;
  }

  *#settle(): Steps {
    const definitions = this.#definitions;
    for (const [array, info] of this.#ir.arrays.entries()) {
      if (info.space === 'table' && info.element === 'f64')
        this.#tables.set(array, yield* kindOfAll(info.values));
    }
    yield* this.#noteRanges(this.#ir.body);
    const stored: Value[] = [];
    for (const statement of definitions.statements) {
      if (isDue()) yield;
      if (hasEffect(statement, 'writes')) stored.push(...statement.args.filter(isNumber));
      for (const value of definedBy(statement).filter(isNumber)) {
        this.#numbers.push(value);
        for (const source of this.#operands(value)) {
          if (!this.#readers.get(source)?.push(value)) this.#readers.set(source, [value]);
        }
      }
    }
    const inDoubles = definitions.ancestry(stored, isNumber);
    yield* this.#spread((value) => {
      const kind = this.#made(value);
      return kind & FLOAT && inDoubles.has(value) && this.#operands(value).length > 0 ? kind | DOUBLE : kind;
    });
    // These hang on what a number is not, so they wait until that is known.
    yield* this.#spread((value) => this.#made(value) | this.#late(value));
  }

  of(value: Value): number {
    return value.kind === 'constant' ? constantKind(value.value) : (this.#kinds.get(value) ?? 0);
  }

  /** Whether it is a literal, or a choice among literals. */
  #isLiteral(value: Value): boolean {
    const definition = this.#definitions.of(value);
    if (!definition || definition.kind === 'load' || nameOf(definition) === 'quotient') return true;
    const isChoice = definition.kind === 'if' || nameOf(definition) === 'select';
    return isChoice && this.#operands(value).every(({ kind }) => kind === 'constant');
  }

  /** Whether a quotient is `(a - a % k) / k`. */
  #leavesNothing({ args: [dividend, divisor] }: Operation): boolean {
    const difference = this.#definitions.operationOf(dividend!);
    const rest = difference?.op === 'sub' ? this.#definitions.operationOf(difference.args[1]!) : undefined;
    return (
      rest?.op === 'mod' &&
      sameValue(rest.args[0]!, difference!.args[0]!) &&
      sameValue(rest.args[1]!, divisor!)
    );
  }

  #operands(value: Value): Value[] {
    return this.#definitions.sourcesOf(value).filter(isNumber);
  }

  *#spread(kindOf: (value: Value) => number): Steps {
    const pending = new Set(this.#numbers);
    // A set's iterator also reaches the members that are added on the way.
    for (const value of pending) {
      if (isDue()) yield;
      pending.delete(value);
      const kind = this.of(value) | kindOf(value);
      if (kind === this.of(value)) continue;
      this.#kinds.set(value, kind);
      for (const reader of this.#readers.get(value) ?? []) pending.add(reader);
    }
  }

  #made(value: Value): number {
    const definition = this.#definitions.of(value)!;
    const kinds = this.#operands(value).map((operand) => this.of(operand));
    const all = kinds.reduce((a, b) => a | b, 0) & ~(MIXED | PARTLY_WHOLE);
    const name = nameOf(definition);
    if (hasEffect(definition, 'reads')) return this.#tableKind(definition.array);
    if (definition.kind === 'if' || definition.kind === 'loop' || CHOICES.has(name)) return all;
    const used = all & CONSTANT_FRACTION ? (all | LOOSE) & ~CONSTANT_FRACTION : all;
    if (name === 'div' && !(all & FRACTION) && this.#leavesNothing(definition as Operation)) return all;
    if (ARITHMETIC.has(name)) {
      const isCompound = (name === 'product' || name === 'div') && kinds.every((kind) => kind & FRACTION);
      return used | (name === 'div' ? FRACTION | DELICATE : 0) | (isCompound ? COMPOUND : 0);
    }
    if (definition.kind !== 'op') return FRACTION;
    const { op, args } = definition;
    if (op === 'toFloat' || op === 'toFloatU')
      return args[0]!.type === 'f32' ? FRACTION | SINGLE : this.#bitsKind(definition);
    if (op === 'rounded' || op === 'fromWords') return FRACTION | DOUBLE;
    if (op === 'quotient') return FRACTION | DELICATE;
    if (ROUNDINGS.has(op)) return all & (DOUBLE | LOADED | (all & (SINGLE | FREE) ? 0 : DELICATE));
    if (op === 'pow' && !(all & FRACTION)) return all | POWER | DELICATE;
    // An exponent that is a quotient is often whole.
    if (op === 'pow' && !(kinds[0]! & FRACTION) && !(used & LOOSE) && !this.#isLiteral(args[1]!))
      return used | DELICATE;
    if (!this.#invertsPower(definition)) return used | FRACTION | FREE;
    const square =
      op === 'sqrt' || op === 'pow'
        ? this.#magnitude(args[0]!)
        : op === 'hypot'
          ? args.reduce((sum, arg) => sum + this.#magnitude(arg) ** 2, 0)
          : Infinity;
    return (used & ~DELICATE) | FRACTION | LOOSE | (square > SMALL_SQUARE ? DELICATE : 0);
  }

  /** Whether it is a root or a logarithm of whole numbers, or of one that a literal has shifted. */
  #invertsPower({ op, args, result }: Operation): boolean {
    const isWhole = (value: Value): boolean => !(this.of(value) & FRACTION);
    const sum = this.#definitions.operationOf(args[0]!);
    const isShifted =
      (sum?.op === 'add' || sum?.op === 'sub') &&
      sum.args.every((arg) => arg.kind === 'constant' || isWhole(arg));
    if (op === 'pow') return isConstant(args[1]!, 0.5) && isWhole(args[0]!);
    if (!args.every(isWhole)) return op === 'sqrt' && isShifted;
    const changesBase = (reader: Value): boolean => this.#definitions.operationOf(reader)?.op === 'div';
    return op === 'log' ? (this.#readers.get(result) ?? []).some(changesBase) : INVERSE_POWERS.has(op);
  }

  #late(value: Value): number {
    const kind = this.of(value);
    const definition = this.#definitions.of(value)!;
    if (!(kind & FRACTION)) return this.#magnitude(value) > SMALL ? DELICATE : 0;
    if (!(kind & FLOAT))
      return this.#magnitude(value) > SMALL && this.#magnitude(value) < Infinity ? DELICATE : 0;
    const operands = this.#operands(value);
    const name = nameOf(definition);
    if (definition.kind === 'if' || definition.kind === 'loop' || CHOICES.has(name))
      return operands.reduce((all, operand) => all | this.#exactness(operand), 0);
    if (!ARITHMETIC.has(name) || !operands.some((operand) => this.of(operand) & MIXED)) return 0;
    const shared = operands.reduce(
      (all, operand) => all & (this.of(operand) & FRACTION ? this.#exactness(operand) : all),
      MIXED | PARTLY_WHOLE,
    );
    return name === 'div' ? shared & MIXED : shared;
  }

  /** The flags that a float gains from a merge with this value. */
  #exactness(value: Value): number {
    const kind = this.of(value);
    if (kind & FLOAT) return kind & (MIXED | PARTLY_WHOLE);
    // A literal adapts to a float, unless it is a whole number that f32 would change.
    const counts =
      value.kind === 'variable'
        ? !this.#isLiteral(value)
        : Number.isSafeInteger(value.value) && Math.fround(value.value) !== value.value;
    return !counts ? 0 : kind & FRACTION ? MIXED : MIXED | PARTLY_WHOLE;
  }

  /** A table that has no type holds literals. A load of any other f64 is wrapped in `rounded`. */
  #tableKind(array: number): number {
    return this.#tables.get(array) ?? FRACTION | DOUBLE;
  }

  #bitsKind({ args: [bits], result }: Operation): number {
    if (this.#magnitude(result) <= SMALL) return 0;
    const source = this.#definitions.of(bits!);
    return source && hasEffect(source, 'reads') ? LOADED : 0;
  }

  #magnitude(value: Value): number {
    return magnitude(this.#rangeOf(value));
  }

  readonly #rangeOf = (value: Value): Range =>
    value.kind === 'constant' ? constantRange(value) : (this.#ranges.get(value) ?? anyOf(value.type));

  /** As far as types and arithmetic tell, with no regard to conditions. */
  *#noteRanges({ statements }: Block): Steps {
    for (const statement of statements) {
      if (isDue()) yield;
      if (statement.kind === 'load' && statement.result.type === 'i32')
        this.#ranges.set(statement.result, elementRange(this.#ir.arrays[statement.array]!.element));
      if (statement.kind === 'op') {
        const { args, result } = statement;
        this.#ranges.set(result, operationRange(statement, result.type, args.map(this.#rangeOf)));
      }
      for (const block of blocksOf(statement)) yield* this.#noteRanges(block);
      if (statement.kind === 'if')
        for (const result of statement.results)
          this.#ranges.set(result, this.#definitions.incoming(result)!.map(this.#rangeOf).reduce(union));
    }
  }
}

function definedBy(statement: Statement): readonly Value[] {
  return statement.kind === 'loop' ? [...statement.params, ...statement.results] : resultsOf(statement);
}
