import { isConstant, type Operation, type OpName, type Value } from '@lanewise/core/compiler';
import { lanesOf } from '../../lowering/program.js';
import type { Node } from './builder.js';
import { laneOf, shapeOf, upTo, WIDTH, type Registers } from './registers.js';
import { multiplyAdd, nameOf, unencodable } from './scalar-ops.js';

type Parts = readonly Node[];

/** Gives each register of the result. */
export function vectorOperation(registers: Registers, operation: Operation): Parts {
  const { op, args, result } = operation;
  const [a, b = [], c = []] = args.map((arg) => registers.read(arg, lanesOf(result))) as [
    Parts,
    Parts?,
    Parts?,
  ];
  const [fromDouble, toDouble] = [args[0]!.type === 'f64', result.type === 'f64'];
  return registers.typesOf(result).map((_, part) => {
    if (op === 'select')
      return select(registers, args, registers.maskFor(result.type, a, part), b[part]!, c[part]!);
    if (toDouble && !fromDouble) return widen(registers, operation, part % 2, a[part >> 1]!, b[part >> 1]!);
    if (fromDouble && !toDouble)
      return narrow(registers, op, a.slice(2 * part, 2 * part + 2), b.slice(2 * part));
    return oneRegister(registers, operation, a[part]!, b[part]!, c[part]!);
  });
}

function negationOf({ definition }: Node): Node | undefined {
  return definition?.name === 'v128.not' ? definition.args[0] : undefined;
}

function and({ code }: Registers, a: Node, b: Node): Node {
  const [notA, notB] = [negationOf(a), negationOf(b)];
  if (notB) return code.op('v128.andnot', a, notB);
  return notA ? code.op('v128.andnot', b, notA) : code.op('v128.and', a, b);
}

function select(
  registers: Registers,
  args: readonly Value[],
  mask: Node,
  whenTrue: Node,
  whenFalse: Node,
): Node {
  const { code } = registers;
  const [condition, first, second] = args as [Value, Value, Value];
  if (condition.kind === 'constant') return condition.value ? whenTrue : whenFalse;
  if (isConstant(second, 0)) return and(registers, whenTrue, mask);
  const opposite = negationOf(mask);
  if (opposite) return select(registers, [condition, second, first], opposite, whenFalse, whenTrue);
  if (isConstant(first, 0)) return code.op('v128.andnot', whenFalse, mask);
  return code.op(
    registers.isRelaxed ? 'i32x4.relaxed_laneselect' : 'v128.bitselect',
    whenTrue,
    whenFalse,
    mask,
  );
}

/** Makes doubles from one half of the lanes. */
function widen(registers: Registers, { op, args }: Operation, half: number, a: Node, b: Node): Node {
  const first = 2 * half;
  if (op === 'fromWords')
    return registers.shuffle(b, a, [first, WIDTH + first, first + 1, WIDTH + first + 1]);
  const low = half === 0 ? a : registers.shuffle(a, a, [1, 1]);
  return registers.code.op(
    args[0]!.type === 'f32' ? 'f64x2.promote_low_f32x4' : 'f64x2.convert_low_i32x4_s',
    low,
  );
}

/** Makes one register from two of doubles. */
function narrow(registers: Registers, op: OpName, a: Parts, b: Parts): Node {
  const { code } = registers;
  const pack = (halves: Parts, sources: readonly number[]): Node =>
    registers.shuffle(halves[0]!, halves[1]!, sources);
  if (op === 'lowWord' || op === 'highWord') return pack(a, op === 'lowWord' ? [0, 2, 4, 6] : [1, 3, 5, 7]);
  if (op !== 'toInt' && op !== 'toFloat')
    return pack(
      a.map((half, index) => code.op(`f64x2.${op}`, half, b[index]!)),
      [0, 2, 4, 6],
    );
  const name = op === 'toInt' ? 'i32x4.trunc_sat_f64x2_s_zero' : 'f32x4.demote_f64x2_zero';
  return pack(
    a.map((half) => code.op(name, half)),
    [0, 2],
  );
}

