/** The rules for operations on vectors of 32 and 64-bit lanes. */
import { INT_MAX, type Value } from '@lanewise/core/compiler';
import { wordsOf, type VectorOperation } from '../../machine/program.js';
import type { Rule, Rules } from '../architecture.js';
import type { Builder } from '../builder.js';
import type { Virtual } from '../instructions.js';
import { byType } from '../operations.js';
import { FLOAT_RULES, laneSize, registersOf } from './floats.js';
import { needsMaskedMoves, splat } from './lanes.js';
import { blend, compareLanes, logic, negated, type Comparison } from './masks.js';
import { comparison as asBool } from './scalars.js';
import { op, type Name } from './table.js';

type VectorRule = Rule<VectorOperation>;
type Pair = [Value, Value];

/** A rule that serves lanes of any size. */
export type LaneRule = Rule<{ readonly args: readonly Value[]; readonly bits?: number }>;

export function lanewise(name: Name): LaneRule {
  return (b, { args, bits = 32 }) => b.vector(op(name), bits / 8, registersOf(b, args));
}

export function shift(name: 'shl' | 'sshr' | 'ushr'): LaneRule {
  return (b, { args, bits = 32 }) => {
    const [[a, count], size] = [args as Pair, bits / 8];
    const [fixed, vector] = [b.known(count), wordsOf(a) > 0 ? b.register(a) : splat(b, size, b.register(a))];
    if (fixed !== undefined)
      return fixed & 31 ? b.vector(op(`${name}_vector`), size, [vector], fixed & 31) : vector;
    const given = b.register(count);
    const left = b.derived(given, `counts ${size}`, () =>
      wordsOf(count) > 0
        ? b.vector(op('and_vector'), 1, [given, b.filled('i32', 16, 31)])
        : b.vector(op('dup'), size, [b.general(op('and_immediate'), 4, [given], 31)]),
    );
    // A shift to the right is one by a negative count.
    const counts =
      name === 'shl' ? left : b.derived(left, 'negated', () => b.vector(op('neg_vector'), size, [left]));
    return b.vector(op(name === 'sshr' ? 'sshl_vector' : 'ushl_vector'), size, [vector, counts]);
  };
}

export function highProduct(name: 'smull' | 'umull'): LaneRule {
  return (b, operation) => {
    const halves = [lanewise(`${name}_vector`)(b, operation), lanewise(`${name}2_vector`)(b, operation)];
    return b.vector(op('uzp2'), (operation.bits ?? 32) / 8, halves);
  };
}

/** One register from the lanes of two, which are twice `size`. */
export function narrowed(
  b: Builder,
  name: 'sqxtn' | 'sqxtun' | 'fcvtn',
  size: number,
  [low, high]: readonly Virtual[],
): Virtual {
  return b.vector(op(`${name}2`), size, [b.vector(op(name), size, [low!]), high!]);
}

/** A sum takes in a product or a shift that nothing else reads, and counts with a mask's own -1. */
const add: VectorRule = (b, operation) => {
  for (const [x, y] of [operation.args, operation.args.toReversed()] as Pair[]) {
    const factors = b.match(y, 'mul');
    if (factors) return b.vector(op('mla_vector'), 4, registersOf(b, [x, ...factors]));
    const [step, mask] = b.match(y, 'and') ?? [];
    if (mask?.type === 'bool' && b.known(step!) === 1 && !b.facts.hasNarrowLanes)
      return b.vector(op('sub_vector'), 4, registersOf(b, [x, mask]));
    const signed = b.match(y, 'shr');
    const [source, count] = signed ?? b.match(y, 'shrU') ?? [];
    const fixed = ((count && b.known(count)) ?? 0) & 31;
    if (fixed > 0 && wordsOf(source!) > 0 && b.uses(x) === 1)
      return b.vector(op(signed ? 'ssra_vector' : 'usra_vector'), 4, registersOf(b, [x, source!]), fixed);
  }
  return lanewise('add_vector')(b, operation);
};

const sub: VectorRule = (b, operation) => {
  const factors = b.match(operation.args[1]!, 'mul');
  return factors
    ? b.vector(op('mls_vector'), 4, registersOf(b, [operation.args[0]!, ...factors]))
    : lanewise('sub_vector')(b, operation);
};

