/** The rules for operations on scalars. */
import type { Value } from '@lanewise/core/compiler';
import { formOf, type ScalarOperation } from '../../machine/program.js';
import type { Rule, Rules } from '../architecture.js';
import { isFloat, sizeOf, type Builder } from '../builder.js';
import type { Virtual } from '../instructions.js';
import { byType, ordered } from '../operations.js';
import { extensionOf, plusConstant, plusScaled } from './addresses.js';
import { compare, constantOf, flagsFor } from './conditions.js';
import { SHIFTS } from './encoding.js';
import { FLOAT_RULES, laneSize, registersOf } from './floats.js';
import { maskField } from './immediates.js';
import { codeOf } from './sequences.js';
import { op, type Name } from './table.js';

type ScalarRule = Rule<ScalarOperation>;
type Pair = readonly [Value, Value];

const SHIFT_OPS = { lsl: 'shl', lsr: 'shrU', asr: 'shr' } as const;

function bothWays([x, y]: Pair): Pair[] {
  return [
    [x, y],
    [y, x],
  ];
}

function plain(name: Name): ScalarRule {
  return (b, { args, result }) => b.general(op(name), sizeOf(result), registersOf(b, args));
}

/** The value as another and the `shifted` field that makes it so, if nothing else reads it. */
function shifted(b: Builder, value: Value, size: number): readonly [Value, number] | undefined {
  const [factor, by] = b.match(value, 'mul') ?? [];
  const bits = by?.kind === 'constant' ? Math.log2(by.value) : NaN;
  if (Number.isInteger(bits)) return [factor!, bits];
  for (const [kind, name] of SHIFTS.entries()) {
    const [source, count] = b.match(value, SHIFT_OPS[name]) ?? [];
    if (count?.kind === 'constant') return [source!, (kind << 6) | (count.value & (8 * size - 1))];
  }
  return undefined;
}

/** The first of the `orders` whose second operand the instruction can shift, or else the first as it is. */
function withShift(
  b: Builder,
  name: 'add' | 'sub' | 'and' | 'orr' | 'eor',
  size: number,
  orders: Pair[],
): Virtual {
  for (const [x, y] of orders) {
    const [source, field] = shifted(b, y, size) ?? [];
    if (source) return b.general(op(name), size, registersOf(b, [x, source]), field);
  }
  return b.general(op(name), size, registersOf(b, orders[0]!));
}

function sum(name: 'add' | 'sub'): ScalarRule {
  return (b, operation) => {
    const size = sizeOf(operation.result);
    const orders = name === 'add' ? bothWays(ordered(operation)) : [operation.args as Pair];
    const fixed = constantOf(orders[0]![1], size);
    if (fixed !== undefined)
      return plusConstant(b, size, b.register(orders[0]![0]), name === 'add' ? fixed : -fixed);
    for (const [x, y] of orders) {
      const [source, field] = shifted(b, y, size) ?? [y, 0];
      const [word, extension] = extensionOf(b, source);
      if (name === 'add' && extension && field <= 4)
        return plusScaled(b, b.register(x), b.register(word), field, extension);
      const factors = source === y && b.match(y, 'mul');
      if (factors) return b.general(op(`m${name}`), size, registersOf(b, [...factors, x]));
    }
    return withShift(b, name, size, orders);
  };
}

const mul: ScalarRule = (b, operation) => {
  const [[x, y], size] = [ordered(operation), sizeOf(operation.result)];
  const [register, factor] = [b.register(x), constantOf(y, size) ?? NaN];
  const [bits, bitsOfRest] = [Math.log2(factor), Math.log2(factor - 1)];
  if (bits === 0) return register;
  if (Number.isInteger(bits)) return b.general(op('lsl_immediate'), size, [register], bits);
  if (Number.isInteger(bitsOfRest)) return b.general(op('add'), size, [register, register], bitsOfRest);
  return b.general(op('mul'), size, [register, b.register(y)]);
};

function bitwise(name: 'and' | 'orr' | 'eor'): ScalarRule {
  return (b, operation) => {
    const [pair, size] = [ordered(operation), sizeOf(operation.result)];
    const mask = constantOf(pair[1], size);
    return mask !== undefined && maskField(mask, size) !== undefined
      ? b.general(op(`${name}_immediate`), size, [b.register(pair[0])], mask)
      : withShift(b, name, size, bothWays(pair));
  };
}

const and: ScalarRule = (b, operation) => {
  const [pair, size] = [ordered(operation), sizeOf(operation.result)];
  const [source, start] = b.match(pair[0], 'shrU') ?? [];
  const count = Math.log2((constantOf(pair[1], size) ?? NaN) + 1);
  if (
    size === 4 &&
    start?.kind === 'constant' &&
    Number.isInteger(count) &&
    count > 0 &&
    (start.value & 31) + count < 32
  )
    return b.general(op('ubfx'), 4, [b.register(source!)], (count << 6) | (start.value & 31));
  for (const [x, y] of bothWays(pair)) {
    // It serves for bools too, as the other operand has no upper bits.
    const cleared = b.match(y, 'not');
    if (cleared) return b.general(op('bic'), size, registersOf(b, [x, ...cleared]));
  }
  return bitwise('and')(b, operation);
};

function shift(name: (typeof SHIFTS)[number]): ScalarRule {
  return (b, operation) => {
    const [[x, y], size] = [operation.args as Pair, sizeOf(operation.result)];
    if (y.kind === 'variable') return plain(name)(b, operation);
    const count = y.value & (8 * size - 1);
    return count === 0 ? b.register(x) : b.general(op(`${name}_immediate`), size, [b.register(x)], count);
  };
}

