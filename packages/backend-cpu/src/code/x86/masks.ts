/**
 * Comparisons of vectors, and all that takes a mask. With AVX2 a mask is a vector. With AVX-512 it is mostly in a mask
 * register, a bit for each 32-bit word, and moves between the two files as its readers need.
 */
import type { Value } from '@lanewise/core/compiler';
import { formOf, wordsOf, type VectorOperation } from '../../machine/program.js';
import type { Rule } from '../architecture.js';
import { isFloat, sizeOf, type Builder } from '../builder.js';
import { MASK, type Virtual } from '../instructions.js';
import { oppositeOf } from '../negation.js';
import { op, type Name, type Precision } from './table.js';

export function hasAvx512({ architecture }: Builder): boolean {
  return architecture.files[MASK] !== undefined;
}

export function isMask({ file }: Virtual): boolean {
  return file === MASK;
}

function widened(b: Builder, register: Virtual, size: number): Virtual {
  return isMask(register)
    ? b.derived(register, 'vector', () => b.vector(op('vpmovm2d'), size, [register]))
    : register;
}

function narrowed(b: Builder, register: Virtual, size: number): Virtual {
  return isMask(register)
    ? register
    : b.derived(register, 'mask', () => b.mask(op('vpmovd2m'), size, [register]));
}

/** Any vector or float, in a vector register. */
export function vectorOf(b: Builder, value: Value): Virtual {
  return widened(b, b.register(value), sizeOf(value));
}

export function maskOf(b: Builder, value: Value): Virtual {
  return narrowed(b, b.register(value), sizeOf(value));
}

export function precisionOf(value: Value): Precision {
  return `${wordsOf(value) > 0 ? 'p' : 's'}${value.type === 'f64' ? 'd' : 's'}`;
}

export function laneBits(b: Builder, register: Virtual, words: number): Virtual {
  return b.derived(register, 'bits', () => {
    if (!hasAvx512(b)) return b.general(op('vmovmskps'), 4 * words, [register]);
    const bits = b.general(op('kmovw_out'), 4, [narrowed(b, register, 4 * words)]);
    return words === 16 ? bits : b.general(op('and_immediate'), 4, [bits], 2 ** words - 1);
  });
}

export function negated(b: Builder, register: Virtual, size: number): Virtual {
  return oppositeOf(register, () =>
    isMask(register)
      ? b.mask(op('knotw'), 4, [register])
      : b.vector(op('vpxor'), size, [register, b.filled('i32', size, -1)]),
  );
}

export type Comparison = 'eq' | 'ne' | 'lt' | 'le' | 'ltU' | 'leU' | 'unordered';

/** As the instructions for floats number them, and those of AVX-512 for integers. */
const PREDICATES: Readonly<Record<Comparison, number>> = {
  eq: 0,
  lt: 1,
  ltU: 1,
  le: 2,
  leU: 2,
  unordered: 3,
  ne: 4,
};

/** For a scalar, it is the mask of its one lane. */
export function compareFloats(
  b: Builder,
  name: Comparison,
  precision: Precision,
  size: number,
  pair: Virtual[],
): Virtual {
  if (!hasAvx512(b)) return b.vector(op(`vcmp${precision}`), size, pair, PREDICATES[name]);
  const mask = b.mask(op(`vcmp${precision}_mask`), size, pair, PREDICATES[name]);
  return precision === 'pd' ? b.vector(op('vpmovm2q'), size, [mask]) : mask;
}

export function compareLanes(
  b: Builder,
  name: 'eq' | 'lt',
  lane: 'b' | 'w' | 'd',
  size: number,
  x: Virtual,
  y: Virtual,
): Virtual {
  if (!hasAvx512(b)) return b.vector(op(`vpcmp${name === 'eq' ? 'eq' : 'gt'}${lane}`), size, [y, x]);
  const mask = b.mask(op(`vpcmp${lane}`), size, [x, y], PREDICATES[name]);
  return lane === 'd' ? mask : b.vector(op(`vpmovm2${lane}`), size, [mask]);
}

