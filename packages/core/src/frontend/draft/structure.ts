/**
 * Turns a draft into IR. A jump becomes a flag that is handed out of the blocks around it: statements up to
 * its label run under an `if`, and a loop that it leaves gets a `break`. A variable that is read outside its
 * block is handed out in the same way.
 */
import { OperationBuilder } from '../../ir/builder.js';
import type { Block, If, Statement, Value, Variable } from '../../ir/nodes.js';
import { constant, FALSE, sameValue, TRUE } from '../../ir/values.js';
import { isDue, type Steps } from '../../steps.js';
import type { Branch, Dispatch, Draft, Exit, Label, Repeat } from './draft.js';
import { Lifetimes } from './lifetimes.js';

/** Up to this depth, what follows an early jump is nested. Deeper down, each part gets an `if` of its own. */
const MAX_NESTED_GUARDS = 32;
/** Up to this many flags are combined afresh, so that the result is uniform whenever they are. */
const MAX_COMBINED_FLAGS = 8;

/** A block of the IR while it is being built. */
class Region {
  readonly parent: Region | undefined;
  readonly depth: number;
  /** The position of the last draft statement that it holds. */
  readonly end: number;
  readonly statements: Statement[] = [];
  readonly defined = new Set<Value>();
  /** What stands for each variable of the draft. */
  readonly values = new Map<Value, Value>();
  /** Those of `values` that are read after the region. */
  readonly exports = new Map<Value, Value>();
  /** For each label that a jump may be on its way to, whether one is. */
  readonly pending = new Map<Label, Value>();
  /** Whether any is. */
  jumped: Value = FALSE;
  /** Whether some path may not have jumped. */
  falls = true;

  constructor(parent: Region | undefined, end: number) {
    this.parent = parent;
    this.depth = parent ? parent.depth + 1 : 0;
    this.end = end;
  }
}

interface LoopExit {
  readonly values: Value[];
  readonly exports: ReadonlyMap<Value, Value>;
  readonly flags: ReadonlyMap<Label, Value>;
}

class Structurer extends OperationBuilder {
  readonly #lifetimes: Lifetimes;
  #region: Region;

  constructor(lifetimes: Lifetimes, builder: OperationBuilder) {
    super(builder.at, builder.variable('bool').id);
    this.#lifetimes = lifetimes;
    this.#region = new Region(undefined, Infinity);
  }

  *run(draft: readonly Draft[]): Steps<Block> {
    yield* this.#sequence(draft);
    return { statements: this.#region.statements, yields: [] };
  }

  append(statement: Statement): void {
    this.#region.statements.push(statement);
  }

  override variable(type: Variable['type']): Variable {
    const variable = super.variable(type);
    this.#region.defined.add(variable);
    return variable;
  }

  #resolve(value: Value): Value {
    if (value.kind === 'constant') return value;
    for (let region: Region | undefined = this.#region; region; region = region.parent) {
      const found = region.values.get(value);
      if (found) return found;
    }
    return constant(value.type, 0);
  }

  #assign(variable: Value, value: Value): void {
    this.#region.values.set(variable, value);
    if (this.#lifetimes.lastUse(variable) > this.#region.end) this.#region.exports.set(variable, value);
  }

