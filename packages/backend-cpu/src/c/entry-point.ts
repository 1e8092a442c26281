/** The C around a program's statements: its parameters, its memory, and the exported function. */
import { commentText, mayFail } from '@lanewise/core/compiler';
import type { Steps } from '@lanewise/core/stepwise';
import { CACHE_LINE } from '../limits.js';
import type { VectorProgram } from '../lowering/program.js';
import { identityBits, MAX_PRIVATE_ELEMENTS, PRIVATE_ELEMENTS_PER_THREAD } from '../private-totals.js';
import { ENTRY_POINT } from './kernel-abi.js';
import { bytesOf, scalarType, type Prelude } from './prelude.js';
import { isLong, longTable, shortTable } from './tables.js';
import { updateFunction } from './updates.js';

export class EntryPoint {
  /** Never 0: an empty buffer points here, so that every array has an element 0 to read. */
  scratchBytes: number = CACHE_LINE;
  readonly #program: VectorProgram;
  readonly #prelude: Prelude;
  readonly #tables: string[] = [];
  /** The parameters of `run`, each with what the entry point passes. */
  readonly #parameters: [declaration: string, argument: string][] = [];
  readonly #aliases: string[] = [];
  readonly #before: string[] = [];
  readonly #after: string[] = [];

  constructor(program: VectorProgram, prelude: Prelude) {
    this.#program = program;
    this.#prelude = prelude;
    for (const axis of [0, 1, 2]) this.#parameters.push([`int threads${axis}`, `words[${axis}]`]);
    for (const array of program.arrays.keys()) this.#addArray(array);
    const firstScalar = 3 + 2 * program.arrays.filter(({ space }) => space === 'buffer').length;
    for (const [index, { element }] of program.kernel.scalars.entries()) {
      const type = scalarType(element);
      this.#parameters.push([`${type} scalar${index}`, `*(const ${type} *)(words + ${firstScalar + index})`]);
    }
  }

  print(body: readonly string[]): string {
    const { kernel, span, axes } = this.#program;
    const items = (axis: number): string => `(words[${axis}] + ${span[axis]! - 1}) / ${span[axis]}`;
    const declarations = [
      ...this.#parameters.map(([declaration]) => declaration),
      'int run0, int run1, int run2, int run3',
    ];
    const call = `run(${this.#parameters.map(([, argument]) => argument).join(', ')}, x, x + count, y, z)`;
    const fails = mayFail(kernel);
    return [
      `/* ${commentText(kernel.name)} */`,
      this.#prelude.toString(),
      ...this.#tables,
      '',
      `static ${fails ? 'unsigned' : 'void'} run(\n    ${declarations.join(',\n    ')}) {`,
      ...this.#aliases,
      ...body,
      ...(fails ? ['  return 0;'] : []),
      '}',
      '',
      `__attribute__((visibility("default")))`,
      `unsigned ${ENTRY_POINT}(const u64 *words, u64 begin, u64 end, char *scratch) {`,
      ...this.#before,
      `  u64 width = ${items(axes[0])}, height = ${items(axes[1])}, row = begin / width;`,
      '  for (u64 x = begin % width, y = row % height, z = row / height, left = end - begin; left > 0; x = 0) {',
      '    u64 count = width - x < left ? width - x : left;',
      ...(fails ? [`    unsigned site = ${call};`, '    if (site) return site;'] : [`    ${call};`]),
      '    left -= count;',
      '    if (++y == height) y = 0, z++;',
      '  }',
      ...this.#after,
      '  return 0;',
      '}',
      '',
    ].join('\n');
  }

  *longTables(): Steps<string[]> {
    const lines: string[] = [];
    for (const [array, info] of this.#program.arrays.entries())
      if (info.space === 'table' && isLong(info)) lines.push(...(yield* longTable(`a${array}`, info)));
    return lines;
  }

  #addArray(array: number): void {
    const info = this.#program.arrays[array]!;
    const type = scalarType(info.element);
    const declaration = `${type} *restrict a${array} /* ${commentText(info.name)} */`;
    if (info.space === 'table') {
      if (!isLong(info)) this.#tables.push(shortTable(`a${array}`, info));
    } else if (info.space !== 'buffer') {
      this.#parameters.push([declaration, this.#reserve(type, bytesOf(info.element, info.length))]);
    } else {
      const [address, length] = [`(${type} *)words[${3 + 2 * array}]`, `words[${4 + 2 * array}]`];
      this.#parameters.push([`int length${array}`, length]);
      const pointer = `${length} ? ${address} : (${type} *)scratch`;
      if (this.#program.combinable.has(array)) this.#addCombinable(array, declaration, pointer);
      // Two restricted pointers must not reach the same bytes, so an alias is derived from the first.
      else if (info.memory !== array)
        this.#aliases.push(`  ${type} *a${array} = (${type} *)a${info.memory};`);
      else this.#parameters.push([declaration, pointer]);
    }
  }

  /** A call that is long enough works on a private copy, and merges what changed when it is done. */
  #addCombinable(array: number, declaration: string, pointer: string): void {
    const { arrays, span, combinable } = this.#program;
    const [{ element }, op] = [arrays[array]!, combinable.get(array)!];
    const [type, length, totals] = [scalarType(element), `words[${4 + 2 * array}]`, `totals${array}`];
    const worthwhile = `(end - begin) * ${span[0] * span[1] * span[2] * PRIVATE_ELEMENTS_PER_THREAD}`;
    const identity = `${identityBits(op, element)}u`;
    const eachElement = `  if (private${array}) for (u64 i = 0; i < ${length}; i++)`;
    this.#before.push(
      `  ${type} *real${array} = ${pointer}, *${totals} = ${this.#reserve(type, 4 * MAX_PRIVATE_ELEMENTS)};`,
      `  int private${array} = ${length} <= ${MAX_PRIVATE_ELEMENTS} && ${length} <= ${worthwhile};`,
      `${eachElement} ((unsigned *)${totals})[i] = ${identity};`,
    );
    this.#parameters.push(
      [declaration, `private${array} ? ${totals} : real${array}`],
      [`int private${array}`, `private${array}`],
    );
    const merge = `${updateFunction(this.#prelude, op, element, true)}(real${array} + i, ${totals}[i]);`;
    this.#after.push(`${eachElement} if (((unsigned *)${totals})[i] != ${identity}) ${merge}`);
  }

  #reserve(type: string, bytes: number): string {
    const offset = this.scratchBytes;
    this.scratchBytes += Math.ceil(bytes / CACHE_LINE) * CACHE_LINE;
    return `(${type} *)(scratch + ${offset})`;
  }
}
