/** Splits a kernel at its barriers into regions, each of which every thread of a group runs before the next. */
import {
  blocksOf,
  containsBarrier,
  forEachUse,
  hasEffect,
  isControl,
  resultsOf,
  someStatement,
  writtenArrays,
  type Block,
  type Break,
  type If,
  type Instruction,
  type KernelIR,
  type Leaf,
  type Loop,
  type SourcePosition,
  type Statement,
  type Uniformity,
  type Value,
  type Variable,
} from '@lanewise/core/compiler';
import { isDue, mapSteps, type Steps } from '@lanewise/core/stepwise';
import type { Direction } from './in-order.js';
import { Slots, type Copy } from './slots.js';

/** A loop over the threads of a group. The statements around regions run once for the whole group. */
export interface Region extends Leaf {
  readonly kind: 'region';
  body: Statement[];
  /** Saved for later regions when the body has run. */
  readonly copies: Copy[];
  /** The order in which its threads must run, where it stands for both sides of a barrier. */
  direction?: Direction;
}

export type GroupInstruction = Instruction | Region;
export type GroupStatement = Statement<GroupInstruction>;

export interface SplitKernel {
  /** With one more array for each value that lives across a barrier. */
  readonly arrays: KernelIR['arrays'];
  readonly body: readonly GroupStatement[];
}

export function newRegion(at: SourcePosition, body: Statement[] = []): Region {
  return { kind: 'region', args: [], at, body, copies: [] };
}

/** Where a split may depart from the barriers that were written. */
export interface Liberties {
  /** Such a loop runs once for the group too. */
  goesInStep(loop: Loop): boolean;
  /** With an answer, the barrier between the two is left out. */
  directionThrough(before: readonly Statement[], after: readonly Statement[]): Direction | undefined;
}

const NO_LIBERTIES: Liberties = { goesInStep: () => false, directionThrough: () => undefined };

export function* splitAtBarriers(
  ir: KernelIR,
  uniformity: Uniformity,
  liberties: Liberties = NO_LIBERTIES,
): Steps<SplitKernel> {
  const splitter = new Splitter(ir, uniformity, liberties);
  const body = (yield* splitter.split(ir.body.statements)).close();
  return { body, arrays: splitter.slots.connect() };
}

function countUses(statements: readonly Statement[]): Map<Value, number> {
  const counts = new Map<Value, number>();
  forEachUse(statements, (value) => counts.set(value, (counts.get(value) ?? 0) + 1));
  return counts;
}

class Splitter {
  readonly slots: Slots<Region>;
  readonly #uniformity: Uniformity;
  readonly #liberties: Liberties;
  readonly #written: ReadonlySet<number>;
  readonly #uses: ReadonlyMap<Value, number>;
  readonly #at: SourcePosition;

  constructor(ir: KernelIR, uniformity: Uniformity, liberties: Liberties) {
    this.slots = new Slots(ir);
    this.#uniformity = uniformity;
    this.#liberties = liberties;
    this.#written = writtenArrays(ir);
    this.#uses = countUses(ir.body.statements);
    this.#at = ir.at;
  }

  /** `loop` is the one whose body this is. */
  *split(statements: readonly Statement[], loop?: Loop): Steps<Sequence> {
    const sequence = this.#newSequence();
    for (const [place, statement] of statements.entries()) {
      if (isDue()) yield;
      if (statement.kind === 'barrier') this.#meet(sequence, statements, place + 1);
      else if (statement.kind === 'break') this.#splitBreak(sequence, statement, loop!);
      else if (statement.kind === 'if' && containsBarrier([statement]))
        yield* this.#splitIf(sequence, statement);
      else if (
        statement.kind === 'loop' &&
        (containsBarrier([statement]) || this.#liberties.goesInStep(statement))
      )
        yield* this.#splitLoop(sequence, statement);
      else if (this.#isForGroup(statement, sequence)) sequence.done.push(statement);
      else this.slots.place(statement, sequence.region());
    }
    return sequence;
  }

  /** `next` is the place of the statement after the barrier. */
  #meet(sequence: Sequence, statements: readonly Statement[], next: number): void {
    const { open } = sequence;
    const endsRegion = (one: Statement): boolean => one.kind === 'break' || containsBarrier([one]);
    let end = next;
    while (end < statements.length && !endsRegion(statements[end]!)) end++;
    const after = statements.slice(next, end);
    // What follows must all join the open region, and end it.
    const isWhole =
      (statements[end]?.kind ?? 'barrier') === 'barrier' &&
      !someStatement(after, ({ kind }) => kind === 'loop');
    const direction =
      open && !open.direction && isWhole ? this.#liberties.directionThrough(open.body, after) : undefined;
    if (direction) open!.direction = direction;
    else sequence.close();
  }

  #newSequence(): Sequence {
    return new Sequence(this.#at, this.slots, (region) => {
      const inside = countUses(region.body);
      const isUsedLater = (value: Value): boolean => (this.#uses.get(value) ?? 0) > (inside.get(value) ?? 0);
      return region.body.flatMap(resultsOf).filter((result) => this.#isShared(result) && isUsedLater(result));
    });
  }

  #isShared(value: Value): boolean {
    return this.#uniformity.isUniform(value);
  }

