/** The instructions that read numbers and give none: each takes the cheapest form that gives the same result. */
import { UINT_MAX, type Range } from '../analysis/values/range.js';
import { NO_INDEX } from '../ir/arrays.js';
import type { Instruction, Operation, Value } from '../ir/nodes.js';
import { constant, FALSE, int, TRUE } from '../ir/values.js';
import type { Rules } from './forms.js';
import type { Division } from './homes.js';
import { compareIntegers, quotient, remainder } from './integers.js';
import {
  hasNoFraction,
  isExact,
  isNatural,
  isNotNaN,
  isNotZero,
  isSigned,
  operandsIn,
  type Operand,
} from './proofs.js';
import { Widths, type Builder, type Form } from './widths.js';

/** Whether an index that has wrapped to 32 bits is out of bounds exactly when the true one is. */
function wrapsOutOfBounds(index: Range, length: Range): boolean {
  return isExact(index) && index.high <= UINT_MAX && index.low >= length.high - 2 ** 32;
}

export class Uses extends Widths implements Rules<Form> {
  readonly types: Rules<Form>['types'] = {
    bits: ['i32'],
    single: ['f32'],
    long: ['i32', 'i32'],
    double: ['f64'],
    finite: ['bool'],
    negative: ['bool'],
  };
  /** Tests of a loop's counter that had to allow for both signs. They are right, but hide what the loop does. */
  readonly awkwardTests: Set<Operation> = new Set();

  kept(value: Value): Form {
    return this.homes.of(value);
  }

  consume(b: Builder, instruction: Instruction): Value | undefined {
    if (instruction.kind !== 'op') return b.like(instruction, 'double');
    const [first, second] = operandsIn(instruction) as [Operand, Operand];
    switch (instruction.op) {
      case 'wrapToInt':
        return this.lowBits(b, first);
      case 'toFloat':
        return b.form(first.value, 'single');
      case 'toInt':
      case 'toIntU':
        return this.#saturate(b, instruction.op, first);
      case 'toIndex':
        return this.#index(b, first, second);
      case 'isTruthy':
        return this.#isTruthy(b, first);
      case 'isSmall':
        return this.#isSmall(b, first, b.plain(second.value));
      case 'lt':
      case 'le':
      case 'eq':
        return this.#compare(b, instruction, instruction.op, first, second);
      default:
        return b.like(instruction, 'double');
    }
  }

