/**
 * Replaces each f64 with the forms of it that are read, such as its low bits or its rounding to f32. A trial run
 * goes back from the instructions that read numbers and finds those forms. The real one then builds them in order.
 */
import type { Definitions } from '../analysis/values/definitions.js';
import { withoutUnusedArrays } from '../ir/arrays.js';
import { OperationBuilder } from '../ir/builder.js';
import { hasEffect } from '../ir/effects.js';
import type {
  ArrayInfo,
  Block,
  CompiledFunction,
  If,
  Instruction,
  KernelIR,
  Load,
  Loop,
  ScalarType,
  Statement,
  TableArray,
  Value,
  Variable,
} from '../ir/nodes.js';
import { Rewriter } from '../ir/rewrite.js';
import { convertAll } from '../ir/tables.js';
import { isControl, resultsOf } from '../ir/walk.js';
import { finish, isDue, type Steps, type Work } from '../steps.js';

/** What each asks of the builder must be the same in both runs, so it must not hang on what the builder gives. */
export interface Rules<Form extends string> {
  readonly types: Readonly<Record<Form, readonly ScalarType[]>>;
  /** Builds a form where the value is defined. Nothing means that an `if` or a loop hands the form on. */
  derive(builder: FormBuilder<Form>, value: Value, form: Form): Value | readonly Value[] | undefined;
  /** Builds an instruction that reads an f64 and gives none, and gives its result. */
  consume(builder: FormBuilder<Form>, instruction: Instruction): Value | undefined;
  /** The form of an access or a subgroup operation that stays although nothing reads it. */
  kept(result: Variable): Form;
}

export function isNumber(value: Value): boolean {
  return value.type === 'f64';
}

function consumes(statement: Statement): statement is Instruction {
  return !isControl(statement) && statement.args.some(isNumber) && statement.result?.type !== 'f64';
}

export abstract class FormBuilder<Form extends string> extends OperationBuilder {
  protected readonly rewriter: Rewriter = new Rewriter((statement) =>
    this.#isCalling ? this.rewriter.placed(statement, this.at) : this.visit(statement),
  );
  readonly #arrays: ArrayInfo[];
  readonly #tables = new Map<string, number>();
  readonly #conversions = new Map<number, (value: number) => number>();
  #isCalling = false;

  constructor(ir: KernelIR) {
    super(ir.at, 0);
    this.#arrays = [...ir.arrays];
  }

  abstract words(value: Value, form: Form): readonly Value[];

  /** What stands for an old value that is no f64. */
  abstract plain(value: Value): Value;

  protected abstract visit(statement: Statement): Work<readonly Value[] | undefined>;

  form(value: Value, form: Form): Value {
    return this.words(value, form)[0]!;
  }

  append(statement: Statement): void {
    this.rewriter.emit(statement);
  }

  override variable(type: ScalarType): Variable {
    return this.rewriter.variable(type);
  }

  /** Emits an instruction like `old`, with `form` of each f64 that it reads, and with a result of `type`. */
  like(old: Instruction, form: Form, type: ScalarType | undefined = old.result?.type): Value | undefined {
    const args = old.args.map((arg) => (isNumber(arg) ? this.form(arg, form) : this.plain(arg)));
    if (old.kind === 'op') return this.convert(old.op, type!, ...args);
    const result = type && this.variable(type);
    this.append({ ...old, args, ...(result && { result }) });
    return result;
  }

  /** Loads from a copy of a table of f64, in which each element has been through `convert`. */
  loadConverted(load: Load, name: string, element: 'f32' | 'i32', convert: (value: number) => number): Value {
    const key = `${load.array} ${name}`;
    if (!this.#tables.has(key)) {
      const table = this.#arrays[load.array] as TableArray;
      this.#tables.set(key, this.#arrays.push({ ...table, element }) - 1);
      this.#conversions.set(this.#arrays.length - 1, convert);
    }
    const array = this.#tables.get(key)!;
    return this.rewriter.define(element, { ...load, array, args: [this.plain(load.args[0]!)] });
  }

