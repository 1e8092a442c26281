/** Moves lanes and blocks into vectors, out of them and among them. */
import type { Value } from '@lanewise/core/compiler';
import {
  BLOCK_BYTES,
  formOf,
  wordsPerLane,
  type Extract,
  type Join,
  type Shuffle,
} from '../../machine/program.js';
import type { Rule } from '../architecture.js';
import { isFloat, sizeOf, type Builder } from '../builder.js';
import { GENERAL, type Operand, type Virtual } from '../instructions.js';
import { hasAvx512, vectorOf } from './masks.js';
import { op } from './table.js';

/** One block of 16 bytes, in the low part of a register. */
export function blockOf(b: Builder, vector: Virtual, size: number, block: number): Virtual {
  if (block === 0) return vector;
  return b.derived(vector, `block ${block}`, () =>
    b.vector(op('vextractf128'), size, [vector], block, BLOCK_BYTES),
  );
}

export function upperHalf(b: Builder, vector: Virtual, size: number): Virtual {
  if (size === 32) return blockOf(b, vector, size, 1);
  return size === 64
    ? b.vector(op('vextractf32x8'), size, [vector], 1, 32)
    : b.vector(op('vpshufd'), size, [vector], 0xee);
}

/** A vector of `size` bytes from the low parts of two. */
export function joinHalves(b: Builder, size: number, low: Virtual, high: Operand): Virtual {
  if (size === BLOCK_BYTES) return b.vector(op('vshufps'), size, [low, high], 0x44);
  return b.vector(op(size === 64 ? 'vinsertf32x8' : 'vinsertf128'), size, [low, high], 1);
}

/** A vector of `size` bytes from equal parts, each of which is made when it is wanted. */
export function joinBlocks(b: Builder, size: number, block: (index: number) => Virtual, first = 0): Virtual {
  if (size === BLOCK_BYTES) return block(first);
  const low = joinBlocks(b, size / 2, block, first);
  return joinHalves(b, size, low, joinBlocks(b, size / 2, block, first + size / 2 / BLOCK_BYTES));
}

/** Lanes of 4 or 8 bytes, from scalars in either kind of register. */
export function joinLanes(
  b: Builder,
  size: number,
  bytes: number,
  lane: (index: number) => Virtual,
): Virtual {
  const each = BLOCK_BYTES / bytes;
  return joinBlocks(b, size, (block) => {
    const first = lane(block * each);
    let vector = first.file === GENERAL ? b.vector(op('vmovd'), 16, [first]) : first;
    for (let at = 1; at < each; at++) {
      const next = lane(block * each + at);
      if (bytes === 8) vector = joinHalves(b, BLOCK_BYTES, vector, next);
      else if (next.file === GENERAL) vector = b.vector(op('vpinsrd'), 16, [vector, next], at);
      else vector = b.vector(op('vinsertps'), 16, [vector, next], at << 4);
    }
    return vector;
  });
}

export const join: Rule<Join> = (b, { args, result }) =>
  joinLanes(b, sizeOf(result), 4 * wordsPerLane(result.type), (lane) => b.register(args[lane]!));

export const extract: Rule<Extract> = (b, { args, lane, result }) => {
  const form = formOf(result);
  const start = lane * wordsPerLane(form);
  const [block, word] = [blockOf(b, vectorOf(b, args[0]!), sizeOf(args[0]!), start >> 2), start & 3];
  if (isFloat(form))
    return word === 0 ? block : b.vector(op('vpshufd'), 16, [block], selector([word, (word + 1) & 3, 2, 3]));
  if (form === 'i64') return b.general(op(word ? 'vpextrq' : 'vmovq_out'), 16, [block], word >> 1);
  return b.general(op(word ? 'vpextrd' : 'vmovd_out'), 16, [block], word);
};

/** The immediate that picks one of four, four times. */
function selector(picks: readonly number[]): number {
  return picks.reduce((all, pick, at) => all | ((pick & 3) << (2 * at)), 0);
}

/** The same order in units of `count` words, if each unit moves whole. */
function inUnits(words: readonly number[], count: number): number[] | undefined {
  const isWhole = words.every(
    (word, at) => word === words[at - (at % count)]! + (at % count) && word % count === at % count,
  );
  return isWhole ? words.filter((_, at) => at % count === 0).map((word) => word / count) : undefined;
}

/** What each block does, if all do the same and none reaches into another: 0 to 3 are of the first vector, 4 to 7 of the second. */
function inEachBlock(words: readonly number[]): number[] | undefined {
  const count = words.length;
  const picks = words.map((word, at) =>
    (word % count) >> 2 === at >> 2 ? (word & 3) + (word < count ? 0 : 4) : -1,
  );
  return picks.every((pick, at) => pick >= 0 && pick === picks[at & 3]) ? picks.slice(0, 4) : undefined;
}

