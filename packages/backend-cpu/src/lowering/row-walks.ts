/** A loop in which each thread walks its own row makes four steps in a pass, so that they can be one block. */
import {
  Definitions,
  ELEMENTS,
  hasEffect,
  int,
  someStatement,
  type KernelIR,
  type Loop,
  type Statement,
  type Value,
} from '@lanewise/core/compiler';
import { analyzeUniformity, rewrite, tidy, type Rewriter, type Steps } from '@lanewise/core/stepwise';
import { indexForm } from './index-forms.js';
import { isRecordStride } from './records.js';
import { countedLoops, type CountedLoop } from './counted-loops.js';

const STEPS = 4;
/** In statements. In a longer pass the accesses matter little. */
const MAX_PASS = 48;

export function* unrollRowWalks(ir: KernelIR): Steps<KernelIR> {
  if (!someStatement(ir.body.statements, ({ kind }) => kind === 'loop')) return ir;
  const definitions = yield* Definitions.find(ir.body.statements);
  const isAlongX = (value: Value): boolean => {
    const id = definitions.of(value);
    return id?.kind === 'builtin' && id.axis === 0 && (id.name === 'globalId' || id.name === 'localId');
  };
  const startsRow = ([term, factor]: readonly [Value, number]): boolean => {
    if (isAlongX(term)) return Math.abs(factor) > 1 && !isRecordStride(factor);
    const product = definitions.operationOf(term);
    return (
      product?.op === 'mul' &&
      product.args.some((arg) => indexForm(definitions, arg).terms.some(([one]) => isAlongX(one)))
    );
  };
  const walks = countedLoops(definitions).filter(([loop, { rest, counter, step }]) => {
    const walksRow = (access: Statement): boolean => {
      if (!hasEffect(access, 'indexes') || access.kind === 'atomic') return false;
      const { terms } = indexForm(definitions, access.args[0]!);
      const pace = terms.find(([term]) => term === loop.params[counter])?.[1] ?? Infinity;
      return (
        Math.abs(pace) < STEPS &&
        ELEMENTS[ir.arrays[access.array]!.element].bytes >= 4 &&
        terms.some(startsRow)
      );
    };
    return (
      Math.abs(step) === 1 &&
      rest.length <= MAX_PASS &&
      rest.every((one) => 'args' in one && one.kind !== 'barrier') &&
      rest.some(walksRow)
    );
  });
  if (walks.length === 0) return ir;

  // A group of one thread says nothing of its neighbours in the lanes, but its ids still count as varying.
  const uniformity = yield* analyzeUniformity(ir);
  const chosen = new Map<Statement, CountedLoop>(
    walks.filter(([, { test }]) => uniformity.isUniform(test.result)),
  );
  return yield* tidy(
    yield* rewrite(ir, (loop, rewriter) =>
      loop.kind === 'loop' && chosen.has(loop) ? unroll(loop, chosen.get(loop)!, rewriter) : undefined,
    ),
  );
}

/** The counter's value between the two loops is worked out in advance, so that the second is checked in advance too. */
function* unroll(
  loop: Loop,
  { test, rest, counter, step, limit }: CountedLoop,
  rewriter: Rewriter,
): Steps<Value[]> {
  const op = rewriter.emitter(loop.at);
  const inits = rewriter.values(loop.inits);
  const first = inits[counter]!;
  const end = rewriter.value(limit.end);
  rewriter.bind(loop.params, inits);
  const distance = op('add', step > 0 ? op('sub', end, first) : op('sub', first, end), int(1 - limit.gap));
  const passes = op('select', rewriter.instruction(test)[0]!, int(0), op('and', distance, int(-STEPS)));
  const middle = op(step > 0 ? 'add' : 'sub', first, passes);

  const reached = yield* rewriter.loop({ ...loop, results: loop.params }, function* () {
    let values = rewriter.values(loop.params);
    const condition = step > 0 ? op('le', middle, values[counter]!) : op('le', values[counter]!, middle);
    rewriter.emit({ kind: 'break', condition, values, at: loop.at });
    for (let pass = 0; pass < STEPS; pass++) {
      rewriter.bind(loop.params, values);
      values = yield* rewriter.inline({ ...loop.body, statements: [test, ...rest] });
    }
    return values;
  });
  return yield* rewriter.loop(
    loop,
    () => rewriter.inline(loop.body),
    (reached as Value[]).with(counter, middle),
  );
}
