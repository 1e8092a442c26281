/** Runs the part of a kernel that depends on `localId` alone, for all the threads of a group, at compile time. */
import {
  hasEffect,
  isControl,
  normalize,
  OPS,
  someStatement,
  type Block,
  type Instruction,
  type KernelIR,
  type Loop,
  type Operation,
  type Statement,
  type Value,
  type Variable,
} from '@lanewise/core/compiler';
import { charge, isDue, type Steps } from '@lanewise/core/stepwise';

/** What each thread holds, with x fastest. NaN stands for what only the launch can tell. */
export type Column = readonly number[];

export interface Condition {
  readonly value: Value;
  readonly truth: boolean;
}

/** One time that the group reaches an access to shared memory. */
export interface Visit {
  readonly access: Extract<Instruction, { array: number }>;
  /** Those that may get here. */
  readonly threads: readonly number[];
  /** Of the `if`s around it. */
  readonly conditions: readonly Condition[];
  /** The parameters of the loops around it. */
  readonly counters: readonly Variable[];
  columnOf(value: Value): Column | undefined;
}

/** In operations of one thread: some tens of milliseconds. */
const MAX_WORK = 2 ** 20;

export function localIds({ workgroup }: KernelIR): Column[] {
  const [width, height, depth] = workgroup;
  return [1, width, width * height].map((step, axis) =>
    Array.from(
      { length: width * height * depth },
      (_, thread) => Math.floor(thread / step) % workgroup[axis]!,
    ),
  );
}

function evaluateColumn({ op, args, result }: Operation, [a, b = a, c = a]: readonly Column[]): Column {
  const { evaluate } = OPS[op];
  const settling = result.type !== 'bool' ? NaN : op === 'and' ? 0 : op === 'or' ? 1 : NaN;
  return a!.map((x, thread) => {
    const y = b![thread]!;
    const z = c![thread]!;
    if (x === settling || y === settling) return settling;
    return Number.isNaN(x + y + z) ? NaN : normalize(result.type, evaluate(args[0]!.type, x, y, z));
  });
}

/** Gives nothing if the passes of a loop around an access depend on the launch, or are too many. */
export function* visitSharedAccesses(
  ir: KernelIR,
  statements: readonly Statement[],
): Steps<Visit[] | undefined> {
  const ids = localIds(ir);
  const unknown = ids[0]!.map(() => NaN);
  const visits: Visit[] = [];
  let columns = new Map<Value, Column | undefined>();
  let work = 0;
  const read = (from: typeof columns, value: Value): Column | undefined =>
    value.kind === 'constant' ? unknown.map(() => value.value) : from.get(value);
  const isShared = (one: Statement): one is Visit['access'] =>
    hasEffect(one, 'indexes') && ir.arrays[one.array]!.space === 'shared';

  type Path = Pick<Visit, 'threads' | 'conditions' | 'counters'>;

  function compute(operation: Operation): void {
    const args = operation.args.map((arg) => read(columns, arg));
    const isWhole = [operation.result, ...operation.args].every(
      ({ type }) => type === 'i32' || type === 'bool',
    );
    const isKnown = operation.result.type === 'bool' ? args.some(Boolean) : args.every(Boolean);
    if (!isWhole || !isKnown || operation.op === 'usually') return;
    work += unknown.length;
    charge(unknown.length / 16);
    columns.set(
      operation.result,
      evaluateColumn(
        operation,
        args.map((arg) => arg ?? unknown),
      ),
    );
  }

  /** Gives the threads that reach the end, or nothing on giving up. */
  function* walk(block: Pick<Block, 'statements'>, path: Path): Steps<readonly number[] | undefined> {
    let { threads } = path;
    for (const statement of block.statements) {
      if (isDue()) yield;
      if (work > MAX_WORK) return undefined;
      if (!isControl(statement)) {
        if (statement.kind === 'op') compute(statement);
        if (statement.kind === 'builtin' && statement.name === 'localId')
          columns.set(statement.result, ids[statement.axis]!);
        const seen = columns;
        if (isShared(statement) && threads.length > 0)
          visits.push({ ...path, threads, access: statement, columnOf: (value) => read(seen, value) });
      } else if (statement.kind === 'loop') {
        if (someStatement([statement], isShared) && !(yield* repeat(statement, { ...path, threads })))
          return undefined;
      } else {
        const answers = read(columns, statement.condition) ?? unknown;
        if (statement.kind === 'break') {
          if (threads.some((thread) => Number.isNaN(answers[thread]))) return undefined;
          threads = threads.filter((thread) => answers[thread] === 0);
          if (threads.length === 0) break;
          continue;
        }
        for (const truth of [true, false]) {
          const inner = {
            ...path,
            threads: threads.filter((thread) => answers[thread] !== Number(!truth)),
            conditions: [...path.conditions, { value: statement.condition, truth }],
          };
          if (!(yield* walk(truth ? statement.whenTrue : statement.whenFalse, inner))) return undefined;
        }
      }
    }
    return threads;
  }

  function* repeat({ params, inits, body }: Loop, path: Path): Steps<boolean> {
    const outside = columns;
    const counters = [...path.counters, ...params];
    let threads: readonly number[] | undefined = path.threads;
    for (let next = inits; threads && threads.length > 0; next = body.yields) {
      const values = next.map((value) => read(columns, value));
      // Earlier visits keep the values of their own pass.
      columns = new Map(outside);
      work += unknown.length + outside.size;
      for (const [index, param] of params.entries()) columns.set(param, values[index]);
      threads = yield* walk(body, { ...path, threads, counters });
    }
    columns = outside;
    return threads !== undefined;
  }

  const everyone = [...unknown.keys()];
  return (yield* walk({ statements }, { threads: everyone, conditions: [], counters: [] })) && visits;
}