  #isLong(...operands: Operand[]): boolean {
    const isCheap = ({ value }: Operand): boolean => ['bits', 'long'].includes(this.homes.of(value));
    return !this.homes.hasDoubles && operands.every(isCheap);
  }

  /** A quotient of signed numbers that cannot be NaN or infinite, and that does not pass i32. */
  #safeDivision(operand: Operand): Division | undefined {
    const division = this.homes.divisionOf(operand.value, 'div');
    const isSafe =
      division && this.proofs.holds((range) => isNotZero(range) && isNatural(range), division.divisor);
    return isSafe && this.proofs.holds(isSigned, division.dividend) ? division : undefined;
  }

  #saturate(b: Builder, op: 'toInt' | 'toIntU', operand: Operand): Value {
    if (this.homes.rootOf(operand.value)?.op === 'sqrt') return b.form(operand.value, 'bits');
    const division = this.#safeDivision(operand);
    const reading = division ? 'signed' : this.proofs.reading(operand);
    if (!reading) return b.op(op, this.float(b, operand));
    const bits = division ? b.form(operand.value, 'bits') : this.integer(b, operand, reading).bits;
    if (op === 'toInt') return reading === 'signed' ? bits : b.op('minU', bits, int(2 ** 31 - 1));
    return reading === 'signed' ? b.op('max', bits, int(0)) : bits;
  }

  #index(b: Builder, index: Operand, length: Operand): Value {
    const { value } = index;
    const isOwn = this.homes.isRing(value) && this.homes.hasOwnBits(value);
    return isOwn && this.proofs.holds(wrapsOutOfBounds, index, length)
      ? b.form(value, 'bits')
      : this.#exactly(b, index);
  }

  /** The bits of a number that is sure to fit in them, or is an i32. Any other gives one of the limits of i32. */
  #exactly(b: Builder, index: Operand): Value {
    const { proofs } = this;
    const { value } = index;
    const reading = proofs.reading(index);
    if (reading) return this.integer(b, index, reading).bits;
    const division = this.#safeDivision(index);
    if (division) return b.select(this.#divides(b, division), b.form(value, 'bits'), int(NO_INDEX));
    if (this.#isLong(index)) {
      const [high, low] = b.words(value, 'long') as [Value, Value];
      return b.select(b.op('eq', high, b.op('shr', low, int(31))), low, int(NO_INDEX));
    }
    const float = this.float(b, index);
    const whole = proofs.holds(hasNoFraction, index) ? float : b.op('trunc', float);
    const isIndex = whole === float && proofs.holds(isNotNaN, index) ? TRUE : b.op('eq', whole, float);
    return b.select(isIndex, b.op('toInt', float), int(NO_INDEX));
  }

  #divides(b: Builder, division: Division): Value {
    return b.op('eq', remainder(b, ...this.parts(b, division)), int(0));
  }

  #isTruthy(b: Builder, operand: Operand): Value {
    const reading = this.proofs.reading(operand);
    if (reading) return b.op('ne', this.integer(b, operand, reading).bits, int(0));
    if (this.homes.divisionOf(operand.value, 'mod')) return b.op('ne', b.form(operand.value, 'bits'), int(0));
    if (this.#isLong(operand)) return b.op('ne', b.op('or', ...b.words(operand.value, 'long')), int(0));
    const float = this.float(b, operand);
    return b.op('lt', constant(float.type, 0), b.op('abs', float));
  }

  #isSmall(b: Builder, operand: Operand, bound: Value): Value {
    const bits = this.#exactly(b, operand);
    if (this.proofs.reading(operand) === 'unsigned') return b.op('ltU', bits, bound);
    return b.op('ltU', b.op('add', bits, bound), b.op('add', bound, bound));
  }

  #compare(b: Builder, test: Operation, op: 'lt' | 'le' | 'eq', left: Operand, right: Operand): Value {
    const { homes, proofs } = this;
    const operands = [left, right];
    if (left.value === right.value && proofs.holds(isNotNaN, left)) return op === 'lt' ? FALSE : TRUE;
    const readings = proofs.readings(left, right);
    if (readings) {
      if (readings[0] !== readings[1] && test.args.some((arg) => homes.definitions.loopOf(arg)))
        this.awkwardTests.add(test);
      return compareIntegers(b, op, ...this.integers(b, operands, readings));
    }
    // As against Infinity, or a fraction's equality with an integer.
    if (operands.some(({ value }) => value.kind === 'constant')) {
      if (proofs.holds((x, y) => x.high < y.low && isNotNaN(x) && isNotNaN(y), left, right))
        return op === 'eq' ? FALSE : TRUE;
      if (proofs.holds((x, y) => x.low > y.high, left, right)) return FALSE;
    }
    for (const [whole, other] of op === 'eq' ? [operands, operands.toReversed()] : []) {
      const division = this.#safeDivision(other!);
      if (!division || !proofs.holds(isSigned, whole!)) continue;
      const divided = quotient(b, ...this.parts(b, division), 'trunc');
      return b.and(this.#divides(b, division), b.op('eq', divided, this.integer(b, whole!, 'signed').bits));
    }
    if (operands.every((operand) => homes.isSingle(operand))) return b.like(test, 'single')!;
    if (!this.#isLong(left, right)) return b.like(test, 'double')!;
    return this.onLongs(b, op, ...b.words(left.value, 'long'), ...b.words(right.value, 'long'))[0]!;
  }
}
