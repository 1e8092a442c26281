/** Chooses the cheapest form that holds each number exactly: its home. Its other forms are made from that. */
import type { Definitions } from '../analysis/values/definitions.js';
import type { Instruction, Operation, Value } from '../ir/nodes.js';
import { binaryExponent, isConstant } from '../ir/values.js';
import { EXACT_IN_SINGLES, ON_LONGS, RING, ROUNDINGS } from './families.js';
import { isNumber } from './forms.js';
import {
  fitsSingle,
  hasNoFraction,
  isExact,
  isFinite,
  isNatural,
  isNotNegativeZero,
  isSigned,
  isUnsigned,
  numbersIn,
  operandsIn,
  rangeIn,
  type Operand,
  type Proofs,
  type Reading,
} from './proofs.js';

/** An i32, an f32, two words of a 64-bit integer on a target that has no f64, or an f64. */
export type Home = 'bits' | 'single' | 'long' | 'double';

export type Rounding = 'trunc' | 'floor' | 'ceil' | 'round';

/** A division of two numbers that each fit in 32 bits. */
export interface Division {
  readonly dividend: Operand;
  readonly divisor: Operand;
  readonly readings: readonly Reading[];
}

/** A square root or a logarithm of a number that fits in 32 bits. */
export interface Root {
  readonly op: 'sqrt' | 'log2' | 'log10';
  readonly operand: Operand;
  readonly reading: Reading;
}

/** Keeps the search for f32 values within the stack. */
const MAX_DEPTH = 64;

function isPowerOfTwo(value: Value): boolean {
  return Math.abs(binaryExponent(value) ?? Infinity) <= 64;
}

export class Homes {
  readonly proofs: Proofs;
  readonly definitions: Definitions;
  readonly hasDoubles: boolean;
  /** Whether it is a choice among more than constants and i32s. Those may be read in different ways. */
  readonly choosesFloat: (value: Value) => boolean;
  readonly #homes = new Map<Value, Home>();
  readonly #singles = new Map<Value, boolean>();
  readonly #choosesRing: (value: Value) => boolean;
  readonly #mayBeEndless: (value: Value) => boolean;

