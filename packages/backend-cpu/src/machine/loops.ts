/**
 * Writes loops. One that starts with a short test becomes that test, and then a loop that ends with it. A pass then
 * takes one jump, and what is lifted out costs nothing when there is no pass.
 */
import {
  constant,
  INT_MAX,
  isConstant,
  isControl,
  range,
  type Break,
  type Loop,
  type Value,
  type Variable,
} from '@lanewise/core/compiler';
import { toSteps, type Steps } from '@lanewise/core/stepwise';
import type { OpenLoop } from '../block-writer.js';
import {
  lanesOf,
  type VectorBlock,
  type VectorInstruction,
  type VectorProgram,
  type VectorStatement,
} from '../lowering/program.js';
import type { KnownCells } from './known-cells.js';
import type { MachineInstruction } from './program.js';
import type { Registers } from './registers.js';
import type { Sums } from './sums.js';

export interface Exits {
  readonly loop: OpenLoop<MachineInstruction>;
  readonly results: readonly Variable[];
}

export interface LoopSite {
  readonly program: VectorProgram;
  readonly registers: Registers;
  readonly sums: Sums;
  readonly known: KnownCells;
  /** Gives the registers of what the block yields to `targets`. */
  readonly block: (block: VectorBlock, targets: readonly Variable[], exits?: Exits) => Steps<Value[]>;
  /** How many more loops of one pass may be written out inside one another. */
  room: number;
}

/** Each may leave a second copy of its body, for a second pass that the ranges here cannot rule out. */
export const MAX_NESTED_SINGLES = 6;

type VectorLoop = Loop<VectorInstruction>;

/** In statements: the longest test that is written twice, and the most that a loop may come to when it is written out. */
const [MAX_TEST, MAX_WRITTEN_OUT] = [8, 64];

function isScalarWork(statement: VectorStatement): boolean {
  if (statement.kind !== 'op' && statement.kind !== 'likely' && statement.kind !== 'input') return false;
  return lanesOf(statement.result) === 1;
}

/** Gives the registers of the loop's results. */
export function* writeLoop(site: LoopSite, loop: VectorLoop): Steps<readonly Value[]> {
  const { program, registers, block } = site;
  const { params, inits, body, results } = loop;
  const w = registers.writer;
  const cut = body.statements.findIndex((statement) => !isScalarWork(statement));
  const [head, exit, rest] = [
    body.statements.slice(0, cut),
    body.statements[cut],
    body.statements.slice(cut + 1),
  ];
  const [starts, pass] = [registers.carried(inits, params), { statements: rest, yields: body.yields }];
  if (!w.target.lifts || exit?.kind !== 'break' || cut > MAX_TEST || rest.length === 0)
    return yield* repeat(site, loop, starts, (exits) => block(body, params, exits));

  const test = function* (given: readonly Value[]): Steps<readonly [stops: Value, results: Value[]]> {
    registers.define(params, given);
    const leaving = yield* block({ statements: head, yields: exit.values }, results);
    return [registers.part(exit.condition), leaving];
  };
  const run = (values: readonly Value[]): Steps<readonly Value[]> =>
    repeat(site, loop, values, function* (exits) {
      yield* block({ statements: head, yields: [] }, []);
      noteBounds(site, loop, exit, exits.loop);
      const next = yield* block(pass, params, exits);
      exits.loop.advance();
      exits.loop.exit(...(yield* test(next)));
      return next;
    });

  const passes = program.passes.get(params[0]!) ?? Infinity;
  const isSingle = passes === 1 && site.room > 0 && !rest.some(({ kind }) => kind === 'break');
  const isShort = passes * rest.length <= MAX_WRITTEN_OUT && !rest.some(isControl);
  const isSeldom = head.some(
    (statement) => statement.kind === 'likely' && statement.result === exit.condition,
  );
  function* from(values: readonly Value[], done: number): Steps<readonly Value[]> {
    const [stops, leaving] = yield* test(values);
    const isWrittenOut = done < passes && (isSingle || (isShort && isConstant(stops, 0)));
    const go = function* (): Steps<readonly Value[]> {
      if (!isWrittenOut) return yield* withRoom(site, done > 0 ? 0 : site.room, run(values));
      return yield* from(yield* withRoom(site, site.room - 1, block(pass, params)), done + 1);
    };
    const skip = (): Value[] => leaving;
    const goes = w.op('not', stops);
    return yield* toSteps(
      isSeldom ? w.branch(stops, skip, go) : w.branch(isSingle ? goes : w.likely(goes), go, skip),
    );
  }
  return yield* from(starts, 0);
}

function* withRoom<T>(site: LoopSite, room: number, steps: Steps<T>): Steps<T> {
  const outer = site.room;
  site.room = room;
  const outcome = yield* steps;
  site.room = outer;
  return outcome;
}

function* repeat(
  site: LoopSite,
  old: VectorLoop,
  starts: readonly Value[],
  pass: (exits: Exits) => Steps<readonly Value[]>,
): Steps<readonly Value[]> {
  const { program, registers, known } = site;
  const { params, results } = old;
  const w = registers.writer;
  const values = yield* w.loop(starts, function* (loop) {
    registers.define(params, loop.params);
    if (params.some((param) => program.brief.has(param))) w.markBrief(loop);
    noteCounters(site, old, loop, starts);
    known.enter(old, loop);
    const next = yield* pass({ loop, results });
    known.leave();
    return next;
  });
  // A loop with no exit gives nothing, and nothing after it runs.
  const zeros = results.map(({ type }) => constant(type, 0));
  return values.length > 0 ? values : registers.carried(zeros, results);
}

function noteCounters(
  { program, registers, sums }: LoopSite,
  { params, body }: VectorLoop,
  loop: OpenLoop<MachineInstruction>,
  starts: readonly Value[],
): void {
  if (params[0] === program.item.counter) registers.writer.narrow(loop.params[0]!, range(0, INT_MAX));
  for (const statement of body.statements) {
    if (statement.kind !== 'op' || statement.op !== 'add' || statement.args[1]!.kind !== 'constant') continue;
    const index = params.indexOf(statement.args[0] as Variable);
    if (index < 0 || body.yields[index] !== statement.result) continue;
    const counter = registers.part(params[index]!);
    const first = starts[loop.params.indexOf(counter as Variable)]!;
    sums.counters.set(counter, { loop, first, steps: [statement.args[1]!] });
  }
}

/** A counter that rises to a limit, and cannot wrap on the way, is never below its start. */
function noteBounds(
  { registers, sums }: LoopSite,
  { body }: VectorLoop,
  exit: Break,
  loop: OpenLoop<MachineInstruction>,
): void {
  const w = registers.writer;
  const test = body.statements.find(
    (statement) => !isControl(statement) && statement.result === exit.condition,
  );
  if (test?.kind !== 'op' || test.op !== 'le' || test.args[0]!.type !== 'i32') return;
  const [end, counter] = test.args.map((arg) => registers.part(arg)) as [Value, Value];
  const { loop: owner, first, steps: [step] = [] } = sums.counters.get(counter) ?? {};
  const last = w.range(end).high - 1;
  if (owner === loop && step?.kind === 'constant' && step.value > 0 && last + step.value <= INT_MAX)
    w.narrow(counter, range(Math.min(last, w.range(first!).low), last));
}
