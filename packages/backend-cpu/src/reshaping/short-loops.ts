import {
  blocksOf,
  Definitions,
  forEachStatement,
  INT_MAX,
  someStatement,
  needsWholeGroup,
  Ranges,
  type Block,
  type KernelIR,
  type Loop,
  type Statement,
  type Value,
} from '@lanewise/core/compiler';
import { rewrite, tidy, type Rewriter, type Steps } from '@lanewise/core/stepwise';
import { sizeOf } from '../lowering/expectations.js';
import { indexForm } from '../lowering/index-forms.js';
import { isRecordStride } from '../lowering/records.js';
import { countedLoops, type CountedLoop } from '../lowering/counted-loops.js';

const MAX_PASSES = 8;
const MAX_UNROLLED_SIZE = 320;
/** Storing fields lane by lane costs so much that far more code is worth it. */
const MAX_FIELDS_SIZE = 2400;

/**
 * Writes out a loop such as `for (let i = localId.x; i < 324; i += 256)`, by which a group fills a tile. Its threads
 * leave at different times, but as `if`s its tests are settled by ranges, or trim the walk over the threads.
 */
export function unrollShortLoops(ir: KernelIR): Steps<KernelIR> {
  return unroll(ir, MAX_UNROLLED_SIZE, (_, { step }) => (step > 1 ? MAX_PASSES : 0));
}

/** Writes out a loop that stores one field of a record in each pass, so that the record can be stored whole. */
export function unrollFieldLoops(ir: KernelIR): Steps<KernelIR> {
  return unroll(ir, MAX_FIELDS_SIZE, (loop, { counter, step }, definitions) => {
    let fields = 0;
    forEachStatement(step === 1 ? [loop] : [], (store) => {
      const { terms } = store.kind === 'store' ? indexForm(definitions, store.args[0]!) : { terms: [] };
      if (terms.some(([term, factor]) => term === loop.params[counter] && factor === 1))
        fields = Math.max(fields, ...terms.map(([, factor]) => factor).filter(isRecordStride));
    });
    return fields;
  });
}

/** `mostPasses` says how long a loop may be, and still be worth writing out. `maxSize` counts inner loops as written out. */
function* unroll(
  ir: KernelIR,
  maxSize: number,
  mostPasses: (loop: Loop, counted: CountedLoop, definitions: Definitions) => number,
): Steps<KernelIR> {
  if (!someStatement(ir.body.statements, ({ kind }) => kind === 'loop')) return ir;
  const definitions = yield* Definitions.find(ir.body.statements);
  const loops = countedLoops(definitions).filter(
    ([loop, counted]) =>
      counted.limit.end.kind === 'constant' &&
      mostPasses(loop, counted, definitions) >= 1 &&
      sizeOf(loop.body) <= maxSize &&
      !needsWholeGroup([loop]),
  );
  if (loops.length === 0) return ir;

  const ranges = yield* Ranges.find(ir, undefined, definitions);
  const plans = new Map<Statement, [CountedLoop, number]>();
  const sizeOnceWritten = ({ statements }: Block): number =>
    statements.reduce((sum, one) => {
      const inside = blocksOf(one).reduce((all, block) => all + sizeOnceWritten(block), 0);
      return sum + 1 + inside * Math.max(plans.get(one)?.[1] ?? 1, 1);
    }, 0);
  for (const [loop, counted] of loops.toReversed()) {
    const { counter, step, limit } = counted;
    const last = ranges.of(limit.end).high - limit.gap;
    const passes = Math.floor((last - ranges.of(loop.inits[counter]!).low) / step) + 1;
    const most = Math.min(mostPasses(loop, counted, definitions), maxSize / sizeOnceWritten(loop.body));
    if (passes <= most && last + step <= INT_MAX) plans.set(loop, [counted, passes]);
  }
  if (plans.size === 0) return ir;
  return yield* tidy(
    yield* rewrite(ir, (loop, rewriter) =>
      loop.kind === 'loop' && plans.has(loop)
        ? writePasses(loop, ...plans.get(loop)!, rewriter, rewriter.values(loop.inits))
        : undefined,
    ),
  );
}

function* writePasses(
  loop: Loop,
  counted: CountedLoop,
  left: number,
  rewriter: Rewriter,
  params: readonly Value[],
): Steps<Value[]> {
  const { test, exit, rest } = counted;
  rewriter.bind(loop.params, params);
  yield* rewriter.statements([test]);
  const condition = rewriter.value(exit.condition);
  const results = rewriter.values(exit.values);
  if (left <= 0) return results;
  const onward = yield* rewriter.nested(function* () {
    const next = yield* rewriter.inline({ ...loop.body, statements: rest });
    return yield* writePasses(loop, counted, left - 1, rewriter, next);
  });
  return rewriter.branch(rewriter.op('not', [condition], exit.at), onward, results, exit.at);
}