  /** Whether the statement can run once, ahead of the open region. */
  #isForGroup(statement: Statement, sequence: Sequence): boolean {
    let hasOwnOperands = false;
    forEachUse([statement], (value) => (hasOwnOperands ||= !this.slots.isGroupValue(value)));
    const needsThreads = (inner: Statement): boolean => {
      if (isControl(inner)) return false;
      if (!inner.result || !this.#isShared(inner.result)) return true;
      return inner.kind === 'load' && this.#written.has(inner.array) && sequence.mayHaveWritten();
    };
    return !hasOwnOperands && !someStatement([statement], needsThreads);
  }

  /** Passes values to `targets` along an edge: those of the group are returned, and the rest go to slots. */
  #pass(sequence: Sequence, targets: readonly Variable[], values: readonly Value[]): Value[] {
    const forGroup = values.filter((_, index) => this.#isShared(targets[index]!));
    for (const [index, target] of targets.entries()) {
      const value = values[index]!;
      if (!this.#isShared(target) && target !== value)
        sequence.region().copies.push(this.slots.copyTo(target, value));
    }
    return sequence.toGroup(forGroup);
  }

  #groupOnly(variables: readonly Variable[]): Variable[] {
    return variables.filter((variable) => this.#isShared(variable));
  }

  *#splitIf(sequence: Sequence, statement: If): Steps {
    const [condition] = sequence.toGroup([statement.condition]);
    const [whenTrue, whenFalse] = yield* mapSteps(blocksOf(statement), (block) =>
      this.#splitArm(block, statement.results),
    );
    const results = this.#groupOnly(statement.results);
    sequence.done.push({
      ...statement,
      condition: condition!,
      whenTrue: whenTrue!,
      whenFalse: whenFalse!,
      results,
    });
  }

  *#splitArm({ statements, yields }: Block, results: readonly Variable[]): Steps<Block<GroupInstruction>> {
    const arm = yield* this.split(statements);
    return { yields: this.#pass(arm, results, yields), statements: arm.done };
  }

  *#splitLoop(sequence: Sequence, loop: Loop): Steps {
    const inits = this.#pass(sequence, loop.params, loop.inits);
    const body = yield* this.split(loop.body.statements, loop);
    // A parameter's slot can take its next value as soon as nothing reads the present one.
    const next = loop.body.yields.map((value, index) => {
      const param = loop.params[index]!;
      const home = this.#isShared(param) ? undefined : this.slots.homeOf(value);
      const later = body.done.slice(body.done.indexOf(home!) + 1).concat(body.open ?? []);
      if (!home || !body.done.includes(home) || loop.body.yields.includes(param) || reads(later, param))
        return value;
      home.copies.push(this.slots.copyTo(param, value));
      return param;
    });
    const yields = this.#pass(body, loop.params, next);
    const params = this.#groupOnly(loop.params);
    const results = this.#groupOnly(loop.results);
    sequence.done.push({ ...loop, params, inits, body: { statements: body.done, yields }, results });
  }

  #splitBreak(sequence: Sequence, exit: Break, loop: Loop): void {
    const [condition] = sequence.toGroup([exit.condition]);
    const values = sequence.toGroup(exit.values.filter((_, index) => this.#isShared(loop.results[index]!)));
    const leaving = newRegion(exit.at);
    for (const [index, result] of loop.results.entries()) {
      if (!this.#isShared(result)) leaving.copies.push(this.slots.copyTo(result, exit.values[index]!));
    }
    if (leaving.copies.length > 0) {
      this.slots.regions.push(leaving);
      const whenTrue = { statements: [leaving], yields: [] };
      const whenFalse = { statements: [], yields: [] };
      sequence.done.push({
        kind: 'if',
        condition: condition!,
        whenTrue,
        whenFalse,
        results: [],
        at: exit.at,
      });
    }
    sequence.done.push({ ...exit, condition: condition!, values });
  }
}

function reads(statements: readonly GroupStatement[], variable: Variable): boolean {
  return someStatement(
    statements,
    (statement) =>
      statement.kind === 'region' &&
      (statement.copies.some(({ value }) => value === variable) || countUses(statement.body).has(variable)),
  );
}

/** The group's statements for one block, and the region that is still taking statements. */
class Sequence {
  readonly done: GroupStatement[] = [];
  open: Region | undefined;
  readonly #at: SourcePosition;
  readonly #slots: Slots<Region>;
  readonly #uniformResults: (region: Region) => Variable[];

  constructor(at: SourcePosition, slots: Slots<Region>, uniformResults: (region: Region) => Variable[]) {
    this.#at = at;
    this.#slots = slots;
    this.#uniformResults = uniformResults;
  }

  region(): Region {
    if (!this.open) this.#slots.regions.push((this.open = newRegion(this.#at)));
    return this.open;
  }

  mayHaveWritten(): boolean {
    return someStatement(this.open?.body ?? [], (statement) => hasEffect(statement, 'writes'));
  }

  /** Ends the open region. What it computed alike in every thread becomes the group's. */
  close(): GroupStatement[] {
    const region = this.open;
    this.open = undefined;
    if (region) {
      const loads = this.#uniformResults(region).flatMap((result) =>
        this.#slots.publish(region, result, result),
      );
      this.done.push(region, ...loads);
    }
    return this.done;
  }

  /** Ends the open region, and gives values that the group's control flow can read. */
  toGroup(values: readonly Value[]): Value[] {
    this.close();
    return values.map((value) => {
      if (this.#slots.isGroupValue(value)) return value;
      // The language has made sure that the threads agree, though a rewrite has since hidden it.
      const agreed = this.#slots.newVariable(value.type);
      const loads = this.#slots.publish(this.region(), value, agreed);
      this.close().push(...loads);
      return agreed;
    });
  }
}
