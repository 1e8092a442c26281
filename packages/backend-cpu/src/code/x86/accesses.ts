/** The rules for loads, stores and atomics. */
import { ELEMENTS, sameValue, valueKey, type ElementType, type Value } from '@lanewise/core/compiler';
import {
  BLOCK_BYTES,
  wordsOf,
  type Atomic,
  type Load,
  type Place,
  type Prefetch,
  type Store,
} from '../../machine/program.js';
import type { Rule } from '../architecture.js';
import { sizeOf, type Builder } from '../builder.js';
import { address, type Address, type Operand, type Virtual } from '../instructions.js';
import { immediateOf } from './conditions.js';
import { blockOf, joinBlocks, joinLanes } from './lanes.js';
import { hasAvx512, maskOf, vectorOf } from './masks.js';
import { ADD, ATOMICS } from './sequences.js';
import { op } from './table.js';

function followsData(b: Builder, value: Value, depth = 0): boolean {
  const { kind, args = [] } = b.definition(value) ?? {};
  return (
    kind === 'load' || kind === 'extract' || (depth < 4 && args.some((arg) => followsData(b, arg, depth + 1)))
  );
}

/**
 * Whether it is a cell that the data picks, and that is loaded and stored again. Zen 3 guesses which stores such a load
 * depends on, and guesses so badly that a counting sort takes twice as long, unless the address is one register and the
 * load extends its sign.
 */
function isCounter(b: Builder, { index }: Place): boolean {
  return !!index && b.facts.updated.has(index) && followsData(b, index);
}

function addressOf(b: Builder, element: ElementType, place: Place): Address {
  const sum = b.address(element, place);
  const { base, offset, index, scale } = sum;
  if ((offset | 0) !== offset)
    return address(b.general(ADD, 8, [base as Virtual, b.integer(offset)]), 0, index, scale);
  if (!isCounter(b, place)) return sum;
  return address(
    b.derived(index!, `cell ${valueKey(place.base)} ${offset} ${scale}`, () =>
      b.general(op('lea'), 8, [sum]),
    ),
  );
}

function loadCell(b: Builder, element: ElementType, place: Address): Virtual {
  const { bytes, integer } = ELEMENTS[element];
  if (!integer) return b.vector(op(bytes === 4 ? 'vmovss' : 'vmovsd'), 16, [place]);
  if (bytes >= 4) return b.general(op('mov_load'), bytes, [place]);
  return b.general(op(`mov${integer.isSigned ? 's' : 'z'}x_${bytes === 1 ? 8 : 16}`), 4, [place]);
}

/** The letters for lanes of `bits` and for the narrower cells of `bytes`. */
function sizeLetters(bytes: number, bits: number): 'bw' | 'bd' | 'wd' {
  return bytes === 2 ? 'wd' : bits === 16 ? 'bw' : 'bd';
}

