/**
 * Gives each group's work to one thread, which walks the group's threads between its barriers. Lanes then lie across
 * groups: an index into shared memory is the same in all of them, however it leaps from thread to thread.
 */
import {
  Definitions,
  forEachStatement,
  hasEffect,
  int,
  minus,
  type Linear,
  resultsOf,
  type ArrayInfo,
  type Atomic,
  type Axis,
  type Block,
  type Builtin,
  type KernelIR,
  type Statement,
  type Value,
} from '@lanewise/core/compiler';
import { analyzeUniformity, rewrite, type Rewriter, type Steps, type Work } from '@lanewise/core/stepwise';
import { activeRange, type Stretch } from '../lowering/active-range.js';
import { combinerOf } from '../lowering/combiners.js';
import { indexForm } from '../lowering/index-forms.js';
import { splitAtBarriers, type GroupStatement, type Region } from '../lowering/regions.js';

/** In elements: the same cache line, or the next. */
const NEAR = 16;

/** The kernel has barriers, and no local array. The result's groups are of one thread. */
export function* asLoneThreads(written: KernelIR): Steps<KernelIR> {
  const ir = yield* separateWalks(written);
  const split = yield* splitAtBarriers(ir, yield* analyzeUniformity(ir));
  const threads = ir.workgroup[0] * ir.workgroup[1] * ir.workgroup[2];
  const arrays = split.arrays.map((info): ArrayInfo => {
    if (info.space === 'shared') return { ...info, space: 'local' };
    return info.space === 'local' ? { ...info, length: threads } : info;
  });
  const walker = new ThreadWalker(ir, split.arrays, yield* Definitions.find(ir.body.statements));
  const body = { statements: split.body, yields: [] } as Block;
  return yield* rewrite({ ...ir, arrays, body, workgroup: [1, 1, 1] }, (statement, rewriter) =>
    walker.visit(statement, rewriter),
  );
}

/**
 * Adds barriers, so that the threads are walked once for each row of a buffer, and once for each guard. A walk that
 * went down many rows at once, in every lane, would not stay in the cache.
 */
function* separateWalks(ir: KernelIR): Steps<KernelIR> {
  const definitions = yield* Definitions.find(ir.body.statements);
  const statements: Statement[] = [];
  let row: Linear | undefined;
  let afterStore = 0;
  const cutAt = (place: number): void => {
    if (place > 0 && statements[place - 1]!.kind !== 'barrier')
      statements.splice(place, 0, { kind: 'barrier', args: [], at: ir.at });
    afterStore = 0;
  };
  for (const statement of ir.body.statements) {
    const isGuarded = statement.kind === 'if' && statement.results.length === 0;
    const index =
      hasEffect(statement, 'indexes') && ir.arrays[statement.array]!.space === 'buffer'
        ? indexForm(definitions, statement.args[0]!)
        : undefined;
    const distance = row && index && minus(index, row);
    if (isGuarded || (distance && (distance.terms.length > 0 || Math.abs(distance.offset) >= NEAR)))
      cutAt(afterStore);
    row = index ?? row;
    statements.push(statement);
    if (isGuarded) cutAt(statements.length);
    else if (statement.kind === 'store' || statement.kind === 'barrier') afterStore = statements.length;
  }
  return { ...ir, body: { statements, yields: [] } };
}

class ThreadWalker {
  readonly #ir: KernelIR;
  readonly #arrays: readonly ArrayInfo[];
  readonly #definitions: Definitions;
  /** Outside a region, only an axis of one thread is asked for. */
  readonly #localId: Value[] = [int(0), int(0), int(0)];
  /** What the regions so far define. All else in reach is the group's. */
  readonly #threadsOwn = new Set<Value>();
  readonly #differsByGroup: (value: Value) => boolean;