function oneRegister(registers: Registers, operation: Operation, a: Node, b: Node, c: Node): Node {
  const { code } = registers;
  const { op, args } = operation;
  const [lane, shape] = [laneOf(args[0]!.type), shapeOf(args[0]!.type)];
  const direct = (): Node => code.op(`${shape}.${nameOf(op, lane)}`, ...(b ? [a, b] : [a]));
  switch (op) {
    case 'add':
    case 'sub':
    case 'mul':
    case 'neg':
    case 'abs':
    case 'minU':
    case 'maxU':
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
      return lane === 'i32'
        ? divideByConstant(registers, op, a, registers.scalar(args[1]!).constant!)
        : direct();
    case 'min':
    case 'max':
      return (lane !== 'i32' && extremeWithConstant(registers, operation, [a, b])) || direct();
    case 'and':
      return and(registers, a, b);
    case 'or':
    case 'xor':
      return code.op(`v128.${op}`, a, b);
    case 'not':
      return negationOf(a) ?? code.op('v128.not', a);
    case 'shl':
    case 'shr':
    case 'shrU': {
      const name = nameOf(op, lane);
      if (lanesOf(args[1]!) === 1) return code.op(`i32x4.${name}`, a, registers.scalar(args[1]!));
      const shifted = (at: number): Node =>
        code.op(`i32.${name}`, registers.extract(lane, a, at), registers.extract(lane, b, at));
      return registers.join(lane, upTo(WIDTH).map(shifted));
    }
    case 'fma':
      return multiplyAdd(registers, shape, a, b, c);
    case 'toFloat':
      return lane === 'i32' ? code.op('f32x4.convert_i32x4_s', a) : a;
    case 'toFloatU':
      return code.op('f32x4.convert_i32x4_u', a);
    case 'toInt':
      return code.op('i32x4.trunc_sat_f32x4_s', a);
    case 'bitcast':
      return a;
    default:
      throw unencodable(op);
  }
}

/** `pmin` and `pmax` are one machine instruction where `min` is eight. They pass their first operand's NaN on. */
function extremeWithConstant(
  { code }: Registers,
  { op, args, result }: Operation,
  operands: Parts,
): Node | undefined {
  const known = args.findIndex(
    (arg) => arg.kind === 'constant' && !Number.isNaN(arg.value) && !isConstant(arg, -0),
  );
  if (known < 0) return undefined;
  const shape = shapeOf(result.type);
  const picked = code.op(`${shape}.p${op}`, operands[1 - known]!, operands[known]!);
  // Adding 0 turns -0 into 0.
  return op === 'max' && isConstant(args[known]!, 0)
    ? code.op(`${shape}.add`, picked, operands[known]!)
    : picked;
}

/** Granlund and Montgomery's multiplication by a 33-bit reciprocal. */
function unsignedQuotient(registers: Registers, a: Node, divisor: number): Node {
  const { code } = registers;
  const bits = 32 - Math.clz32(divisor - 1);
  if (divisor === 2 ** bits) return code.op('i32x4.shr_u', a, code.int(bits));
  const factor = registers.filled('i32', Number((BigInt(2 ** bits - divisor) << 32n) / BigInt(divisor)) + 1);
  const [low, high] = ['low', 'high'].map((half) => code.op(`i64x2.extmul_${half}_i32x4_u`, a, factor));
  const product = registers.shuffle(low!, high!, [1, 3, 5, 7]);
  const excess = code.op('i32x4.shr_u', code.op('i32x4.sub', a, product), code.int(1));
  return code.op('i32x4.shr_u', code.op('i32x4.add', product, excess), code.int(bits - 1));
}

/** The lowering leaves only divisors that are constant, and neither 0 nor -1. */
function divideByConstant(registers: Registers, op: OpName, a: Node, divisor: number): Node {
  const { code } = registers;
  const isSigned = op === 'div' || op === 'rem';
  const [dividend, magnitude] = isSigned ? [code.op('i32x4.abs', a), Math.abs(divisor)] : [a, divisor >>> 0];
  const quotient = unsignedQuotient(registers, dividend, magnitude);
  const answer = op.startsWith('div')
    ? quotient
    : code.op('i32x4.sub', dividend, code.op('i32x4.mul', quotient, registers.filled('i32', magnitude)));
  if (!isSigned) return answer;
  const sign = code.op('i32x4.shr_s', op === 'div' && divisor < 0 ? code.op('v128.not', a) : a, code.int(31));
  return code.op('i32x4.sub', code.op('v128.xor', answer, sign), sign);
}