/** `condition` sets the flags, once the registers have been asked for. */
function choice(
  b: Builder,
  size: number,
  whenTrue: Value,
  whenFalse: Value,
  condition: () => number,
): Virtual {
  if (isFloat(formOf(whenTrue)))
    return b.vector(op('fcsel'), laneSize(whenTrue), registersOf(b, [whenTrue, whenFalse]), condition());
  // Pointers and i64 are left to the plain form.
  if (size === 4 && b.known(whenFalse) === 0)
    return b.general(op('csel_zero'), 4, [b.register(whenTrue)], condition());
  if (size === 4 && b.known(whenTrue) === 0)
    return b.general(op('csel_zero'), 4, [b.register(whenFalse)], condition() ^ 1);
  return b.general(op('csel'), size, registersOf(b, [whenTrue, whenFalse]), condition());
}

function extreme(less: 'lt' | 'ltU', keepsLess: boolean): ScalarRule {
  return (b, operation) => {
    const [x, y] = ordered(operation);
    return choice(b, sizeOf(operation.result), x, y, () => compare(b, less, [x, y]) ^ Number(!keepsLess));
  };
}

function highProduct(name: 'smull' | 'umull'): ScalarRule {
  return (b, { args }) =>
    b.general(op('lsr_immediate'), 8, [b.general(op(name), 8, registersOf(b, args))], 32);
}

function remainder(name: 'sdiv' | 'udiv'): ScalarRule {
  return (b, { args, result }) => {
    const [size, [x, y]] = [sizeOf(result), registersOf(b, args) as [Virtual, Virtual]];
    return b.general(op('msub'), size, [b.general(op(name), size, [x, y]), y, x]);
  };
}

export const comparison: Rule<{ readonly op: string; readonly args: readonly Value[] }> = (
  b,
  { op: name, args },
) => b.general(op('cset'), 4, [], compare(b, name, args));

function toFloat(name: 'scvtf' | 'ucvtf'): ScalarRule {
  return (b, { args: [a], result }) => {
    if (a!.type === result.type) return b.register(a!);
    const row = a!.type === 'f32' ? 'fcvt_up' : a!.type === 'f64' ? 'fcvt_down' : name;
    return b.vector(op(row), laneSize(result), [b.register(a!)]);
  };
}

export const SCALAR_RULES: Rules['scalar'] = {
  ...FLOAT_RULES,
  add: byType(FLOAT_RULES.add, sum('add')),
  sub: byType(FLOAT_RULES.sub, sum('sub')),
  mul: byType(FLOAT_RULES.mul, mul),
  div: byType(FLOAT_RULES.div, plain('sdiv')),
  divU: plain('udiv'),
  rem: remainder('sdiv'),
  remU: remainder('udiv'),
  mulHigh: highProduct('smull'),
  mulHighU: highProduct('umull'),
  neg: byType(FLOAT_RULES.neg, plain('neg')),
  abs: byType(FLOAT_RULES.abs, (b, { args }) => {
    const register = b.register(args[0]!);
    b.run(op('cmp_immediate'), 4, [register]);
    return b.general(op('cneg'), 4, [register], codeOf('lt'));
  }),
  min: byType(FLOAT_RULES.min, extreme('lt', true)),
  max: byType(FLOAT_RULES.max, extreme('lt', false)),
  minU: extreme('ltU', true),
  maxU: extreme('ltU', false),
  and,
  or: bitwise('orr'),
  xor: bitwise('eor'),
  not: (b, operation) =>
    operation.result.type === 'bool'
      ? b.general(op('eor_immediate'), 4, registersOf(b, operation.args), 1)
      : plain('mvn')(b, operation),
  shl: shift('lsl'),
  shr: shift('asr'),
  shrU: shift('lsr'),
  clz: plain('clz'),
  ctz: (b, operation) => b.general(op('clz'), 4, [plain('rbit')(b, operation)]),
  popcount(b, { args }) {
    const counts = b.vector(op('cnt'), 1, [b.vector(op('fmov_in'), 4, registersOf(b, args))]);
    return b.general(op('fmov_out'), 4, [b.vector(op('addv_half'), 1, [counts])]);
  },
  eq: comparison,
  ne: comparison,
  lt: comparison,
  le: comparison,
  ltU: comparison,
  leU: comparison,
  select: (b, { args: [condition, x, y], result }) =>
    choice(b, sizeOf(result), x!, y!, () => flagsFor(b, condition!)),
  toFloat: toFloat('scvtf'),
  toFloatU: toFloat('ucvtf'),
  toInt: (b, { args }) => b.general(op('fcvtzs'), laneSize(args[0]!), registersOf(b, args)),
  bitcast(b, { args: [a], result }) {
    const [register, isFrom, isTo] = [b.register(a!), isFloat(formOf(a!)), isFloat(formOf(result))];
    if (isFrom === isTo) return register;
    return isTo
      ? b.vector(op('fmov_in'), laneSize(result), [register])
      : b.general(op('fmov_out'), laneSize(a!), [register]);
  },
  extend: (b, operation) => {
    const fixed = constantOf(operation.args[0]!, 4);
    return fixed === undefined ? plain('sxtw')(b, operation) : b.integer(fixed);
  },
  extendU: (b, { args }) => b.register(args[0]!),
  wrap: plain('mov'),
};
