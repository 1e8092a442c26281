/** Carries values from one region to another: by computing them again, or through memory. */
import {
  constant,
  firstFreeId,
  forEachUse,
  isControl,
  resultsOf,
  type ArrayInfo,
  type Instruction,
  type KernelIR,
  type ScalarType,
  type SourcePosition,
  type Statement,
  type Value,
  type Variable,
} from '@lanewise/core/compiler';

/** A value to be stored in a one-element array: local for each thread's own, shared for the group's. */
export interface Copy {
  readonly slot: number;
  readonly value: Value;
}

interface Place {
  readonly at: SourcePosition;
  body: Statement[];
  readonly copies: Copy[];
}

/** Index arithmetic up to this size is computed again, which also keeps it affine. */
const MAX_RECOMPUTED = 64;
const FIRST = constant('i32', 0);

export class Slots<R extends Place> {
  readonly regions: R[] = [];
  readonly #arrays: ArrayInfo[];
  readonly #homes = new Map<Value, R>();
  readonly #slots = new Map<Value, number>();
  readonly #recomputable = new Map<Value, { instruction: Instruction; cost: number }>();
  #nextId: number;

  constructor(ir: KernelIR) {
    this.#arrays = [...ir.arrays];
    this.#nextId = firstFreeId(ir.body);
  }

  newVariable(type: ScalarType): Variable {
    return { kind: 'variable', id: this.#nextId++, type };
  }

  isGroupValue(value: Value): boolean {
    return !this.#homes.has(value) && !this.#slots.has(value);
  }

  homeOf(value: Value): R | undefined {
    return this.#homes.get(value);
  }

  /** Appends a statement to a region. */
  place(statement: Statement, region: R): void {
    region.body.push(statement);
    for (const result of resultsOf(statement)) this.#homes.set(result, region);
    if (isControl(statement) || (statement.kind !== 'builtin' && statement.kind !== 'op')) return;
    const isFloat = statement.result.type === 'f32' || statement.result.type === 'f64';
    let cost = isFloat && statement.kind === 'op' && statement.op !== 'toFloat' ? Infinity : 1;
    for (const arg of statement.args) {
      cost += this.isGroupValue(arg) ? 0 : (this.#recomputable.get(arg)?.cost ?? Infinity);
    }
    if (cost <= MAX_RECOMPUTED) this.#recomputable.set(statement.result, { instruction: statement, cost });
  }

  /** A copy into the slot that stands for `target` from now on. */
  copyTo(target: Variable, value: Value): Copy {
    if (!this.#slots.has(target)) this.#slots.set(target, this.#newSlot('local', target.type));
    return { slot: this.#slots.get(target)!, value };
  }

  /** Has the region save a value that its threads agree on, and gives the group's statements that read it. */
  publish(region: R, value: Value, as: Variable): Instruction[] {
    const slot = this.#newSlot('shared', value.type);
    region.copies.push({ slot, value });
    this.#homes.delete(as);
    return this.#load(slot, as, region.at);
  }

  /** Gives every region what it reads from others, and returns all the arrays. */
  connect(): ArrayInfo[] {
    for (const region of this.regions) this.#import(region);
    for (const region of this.regions) {
      for (const copy of region.copies) region.body.push(...this.#save(copy, region));
      region.body = withoutUnused(region.body);
    }
    return this.#arrays;
  }

  /** Each value arrives just before its first use, and before any slot is overwritten. */
  #import(region: R): void {
    const present = new Set<Value>(region.body.flatMap(resultsOf));
    const body: Statement[] = [];
    const need = (value: Value): void => {
      if (value.kind === 'constant' || present.has(value) || this.isGroupValue(value)) return;
      present.add(value);
      const { instruction } = this.#recomputable.get(value) ?? {};
      if (instruction) {
        instruction.args.forEach(need);
        body.push(instruction);
        return;
      }
      if (!this.#slots.has(value)) this.#homes.get(value)!.copies.push(this.copyTo(value, value));
      body.push(...this.#load(this.#slots.get(value)!, value, region.at));
    };
    for (const statement of region.body) {
      forEachUse([statement], need);
      body.push(statement);
    }
    for (const { value } of region.copies) need(value);
    region.body = body;
  }

  /** A value that only some threads have changed is stored under the same guard, so that the others need no visit. */
  #save({ slot, value }: Copy, { body, at }: R): Statement[] {
    const store = this.#store(slot, value, at);
    const choice = body.findLast((one) => resultsOf(one).includes(value as Variable));
    const [condition, kept] =
      choice?.kind === 'if'
        ? [choice.condition, choice.whenFalse.yields[choice.results.indexOf(value as Variable)]]
        : choice?.kind === 'op' && choice.op === 'select'
          ? [choice.args[0], choice.args[2]]
          : [];
    if (!kept || this.#slots.get(kept) !== slot) return store;
    const whenTrue = { statements: store, yields: [] };
    const whenFalse = { statements: [], yields: [] };
    return [{ kind: 'if', condition: condition!, whenTrue, whenFalse, results: [], at }];
  }

  #newSlot(space: 'local' | 'shared', type: ScalarType): number {
    return (
      this.#arrays.push({
        space,
        name: 'across a barrier',
        element: type === 'bool' ? 'i32' : type,
        length: 1,
      }) - 1
    );
  }

  #load(array: number, result: Variable, at: SourcePosition): Instruction[] {
    if (result.type !== 'bool') return [{ kind: 'load', array, args: [FIRST], result, at }];
    const bits = this.newVariable('i32');
    return [...this.#load(array, bits, at), { kind: 'op', op: 'ne', args: [bits, FIRST], result, at }];
  }

  #store(array: number, value: Value, at: SourcePosition): Instruction[] {
    if (value.type !== 'bool') return [{ kind: 'store', array, args: [FIRST, value], at }];
    const result = this.newVariable('i32');
    const args = [value, constant('i32', -1), FIRST];
    return [{ kind: 'op', op: 'select', args, result, at }, ...this.#store(array, result, at)];
  }
}

/** Drops what a region computed only for others, who now compute it themselves. */
function withoutUnused(statements: readonly Statement[]): Statement[] {
  const used = new Set<Value>();
  const kept = statements.toReversed().filter((statement) => {
    if ((statement.kind === 'op' || statement.kind === 'builtin') && !used.has(statement.result))
      return false;
    forEachUse([statement], (value) => used.add(value));
    return true;
  });
  return kept.toReversed();
}
