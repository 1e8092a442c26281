/** Finds the loops of one thread whose passes can lie in the lanes of a vector, and give the very same results. */
import {
  ELEMENTS,
  forEachStatement,
  forEachUse,
  hasEffect,
  memoryOf,
  operandsOf,
  termsKey,
  type Definitions,
  type KernelIR,
  type Loop,
  type Operation,
  type OpName,
  type Statement,
  type Uniformity,
  type Value,
  type Variable,
} from '@lanewise/core/compiler';
import { SLOW_OPS } from './cost.js';
import { countedLoops, type CountedLoop } from './counted-loops.js';
import { indexForm } from './index-forms.js';

export interface Spread extends CountedLoop {
  /** For a parameter that is a total, the operation that gathers it. */
  readonly folds: readonly (OpName | undefined)[];
  /** What follows from the other parameters, such as a sum of floats. It runs for one pass after another. */
  readonly inTurn: readonly Operation[];
  /** The rest of a pass. */
  readonly apart: readonly Statement[];
}

/** Neither order nor grouping changes what these give. A sum of floats is not among them. */
const FOLDS: ReadonlySet<OpName> = new Set(['add', 'min', 'max', 'minU', 'maxU', 'and', 'or', 'xor']);

/** In statements. With less work, a processor does it all while it waits for what runs in turn. */
const [LEAST_WORK, LEAST_WORK_FOR_EACH, SLOW_WEIGHT] = [10, 3, 8];

/** Threads that make the same passes are better off side by side, unless each group has only one. */
export function spreadableLoops(
  ir: KernelIR,
  definitions: Definitions,
  uniformity: Uniformity,
): Map<Statement, Spread> {
  const isSerial = ir.workgroup.every((size) => size === 1);
  return new Map(
    countedLoops(definitions, true).flatMap(([loop, counted]) => {
      const { step, test, counter } = counted;
      if (step !== 1 || (uniformity.isUniform(test.result) && !isSerial)) return [];
      if (!walksMemory(ir, definitions, loop, counted)) return [];
      const folds = loop.params.map((param, place) =>
        place === counter ? undefined : foldOf(loop, counted, param),
      );
      const ordered = loop.params.filter((_, place) => place !== counter && !folds[place]);
      const parts = divide([test, ...counted.rest], ordered);
      return parts ? [[loop, { ...counted, ...parts, folds }] as const] : [];
    }),
  );
}

/** Gives nothing unless only operations follow from `ordered`, and the rest is most of the work. */
function divide(
  pass: readonly Statement[],
  ordered: readonly Value[],
): Pick<Spread, 'inTurn' | 'apart'> | undefined {
  const waiting = new Set(ordered);
  const [inTurn, apart]: [Operation[], Statement[]] = [[], []];
  for (const one of pass) {
    let waits = false;
    forEachUse([one], (value) => (waits ||= waiting.has(value)));
    if (!waits) apart.push(one);
    else if (one.kind !== 'op') return undefined;
    else waiting.add(inTurn[inTurn.push(one) - 1]!.result);
  }
  const work = apart.reduce((sum, one) => sum + (one.kind === 'op' && SLOW_OPS[one.op] ? SLOW_WEIGHT : 1), 0);
  return ordered.length === 0 || work >= LEAST_WORK + LEAST_WORK_FOR_EACH * inTurn.length
    ? { inTurn, apart }
    : undefined;
}

/** Whether each access is to one element, or goes on by one in each pass, and no pass touches what another writes. */
function walksMemory(
  ir: KernelIR,
  definitions: Definitions,
  loop: Loop,
  { rest, counter }: CountedLoop,
): boolean {
  const places = new Map<number, Set<string>>();
  const written = new Set<number>();
  let isPlain = true;
  let walks = false;
  forEachStatement(rest, (one) => {
    if (one.kind === 'if' || hasEffect(one, 'pure')) return;
    if ((one.kind !== 'load' && one.kind !== 'store') || ir.arrays[one.array]!.space === 'local')
      return void (isPlain = false);
    const index = indexForm(definitions, one.args[0]!);
    const [moving, other] = index.terms.filter(([term]) => !definitions.isBefore(term, loop));
    const isWalk = moving?.[0] === loop.params[counter] && Math.abs(moving![1]) === 1 && !other;
    isPlain &&= isWalk || (!moving && one.kind === 'load');
    walks ||= isWalk;
    const memory = memoryOf(ir, one.array);
    // In views whose elements differ in size, one index means different bytes.
    const place = `${termsKey(index)} ${index.offset | 0} ${ELEMENTS[ir.arrays[one.array]!.element].bytes}`;
    places.set(memory, (places.get(memory) ?? new Set<string>()).add(place));
    if (one.kind === 'store') written.add(memory);
  });
  return isPlain && walks && [...written].every((memory) => places.get(memory)!.size === 1);
}

/** The one operation by which a pass joins other values to the parameter, if nothing else reads it. */
function foldOf(loop: Loop, { test, rest }: CountedLoop, param: Variable): OpName | undefined {
  const totals = new Set<Value>([param]);
  const isTotal = (value: Value): boolean => totals.has(value);
  const ops = new Set<OpName>();
  const choose = (result: Variable, choices: readonly Value[]): boolean => {
    if (choices.every(isTotal)) totals.add(result);
    return choices.every(isTotal) || !choices.some(isTotal);
  };
  const keepsTotal = (one: Statement): boolean => {
    if (one.kind === 'if') {
      const arms = [one.whenTrue, one.whenFalse];
      return (
        !isTotal(one.condition) &&
        arms.every(({ statements }) => statements.every(keepsTotal)) &&
        one.results.every((result, place) =>
          choose(
            result,
            arms.map(({ yields }) => yields[place]!),
          ),
        )
      );
    }
    if (one.kind !== 'op' || !one.args.some(isTotal)) return !operandsOf(one).some(isTotal);
    const { op, args, result } = one;
    if (op === 'select') return !isTotal(args[0]!) && choose(result, args.slice(1));
    const fold = op === 'sub' && isTotal(args[0]!) ? 'add' : op;
    ops.add(fold);
    totals.add(result);
    return (
      FOLDS.has(fold) && !args.every(isTotal) && (result.type === 'i32' || (fold !== 'add' && fold !== 'xor'))
    );
  };
  const isFolded =
    [test, ...rest].every(keepsTotal) &&
    loop.body.yields.every((next, place) => isTotal(next) === (loop.params[place] === param));
  return isFolded && ops.size === 1 ? [...ops][0] : undefined;
}
