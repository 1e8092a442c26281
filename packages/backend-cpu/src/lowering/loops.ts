import {
  constant,
  isControl,
  type Break,
  type Leaf,
  type Loop,
  type Statement,
  type Value,
  type Variable,
} from '@lanewise/core/compiler';
import { boundCounter } from './counters.js';
import type { Frame, LoopLayouts } from './frame.js';
import { lanesOf } from './program.js';
import { joinLayouts, layoutOf, shapeFrom, type Layout, type Shape } from './shapes.js';

/**
 * Lowers a loop in the hope that its parameters keep the layouts that they start with and that all lanes
 * leave together. Where an attempt shows otherwise it is thrown away, and the next one hopes for less.
 */
export function lowerLoop<L extends Leaf>(
  frame: Frame,
  loop: Loop<L>,
  lowerStatement: (statement: Statement<L>) => void,
): void {
  const { emitter } = frame;
  const layouts = frame.loops.get(loop) ?? { params: [], results: [], diverges: false };
  frame.loops.set(loop, layouts);
  for (;;) {
    const undo = frame.speculation?.checkpoint();
    const scope = emitter.newScope();
    if (emitter.within(scope, () => new LoopAttempt(frame, loop, layouts).lower(lowerStatement))) {
      for (const statement of scope.statements) emitter.emit(statement);
      return;
    }
    undo?.();
  }
}

/**
 * In a loop that diverges, the mask and the results are carried too. Lanes that have left go on computing
 * rubbish, so only the results need blending.
 */
class LoopAttempt<L extends Leaf> {
  readonly #frame: Frame;
  readonly #loop: Loop<L>;
  readonly #layouts: LoopLayouts;
  readonly #diverges: boolean;
  readonly #inits: readonly Value[];
  readonly #params: readonly Variable[];
  #kept: readonly Value[] = [];
  #isValid = true;

  constructor(frame: Frame, loop: Loop<L>, layouts: LoopLayouts) {
    this.#frame = frame;
    this.#loop = loop;
    this.#layouts = layouts;
    this.#diverges = layouts.diverges;
    this.#inits = this.#carry(layouts.params, loop.inits);
    this.#params = this.#inits.map((init, index) => frame.newCarrier(layouts.params[index]!, [init]));
    this.#isValid = true;
  }

  /** Whether the attempt held. */
  lower(lowerStatement: (statement: Statement<L>) => void): boolean {
    const [frame, loop, layouts] = [this.#frame, this.#loop, this.#layouts];
    const { emitter, mask: outerMask } = frame;
    const extraInits = this.#diverges
      ? [outerMask, ...loop.results.map(({ type }) => constant(type, 0))]
      : [];
    const extraParams = extraInits.map((init) => frame.newCarrier('varying', [init]));
    frame.define(
      loop.params,
      this.#params.map((param, index) => shapeFrom(param, layouts.params[index]!)),
    );

    const body = emitter.block(() => {
      if (this.#diverges) [frame.mask, this.#kept] = [extraParams[0]!, extraParams.slice(1)];
      for (const statement of loop.body.statements) {
        if (isControl(statement) && statement.kind === 'break') this.#lowerBreak(statement);
        else lowerStatement(statement);
      }
      return [
        ...this.#carry(layouts.params, loop.body.yields),
        ...(this.#diverges ? [frame.mask, ...this.#kept] : []),
      ];
    });
    frame.mask = outerMask;
    if (!this.#isValid) return false;

    const resultLayouts = loop.results.map((_, index): Layout =>
      this.#diverges ? 'varying' : (layouts.results[index] ?? 0),
    );
    const results = loop.results.map((result, index) => frame.newCarrier(resultLayouts[index]!, [result]));
    emitter.emit({
      kind: 'loop',
      params: [...this.#params, ...extraParams],
      inits: [...this.#inits, ...extraInits],
      body,
      results,
    });
    frame.define(
      loop.results,
      results.map((result, index) => shapeFrom(result, resultLayouts[index]!)),
    );
    return true;
  }

  #lowerBreak(exit: Break): void {
    const frame = this.#frame;
    const { emitter } = frame;
    const condition = frame.valueOf(frame.shapeOf(exit.condition));
    if (condition.kind === 'constant' && !condition.value) return;
    const isUniform = lanesOf(condition) === 1;
    if (!this.#diverges) {
      if (isUniform)
        emitter.emit({ kind: 'break', condition, values: this.#carry(this.#layouts.results, exit.values) });
      else [this.#layouts.diverges, this.#isValid] = [true, false];
    } else {
      // Lanes that stay will overwrite theirs at a later break.
      const values = exit.values.map((value, index) =>
        emitter.op('select', frame.mask, frame.valueOf(frame.shapeOf(value)), this.#kept[index]!),
      );
      if (!isUniform)
        [frame.mask, this.#kept] = [emitter.op('and', frame.mask, emitter.op('not', condition)), values];
      const allLeft = isUniform ? condition : emitter.op('not', emitter.across('any', frame.mask));
      emitter.emit({ kind: 'break', condition: allLeft, values });
    }
    if (isUniform) this.#boundCounters(condition);
  }

  #boundCounters(exitCondition: Value): void {
    const { context } = this.#frame;
    for (const [index, source] of this.#loop.params.entries()) {
      const { op, args = [] } = context.operations.get(this.#loop.body.yields[index]!) ?? {};
      const [from, by] = args;
      if (
        source.type !== 'i32' ||
        from !== source ||
        by?.kind !== 'constant' ||
        this.#layouts.params[index] !== 0
      )
        continue;
      if (op !== 'add' && op !== 'sub') continue;
      const counter = {
        variable: this.#params[index]!,
        first: this.#inits[index]!,
        step: op === 'add' ? by.value : -by.value,
      };
      boundCounter(this.#frame, counter, exitCondition);
    }
  }

  /** The values to pass along one edge. The attempt fails if they do not fit the layouts of earlier edges. */
  #carry(layouts: Layout[], sources: readonly Value[]): Value[] {
    return sources.map((source, index) => {
      const shape: Shape = this.#frame.shapeOf(source);
      const layout = joinLayouts(layouts[index], layoutOf(shape));
      if (layouts[index] !== undefined && layouts[index] !== layout) this.#isValid = false;
      layouts[index] = layout;
      return this.#frame.carrierOf(shape, layout);
    });
  }
}
