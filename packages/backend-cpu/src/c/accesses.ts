/** How C spells loads, stores and atomics. */
import { ELEMENTS, type ElementType, type Value } from '@lanewise/core/compiler';
import { lanesOf } from '../lowering/program.js';
import { wordsOf, type Atomic, type Load, type Place, type Store } from '../machine/program.js';
import { listLanes, scalarType } from './prelude.js';
import { valueText, type Speller } from './spelling.js';

function indexText({ index, offset }: Place): string {
  if (index?.kind !== 'variable') return `${offset + (index?.value ?? 0)}`;
  return `${valueText(index)}${offset === 0 ? '' : ` ${offset < 0 ? '-' : '+'} ${Math.abs(offset)}`}`;
}

function cellText(element: ElementType, place: Place): string {
  return `((${scalarType(element)} *)${valueText(place.base)})[${indexText(place)}]`;
}

/** The address is summed as an integer, since C allows no pointer outside its array. */
export function prefetchText(element: ElementType, place: Place): string {
  return `__builtin_prefetch((void *)((u64)${valueText(place.base)} + (u64)(${indexText(place)}) * ${ELEMENTS[element].bytes}))`;
}

export function atomicText({ op, element, places, args }: Atomic): string {
  const [pointer, a, b] = [`&${cellText(element, places[0]!)}`, ...args.map(valueText)];
  if (op === 'load') return `__atomic_load_n(${pointer}, __ATOMIC_SEQ_CST)`;
  if (op === 'compareExchange') return `__sync_val_compare_and_swap(${pointer}, ${a}, ${b})`;
  return `__atomic_${op === 'exchange' ? 'exchange_n' : `fetch_${op}`}(${pointer}, ${a}, __ATOMIC_SEQ_CST)`;
}

/** How many cells a vector moves. */
function cellsOf({ bits = 32 }: Load | Store, vector: Value): number {
  return (lanesOf(vector) * 32) / bits;
}

function vectorText(c: Speller, element: ElementType, count: number, place: Place): string {
  return `*(${c.unaligned(element, count)} *)&${cellText(element, place)}`;
}

/** A part of narrow cells is one word, and any other is a block. */
function partsText(c: Speller, { element, places, result }: Load): string[] {
  if (ELEMENTS[element].bytes < 4)
    return places.map((place) => `*(${c.unaligned('i32', 1)} *)&${cellText(element, place)}`);
  const each = lanesOf(result) / places.length;
  return places.flatMap((place) =>
    Array.from({ length: each }, (_, cell) => `(${vectorText(c, element, each, place)})[${cell}]`),
  );
}

function unmasked(): never {
  throw new TypeError('The target for C has no masked moves.');
}

export function loadText(c: Speller, load: Load): string {
  const { how, element, places, bits = 32, result } = load;
  const [type, lanes] = [c.typeOf(result), cellsOf(load, result)];
  switch (how) {
    case 'one':
      return cellText(element, places[0]!);
    case 'splat':
      return `{${listLanes(lanes, () => cellText(element, places[0]!))}}`;
    case 'lanes':
      return `{${places.map((place) => cellText(element, place)).join(', ')}}`;
    case 'parts':
      return `{${partsText(c, load).join(', ')}}`;
    case 'whole': {
      const cells = vectorText(c, element, lanes, places[0]!);
      if (8 * ELEMENTS[element].bytes >= bits) return `(${type})${cells}`;
      return `(${type})__builtin_convertvector(${cells}, ${c.type(`i${bits}`, lanes)})`;
    }
    case 'masked':
      return unmasked();
  }
}

export function storeText(c: Speller, store: Store): string {
  const { how, element, places, args, bits = 32, lane } = store;
  const [place, value, lanes] = [places[0]!, valueText(args[0]!), cellsOf(store, args[0]!)];
  switch (how) {
    case 'one':
      return `${cellText(element, place)} = ${value}${lane === undefined ? '' : `[${lane}]`}`;
    case 'block': {
      const each = (4 * lanes) / wordsOf(args[0]!);
      const cells = listLanes(each, (cell) => `${value}[${lane! * each + cell}]`);
      return `${vectorText(c, element, each, place)} = (${c.type(element, each)}){${cells}}`;
    }
    case 'whole': {
      const [target, type] = [vectorText(c, element, lanes, place), c.type(element, lanes)];
      if (8 * ELEMENTS[element].bytes >= bits) return `${target} = (${type})${value}`;
      return `${target} = __builtin_convertvector((${c.type(`i${bits}`, lanes)})${value}, ${type})`;
    }
    case 'masked':
      return unmasked();
  }
}
