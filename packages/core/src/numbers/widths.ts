/** Builds each form of a number from its home. Every rule keeps the value that doubles would give. */
import { isWholeWithin } from '../analysis/values/range.js';
import type { Instruction, Operation, Value } from '../ir/nodes.js';
import { constant, FALSE, int, isConstant, TRUE } from '../ir/values.js';
import { CORRECTLY_ROUNDED, KEEPING_ORDER, ROUNDINGS } from './families.js';
import { inFloats } from './floats.js';
import type { FormBuilder } from './forms.js';
import type { Division, Home, Homes, Root } from './homes.js';
import {
  integerExtreme,
  integerSign,
  isAboveZero,
  isNegative,
  logarithm,
  quotient,
  remainder,
  sizeOf,
  squareRoot,
  type Integer,
} from './integers.js';
import { bySquaring, powerOfTwo, refined } from './power.js';
import {
  fitsSingle,
  hasNoFraction,
  isExact,
  isNatural,
  isNotNegativeZero,
  isSigned,
  operandsIn,
  rangeIn,
  type Operand,
  type Proofs,
  type Reading,
} from './proofs.js';
import type { RoutineCompiler } from './routine.js';
import { LONGS, type LongName } from './words/functions.js';

/**
 * `bits` is JavaScript's `| 0`, and `single` is `Math.fround`. `long` is right where the number is whole and within
 * 2⁵³. `finite` and `negative` tell what the bits cannot: `negative` is the sign bit, which -0 has too.
 */
export type Form = Home | 'finite' | 'negative';
export type Builder = FormBuilder<Form>;

export class Widths {
  readonly homes: Homes;
  readonly proofs: Proofs;
  readonly #compile: RoutineCompiler;

  constructor(homes: Homes, compile: RoutineCompiler) {
    this.#compile = compile;
    this.homes = homes;
    this.proofs = homes.proofs;
  }

  derive(b: Builder, value: Value, form: Form): Value | readonly Value[] | undefined {
    if (value.kind === 'constant') return constantForm(value.value, form);
    switch (form) {
      case 'bits':
        return this.#bits(b, value);
      case 'single':
        return this.#single(b, value);
      case 'long':
        return this.#long(b, value);
      case 'double':
        return this.#double(b, value);
      case 'finite':
        return this.#finite(b, value);
      case 'negative':
        return this.#negative(b, value);
    }
  }

  /** The bits of an operand that has this reading where it is read. */
  integer(b: Builder, operand: Operand, reading: Reading): Integer {
    const { value } = operand;
    const isOwn = value.kind === 'constant' || (this.homes.isRing(value) && this.homes.hasOwnBits(value));
    const home = isOwn ? 'bits' : this.homes.of(value);
    const bits =
      home === 'bits' || home === 'long'
        ? b.form(value, 'bits')
        : b.op(reading === 'signed' ? 'toInt' : 'toIntU', b.form(value, home));
    return { bits, reading };
  }

  integers(b: Builder, operands: readonly Operand[], readings: readonly Reading[]): [Integer, Integer] {
    return operands.map((operand, index) => this.integer(b, operand, readings[index]!)) as [Integer, Integer];
  }

  /** The dividend and the divisor. Signs cost more in a division than anywhere else, so it asks which have none. */
  parts(b: Builder, { dividend, divisor, readings }: Division): [Integer, Integer] {
    return [dividend, divisor].map((operand, index): Integer => {
      const integer = this.integer(b, operand, readings[index]!);
      return this.proofs.holds(isNatural, operand) ? { ...integer, reading: 'natural' } : integer;
    }) as [Integer, Integer];
  }

  /** A float that holds the operand exactly. */
  float(b: Builder, operand: Operand): Value {
    return b.form(operand.value, this.homes.isSingle(operand) ? 'single' : 'double');
  }

  onLongs(b: Builder, name: LongName, ...words: Value[]): Value[] {
    return b.call(this.#compile(LONGS[name]), ...words);
  }

  #isMerge(value: Value): boolean {
    return this.homes.definitions.incoming(value) !== undefined;
  }

