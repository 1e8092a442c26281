/**
 * Moves lanes between registers. A processor moves them cheaply only inside blocks of 16 bytes, or as whole blocks,
 * so a permutation that draws on many registers is one step of each kind.
 */
import type { ScalarType, Value } from '@lanewise/core/compiler';
import { lanesOf, type Permute } from '../lowering/program.js';
import { bytesConstant } from './packed.js';
import { BLOCK_BYTES, wordsPerLane } from './program.js';
import type { Registers } from './registers.js';
import { upTo, type MachineWriter } from './writer.js';

/** Unit `n` of the result is unit `picks[n]` of the same block of the registers, laid end to end. -1 gives 0. */
type Mix = (registers: readonly Value[], picks: readonly number[]) => Value;

/** A byte of a swizzle that gives 0. */
const NO_BYTE = -128;

export function permuteLanes(registers: Registers, { args, sources, result }: Permute): Value[] {
  const w = registers.writer;
  const way = registers.widths.ways.get(result);
  const inputs = args.flatMap((arg) => registers.whole(arg, result, way?.reads));
  if (way) {
    const [from, to, size] = [way.reads / 8, way.bits / 8, 4 * w.target.width];
    const bytes = sources.flatMap((source) =>
      upTo(to).map((byte) => (byte < from ? source * from + byte : -1)),
    );
    return upTo(bytes.length / size).map((part) =>
      byBlocks(w, inputs, bytes.slice(part * size, (part + 1) * size), BLOCK_BYTES, (some, picks) =>
        mixBytes(w, some, picks),
      ),
    );
  }
  return registers.pieces(result).map(({ part, count, words }) => {
    const wanted = sources.slice(part * count, (part + 1) * count);
    const drawnOn = new Set(wanted.map((source) => Math.floor(source / count))).size;
    // The widest registers come with a quick shuffle of any two.
    if (drawnOn <= (words === 16 ? 4 : 1)) return pickLanes(w, result.type, inputs, wanted);
    const perBlock = BLOCK_BYTES / 4 / wordsPerLane(result.type);
    return byBlocks(w, inputs, wanted, perBlock, (some, picks) => mixLanes(w, result.type, some, picks));
  });
}

/** A shuffle takes two registers, so a result that draws on more takes them in one after another. */
function pickLanes(
  w: MachineWriter,
  type: ScalarType,
  inputs: readonly Value[],
  wanted: readonly number[],
): Value {
  const count = wanted.length;
  const registerOf = (source: number): number => Math.floor(source / count);
  const [first, ...others] = new Set(wanted.map(registerOf));
  let [vector, places] = [inputs[first!]!, wanted.map((source) => source % count)];
  for (const next of others) {
    const pick = (lane: number): number =>
      registerOf(wanted[lane]!) === next ? count + (wanted[lane]! % count) : places[lane]!;
    [vector, places] = [w.shuffle(type, count, [vector, inputs[next]!], pick), upTo(count)];
  }
  return w.shuffle(type, count, [vector, vector], (lane) => places[lane]!);
}

/** Block `n` of the result is block `blocks[n]` of the registers, laid end to end. */
function pickBlocks(w: MachineWriter, inputs: readonly Value[], blocks: readonly number[]): Value {
  const perBlock = lanesOf(inputs[0]!) / blocks.length;
  const wanted = blocks.flatMap((block) => upTo(perBlock).map((lane) => block * perBlock + lane));
  return pickLanes(w, inputs[0]!.type, inputs, wanted);
}

