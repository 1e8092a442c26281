/** Operations on numbers that are held in floats. What is known of the operands can make them shorter. */
import { EXACT_MAX, magnitude } from '../analysis/values/range.js';
import type { Instruction, Operation, Value } from '../ir/nodes.js';
import { binaryExponent, constant, int } from '../ir/values.js';
import { ROUNDINGS } from './families.js';
import type { FormBuilder } from './forms.js';
import type { Homes } from './homes.js';
import {
  hasNoFraction,
  isNotNegativeZero,
  isOrdinary,
  operandsIn,
  type Operand,
  type Test,
} from './proofs.js';

type Float = 'single' | 'double';
type Builder = Pick<FormBuilder<Float>, 'form' | 'like' | 'op' | 'select' | 'when'>;

/** It may be NaN. */
const isWithinExact: Test = (range) => magnitude(range) <= EXACT_MAX;

export function inFloats(b: Builder, homes: Homes, instruction: Instruction, form: Float): Value {
  const type = form === 'single' ? 'f32' : 'f64';
  if (instruction.kind !== 'op') return b.like(instruction, form, type)!;
  const { op, args } = instruction;
  if (op === 'product') {
    const product = b.like({ ...instruction, op: 'mul' }, form, type)!;
    // Fusing changes nothing where a product is exact.
    return args.some((arg) => binaryExponent(arg) !== undefined) ? product : b.op('rounded', product);
  }
  const operands = operandsIn(instruction);
  if ((op === 'min' || op === 'max') && homes.proofs.each(isOrdinary, ...operands)) {
    const [x, y] = args.map((arg) => b.form(arg, form)) as [Value, Value];
    return b.select(op === 'min' ? b.op('lt', x, y) : b.op('lt', y, x), x, y);
  }
  if (op === 'mod' && hasShortRemainder(homes, instruction, form))
    return shortRemainder(b, homes, instruction, form);
  const isIdle = op !== 'sign' && ROUNDINGS.has(op) && homes.proofs.holds(hasNoFraction, operands[0]!);
  return isIdle ? b.form(args[0]!, form) : b.like(instruction, form, type)!;
}

function hasShortRemainder(homes: Homes, operation: Operation, form: Float): boolean {
  const [dividend, divisor] = operandsIn(operation) as [Operand, Operand];
  const { proofs } = homes;
  const isScaling = (binaryExponent(divisor.value) ?? -1) >= 0;
  if (form === 'single' || !homes.hasDoubles) return isScaling;
  return (
    isScaling ||
    (proofs.holds(hasNoFraction, dividend) &&
      proofs.holds((range) => hasNoFraction(range) && isWithinExact(range), divisor))
  );
}

/** A quotient by a power of two is exact, and one of whole numbers within 2⁵³ never rounds up to a whole number. */
function shortRemainder(b: Builder, homes: Homes, operation: Operation, form: Float): Value {
  const [x, y] = operation.args.map((arg) => b.form(arg, form)) as [Value, Value];
  const size = b.op('abs', x);
  const rest = b.op('sub', size, b.op('mul', b.op('trunc', b.op('div', size, y)), y));
  const dividend = operandsIn(operation)[0]!;
  const isUnsigned = homes.proofs.holds((range) => range.low >= 0 && isNotNegativeZero(range), dividend);
  const isNegative = b.op('lt', b.op(form === 'single' ? 'bitcast' : 'highWord', x), int(0));
  const signed = isUnsigned ? rest : b.select(isNegative, b.op('neg', rest), rest);
  if (binaryExponent(operation.args[1]!) !== undefined || homes.proofs.holds(isWithinExact, dividend))
    return signed;
  return b.when(b.op('lt', constant('f64', EXACT_MAX), size), () => [b.op('mod', x, y)], [signed])[0]!;
}
