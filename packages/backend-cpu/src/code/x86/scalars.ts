/** The rules for operations on scalars. */
import { INT_MAX, type Value } from '@lanewise/core/compiler';
import { formOf, type ScalarOperation } from '../../machine/program.js';
import type { Rule, Rules } from '../architecture.js';
import { isFloat, sizeOf, type Builder } from '../builder.js';
import { address, type Virtual } from '../instructions.js';
import { byType, ordered } from '../operations.js';
import { compare, flagsFor, immediateOf, suitsFlags } from './conditions.js';
import { FLOAT_RULES } from './floats.js';
import { blend, compareFloats, hasAvx512, precisionOf, type Comparison } from './masks.js';
import {
  ADD,
  ADD_IMMEDIATE,
  CHOOSE,
  codeOf,
  COMPARE,
  COMPARE_WITH_ZERO,
  DIVISIONS,
  FROM_FLAGS,
  type Condition,
} from './sequences.js';
import { op, type Name } from './table.js';

type ScalarRule = Rule<ScalarOperation>;

function single(name: Name): ScalarRule {
  return (b, { args, result }) => b.general(op(name), sizeOf(result), [b.register(args[0]!)]);
}

/** The value as `index * scale`, if an address can have it so. */
function scaled(b: Builder, value: Value): readonly [Value, number] | undefined {
  const [product, shift] = [b.match(value, 'mul'), b.match(value, 'shl')];
  const [index, by] = product ?? shift ?? [];
  const scale = by?.kind === 'constant' ? (product ? by.value : 2 ** by.value) : 0;
  return scale === 2 || scale === 4 || scale === 8 ? [index!, scale] : undefined;
}

const add: ScalarRule = (b, operation) => {
  const [[x, y], size] = [ordered(operation), sizeOf(operation.result)];
  const immediate = immediateOf(y, size);
  if (immediate !== undefined) return b.general(ADD_IMMEDIATE, size, [b.register(x)], immediate);
  for (const [base, other] of [
    [x, y],
    [y, x],
  ] as const) {
    const [index, scale] = scaled(b, other) ?? [];
    if (index) return b.general(op('lea'), size, [address(b.register(base), 0, b.register(index), scale)]);
  }
  return b.general(ADD, size, [b.register(x), b.register(y)]);
};

const sub: ScalarRule = (b, { args, result }) => {
  const [[x, y], size] = [args as [Value, Value], sizeOf(result)];
  const immediate = immediateOf(y, size);
  if (immediate !== undefined && immediate >= -INT_MAX)
    return b.general(ADD_IMMEDIATE, size, [b.register(x)], -immediate | 0);
  return b.general(op('sub'), size, [b.register(x), b.register(y)]);
};

const mul: ScalarRule = (b, operation) => {
  const [[x, y], size] = [ordered(operation), sizeOf(operation.result)];
  const [register, factor] = [b.register(x), immediateOf(y, size)];
  if (factor === undefined) return b.general(op('imul'), size, [register, b.register(y)]);
  if ([2, 3, 5, 9].includes(factor))
    return b.general(op('lea'), size, [address(register, 0, register, factor - 1)]);
  const bits = Math.log2(factor);
  return Number.isInteger(bits)
    ? b.general(op('shl'), size, [register], bits)
    : b.general(op('imul_immediate'), size, [register], factor);
};

function bitwise(name: 'and' | 'or' | 'xor'): ScalarRule {
  return (b, operation) => {
    const [[x, y], size] = [ordered(operation), sizeOf(operation.result)];
    const [register, immediate] = [b.register(x), immediateOf(y, size)];
    if (immediate !== undefined) return b.general(op(`${name}_immediate`), size, [register], immediate);
    if (name === 'and' && b.known(y) === 2 ** 32 - 1) return b.general(op('mov'), 4, [register]);
    const step = b.match(y, 'sub') ?? b.match(y, 'add');
    const isOneLess = step?.[0] === x && b.known(step[1]!) === (b.match(y, 'sub') ? 1 : -1);
    if (name === 'and' && isOneLess) return b.general(op('blsr'), size, [register]);
    return b.general(op(name), size, [register, b.register(y)]);
  };
}

