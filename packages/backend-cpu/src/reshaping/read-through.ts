/**
 * A shared array that only caches buffers, as a halo tile does, gains nothing on a processor that has caches of its own.
 * Each load of it becomes the computation that the storing thread made, and the barrier goes.
 */
import {
  asLoaded,
  constant,
  containsBarrier,
  Definitions,
  hasEffect,
  int,
  isGuard,
  someStatement,
  TRUE,
  writtenArrays,
  type Axis,
  type Builtin,
  type Emit,
  type Instruction,
  type KernelIR,
  type Statement,
  type Value,
} from '@lanewise/core/compiler';
import { charge, rewrite, type Rewriter, type Steps } from '@lanewise/core/stepwise';
import { boxAround, isInside, planeFitter, type Box, type Point } from './fitting.js';
import { localIds, visitSharedAccesses, type Column, type Visit } from '../lowering/thread-values.js';

/** In statements: for one stored value, and for the whole kernel. */
const MAX_REPLAY = 96;
const MAX_GROWTH = 6000;
/** These keep an index affine if their operands are. Any other is better fitted as a whole. */
const PLAIN_OPS: ReadonlySet<string> = new Set(['add', 'sub', 'mul', 'min', 'max']);

/** One thread at one visit. */
interface Turn {
  readonly visit: Visit;
  readonly thread: number;
}

/** The readers that one store serves. Each is at a point whose coordinates are its local ids and loop counters. */
interface Source {
  readonly points: readonly Point[];
  readonly writers: readonly Turn[];
}

/** Gives nothing unless the kernel fills its shared arrays, meets once, and then only reads them. */
export function* readThrough(ir: KernelIR): Steps<KernelIR | undefined> {
  const { statements } = ir.body;
  const meeting = statements.findIndex(({ kind }) => kind === 'barrier');
  const before = statements.slice(0, meeting);
  const after = statements.slice(meeting + 1);
  const written = writtenArrays(ir);
  const isShared = (one: Statement): one is Visit['access'] =>
    hasEffect(one, 'indexes') && ir.arrays[one.array]!.space === 'shared';
  const mattersToOthers = (one: Statement): boolean => {
    if (!hasEffect(one, 'indexes')) return false;
    const { space } = ir.arrays[one.array]!;
    return space === 'shared' ? one.kind !== 'store' : space === 'buffer' && written.has(one.array);
  };
  if (meeting < 0 || containsBarrier([...before, ...after]) || someStatement(before, mattersToOthers))
    return undefined;
  if (someStatement(after, (one) => isShared(one) && one.kind !== 'load')) return undefined;

  const visits = yield* visitSharedAccesses(ir, statements);
  const stores = visits && writersOfElements(ir, visits);
  if (!stores) return undefined;
  const replayer = new Replayer(ir, yield* Definitions.find(statements), written);
  // A loop that has been followed to its end may go, though others are kept in case they never end.
  const onlyFills = (one: Statement): boolean =>
    one.kind === 'loop' &&
    one.results.length === 0 &&
    someStatement([one], (inner) => inner.kind === 'store' && isShared(inner)) &&
    !someStatement([one], (inner) => 'args' in inner && !hasEffect(inner, 'removable') && !isShared(inner));
  const changed = yield* rewrite(ir, (statement, rewriter) => {
    if (onlyFills(statement)) return [];
    if (statement.kind !== 'barrier' && !isShared(statement)) return undefined;
    if (statement.kind !== 'load') return [];
    const readers = visits.filter(({ access }) => access === statement).flatMap(turnsOf);
    const own = [...stores].flatMap(([{ array }, writers]) => (array === statement.array ? writers : []));
    return [replayer.load(rewriter, readers, own) ?? constant(statement.result.type, 0)];
  });
  return replayer.hasFailed ? undefined : changed;
}

function turnsOf(visit: Visit): Turn[] {
  return visit.threads.map((thread) => ({ visit, thread }));
}

function indicesOf(turns: readonly Turn[]): number[] {
  return valuesAt(turns, turns[0]!.visit.access.args[0]!);
}

