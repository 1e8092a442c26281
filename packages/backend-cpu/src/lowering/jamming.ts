/**
 * Gives one thread the work of several that lie above one another. What they have in common is then loaded once: the
 * rows that a stencil's windows share, or a column of a matrix product.
 */
import {
  blocksOf,
  Definitions,
  ELEMENTS,
  exitsOf,
  forEachUse,
  hasEffect,
  int,
  isControl,
  isGuard,
  resultsOf,
  someStatement,
  type Axis,
  type Block,
  type Break,
  type Builtin,
  type If,
  type KernelIR,
  type Loop,
  type Statement,
  type Value,
  type Variable,
} from '@lanewise/core/compiler';
import { andThen, Rewriter, tidy, type Steps } from '@lanewise/core/stepwise';
import { sizeOf } from './expectations.js';
import { indexForm } from './index-forms.js';
import { variationAlong } from './variation.js';

export interface Jam {
  /** Its thread does the work of `rows` threads, from its own id on. They must all exist. */
  readonly ir: KernelIR;
  readonly rows: number;
}

/** With two vectors in a row, their running sums fill half of 16 registers. */
const ROWS = 4;
/** A transposed row is then a whole cache line. */
const TURNED_ROWS = 16;
/** In statements of the result. */
const MAX_SIZE = 800;
/** Of the loads that the rows would make apart, at most this share may be left. */
const MAX_LOADS_LEFT = 0.6;
/** With fewer, sharing them repays neither the edges nor the time to compile. */
const LEAST_LOADS = 8;
const LOOP_WEIGHT = 16;

/** Those that are vectors on the usual path, where one in a loop counts for many. */
function vectorLoads(ir: KernelIR, definitions: Definitions, varies: (value: Value) => boolean): number {
  const count = ({ statements }: Block): number =>
    statements.reduce((sum, one) => {
      if (one.kind === 'load') return sum + Number(varies(one.args[0]!));
      const inside = blocksOf(one)
        .slice(0, isGuard(definitions.of, one) ? 1 : 2)
        .map(count);
      return sum + (one.kind === 'loop' ? LOOP_WEIGHT * inside[0]! : Math.max(0, ...inside));
    }, 0);
  return count(ir.body);
}

/** Whether neighbouring rows, and not neighbouring lanes, touch neighbouring elements somewhere outside a loop. */
function turnsRows(
  { arrays, body }: KernelIR,
  definitions: Definitions,
  across: Axis,
  varies: (value: Value) => boolean,
): boolean {
  const isRow = (value: Value): boolean => {
    const id = definitions.of(value);
    return id?.kind === 'builtin' && id.axis === across;
  };
  return (
    !someStatement(body.statements, ({ kind }) => kind === 'loop') &&
    someStatement(body.statements, (one) => {
      if ((one.kind !== 'load' && one.kind !== 'store') || ELEMENTS[arrays[one.array]!.element].bytes < 4)
        return false;
      const { terms } = indexForm(definitions, one.args[0]!);
      return (
        terms.some(([term, factor]) => isRow(term) && factor === 1) &&
        terms.some(
          ([term, factor]) => varies(term) && (factor > 1 || definitions.operationOf(term)?.op === 'mul'),
        )
      );
    })
  );
}

/** For threads that do not cooperate. Gives nothing unless it saves much. */
export function* jamRows(ir: KernelIR, along: Axis, across: Axis): Steps<Jam | undefined> {
  const size = sizeOf(ir.body);
  const isId = (one: Statement): one is Builtin => one.kind === 'builtin' && one.axis === across;
  const isOwn = (one: Statement): boolean =>
    one.kind === 'atomic' ||
    ('array' in one && ir.arrays[one.array]!.space === 'local') ||
    (isId(one) && one.name !== 'globalId');
  const { statements } = ir.body;
  if (size * ROWS > MAX_SIZE || !someStatement(statements, isId) || someStatement(statements, isOwn))
    return undefined;

  const definitions = yield* Definitions.find(statements);
  const varies = yield* variationAlong(ir, along);
  const isTurned = turnsRows(ir, definitions, across, varies);
  const apart = vectorLoads(ir, definitions, varies);
  if (!isTurned && apart < LEAST_LOADS) return undefined;

  const rows = isTurned && size * TURNED_ROWS <= MAX_SIZE ? TURNED_ROWS : ROWS;
  const jammer = new Jammer(definitions, across, rows, yield* variationAlong(ir, across));
  const jammed = yield* tidy({ ...ir, body: yield* jammer.block(ir.body, []) });
  const jam = { ir: jammed, rows };
  if (isTurned) return jam;
  const left = vectorLoads(
    jammed,
    yield* Definitions.find(jammed.body.statements),
    yield* variationAlong(jammed, along),
  );
  return left <= MAX_LOADS_LEFT * rows * apart ? jam : undefined;
}

