/** Where each lane walks a row of its own, the accesses to neighbouring cells are made a block at a time. */
import {
  ELEMENTS,
  int,
  isControl,
  shift,
  someStatement,
  termsKey,
  TRUE,
  valueKey,
  variablesOf,
  type Linear,
  type Value,
  type Variable,
} from '@lanewise/core/compiler';
import { isDue, type Steps } from '@lanewise/core/stepwise';
import { cellsPerBlock, transposeSquares } from './blocks.js';
import type { KernelContext } from './frame.js';
import { lanesOf, type BlockAccess, type VectorStatement } from './program.js';
import { isRecordStride } from './records.js';
import { rewriteLists } from './rewriting.js';

/** An access by all the lanes, which are evenly spaced and in bounds. */
interface Step {
  readonly statement: VectorStatement;
  readonly array: number;
  readonly address: Linear;
  readonly stride: Value;
  readonly lanes: number;
  readonly stored: Value | undefined;
}

function stepOf(statement: VectorStatement): Step | undefined {
  if (statement.kind === 'spaced') {
    const { array, address, lanes, args, result } = statement;
    return { statement, array, address, lanes, stride: args[0]!, stored: result ? undefined : args[1] };
  }
  if (statement.kind !== 'load' && statement.kind !== 'store') return undefined;
  const { array, address, stride, args } = statement;
  if (Math.abs(stride) <= 1 || isRecordStride(stride) || (statement.kind === 'store' && args[1] !== TRUE))
    return undefined;
  const [lanes, stored] =
    statement.kind === 'load' ? [lanesOf(statement.result)] : [statement.lanes, args[0]];
  return { statement, array, address, lanes, stride: int(stride), stored };
}

export function* moveRowsInBlocks(
  context: KernelContext,
  statements: readonly VectorStatement[],
): Steps<readonly VectorStatement[]> {
  if (!someStatement(statements, (one) => stepOf(one) !== undefined)) return statements;
  const { emitter } = context;
  return yield* rewriteLists(statements, function* (list) {
    const walks = yield* findWalks(context, list);
    if (walks.size === 0) return list;
    const rewrite = (): void => {
      for (const statement of list) {
        const walk = walks.get(statement);
        if (walk) walk.take(stepOf(statement)!);
        else emitter.scope.statements.push(statement);
      }
    };
    return emitter.block(rewrite).statements;
  });
}

/** A walk is accesses that differ only in their offset, with no other between them that could meet one. */
function* findWalks(
  context: KernelContext,
  list: readonly VectorStatement[],
): Steps<Map<VectorStatement, Walk>> {
  const { arrays, isWritten } = context.memory;
  const walks: Step[][] = [];
  const open = new Map<string, Step[]>();
  const memoryOf = (array: number): number => {
    const info = arrays[array]!;
    return info.space === 'buffer' ? info.memory : array;
  };
  for (const statement of list) {
    if (isDue()) yield;
    if (isControl(statement) || statement.kind === 'fail') open.clear();
    if (!('array' in statement) || statement.kind === 'prefetch') continue;
    const step = ELEMENTS[arrays[statement.array]!.element].bytes >= 4 ? stepOf(statement) : undefined;
    const key = step && [step.array, termsKey(step.address), valueKey(step.stride), step.lanes].join();
    for (const [other, [first]] of isWritten(statement.array) ? open : [])
      if (other !== key && memoryOf(first!.array) === memoryOf(statement.array)) open.delete(other);
    if (!step || !key) continue;
    if (!open.has(key)) open.set(key, walks[walks.push([]) - 1]!);
    open.get(key)!.push(step);
  }
  return new Map(
    walks.flatMap((steps) => {
      const walk = new Walk(context, steps);
      return walk.hasBlocks ? steps.map(({ statement }) => [statement, walk] as const) : [];
    }),
  );
}

/** The first offset of a whole block, for each offset that lies in one. */
function blocksAmong(offsets: Iterable<number>, size: number): Map<number, number> {
  const all = new Set(offsets);
  const starts = new Map<number, number>();
  for (const start of [...all].toSorted((a, b) => a - b)) {
    const cells = Array.from({ length: size }, (_, cell) => start + cell);
    if (!starts.has(start) && cells.every((cell) => all.has(cell)))
      for (const cell of cells) starts.set(cell, start);
  }
  return starts;
}

class Walk {
  readonly #context: KernelContext;
  readonly #cells: readonly number[];
  /** Of the cells that are read before they are written, and of those that are written. */
  readonly #read: ReadonlyMap<number, number>;
  readonly #written: ReadonlyMap<number, number>;
  /** The last store to each block. */
  readonly #closers = new Map<number, VectorStatement>();
  readonly #held = new Map<number, Value>();

  constructor(context: KernelContext, steps: readonly Step[]) {
    this.#context = context;
    const size = cellsPerBlock(context.memory.arrays[steps[0]!.array]!.element);
    this.#cells = [...Array<undefined>(size).keys()];
    const read = new Set<number>();
    const written = new Set<number>();
    for (const { address, stored } of steps) {
      if (stored) written.add(address.offset);
      else if (!written.has(address.offset)) read.add(address.offset);
    }
    [this.#read, this.#written] = [blocksAmong(read, size), blocksAmong(written, size)];
    for (const { address, stored, statement } of steps)
      if (stored && this.#written.has(address.offset))
        this.#closers.set(this.#written.get(address.offset)!, statement);
  }

  get hasBlocks(): boolean {
    return this.#read.size + this.#written.size > 0;
  }

  take(step: Step): void {
    const { emitter, memory } = this.#context;
    const { statement, array, stride, lanes, stored } = step;
    const { offset } = step.address;
    const start = (stored ? this.#written : this.#read).get(offset);
    const access = (phase: number, ...value: Value[]): Omit<BlockAccess, 'at'> => {
      const address = shift(step.address, start! - offset);
      return {
        kind: 'blocks',
        array,
        lanes,
        phase,
        address,
        args: [stride, ...value, ...variablesOf(address)],
      };
    };
    if (stored) {
      this.#held.set(offset, stored);
      if (start === undefined) return void emitter.scope.statements.push(statement);
      if (this.#closers.get(start) !== statement) return;
      const blocks = transposeSquares(
        emitter,
        this.#cells.map((cell) => this.#held.get(start + cell)!),
        lanes,
      );
      return blocks.forEach((block, phase) => emitter.emit(access(phase, block)));
    }
    const result = (statement as { result: Variable }).result;
    if (!this.#held.has(offset) && start !== undefined) {
      const blocks = this.#cells.map((phase) => {
        const block = emitter.variable(ELEMENTS[memory.arrays[array]!.element].loadsAs, lanes);
        emitter.emit({ ...access(phase), result: block });
        return block;
      });
      transposeSquares(emitter, blocks, lanes).forEach((field, cell) => this.#held.set(start + cell, field));
    }
    const held = this.#held.get(offset);
    if (held) emitter.emit({ kind: 'op', op: 'select', args: [TRUE, held, held], result });
    else emitter.scope.statements.push(statement);
  }
}
