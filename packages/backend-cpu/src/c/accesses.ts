/** Loads and stores. Array `n` is the pointer `a<n>`. */
import {
  ELEMENTS,
  isConstant,
  shift,
  type ElementType,
  type ScalarType,
  type Value,
} from '@lanewise/core/compiler';
import { CACHE_LINE } from '../limits.js';
import {
  lanesOf,
  type Gather,
  type Prefetch,
  type Scatter,
  type SpacedAccess,
  type Strided,
  type StridedLoad,
  type StridedStore,
} from '../lowering/program.js';
import { widenMask } from './doubles.js';
import { Patterns } from './patterns.js';
import { bytesOf, listLanes, onX86, prefetchText, scalarType, type Prelude } from './prelude.js';
import { laneOf, type Registers } from './registers.js';
import { sumText } from './sums.js';
import { VectorFunctions } from './vector-functions.js';

const WIDENING_LOADS: Partial<Record<ElementType, string>> = {
  u8: 'vpmovzxbd',
  i8: 'vpmovsxbd',
  u16: 'vpmovzxwd',
  i16: 'vpmovsxwd',
};

/** Accesses to one array by a vector of `lanes`. */
export class Accesses {
  readonly #registers: Registers;
  readonly #prelude: Prelude;
  readonly #element: ElementType;
  readonly #lanes: number;
  readonly #valueType: ScalarType;
  /** The lanes in a register of values, and in one of indices or masks. */
  readonly #count: number;
  readonly #indexCount: number;
  /** The C types of an element, of a register of values, and of one of indices. */
  readonly #stored: string;
  readonly #values: string;
  readonly #indices: string;

  constructor(registers: Registers, element: ElementType, lanes: number) {
    this.#registers = registers;
    this.#prelude = registers.prelude;
    this.#element = element;
    this.#lanes = lanes;
    this.#valueType = ELEMENTS[element].loadsAs;
    this.#count = registers.lanesPer(this.#valueType, lanes);
    this.#indexCount = registers.lanesPer('i32', lanes);
    this.#stored = scalarType(element);
    this.#values = this.#prelude.type(laneOf(this.#valueType), this.#count);
    this.#indices = this.#prelude.type('i32', this.#indexCount);
  }

  load(load: StridedLoad): string[] {
    if (this.#lanes === 1) return [`a${load.array}[${sumText(load.address, load.products)}]`];
    return this.#pointers(load).map((pointer) => this.#loadAt(pointer, load.stride));
  }

  store(store: StridedStore): string[] {
    const [value, mask] = store.args as [Value, Value];
    const values = this.#registers.read(value, this.#lanes);
    if (this.#lanes === 1)
      return [`a${store.array}[${sumText(store.address, store.products)}] = ${values[0]};`];
    const masks = this.#registers.read(mask, this.#lanes);
    return this.#pointers(store).map((pointer, part) => {
      if (isConstant(mask, 1)) return `${this.#storeFunction(store.stride)}(${pointer}, ${values[part]});`;
      const words = this.#isDouble ? `(${this.#indices})${this.#widened(masks, part)}` : masks[part];
      return `${this.#maskedStore()}(${pointer}, ${values[part]}, ${words});`;
    });
  }