export const load: Rule<Load> = (b, { how, element, places, args, bits = 32, result }) => {
  const [size, { bytes, integer }] = [sizeOf(result), ELEMENTS[element]];
  const at = (index: number): Address => addressOf(b, element, places[index]!);
  const asWord = (index: number): Virtual => loadCell(b, 'f32', at(index));
  const widened = (cells: Operand): Virtual =>
    b.vector(op(`vpmov${integer!.isSigned ? 's' : 'z'}x${sizeLetters(bytes, bits)}`), size, [cells]);
  switch (how) {
    case 'one': {
      if (!integer || bytes !== 4 || !isCounter(b, places[0]!)) return loadCell(b, element, at(0));
      const signed = b.general(op('movsxd'), 8, [at(0)]);
      const plain = b.general(op('mov'), 4, [signed]);
      b.derived(plain, 'signed', () => signed);
      return plain;
    }
    case 'splat':
      return b.vector(op(bytes === 8 ? 'vpbroadcastq' : 'vbroadcastss'), size, [at(0)]);
    case 'lanes': {
      if (bytes >= 4)
        return joinLanes(b, size, bytes, (lane) =>
          bytes === 4 ? asWord(lane) : loadCell(b, element, at(lane)),
        );
      const each = BLOCK_BYTES / bytes;
      const cells = joinBlocks(b, Math.max(BLOCK_BYTES, places.length * bytes), (block) =>
        places
          .slice(block * each, (block + 1) * each)
          .reduce(
            (vector: Virtual, _, lane) =>
              b.vector(op(bytes === 1 ? 'vpinsrb' : 'vpinsrw'), 16, [vector, at(block * each + lane)], lane),
            b.constant('i32', [0]),
          ),
      );
      return widened(cells);
    }
    case 'parts':
      if (bytes < 4) return joinLanes(b, size, 4, asWord);
      return joinBlocks(b, size, (block) => b.vector(op('vmovups'), BLOCK_BYTES, [at(block)]));
    case 'whole':
      if (8 * bytes >= bits) return b.vector(op('vmovups'), size, [at(0)]);
      return widened(at(0));
    case 'masked':
      return hasAvx512(b)
        ? b.vector(op('vmovups_zeroing'), size, [at(0), maskOf(b, args[0]!)])
        : b.vector(op('vmaskmovps'), size, [vectorOf(b, args[0]!), at(0)]);
  }
};

/** The low bytes of a vector register. */
function storeLow(b: Builder, place: Address, bytes: number, vector: Virtual): void {
  b.run(
    op(bytes === 4 ? 'vmovss_store' : bytes === 8 ? 'vmovsd_store' : 'vmovups_store'),
    Math.max(16, bytes),
    [place, vector],
  );
}

function storeScalar(b: Builder, place: Address, element: ElementType, value: Value): void {
  const { bytes, integer } = ELEMENTS[element];
  if (!integer) return storeLow(b, place, bytes, b.register(value));
  const immediate = bytes >= 4 ? immediateOf(value, bytes) : undefined;
  if (immediate !== undefined) b.run(op('mov_immediate'), bytes, [place], immediate);
  else
    b.run(op(bytes >= 4 ? 'mov_store' : bytes === 1 ? 'mov_store8' : 'mov_store16'), bytes, [
      place,
      b.register(value),
    ]);
}

const IN_PLACE = ['add', 'sub', 'and', 'or', 'xor'] as const;

/** Changes a word with one instruction, if the value is the word's own, changed. Says whether it did. */
function updateInPlace(b: Builder, element: ElementType, place: Place, value: Value): boolean {
  const name =
    ELEMENTS[element].bytes === 4 && value.type === 'i32' && IN_PLACE.find((one) => b.match(value, one));
  if (!name) return false;
  const args = b.match(value, name)!;
  const isOld = (arg: Value, at: number): boolean => {
    const load = b.definition(arg);
    if (load?.kind !== 'load' || load.element !== element || (name === 'sub' && at > 0)) return false;
    const { base, index, offset } = load.places[0]!;
    const isSame =
      base === place.base &&
      offset === place.offset &&
      !!index &&
      !!place.index &&
      sameValue(index, place.index);
    return isSame && b.uses(arg) === 1 && b.isFresh(b.register(arg));
  };
  const [old, sum] = [args.findIndex(isOld), b.address(element, place)];
  if (old < 0 || (sum.offset | 0) !== sum.offset) return false;
  const change = args[1 - old]!;
  if (change.kind === 'constant') b.run(op(`${name}_immediate_to`), 4, [sum], change.value);
  else b.run(op(`${name}_to`), 4, [sum, b.register(change)]);
  return true;
}

