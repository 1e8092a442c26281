/** Where each array of words lives in a shader, and how its elements are reached. */
import {
  accessedArrays,
  commentText,
  ELEMENTS,
  fixedLength,
  forEachStatement,
  memoryOf,
  writtenArrays,
  type ArrayInfo,
  type Atomic,
  type KernelIR,
  type Load,
  type Store,
  type TableArray,
  type Value,
} from '@lanewise/core/compiler';
import type { InWords } from '@lanewise/core/stepwise';
import { unsignedText, valueText } from './expressions.js';
import type { Functions } from './functions.js';
import { FIRST_STORAGE_BINDING } from './launch-layout.js';

/** One storage binding, and the buffer arguments that lie in it. */
export interface Slot {
  readonly arrays: readonly number[];
  readonly writable: boolean;
}

export interface MemoryOptions {
  readonly slots: readonly Slot[];
  /** These tables lie end to end in one more binding. The others are constants. */
  readonly boundTables: readonly number[];
}

type Word = 'i32' | 'u32' | 'f32';

interface Place {
  readonly name: string;
  readonly word: Word;
  /** WGSL allows nothing but atomic functions on such words. */
  readonly atomic: boolean;
  /** What is added to each index. */
  readonly offset?: string | undefined;
}

/** The slots of a launch whose arguments lie in different buffers, but for those that are the same view. */
export function separateSlots(ir: KernelIR): Slot[] {
  const written = writtenArrays(ir);
  const slots = new Map<number, { arrays: number[]; writable: boolean }>();
  for (const array of accessedArrays(ir)) {
    if (ir.arrays[array]!.space !== 'buffer') continue;
    const memory = memoryOf(ir, array);
    if (!slots.has(memory)) slots.set(memory, { arrays: [], writable: written.has(array) });
    slots.get(memory)!.arrays.push(array);
  }
  return [...slots.values()];
}

export function tableWords({ element, values }: TableArray): Int32Array<ArrayBuffer> {
  return ELEMENTS[element].loadsAs === 'f32'
    ? new Int32Array(new Float32Array(values).buffer)
    : new Int32Array(values);
}

function cast(text: string, from: string, to: string): string {
  return from === to ? text : `bitcast<${to}>(${text})`;
}

export class Memory {
  /** At the top of the module, and at the top of its function. */
  readonly globals: string[] = [];
  readonly locals: string[] = [];
  /** As WebGPU counts them. */
  sharedBytes = 0;
  readonly #ir: KernelIR;
  readonly #functions: Functions;
  readonly #places = new Map<number, Place>();