function valuesAt(turns: readonly Turn[], value: Value): number[] {
  if (value.kind === 'constant') return turns.map(() => value.value);
  let last: Visit | undefined;
  let column: Column | undefined;
  return turns.map(({ visit, thread }) => {
    if (visit !== last) column = (last = visit).columnOf(value);
    return column?.[thread] ?? NaN;
  });
}

/** For each store in program order, who writes each element. Gives nothing unless that is one known thread. */
function writersOfElements(
  ir: KernelIR,
  visits: readonly Visit[],
): Map<Visit['access'], Map<number, Turn>> | undefined {
  const stores = new Map<Visit['access'], Map<number, Turn>>();
  /** The store that last wrote each element. Inside a loop, that order may differ from the program's. */
  const latest = new Map<string, number>();
  for (const visit of visits.filter(({ access }) => access.kind === 'store')) {
    const { access } = visit;
    const writers = stores.get(access) ?? stores.set(access, new Map()).get(access)!;
    const turns = turnsOf(visit);
    const info = ir.arrays[access.array]!;
    const order = [...stores.keys()].indexOf(access);
    for (const [at, index] of indicesOf(turns).entries()) {
      if (!('length' in info) || index < 0 || index >= info.length) continue;
      const key = `${access.array} ${index}`;
      if (Number.isNaN(index) || (latest.get(key) ?? -1) >= order) return undefined;
      writers.set(index, turns[at]!);
      latest.set(key, order);
    }
  }
  return stores;
}

class Replayer {
  hasFailed = false;
  readonly #ir: KernelIR;
  readonly #definitions: Definitions;
  readonly #written: ReadonlySet<number>;
  readonly #ids: readonly Column[];
  #growth = 0;

  constructor(ir: KernelIR, definitions: Definitions, written: ReadonlySet<number>) {
    this.#ir = ir;
    this.#definitions = definitions;
    this.#written = written;
    this.#ids = localIds(ir);
  }