const and: VectorRule = (b, { args }) => {
  const [x, y] = args as Pair;
  if (x.type === 'i32' && b.known(x) === -1) return b.register(y);
  const clearsSign = x.type === 'f32' && y.type === 'i32' && b.known(y) === INT_MAX;
  return clearsSign
    ? b.vector(op('fabs_vector'), 4, [b.register(x)])
    : logic(b, 'and', b.register(x), b.register(y));
};

/** A choice between narrow lanes comes as its two halves, and one blend does for all three. */
const or: VectorRule = (b, { args }) => {
  const [x, y] = args as Pair;
  const [[whenTrue, mask], [whenFalse, other]] = [b.match(x, 'and') ?? [], b.match(y, 'andNot') ?? []];
  return mask && mask === other
    ? blend(b, b.register(mask), b.register(whenTrue!), b.register(whenFalse!))
    : logic(b, 'orr', b.register(x), b.register(y));
};

function comparison(name: Comparison): VectorRule {
  return (b, { args: [x, y] }) => compareLanes(b, name, laneSize(x!), x!, y!);
}

/** The instructions have a second form for the upper half, which saves the shuffle that would bring it down. */
const widen: VectorRule = (b, { args: [a] }) => {
  const definition = b.definition(a!);
  const isUpper =
    definition?.kind === 'shuffle' &&
    definition.result.type !== 'f64' &&
    definition.sources.join().startsWith('2,3');
  const [half, operands] = isUpper
    ? (['2', [b.register(definition.args[0]!)]] as const)
    : (['', [b.register(a!)]] as const);
  if (a!.type === 'f32') return b.vector(op(`fcvtl${half}`), 4, [...operands]);
  return b.vector(op('scvtf_vector'), 8, [b.vector(op(`sxtl${half}`), 4, [...operands])]);
};

const narrow: VectorRule = (b, { args, result }) => {
  const halves = registersOf(b, args);
  if (result.type === 'f32') return narrowed(b, 'fcvtn', 4, halves);
  return narrowed(
    b,
    'sqxtn',
    4,
    halves.map((half) => b.vector(op('fcvtzs_vector'), 8, [half])),
  );
};

export const VECTOR_RULES: Rules['vector'] = {
  ...FLOAT_RULES,
  add: byType(FLOAT_RULES.add, add),
  sub: byType(FLOAT_RULES.sub, sub),
  mul: byType(FLOAT_RULES.mul, lanewise('mul_vector')),
  mulHigh: highProduct('smull'),
  mulHighU: highProduct('umull'),
  neg: byType(FLOAT_RULES.neg, lanewise('neg_vector')),
  abs: byType(FLOAT_RULES.abs, lanewise('abs_vector')),
  min: byType(FLOAT_RULES.min, lanewise('smin_vector')),
  max: byType(FLOAT_RULES.max, lanewise('smax_vector')),
  minU: lanewise('umin_vector'),
  maxU: lanewise('umax_vector'),
  and,
  andNot: (b, { args: [x, y] }) => logic(b, 'and', b.register(x!), negated(b, b.register(y!))),
  or,
  xor: lanewise('eor_vector'),
  not: (b, { args }) => negated(b, b.register(args[0]!)),
  shl: shift('shl'),
  shr: shift('sshr'),
  shrU: shift('ushr'),
  eq: comparison('eq'),
  ne: comparison('ne'),
  lt: comparison('lt'),
  le: comparison('le'),
  ltU: comparison('ltU'),
  leU: comparison('leU'),
  unordered(b, { args }) {
    const [x, y] = args.map((arg) => compareLanes(b, 'ne', laneSize(arg), arg, arg));
    return logic(b, 'orr', x!, y!);
  },
  select: (b, { args: [mask, x, y] }) => blend(b, b.register(mask!), b.register(x!), b.register(y!)),
  toFloat: lanewise('scvtf_vector'),
  toFloatU: lanewise('ucvtf_vector'),
  toInt: lanewise('fcvtzs_vector'),
  bitcast: (b, { args }) => b.register(args[0]!),
  splat: (b, { args, result }) => splat(b, laneSize(result), b.register(args[0]!)),
  widen,
  narrow,
  permute: needsMaskedMoves,
  any: asBool,
  all: asBool,
  laneBits(b, { args }) {
    const bits = logic(b, 'and', b.constant('i32', [1, 2, 4, 8]), b.register(args[0]!));
    return b.general(op('fmov_out'), 4, [b.vector(op('addv'), 4, [bits])]);
  },
};
