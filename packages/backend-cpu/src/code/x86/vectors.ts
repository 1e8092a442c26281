/** The rules for operations on vectors of 32 and 64-bit lanes. */
import { INT_MAX, type Value } from '@lanewise/core/compiler';
import { wordsOf, type VectorOperation } from '../../machine/program.js';
import { upTo } from '../../machine/writer.js';
import type { Rule, Rules } from '../architecture.js';
import { sizeOf, type Builder } from '../builder.js';
import { GENERAL, type Virtual } from '../instructions.js';
import { byType, type Operation } from '../operations.js';
import { across } from './conditions.js';
import { FLOAT_RULES, registersOf } from './floats.js';
import { joinHalves, mixWords, permuteWords } from './lanes.js';
import {
  blend,
  compareFloats,
  comparison,
  hasAvx512,
  laneBits,
  logic,
  negated,
  vectorOf,
  type Logic,
} from './masks.js';
import { FROM_FLAGS, fused } from './sequences.js';
import { op, type Name } from './table.js';

type VectorRule = Rule<VectorOperation>;

export function plain(name: Name): Rule<Operation> {
  return (b, { args, result }) => b.vector(op(name), sizeOf(result), registersOf(b, args));
}

function bitwise(name: Logic): VectorRule {
  return (b, { args, result }) => logic(b, name, result, b.register(args[0]!), b.register(args[1]!));
}

function splat(b: Builder, scalar: Virtual, size: number, isDouble = false): Virtual {
  if (scalar.file !== GENERAL)
    return b.vector(op(isDouble ? 'vpbroadcastq' : 'vbroadcastss'), size, [scalar]);
  if (hasAvx512(b)) return b.vector(op('vpbroadcastd'), size, [scalar]);
  return b.vector(op('vbroadcastss'), size, [b.vector(op('vmovd'), 16, [scalar])]);
}

function shift(name: 'sll' | 'srl' | 'sra'): VectorRule {
  return (b, { args, result }) => {
    const [[a, count], size] = [args as [Value, Value], sizeOf(result)];
    const [fixed, vector] = [b.known(count), wordsOf(a) > 0 ? vectorOf(b, a) : splat(b, b.register(a), size)];
    if (fixed !== undefined) return b.vector(op(`vp${name}d`), size, [vector], fixed & 31);
    const given = vectorOf(b, count);
    const counts = b.derived(given, `counts ${size}`, () =>
      wordsOf(count) > 0
        ? b.vector(op('vpand'), size, [given, b.filled('i32', size, 31)])
        : splat(b, b.general(op('and_immediate'), 4, [given], 31), size),
    );
    return b.vector(op(`vp${name}vd`), size, [vector, counts]);
  };
}

/** The product takes two turns and ten cycles on Intel, so two shifts and a sum are no worse. */
const mul: VectorRule = (b, operation) => {
  const [size, [a, factor]] = [sizeOf(operation.result), operation.args as [Value, Value]];
  for (const [step, name] of [
    [-1, 'vpaddd'],
    [1, 'vpsubd'],
  ] as const) {
    const bits = Math.log2((b.known(factor) ?? NaN) + step);
    if (!Number.isInteger(bits)) continue;
    const vector = vectorOf(b, a);
    return b.vector(op(name), size, [b.vector(op('vpslld'), size, [vector], bits), vector]);
  }
  return plain('vpmulld')(b, operation);
};

/** The instruction multiplies the even lanes. */
function highProduct(name: 'vpmuldq' | 'vpmuludq'): VectorRule {
  return (b, { args, result }) => {
    const [size, words] = [sizeOf(result), upTo(wordsOf(result))];
    const odd = args.map((arg) =>
      b.known(arg) === undefined
        ? permuteWords(
            b,
            vectorOf(b, arg),
            words.map((at) => at | 1),
          )
        : vectorOf(b, arg),
    );
    const [ofEven, ofOdd] = [b.vector(op(name), size, registersOf(b, args)), b.vector(op(name), size, odd)];
    return mixWords(
      b,
      ofEven,
      ofOdd,
      words.map((at) => (at % 2 ? words.length + at : at + 1)),
    );
  };
}

