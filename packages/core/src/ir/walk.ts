import { isDue, isSteps, type Steps, type Work } from '../steps.js';
import type { Block, Break, Control, Leaf, Loop, Statement, Value, Variable } from './nodes.js';
import { sameValue } from './values.js';

export function isControl<L extends Leaf>(statement: Statement<L>): statement is Control<L> {
  const { kind } = statement;
  return kind === 'if' || kind === 'loop' || kind === 'break';
}

const NONE: readonly never[] = [];

export function blocksOf<L extends Leaf>(statement: Statement<L>): readonly Block<L>[] {
  if (!isControl(statement) || statement.kind === 'break') return NONE;
  return statement.kind === 'if' ? [statement.whenTrue, statement.whenFalse] : [statement.body];
}

/** The statement with each of its blocks changed, in order. */
export function* mapBlocks<Old extends Leaf, New extends Leaf = Old>(
  control: Control<Old>,
  change: (block: Block<Old>) => Steps<Block<New>>,
): Steps<Control<New>> {
  if (control.kind === 'break') return control;
  if (control.kind === 'loop') return { ...control, body: yield* change(control.body) };
  return {
    ...control,
    whenTrue: yield* change(control.whenTrue),
    whenFalse: yield* change(control.whenFalse),
  };
}

/** Puts what `change` gives in place of each statement at any depth, a parent after its children. Variables stay. */
export function* replaceStatements<Old extends Leaf, New extends Leaf = Old>(
  block: Block<Old>,
  change: (statement: Old | Control<New>) => Work<Statement<New> | Statement<New>[]>,
): Steps<Block<New>> {
  const statements: Statement<New>[] = [];
  const inside = (inner: Block<Old>): Steps<Block<New>> => replaceStatements(inner, change);
  for (const old of block.statements) {
    const work = change(isControl(old) ? yield* mapBlocks(old, inside) : old);
    const changed = isSteps(work) ? yield* work : work;
    if (!Array.isArray(changed)) statements.push(changed);
    else for (const statement of changed) statements.push(statement);
    if (isDue()) yield;
  }
  return { statements, yields: block.yields };
}

export function exitsOf<L extends Leaf>({ body }: Loop<L>): Break[] {
  return body.statements.filter((statement): statement is Break => statement.kind === 'break');
}

/** Visits each parameter and result, with what it can be and the conditions that choose among those. */
export function forEachMerge<L extends Leaf>(
  control: Control<L>,
  visit: (merged: Variable, incoming: Value[], conditions: readonly Value[]) => void,
): void {
  if (control.kind === 'if') {
    control.results.forEach((result, index) => {
      const a = control.whenTrue.yields[index]!;
      const b = control.whenFalse.yields[index]!;
      visit(result, [a, b], sameValue(a, b) ? NONE : [control.condition]);
    });
  } else if (control.kind === 'loop') {
    const { params, inits, body, results } = control;
    params.forEach((param, index) => visit(param, [inits[index]!, body.yields[index]!], NONE));
    const exits = exitsOf(control);
    const conditions = exits.map(({ condition }) => condition);
    const leaving = (index: number): Value[] => exits.map(({ values }) => values[index]!);
    results.forEach((result, index) => visit(result, leaving(index), conditions));
  }
}

/** The values that the statement itself reads, without those that its blocks read or yield. */
export function operandsOf<L extends Leaf>(statement: Statement<L>): readonly Value[] {
  if (!isControl(statement)) return statement.args;
  if (statement.kind === 'loop') return statement.inits;
  return statement.kind === 'if' ? [statement.condition] : [statement.condition, ...statement.values];
}

/** The variables that later statements of the same block can see. */
export function resultsOf<L extends Leaf>(statement: Statement<L>): readonly Variable[] {
  if (isControl(statement)) return statement.kind === 'break' ? [] : statement.results;
  return statement.result ? [statement.result] : [];
}

/** Visits every statement at any depth, in program order, a parent before its children. */
export function forEachStatement<L extends Leaf>(
  statements: readonly Statement<L>[],
  visit: (statement: Statement<L>) => void,
): void {
  for (const statement of statements) {
    visit(statement);
    if (isControl(statement))
      for (const block of blocksOf(statement)) forEachStatement(block.statements, visit);
  }
}

/** The same in steps, for a visitor that does more than look. */
export function* visitStatements<L extends Leaf>(
  statements: readonly Statement<L>[],
  visit: (statement: Statement<L>) => void,
): Steps {
  for (const statement of statements) {
    visit(statement);
    if (isDue()) yield;
    if (isControl(statement))
      for (const block of blocksOf(statement)) yield* visitStatements(block.statements, visit);
  }
}

export function someStatement<L extends Leaf>(
  statements: readonly Statement<L>[],
  test: (statement: Statement<L>) => boolean,
): boolean {
  for (const statement of statements) {
    if (test(statement)) return true;
    if (isControl(statement))
      for (const block of blocksOf(statement)) if (someStatement(block.statements, test)) return true;
  }
  return false;
}

/** Visits every read of a value at any depth, yields included. */
export function forEachUse<L extends Leaf>(
  statements: readonly Statement<L>[],
  visit: (value: Value) => void,
): void {
  forEachStatement(statements, (statement) => {
    for (const value of operandsOf(statement)) visit(value);
    for (const block of blocksOf(statement)) for (const value of block.yields) visit(value);
  });
}

/** An id above that of every variable in the block. */
export function firstFreeId<L extends Leaf>(block: Block<L>): number {
  let free = 0;
  forEachStatement(block.statements, (statement) => {
    for (const { id } of resultsOf(statement)) free = Math.max(free, id + 1);
    if (isControl(statement) && statement.kind === 'loop')
      for (const { id } of statement.params) free = Math.max(free, id + 1);
  });
  return free;
}