/** `wanted` names a unit of the inputs for each unit of one register. Other registers share the steps that they can. */
function byBlocks(
  w: MachineWriter,
  inputs: readonly Value[],
  wanted: readonly number[],
  perBlock: number,
  mix: Mix,
): Value {
  const count = wanted.length / perBlock;
  const blockOf = (source: number): number => Math.floor(source / perBlock);
  const blocks = upTo(count).map((block) => {
    const units = wanted.slice(block * perBlock, (block + 1) * perBlock);
    const from = [...new Set(units.filter((unit) => unit >= 0).map(blockOf))].toSorted((a, b) => a - b);
    const picks = units.map((unit) =>
      unit < 0 ? -1 : from.indexOf(blockOf(unit)) * perBlock + (unit % perBlock),
    );
    return { from, picks };
  });
  // The sources of each block lie side by side already, as when fields become records.
  if (blocks.every(({ from }) => from.length > 1 && from.every((one) => one % count === from[0]! % count))) {
    const mixed = blocks.map(({ from, picks }) =>
      mix(
        from.map((block) => inputs[Math.floor(block / count)]!),
        blocks.flatMap(() => picks),
      ),
    );
    const places = blocks.map(({ from }, at) => mixed.indexOf(mixed[at]!) * count + (from[0]! % count));
    return pickBlocks(w, mixed, places);
  }
  const lined = upTo(Math.max(...blocks.map(({ from }) => from.length))).map((slot) => {
    const any = blocks.find(({ from }) => slot < from.length)!.from[slot]!;
    const chosen = blocks.map(({ from }, at) => from[slot] ?? any - (any % count) + at);
    return pickBlocks(w, inputs, chosen);
  });
  return mix(
    lined,
    blocks.flatMap(({ picks }) => picks),
  );
}

/** One instruction takes two words of each block from one register and two from another, so three take any four. */
function mixLanes(
  w: MachineWriter,
  type: ScalarType,
  inputs: readonly Value[],
  picks: readonly number[],
): Value {
  const count = picks.length;
  const perBlock = BLOCK_BYTES / 4 / wordsPerLane(type);
  const inRegisters = (pick: number, lane: number): number =>
    Math.floor(pick / perBlock) * count + lane - (lane % perBlock) + (pick % perBlock);
  if (inputs.length < 3 || picks.some((pick, lane) => pick !== picks[lane % perBlock]))
    return pickLanes(w, type, inputs, picks.map(inRegisters));
  const twoOfEach = (pair: readonly Value[], words: readonly number[]): Value =>
    w.shuffle(type, count, pair, (lane) => inRegisters(words[lane % 4]! + (lane & 2 ? 4 : 0), lane));
  const [low, high] = [0, 2].map((first) => {
    const [a, b] = picks.slice(first) as [number, number];
    const [x, y] = [inputs[a >> 2]!, inputs[b >> 2]!];
    if (x === y) return { register: x, words: [a % 4, b % 4] };
    return { register: twoOfEach([x, y], [a % 4, a % 4, b % 4, b % 4]), words: [0, 2] };
  });
  return twoOfEach([low!.register, high!.register], [...low!.words, ...high!.words]);
}

function mixBytes(w: MachineWriter, inputs: readonly Value[], picks: readonly number[]): Value {
  for (const bits of inputs.length === 2 ? ([8, 16] as const) : []) {
    const size = bits / 8;
    const zipped = (byte: number): number => {
      const lane = Math.floor((byte % BLOCK_BYTES) / size);
      return (lane % 2) * BLOCK_BYTES + (lane >> 1) * size + (byte % size);
    };
    const half = [0, 1].find((high) =>
      picks.every((pick, byte) => pick === zipped(byte) + (high * BLOCK_BYTES) / 2),
    );
    if (half !== undefined) return w.packed(half ? 'zipHigh' : 'zipLow', bits, ...inputs);
  }
  const shares = inputs.map((register, slot) => {
    const own = picks.map((pick) => (Math.floor(pick / BLOCK_BYTES) === slot ? pick % BLOCK_BYTES : NO_BYTE));
    if (own.some((pick, byte) => pick !== NO_BYTE && pick !== byte % BLOCK_BYTES))
      return w.packed('swizzle', 8, register, bytesConstant(w, own));
    const kept = own.map((pick) => (pick === NO_BYTE ? 0 : -1));
    return kept.includes(0) ? w.exactly('and', register.type, register, bytesConstant(w, kept)) : register;
  });
  return shares.reduce((all, share) => w.exactly('or', all.type, all, share));
}
