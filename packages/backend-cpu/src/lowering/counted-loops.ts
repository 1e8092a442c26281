import {
  factsOf,
  limitsIn,
  stepOf,
  type Break,
  type Definitions,
  type Limit,
  type Loop,
  type Operation,
  type Statement,
  type Value,
  type Variable,
} from '@lanewise/core/compiler';

export function constantStep({ of }: Definitions, param: Variable, next: Value): number | undefined {
  const step = param.type === 'i32' ? stepOf(of, param, next) : undefined;
  return step?.by.kind === 'constant' && step.by.value !== 0 ? step.sign * step.by.value : undefined;
}

/** A loop whose only way out is a test of its counter, at the start of each pass. */
export interface CountedLoop {
  readonly test: Operation;
  readonly exit: Break;
  readonly rest: readonly Statement[];
  /** Its place among the parameters. */
  readonly counter: number;
  readonly step: number;
  /** It is there before the loop. */
  readonly limit: Limit;
}

function asCounted(definitions: Definitions, loop: Statement): CountedLoop | undefined {
  if (loop.kind !== 'loop') return undefined;
  const [test, exit, ...rest] = loop.body.statements;
  if (test?.kind !== 'op' || exit?.kind !== 'break' || exit.condition !== test.result) return undefined;
  const counter = loop.params.findIndex((param) => test.args.includes(param));
  const step =
    counter < 0 ? undefined : constantStep(definitions, loop.params[counter]!, loop.body.yields[counter]!);
  if (!step || rest.some(({ kind }) => kind === 'break')) return undefined;
  const [limit] = limitsIn(
    factsOf(definitions.of, exit.condition, false),
    loop.params[counter]!,
    step > 0 ? 1 : -1,
  );
  const isPlain = limit?.fact.test === test && definitions.isBefore(limit.end, loop);
  return isPlain ? { test, exit, rest, counter, step, limit } : undefined;
}

/** Their limits are signed, unless `takesUnsigned`. */
export function countedLoops(definitions: Definitions, takesUnsigned = false): [Loop, CountedLoop][] {
  return definitions.statements.flatMap((loop) => {
    const counted = asCounted(definitions, loop);
    return counted && (takesUnsigned || !counted.limit.isUnsigned)
      ? [[loop as Loop, counted] as [Loop, CountedLoop]]
      : [];
  });
}
