/** Moves lanes into vectors, out of them and among them. */
import { LanewiseError } from '@lanewise/core';
import type { Value } from '@lanewise/core/compiler';
import { formOf, type Extract, type Join, type Shuffle } from '../../machine/program.js';
import type { Rule } from '../architecture.js';
import { isFloat, type Builder } from '../builder.js';
import { GENERAL, type Virtual } from '../instructions.js';
import { laneSize, registersOf } from './floats.js';
import { op, type Name } from './table.js';

export function needsMaskedMoves(): never {
  throw new LanewiseError('internal', 'NEON has no masked moves, and the legaliser asked for one.');
}

/** One lane of a vector register. */
interface Lane {
  readonly vector: Virtual;
  readonly lane: number;
}

/** Where a scalar of `size` bytes is, or was taken from, unless that is only a general register. */
function laneOf(scalar: Virtual, size: number): Lane | undefined {
  const { source } = scalar;
  const isTaken = (['mov_lane', 'mov_word', 'fmov_out'] as const).some((name) => source?.opcode === op(name));
  if (isTaken && source!.size === size)
    return { vector: source!.operands[0] as Virtual, lane: source!.immediate };
  return scalar.file === GENERAL ? undefined : { vector: scalar, lane: 0 };
}

export function splat(b: Builder, size: number, scalar: Virtual): Virtual {
  const from = laneOf(scalar, size);
  return from
    ? b.vector(op('dup_lane'), size, [from.vector], from.lane)
    : b.vector(op('dup'), size, [scalar]);
}

function inserted(b: Builder, size: number, vector: Virtual, at: number, from: Lane): Virtual {
  return b.vector(op('mov_across'), size, [vector, from.vector], (from.lane << 4) | at);
}

/** From scalars in either kind of register. */
export function joinLanes(b: Builder, size: number, [first, ...others]: readonly Virtual[]): Virtual {
  return others.reduce(
    (vector, scalar, at) => {
      const from = laneOf(scalar, size);
      return from
        ? inserted(b, size, vector, at + 1, from)
        : b.vector(op('mov_in'), size, [vector, scalar], at + 1);
    },
    first!.file === GENERAL ? b.vector(op('fmov_in'), size, [first!]) : first!,
  );
}

export const join: Rule<Join> = (b, { args, result }) => joinLanes(b, laneSize(result), registersOf(b, args));

export const extract: Rule<Extract> = (b, { args, lane, result }) => {
  const [size, operands] = [laneSize(result), registersOf(b, args)];
  if (isFloat(formOf(result)))
    return lane === 0 ? operands[0]! : b.vector(op('mov_lane'), size, operands, lane);
  return b.general(op(lane === 0 ? 'fmov_out' : size === 4 ? 'mov_word' : 'mov_long'), size, operands, lane);
};

/** By the words that they pick, where 4 to 7 are those of the second operand. */
const PERMUTATIONS: readonly (readonly [picks: string, name: Name, size: number, immediate?: number])[] = [
  ['0000', 'dup_lane', 4, 0],
  ['1111', 'dup_lane', 4, 1],
  ['2222', 'dup_lane', 4, 2],
  ['3333', 'dup_lane', 4, 3],
  ['1032', 'rev64', 4],
  ['0415', 'zip1', 4],
  ['2637', 'zip2', 4],
  ['0246', 'uzp1', 4],
  ['1357', 'uzp2', 4],
  ['0426', 'trn1', 4],
  ['1537', 'trn2', 4],
  ['0145', 'zip1', 8],
  ['2367', 'zip2', 8],
  ['1234', 'ext', 1, 4],
  ['2345', 'ext', 1, 8],
  ['3456', 'ext', 1, 12],
  ['0167', 'mov_across', 8, 0x11],
];

/** Writes a vector of these four words, or is missing if no one instruction makes it. */
function inOneStep(b: Builder, words: readonly Lane[]): (() => Virtual) | undefined {
  if (words.every(({ vector, lane }, at) => vector === words[0]!.vector && lane === at))
    return () => words[0]!.vector;
  for (const [picks, name, size, immediate] of PERMUTATIONS) {
    const operands: Virtual[] = [];
    const fits = words.every(({ vector, lane }, at) => {
      const pick = Number(picks[at]);
      return lane === pick % 4 && (operands[pick >> 2] ??= vector) === vector;
    });
    if (fits) return () => b.vector(op(name), size, operands, immediate);
  }
  return undefined;
}

/** Two words side by side in one half of a register. A transposition's rows share these. */
function paired(b: Builder, x: Lane, y: Lane): Lane[] {
  const halfOf = (vector: Virtual, lane: number): Lane[] => [
    { vector, lane: lane & 2 },
    { vector, lane: lane | 1 },
  ];
  if (x.vector === y.vector && x.lane % 2 === 0 && y.lane === x.lane + 1) return [x, y];
  if (x.lane === y.lane) {
    const name = x.lane % 2 ? 'trn2' : 'trn1';
    return halfOf(
      b.derivedFromBoth(x.vector, y.vector, name, () => b.vector(op(name), 4, [x.vector, y.vector])),
      x.lane,
    );
  }
  if (x.lane % 2 === 0) return halfOf(inserted(b, 4, x.vector, x.lane + 1, y), x.lane);
  if (y.lane % 2 === 1) return halfOf(inserted(b, 4, y.vector, y.lane - 1, x), y.lane);
  return paired(b, { vector: b.vector(op('dup_lane'), 4, [x.vector], x.lane), lane: y.lane }, y);
}

function gatherWords(b: Builder, words: readonly Lane[]): Virtual {
  const direct = inOneStep(b, words);
  if (direct) return direct();
  const [first, second, third, fourth] = words as [Lane, Lane, Lane, Lane];
  if (words.every(({ vector }) => vector === first.vector)) {
    const picks = b.constant(
      'i32',
      words.map(({ lane }) => 0x03020100 + lane * 0x04040404),
    );
    return b.vector(op('tbl'), 1, [first.vector, picks]);
  }
  for (const { vector: most } of words) {
    const missing = [0, 1, 2, 3].filter((at) => words[at]!.vector !== most || words[at]!.lane !== at);
    if (missing.length <= 2)
      return missing.reduce((vector, at) => inserted(b, 4, vector, at, words[at]!), most);
  }
  return inOneStep(b, [...paired(b, first, second), ...paired(b, third, fourth)])!();
}

/** Looks through an operand that is itself a shuffle of several steps, since some of its words may not be wanted. */
function wordsOfShuffle(b: Builder, { args, sources, result }: Shuffle, looksThrough: boolean): Lane[] {
  const wordsOfOperand = (value: Value): Lane[] => {
    const definition = looksThrough && b.uses(value) === 1 ? b.definition(value) : undefined;
    const inner = definition?.kind === 'shuffle' && wordsOfShuffle(b, definition, false);
    return inner && !inOneStep(b, inner)
      ? inner
      : [0, 1, 2, 3].map((lane) => ({ vector: b.register(value), lane }));
  };
  const all = args.flatMap(wordsOfOperand);
  return sources.flatMap((lane) => (result.type === 'f64' ? all.slice(2 * lane, 2 * lane + 2) : all[lane]!));
}

export const shuffle: Rule<Shuffle> = (b, instruction) =>
  gatherWords(b, wordsOfShuffle(b, instruction, true));