class Jammer {
  readonly #definitions: Definitions;
  readonly #across: Axis;
  readonly #rows: readonly number[];
  readonly #varies: (value: Value) => boolean;
  /** What each row has for a value that varies. */
  readonly #copies = new Map<Value, readonly Value[]>();
  /** The one for which statements are being copied. */
  #row = 0;
  readonly #readsData: (value: Value) => boolean;
  readonly #rewriter = new Rewriter((statement, rewriter) =>
    statement.kind === 'builtin' && statement.axis === this.#across
      ? [rewriter.op('add', [rewriter.instruction(statement)[0]!, int(this.#row)], statement.at)]
      : undefined,
  );
  /** The results of the loops that are being written for all rows. */
  readonly #loops: (readonly Variable[])[] = [];

  constructor(definitions: Definitions, across: Axis, rows: number, varies: (value: Value) => boolean) {
    this.#definitions = definitions;
    this.#across = across;
    this.#rows = [...Array<undefined>(rows).keys()];
    this.#varies = varies;
    this.#readsData = definitions.searchFor(
      (value) => {
        const source = definitions.of(value);
        return source !== undefined && hasEffect(source, 'reads');
      },
      () => true,
    );
  }

  /** `targets` take what it yields. Straight code is written a row at a time, which keeps each row's stores together. */
  block({ statements, yields }: Block, targets: readonly Variable[]): Steps<Block> {
    const rewriter = this.#rewriter;
    return rewriter.nested(
      function* (this: Jammer) {
        const straight: Statement[] = [];
        for (const statement of statements) {
          if (!isControl(statement) && statement.result && !this.#varies(statement.result)) {
            yield* rewriter.statements([statement]);
          } else if (statement.kind === 'break' || (isControl(statement) && this.#isShared(statement))) {
            yield* this.#oneByOne(straight.splice(0));
            if (statement.kind === 'break') this.#exit(statement);
            else
              this.#define(
                statement.results,
                yield* statement.kind === 'if' ? this.#branch(statement) : this.#loop(statement),
              );
          } else {
            straight.push(statement);
            // What follows may need such a result before the rows have been written.
            if (resultsOf(statement).some((result) => !this.#varies(result)))
              yield* this.#oneByOne(straight.splice(0));
          }
        }
        yield* this.#oneByOne(straight);
        return this.#spread(yields, targets);
      }.bind(this),
    );
  }

  /** Whether the rows can go through it together. */
  #isShared(control: If | Loop): boolean {
    if (control.kind === 'loop') return !exitsOf(control).some(({ condition }) => this.#varies(condition));
    return !this.#varies(control.condition) || this.#isNearlyAlways(control);
  }

  /** A guard of the grid's edges, or of whole numbers. */
  #isNearlyAlways(branch: If): boolean {
    return (
      isGuard(this.#definitions.of, branch) ||
      (!this.#readsData(branch.condition) && sizeOf(branch.whenTrue) > 2 * sizeOf(branch.whenFalse))
    );
  }

  *#branch(branch: If): Steps<Value[]> {
    const rewriter = this.#rewriter;
    const { condition, whenTrue, whenFalse, results, at } = branch;
    const together = yield* this.block(whenTrue, results);
    if (!this.#varies(condition))
      return rewriter.branch(rewriter.value(condition), together, yield* this.block(whenFalse, results), at);
    const op = rewriter.emitter(at);
    const guarded = isGuard(this.#definitions.of, branch)
      ? this.#definitions.operationOf(condition)!.args[0]!
      : condition;
    const all = this.#rows.map((row) => this.#valueIn(guarded, row)).reduce((a, b) => op('and', a, b));
    const apart = yield* rewriter.nested(() =>
      andThen(this.#oneByOne([branch]), () => this.#spread(results, results)),
    );
    return rewriter.branch(op('usually', all), together, apart, at);
  }

  *#loop(loop: Loop): Steps<Value[]> {
    const rewriter = this.#rewriter;
    const inits = this.#spread(loop.inits, loop.params);
    const params = rewriter.variablesLike(inits);
    this.#define(loop.params, params);
    this.#loops.push(loop.results);
    const body = yield* this.block(loop.body, loop.params);
    this.#loops.pop();
    const results = rewriter.variablesLike(
      loop.results.flatMap((result) => this.#rowsOf(result).map(() => result)),
    );
    rewriter.emit({ kind: 'loop', params, inits, body, results, at: loop.at });
    return results;
  }

  #exit(exit: Break): void {
    const values = this.#spread(exit.values, this.#loops.at(-1)!);
    this.#rewriter.emit({ ...exit, condition: this.#rewriter.value(exit.condition), values });
  }

  *#oneByOne(statements: readonly Statement[]): Steps {
    const rewriter = this.#rewriter;
    const results = statements.flatMap(resultsOf);
    const byRow: Value[][] = [];
    for (const row of this.#rows) {
      forEachUse(statements, (value) => {
        if (this.#copies.has(value)) rewriter.bind([value as Variable], [this.#copies.get(value)![row]!]);
      });
      this.#row = row;
      yield* rewriter.statements(statements);
      byRow.push(rewriter.values(results));
    }
    this.#define(
      results,
      results.flatMap((result, index) => this.#rowsOf(result).map((row) => byRow[row]![index]!)),
    );
  }

  #rowsOf(target: Value): readonly number[] {
    return this.#varies(target) ? this.#rows : [0];
  }

  #valueIn(value: Value, row: number): Value {
    return this.#copies.get(value)?.[row] ?? this.#rewriter.value(value);
  }

  /** Each value in turn, once for each row if its target varies. */
  #spread(values: readonly Value[], targets: readonly Value[]): Value[] {
    return values.flatMap((value, index) =>
      this.#rowsOf(targets[index]!).map((row) => this.#valueIn(value, row)),
    );
  }

  /** Takes values as `#spread` lays them out. */
  #define(variables: readonly Variable[], spread: readonly Value[]): void {
    let next = 0;
    for (const variable of variables) {
      const own = spread.slice(next, (next += this.#rowsOf(variable).length));
      if (this.#varies(variable)) this.#copies.set(variable, own);
      else this.#rewriter.bind([variable], own);
    }
  }
}
