/** The operations that a target may lack, written with those that every target has. */
import type { Value } from '../ir/nodes.js';
import type { Emit, OptionalOp } from '../ir/ops.js';
import { constant, int } from '../ir/values.js';

/** It may use other optional operations, which are kept or written out in their turn. */
type Expansion = (op: Emit, a: Value, b: Value) => Value;

export const EXPANSIONS: Readonly<Record<OptionalOp, Expansion>> = {
  popcount(op, a) {
    const field = (word: Value, shift: number, mask: number): Value =>
      op('and', op('shrU', word, int(shift)), int(mask));
    const twos = op('sub', a, field(a, 1, 0x55555555));
    const fours = op('add', field(twos, 0, 0x33333333), field(twos, 2, 0x33333333));
    const bytes = field(op('add', fours, op('shrU', fours, int(4))), 0, 0x0f0f0f0f);
    return op('shrU', op('mul', bytes, int(0x01010101)), int(24));
  },

  ctz: (op, a) => op('sub', int(32), op('clz', op('and', op('not', a), op('sub', a, int(1))))),

  // Read as unsigned, a negative factor is 2³² too large, which adds the other factor to the high word.
  mulHigh(op, a, b) {
    const excess = (sign: Value, other: Value): Value => op('and', op('shr', sign, int(31)), other);
    return op('sub', op('mulHighU', a, b), op('add', excess(a, b), excess(b, a)));
  },

  mulHighU(op, a, b) {
    const low = (word: Value): Value => op('and', word, int(0xffff));
    const high = (word: Value): Value => op('shrU', word, int(16));
    const first = op('add', op('mul', high(a), low(b)), high(op('mul', low(a), low(b))));
    const second = op('add', op('mul', low(a), high(b)), low(first));
    return op('add', op('add', op('mul', high(a), high(b)), high(first)), high(second));
  },

  inverseSqrt: (op, a) => op('div', constant('f32', 1), op('sqrt', a)),

  toHalf(op, value) {
    const bits = op('bitcast', value);
    const size = op('and', bits, int(0x7fffffff));
    const odd = op('and', op('shrU', size, int(13)), int(1));
    const rebased = op('add', op('add', size, int(0xfff - (112 << 23))), odd);
    const normal = op('min', op('shr', rebased, int(13)), int(0x7c00));
    // Adding a half leaves a float whose last place is that of the smallest f16, so the addition rounds for us.
    const lifted = op('add', op('bitcast', size), constant('f32', 0.5));
    const tiny = op('sub', op('bitcast', lifted), int(126 << 23));
    const finite = op('select', op('lt', size, int(113 << 23)), tiny, normal);
    const half = op('select', op('lt', int(0x7f800000), size), int(0x7e00), finite);
    return op('or', half, op('and', op('shrU', bits, int(16)), int(0x8000)));
  },

  fromHalf(op, half) {
    const size = op('and', half, int(0x7fff));
    const rebase = op('select', op('lt', size, int(0x7c00)), int(112 << 23), int(224 << 23));
    const normal = op('add', op('shl', size, int(13)), rebase);
    const tiny = op('mul', op('toFloat', size), constant('f32', 2 ** -24));
    const bits = op('select', op('lt', size, int(0x400)), op('bitcast', tiny), normal);
    return op('bitcast', op('or', bits, op('shl', op('and', half, int(0x8000)), int(16))));
  },
};