function shift(name: 'shl' | 'shr' | 'sar'): ScalarRule {
  return (b, { args, result }) => {
    const [[x, y], size] = [args as [Value, Value], sizeOf(result)];
    if (y.kind === 'variable') return b.general(op(`${name}x`), size, [b.register(x), b.register(y)]);
    const count = y.value & (8 * size - 1);
    return count === 0 ? b.register(x) : b.general(op(name), size, [b.register(x)], count);
  };
}

/** A field of bits that is taken out and put elsewhere is a rotation and a mask. */
const shiftLeft: ScalarRule = (b, operation) => {
  const [field, to] = operation.args as [Value, Value];
  const [moved, mask] = b.match(field, 'and') ?? [];
  const [source, from] = (moved && (b.match(moved, 'shr') ?? b.match(moved, 'shrU'))) ?? [];
  const [up, down, bits] = [to, from, mask].map((value) => (value && b.known(value)) ?? NaN) as [
    number,
    number,
    number,
  ];
  if (sizeOf(field) > 4 || !(up >= 0 && up < 32 && down >= 0 && bits >= 0 && bits < 2 ** (32 - down)))
    return shift('shl')(b, operation);
  return b.general(
    op('and_immediate'),
    4,
    [b.general(op('rorx'), 4, [b.register(source!)], (down - up) & 31)],
    bits << up,
  );
};

const or: ScalarRule = (b, operation) => {
  for (const [x, y] of [operation.args, operation.args.toReversed()]) {
    const [[high, up] = [], [low, down] = []] = [b.match(x!, 'shl'), b.match(y!, 'shrU')];
    const count = (high === low && sizeOf(x!) === 4 && down && b.known(down)) || 0;
    if (count > 0 && count < 32 && b.known(up!) === 32 - count)
      return b.general(op('rorx'), 4, [b.register(low!)], count);
  }
  return bitwise('or')(b, operation);
};

/** The second operand is taken if the first is so beside it. */
function extreme(condition: Condition): ScalarRule {
  return (b, operation) => {
    const [pair, size] = [ordered(operation).map((value) => b.register(value)), sizeOf(operation.result)];
    b.run(COMPARE, size, pair);
    return b.general(CHOOSE, size, [...pair], codeOf(condition));
  };
}

function extended(b: Builder, value: Value): Virtual {
  if (value.kind === 'constant') return b.integer(value.value);
  const register = b.register(value);
  return b.derived(register, 'signed', () => b.general(op('movsxd'), 8, [register]));
}

function highProduct(isSigned: boolean): ScalarRule {
  return (b, { args }) => {
    const pair = args.map((arg) => (isSigned ? extended(b, arg) : b.register(arg)));
    return b.general(op('shr'), 8, [b.general(op('imul'), 8, pair)], 32);
  };
}

function division(name: keyof typeof DIVISIONS): ScalarRule {
  return (b, { args, result }) =>
    b.general(
      DIVISIONS[name],
      sizeOf(result),
      args.map((arg) => b.register(arg)),
    );
}

function floatMask(b: Builder, name: Comparison, args: readonly Value[]): Virtual {
  return compareFloats(
    b,
    name,
    precisionOf(args[0]!),
    16,
    args.map((arg) => b.register(arg)),
  );
}

const comparison: ScalarRule = (b, { op: name, args }) => {
  if (suitsFlags(name, args[0]!)) return b.general(FROM_FLAGS, 4, [], compare(b, name, args[0]!, args[1]!));
  const bits = b.general(op(hasAvx512(b) ? 'kmovw_out' : 'vmovd_out'), 4, [
    floatMask(b, name as Comparison, args),
  ]);
  return b.general(op('and_immediate'), 4, [bits], 1);
};

const select: ScalarRule = (b, { args, result }) => {
  const [condition, x, y] = args as [Value, Value, Value];
  const [whenTrue, whenFalse] = [b.register(x), b.register(y)];
  if (!isFloat(formOf(result)))
    return b.general(CHOOSE, sizeOf(result), [whenFalse, whenTrue], flagsFor(b, condition));
  const source = b.definition(condition);
  if (source?.kind !== 'scalar' || source.args[0]!.type !== result.type) {
    const bit = b.register(condition);
    const mask = b.derived(bit, 'lane', () =>
      hasAvx512(b)
        ? b.mask(op('kmovw'), 4, [bit])
        : b.vector(op('vmovq'), 16, [b.general(op('neg'), 8, [bit])]),
    );
    return blend(b, result, mask, whenTrue, whenFalse);
  }
  const [less, greater] = source.op === 'lt' ? source.args.map((arg) => b.register(arg)) : [];
  if (less === whenTrue && greater === whenFalse) return FLOAT_RULES.min(b, { args: [x, y], result });
  if (less === whenFalse && greater === whenTrue) return FLOAT_RULES.max(b, { args: [x, y], result });
  return blend(b, result, floatMask(b, source.op as Comparison, source.args), whenTrue, whenFalse);
};

