import { LanewiseError } from '@lanewise/core';
import type { Operation, OpName } from '@lanewise/core/compiler';
import type { Builder, Node } from './builder.js';
import { laneOf, shapeOf, type Lane, type Registers } from './registers.js';

const INTEGER_NAMES: Partial<Record<OpName, string>> = {
  div: 'div_s',
  divU: 'div_u',
  rem: 'rem_s',
  remU: 'rem_u',
  min: 'min_s',
  minU: 'min_u',
  max: 'max_s',
  maxU: 'max_u',
  lt: 'lt_s',
  ltU: 'lt_u',
  le: 'le_s',
  leU: 'le_u',
  shr: 'shr_s',
  shrU: 'shr_u',
};

/** WebAssembly's name for an operation, without its type. */
export function nameOf(op: OpName, lane: Lane): string {
  return (lane === 'i32' && INTEGER_NAMES[op]) || op;
}

export function unencodable(op: OpName): LanewiseError {
  return new LanewiseError(
    'internal',
    `The operation "${op}" should have been rewritten before it reached WebAssembly.`,
  );
}

export function integerExtreme(code: Builder, op: 'min' | 'max' | 'minU' | 'maxU', a: Node, b: Node): Node {
  const isLess = code.op(op.endsWith('U') ? 'i32.lt_u' : 'i32.lt_s', a, b);
  return op.startsWith('min') ? code.op('select', a, b, isLess) : code.op('select', b, a, isLess);
}

/** The instructions trap on a divisor of 0, and `div_s` on one of -1 too. */
function divide(code: Builder, op: OpName, a: Node, b: Node): Node {
  const name = `i32.${nameOf(op, 'i32')}`;
  if (b.constant !== undefined && b.constant !== 0 && b.constant !== -1) return code.op(name, a, b);
  const traps =
    op === 'div'
      ? code.op('i32.lt_u', code.op('i32.add', b, code.int(1)), code.int(2))
      : code.op('i32.eqz', b);
  const answer = code.op(name, a, code.op('select', code.int(1), b, traps));
  // For those divisors the product is the quotient, and a remainder by 1 is already 0.
  return op === 'rem' || op === 'remU' ? answer : code.op('select', code.op('i32.mul', a, b), answer, traps);
}

/** `a * b + c` on one register. */
export function multiplyAdd({ code, isRelaxed }: Registers, shape: string, a: Node, b: Node, c: Node): Node {
  if (!isRelaxed) return code.op(`${shape}.add`, code.op(`${shape}.mul`, a, b), c);
  return a.definition?.name === `${shape}.neg`
    ? code.op(`${shape}.relaxed_nmadd`, a.definition.args[0]!, b, c)
    : code.op(`${shape}.relaxed_madd`, a, b, c);
}

/** Only vectors have a fused instruction, and a thread's answer must not depend on whether it ran in one. */
function scalarMultiplyAdd(registers: Registers, lane: Lane, operands: readonly Node[]): Node {
  const [a, b, c] = operands.map((operand) => registers.splat(lane, operand)) as [Node, Node, Node];
  const vector = multiplyAdd(registers, shapeOf(lane), a, b, c);
  const result = registers.extract(lane, vector, 0);
  registers.offerSplat(result, vector);
  return result;
}

export function scalarOperation(registers: Registers, { op, args, result }: Operation): Node {
  const { code } = registers;
  const [a, b, c] = args.map((arg) => registers.scalar(arg)) as [Node, Node, Node];
  const [from, to] = [laneOf(args[0]!.type), laneOf(result.type)];
  const direct = (): Node => code.op(`${from}.${nameOf(op, from)}`, ...(b ? [a, b] : [a]));
  const negated = (): Node => code.op('i32.sub', code.int(0), a);
  const word = (): Node => code.constant('i64', 32);
  switch (op) {
    case 'add':
    case 'sub':
    case 'mul':
    case 'and':
    case 'or':
    case 'xor':
    case 'shl':
    case 'shr':
    case 'shrU':
    case 'eq':
    case 'ne':
    case 'lt':
    case 'le':
    case 'ltU':
    case 'leU':
    case 'floor':
    case 'ceil':
    case 'trunc':
    case 'nearest':
    case 'sqrt':
      return direct();
    case 'div':
    case 'divU':
    case 'rem':
    case 'remU':
      return from === 'i32' ? divide(code, op, a, b) : direct();
    case 'min':
    case 'max':
    case 'minU':
    case 'maxU':
      return from === 'i32' ? integerExtreme(code, op, a, b) : direct();
    case 'neg':
      return from === 'i32' ? negated() : direct();
    case 'abs':
      return from === 'i32' ? integerExtreme(code, 'max', a, negated()) : direct();
    case 'not':
      return result.type === 'bool' ? code.op('i32.eqz', a) : code.op('i32.xor', a, code.int(-1));
    case 'select':
      return code.op('select', b, c, a);
    case 'fma':
      return scalarMultiplyAdd(registers, from, [a, b, c]);
    case 'toFloat':
      if (from === 'i32') return code.op(`${to}.convert_i32_s`, a);
      return from === to ? a : code.op(to === 'f32' ? 'f32.demote_f64' : 'f64.promote_f32', a);
    case 'toFloatU':
      return code.op(`${to}.convert_i32_u`, a);
    case 'toInt':
      return code.op(`i32.trunc_sat_${from}_s`, a);
    case 'bitcast':
      return code.op(`${to}.reinterpret_${from}`, a);
    case 'highWord':
      return code.op('i32.wrap_i64', code.op('i64.shr_u', code.op('i64.reinterpret_f64', a), word()));
    case 'lowWord':
      return code.op('i32.wrap_i64', code.op('i64.reinterpret_f64', a));
    case 'fromWords': {
      const high = code.op('i64.shl', code.op('i64.extend_i32_u', a), word());
      return code.op('f64.reinterpret_i64', code.op('i64.or', high, code.op('i64.extend_i32_u', b)));
    }
    default:
      throw unencodable(op);
  }
}
