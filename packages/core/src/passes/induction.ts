import { containsBarrier } from '../analysis/barriers.js';
import { analyzeUniformity, type Uniformity } from '../analysis/uniformity.js';
import { stepOf, type Step } from '../analysis/values/counters.js';
import type { KernelIR, Loop, Statement, Value } from '../ir/nodes.js';
import { rewrite } from '../ir/rewrite.js';
import { constant } from '../ir/values.js';
import { forEachStatement, resultsOf } from '../ir/walk.js';
import type { Steps } from '../steps.js';

/**
 * In a loop with a barrier, a counter that starts at a varying value and takes uniform steps becomes that
 * start plus a uniform counter. No thread then has to keep it across the barrier, and addresses stay affine.
 */
export function* splitCounters(ir: KernelIR): Steps<KernelIR> {
  const meeting: Loop[] = [];
  forEachStatement(ir.body.statements, (statement) => {
    if (statement.kind === 'loop' && containsBarrier([statement])) meeting.push(statement);
  });
  if (meeting.length === 0) return ir;
  const uniformity = yield* analyzeUniformity(ir);
  const planned = meeting.map((loop) => [loop, stepsOf(loop, uniformity)] as const);
  const loops = new Map<Statement, (Step | undefined)[]>(planned.filter(([, steps]) => steps.some(Boolean)));
  if (loops.size === 0) return ir;

  return yield* rewrite(ir, function* (loop, rewriter) {
    const steps = loops.get(loop);
    if (!steps || loop.kind !== 'loop') return undefined;
    const { at } = loop;
    const starts = rewriter.values(loop.inits);
    const inits = starts.map((start, index) => (steps[index] ? constant('i32', 0) : start));
    const pass = function* (): Steps<Value[]> {
      const params = rewriter.values(loop.params);
      const counters = params.map((param, index) =>
        steps[index] ? rewriter.op('add', [starts[index]!, param], at) : param,
      );
      rewriter.bind(loop.params, counters);
      return (yield* rewriter.inline(loop.body)).map((next, index) => {
        const step = steps[index];
        return step ? rewriter.op(step.operation.op, [params[index]!, rewriter.value(step.by)], at) : next;
      });
    };
    return yield* rewriter.loop(loop, pass, inits);
  });
}

function stepsOf(loop: Loop, uniformity: Uniformity): (Step | undefined)[] {
  const definitions = new Map<Value, Statement>();
  for (const statement of loop.body.statements)
    for (const result of resultsOf(statement)) definitions.set(result, statement);
  return loop.params.map((param, index) => {
    if (param.type !== 'i32' || uniformity.isUniform(loop.inits[index]!)) return undefined;
    const step = stepOf((value) => definitions.get(value), param, loop.body.yields[index]!);
    return step && uniformity.isUniform(step.by) ? step : undefined;
  });
}
