import { changesIn, type Changes } from '../../analysis/changes.js';
import { elementRange } from '../../analysis/values/range.js';
import type { Uniformity } from '../../analysis/uniformity.js';
import { memoryOf } from '../../ir/aliases.js';
import { ELEMENTS } from '../../ir/elements.js';
import type { KernelIR, Load, Statement, Store, Value } from '../../ir/nodes.js';
import { constant, valueKey } from '../../ir/values.js';
import { someStatement } from '../../ir/walk.js';
import type { KnownValues } from './known-values.js';

/** Only then does `KnownMemory` need uniformity, as a load of a local array always varies. */
export function storesShared({ arrays, body }: KernelIR): boolean {
  return someStatement(
    body.statements,
    (found) => found.kind === 'store' && arrays[found.array]!.space === 'shared',
  );
}

/** What arrays are known to hold at the place being built, so that a load need not be made twice. */
export class KnownMemory {
  readonly #ir: KernelIR;
  readonly #known: KnownValues;
  readonly #changes: Changes;
  /** Goes up whenever a memory may change, which retires all that was remembered of it. */
  readonly #versions: number[];
  readonly #uniformity: Uniformity | undefined;

  constructor(ir: KernelIR, known: KnownValues, uniformity: Uniformity | undefined) {
    this.#uniformity = uniformity;
    this.#ir = ir;
    this.#known = known;
    this.#changes = changesIn(ir);
    this.#versions = ir.arrays.map(() => 0);
  }

  forgetChangesBy(statement: Statement): void {
    for (const memory of this.#changes(statement)) this.#versions[memory]!++;
  }

  load(old: Load, index: Value): Value {
    const array = this.#ir.arrays[old.array]!;
    if (array.space === 'table' && index.kind === 'constant')
      return constant(old.result.type, array.values[index.value] ?? 0);
    const key = this.#keyOf(old.array, index);
    const earlier = this.#known.recall(`load ${key}`) ?? this.#stored(old, key);
    return earlier ?? this.#known.fetch(old, [index], `load ${key}`, elementRange(array.element));
  }

  noteStore(old: Store, index: Value, value: Value): void {
    const array = this.#ir.arrays[old.array]!;
    const { low, high } = this.#known.range(index);
    // A store out of bounds is dropped, and a narrow one changes the value.
    if ('length' in array && low >= 0 && high < array.length && ELEMENTS[array.element].bytes >= 4) {
      this.#known.remember(`store ${this.#keyOf(old.array, index)}`, value);
    }
  }

  /** A uniform load may decide whether a barrier is reached, so a value that may vary cannot replace it. */
  #stored(old: Load, key: string): Value | undefined {
    const value = this.#known.recall(`store ${key}`);
    if (value?.kind !== 'variable') return value;

    return this.#uniformity?.isUniform(old.result) ? undefined : value;
  }

  #keyOf(array: number, index: Value): string {
    return `${array} ${this.#versions[memoryOf(this.#ir, array)]} ${valueKey(index)}`;
  }
}