  /** Expressions for a load, and statements for a store. */
  spaced({ array, args }: SpacedAccess): string[] {
    const [first, stride, value] = args as [Value, Value, Value?];
    const [count, step] = [this.#count, `(i64)${this.#registers.scalar(stride)}`];
    const name = this.#prelude.define(this.#name(value ? 'storeSpaced' : 'loadSpaced'), () => ({
      returns: value ? 'void' : this.#values,
      params: `${this.#stored} *p, i64 s${value ? `, ${this.#values} a` : ''}`,
      body: value
        ? `if (s == 1) ${this.#storeFunction(1)}(p, a); else ${listLanes(count, (lane) => `p[${lane} * s] = a[${lane}]`)};`
        : `return s == 1 ? ${this.#loadAt('p', 1)} : (${this.#values}){${listLanes(count, (lane) => `p[${lane} * s]`)}};`,
    }));
    const values = value && this.#registers.read(value, this.#lanes);
    return this.#parts().map((part) => {
      const call = `${name}((${this.#stored} *)a${array} + ${this.#registers.scalar(first)} + ${part * count} * ${step}, ${step}`;
      return values ? `${call}, ${values[part]});` : `${call})`;
    });
  }

  gather(pointer: string, { args, rare, pattern }: Pick<Gather, 'args' | 'rare' | 'pattern'>): string[] {
    const [indices, masks] = args.map((arg) => this.#registers.read(arg, this.#lanes)) as [
      string[],
      string[],
    ];
    if (this.#lanes === 1) return [`${masks[0]} ? ${pointer}[(unsigned)${indices[0]}] : 0`];
    const patterns = this.#patterns();
    if (pattern && patterns) {
      const name = patterns.gather(pattern, this.#gatherFunction(0, true, rare || pattern !== 'runs'));
      return this.#parts().map((part) => `${name}(${pointer}, ${indices[part]}, ${masks[part]})`);
    }
    const isMasked = !isConstant(args[1]!, 1);
    return this.#parts().map((part) => {
      const [source, half] = this.#isDouble ? [part >> 1, part % 2] : [part, 0];
      return `${this.#gatherFunction(half, isMasked, rare)}(${pointer}, ${indices[source]}${isMasked ? `, ${masks[source]}` : ''})`;
    });
  }

  scatter({ array, args, rare, pattern }: Scatter): string[] {
    const [indices, masks, values] = args.map((arg) => this.#registers.read(arg, this.#lanes)) as [
      string[],
      string[],
      string[],
    ];
    const patterns = pattern === 'flipped' ? this.#patterns() : undefined;
    return this.#parts().map((part) => {
      const [source, half] = this.#isDouble ? [part >> 1, part % 2] : [part, 0];
      const name =
        patterns?.flippedScatter(this.#scatterFunction(0, true), this.#maskedStore()) ??
        this.#scatterFunction(half, rare);
      return `${name}(a${array}, ${indices[source]}, ${masks[source]}, ${values[part]});`;
    });
  }

  get #isDouble(): boolean {
    return this.#element === 'f64';
  }

  #patterns(): Patterns | undefined {
    if (bytesOf(this.#element) !== 4 || this.#lanes === 1) return undefined;
    return new Patterns(this.#prelude, { stored: this.#stored, values: this.#values, count: this.#count });
  }

  #parts(): number[] {
    return Array.from({ length: this.#lanes / this.#count }, (_, part) => part);
  }

  #pointers({ array, address, stride, products }: Strided): string[] {
    return this.#parts().map(
      (part) => `a${array} + (${sumText(shift(address, part * this.#count * stride), products)})`,
    );
  }

  #widened(masks: readonly string[], part: number): string {
    return widenMask(this.#prelude, this.#indexCount, part % 2, masks[part >> 1]!);
  }

  #name(action: string): string {
    return `${action.replace('-', 'back')}_${this.#element}x${this.#count}`;
  }

  #loadAt(pointer: string, stride: number): string {
    const [prelude, values, count] = [this.#prelude, this.#values, this.#count];
    const name = prelude.define(this.#name(`load${stride}`), () => {
      const signature = { returns: values, params: `const ${this.#stored} *p` };
      if (stride === -1) {
        const reversed = `SHUFFLE(${prelude.bitsType(this.#element, count)}, a, a, ${listLanes(count, (lane) => count - 1 - lane)})`;
        return {
          ...signature,
          body: `${values} a = ${this.#loadAt(`p - ${count - 1}`, 1)}; return ${reversed};`,
        };
      }
      if (stride !== 1)
        return {
          ...signature,
          body: `return (${values}){${listLanes(count, (lane) => `p[${lane * stride}]`)}};`,
        };

      const memory = `*(const ${prelude.unaligned(this.#element, count)} *)p`;
      const widening = WIDENING_LOADS[this.#element];
      if (!widening) return { ...signature, body: `return (${values})${memory};` };
      const assembly = `${values} r; __asm__("${widening} %1, %0" : "=v"(r) : "m"(${memory})); return r;`;
      return {
        ...signature,
        variants: [[onX86(count * 4), assembly]],
        body: `return __builtin_convertvector(${memory}, ${values});`,
      };
    });
    return `${name}(${pointer})`;
  }

  #storeFunction(stride: number): string {
    const [prelude, count, element] = [this.#prelude, this.#count, this.#element];
    return prelude.define(this.#name(`store${stride}`), () => {
      const signature = { returns: 'void', params: `${this.#stored} *p, ${this.#values} a` };
      if (stride !== 1)
        return { ...signature, body: `${listLanes(count, (lane) => `p[${lane * stride}] = a[${lane}]`)};` };
      const body = `*(${prelude.unaligned(element, count)} *)p = __builtin_convertvector(a, ${prelude.type(element, count)});`;
      const kept = 4 / bytesOf(element);
      if (kept <= 1 || count > 8) return { ...signature, body };
      // GCC narrows a vector lane by lane, but knows the shuffle that does it.
      const pieces = prelude.type(element, count * kept);
      const low = `SHUFFLE(${pieces}, (${pieces})a, (${pieces})a, ${listLanes(count * kept, (lane) => (lane % count) * kept)})`;
      return {
        ...signature,
        variants: [
          [onX86(count * 4), `${pieces} r = ${low}; __builtin_memcpy(p, &r, ${bytesOf(element, count)});`],
        ],
        body,
      };
    });
  }

  /** Its mask has a lane for each 32-bit word. */
  #maskedStore(): string {
    const prelude = this.#prelude;
    const words = this.#indexCount;
    return prelude.define(this.#name('storeSome'), () => {
      const laneBits = new VectorFunctions(prelude, 'i32', words).laneBits();
      const floats = prelude.type('f32', words);
      const whole = `unsigned bits = ${laneBits}(m); if (bits == ${2 ** words - 1}) ${this.#storeFunction(1)}(p, a); else `;
      const masked =
        words === 16
          ? `__builtin_ia32_storeups512_mask((float *)p, (${floats})a, bits);`
          : `if (bits) __builtin_ia32_maskstoreps${words === 8 ? '256' : ''}((${floats} *)p, m, (${floats})a);`;
      const lane = `__builtin_ctz(bits)${this.#isDouble ? ' / 2' : ''}`;
      return {
        returns: 'void',
        params: `${this.#stored} *p, ${this.#values} a, ${this.#indices} m`,
        variants: bytesOf(this.#element) >= 4 ? [[onX86(words * 4), whole + masked]] : [],
        body: `${whole}for (; bits; bits &= bits - 1) p[${lane}] = a[${lane}];`,
      };
    });
  }

  /** By plain loads, which beat the gather instruction on AMD, and on Intel with recent microcode. */
  #gatherFunction(half: number, isMasked: boolean, rare: boolean): string {
    const [prelude, values, count] = [this.#prelude, this.#values, this.#count];
    return prelude.define(this.#name(`gather${half}${isMasked ? 'Some' : ''}${rare ? 'Rare' : ''}`), () => {
      const bits = prelude.bitsType(this.#element, count);
      const loads = listLanes(count, (lane) => `p[${indexText(half * count + lane)}]`);
      const mask = this.#isDouble ? this.#widened(['m'], half) : 'm';
      // Lanes outside the mask read element 0, which the entry point makes sure is there.
      const result = isMasked ? `(${values})((${bits})r & ${mask})` : 'r';
      return {
        returns: values,
        params: `const ${this.#stored} *p, ${this.#indices} i${isMasked ? `, ${this.#indices} m` : ''}`,
        body: `${indexPairs(prelude, this.#indexCount, isMasked ? '(i & m)' : 'i')} ${values} r = {${loads}}; return ${result};`,
        outOfLine: rare,
      };
    });
  }

  #scatterFunction(half: number, rare: boolean): string {
    const [prelude, count] = [this.#prelude, this.#count];
    return prelude.define(this.#name(`scatter${half}${rare ? 'Rare' : ''}`), () => ({
      returns: 'void',
      params: `${this.#stored} *p, ${this.#indices} i, ${this.#indices} m, ${this.#values} a`,
      body: forActiveLanes(
        prelude,
        { count, first: half * count, indexCount: this.#indexCount, isShort: rare },
        (index, lane) => `p[${index}] = a[${lane}]`,
      ),
      outOfLine: rare,
    }));
  }
}

