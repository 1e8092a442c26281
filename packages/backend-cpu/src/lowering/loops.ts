import {
  isConstant,
  isControl,
  type Break,
  type Leaf,
  type Loop,
  type Statement,
  type Value,
  type Variable,
} from '@lanewise/core/compiler';
import type { Steps } from '@lanewise/core/stepwise';
import { constantStep } from './counted-loops.js';
import { countedExit, mostPasses, type CountedExit } from './counters.js';
import { Divergence } from './divergence.js';
import type { Frame, LoopLayouts } from './frame.js';
import { trailLeaps, type Trail } from './prefetching.js';
import { lanesOf } from './program.js';
import { asAffine, joinLayouts, layoutOf, shapeFrom, type Layout, type Shape } from './shapes.js';

/**
 * Lowers a loop in the hope that its parameters keep the layouts that they start with and that all lanes
 * leave together. Where an attempt shows otherwise it is thrown away, and the next one hopes for less.
 */
export function* lowerLoop<L extends Leaf>(
  frame: Frame,
  loop: Loop<L>,
  lowerStatement: (statement: Statement<L>) => Steps,
): Steps {
  const { emitter } = frame;
  const layouts = frame.loops.get(loop) ?? { params: [], results: [], diverges: false };
  frame.loops.set(loop, layouts);
  for (;;) {
    const undo = frame.speculation?.checkpoint();
    const scope = emitter.newScope();
    if (yield* emitter.within(scope, () => new LoopAttempt(frame, loop, layouts).lower(lowerStatement))) {
      for (const statement of scope.statements) emitter.emit(statement);
      return;
    }
    undo?.();
  }
}

class LoopAttempt<L extends Leaf> {
  readonly #frame: Frame;
  readonly #loop: Loop<L>;
  readonly #layouts: LoopLayouts;
  readonly #inits: readonly Value[];
  readonly #params: readonly Variable[];
  readonly #divergence: Divergence<L> | undefined;
  #isValid = true;

  constructor(frame: Frame, loop: Loop<L>, layouts: LoopLayouts) {
    this.#frame = frame;
    this.#loop = loop;
    this.#layouts = layouts;
    this.#inits = this.#carry(layouts.params, loop.inits);
    this.#params = this.#inits.map((init, index) => frame.newCarrier(layouts.params[index]!, [init]));
    this.#divergence = layouts.diverges ? new Divergence(frame, loop, this.#params) : undefined;
    // Nothing has been lowered yet, so an entry that widened a layout has spoilt nothing.
    this.#isValid = true;
  }

  /** Whether the attempt held. */
  *lower(lowerStatement: (statement: Statement<L>) => Steps): Steps<boolean> {
    const frame = this.#frame;
    const loop = this.#loop;
    const layouts = this.#layouts;
    const divergence = this.#divergence;
    const { emitter, mask: outerMask } = frame;
    frame.define(
      loop.params,
      this.#params.map((param, index) => shapeFrom(param, layouts.params[index]!)),
    );
    const trails = trailLeaps(frame, loop, {
      layouts: layouts.params,
      params: this.#params,
      inits: this.#inits,
    });
    const body = yield* emitter.block(() => this.#pass(lowerStatement, trails));
    frame.mask = outerMask;
    if (!this.#isValid) return false;

    const resultLayout = (index: number): Layout => (divergence ? 'varying' : (layouts.results[index] ?? 0));
    const results = loop.results.map((result, index) => frame.newCarrier(resultLayout(index), [result]));
    const params = [...this.#params, ...(divergence?.params ?? []), ...trails.map(({ param }) => param)];
    emitter.expectPasses(params[0]!, mostPasses(frame, loop));
    emitter.emit({
      kind: 'loop',
      params,
      inits: [...this.#inits, ...(divergence?.inits ?? []), ...trails.map(({ init }) => init)],
      body,
      results,
    });
    frame.define(
      loop.results,
      results.map((result, index) => shapeFrom(result, resultLayout(index))),
    );
    return true;
  }

  *#pass(lowerStatement: (statement: Statement<L>) => Steps, trails: readonly Trail[]): Steps<Value[]> {
    const { body } = this.#loop;
    this.#divergence?.enter();
    for (const statement of body.statements) {
      if (isControl(statement) && statement.kind === 'break') this.#lowerBreak(statement);
      else yield* lowerStatement(statement);
    }
    const next = this.#carry(this.#layouts.params, body.yields);
    return [...(this.#divergence?.advance(next) ?? next), ...trails.map((trail) => trail.next)];
  }

  #lowerBreak(exit: Break): void {
    const frame = this.#frame;
    const counted = this.#countedExit(exit);
    const condition = counted?.test ?? frame.valueOf(frame.shapeOf(exit.condition));
    if (!isConstant(condition, 0)) this.#leave(exit, condition);
    counted?.pass();
  }

  #leave(exit: Break, condition: Value): void {
    if (this.#divergence) this.#divergence.leave(exit, condition);
    else if (lanesOf(condition) > 1) [this.#layouts.diverges, this.#isValid] = [true, false];
    else
      this.#frame.emitter.emit({
        kind: 'break',
        condition,
        values: this.#carry(this.#layouts.results, exit.values),
      });
  }

  #countedExit({ condition }: Break): CountedExit | undefined {
    const frame = this.#frame;
    const { definitions, coordinates } = frame.context;
    for (const [index, source] of this.#loop.params.entries()) {
      const step = constantStep(definitions, source, this.#loop.body.yields[index]!);
      const stride = this.#layouts.params[index]!;
      if (step === undefined || stride === 'varying') continue;
      const base = this.#params[index]!;
      const first = this.#inits[index]!;
      const counted = countedExit(frame, { source, step, base, first, stride }, condition);
      if (!counted) continue;
      if (frame.followsGrid(asAffine(frame.shapeOf(this.#loop.inits[index]!))!.base)) coordinates.add(base);
      return counted;
    }
    return undefined;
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
