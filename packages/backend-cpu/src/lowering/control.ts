import {
  constant,
  isControl,
  isGuard,
  type Block,
  type If,
  type Leaf,
  type Loop,
  type Statement,
  type Value,
} from '@lanewise/core/compiler';
import { andThen, isDue, mapSteps, toSteps, type Steps, type Work } from '@lanewise/core/stepwise';
import { apply } from './arithmetic.js';
import { SLOW_OPS } from './cost.js';
import { failingCase } from './expectations.js';
import { formsWhere } from './facts.js';
import type { Frame } from './frame.js';
import { lowerLoop } from './loops.js';
import { lanesOf } from './program.js';
import { mayShield } from './shields.js';
import { joinLayouts, layoutOf, shapeFrom, type Shape } from './shapes.js';
import { lowerSpreadLoop } from './spreading.js';

/** Up to this many instructions cost less to run for nobody than a test and a branch that may be mispredicted. */
const MAX_UNSKIPPED = 8;

export type LeafLowering<L extends Leaf> = (frame: Frame, leaf: L) => Work<void>;

/** Lowers a block into the current scope, and gives the shapes of what it yields. */
export function* lowerBlock<L extends Leaf>(
  frame: Frame,
  block: Block<L>,
  lowerLeaf: LeafLowering<L>,
): Steps<Shape[]> {
  for (const statement of block.statements) {
    const work = lowerStatement(frame, statement, lowerLeaf);
    if (work) yield* work;
    if (isDue()) yield;
  }
  return block.yields.map((value) => frame.shapeOf(value));
}

function lowerStatement<L extends Leaf>(
  frame: Frame,
  statement: Statement<L>,
  lowerLeaf: LeafLowering<L>,
): Work<void> {
  frame.emitter.at = statement.at;
  if (!isControl(statement)) return lowerLeaf(frame, statement);
  if (statement.kind === 'if')
    return andThen(lowerIf(frame, statement, lowerLeaf), (shapes) => frame.define(statement.results, shapes));
  const spread = frame.lanes === 1 ? frame.context.spreads.get(statement) : undefined;
  if (spread)
    return lowerSpreadLoop(frame, statement as Loop, spread, (inner, block) =>
      lowerBlock(inner, block as Block<L>, lowerLeaf),
    );
  if (statement.kind === 'loop')
    return lowerLoop(frame, statement, (inner) => toSteps(lowerStatement(frame, inner, lowerLeaf)));
}

function* lowerIf<L extends Leaf>(
  frame: Frame,
  statement: If<L>,
  lowerLeaf: LeafLowering<L>,
): Steps<Shape[]> {
  const { emitter } = frame;
  const { whenTrue, whenFalse, results } = statement;
  const condition = frame.valueOf(frame.shapeOf(statement.condition));
  if (condition.kind === 'constant')
    return yield* lowerBlock(frame, condition.value ? whenTrue : whenFalse, lowerLeaf);
  const failsWhen = failingCase(statement);
  if (failsWhen !== undefined) {
    const [failing, usual] = failsWhen ? [whenTrue, whenFalse] : [whenFalse, whenTrue];
    yield* lowerFailing(frame, failsWhen ? condition : emitter.op('not', condition), failing, lowerLeaf);
    return yield* lowerBlock(frame, usual, lowerLeaf);
  }
  if (lanesOf(condition) === 1) return yield* lowerUniformIf(frame, condition, statement, lowerLeaf);

  const shields = mayShield(frame, statement);
  const first = yield* lowerMasked(frame, condition, whenTrue, lowerLeaf, shields);
  const isEmpty = whenFalse.statements.length + results.length === 0;
  const second = isEmpty
    ? []
    : yield* lowerMasked(frame, emitter.op('not', condition), whenFalse, lowerLeaf, shields);
  return results.map(({ type }, index) =>
    apply(frame, 'select', type, [condition, first[index]!, second[index]!]),
  );
}

