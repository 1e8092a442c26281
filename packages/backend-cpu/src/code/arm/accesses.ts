/** The rules for loads, stores and atomics. */
import { ELEMENTS, type ElementType } from '@lanewise/core/compiler';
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
import type { Builder } from '../builder.js';
import type { Virtual } from '../instructions.js';
import { addressOf, pointerTo } from './addresses.js';
import { registersOf } from './floats.js';
import { joinLanes, needsMaskedMoves } from './lanes.js';
import { accessing, ATOMICS, LOAD_LANE, STORE_LANE } from './sequences.js';
import { op, type Access } from './table.js';

/** Into the low bytes of a vector register. */
function loadLow(b: Builder, element: ElementType, place: Place, bytes: number): Virtual {
  const [sum, extension] = addressOf(b, element, place, bytes);
  return b.vector(accessing('ldr_float'), bytes, [sum], extension);
}

function loadCell(b: Builder, element: ElementType, place: Place): Virtual {
  const { bytes, integer } = ELEMENTS[element];
  if (!integer) return loadLow(b, element, place, bytes);
  const [sum, extension] = addressOf(b, element, place, bytes);
  const name = bytes >= 4 ? 'ldr' : (`ldr${integer.isSigned ? 's' : ''}${bytes === 1 ? 'b' : 'h'}` as const);
  return b.general(accessing(name), bytes, [sum], extension);
}

/** An equal part of the register from each place. */
function loadParts(b: Builder, element: ElementType, [first, ...others]: readonly Place[]): Virtual {
  const bytes = BLOCK_BYTES / (1 + others.length);
  return others.reduce(
    (vector, place, at) => b.vector(LOAD_LANE, bytes, [vector, pointerTo(b, element, place)], at + 1),
    loadLow(b, element, first!, bytes),
  );
}

export const load: Rule<Load> = (b, { how, element, places, bits = 32 }) => {
  const [place, { bytes, integer }] = [places[0]!, ELEMENTS[element]];
  switch (how) {
    case 'one':
      return loadCell(b, element, place);
    case 'splat':
      // `ld1r` takes no offset. A plain load does, and a product then needs no `dup` either.
      return integer && place.offset === 0
        ? b.vector(op('ld1r'), bytes, [pointerTo(b, element, place)])
        : b.vector(op('dup_lane'), bytes, [loadLow(b, element, place, bytes)]);
    case 'lanes':
      if (bytes < 4)
        return joinLanes(
          b,
          4,
          places.map((one) => loadCell(b, element, one)),
        );
      return loadParts(b, element, places);
    case 'parts':
      return loadParts(b, element, places);
    case 'whole': {
      let vector = loadLow(b, element, place, Math.min(BLOCK_BYTES, (BLOCK_BYTES * 8 * bytes) / bits));
      for (let size = bytes; 8 * size < bits; size *= 2)
        vector = b.vector(op(integer!.isSigned ? 'sxtl' : 'uxtl'), size, [vector]);
      return vector;
    }
    case 'masked':
      return needsMaskedMoves();
  }
};

export const store: Rule<Store, void> = (b, { how, element, places, args, bits = 32, lane }) => {
  const [value, place, { bytes, integer }] = [args[0]!, places[0]!, ELEMENTS[element]];
  const write = (name: Access, size: number, stored: Virtual[]): void => {
    const [sum, extension] = addressOf(b, element, place, size);
    b.run(accessing(name), size, [sum, ...stored], extension);
  };
  if (how === 'masked') return needsMaskedMoves();
  if (wordsOf(value) === 0) {
    const name = bytes >= 4 ? 'str' : bytes === 1 ? 'strb' : 'strh';
    if (Object.is(b.known(value), 0)) return write(name, bytes, []);
    return write(integer ? name : 'str_float', bytes, [b.register(value)]);
  }
  let vector = b.register(value);
  if (how === 'one' && lane)
    return void b.run(
      STORE_LANE,
      bytes,
      [vector, pointerTo(b, element, place)],
      lane * Math.max(1, 4 / bytes),
    );
  if (how === 'one') return write('str_float', bytes, [vector]);
  if (how === 'block' || 8 * bytes >= bits) return write('str_float', BLOCK_BYTES, [vector]);
  for (let size = bits / 16; size >= bytes; size /= 2) vector = b.vector(op('xtn'), size, [vector]);
  write('str_float', (BLOCK_BYTES * 8 * bytes) / bits, [vector]);
};

export const atomic: Rule<Atomic> = (b, { op: name, element, places, args }) => {
  const values = registersOf(b, args.slice(0, name === 'load' ? 0 : name === 'compareExchange' ? 2 : 1));
  return b.general(ATOMICS[name], ELEMENTS[element].bytes, [pointerTo(b, element, places[0]!), ...values]);
};

/** The size of access that `prfm` counts its offset in. */
const PREFETCH_BYTES = 8;

export const prefetch: Rule<Prefetch, void> = (b, { element, places }) => {
  const [sum, extension] = addressOf(b, element, places[0]!, PREFETCH_BYTES);
  b.run(accessing('prfm'), PREFETCH_BYTES, [sum], extension);
};
