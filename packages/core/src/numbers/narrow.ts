/** From IR whose numbers are doubles to IR in which each is as narrow as some launches allow. */
import { Definitions } from '../analysis/values/definitions.js';
import type { Launches } from '../analysis/values/launches.js';
import { range } from '../analysis/values/range.js';
import { Ranges } from '../analysis/values/ranges.js';
import type { KernelIR, Statement, Value } from '../ir/nodes.js';
import { operandsOf, resultsOf, someStatement, visitStatements } from '../ir/walk.js';
import { removeDeadArithmetic } from '../passes/dead-code.js';
import { isDue, type Steps } from '../steps.js';
import { addChecks } from './checks.js';
import { sinkColdCode } from './cold-code.js';
import type { Symptoms } from './cures.js';
import { buildForms, Demand, isNumber } from './forms.js';
import { addGuards } from './guards.js';
import { Homes } from './homes.js';
import { hasNoFraction, isSigned, isUnsigned, Proofs, type Claim } from './proofs.js';
import type { RoutineCompiler } from './routine.js';
import { Uses } from './uses.js';
import type { Form } from './widths.js';

/** The bound of each guard is a power of two, from this one up. */
export const LEAST_BOUND = 16;

export interface NarrowingOptions {
  /** Without them, numbers that need more than 32 bits are kept in integers where they can be. */
  readonly hasDoubles: boolean;
  /** Whether to add guards, and with them scalar arguments. */
  readonly isGuarded: boolean;
  readonly compileRoutine: RoutineCompiler;
}

export interface Narrowed {
  readonly ir: KernelIR;
  /** It is right for every launch in which these hold of `wide`. */
  readonly claims: readonly Claim[];
  readonly wide: KernelIR;
  readonly definitions: Definitions;
}

export function hasNumbers({ body }: KernelIR): boolean {
  return someStatement(
    body.statements,
    (statement) => resultsOf(statement).some(isNumber) || operandsOf(statement).some(isNumber),
  );
}

/** The widths that suit some launches. */
interface Choice {
  readonly ir: KernelIR;
  readonly uses: Uses;
  readonly demand: Demand<Form>;
}

function* choose(
  ir: KernelIR,
  ranges: Ranges,
  { hasDoubles, compileRoutine }: NarrowingOptions,
): Steps<Choice> {
  const proofs = new Proofs(ranges);
  const uses = new Uses(new Homes(proofs, hasDoubles), compileRoutine);
  const demand = yield* Demand.find(ir, ranges.definitions, uses);
  proofs.isClosed = true;
  return { ir, uses, demand };
}

function* symptomsOf({ ir, uses, demand }: Choice): Steps<Symptoms> {
  const { homes } = uses;
  const { ranges } = uses.proofs;
  const { definitions } = ranges;
  const wide = new Set<Statement>();
  for (const [statement, forms] of demand.requests) {
    if (forms.has('double') || forms.has('long')) wide.add(statement);
    if (isDue()) yield;
  }
  const isSlow = (statement: Statement): boolean => {
    if (statement.kind !== 'op') return false;
    const { op, args, result } = statement;
    if (isNumber(result))
      return (
        wide.has(statement) &&
        !homes.hasOwnBits(result) &&
        (isSigned(ranges.of(result)) || isUnsigned(ranges.of(result)))
      );
    if (op === 'isSmall' || !args.some(isNumber)) return false;
    // These leave the work to the statement that defines their operand.
    const passesOn = op === 'toFloat' || (op === 'wrapToInt' && !homes.wraps(args[0]!));
    return (
      wide.has(statement) ||
      // An index that may be NaN is computed in floats, which hides its neighbours.
      (op === 'toIndex' && homes.isRing(args[0]!) && !homes.hasOwnBits(args[0]!)) ||
      uses.awkwardTests.has(statement) ||
      (passesOn && wide.has(definitions.of(args[0]!)!) && !homes.hasOwnBits(args[0]!))
    );
  };
  const slow = new Set<Statement>();
  yield* visitStatements(ir.body.statements, (statement) => isSlow(statement) && slow.add(statement));
  const carried = new Set<Value>();
  for (const [value, forms] of demand.forms) {
    if (
      definitions.loopOf(value) &&
      (forms.get('double') ?? forms.get('long')) &&
      hasNoFraction(ranges.of(value))
    )
      carried.add(value);
    if (isDue()) yield;
  }
  return { ranges, wide, carried, slow };
}

/** The result is right for all of `launches`, and for any other in which its claims hold. */
export function* narrow(source: KernelIR, launches: Launches, options: NarrowingOptions): Steps<Narrowed> {
  if (!hasNumbers(source)) return { ir: source, claims: [], wide: source, definitions: new Definitions() };
  const ranges = yield* Ranges.find(source, launches);
  const checked = yield* addChecks(source, ranges);
  let choice = yield* choose(
    checked,
    checked === source ? ranges : yield* Ranges.find(checked, launches),
    options,
  );
  const guarded = options.isGuarded ? yield* addGuards(checked, yield* symptomsOf(choice)) : checked;
  if (guarded !== checked) {
    const ir = yield* removeDeadArithmetic(guarded);
    const scalars = ir.scalars.map((_, index) => launches.scalars[index] ?? range(LEAST_BOUND, LEAST_BOUND));
    choice = yield* choose(ir, yield* Ranges.find(ir, { ...launches, scalars }), options);
  }
  const { ir, uses, demand } = choice;
  const built = yield* buildForms(ir, uses, demand);
  return {
    ir: guarded === checked ? yield* removeDeadArithmetic(built) : yield* sinkColdCode(built),
    claims: uses.proofs.claims,
    wide: ir,
    definitions: uses.homes.definitions,
  };
}