  constructor(proofs: Proofs, hasDoubles: boolean) {
    this.proofs = proofs;
    this.definitions = proofs.ranges.definitions;
    this.hasDoubles = hasDoubles;
    const amongChoices = (isWanted: (value: Value) => boolean): ((value: Value) => boolean) =>
      this.definitions.searchFor(
        (source) => isNumber(source) && isWanted(source),
        (source) => this.#isChoice(source),
      );
    this.#choosesRing = amongChoices((source) => this.isRing(source));
    this.choosesFloat = amongChoices(
      (source) =>
        source.kind === 'variable' &&
        !this.#isChoice(source) &&
        this.definitions.operationOf(source)?.args[0]!.type !== 'i32',
    );
    const passes = (value: Value): boolean =>
      isNumber(value) && !isFinite(proofs.ranges.of(value)) && this.wraps(value);
    this.#mayBeEndless = this.definitions.searchFor(
      (value) => isNumber(value) && !passes(value) && !proofs.holds(isFinite, { value }),
      passes,
    );
  }

  of(value: Value): Home {
    let home = this.#homes.get(value);
    if (!home) this.#homes.set(value, (home = this.#choose(value)));
    return home;
  }

  /** The operation, or the subgroup operation, that defines a value. */
  instructionOf(value: Value): Extract<Instruction, { kind: 'op' | 'subgroup' }> | undefined {
    const definition = this.definitions.of(value);
    return definition?.kind === 'op' || definition?.kind === 'subgroup' ? definition : undefined;
  }

  /** The numbers that it reads. */
  operandsOf(value: Value): Operand[] {
    const instruction = this.instructionOf(value);
    return instruction ? numbersIn(instruction) : [];
  }

  /** Whether it is a sum or a product of whole numbers, whose low bits are exact at any size. */
  isRing(value: Value): boolean {
    const instruction = this.instructionOf(value);
    if (!instruction || !RING.has(instruction.op) || (instruction.kind === 'op' && instruction.op === 'mul'))
      return false;
    return this.proofs.each(hasNoFraction, ...this.operandsOf(value));
  }

  /** Whether it is such a sum, or one of those by way of merges. */
  wraps(value: Value): boolean {
    return this.#isChoice(value) ? this.#choosesRing(value) : this.isRing(value);
  }

  /** Whether no NaN or infinity goes into it. One that a sum or a product reaches by its size does not count. */
  isAlwaysFinite(operand: Operand): boolean {
    return this.proofs.holds(isFinite, operand) || !this.#mayBeEndless(operand.value);
  }

  /** For a quotient or a remainder. */
  divisionOf(value: Value, op: 'div' | 'mod'): Division | undefined {
    const operation = this.definitions.operationOf(value);
    if (operation?.op !== op) return undefined;
    const [dividend, divisor] = operandsIn(operation) as [Operand, Operand];
    const readings = this.proofs.readings(dividend, divisor);
    return readings && { dividend, divisor, readings };
  }

  /** For one that is rounded, or as it is. */
  rootOf(value: Value): Root | undefined {
    const { fraction, rounding } = this.roundingOf(value);
    const operation = this.definitions.operationOf(fraction);
    const op = operation?.op;
    if (op !== 'sqrt' && ((op !== 'log2' && op !== 'log10') || rounding === 'round')) return undefined;
    const operand = operandsIn(operation!)[0]!;
    const reading = this.proofs.reading(operand);
    return reading && { op, operand, reading };
  }

  /** What a rounding rounds. Anything else counts as its own truncation. */
  roundingOf(value: Value): { fraction: Value; rounding: Rounding } {
    const { op = 'sign', args = [] } = this.definitions.operationOf(value) ?? {};
    return op !== 'sign' && ROUNDINGS.has(op)
      ? { fraction: args[0]!, rounding: op as Rounding }
      : { fraction: value, rounding: 'trunc' };
  }

  /** Whether an f32 holds it exactly, and can be found with nothing wider. */
  isSingle(operand: Operand, depth = 0): boolean {
    const { value } = operand;
    if (value.kind === 'constant') return Object.is(Math.fround(value.value), value.value);
    if (!this.#singles.has(value)) {
      // A loop's parameter that leads back to itself is not taken for one.
      this.#singles.set(value, false);
      this.#singles.set(value, depth < MAX_DEPTH && this.#isMadeOfSingles(value, depth + 1));
    }
    return this.#singles.get(value)! || this.proofs.holds(fitsSingle, operand);
  }

  /** Whether integer instructions give its low bits, for operands of the sizes that it has. */
  hasOwnBits(value: Value): boolean {
    const instruction = this.instructionOf(value);
    if (!instruction) return this.definitions.incoming(value) !== undefined;
    const { proofs } = this;
    const operands = this.operandsOf(value);
    if (this.isRing(value)) return proofs.each(isExact, ...operands);
    if (instruction.kind === 'subgroup')
      return proofs.holds(isNotNegativeZero, { value }) && proofs.reading(...operands) !== undefined;
    const { op, args } = instruction;
    if (op === 'toFloat' || op === 'toFloatU') return args[0]!.type === 'i32';
    if (op === 'select') return true;
    if (op === 'mod') return this.divisionOf(value, 'mod') !== undefined;
    if (op === 'power')
      return (
        isConstant(args[0]!, 2) && proofs.holds((range) => isNatural(range) && range.high < 32, operands[1]!)
      );
    if (op !== 'min' && op !== 'max' && op !== 'abs' && !ROUNDINGS.has(op)) return false;
    const { fraction } = this.roundingOf(value);
    if (this.divisionOf(fraction, 'div') ?? this.rootOf(value)) return true;
    return proofs.readings(...operands) !== undefined;
  }

  #isChoice(value: Value): boolean {
    const instruction = this.instructionOf(value);
    if (instruction) return instruction.op === 'select' || instruction.op === 'shuffleOrOwn';
    return this.definitions.incoming(value) !== undefined;
  }

  #isMadeOfSingles(value: Value, depth: number): boolean {
    const areSingles = (operands: readonly Operand[]): boolean =>
      operands.every((operand) => this.isSingle(operand, depth));
    const incoming = this.definitions.incoming(value);
    if (incoming)
      return (
        !isSigned(this.proofs.ranges.of(value)) && areSingles(incoming.map((source) => ({ value: source })))
      );
    const instruction = this.instructionOf(value);
    if (!instruction) return false;
    const { op, args } = instruction;
    if (op === 'toFloat') return args[0]!.type === 'f32';
    const operands = this.operandsOf(value);
    if (EXACT_IN_SINGLES.has(op)) return areSingles(operands);
    const scaled =
      op === 'product' && isPowerOfTwo(args[0]!)
        ? 1
        : (op === 'product' || op === 'div') && isPowerOfTwo(args[1]!)
          ? 0
          : -1;
    return scaled >= 0 && this.proofs.holds(fitsSingle, operands[scaled]!);
  }

  #choose(value: Value): Home {
    const { proofs } = this;
    const own = { value };
    const range = rangeIn(proofs.ranges, own);
    const fits = isSigned(range) || isUnsigned(range);
    if (fits && (value.kind === 'constant' || this.hasOwnBits(value)) && proofs.reading(own)) return 'bits';
    if (this.#isComputedInSingles(value)) return 'single';
    if (this.hasDoubles || !isExact(range)) return 'double';
    const operation: Operation | undefined = this.definitions.operationOf(value);
    const isLong = operation
      ? ON_LONGS.has(operation.op)
      : value.kind === 'constant' || this.definitions.incoming(value);
    return isLong && proofs.each(isExact, own, ...this.operandsOf(value)) ? 'long' : 'double';
  }

  #isComputedInSingles(value: Value): boolean {
    if (!this.isSingle({ value })) return false;
    if (value.kind === 'constant' || this.#singles.get(value) || this.definitions.incoming(value))
      return true;
    // It is small, so its arithmetic rounds nothing.
    const op = this.definitions.operationOf(value)?.op;
    return (
      (op === 'add' || op === 'sub' || op === 'product') &&
      this.operandsOf(value).every((operand) => this.isSingle(operand))
    );
  }
}