  constructor(ir: KernelIR, arrays: readonly ArrayInfo[], definitions: Definitions) {
    this.#ir = ir;
    this.#arrays = arrays;
    this.#definitions = definitions;
    this.#differsByGroup = definitions.searchFor(
      (value) => {
        const source = definitions.of(value);
        return source !== undefined && (source.kind === 'builtin' || hasEffect(source, 'reads'));
      },
      () => true,
    );
  }

  visit(statement: GroupStatement, rewriter: Rewriter): Work<readonly Value[] | undefined> {
    if (statement.kind === 'region') return this.#region(statement, rewriter);
    if (statement.kind === 'builtin') return this.#id(statement, rewriter);
    if (!hasEffect(statement, 'indexes')) return undefined;
    const { space } = this.#arrays[statement.array]!;
    if (space === 'shared' && statement.kind === 'atomic') return [this.#update(statement, rewriter)];
    if (space !== 'local') return undefined;
    // It holds one value for each thread, across a barrier.
    const op = rewriter.emitter(statement.at);
    const thread = this.#localId.reduceRight((outer, id, axis) =>
      op('add', op('mul', outer, int(this.#ir.workgroup[axis]!)), id),
    );
    return rewriter.instruction(statement, rewriter.values(statement.args).with(0, thread));
  }

  #id(id: Builtin, rewriter: Rewriter): readonly Value[] | undefined {
    const { name, axis, at } = id;
    if (name === 'groupCount') return undefined;
    if (name === 'localId') return [this.#localId[axis]!];
    const group = rewriter.instruction({ ...id, name: 'globalId' });
    const op = rewriter.emitter(at);
    return name === 'groupId'
      ? group
      : [op('add', op('mul', group[0]!, int(this.#ir.workgroup[axis])), this.#localId[axis]!)];
  }

  #update({ op: kind, array, args, result, at }: Atomic, rewriter: Rewriter): Value {
    const op = rewriter.emitter(at);
    const [index, a, b] = rewriter.values(args) as [Value, Value, Value];
    const old = rewriter.define(result.type, { kind: 'load', array, args: [index], at });
    const combiner = combinerOf(kind, this.#arrays[array]!.element);
    const next = combiner
      ? op(combiner, old, a)
      : kind === 'exchange'
        ? a
        : op('select', op('eq', old, a), b, old);
    rewriter.emit({ kind: 'store', array, args: [index, next], at });
    return old;
  }

  *#region(region: Region, rewriter: Rewriter): Steps<Value[]> {
    forEachStatement(region.body, (one) => {
      for (const value of [...resultsOf(one), ...(one.kind === 'loop' ? one.params : [])])
        this.#threadsOwn.add(value);
    });
    if (region.body.length > 0) yield* this.#walk(region, rewriter, 2);
    return [];
  }

  *#walk(region: Region, rewriter: Rewriter, axis: number): Steps {
    if (axis < 0) return yield* rewriter.statements(region.body);
    if (this.#ir.workgroup[axis] === 1) return yield* this.#walk(region, rewriter, axis - 1);
    const { at } = region;
    const op = rewriter.emitter(at);
    const [begin, end] = this.#stretch(region.body, rewriter, axis as Axis);
    const id = (this.#localId[axis] = rewriter.variable('i32'));
    const pass = function* (walker: ThreadWalker): Steps<Value[]> {
      rewriter.emit({ kind: 'break', condition: op('le', end, id), values: [], at });
      yield* walker.#walk(region, rewriter, axis - 1);
      return [op('add', id, int(1))];
    };
    const body = yield* rewriter.nested(() => pass(this));
    rewriter.emit({ kind: 'loop', params: [id], inits: [begin], body, results: [], at });
  }

  /** It is the same for all groups, so that their lanes keep in step. */
  #stretch(statements: readonly Statement[], rewriter: Rewriter, axis: Axis): Stretch {
    return activeRange(
      {
        definitions: this.#definitions,
        op: rewriter.emitter(statements[0]!.at),
        known: (value) =>
          this.#threadsOwn.has(value) || this.#differsByGroup(value) ? undefined : rewriter.value(value),
        compute: (instruction, args) => {
          if (instruction.kind === 'builtin')
            return instruction.name === 'localId' && instruction.axis > axis
              ? this.#localId[instruction.axis]
              : undefined;
          return instruction.kind === 'load' ? undefined : rewriter.instruction(instruction, args)[0];
        },
        offsetOf: (id) => (id.name === 'localId' && id.axis === axis ? int(0) : undefined),
      },
      statements,
      [int(0), int(this.#ir.workgroup[axis])],
    );
  }
}
