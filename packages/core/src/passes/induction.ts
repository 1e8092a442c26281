import { containsBarrier, usesBarriers } from '../analysis/barriers.js';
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
  if (!usesBarriers(ir)) return ir;
  const meeting: Loop[] = [];
  const loops = new Map<Statement, (Step | undefined)[]>();
  forEachStatement(ir.body.statements, (statement) => {
    if (statement.kind === 'loop' && containsBarrier([statement])) meeting.push(statement);
  });
  let uniformity: Uniformity | undefined;
  for (const loop of meeting) {
    const steps = stepsOf(loop, (uniformity ??= yield* analyzeUniformity(ir)));
    if (steps.some((step) => step)) loops.set(loop, steps);
  }
  if (loops.size === 0) return ir;

  return yield* rewrite(ir, function* (loop, rewriter) {
    const steps = loops.get(loop);
    if (!steps || loop.kind !== 'loop') return undefined;
    const { at } = loop;
    const starts = rewriter.values(loop.inits);
    const params = rewriter.variablesLike(loop.params);
    const body = yield* rewriter.nested(function* () {
      rewriter.bind(
        loop.params,
        params.map((param, index) =>
          steps[index] ? rewriter.op('add', [starts[index]!, param], at) : param,
        ),
      );
      return (yield* rewriter.inline(loop.body)).map((next, index) => {
        const step = steps[index];
        return step ? rewriter.op(step.operation.op, [params[index]!, rewriter.value(step.by)], at) : next;
      });
    });
    const inits = starts.map((start, index) => (steps[index] ? constant('i32', 0) : start));
    const results = rewriter.variablesLike(loop.results);
    rewriter.emit({ kind: 'loop', params, inits, body, results, at });
    return results;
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
