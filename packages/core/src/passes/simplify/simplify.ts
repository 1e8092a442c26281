import { analyzeUniformity, type Uniformity } from '../../analysis/uniformity.js';
import { parameterRanges } from '../../analysis/values/counters.js';
import { builtinRange } from '../../analysis/values/launches.js';
import { ANY, NON_NEGATIVE, union, type Range } from '../../analysis/values/range.js';
import type { Block, Break, If, Instruction, KernelIR, Loop, Statement, Value } from '../../ir/nodes.js';
import { Rewriter } from '../../ir/rewrite.js';
import { constant, isConstant, sameValue } from '../../ir/values.js';
import { andThen, type Steps, type Work } from '../../steps.js';
import { KnownMemory, storesShared } from './known-memory.js';
import { KnownValues } from './known-values.js';

/**
 * One walk that folds constants, applies identities, shares repeated computations and loads, and uses what
 * each branch has found out. They go together because each feeds the others. It leaves dead code behind.
 */
export function* simplify(ir: KernelIR): Steps<KernelIR> {
  const uniformity = storesShared(ir) ? yield* analyzeUniformity(ir) : undefined;
  return { ...ir, body: yield* new Simplifier(ir, uniformity).rewriter.block(ir.body) };
}

class Simplifier {
  readonly rewriter: Rewriter = new Rewriter((statement) => this.#statement(statement));
  readonly #ir: KernelIR;
  readonly #known: KnownValues;
  readonly #memory: KnownMemory;

  constructor(ir: KernelIR, uniformity: Uniformity | undefined) {
    this.#ir = ir;
    this.#known = new KnownValues(this.rewriter, ir.at);
    this.#memory = new KnownMemory(ir, this.#known, uniformity);
  }

  #value(old: Value): Value {
    return this.#known.resolve(this.rewriter.value(old));
  }

  #values(old: readonly Value[]): Value[] {
    return old.map((value) => this.#value(value));
  }

  #statement(old: Statement): Work<readonly Value[] | undefined> {
    switch (old.kind) {
      case 'op':
        this.#known.at = old.at;
        return [this.#known.operation(old.op, this.#values(old.args), old.result.type)];
      case 'builtin':
        return [this.#input(old, `${old.name} ${old.axis}`, builtinRange(old, this.#ir.workgroup))];
      case 'scalar':
        return [this.#input(old, `scalar ${old.index}`, ANY)];
      case 'length':
        return [this.#input(old, `length ${old.array}`, NON_NEGATIVE)];
      case 'load':
        return [this.#memory.load(old, this.#value(old.args[0]!))];
      case 'if':
        return this.#if(old);
      case 'loop':
        return this.#loop(old);
      case 'break':
        return undefined;
      default: {
        const args = this.#values(old.args);
        this.#memory.forgetChangesBy(old);
        if (old.kind === 'store') this.#memory.noteStore(old, args[0]!, args[1]!);
        return this.rewriter.instruction(old, args);
      }
    }
  }

  #input(old: Instruction, key: string, range: Range): Value {
    if (range.low === range.high) return constant('i32', range.low);
    return this.#known.recall(key) ?? this.#known.fetch(old, [], key, range);
  }

  *#if(old: If): Steps<readonly Value[]> {
    const { rewriter } = this;
    const known = this.#known;
    const given = this.#value(old.condition);
    if (given.kind === 'constant') return yield* rewriter.inline(given.value ? old.whenTrue : old.whenFalse);

    // Branches on one question should name it alike, so that they can be merged.
    const opposite = known.earlierOpposite(given);
    const condition = opposite ?? given;
    const variables = rewriter.variablesLike(old.results);
    const whenTrue = yield* this.#arm(opposite ? old.whenFalse : old.whenTrue, condition, true);
    const whenFalse = yield* this.#arm(opposite ? old.whenTrue : old.whenFalse, condition, false);
    rewriter.emit({
      kind: 'if',
      condition,
      whenTrue: whenTrue.block,
      whenFalse: whenFalse.block,
      results: variables,
      at: old.at,
    });

    known.at = old.at;
    return variables.map((result, index) => {
      const [a, b] = [whenTrue, whenFalse].map(({ block }) => visibleBefore(block.yields[index]!, result.id));
      if (a && b) return known.op('select', condition, a, b);
      known.setChoice(result, { condition, whenTrue: a, whenFalse: b });
      known.setRange(result, union(whenTrue.ranges[index]!, whenFalse.ranges[index]!));
      return result;
    });
  }

  #arm(old: Block, condition: Value, truth: boolean): Steps<{ block: Block; ranges: Range[] }> {
    const { rewriter } = this;
    const known = this.#known;
    return known.scope(() => {
      known.assume(condition, truth);
      const fill = (): Steps<Value[]> =>
        andThen(rewriter.inline(old), (yields) => yields.map((value) => known.resolve(value)));
      return andThen(rewriter.nested(fill), (block) => ({
        block,
        ranges: block.yields.map((value) => known.range(value)),
      }));
    });
  }

  *#loop(old: Loop): Steps<readonly Value[]> {
    const { rewriter } = this;
    const known = this.#known;
    const inits = this.#values(old.inits);
    const results = rewriter.variablesLike(old.results);
    const params = rewriter.variablesLike(old.params);
    const ranges = parameterRanges(old, (value) => known.range(this.#value(value)));
    params.forEach((param, index) => known.setRange(param, ranges[index]!));
    rewriter.bind(
      old.params,
      params.map((param, index) => (neverChanges(old, index) ? inits[index]! : param)),
    );
    this.#memory.forgetChangesBy(old);

    const exits: Break[] = [];
    const body = yield* known.scope(() => rewriter.nested(() => this.#pass(old, params, exits)));
    const loop: Loop = { kind: 'loop', params, inits, body, results, at: old.at };
    rewriter.emit(loop);

    const settled = new Map<Value, Value>();
    params.forEach((param, index) => neverChanges(loop, index) && settled.set(param, inits[index]!));
    return results.map((result, index) => {
      const values = exits.map(({ values }) => settled.get(values[index]!) ?? values[index]!);
      const agree = values.length > 0 && values.every((value) => sameValue(value, values[0]!));
      return (agree && visibleBefore(values[0]!, result.id)) || result;
    });
  }

  *#pass({ body }: Loop, params: readonly Value[], exits: Break[]): Steps<readonly Value[]> {
    for (const statement of body.statements) {
      if (statement.kind !== 'break') yield* this.rewriter.statements([statement]);
      else if (this.#break(statement, exits) === 'always') return params;
    }
    return this.#values(body.yields);
  }

  #break(old: Break, exits: Break[]): 'never' | 'maybe' | 'always' {
    const known = this.#known;
    const condition = this.#value(old.condition);
    if (isConstant(condition, 0)) return 'never';
    const values = known.scope(() => {
      known.assume(condition, true);
      return this.#values(old.values);
    });
    const exit: Break = { kind: 'break', condition, values, at: old.at };
    this.rewriter.emit(exit);
    exits.push(exit);
    known.assume(condition, false);
    return condition.kind === 'constant' ? 'always' : 'maybe';
  }
}

/** Ids rise as code is built, and a statement's results are made before its blocks. */
function visibleBefore(value: Value, resultId: number): Value | undefined {
  return value.kind === 'constant' || value.id < resultId ? value : undefined;
}

function neverChanges({ params, inits, body }: Loop, index: number): boolean {
  const next = body.yields[index]!;
  return next === params[index] || sameValue(next, inits[index]!);
}
