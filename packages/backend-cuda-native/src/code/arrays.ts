/** How each array is declared. Array `i` is `a<i>`, and a buffer's length is `length<i>`. */
import {
  accessedArrays,
  commentText,
  ELEMENTS,
  fixedLength,
  hasEffect,
  memoryOf,
  someStatement,
  writtenArrays,
  type ArrayElement,
  type KernelIR,
  type ScratchArray,
  type TableArray,
} from '@lanewise/core/compiler';
import { inPieces, type Steps } from '@lanewise/core/stepwise';
import { literal, TYPE_NAMES } from './operations.js';

const MAX_STATIC_SHARED_BYTES = 48 * 1024;
const WIDEST_BYTES = 16;
const VALUES_PER_LINE = 8;
const LINES_PER_PIECE = 128;

/** `optimize` has left no narrow floats. */
export function storageType(element: ArrayElement): string {
  const { bytes, loadsAs, integer } = ELEMENTS[element];
  if (bytes >= 4) return TYPE_NAMES[loadsAs];
  return `${integer!.isSigned ? 'signed' : 'unsigned'} ${bytes === 1 ? 'char' : 'short'}`;
}

function bytesOf({ element, length }: ScratchArray): number {
  return length * ELEMENTS[element].bytes;
}

export class Arrays {
  /** Where the shared arrays are too large to be static. */
  readonly dynamicSharedBytes: number;
  readonly #ir: KernelIR;
  readonly #used: ReadonlySet<number>;
  readonly #written: ReadonlySet<number>;
  /** Whether one thread may see what another wrote. */
  readonly #communicates: boolean;
  readonly #shared: readonly (readonly [index: number, array: ScratchArray])[];

  constructor(ir: KernelIR) {
    this.#ir = ir;
    this.#written = writtenArrays(ir);
    this.#communicates = someStatement(ir.body.statements, (statement) =>
      hasEffect(statement, 'synchronises'),
    );
    this.#used = new Set(accessedArrays(ir));
    // In this order each array starts at a multiple of its element's size, with no padding.
    const alignment = (array: ScratchArray): number =>
      Math.min(bytesOf(array) & -bytesOf(array), WIDEST_BYTES);
    this.#shared = [...ir.arrays.entries()]
      .flatMap(([index, array]) =>
        array.space === 'shared' && this.#used.has(index) ? [[index, array] as const] : [],
      )
      .toSorted(([, a], [, b]) => alignment(b) - alignment(a));
    const bytes = this.#shared.reduce((sum, [, array]) => sum + bytesOf(array), 0);
    const mostPadding =
      this.#shared.filter(([, array]) => alignment(array) < WIDEST_BYTES).length * WIDEST_BYTES;
    this.dynamicSharedBytes = bytes + mostPadding > MAX_STATIC_SHARED_BYTES ? bytes : 0;
  }

  get hasShared(): boolean {
    return this.#shared.length > 0;
  }

  isReadOnlyBuffer(index: number): boolean {
    return this.#ir.arrays[index]!.space === 'buffer' && !this.#written.has(index);
  }

  /** Whether written bytes are reached as two types, which C++ takes to be apart unless they are volatile. */
  isPunned(index: number): boolean {
    const type = this.#typeOf(index);
    return this.#written.has(index) && this.#aliasesOf(index).some((other) => this.#typeOf(other) !== type);
  }

  lengthText(index: number): string {
    const length = fixedLength(this.#ir.arrays[index]!);
    return length === undefined ? `length${index}` : `${length}u`;
  }

  /** A `const` and `__restrict__` pointer reads through the read-only cache. */
  pointerType(index: number): string {
    const type = this.#typeOf(index);
    if (!this.#written.has(index)) return `const ${type}* __restrict__`;
    if (this.isPunned(index)) return `volatile ${type}*`;
    // The compiler may move an access through a `__restrict__` pointer across a barrier.
    return this.#communicates || this.#aliasesOf(index).length > 0 ? `${type}*` : `${type}* __restrict__`;
  }

  /** What goes in front of the functions. */
  *tables(): Steps<string[]> {
    const texts: string[] = [];
    for (const [index, array] of this.#ir.arrays.entries())
      if (array.space === 'table' && this.#used.has(index)) texts.push(yield* tableText(index, array));
    return texts;
  }

  /** What goes at the top of a group's function. Shared arrays are not yet zeroed. */
  scratch(): string[] {
    const lines =
      this.dynamicSharedBytes > 0 ? ['extern __shared__ __align__(16) unsigned char shared_bytes[];'] : [];
    let offset = 0;
    for (const [index, array] of this.#shared) {
      const type = this.#typeOf(index);
      const declaration =
        this.dynamicSharedBytes > 0
          ? `${type}* const a${index} = (${type}*)(shared_bytes + ${offset});`
          : `__shared__ __align__(16) ${type} a${index}[${Math.max(array.length, 1)}];`;
      lines.push(`${declaration}  // ${commentText(array.name)}`);
      offset += bytesOf(array);
    }
    for (const [index, array] of this.#ir.arrays.entries()) {
      if (array.space !== 'local' || !this.#used.has(index)) continue;
      lines.push(
        `${this.#typeOf(index)} a${index}[${Math.max(array.length, 1)}] = {};  // ${commentText(array.name)}`,
      );
    }
    return lines;
  }

  #typeOf(index: number): string {
    return storageType(this.#ir.arrays[index]!.element);
  }

  #aliasesOf(index: number): number[] {
    const memory = memoryOf(this.#ir, index);
    return [...this.#used].filter((other) => other !== index && memoryOf(this.#ir, other) === memory);
  }
}

/** Constant memory would serialise a warp's different indices, so a table lies in global memory. */
function* tableText(index: number, { name, element, values }: TableArray): Steps<string> {
  const type = ELEMENTS[element].loadsAs;
  const text = (value: number): string => {
    if (Number.isFinite(value)) return literal(type, value);
    // An initialiser must be a constant expression, which a cast of bits is not.
    return `(${storageType(element)})${Number.isNaN(value) ? '__builtin_nan("")' : `${value < 0 ? '-' : ''}__builtin_huge_val()`}`;
  };
  const rows: string[] = [];
  yield* inPieces(values.length, VALUES_PER_LINE * LINES_PER_PIECE, (start, end) => {
    const lines: string[] = [];
    for (let first = start; first < end; first += VALUES_PER_LINE)
      lines.push(
        `  ${values
          .slice(first, first + VALUES_PER_LINE)
          .map(text)
          .join(', ')},`,
      );
    rows.push(lines.join('\n'));
  });
  const head = `static __device__ const ${storageType(element)} a${index}[${Math.max(values.length, 1)}] = {`;
  return [`${head}  // ${commentText(name)}`, ...rows, '};'].join('\n');
}
