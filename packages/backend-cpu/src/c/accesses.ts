/** How C spells loads, stores and atomics. */
import { ELEMENTS, type ElementType, type ScalarType, type Value } from '@lanewise/core/compiler';
import { lanesOf } from '../lowering/program.js';
import { wordsOf, type Atomic, type Load, type Place, type Store } from '../machine/program.js';
import { listLanes, onX86, onX86Packed, scalarType, X86_SUFFIXES } from './prelude.js';
import { valueText, type Speller } from './spelling.js';

const HAS_SHUFFLE = '__has_builtin(__builtin_shufflevector)';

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
  if (op === 'load') return `__atomic_load_n(${pointer}, __ATOMIC_RELAXED)`;
  if (op === 'compareExchange') return `__sync_val_compare_and_swap(${pointer}, ${a}, ${b})`;
  return `__atomic_${op === 'exchange' ? 'exchange_n' : `fetch_${op}`}(${pointer}, ${a}, __ATOMIC_RELAXED)`;
}

/** How many cells a vector moves. */
function cellsOf({ bits = 32 }: Load | Store, vector: Value): number {
  return (lanesOf(vector) * 32) / bits;
}

/** Calls a function of the pointer `p`, a store's value `a`, and the mask `m` if there is one. */
function callText(c: Speller, access: Load | Store, body: string, x86?: string): string {
  const { kind, how, element, places, args, bits, result } = access;
  const vector = result ?? args[0]!;
  const names = [...(result ? [] : ['a']), ...(how === 'masked' ? ['m'] : [])];
  const name = c.define(
    `${kind}_${how}_${element}x${cellsOf(access, vector)}${bits ? `_in${bits}` : ''}`,
    () => ({
      returns: result ? c.typeOf(result) : 'void',
      params: [`${scalarType(element)} *p`, ...names.map((own, at) => `${c.typeOf(args[at]!)} ${own}`)].join(
        ', ',
      ),
      variants: x86 ? [[(bits ? onX86Packed : onX86)(wordsOf(vector)), x86]] : [],
      body,
    }),
  );
  return `${name}(${[`&${cellText(element, places[0]!)}`, ...args.slice(0, names.length).map(valueText)].join(', ')})`;
}

/** If it sees pairs of these lanes used as indices, GCC builds the vector in memory, and then waits for it. */
export function joinedText(c: Speller, vector: Value, lanes: readonly string[]): string {
  const type = c.typeOf(vector);
  if (vector.type !== 'i32') return `{${lanes.join(', ')}}`;
  const name = c.define(`held_${type}`, () => ({
    returns: type,
    params: `${type} a`,
    variants: [[onX86(wordsOf(vector)), '__asm__("" : "+v"(a)); return a;']],
    body: 'return a;',
  }));
  return `${name}((${type}){${lanes.join(', ')}})`;
}

/** A vector of this type from equal parts. */
function joinText(c: Speller, type: ScalarType, lanes: number, parts: readonly string[]): string {
  if (parts.length === 1) return parts[0]!;
  const [half, middle] = [lanes / 2, parts.length / 2];
  const name = c.define(`join_${type}x${lanes}`, () => ({
    returns: c.type(type, lanes),
    params: `${c.type(type, half)} a, ${c.type(type, half)} b`,
    variants: [[HAS_SHUFFLE, `return __builtin_shufflevector(a, b, ${listLanes(lanes, (lane) => lane)});`]],
    body: `return (${c.type(type, lanes)}){${listLanes(lanes, (lane) => `${lane < half ? 'a' : 'b'}[${lane % half}]`)}};`,
  }));
  const halves = [parts.slice(0, middle), parts.slice(middle)].map((some) => joinText(c, type, half, some));
  return `${name}(${halves.join(', ')})`;
}