/** Indices leave a vector two at a time, which halves the transfers. */
function indexPairs(prelude: Prelude, count: number, indices: string): string {
  const pairs = prelude.type('u64', count / 2);
  return `${pairs} q = (${pairs})${indices};`;
}

function indexText(lane: number): string {
  return lane % 2 === 0 ? `(unsigned)q[${lane / 2}]` : `q[${lane >> 1}] >> 32`;
}

interface LaneRun {
  readonly first: number;
  readonly count: number;
  /** The lanes of `i` and `m`. */
  readonly indexCount: number;
  /** Leaves out the unrolled path for a full mask. */
  readonly isShort: boolean;
}

/** Statements that evaluate `action` for the lanes where the mask `m` is set, with indices `i`. */
export function forActiveLanes(
  prelude: Prelude,
  { first, count, indexCount, isShort }: LaneRun,
  action: (index: string, lane: string) => string,
): string {
  const all = 2 ** count - 1;
  const every = listLanes(count, (lane) => action(indexText(first + lane), `${lane}`));
  return (
    `unsigned bits = ${new VectorFunctions(prelude, 'i32', indexCount).laneBits()}(m) >> ${first} & ${all}; ` +
    (isShort ? '' : `if (bits == ${all}) { ${indexPairs(prelude, indexCount, 'i')} ${every}; } else `) +
    `for (; bits; bits &= bits - 1) { int l = __builtin_ctz(bits); ${action(`(unsigned)i[${first} + l]`, 'l')}; }`
  );
}

export function prefetchLines({ array, address, lanes }: Prefetch, element: ElementType): string[] {
  return Array.from({ length: Math.ceil(bytesOf(element, lanes) / CACHE_LINE) }, (_, line) =>
    prefetchText(`a${array}`, sumText(address), bytesOf(element), line * CACHE_LINE),
  );
}

export function lanesOfAccess(access: StridedLoad | StridedStore | SpacedAccess | Gather | Scatter): number {
  return 'lanes' in access ? access.lanes : lanesOf(access.result);
}
