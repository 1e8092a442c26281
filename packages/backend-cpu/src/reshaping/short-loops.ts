import {
  Definitions,
  int,
  isControl,
  limitsIn,
  factsOf,
  Ranges,
  needsWholeGroup,
  someStatement,
  type Break,
  type KernelIR,
  type Loop,
  type Statement,
  type Value,
} from '@lanewise/core/compiler';
import { rewrite, tidy, type Rewriter, type Steps } from '@lanewise/core/stepwise';
import { constantStep } from '../lowering/counters.js';
import { sizeOf } from '../lowering/expectations.js';
import { indexForm } from '../lowering/index-forms.js';
import { isRecordStride } from '../lowering/records.js';

const MAX_PASSES = 8;
const MAX_UNROLLED_SIZE = 320;
/** Storing fields lane by lane costs so much that far more code is worth it. */
const MAX_FIELDS_SIZE = 2400;

/**
 * Writes out a loop such as `for (let i = localId.x; i < 324; i += 256)`, by which a group fills a tile. Its threads
 * leave at different times, but as `if`s its tests are settled by ranges, or trim the walk over the threads.
 */
export function unrollShortLoops(ir: KernelIR): Steps<KernelIR> {
  return unroll(
    ir,
    ({ loop, step, passes }) =>
      step > 1 && passes <= MAX_PASSES && passes * sizeOf(loop.body) <= MAX_UNROLLED_SIZE,
  );
}

/** Writes out a loop that stores one field of a record in each pass, so that the record can be stored whole. */
export function unrollFieldLoops(ir: KernelIR): Steps<KernelIR> {
  return unroll(ir, ({ loop, counter, step, passes }, definitions) => {
    const isFieldStore = (store: Statement): boolean => {
      const { terms } = store.kind === 'store' ? indexForm(definitions, store.args[0]!) : { terms: [] };
      const isNext = terms.some(([term, factor]) => term === counter && factor === 1);
      return isNext && terms.some(([, factor]) => factor >= passes && isRecordStride(factor));
    };
    return step === 1 && passes * sizeOf(loop.body) <= MAX_FIELDS_SIZE && someStatement([loop], isFieldStore);
  });
}

interface Counted {
  readonly loop: Loop;
  readonly counter: Value;
  readonly step: number;
  /** At most. */
  readonly passes: number;
}

function* unroll(
  ir: KernelIR,
  isWanted: (counted: Counted, definitions: Definitions) => boolean,
): Steps<KernelIR> {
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
      step && step > 0
        ? limitsIn(factsOf(definitions.of, exit.condition, false), loop.params[index]!, 1)
        : [];
    return limit?.end.kind === 'constant'
      ? {
          loop,
          counter: loop.params[index]!,
          first: loop.inits[index]!,
          step: step!,
          last: limit.end.value - limit.gap,
        }
      : [];
  });
  if (counted.length === 0) return ir;

  const ranges = yield* Ranges.find(ir, undefined, definitions);
  const passes = new Map<Statement, number>();
  for (const { loop, counter, first, step, last } of counted) {
    const { low } = ranges.of(first);
    const most = Math.floor((last - low) / step) + 1;
    const isShort = isWanted({ loop, counter, step, passes: most }, definitions);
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