  /** The kernel's arrays, and the copies that `loadConverted` has promised. */
  *finalArrays(): Steps<ArrayInfo[]> {
    const arrays = [...this.#arrays];
    for (const [array, convert] of this.#conversions) {
      const table = arrays[array] as TableArray;
      arrays[array] = { ...table, values: yield* convertAll(table.values, convert) };
    }
    return arrays;
  }

  /** Inlines a function that has no arrays. */
  call({ params, body }: CompiledFunction, ...args: readonly Value[]): Value[] {
    this.rewriter.bind(params, args);
    this.#isCalling = true;
    const results = finish(this.rewriter.inline(body));
    this.#isCalling = false;
    return results;
  }

  /** An `if` whose other arm only yields `otherwise`. What `build` asks for must have been asked for before. */
  when(condition: Value, build: () => readonly Value[], otherwise: readonly Value[] = []): Variable[] {
    return this.rewriter.branch(condition, this.rewriter.nested(build), otherwise, this.at);
  }
}

/** The trial run. */
export class Demand<Form extends string> extends FormBuilder<Form> {
  /** For each value, its forms that are read, and whether a merge hands each on. */
  readonly forms: Map<Value, Map<Form, boolean>> = new Map();
  /** The forms that each statement asks for, in building its own results. */
  readonly requests: Map<Statement, Set<Form>> = new Map();
  readonly #rules: Rules<Form>;
  readonly #pending: [Value, Form][] = [];
  #statement: Statement | undefined;

  static *find<Form extends string>(
    ir: KernelIR,
    definitions: Definitions,
    rules: Rules<Form>,
  ): Steps<Demand<Form>> {
    const demand = new Demand(ir, rules);
    yield* demand.#run(definitions);
    return demand;
  }

  private constructor(ir: KernelIR, rules: Rules<Form>) {
    super(ir);
    this.#rules = rules;
  }

  *#run(definitions: Definitions): Steps {
    const rules = this.#rules;
    const kept: Variable[] = [];
    for (const statement of definitions.statements) {
      if (isDue()) yield;
      this.#statement = statement;
      if ((hasEffect(statement, 'reads') || statement.kind === 'subgroup') && isNumber(statement.result))
        kept.push(statement.result);
      if (consumes(statement)) rules.consume(this, statement);
    }
    yield* this.#settle(definitions);
    for (const result of kept) {
      this.#statement = definitions.of(result);
      if (!this.forms.has(result)) this.words(result, rules.kept(result));
    }
    yield* this.#settle(definitions);
  }

  words(value: Value, form: Form): readonly Value[] {
    if (value.kind === 'variable') {
      const statement = this.#statement!;
      this.requests.set(statement, (this.requests.get(statement) ?? new Set<Form>()).add(form));
      const forms = this.forms.get(value) ?? new Map<Form, boolean>();
      this.forms.set(value, forms);
      if (!forms.has(form)) this.#pending.push([value, form]);
      if (!forms.has(form)) forms.set(form, false);
    }
    return this.#rules.types[form].map((type) => this.variable(type));
  }

  plain({ type }: Value): Value {
    return this.variable(type);
  }

  override append(): void {}

  override call({ body }: CompiledFunction): Value[] {
    return this.rewriter.variablesLike(body.yields);
  }

  protected visit(): undefined {}

  *#settle(definitions: Definitions): Steps {
    for (let next = this.#pending.pop(); next; next = this.#pending.pop()) {
      if (isDue()) yield;
      const [value, form] = next;
      this.#statement = definitions.of(value);
      if (this.#rules.derive(this, value, form)) continue;
      this.forms.get(value)!.set(form, true);
      for (const source of definitions.incoming(value)!) this.words(source, form);
    }
  }
}

/** The real run. */
class Construction<Form extends string> extends FormBuilder<Form> {
  readonly #rules: Rules<Form>;
  readonly #demand: Demand<Form>;
  readonly #built = new Map<Value, Map<Form, readonly Value[]>>();

  constructor(ir: KernelIR, rules: Rules<Form>, demand: Demand<Form>) {
    super(ir);
    this.#rules = rules;
    this.#demand = demand;
  }