function storeLane(b: Builder, place: Address, bytes: number, value: Value, lane: number): void {
  const start = lane * Math.max(4, bytes);
  const [block, offset] = [
    blockOf(b, vectorOf(b, value), sizeOf(value), Math.floor(start / BLOCK_BYTES)),
    start % BLOCK_BYTES,
  ];
  if (offset === 0 && bytes >= 4) storeLow(b, place, bytes, block);
  else if (bytes === 8) b.run(op('vmovhps_store'), 16, [place, block]);
  else
    b.run(
      op(bytes === 4 ? 'vextractps_store' : bytes === 2 ? 'vpextrw_store' : 'vpextrb_store'),
      16,
      [place, block],
      offset / bytes,
    );
}

/** Keeps the low `bytes` of each lane of `bits`. */
function storeNarrowed(
  b: Builder,
  place: Address,
  bytes: number,
  bits: number,
  vector: Virtual,
  size: number,
): void {
  if (hasAvx512(b))
    return void b.run(
      op(({ bw: 'vpmovwb', bd: 'vpmovdb', wd: 'vpmovdw' } as const)[sizeLetters(bytes, bits)]),
      size,
      [place, vector],
    );
  const kept = (BLOCK_BYTES * bytes * 8) / bits;
  const picks = Uint8Array.from(
    { length: size },
    (_, byte) => (Math.floor((byte % kept) / bytes) * bits) / 8 + (byte % bytes),
  );
  const low = b.vector(op('vpshufb'), size, [vector, b.constant('i32', [...new Int32Array(picks.buffer)])]);
  if (size === BLOCK_BYTES) return storeLow(b, place, kept, low);
  // Each block repeats what it keeps, so a blend brings the two together.
  const both = b.vector(op('vblendps'), 16, [low, blockOf(b, low, size, 1)], kept === 4 ? 0b0010 : 0b1100);
  storeLow(b, place, 2 * kept, both);
}

export const store: Rule<Store, void> = (b, { how, element, places, args, bits = 32, lane }) => {
  const [value, mask] = args as [Value, Value];
  if (wordsOf(value) === 0 && updateInPlace(b, element, places[0]!, value)) return;
  const [place, size, { bytes }] = [addressOf(b, element, places[0]!), sizeOf(value), ELEMENTS[element]];
  if (wordsOf(value) === 0) return storeScalar(b, place, element, value);
  if (how === 'one') return storeLane(b, place, bytes, value, lane!);
  const vector = vectorOf(b, value);
  if (how === 'block' && lane) b.run(op('vextractf128_store'), size, [place, vector], lane);
  else if (how === 'block') storeLow(b, place, BLOCK_BYTES, vector);
  else if (how === 'masked' && hasAvx512(b))
    b.run(op('vmovups_masked'), size, [place, vector, maskOf(b, mask)]);
  else if (how === 'masked') b.run(op('vmaskmovps_store'), size, [place, vectorOf(b, mask), vector]);
  else if (8 * bytes >= bits) storeLow(b, place, size, vector);
  else storeNarrowed(b, place, bytes, bits, vector, size);
};

export const atomic: Rule<Atomic> = (b, { op: name, element, places, args, result }) => {
  const [place, { bytes }] = [addressOf(b, element, places[0]!), ELEMENTS[element]];
  // As a plain load, its reader could not read it twice either.
  if (name === 'load') return b.general(op('mov_load'), bytes, [place]);
  const values = args.slice(0, name === 'compareExchange' ? 2 : 1).map((arg) => b.register(arg));
  if (b.uses(result) === 0 && name !== 'exchange' && name !== 'compareExchange') {
    b.run(op(`${name}_locked`), bytes, [place, values[0]!]);
    return values[0]!;
  }
  if (name === 'sub') return b.general(ATOMICS.add, bytes, [b.general(op('neg'), bytes, values), place]);
  return b.general(ATOMICS[name], bytes, [...values, place]);
};

export const prefetch: Rule<Prefetch, void> = (b, { element, places }) => {
  b.run(op('prefetcht0'), 4, [addressOf(b, element, places[0]!)]);
};
