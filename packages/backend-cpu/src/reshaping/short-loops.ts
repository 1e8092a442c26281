import {
  Definitions,
  int,
  isControl,
  limitsIn,
  factsOf,
  Ranges,
  needsWholeGroup,
  type Break,
  type KernelIR,
  type Loop,
  type Statement,
  type Value,
} from '@lanewise/core/compiler';
import { rewrite, tidy, type Rewriter, type Steps } from '@lanewise/core/stepwise';
import { constantStep } from '../lowering/counters.js';
import { sizeOf } from '../lowering/expectations.js';

const MAX_PASSES = 8;
const MAX_UNROLLED_SIZE = 320;

/**
 * Writes out a loop such as `for (let i = localId.x; i < 324; i += 256)`, by which a group fills a tile. Its threads
 * leave at different times, but as `if`s its tests are settled by ranges, or trim the walk over the threads.
 */
export function* unrollShortLoops(ir: KernelIR): Steps<KernelIR> {
  const definitions = yield* Definitions.find(ir.body.statements);
  const loops = definitions.statements
    .filter((one) => one.kind === 'loop')
    .filter((loop) => {
      const exits = loop.body.statements.filter(({ kind }) => kind === 'break');
      return exits.length === 1 && loop.body.statements[1] === exits[0] && !needsWholeGroup([loop]);
    });
  const counted = loops.flatMap((loop) => {
    const [test, exit] = loop.body.statements as [Statement, Break];
    const index = isControl(test) ? -1 : loop.params.findIndex((param) => test.args.includes(param));
    const step =
      index < 0 ? undefined : constantStep(definitions, loop.params[index]!, loop.body.yields[index]!);
    const [limit] =
      step && step > 1
        ? limitsIn(factsOf(definitions.of, exit.condition, false), loop.params[index]!, 1)
        : [];
    return limit?.end.kind === 'constant'
      ? { loop, first: loop.inits[index]!, step: step!, last: limit.end.value - limit.gap }
      : [];
  });
  if (counted.length === 0) return ir;

  const ranges = yield* Ranges.find(ir, undefined, definitions);
  const passes = new Map<Statement, number>();
  for (const { loop, first, step, last } of counted) {
    const { low } = ranges.of(first);
    const most = Math.floor((last - low) / step) + 1;
    const isShort = most <= MAX_PASSES && most * sizeOf(loop.body) <= MAX_UNROLLED_SIZE;
    if (low >= 0 && last >= 0 && last + step === int(last + step).value && isShort) passes.set(loop, most);
  }
  if (passes.size === 0) return ir;
  return yield* tidy(
    yield* rewrite(ir, (loop, rewriter) =>
      loop.kind === 'loop' && passes.has(loop)
        ? writePasses(loop, rewriter, rewriter.values(loop.inits), passes.get(loop)!)
        : undefined,
    ),
  );
}

function* writePasses(
  loop: Loop,
  rewriter: Rewriter,
  params: readonly Value[],
  left: number,
): Steps<Value[]> {
  const [test, exit, ...rest] = loop.body.statements as [Statement, Break, ...Statement[]];
  rewriter.bind(loop.params, params);
  yield* rewriter.statements([test]);
  const [condition, results] = [rewriter.value(exit.condition), rewriter.values(exit.values)];
  if (left <= 0) return results;
  const onward = yield* rewriter.nested(function* () {
    return yield* writePasses(
      loop,
      rewriter,
      yield* rewriter.inline({ ...loop.body, statements: rest }),
      left - 1,
    );
  });
  return rewriter.branch(rewriter.op('not', [condition], exit.at), onward, results, exit.at);
}
