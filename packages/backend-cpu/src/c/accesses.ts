/** How C spells loads, stores and atomics. */
import { lanesOf } from '../lowering/program.js';
import {
  CELLS,
  wordsOf,
  type Atomic,
  type Cell,
  type Load,
  type Place,
  type Prefetch,
  type Store,
} from '../machine/program.js';
import { listLanes, onX86, scalarType, type Prelude } from './prelude.js';
import { typeOf, valueText, type Speller } from './spelling.js';

function indexText({ index, offset }: Place): string {
  if (!index) return `${offset}`;
  return `${valueText(index)}${offset === 0 ? '' : ` ${offset < 0 ? '-' : '+'} ${Math.abs(offset)}`}`;
}

function cellText(cell: Cell, place: Place): string {
  return `((${scalarType(cell)} *)${valueText(place.base)})[${indexText(place)}]`;
}

/** The address is summed as an integer, since C allows no pointer outside its array. */
export function prefetchText({ cell, places: [place] }: Prefetch): string {
  return `__builtin_prefetch((void *)((u64)${valueText(place!.base)} + (u64)(${indexText(place!)}) * ${CELLS[cell].bytes}));`;
}

export function atomicText({ op, cell, places, args }: Atomic): string {
  const [pointer, a, b] = [`&${cellText(cell, places[0]!)}`, ...args.map(valueText)];
  if (op === 'compareExchange') return `__sync_val_compare_and_swap(${pointer}, ${a}, ${b})`;
  return `__atomic_${op === 'exchange' ? 'exchange_n' : `fetch_${op}`}(${pointer}, ${a}, __ATOMIC_RELAXED)`;
}

export function loadText(
  prelude: Prelude,
  speller: Speller,
  { how, cell, places, args, result }: Load,
): string {
  const [type, lanes, words] = [typeOf(prelude, result), lanesOf(result), wordsOf(result)];
  const first = cellText(cell, places[0]!);
  const define = (name: string, params: string, x86: string, body: string): string =>
    prelude.define(`${name}_${cell}x${lanes}`, () => ({
      returns: type,
      params: `const ${scalarType(cell)} *p${params}`,
      variants: x86 ? [[onX86(words), x86]] : [],
      body,
    }));
  switch (how) {
    case 'one':
      return first;
    case 'splat':
      return `${define('loadSplat', '', '', `return (${type}){${listLanes(lanes, () => '*p')}};`)}(&${first})`;
    case 'lanes':
      return `{${places.map((place) => cellText(cell, place)).join(', ')}}`;
    case 'whole': {
      const { bytes } = CELLS[cell];
      const memory = `*(const ${prelude.unaligned(cell, lanes)} *)`;
      if (bytes >= 4) return `${memory}&${first}`;
      const widening = `vpmov${cell.startsWith('i') ? 's' : 'z'}x${bytes === 1 ? 'b' : 'w'}d`;
      const x86 = `${type} r; __asm__("${widening} %1, %0" : "=v"(r) : "m"(${memory}p)); return r;`;
      return `${define('load', '', x86, `return __builtin_convertvector(${memory}p, ${type});`)}(&${first})`;
    }
    case 'masked': {
      const floats = prelude.register('f32', words);
      const x86 =
        words === 16
          ? `loadups512_mask((const float *)p, (${floats}){0}, ${speller.laneBits('m', words)})`
          : `maskloadps${words === 8 ? '256' : ''}((const ${floats} *)p, m)`;
      const body = `${type} r = {0}; for (int l = 0; l < ${lanes}; l++) if (m[l]) r[l] = p[l]; return r;`;
      return `${define('loadSome', `, ${typeOf(prelude, args[0]!)} m`, `return (${type})__builtin_ia32_${x86};`, body)}(&${first}, ${valueText(args[0]!)})`;
    }
  }
}

export function storeText(
  prelude: Prelude,
  speller: Speller,
  { how, cell, places, args, lane }: Store,
): string {
  const [value, mask] = args;
  const [target, text, lanes, words] = [
    cellText(cell, places[0]!),
    valueText(value!),
    lanesOf(value!),
    wordsOf(value!),
  ];
  if (how === 'one') return `${target} = ${text}${lane === undefined ? '' : `[${lane}]`};`;
  const define = (name: string, params: string, x86: string, body: string): string =>
    prelude.define(`${name}_${cell}x${lanes}`, () => ({
      returns: 'void',
      params: `${scalarType(cell)} *p, ${typeOf(prelude, value!)} a${params}`,
      variants: x86 ? [[onX86(words), x86]] : [],
      body,
    }));
  if (how === 'masked') {
    const [floats, bits] = [prelude.register('f32', words), speller.laneBits('m', words)];
    const x86 =
      words === 16
        ? `__builtin_ia32_storeups512_mask((float *)p, (${floats})a, ${bits});`
        : `if (${bits}) __builtin_ia32_maskstoreps${words === 8 ? '256' : ''}((${floats} *)p, m, (${floats})a);`;
    const body = `for (int l = 0; l < ${lanes}; l++) if (m[l * ${words / lanes}]) p[l] = a[l];`;
    return `${define('storeSome', `, ${typeOf(prelude, mask!)} m`, x86, body)}(&${target}, ${text}, ${valueText(mask!)});`;
  }
  const { bytes } = CELLS[cell];
  const memory = `*(${prelude.unaligned(cell, lanes)} *)`;
  if (bytes >= 4) return `${memory}&${target} = ${text};`;
  // GCC narrows a short vector lane by lane, but knows the shuffle that does it.
  const [pieces, step] = [prelude.register(cell, words), 4 / bytes];
  const low = `SHUFFLE(${pieces}, (${pieces})a, (${pieces})a, ${listLanes(lanes * step, (piece) => (piece % lanes) * step)})`;
  const x86 = lanes > 8 ? '' : `${pieces} r = ${low}; __builtin_memcpy(p, &r, ${bytes * lanes});`;
  return `${define('store', '', x86, `${memory}p = __builtin_convertvector(a, ${prelude.type(cell, lanes)});`)}(&${target}, ${text});`;
}
