/** The few places where a launch fails, because no number would be JavaScript's or a right one would slow every pass. */
import { needsWholeGroup } from '../analysis/barriers.js';
import type { Definitions } from '../analysis/values/definitions.js';
import { EXACT_MAX, FRACTION, INT_MAX, INT_MIN, isWholeWithin, magnitude } from '../analysis/values/range.js';
import type { Ranges } from '../analysis/values/ranges.js';
import type { Fail, KernelIR, Operation, Value } from '../ir/nodes.js';
import type { OpName } from '../ir/ops.js';
import { rewrite } from '../ir/rewrite.js';
import { binaryExponent, constant, int } from '../ir/values.js';
import type { Steps } from '../steps.js';
import { PASSING_ERRORS } from './families.js';
import { isNumber } from './forms.js';
import { isSigned } from './proofs.js';

/** A counter with steps this short takes over a hundred million passes to leave i32. */
const MAX_STEP = 16;
/** It leaves room for what a pass adds. */
const COUNTER_LIMIT = 2 ** 31 - 2 ** 16;

const FAILURES = {
  counter: {
    code: 'integer-overflow',
    message:
      'A counter of this loop serves as an index, and has left the 32 bits that an index has. Give the loop a bound.',
  },
  power: {
    code: 'integer-overflow',
    message:
      'A power has taken this number past 2 ** 53, where its last digits are lost, and those are used here. Multiply in a loop, and take the remainder in each pass.',
  },
  fraction: {
    code: 'out-of-bounds',
    message: 'This index is not whole, so there is no such element. Write Math.floor(...) around it.',
  },
} as const satisfies Record<string, Pick<Fail, 'code' | 'message'>>;

export function operationsNamed({ statements }: Definitions, ...ops: OpName[]): Operation[] {
  return statements.filter(
    (statement): statement is Operation => statement.kind === 'op' && ops.includes(statement.op),
  );
}

/** Counters that index an array, and that no test holds near 32 bits. Threads that meet could not stop at a failure. */
function endlessCounters(ir: KernelIR, ranges: Ranges): Set<Value> {
  const { definitions } = ranges;
  if (needsWholeGroup(ir.body.statements)) return new Set();
  const isEndless = (value: Value): boolean => isNumber(value) && magnitude(ranges.of(value)) > 2 ** 33;
  const isStep = (value: Value): boolean => {
    const operation = definitions.operationOf(value);
    if (!operation || operation.op === 'select')
      return operation !== undefined || definitions.incoming(value) !== undefined;
    const isShort = (operand: number): boolean =>
      isWholeWithin(ranges.at(operation, operand), -MAX_STEP, MAX_STEP);
    return (
      (operation.op === 'add' && isShort(0)) ||
      ((operation.op === 'add' || operation.op === 'sub') && isShort(1))
    );
  };
  const counts = (param: Value): boolean => {
    const sources = definitions.ancestry([param], (value) => isEndless(value) && isStep(value));
    return [...sources]
      .filter(isNumber)
      .every((value) =>
        isEndless(value)
          ? isStep(value)
          : isWholeWithin(ranges.of(value), INT_MIN - MAX_STEP, INT_MAX + MAX_STEP),
      );
  };
  const indices = operationsNamed(definitions, 'toIndex').filter((use) => !isSigned(ranges.at(use, 0)));
  const sources = definitions.ancestry(
    indices.map(({ args }) => args[0]!),
    isEndless,
  );
  return new Set(
    [...sources].filter((value) => isEndless(value) && definitions.loopOf(value) && counts(value)),
  );
}

/** Remainders and low bits of powers that may have been rounded. Those of two never are. */
function fragileUses(ranges: Ranges): Set<Value> {
  const { definitions } = ranges;
  const isFragile = (value: Value): boolean => {
    const power = definitions.operationOf(value);
    return (
      power?.op === 'power' &&
      binaryExponent(power.args[0]!) === undefined &&
      magnitude(ranges.of(value)) > EXACT_MAX
    );
  };
  if (!operationsNamed(definitions, 'power').some(({ result }) => isFragile(result))) return new Set();
  const passesOn = (value: Value): boolean =>
    isNumber(value) &&
    (definitions.incoming(value) !== undefined ||
      PASSING_ERRORS.has(definitions.operationOf(value)?.op ?? 'power'));
  const comesFromFragile = definitions.searchFor(isFragile, passesOn);
  const uses = operationsNamed(definitions, 'wrapToInt', 'mod').filter(
    (use) => magnitude(ranges.at(use, 0)) > EXACT_MAX && comesFromFragile(use.args[0]!),
  );
  return new Set(uses.map(({ result }) => result));
}

/** Fractions of whole numbers that index a load which is not tested for `undefined`. C would have truncated them, so a zero would mislead. */
function fractionalIndices({ arrays }: KernelIR, ranges: Ranges): Set<Value> {
  const { definitions } = ranges;
  const indices = new Set<Value>();
  for (const statement of definitions.statements) {
    if (statement.kind !== 'load') continue;
    let use = definitions.operationOf(statement.args[0]!);
    // The low word of a pair is at twice the element's index, as `wordIndices` writes it.
    for (const op of arrays[statement.array]!.pairs ? ['mul', 'max'] : [])
      use = use?.op === op ? definitions.operationOf(use.args[0]!) : undefined;
    if (use?.op === 'toIndex' && ranges.at(use, 0).may & FRACTION) indices.add(use.result);
  }
  for (const { args } of operationsNamed(definitions, 'leU')) indices.delete(args[1]!);
  return indices;
}

/** Gives the same kernel if it needs no check. */
export function* addChecks(ir: KernelIR, ranges: Ranges): Steps<KernelIR> {
  const counters = endlessCounters(ir, ranges);
  const powers = fragileUses(ranges);
  const indices = fractionalIndices(ir, ranges);
  if (counters.size + powers.size + indices.size === 0) return ir;
  let sites = ranges.definitions.statements.reduce(
    (last, one) => (one.kind === 'fail' ? Math.max(last, one.site) : last),
    0,
  );
  return yield* rewrite(ir, (statement, rewriter) => {
    const { at } = statement;
    const op = rewriter.emitter(at);
    const failUnless = (isFine: Value, reason: keyof typeof FAILURES): void => {
      const fail: Fail = { kind: 'fail', site: ++sites, ...FAILURES[reason], args: [], at };
      rewriter.branch(op('not', isFine), { statements: [fail], yields: [] }, [], at);
    };
    if (statement.kind === 'loop') {
      return rewriter.loop(statement, () => {
        for (const param of statement.params.filter((candidate) => counters.has(candidate)))
          failUnless(op('isSmall', rewriter.value(param), int(COUNTER_LIMIT)), 'counter');
        return rewriter.inline(statement.body);
      });
    }
    if (statement.kind !== 'op') return undefined;
    const first = rewriter.value(statement.args[0]!);
    if (indices.has(statement.result)) failUnless(op('eq', op('trunc', first), first), 'fraction');
    if (!powers.has(statement.result)) return undefined;
    const size = op('abs', first);
    const isRounded = op(
      'and',
      op('lt', constant('f64', EXACT_MAX), size),
      op('lt', size, constant('f64', Infinity)),
    );
    failUnless(op('not', isRounded), 'power');
    return undefined;
  });
}