  #define(variable: Variable): void {
    this.#region.defined.add(variable);
    this.#assign(variable, variable);
  }

  *#inRegion(end: number, fill: () => Steps): Steps<Region> {
    const outer = this.#region;
    const region = (this.#region = new Region(outer, end));
    yield* fill();
    this.#region = outer;
    return region;
  }

  #block(items: readonly Draft[], end: number): Steps<Region> {
    return this.#inRegion(end, () => this.#sequence(items));
  }

  /** `exits` collects the breaks, if the region is a loop's body. */
  *#sequence(items: readonly Draft[], exits?: LoopExit[]): Steps {
    const region = this.#region;
    for (let index = 0; index < items.length;) {
      if (isDue()) yield;
      const item = items[index++]!;
      this.at = item.at;
      if (item.kind === 'label') this.#land(item);
      else if (region.pending.size > 0) index = yield* this.#guard(items, index - 1);
      else if (item.kind === 'branch') index = yield* this.#branch(item, items, index, exits !== undefined);
      else if (item.kind === 'exit') yield* this.#exit(item);
      else if (item.kind === 'dispatch') yield* this.#dispatch(item);
      else if (item.kind === 'repeat') yield* this.#repeat(item);
      else {
        const instruction = { ...item, args: item.args.map((arg) => this.#resolve(arg)) };
        this.append(instruction);
        if (instruction.kind === 'op') this.remember(instruction);
        if (instruction.result) this.#define(instruction.result);
      }
      if (exits) this.#breakOut(exits);
    }
  }

  #anyOf(flags: Iterable<Value>): Value {
    return [...flags].reduce((a, b) => this.or(a, b), FALSE);
  }

  /** The paths that are on their way to the label run again from here. */
  #land(label: Label): void {
    const region = this.#region;
    const flag = region.pending.get(label) ?? FALSE;
    region.pending.delete(label);
    if (region.pending.size === 0) region.jumped = FALSE;
    else if (!region.falls) region.jumped = this.not(flag);
    else if (region.pending.size <= MAX_COMBINED_FLAGS) region.jumped = this.#anyOf(region.pending.values());
    else region.jumped = this.and(region.jumped, this.not(flag));
    region.falls = true;
  }

  *#exit({ prelude, assigns, target }: Exit): Steps {
    yield* this.#sequence(prelude);
    for (const [variable, value] of assigns) this.#assign(variable, this.#resolve(value));
    if (!target) return;
    this.#region.pending.set(target, TRUE);
    this.#region.jumped = TRUE;
    this.#region.falls = false;
  }

  /** The index of the next label that one of `pending` is bound for, or of the end. */
  #nextLanding(
    items: readonly Draft[],
    from: number,
    pending: ReadonlyMap<Label, Value>,
    stopAtJump: boolean,
  ): number {
    let index = from;
    for (
      let item = items[index];
      item && !(item.kind === 'label' && pending.has(item));
      item = items[index]
    ) {
      index++;
      if (stopAtJump && this.#lifetimes.mayJump(item)) break;
    }
    return index;
  }

  *#guard(items: readonly Draft[], from: number): Steps<number> {
    const region = this.#region;
    const to = this.#nextLanding(items, from, region.pending, region.depth >= MAX_NESTED_GUARDS);
    const { at } = this;
    const active = this.not(region.jumped);
    const inner = yield* this.#block(items.slice(from, to), this.#lifetimes.end(items[to - 1]!));
    const idle = new Region(region, inner.end);
    idle.jumped = TRUE;
    idle.falls = false;
    // The paths that jumped earlier keep what they were carrying.
    for (const variable of inner.exports.keys())
      if (region.values.has(variable)) idle.exports.set(variable, region.values.get(variable)!);
    for (const label of inner.pending.keys()) idle.pending.set(label, region.pending.get(label) ?? FALSE);
    this.at = at;
    this.#join(active, inner, idle, inner.end);
    return to;
  }

  /** Returns the index of the next statement: those that only one arm can reach are moved into that arm. */
  *#branch(branch: Branch, items: readonly Draft[], next: number, isLoopBody: boolean): Steps<number> {
    const { arms, jumpingArm, at } = branch;
    const condition = this.#resolve(branch.condition);
    let end = this.#lifetimes.end(branch);
    const firstArm = jumpingArm ?? 0;
    const first = yield* this.#block(arms[firstArm], end);
    const breaks = isLoopBody && [...first.pending.keys()].every((label) => this.#leavesRegion(label));
    const absorbs = jumpingArm !== undefined && !breaks && this.#region.depth < MAX_NESTED_GUARDS;
    const to = absorbs ? this.#nextLanding(items, next, first.pending, false) : next;
    end = this.#lifetimes.end(items[to - 1]!);
    const second = yield* this.#block([...arms[1 - firstArm]!, ...items.slice(next, to)], end);
    this.at = at;
    this.#join(condition, firstArm === 0 ? first : second, firstArm === 0 ? second : first, end);
    return to;
  }

  *#dispatch({ cases }: Dispatch): Steps {
    for (const { when, exit } of cases) {
      const end = this.#lifetimes.end(exit);
      this.#join(this.#resolve(when), yield* this.#block([exit], end), new Region(this.#region, end), end);
    }
    this.#region.jumped = TRUE;
    this.#region.falls = false;
  }

  /** Emits an `if` of two regions, and takes over what they hand out. */
  #join(condition: Value, a: Region, b: Region, end: number): void {
    const region = this.#region;
    const isEmpty = a.statements.length + b.statements.length === 0;
    const [results, yieldsA, yieldsB]: [Variable[], Value[], Value[]] = [[], [], []];
    const statement: If = {
      kind: 'if',
      condition,
      whenTrue: { statements: a.statements, yields: yieldsA },
      whenFalse: { statements: b.statements, yields: yieldsB },
      results,
      at: this.at,
    };
    if (!isEmpty) this.append(statement);
    const merge = (x: Value | undefined, y: Value | undefined): Value => {
      const { type } = (x ?? y)!;
      const isVisible = !(x && a.defined.has(x)) && !(y && b.defined.has(y));
      if (isVisible && (!x || !y || sameValue(x, y))) return (x ?? y)!;
      if (isVisible && (isEmpty || type === 'bool')) return this.select(condition, x!, y!);
      yieldsA.push(x ?? constant(type, 0));
      yieldsB.push(y ?? constant(type, 0));
      results.push(this.variable(type));
      return results.at(-1)!;
    };
    for (const variable of new Set([...a.exports.keys(), ...b.exports.keys()])) {
      if (this.#lifetimes.lastUse(variable) > end)
        this.#assign(variable, merge(a.exports.get(variable), b.exports.get(variable)));
    }
    for (const label of new Set([...a.pending.keys(), ...b.pending.keys()])) {
      region.pending.set(label, merge(a.pending.get(label) ?? FALSE, b.pending.get(label) ?? FALSE));
    }
    region.jumped =
      region.pending.size === 1 ? region.pending.values().next().value! : merge(a.jumped, b.jumped);
    region.falls = a.falls || b.falls;
  }

  #leavesRegion(label: Label): boolean {
    return this.#lifetimes.end(label) > this.#region.end;
  }

  #breakOut(exits: LoopExit[]): void {
    const region = this.#region;
    const leaving = [...region.pending].filter(([label]) => this.#leavesRegion(label));
    if (leaving.length === 0) return;
    const takesAll = leaving.length === region.pending.size;
    const condition = !takesAll
      ? this.#anyOf(leaving.map(([, flag]) => flag))
      : region.falls
        ? region.jumped
        : TRUE;
    const values: Value[] = [];
    this.append({ kind: 'break', condition, values, at: this.at });
    exits.push({
      values,
      exports: new Map(region.exports),
      flags: new Map(leaving.length === 1 ? [[leaving[0]![0], TRUE]] : leaving),
    });
    for (const [label] of leaving) region.pending.delete(label);
    if (takesAll) region.jumped = FALSE;
    else if (region.falls && region.pending.size <= MAX_COMBINED_FLAGS)
      region.jumped = this.#anyOf(region.pending.values());
  }

  *#pass({ params, body, next }: Repeat, exits: LoopExit[], yields: Value[]): Steps {
    for (const param of params) this.#define(param);
    yield* this.#sequence(body, exits);
    for (const value of next) yields.push(this.#resolve(value));
  }

  *#repeat(repeat: Repeat): Steps {
    const { params, at } = repeat;
    const inits = repeat.inits.map((value) => this.#resolve(value));
    const exits: LoopExit[] = [];
    const yields: Value[] = [];
    const body = yield* this.#inRegion(this.#lifetimes.end(repeat), () => this.#pass(repeat, exits, yields));
    const results: Variable[] = [];
    this.append({ kind: 'loop', params, inits, body: { statements: body.statements, yields }, results, at });
    const merge = (values: readonly (Value | undefined)[]): Value => {
      const first = values.find((value) => value)!;
      if (!body.defined.has(first) && values.every((value) => !value || sameValue(value, first)))
        return first;
      exits.forEach((exit, i) => exit.values.push(values[i] ?? constant(first.type, 0)));
      results.push(this.variable(first.type));
      return results.at(-1)!;
    };
    for (const variable of new Set(exits.flatMap(({ exports }) => [...exports.keys()]))) {
      this.#assign(variable, merge(exits.map(({ exports }) => exports.get(variable))));
    }
    for (const label of new Set(exits.flatMap(({ flags }) => [...flags.keys()]))) {
      this.#region.pending.set(label, merge(exits.map(({ flags }) => flags.get(label) ?? FALSE)));
    }
    this.#region.jumped = TRUE;
    this.#region.falls = false;
  }
}

/** `builder` made the draft's variables. */
export function* structure(draft: readonly Draft[], builder: OperationBuilder): Steps<Block> {
  return yield* new Structurer(yield* Lifetimes.find(draft), builder).run(draft);
}
