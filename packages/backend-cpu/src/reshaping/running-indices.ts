import {
  Definitions,
  int,
  someStatement,
  stepOf,
  type KernelIR,
  type Statement,
  type Step,
  type Value,
} from '@lanewise/core/compiler';
import { rewrite, tidy, type Steps } from '@lanewise/core/stepwise';
import { countedLoops, type CountedLoop } from '../lowering/counted-loops.js';

/** Turns `i += plane` in a counted loop into `first + pass * plane`, whose bounds can be tested once for the loop. */
export function* deriveRunningIndices(ir: KernelIR): Steps<KernelIR> {
  if (!someStatement(ir.body.statements, ({ kind }) => kind === 'loop')) return ir;
  const definitions = yield* Definitions.find(ir.body.statements);
  const indices = definitions.ancestry(
    definitions.statements.flatMap((one) =>
      one.kind === 'load' || one.kind === 'store' ? one.args[0]! : [],
    ),
    (value) => ['add', 'sub', 'mul'].includes(definitions.operationOf(value)?.op ?? ''),
  );
  const plans = new Map<Statement, [CountedLoop, (Step | undefined)[]]>();
  for (const [loop, counted] of countedLoops(definitions)) {
    const steps = loop.params.map((param, place) => {
      const step =
        place === counted.counter || !indices.has(param)
          ? undefined
          : stepOf(definitions.of, param, loop.body.yields[place]!);
      return step && definitions.isBefore(step.by, loop) ? step : undefined;
    });
    if (counted.step === 1 && loop.inits[counted.counter]!.kind === 'constant' && steps.some(Boolean))
      plans.set(loop, [counted, steps]);
  }
  if (plans.size === 0) return ir;

  return yield* tidy(
    yield* rewrite(ir, (loop, rewriter) => {
      if (loop.kind !== 'loop' || !plans.has(loop)) return undefined;
      const [{ counter }, steps] = plans.get(loop)!;
      const op = rewriter.emitter(loop.at);
      const inits = rewriter.values(loop.inits);
      return rewriter.loop(loop, () => {
        const params = rewriter.values(loop.params);
        const pass = op('sub', params[counter]!, inits[counter]!);
        const derived = (step: Step, first: Value): Value =>
          op('add', first, op('mul', pass, op('mul', rewriter.value(step.by), int(step.sign))));
        rewriter.bind(
          loop.params,
          params.map((param, place) => (steps[place] ? derived(steps[place], inits[place]!) : param)),
        );
        return rewriter.inline(loop.body);
      });
    }),
  );
}