/** Each half is exact, so only their sum rounds. */
const toFloatU: VectorRule = (b, operation) => {
  if (hasAvx512(b)) return plain('vcvtudq2ps')(b, operation);
  const [size, a] = [sizeOf(operation.result), vectorOf(b, operation.args[0]!)];
  const high = b.vector(op('vcvtdq2ps'), size, [b.vector(op('vpsrld'), size, [a], 16)]);
  const low = b.vector(op('vcvtdq2ps'), size, [
    b.vector(op('vpand'), size, [a, b.filled('i32', size, 0xffff)]),
  ]);
  return b.vector(fused('fmadd', 'ps'), size, [high, b.filled('f32', size, 0x10000), low]);
};

/** The instruction gives the least integer for all that does not fit. */
const toInt: VectorRule = (b, { args, result }) => {
  const [size, a] = [sizeOf(result), vectorOf(b, args[0]!)];
  const isHigh = compareFloats(b, 'le', 'ps', size, [b.filled('f32', size, 2 ** 31), a]);
  const capped = logic(b, 'xor', result, b.vector(op('vcvttps2dq'), size, [a]), isHigh);
  return logic(b, 'and', result, capped, compareFloats(b, 'eq', 'ps', size, [a, a]));
};

const narrow: VectorRule = (b, { args, result }) => {
  const size = sizeOf(result);
  const [low, high] = args.map((arg) => {
    const doubles = vectorOf(b, arg);
    if (result.type === 'f32') return b.vector(op('vcvtpd2ps'), size, [doubles], 0, size / 2);
    const numbers = logic(b, 'and', arg, doubles, compareFloats(b, 'eq', 'pd', size, [doubles, doubles]));
    const capped = b.vector(op('vminpd'), size, [numbers, b.filled('f64', size, INT_MAX)]);
    return b.vector(op('vcvttpd2dq'), size, [capped], 0, size / 2);
  });
  return joinHalves(b, size, low!, high!);
};

export const VECTOR_RULES: Rules['vector'] = {
  ...FLOAT_RULES,
  add: byType(FLOAT_RULES.add, plain('vpaddd')),
  sub: byType(FLOAT_RULES.sub, plain('vpsubd')),
  mul: byType(FLOAT_RULES.mul, mul),
  mulHigh: highProduct('vpmuldq'),
  mulHighU: highProduct('vpmuludq'),
  neg: byType(FLOAT_RULES.neg, (b, { args, result }) =>
    b.vector(op('vpsubd'), sizeOf(result), [b.filled('i32', sizeOf(result), 0), vectorOf(b, args[0]!)]),
  ),
  abs: byType(FLOAT_RULES.abs, plain('vpabsd')),
  min: byType(FLOAT_RULES.min, plain('vpminsd')),
  max: byType(FLOAT_RULES.max, plain('vpmaxsd')),
  minU: plain('vpminud'),
  maxU: plain('vpmaxud'),
  and: bitwise('and'),
  andNot: bitwise('andNot'),
  or: bitwise('or'),
  xor: bitwise('xor'),
  not: (b, { args, result }) => negated(b, b.register(args[0]!), sizeOf(result)),
  shl: shift('sll'),
  shr: shift('sra'),
  shrU: shift('srl'),
  eq: comparison('eq'),
  ne: comparison('ne'),
  lt: comparison('lt'),
  le: comparison('le'),
  ltU: comparison('ltU'),
  leU: comparison('leU'),
  unordered: comparison('unordered'),
  select: (b, { args: [mask, x, y], result }) =>
    blend(b, result, b.register(mask!), b.register(x!), b.register(y!)),
  toFloat: plain('vcvtdq2ps'),
  toFloatU,
  toInt,
  bitcast: (b, { args }) => vectorOf(b, args[0]!),
  splat: (b, { args, result }) => splat(b, b.register(args[0]!), sizeOf(result), result.type === 'f64'),
  widen: (b, operation) => plain(operation.args[0]!.type === 'f32' ? 'vcvtps2pd' : 'vcvtdq2pd')(b, operation),
  narrow,
  permute(b, { args, result }) {
    const [size, pair] = [sizeOf(result), registersOf(b, args)];
    return size === 16
      ? b.vector(op('vpermilps'), size, pair)
      : b.vector(op('vpermps'), size, pair.toReversed());
  },
  any: (b, { args }) => b.general(FROM_FLAGS, 4, [], across(b, 'any', args[0]!)),
  all: (b, { args }) => b.general(FROM_FLAGS, 4, [], across(b, 'all', args[0]!)),
  laneBits: (b, { args }) => laneBits(b, b.register(args[0]!), wordsOf(args[0]!)),
};