  words(value: Value, form: Form): readonly Value[] {
    const built = this.#built.get(value)?.get(form);
    if (built) return built;
    const derived = this.#rules.derive(this, value, form)!;
    const words = 'kind' in derived ? [derived] : derived;
    // A constant's forms may take instructions, which another place could not see.
    if (value.kind === 'variable') this.#note(value, form, words);
    return words;
  }

  plain(value: Value): Value {
    return this.rewriter.value(value);
  }

  /** `targets` take its yields. A loop's body is given with its `loop`. */
  block(old: Block, targets: readonly Variable[], loop?: Loop): Steps<Block> {
    return this.rewriter.nested(() => this.#fill(old, targets, loop));
  }

  protected visit(old: Statement): Work<readonly Value[] | undefined> {
    this.at = old.at;
    if (old.kind === 'if' || old.kind === 'loop') return this.#merge(old);
    if (!consumes(old)) return resultsOf(old).some(isNumber) ? this.#define(old) : undefined;
    const result = this.#rules.consume(this, old);
    return result ? [result] : [];
  }

  *#fill({ statements, yields }: Block, targets: readonly Variable[], loop?: Loop): Steps<Value[]> {
    if (!loop) yield* this.rewriter.statements(statements);
    else {
      this.#buildForms(loop.params);
      for (const statement of statements) {
        if (statement.kind !== 'break') yield* this.rewriter.statements([statement]);
        else
          this.append({
            ...statement,
            condition: this.plain(statement.condition),
            values: this.#handed(statement.values, loop.results),
          });
      }
    }
    return this.#handed(yields, targets);
  }

  *#merge(old: If | Loop): Steps<Value[]> {
    if (old.kind === 'if') {
      const condition = this.plain(old.condition);
      const whenTrue = yield* this.block(old.whenTrue, old.results);
      const whenFalse = yield* this.block(old.whenFalse, old.results);
      this.append({ ...old, condition, whenTrue, whenFalse, results: this.#carriers(old.results) });
    } else {
      const inits = this.#handed(old.inits, old.params);
      const params = this.#carriers(old.params);
      const body = yield* this.block(old.body, old.params, old);
      this.append({ ...old, params, inits, body, results: this.#carriers(old.results) });
    }
    return this.#define(old);
  }

  #define(old: Statement): Value[] {
    this.at = old.at;
    this.#buildForms(resultsOf(old));
    return this.rewriter.values(resultsOf(old));
  }

  #buildForms(variables: readonly Variable[]): void {
    for (const variable of variables)
      for (const form of this.#demand.forms.get(variable)?.keys() ?? []) this.words(variable, form);
  }

  #note(value: Value, form: Form, words: readonly Value[]): void {
    this.#built.set(value, (this.#built.get(value) ?? new Map<Form, readonly Value[]>()).set(form, words));
  }

  #carried(merged: Variable): Form[] {
    return [...(this.#demand.forms.get(merged) ?? [])].flatMap(([form, isCarried]) =>
      isCarried ? [form] : [],
    );
  }

  /** New variables for the results or parameters of a merge. */
  #carriers(merged: readonly Variable[]): Variable[] {
    return merged.flatMap((old) => {
      if (!isNumber(old)) {
        const carrier = this.variable(old.type);
        this.rewriter.bind([old], [carrier]);
        return [carrier];
      }
      return this.#carried(old).flatMap((form) => {
        const carriers = this.#rules.types[form].map((type) => this.variable(type));
        this.#note(old, form, carriers);
        return carriers;
      });
    });
  }

  #handed(values: readonly Value[], targets: readonly Variable[]): Value[] {
    return values.flatMap((value, index) =>
      isNumber(value)
        ? this.#carried(targets[index]!).flatMap((form) => this.words(value, form))
        : [this.plain(value)],
    );
  }
}

export function* buildForms<Form extends string>(
  ir: KernelIR,
  rules: Rules<Form>,
  demand: Demand<Form>,
): Steps<KernelIR> {
  const construction = new Construction(ir, rules, demand);
  const body = yield* construction.block(ir.body, []);
  return yield* withoutUnusedArrays({ ...ir, arrays: yield* construction.finalArrays(), body });
}