/** Word `n` of the result is word `words[n]` of the vector. */
export function permuteWords(b: Builder, vector: Virtual, words: readonly number[]): Virtual {
  const size = 4 * words.length;
  if (words.every((word, at) => word === at)) return vector;
  const [picks, pairs] = [inEachBlock(words), inUnits(words, 2)];
  if (picks) return b.vector(op('vpshufd'), size, [vector], selector(picks));
  if (words.every((word) => word === 0)) return b.vector(op('vbroadcastss'), size, [vector]);
  if (words.every((word, at) => word >> 2 === at >> 2))
    return b.vector(op('vpermilps'), size, [vector, b.constant('i32', words)]);
  return (
    byBlocks(b, vector, vector, words) ??
    (pairs && size === 32
      ? b.vector(op('vpermpd'), size, [vector], selector(pairs))
      : b.vector(op('vpermps'), size, [b.constant('i32', words), vector]))
  );
}

function byBlocks(b: Builder, x: Virtual, y: Virtual, words: readonly number[]): Virtual | undefined {
  const [size, blocks] = [4 * words.length, inUnits(words, 4)];
  if (!blocks) return undefined;
  const sourceOf = (block: number): Virtual => (block < blocks.length ? x : y);
  const [first, second, third, fourth] = blocks as [number, number, number, number];
  if (size === 64) {
    const isPaired = sourceOf(first) === sourceOf(second) && sourceOf(third) === sourceOf(fourth);
    return isPaired
      ? b.vector(op('vshuff32x4'), size, [sourceOf(first), sourceOf(third)], selector(blocks))
      : undefined;
  }
  if (first % 2 === 0 && second % 2 === 0) return joinHalves(b, size, sourceOf(first), sourceOf(second));
  return hasAvx512(b) ? undefined : b.vector(op('vperm2f128'), size, [x, y], first | (second << 4));
}

/** One instruction that works inside each block, if there is one for these picks. */
function withinBlocks(
  b: Builder,
  size: number,
  x: Virtual,
  y: Virtual,
  picks: readonly number[],
): Virtual | undefined {
  if (picks[0]! >= 4)
    return withinBlocks(
      b,
      size,
      y,
      x,
      picks.map((pick) => pick ^ 4),
    );
  const text = picks.join('');
  if (picks[1]! < 4 && picks[2]! >= 4 && picks[3]! >= 4)
    return b.vector(op('vshufps'), size, [x, y], selector(picks));
  if (text === '0415' || text === '2637')
    return b.vector(op(text === '0415' ? 'vunpcklps' : 'vunpckhps'), size, [x, y]);
  return '1234567'.includes(text) ? b.vector(op('vpalignr'), size, [y, x], 4 * picks[0]!) : undefined;
}

/** Word `n` of the result is word `words[n]` of the two, laid end to end. */
export function mixWords(b: Builder, x: Virtual, y: Virtual, words: readonly number[]): Virtual {
  const [count, size] = [words.length, 4 * words.length];
  const own = words.map((word) => word % count);
  if (x === y || words.every((word) => word < count)) return permuteWords(b, x, own);
  if (words.every((word) => word >= count)) return permuteWords(b, y, own);
  const ofSecond = words.reduce((bits, word, at) => bits | (Number(word >= count) << at), 0);
  if (!hasAvx512(b) && own.every((word, at) => word === at))
    return b.vector(op('vblendps'), size, [x, y], ofSecond);
  const picks = inEachBlock(words);
  const direct =
    (picks && withinBlocks(b, size, x, y, picks)) ?? (size > 16 ? byBlocks(b, x, y, words) : undefined);
  if (direct) return direct;
  const isWindow = words.every((word, at) => word === words[0]! + at);
  if (hasAvx512(b))
    return isWindow
      ? b.vector(op('valignd'), size, [y, x], words[0])
      : b.vector(op('vpermt2ps'), size, [x, b.constant('i32', words), y]);
  if (size === 32) {
    if (isWindow) {
      const middle = b.vector(op('vperm2f128'), size, [x, y], 0x21);
      return b.vector(op('vpalignr'), size, words[0]! < 4 ? [middle, x] : [y, middle], 4 * (words[0]! & 3));
    }
    // Such as every other word: each block gathers its share, and then the middle pairs change places.
    const gathered = inEachBlock([0, 1, 4, 5, 2, 3, 6, 7].map((at) => words[at]!));
    const mixed = gathered && withinBlocks(b, size, x, y, gathered);
    if (mixed) return b.vector(op('vpermpd'), size, [mixed], 0xd8);
  }
  // A word that the blend drops copies its place in another block, which may leave all the blocks alike.
  const share = (isSecond: boolean): number[] =>
    own.map((word, at) => {
      if (words[at]! >= count === isSecond) return word;
      const twin = (at + 4) % count;
      return words[twin]! >= count === isSecond && own[twin]! >> 2 === twin >> 2
        ? (own[twin]! + 4) % count
        : at;
    });
  return b.vector(
    op('vblendps'),
    size,
    [permuteWords(b, x, share(false)), permuteWords(b, y, share(true))],
    ofSecond,
  );
}

export const shuffle: Rule<Shuffle> = (b, { args, sources, result }) => {
  const words = result.type === 'f64' ? sources.flatMap((lane) => [2 * lane, 2 * lane + 1]) : sources;
  const [x, y] = args as [Value, Value];
  return mixWords(b, vectorOf(b, x), vectorOf(b, y), words);
};