export function comparison(name: Comparison): Rule<VectorOperation> {
  return (b, { args }) => {
    const [size, [x, y]] = [sizeOf(args[0]!), args.map((arg) => vectorOf(b, arg)) as [Virtual, Virtual]];
    if (isFloat(formOf(args[0]!))) return compareFloats(b, name, precisionOf(args[0]!), size, [x, y]);
    if (hasAvx512(b))
      return b.mask(op(name.endsWith('U') ? 'vpcmpud' : 'vpcmpd'), size, [x, y], PREDICATES[name]);
    const plain = (by: 'eq' | 'lt', p: Virtual, q: Virtual): Virtual => compareLanes(b, by, 'd', size, p, q);
    const [low, high] = args.map((arg) => b.known(arg));
    const atMost = (p: Virtual, q: Virtual, keepsLow: boolean): Virtual =>
      keepsLow
        ? plain('eq', p, b.vector(op('vpminud'), size, [p, q]))
        : plain('eq', q, b.vector(op('vpmaxud'), size, [p, q]));
    switch (name) {
      case 'ne':
        return negated(b, plain('eq', x, y), size);
      case 'le':
        if (high !== undefined && high < 2 ** 31 - 1) return plain('lt', x, b.filled('i32', size, high + 1));
        if (low !== undefined && low > -(2 ** 31)) return plain('lt', b.filled('i32', size, low - 1), y);
        return negated(b, plain('lt', y, x), size);
      // The operand that changes most is read twice, so that the other may stay in memory.
      case 'leU':
        return atMost(x, y, x.depth >= y.depth);
      case 'ltU':
        if (high) return atMost(x, b.filled('i32', size, high - 1), true);
        return negated(b, atMost(y, x, y.depth > x.depth), size);
      default:
        return plain(name as 'eq' | 'lt', x, y);
    }
  };
}

export type Logic = 'and' | 'andNot' | 'or' | 'xor';

const LOGIC: Readonly<Record<Logic, readonly [integers: Name, floats: Name, masks: Name]>> = {
  and: ['vpand', 'vandps', 'kandw'],
  andNot: ['vpandn', 'vandnps', 'kandnw'],
  or: ['vpor', 'vorps', 'korw'],
  xor: ['vpxor', 'vxorps', 'kxorw'],
};

/** `like` has the size and the type of the result. */
export function logic(b: Builder, name: Logic, like: Value, x: Virtual, y: Virtual): Virtual {
  const size = sizeOf(like);
  const again = (by: Logic, p: Virtual, q: Virtual): Virtual => logic(b, by, like, p, q);
  if (x.opposite && y.opposite && (name === 'and' || name === 'or'))
    return negated(b, again(name === 'and' ? 'or' : 'and', x.opposite, y.opposite), size);
  const keepsBits = like.type === 'bool' || !isMask(x) || !isMask(y);
  const isOnMasks =
    like.type === 'bool' &&
    ((isMask(x) && isMask(y)) || ((isMask(x) || isMask(y)) && !b.facts.hasNarrowLanes));
  if (
    !isOnMasks &&
    keepsBits &&
    (name === 'and' || name === 'andNot') &&
    (isMask(y) || (name === 'and' && isMask(x)))
  ) {
    const [data, mask] = isMask(y) ? [x, y] : [y, x];
    return b.vector(op('vmovups_zeroing'), size, [data, name === 'and' ? mask : negated(b, mask, size)]);
  }
  if (y.opposite && (name === 'and' || name === 'andNot'))
    return again(name === 'and' ? 'andNot' : 'and', x, y.opposite);
  if (x.opposite && name === 'and') return again('andNot', y, x.opposite);
  const pair = (name === 'andNot' ? [y, x] : [x, y]).map((one) =>
    (isOnMasks ? narrowed : widened)(b, one, size),
  );
  const [integers, floats, masks] = LOGIC[name];
  return isOnMasks
    ? b.mask(op(masks), 4, pair)
    : b.vector(op(isFloat(formOf(like)) ? floats : integers), size, pair);
}

/** The table of `vpternlogd` that gives its second operand where its first is set, and else its third. */
const FIRST_CHOOSES = 0xca;

/** A scalar's mask is that of its one lane. */
export function blend(
  b: Builder,
  like: Value,
  mask: Virtual,
  whenTrue: Virtual,
  whenFalse: Virtual,
): Virtual {
  const size = sizeOf(like);
  if (mask.opposite) return blend(b, like, mask.opposite, whenFalse, whenTrue);
  if (isMask(whenTrue) || isMask(whenFalse))
    return logic(
      b,
      'or',
      like,
      logic(b, 'and', like, whenTrue, mask),
      logic(b, 'andNot', like, whenFalse, mask),
    );
  if (isMask(mask))
    return b.vector(op(precisionOf(like) === 'sd' ? 'vblendmpd' : 'vblendmps'), size, [
      whenFalse,
      whenTrue,
      mask,
    ]);
  if (mask.source?.opcode === op('vpmovm2q'))
    return b.vector(op('vblendmpd'), size, [whenFalse, whenTrue, mask.source.operands[0]!]);
  if (hasAvx512(b)) return b.vector(op('vpternlogd'), size, [mask, whenTrue, whenFalse], FIRST_CHOOSES);
  return b.vector(op('vblendvps'), size, [whenFalse, whenTrue, mask]);
}