/** Puts a block that ends the call off the likely path. What follows needs no mask, as no lane has taken it. */
function* lowerFailing<L extends Leaf>(
  frame: Frame,
  condition: Value,
  block: Block<L>,
  lowerLeaf: LeafLowering<L>,
): Steps {
  const { emitter } = frame;
  const isUniform = lanesOf(condition) === 1;
  const mask = isUniform ? frame.mask : emitter.op('and', frame.mask, condition);
  yield* toSteps(
    emitter.branch(
      emitter.likely(emitter.op('not', isUniform ? condition : emitter.across('any', mask))),
      () => {},
      () =>
        andThen(
          frame.conditionally(mask, () => lowerBlock(frame, block, lowerLeaf)),
          () => [],
        ),
    ),
  );
}

function* lowerUniformIf<L extends Leaf>(
  frame: Frame,
  condition: Value,
  statement: If<L>,
  lowerLeaf: LeafLowering<L>,
): Steps<Shape[]> {
  const { emitter } = frame;
  const guards = isGuard(frame.context.definitions.of, statement);
  const arms = yield* mapSteps([statement.whenTrue, statement.whenFalse], (block) => {
    const scope = emitter.newScope();
    const facts = guards ? [] : formsWhere(frame, statement.condition, block === statement.whenTrue);
    const lower = (): Steps<Shape[]> => frame.knowing(facts, () => lowerBlock(frame, block, lowerLeaf));
    const run = (): Steps<Shape[]> => {
      if (!guards) return frame.conditionally(frame.mask, lower, mayShield(frame, statement));
      // A guard keeps no access in bounds, so its usual arm may assume what the code around it may.
      return block === statement.whenTrue ? lower() : frame.rarely(lower);
    };
    return andThen(emitter.within(scope, run), (shapes) => ({ scope, shapes }));
  });
  const layouts = statement.results.map((_, index) =>
    joinLayouts(layoutOf(arms[0]!.shapes[index]!), layoutOf(arms[1]!.shapes[index]!)),
  );
  const [whenTrue, whenFalse] = arms.map(({ scope, shapes }) => ({
    statements: scope.statements,
    yields: emitter.within(scope, () =>
      shapes.map((shape, index) => frame.carrierOf(shape, layouts[index]!)),
    ),
  }));
  const results = layouts.map((layout, index) =>
    frame.newCarrier(layout, [whenTrue!.yields[index]!, whenFalse!.yields[index]!]),
  );
  emitter.emit({ kind: 'if', condition, whenTrue: whenTrue!, whenFalse: whenFalse!, results });
  return results.map((result, index) => shapeFrom(result, layouts[index]!));
}

/** Runs a block in the lanes where `condition` holds, and skips it when there are none. */
export function* lowerMasked<L extends Leaf>(
  frame: Frame,
  condition: Value,
  block: Block<L>,
  lowerLeaf: LeafLowering<L>,
  shields = true,
): Steps<readonly Shape[]> {
  const { emitter } = frame;
  const active = emitter.op('and', frame.mask, condition);
  // A scalar condition holds for all the lanes or none, and the branch below has dealt with it.
  const mask = lanesOf(active) === 1 ? frame.mask : active;
  const lower = (): Steps<Shape[]> =>
    frame.conditionally(mask, () => lowerBlock(frame, block, lowerLeaf), shields);
  if (lanesOf(active) > 1 && isCheap(frame, block)) return yield* lower();
  return yield* toSteps(
    emitter.branch(
      emitter.across('any', active),
      () => andThen(lower(), (shapes) => shapes.map((shape) => frame.valueOf(shape))),
      () => block.yields.map(({ type }) => constant(type, 0)),
    ),
  );
}

function isCheap(frame: Frame, { statements }: Block<Leaf>): boolean {
  const { context, speculation } = frame;
  const isSameInLanes = (value: Value): boolean => {
    const shape = frame.findShape(value);
    return shape !== undefined && layoutOf(shape) === 0;
  };
  const isQuick = (statement: Statement): boolean => {
    if (statement.kind === 'op') return !SLOW_OPS[statement.op];
    if (statement.kind !== 'store') return statement.kind === 'load';
    // These are blends. In a local array they stay so only where the index is the same in all lanes.
    if (context.memory.locals.has(statement.array)) return isSameInLanes(statement.args[0]!);
    return Boolean(speculation?.interior && context.ownedStores.get(statement)?.isUpdate);
  };
  return statements.length <= MAX_UNSKIPPED && (statements as readonly Statement[]).every(isQuick);
}
