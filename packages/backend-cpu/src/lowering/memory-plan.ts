import {
  forEachStatement,
  hasEffect,
  memoryOf,
  normalize,
  OPS,
  someStatement,
  writtenArrays,
  type ArrayInfo,
  type AtomicOp,
  type KernelIR,
  type Statement,
  type Value,
} from '@lanewise/core/compiler';
import type { GroupStatement, Region, SplitKernel } from './regions.js';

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

export function planMemory(
  ir: KernelIR,
  { arrays, body }: SplitKernel,
  used: ReadonlySet<Value>,
  size: { lanes: number; slots: number },
): MemoryPlan {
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
      if (!isSlot && !isFilledFirst(ir, body, array, info.length)) zeroedPerGroup.push(array);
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

/** Whether the threads of every group write all of a shared array before anything reads it. */
function isFilledFirst(
  ir: KernelIR,
  body: readonly GroupStatement[],
  array: number,
  length: number,
): boolean {
  const first = body.find((statement) => touches([statement], array));
  if (!first) return true;
  // Without a barrier the last group may lack some threads.
  const isWhole = someStatement(ir.body.statements, ({ kind }) => kind === 'barrier');
  if (
    !isWhole ||
    first.kind !== 'region' ||
    ir.arrays[array]!.space !== 'shared' ||
    touches([first], array, true)
  )
    return false;

  const [width, height, depth] = ir.workgroup;
  const threads = Array.from({ length: width * height * depth }, (_, thread) => thread);
  const localIds = [1, width, width * height].map((step, axis) =>
    threads.map((thread) => Math.floor(thread / step) % ir.workgroup[axis]!),
  );
  const known = new Map<Value, readonly number[]>();
  const valuesOf = (value: Value): readonly number[] | undefined =>
    value.kind === 'constant' ? threads.map(() => value.value) : known.get(value);
  const filled = new Set<number>();
  for (const statement of first.body) {
    if (statement.kind === 'builtin' && statement.name === 'localId')
      known.set(statement.result, localIds[statement.axis]!);
    if (
      statement.kind === 'op' &&
      statement.result.type === 'i32' &&
      statement.args.every((arg) => arg.kind === 'constant' || known.has(arg))
    ) {
      const [a, b = a, c = a] = statement.args.map((arg) => valuesOf(arg)!);
      const { evaluate } = OPS[statement.op];
      known.set(
        statement.result,
        threads.map((t) => normalize('i32', evaluate(statement.args[0]!.type, a![t]!, b![t]!, c![t]!))),
      );
    }
    if (statement.kind !== 'store' || statement.array !== array) continue;
    for (const index of valuesOf(statement.args[0]!) ?? [])
      if (index >= 0 && index < length) filled.add(index);
  }
  return filled.size === length;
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