  /** What one load finds. It gives nothing for a load that no thread reaches, or after a failure. */
  load(
    rewriter: Rewriter,
    readers: readonly Turn[],
    stores: readonly Map<number, Turn>[],
  ): Value | undefined {
    if (this.hasFailed || readers.length === 0) return undefined;
    charge(readers.length);
    const { access, counters: all } = readers[0]!.visit;
    const op = rewriter.emitter(access.at);
    const counters = all.filter((one) => one.type === 'i32' && !valuesAt(readers, one).includes(NaN));
    const columns = counters.map((counter) => valuesAt(readers, counter));
    const axes = [...this.#ids.map((ids) => readers.map(({ thread }) => ids[thread]!)), ...columns];
    const points = readers.map((_, row) => axes.map((axis) => axis[row]!));
    const builtin = (name: Builtin['name'], axis: Axis): Value =>
      rewriter.define('i32', { kind: 'builtin', name, axis, args: [], at: access.at });
    const coordinates = [
      ...([0, 1, 2] as const).map((axis) => builtin('localId', axis)),
      ...rewriter.values(counters),
    ];

    const indices = indicesOf(readers);
    const whole = boxAround(points);
    const unserved = new Set(points);
    const zero = constant(access.result!.type, 0);
    const choices: { isServed: Value; isStored: Value; value: Value; isFresh: boolean }[] = [];
    for (const writers of stores) {
      const served = points.filter((_, row) => writers.has(indices[row]!));
      if (served.length === 0) continue;
      const box = boxAround(served);
      const source = { points: served, writers: indices.flatMap((index) => writers.get(index) ?? []) };
      const isBox = points.filter((point) => isInside(box, point)).length === served.length;
      const replayed = isBox ? this.#replay(rewriter, source, coordinates, builtin) : undefined;
      if (!replayed) return this.#fail();
      const isFresh = served.filter((point) => unserved.delete(point)).length === served.length;
      choices.push({ ...replayed, isServed: insideTest(op, box, whole, coordinates), isFresh });
    }
    if (indices.includes(NaN) || this.#growth > MAX_GROWTH) return this.#fail();
    // Where the stores share out the readers, the first needs no test, and equal ones merge when they are lowered.
    const isPartition = unserved.size === 0 && choices.every(({ isFresh }) => isFresh);
    return choices.reduce((earlier: Value, { isServed, isStored, value, isFresh }, order) => {
      const own = op('select', isStored, value, isFresh ? zero : earlier);
      return order === 0 && isPartition ? own : op('select', isServed, own, earlier);
    }, zero);
  }

  #fail(): undefined {
    this.hasFailed = true;
  }

  /** Writes what the storing thread computed, in terms of the reader's coordinates. Its loads are made come what may. */
  #replay(
    rewriter: Rewriter,
    { points, writers }: Source,
    coordinates: readonly Value[],
    builtin: (name: Builtin['name'], axis: Axis) => Value,
  ): { isStored: Value; value: Value } | undefined {
    const { access, conditions } = writers[0]!.visit;
    const op = rewriter.emitter(access.at);
    const copies = new Map<Value, Value | undefined>();

    const fitPlane = planeFitter(points);
    const fitted = (values: readonly number[], ownAxis?: Axis): Value | undefined => {
      const plane = fitPlane(values, (axis) => Number(axis === ownAxis));
      return plane?.slopes.reduce(
        (sum: Value, slope, axis) =>
          slope === 0 ? sum : op('add', op('mul', coordinates[axis]!, int(slope)), sum),
        int(plane.offset),
      );
    };
    const writersId = (axis: Axis): Value | undefined =>
      fitted(
        writers.map(({ thread }) => this.#ids[axis]![thread]!),
        axis,
      );

    const recomputed = (value: Value): Value | undefined => {
      const definition = this.#definitions.of(value)!;
      if (definition.kind === 'builtin' && definition.name === 'localId') return writersId(definition.axis);
      if (definition.kind === 'builtin' && definition.name === 'globalId') {
        const { axis } = definition;
        const id = writersId(axis);
        const size = int(this.#ir.workgroup[axis]);
        return id && op('add', op('mul', builtin('groupId', axis), size), id);
      }
      if (definition.kind === 'if' && !isGuard(this.#definitions.of, definition)) {
        const args = copyAll([definition.condition, ...this.#definitions.incoming(value)!]);
        return args && op('select', ...args);
      }
      const isFixed =
        hasEffect(definition, 'pure') || (definition.kind === 'load' && !this.#written.has(definition.array));
      const args = isFixed ? copyAll((definition as Instruction).args) : undefined;
      return args && rewriter.instruction(definition as Instruction, args)[0];
    };

    const copy = (value: Value): Value | undefined => {
      if (value.kind === 'constant') return value;
      if (copies.has(value) || copies.size > MAX_REPLAY) return copies.get(value);
      copies.set(value, undefined);
      const known = valuesAt(writers, value);
      const definition = this.#definitions.of(value)!;
      const whole = (): Value | undefined => (value.type === 'i32' ? fitted(known) : undefined);
      let made: Value | undefined;
      if (known.includes(NaN)) made = recomputed(value);
      else if (value.type === 'bool' && known.every((one) => one === known[0]))
        made = constant('bool', known[0]!);
      else if (definition.kind === 'builtin' || (definition.kind === 'op' && PLAIN_OPS.has(definition.op)))
        made = recomputed(value) ?? whole();
      else made = whole() ?? recomputed(value);
      return copies.set(value, made).get(value);
    };
    const copyAll = (values: readonly Value[]): Value[] | undefined => {
      const made = values.flatMap((value) => copy(value) ?? []);
      return made.length === values.length ? made : undefined;
    };

    const [value, ...answers] = copyAll([access.args[1]!, ...conditions.map((one) => one.value)]) ?? [];
    this.#growth += copies.size;
    return (
      value && {
        value: asLoaded(op, this.#ir.arrays[access.array]!.element, value),
        isStored: answers.reduce(
          (all: Value, answer, at) => op('and', all, conditions[at]!.truth ? answer : op('not', answer)),
          TRUE,
        ),
      }
    );
  }
}

/** For a point that is known to be in `whole`. */
function insideTest(op: Emit, box: Box, whole: Box, coordinates: readonly Value[]): Value {
  return box
    .flatMap(([low, high], axis) => [
      ...(low > whole[axis]![0] ? [op('le', int(low), coordinates[axis]!)] : []),
      ...(high < whole[axis]![1] ? [op('le', coordinates[axis]!, int(high))] : []),
    ])
    .reduce((all: Value, test) => op('and', all, test), TRUE);
}
