/** Finds the loops of one thread whose passes can lie in the lanes of a vector, and give the very same results. */
import {
  forEachStatement,
  hasEffect,
  memoryOf,
  operandsOf,
  termsKey,
  type Definitions,
  type KernelIR,
  type Loop,
  type OpName,
  type Statement,
  type Uniformity,
  type Value,
  type Variable,
} from '@lanewise/core/compiler';
import { countedLoops, type CountedLoop } from './counted-loops.js';
import { indexForm } from './index-forms.js';

export interface Spread extends CountedLoop {
  /** For each parameter but the counter, the operation that gathers it. */
  readonly folds: readonly (OpName | undefined)[];
}

/** Neither order nor grouping changes what these give. A sum of floats is not among them. */
const FOLDS: ReadonlySet<OpName> = new Set(['add', 'min', 'max', 'minU', 'maxU', 'and', 'or', 'xor']);

/** Threads that make the same passes are better off side by side, unless each group has only one. */
export function spreadableLoops(
  ir: KernelIR,
  definitions: Definitions,
  uniformity: Uniformity,
): Map<Statement, Spread> {
  const isSerial = ir.workgroup.every((size) => size === 1);
  return new Map(
    countedLoops(definitions).flatMap(([loop, counted]) => {
      const { step, test, counter } = counted;
      if (step !== 1 || (uniformity.isUniform(test.result) && !isSerial)) return [];
      if (!walksMemory(ir, definitions, loop, counted)) return [];
      const folds = loop.params.map((param, place) =>
        place === counter ? undefined : foldOf(loop, counted, param),
      );
      return folds.every((fold, place) => fold || place === counter)
        ? [[loop, { ...counted, folds }] as const]
        : [];
    }),
  );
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
  let [isPlain, walks] = [true, false];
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
    places.set(
      memory,
      (places.get(memory) ?? new Set<string>()).add(`${termsKey(index)} ${index.offset | 0}`),
    );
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