  /** Whether a merge hands on its low bits, which are otherwise taken from its home afterwards. */
  #carriesBits(value: Value): boolean {
    const { homes } = this;
    if (homes.definitions.of(value)!.kind === 'if') return true;
    const isOfBits = homes.wraps(value) || !homes.choosesFloat(value);
    return (isOfBits && this.proofs.holds(hasNoFraction, { value })) || homes.of(value) === 'bits';
  }

  #bits(b: Builder, value: Value): Value | undefined {
    const { homes, proofs } = this;
    const instruction = homes.instructionOf(value);
    if (this.#isMerge(value)) return this.#carriesBits(value) ? undefined : this.#bitsFromHome(b, value);
    if (instruction && homes.isRing(value)) return this.#ring(b, instruction, value);
    if (instruction?.op === 'select' || instruction?.op === 'shuffleOrOwn')
      return b.like(instruction, 'bits', 'i32');
    const { fraction, rounding } = homes.roundingOf(value);
    const division = homes.divisionOf(fraction, 'div');
    const root = homes.rootOf(value);
    if (division) return quotient(b, ...this.parts(b, division), rounding);
    if (root) {
      const x = this.integer(b, root.operand, root.reading);
      return root.op === 'sqrt' ? squareRoot(b, x, rounding) : logarithm(b, root.op, x, rounding);
    }
    if (!instruction || !homes.hasOwnBits(value)) return this.#bitsFromHome(b, value);

    const operands = homes.operandsOf(value);
    if (instruction.kind === 'subgroup') {
      const op =
        proofs.reading(...operands) === 'signed'
          ? instruction.op
          : instruction.op === 'min'
            ? 'minU'
            : 'maxU';
      return b.like({ ...instruction, op }, 'bits', 'i32');
    }
    const { op, args } = instruction;
    if (op === 'toFloat' || op === 'toFloatU') return b.plain(args[0]!);
    if (op === 'mod') return remainder(b, ...this.parts(b, homes.divisionOf(value, 'mod')!));
    if (op === 'power') return b.op('shl', int(1), this.integer(b, operands[1]!, 'signed').bits);
    const [x, y] = this.integers(b, operands, proofs.readings(...operands)!);
    if (op === 'min' || op === 'max') return integerExtreme(b, op, x, y);
    return op === 'abs' ? sizeOf(b, x) : op === 'sign' ? integerSign(b, x) : x.bits;
  }

  #ring(b: Builder, instruction: Extract<Instruction, { op: unknown }>, value: Value): Value {
    const isProduct = instruction.op === 'product' || instruction.op === 'mul';
    const operands = this.homes.operandsOf(value);
    const bits =
      instruction.kind === 'op'
        ? b.op(isProduct ? 'mul' : instruction.op, ...operands.map((operand) => this.lowBits(b, operand)))
        : b.like(instruction, 'bits', 'i32')!;
    // The bits of a NaN or an infinity are 0, which only a product passes on by itself.
    if (
      isProduct ||
      instruction.op === 'neg' ||
      operands.every((operand) => this.homes.isAlwaysFinite(operand))
    )
      return bits;
    return b.select(b.form(value, 'finite'), bits, int(0));
  }

  /** A rounded float that a test has shown to be small converts more quickly than it wraps. */
  lowBits(b: Builder, operand: Operand): Value {
    const { value } = operand;
    const isNarrowed =
      !isSigned(this.proofs.ranges.of(value)) && isSigned(rangeIn(this.proofs.ranges, operand));
    const converts = isNarrowed && !this.homes.wraps(value) && this.proofs.holds(isSigned, operand);
    return converts ? this.integer(b, operand, 'signed').bits : b.form(value, 'bits');
  }

  #bitsFromHome(b: Builder, value: Value): Value {
    const home = this.homes.of(value);
    if (home === 'long') return b.words(value, 'long')[1]!;
    const fits = this.proofs.holds(({ low, high }) => low >= -(2 ** 31) && high < 2 ** 31, { value });
    return b.op(fits ? 'toInt' : 'wrapToInt', b.form(value, home));
  }

  #single(b: Builder, value: Value): Value | undefined {
    const { homes } = this;
    const instruction = homes.instructionOf(value);
    const operation = homes.definitions.operationOf(value);
    if (operation && isConversion(operation)) {
      const source = b.plain(operation.args[0]!);
      return source.type === 'f32' ? source : b.convert(operation.op, 'f32', source);
    }
    const home = homes.of(value);
    if (home === 'bits') return this.#fromBits(b, value, 'f32');
    if (operation?.op === 'power' && isConstant(operation.args[0]!, 2)) {
      const count = operandsIn(operation)[1]!;
      if (this.proofs.holds((range) => isWholeWithin(range, -126, 127), count))
        return b.op(
          'bitcast',
          b.op('shl', b.op('add', this.integer(b, count, 'signed').bits, int(127)), int(23)),
        );
    }
    if (home === 'single') return instruction && inFloats(b, this.homes, instruction, 'single');
    if (operation && KEEPING_ORDER.has(operation.op)) return inFloats(b, this.homes, operation, 'single');
    if (homes.definitions.of(value)!.kind === 'if') return undefined;
    const isOneStep =
      operation &&
      (CORRECTLY_ROUNDED.has(operation.op) || operation.op === 'mod' || ROUNDINGS.has(operation.op));
    if (isOneStep && homes.operandsOf(value).every((operand) => homes.isSingle(operand)))
      return inFloats(b, this.homes, operation, 'single');
    if (home === 'long')
      return this.#signed(b, value, this.onLongs(b, 'toSingle', ...b.words(value, 'long'))[0]!);
    return b.convert('toFloat', 'f32', b.form(value, 'double'));
  }

  #double(b: Builder, value: Value): Value | undefined {
    const { homes } = this;
    const definition = homes.definitions.of(value)!;
    if (definition.kind === 'op' && isConversion(definition)) return b.like(definition, 'double');
    const home = homes.of(value);
    if (home === 'bits') return this.#fromBits(b, value, 'f64');
    if (home === 'single') return b.convert('toFloat', 'f64', b.form(value, 'single'));
    if (home === 'long')
      return this.#signed(
        b,
        value,
        b.op('fromWords', ...this.onLongs(b, 'toDouble', ...b.words(value, 'long'))),
      );
    if (definition.kind === 'if' || definition.kind === 'loop' || definition.kind === 'break')
      return undefined;
    // These are narrow wherever they are finite.
    const root = homes.roundingOf(value).fraction === value ? undefined : homes.rootOf(value);
    const reading = root ? 'signed' : homes.divisionOf(value, 'mod')?.readings[0];
    if (reading) {
      const whole = b.convert(reading === 'signed' ? 'toFloat' : 'toFloatU', 'f64', b.form(value, 'bits'));
      const isLowest = root && root.op !== 'sqrt' ? this.#isZero(b, root) : FALSE;
      const other = b.select(isLowest, constant('f64', -Infinity), constant('f64', NaN));
      return b.select(b.form(value, 'finite'), this.#signed(b, value, whole), other);
    }
    if (definition.kind !== 'op' || definition.op !== 'power')
      return inFloats(b, this.homes, definition, 'double');
    const [two, count] = operandsIn(definition) as [Operand, Operand];
    if (isConstant(two.value, 2) && this.proofs.holds(isExact, count)) {
      const fits = this.proofs.holds(isSigned, count);
      return powerOfTwo(
        b,
        fits ? this.integer(b, count, 'signed').bits : b.op('toInt', this.float(b, count)),
      );
    }
    const [base, exponent] = definition.args.map((arg) => b.form(arg, 'double')) as [Value, Value];
    const [power] = b.call(this.#compile(bySquaring), base, exponent) as [Value];
    return homes.hasDoubles && !this.proofs.holds(isExact, { value })
      ? refined(b, power, base, exponent)
      : power;
  }

  #isZero(b: Builder, { operand, reading }: Root): Value {
    return b.op('eq', this.integer(b, operand, reading).bits, int(0));
  }

  #fromBits(b: Builder, value: Value, type: 'f32' | 'f64'): Value {
    const operation = this.homes.definitions.operationOf(value);
    if (
      (operation?.op === 'neg' || operation?.op === 'product') &&
      !isNotNegativeZero(this.proofs.ranges.of(value))
    ) {
      // Floats find the sign of a zero by themselves.
      const isOneStep =
        operation.op === 'neg' || type === 'f64' || this.proofs.each(fitsSingle, ...operandsIn(operation));
      if (isOneStep && (type === 'f32' || this.homes.hasDoubles))
        return inFloats(b, this.homes, operation, type === 'f32' ? 'single' : 'double');
    }
    const op = this.proofs.reading({ value }) === 'signed' ? 'toFloat' : 'toFloatU';
    return this.#signed(b, value, b.convert(op, type, b.form(value, 'bits')));
  }

  /** Gives a zero that was made from an integer the sign that it has in JavaScript. */
  #signed(b: Builder, value: Value, float: Value): Value {
    if (this.proofs.holds(isNotNegativeZero, { value })) return float;
    return b.select(b.form(value, 'negative'), b.op('neg', b.op('abs', float)), float);
  }

  #long(b: Builder, value: Value): readonly Value[] | undefined {
    const home = this.homes.of(value);
    if (home === 'bits') {
      const bits = b.form(value, 'bits');
      return [this.proofs.reading({ value }) === 'signed' ? b.op('shr', bits, int(31)) : int(0), bits];
    }
    if (home !== 'long') {
      const double = b.form(value, 'double');
      return this.onLongs(b, 'fromDouble', b.op('highWord', double), b.op('lowWord', double));
    }
    const operation = this.homes.definitions.operationOf(value);
    if (!operation) return undefined;
    const { op, args } = operation;
    if (op !== 'select') return this.onLongs(b, op as 'add', ...args.flatMap((arg) => b.words(arg, 'long')));
    const whenTrue = b.words(args[1]!, 'long');
    const whenFalse = b.words(args[2]!, 'long');
    return whenTrue.map((word, index) => b.select(b.plain(args[0]!), word, whenFalse[index]!));
  }

  #finite(b: Builder, value: Value): Value | undefined {
    const { homes } = this;
    if (homes.isAlwaysFinite({ value })) return TRUE;
    if (this.#isMerge(value) && this.#carriesBits(value)) return undefined;
    const instruction = homes.instructionOf(value);
    if (instruction?.op === 'select' || instruction?.op === 'shuffleOrOwn')
      return b.like(instruction, 'finite', 'bool');
    if (instruction?.kind === 'op' && homes.isRing(value)) {
      const doubtful = homes.operandsOf(value).filter((operand) => !homes.isAlwaysFinite(operand));
      return doubtful.reduce<Value>((all, operand) => b.and(all, b.form(operand.value, 'finite')), TRUE);
    }
    const { fraction } = homes.roundingOf(value);
    const root = homes.rootOf(value);
    if (root) {
      const x = this.integer(b, root.operand, root.reading);
      return root.op === 'sqrt' ? b.not(isNegative(b, x)) : isAboveZero(b, x);
    }
    const division = homes.divisionOf(value, 'mod') ?? homes.divisionOf(fraction, 'div');
    if (division) return b.op('ne', this.integer(b, division.divisor, division.readings[1]!).bits, int(0));
    const float = this.float(b, { value });
    return b.op('lt', b.op('abs', float), constant(float.type, Infinity));
  }

  #negative(b: Builder, value: Value): Value | undefined {
    const { homes, proofs } = this;
    const { op, args = [] } = homes.definitions.operationOf(value) ?? {};
    const sign = (index: number): Value => b.form(args[index]!, 'negative');
    if (op === 'product' || op === 'div') return b.op('xor', sign(0), sign(1));
    if (op === 'mod' || op === 'sqrt' || (op && ROUNDINGS.has(op))) return sign(0);
    const logarithmic = (op === 'log2' || op === 'log10') && homes.rootOf(value);
    if (logarithmic) return this.#isZero(b, logarithmic);
    const home = homes.of(value);
    if (home === 'single' || home === 'double')
      return b.op('lt', b.op(home === 'single' ? 'bitcast' : 'highWord', b.form(value, home)), int(0));
    const isBelowZero = (): Value =>
      home === 'long'
        ? b.op('lt', b.form(value, 'long'), int(0))
        : isNegative(b, { bits: b.form(value, 'bits'), reading: proofs.reading({ value })! });
    if (proofs.holds(isNotNegativeZero, { value })) return isBelowZero();
    if (!op) return this.#isMerge(value) ? undefined : isBelowZero();
    if (op === 'add' || op === 'sub')
      return b.or(isBelowZero(), b.and(sign(0), op === 'add' ? sign(1) : b.not(sign(1))));
    if (op === 'min' || op === 'max') return b.op(op === 'min' ? 'or' : 'and', sign(0), sign(1));
    if (op === 'select') return b.select(b.plain(args[0]!), sign(1), sign(2));
    return op === 'neg' ? b.not(sign(0)) : sign(0);
  }
}

function isConversion({ op }: Operation): boolean {
  return op === 'toFloat' || op === 'toFloatU';
}

function constantForm(value: number, form: Form): Value | Value[] {
  switch (form) {
    case 'bits':
      return int(value);
    case 'single':
      return constant('f32', value);
    case 'long':
      return [int(Math.floor(value / 2 ** 32)), int(value)];
    case 'double':
      return constant('f64', value);
    case 'finite':
      return Number.isFinite(value) ? TRUE : FALSE;
    case 'negative':
      return value < 0 || Object.is(value, -0) ? TRUE : FALSE;
  }
}
