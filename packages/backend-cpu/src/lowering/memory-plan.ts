import {
  forEachStatement,
  hasEffect,
  memoryOf,
  usesBarriers,
  someStatement,
  writtenArrays,
  type ArrayInfo,
  type AtomicOp,
  type KernelIR,
  type Range,
  type Statement,
  type Value,
} from '@lanewise/core/compiler';
import type { Steps } from '@lanewise/core/stepwise';
import { loadedRange } from './loaded-range.js';
import type { GroupStatement, Region, SplitKernel } from './regions.js';
import { visitSharedAccesses, type Visit } from './thread-values.js';

export interface LocalLayout {
  /** As one thread sees it. */
  readonly length: number;
  /** The distance from one element of a thread to its next. If it does not persist, this is the most lanes. */
  readonly pitch: number;
  /** Whether each thread of the group needs its own, or only each lane. */
  readonly persists: boolean;
}

/** Where the arrays lie while one core runs an item. */
export interface MemoryPlan {
  readonly arrays: readonly ArrayInfo[];
  /** For each array, that of an integer loaded from it. */
  readonly ranges: readonly Range[];
  readonly locals: ReadonlyMap<number, LocalLayout>;
  /** To be zeroed before each group. */
  readonly zeroedPerGroup: readonly number[];
  /** To be zeroed before each vector of a region. */
  readonly zeroedPerVector: ReadonlyMap<Region, readonly number[]>;
  readonly combinable: ReadonlyMap<number, AtomicOp>;
  /** Whether a thread may run a second time, and nothing will show. */
  readonly isRepeatable: boolean;
  isWritten(array: number): boolean;
}

/** Keeps the rows of a local array, whose pitch would be a power of two, out of each other's cache sets. */
const ROW_PADDING = 16;

export function* planMemory(
  ir: KernelIR,
  { arrays, body }: SplitKernel,
  used: ReadonlySet<Value>,
  size: { lanes: number; slots: number },
): Steps<MemoryPlan> {
  const filled = yield* filledFirst(ir, { arrays, body });
  const users = regionsUsing(body);
  const locals = new Map<number, LocalLayout>();
  const zeroedPerGroup: number[] = [];
  const zeroedPerVector = new Map<Region, number[]>();
  const placed = arrays.map((info, array): ArrayInfo => {
    if (info.space === 'buffer' || info.space === 'table') return info;
    const regions = [...(users.get(array) ?? [])];
    const isSlot = array >= ir.arrays.length;
    const only = regions.length === 1 && !isSlot && body.includes(regions[0]!) ? regions[0] : undefined;
    if (info.space === 'shared' || !only) {
      if (!isSlot && !filled.has(array)) zeroedPerGroup.push(array);
    } else {
      zeroedPerVector.set(only, [...(zeroedPerVector.get(only) ?? []), array]);
    }
    if (info.space === 'shared') return info;
    const pitch = only ? size.lanes : size.slots + (info.length > 1 ? ROW_PADDING : 0);
    locals.set(array, { length: info.length, pitch, persists: !only });
    return { ...info, length: info.length * pitch };
  });
  const written = writtenArrays(ir);
  const isWritten = (array: number): boolean => array >= ir.arrays.length || written.has(array);
  return {
    arrays: placed,
    ranges: placed.map(loadedRange),
    locals,
    zeroedPerGroup,
    zeroedPerVector,
    combinable: findCombinable(ir, used),
    isRepeatable: !someStatement(
      ir.body.statements,
      (one) => hasEffect(one, 'reads') && ir.arrays[one.array]!.space === 'buffer' && written.has(one.array),
    ),
    isWritten,
  };
}

function regionsUsing(body: readonly GroupStatement[]): Map<number, Set<Region>> {
  const users = new Map<number, Set<Region>>();
  forEachStatement(body, (region) => {
    if (region.kind !== 'region') return;
    forEachStatement(region.body, (statement) => {
      if ('array' in statement)
        users.set(statement.array, (users.get(statement.array) ?? new Set<Region>()).add(region));
    });
  });
  return users;
}

function touches(statements: readonly GroupStatement[], array: number, reading = false): boolean {
  return someStatement(statements, (statement) =>
    statement.kind === 'region'
      ? touches(statement.body, array, reading)
      : 'array' in statement && statement.array === array && !(reading && statement.kind === 'store'),
  );
}

/** The shared arrays of which the threads of every group write all, before anything reads them. */
function* filledFirst(ir: KernelIR, { arrays, body }: SplitKernel): Steps<Set<number>> {
  const filled = new Set<number>();
  const visitsIn = new Map<Region, readonly Visit[] | undefined>();
  for (const [array, info] of ir.arrays.entries()) {
    if (info.space !== 'shared' && info.space !== 'local') continue;
    const first = body.find((statement) => touches([statement], array));
    if (!first) filled.add(array);
    // Without a barrier the last group may lack some threads.
    if (
      first?.kind !== 'region' ||
      info.space !== 'shared' ||
      !usesBarriers(ir) ||
      touches([first], array, true)
    )
      continue;
    if (!visitsIn.has(first)) visitsIn.set(first, yield* visitSharedAccesses({ ...ir, arrays }, first.body));
    const cells = (visitsIn.get(first) ?? []).flatMap((visit) => {
      const indices = visit.access.array === array ? visit.columnOf(visit.access.args[0]!) : undefined;
      const answers = visit.conditions.map(({ value }) => visit.columnOf(value));
      const isSure = (thread: number): boolean =>
        answers.every((column) => column && !Number.isNaN(column[thread]));
      return indices ? visit.threads.filter(isSure).map((thread) => indices[thread]!) : [];
    });
    if (new Set(cells.filter((cell) => cell >= 0 && cell < info.length)).size === info.length)
      filled.add(array);
  }
  return filled;
}

function findCombinable(ir: KernelIR, used: ReadonlySet<Value>): Map<number, AtomicOp> {
  const accesses = new Map<number, Statement[]>();
  forEachStatement(ir.body.statements, (statement) => {
    if (!hasEffect(statement, 'indexes')) return;
    const memory = memoryOf(ir, statement.array);
    if (!accesses.has(memory)) accesses.set(memory, []);
    accesses.get(memory)!.push(statement);
  });
  const combinable = new Map<number, AtomicOp>();
  for (const [memory, statements] of accesses) {
    const first = statements[0]!;
    if (first.kind !== 'atomic' || ir.arrays[memory]!.space !== 'buffer') continue;
    const op = totalledAs(first.op);
    const agrees = (other: Statement): boolean =>
      other.kind === 'atomic' &&
      other.array === memory &&
      totalledAs(other.op) === op &&
      !used.has(other.result);
    if (op && statements.every(agrees)) combinable.set(memory, op);
  }
  return combinable;
}

/** How a private total joins the real element. */
function totalledAs(op: AtomicOp): AtomicOp | undefined {
  if (op === 'exchange' || op === 'compareExchange') return undefined;
  return op === 'sub' ? 'add' : op;
}