/** The zeros fill the upper lanes, so that the result waits for no older value. */
function toFloat(isSigned: boolean): ScalarRule {
  return (b, { args: [a], result }) => {
    const register = b.register(a!);
    if (a!.type === result.type) return register;
    if (isFloat(formOf(a!)))
      return b.vector(op(a!.type === 'f32' ? 'vcvtss2sd' : 'vcvtsd2ss'), 16, [register, register]);
    return b.vector(op(result.type === 'f32' ? 'vcvtsi2ss' : 'vcvtsi2sd'), isSigned ? 4 : 8, [
      b.constant('i32', [0]),
      register,
    ]);
  };
}

/** The instruction gives the least integer for all that does not fit. */
const toInt: ScalarRule = (b, { args }) => {
  const [{ type }, register] = [args[0]!, b.register(args[0]!)];
  const plain = b.general(op(type === 'f32' ? 'vcvttss2si' : 'vcvttsd2si'), 4, [register]);
  b.run(op(type === 'f32' ? 'vucomiss' : 'vucomisd'), 16, [register, b.constant(type, [2 ** 31])]);
  const capped = b.general(CHOOSE, 4, [plain, b.integer(INT_MAX)], codeOf('ae'));
  return b.general(CHOOSE, 4, [capped, b.integer(0)], codeOf('p'));
};

export const SCALAR_RULES: Rules['scalar'] = {
  ...FLOAT_RULES,
  add: byType(FLOAT_RULES.add, add),
  sub: byType(FLOAT_RULES.sub, sub),
  mul: byType(FLOAT_RULES.mul, mul),
  div: byType(FLOAT_RULES.div, division('div')),
  divU: division('divU'),
  rem: division('rem'),
  remU: division('remU'),
  mulHigh: highProduct(true),
  mulHighU: highProduct(false),
  neg: byType(FLOAT_RULES.neg, single('neg')),
  abs: byType(FLOAT_RULES.abs, (b, { args }) => {
    const register = b.register(args[0]!);
    const opposite = b.general(op('neg'), 4, [register]);
    b.run(COMPARE_WITH_ZERO, 4, [register]);
    return b.general(CHOOSE, 4, [register, opposite], codeOf('s'));
  }),
  min: extreme('g'),
  max: extreme('l'),
  minU: extreme('a'),
  maxU: extreme('b'),
  and: bitwise('and'),
  or,
  xor: bitwise('xor'),
  not: (b, operation) =>
    operation.result.type === 'bool'
      ? b.general(op('xor_immediate'), 4, [b.register(operation.args[0]!)], 1)
      : single('not')(b, operation),
  shl: shiftLeft,
  shr: shift('sar'),
  shrU: shift('shr'),
  clz: single('lzcnt'),
  ctz: single('tzcnt'),
  popcount: single('popcnt'),
  eq: comparison,
  ne: comparison,
  lt: comparison,
  le: comparison,
  ltU: comparison,
  leU: comparison,
  select,
  toFloat: toFloat(true),
  toFloatU: toFloat(false),
  toInt,
  bitcast(b, { args: [a], result }) {
    const [register, isFrom, isTo] = [b.register(a!), isFloat(formOf(a!)), isFloat(formOf(result))];
    if (isFrom === isTo) return register;
    if (isTo) return b.vector(op(result.type === 'f32' ? 'vmovd' : 'vmovq'), 16, [register]);
    return b.general(op(a!.type === 'f32' ? 'vmovd_out' : 'vmovq_out'), 16, [register]);
  },
  extend: (b, { args }) => extended(b, args[0]!),
  extendU: (b, { args }) => b.register(args[0]!),
  wrap: single('mov'),
};