/** GCC may repeat a load for each of its uses, as it thinks them free. `isHeld` hides where the value came from. */
export function loadText(c: Speller, load: Load, isHeld: boolean): string {
  const { how, element, places, args, bits = 32, result } = load;
  const [type, lanes, { bytes, integer }] = [c.typeOf(result), cellsOf(load, result), ELEMENTS[element]];
  switch (how) {
    case 'one':
      return cellText(element, places[0]!);
    case 'splat':
      return callText(c, load, `return (${type}){${listLanes(lanes, () => '*p')}};`);
    case 'lanes':
      return joinedText(
        c,
        result,
        places.map((place) => cellText(element, place)),
      );
    case 'parts': {
      if (bytes < 4)
        return `{${places.map((place) => `*(${c.unaligned('i32', 1)} *)&${cellText(element, place)}`).join(', ')}}`;
      const each = lanes / places.length;
      const blocks = places.map(
        (place) =>
          `(${c.type(result.type, each)})*(${c.unaligned(element, each)} *)&${cellText(element, place)}`,
      );
      return joinText(c, result.type, lanes, blocks);
    }
    case 'whole': {
      const memory = `*(${c.unaligned(element, lanes)} *)`;
      const widens = 8 * bytes < bits;
      if (!widens && !isHeld) return `(${type})${memory}&${cellText(element, places[0]!)}`;
      const loaded = `${type} r = (${type})${memory}p;`;
      if (!widens)
        return callText(c, load, `${loaded} return r;`, `${loaded} __asm__("" : "+v"(r)); return r;`);
      const widening = `vpmov${integer!.isSigned ? 's' : 'z'}x${X86_SUFFIXES[8 * bytes]}${X86_SUFFIXES[bits]}`;
      const x86 = `${type} r; __asm__("${widening} %1, %0" : "=v"(r) : "m"(${memory}p)); return r;`;
      return callText(
        c,
        load,
        `return (${type})__builtin_convertvector(${memory}p, ${c.type(`i${bits}`, lanes)});`,
        x86,
      );
    }
    case 'masked': {
      const floats = c.type('f32', lanes);
      const x86 =
        lanes === 16
          ? `loadups512_mask((float *)p, (${floats}){0}, ${c.functionFor('laneBits', args[0]!)}(m))`
          : `maskloadps${lanes === 8 ? '256' : ''}((${floats} *)p, m)`;
      const body = `${type} r = {0}; for (int l = 0; l < ${lanes}; l++) if (m[l]) r[l] = p[l]; return r;`;
      return callText(c, load, body, `return (${type})__builtin_ia32_${x86};`);
    }
  }
}

export function storeText(c: Speller, store: Store): string {
  const { how, element, places, args, bits = 32, lane } = store;
  const [value, mask] = args as [Value, Value];
  const [target, lanes, words] = [cellText(element, places[0]!), cellsOf(store, value), wordsOf(value)];
  if (how === 'one') return `${target} = ${valueText(value)}${lane === undefined ? '' : `[${lane}]`}`;
  if (how === 'block') {
    const each = (4 * lanes) / words;
    const cells = listLanes(each, (cell) => `${valueText(value)}[${lane! * each + cell}]`);
    return `*(${c.unaligned(element, each)} *)&${target} = (${c.type(element, each)}){${cells}}`;
  }
  if (how === 'masked') {
    const [floats, active] = [c.type('f32', words), `${c.functionFor('laneBits', mask)}(m)`];
    const x86 =
      words === 16
        ? `__builtin_ia32_storeups512_mask((float *)p, (${floats})a, ${active});`
        : `if (${active}) __builtin_ia32_maskstoreps${words === 8 ? '256' : ''}((${floats} *)p, m, (${floats})a);`;
    return callText(
      c,
      store,
      `for (int l = 0; l < ${lanes}; l++) if (m[l * ${words / lanes}]) p[l] = a[l];`,
      x86,
    );
  }
  const [{ bytes }, memory, type] = [
    ELEMENTS[element],
    `*(${c.unaligned(element, lanes)} *)`,
    c.type(element, lanes),
  ];
  if (8 * bytes >= bits) return `${memory}&${target} = (${type})${valueText(value)}`;
  // GCC narrows a short vector lane by lane, but knows the shuffle that does it.
  const [pieces, step] = [c.register(element, words), bits / 8 / bytes];
  const low = `SHUFFLE(${pieces}, (${pieces})a, (${pieces})a, ${listLanes(lanes * step, (piece) => (piece % lanes) * step)})`;
  const x86 = words > 8 ? undefined : `${pieces} r = ${low}; __builtin_memcpy(p, &r, ${bytes * lanes});`;
  return callText(
    c,
    store,
    `${memory}p = __builtin_convertvector((${c.type(`i${bits}`, lanes)})a, ${type});`,
    x86,
  );
}