  constructor({ ir, offsetBuffers }: InWords, { slots, boundTables }: MemoryOptions, functions: Functions) {
    this.#ir = ir;
    this.#functions = functions;
    const atomics = new Set<number>();
    forEachStatement(ir.body.statements, (statement) => {
      if (statement.kind === 'atomic') atomics.add(statement.array);
    });

    /** Places `arrays` in one variable, and gives its declaration. */
    const declare = (name: string, arrays: readonly number[], words?: number): string => {
      const infos = arrays.map((array) => ir.arrays[array]!);
      const atomic = arrays.some((array) => atomics.has(array));
      const word = wordFor(infos, atomic);
      for (const array of arrays) {
        const offset = words || offsetBuffers.includes(array) ? undefined : `offset${array}`;
        if (offset) this.locals.push(`let ${offset} = launch.${offset};`);
        this.#places.set(array, { name, word, atomic, offset });
      }
      return `${name}: array<${atomic ? `atomic<${word}>` : word}${words ? `, ${words}` : ''}>; ${comment(infos)}`;
    };
    const bind = (slot: number, declared: string): unknown =>
      this.globals.push(`@group(0) @binding(${FIRST_STORAGE_BINDING + slot}) ${declared}`);

    slots.forEach(({ arrays, writable }, slot) =>
      bind(slot, `var<storage, ${writable ? 'read_write' : 'read'}> ${declare(`buffer${slot}`, arrays)}`),
    );

    let tableOffset = 0;
    for (const array of boundTables) {
      this.#places.set(array, { name: 'tables', word: 'i32', atomic: false, offset: `${tableOffset}u` });
      tableOffset += (ir.arrays[array] as TableArray).values.length;
    }
    if (boundTables.length > 0) bind(slots.length, 'var<storage> tables: array<i32>;');

    for (const array of accessedArrays(ir)) {
      const info = ir.arrays[array]!;
      if (info.space === 'buffer' || this.#places.has(array)) continue;
      const name = `${info.space}${array}`;
      if (info.space === 'table') {
        const words = info.values.length > 0 ? tableWords(info) : [0];
        this.globals.push(
          `const ${name} = array<i32, ${words.length}>(${words.join(', ')}); ${comment([info])}`,
        );
        this.#places.set(array, { name, word: 'i32', atomic: false });
        continue;
      }
      const words = Math.max(1, info.length);
      const declared = declare(name, [array], words);
      if (info.space === 'local') this.locals.push(`var ${declared}`);
      else this.addShared(declared, words);
    }
  }

  addShared(declared: string, words: number): void {
    this.globals.push(`var<workgroup> ${declared}`);
    this.sharedBytes += 16 * Math.ceil(words / 4);
  }

  load({ array, args, result }: Load): string {
    const { word, atomic } = this.#places.get(array)!;
    const cell = this.#cell(array, args[0]!);
    return cast(atomic ? `atomicLoad(&${cell})` : cell, word, result.type);
  }

  store({ array, args }: Store): string {
    const [index, value] = args as [Value, Value];
    const { word, atomic } = this.#places.get(array)!;
    const [cell, text] = [this.#cell(array, index), cast(valueText(value), value.type, word)];
    return atomic ? `atomicStore(&${cell}, ${text});` : `${cell} = ${text};`;
  }

  clear(array: number): string {
    const { name, word } = this.#places.get(array)!;
    return `${name} = array<${word}, ${Math.max(1, this.#lengthOf(array))}>();`;
  }

  atomic({ op, array, args, result }: Atomic): string[] {
    const { element } = this.#ir.arrays[array]!;
    const { word } = this.#places.get(array)!;
    const pointer = `&${this.#cell(array, args[0]!)}`;
    const operand = (at: number, type: string): string => cast(valueText(args[at]!), args[at]!.type, type);
    const old = `old${result.id}`;
    const finish = `let ${valueText(result)} = ${cast(old, word, result.type)};`;
    /** WGSL's exchange may fail for no reason. `again` says whether a failure calls for another try. */
    const retry = (first: string, next: string, again: string): string[] => [
      `var ${old} = ${first};`,
      'loop {',
      `  let tried = atomicCompareExchangeWeak(${pointer}, ${old}, ${next});`,
      `  let again = !tried.exchanged${again};`,
      `  ${old} = tried.old_value;`,
      '  if (!again) { break; }',
      '}',
      finish,
    ];
    if (op === 'compareExchange')
      return retry(operand(1, word), operand(2, word), ` & (tried.old_value == ${old})`);
    const isOrdered = op === 'min' || op === 'max';
    if (element === 'f32' || (isOrdered && element !== word)) {
      const [held, given] = [cast(old, word, element), operand(1, element)];
      let next = isOrdered ? `${op}(${held}, ${given})` : `${held} + ${given}`;
      if (isOrdered && element === 'f32') next = this.#functions.call(`${op}_f32`, held, given);
      return retry(`atomicLoad(${pointer})`, cast(next, element, word), '');
    }
    return [
      `let ${old} = atomic${op[0]!.toUpperCase()}${op.slice(1)}(${pointer}, ${operand(1, word)});`,
      finish,
    ];
  }

  #lengthOf(array: number): number {
    return fixedLength(this.#ir.arrays[array]!) ?? Infinity;
  }

  #cell(array: number, index: Value): string {
    const { name, offset } = this.#places.get(array)!;
    // A constant index past a fixed array rejects the shader, even where it is never reached.
    const strays = index.kind === 'constant' && index.value >>> 0 >= this.#lengthOf(array);
    const own = strays ? '0u' : unsignedText(index);
    return `${name}[${offset ? `${offset} + ${own}` : own}]`;
  }
}

function wordFor(arrays: readonly ArrayInfo[], atomic: boolean): Word {
  const all = (element: Word): boolean => arrays.every((array) => array.element === element);
  if (atomic) return all('u32') ? 'u32' : 'i32';
  return all('f32') ? 'f32' : 'i32';
}

function comment(arrays: readonly ArrayInfo[]): string {
  return `// ${commentText(arrays.map(({ name }) => name).join(', '))}`;
}
