/** The range of every number in a kernel, at each place where it is read. */
import type {
  ArrayInfo,
  Block,
  If,
  Instruction,
  KernelIR,
  Leaf,
  Loop,
  Subgroup,
  Value,
  Variable,
} from '../../ir/nodes.js';
import { ScopedMap } from '../../ir/scoped-map.js';
import { isDue, type Steps } from '../../steps.js';
import { factsOf, operandBounds, refine, type Fact } from './conditions.js';
import { Definitions } from './definitions.js';
import { builtinRange, everyLaunch, scalarRange, type Launches } from './launches.js';
import {
  ANY_FLOAT,
  anyOf,
  between,
  constantRange,
  contains,
  elementRange,
  EXACT_MAX,
  FRACTION,
  INT_MAX,
  intersection,
  magnitude,
  range,
  UINT_MAX,
  union,
  ZERO,
  type Range,
} from './range.js';
import { Recurrences, type Recurrence } from './recurrences.js';
import { tableRange } from './tables.js';
import { operationRange } from './transfers.js';

/** A parameter that has grown this often jumps to the next of `THRESHOLDS`, so that the search ends. */
const PATIENCE = 4;
const THRESHOLDS = [-1, 0, 1, INT_MAX, INT_MAX + 1, UINT_MAX, EXACT_MAX, Number.MAX_VALUE, Infinity];
/** After this many walks of one nest of loops, what still grows is given no bounds at all. */
const MAX_WALKS = 32;
/** Walks that win back what a jump gave away. */
const TIGHTENING_WALKS = 3;
/** How far a test is followed back into the sums that it compares. */
const MAX_REFINEMENT_DEPTH = 2;
const MAX_SUBGROUP_SIZE = 1024;

/** What comes round a loop to one parameter. */
interface Carried {
  range: Range | undefined;
  growths: number;
  step: Range | undefined;
}

/** The search for the ranges of one nest of loops. They grow until a walk changes nothing, and then shrink. */
interface Search {
  walks: number;
  isGrowing: boolean;
  hasChanged: boolean;
  hasJumped: boolean;
}

function threshold(bound: number): number {
  return THRESHOLDS.find((candidate) => candidate >= bound)!;
}

export class Ranges {
  readonly definitions: Definitions;
  readonly #ir: KernelIR;
  readonly #launches: Launches;
  readonly #defined = new Map<Value, Range>();
  /** Only for statements at which a condition has told something of an operand. */
  readonly #operands = new Map<object, readonly Range[]>();
  readonly #refined = new ScopedMap<Value, Range>();
  readonly #facts = [new Map<Value, readonly Fact[]>(), new Map<Value, readonly Fact[]>()];
  readonly #carried = new Map<Variable, Carried>();
  readonly #tables = new Map<ArrayInfo, Range>();
  readonly #recurrences: Recurrences;
  #search: Search | undefined;

  /** They hold for all of `launches`. */
  static *find(ir: KernelIR, launches: Launches = everyLaunch(ir), definitions?: Definitions): Steps<Ranges> {
    const ranges = new Ranges(ir, launches, definitions ?? (yield* Definitions.find(ir.body.statements)));
    for (const array of ir.arrays)
      if (array.space === 'table') ranges.#tables.set(array, yield* tableRange(array.values));
    yield* ranges.#block(ir.body);
    return ranges;
  }

  private constructor(ir: KernelIR, launches: Launches, definitions: Definitions) {
    this.definitions = definitions;
    this.#ir = ir;
    this.#launches = launches;
    this.#recurrences = new Recurrences(definitions, this);
  }

  /** Wherever the value is read. */
  of(value: Value): Range {
    return value.kind === 'constant' ? constantRange(value) : (this.#defined.get(value) ?? anyOf(value.type));
  }

  /** Of one of an instruction's `args`, given the conditions under which it runs. */
  at(instruction: Pick<Leaf, 'args'>, operand: number): Range {
    return this.#operands.get(instruction)?.[operand] ?? this.of(instruction.args[operand]!);
  }

  /** What one pass adds to a loop's parameter, if it only ever has whole numbers added to it. */
  stepOf(param: Variable): Range | undefined {
    return this.#carried.get(param)?.step;
  }

  readonly #here = (value: Value): Range => this.#refined.get(value) ?? this.of(value);

  /** Gives the ranges of the yields. `exits` collects those of each `break`'s values. */
  *#block({ statements, yields }: Block, exits: Range[][] = []): Steps<Range[]> {
    for (const statement of statements) {
      if (isDue()) yield;
      if (statement.kind === 'if') yield* this.#if(statement);
      else if (statement.kind === 'loop') yield* this.#nest(statement);
      else if (statement.kind === 'break') {
        exits.push(this.#given(statement.condition, true, () => statement.values.map(this.#here)));
        this.#assume(statement.condition, false);
      } else this.#instruction(statement);
    }
    return yields.map(this.#here);
  }

  #given<T>(condition: Value, truth: boolean, body: () => T): T {
    return this.#refined.scope(() => {
      this.#assume(condition, truth);
      return body();
    });
  }

  *#if({ condition, whenTrue, whenFalse, results }: If): Steps {
    const first = yield* this.#given(condition, true, () => this.#block(whenTrue));
    const second = yield* this.#given(condition, false, () => this.#block(whenFalse));
    results.forEach((result, index) => this.#defined.set(result, union(first[index]!, second[index]!)));
    // Nothing that a launch does after it has failed matters.
    if (whenTrue.statements[0]?.kind === 'fail') this.#assume(condition, false);
  }

  #instruction(instruction: Instruction): void {
    const { args, result } = instruction;
    const operands = args.map(this.#here);
    if (args.some((arg) => this.#refined.get(arg))) this.#operands.set(instruction, operands);
    if (result && result.type !== 'bool')
      this.#defined.set(result, this.#resultOf(instruction, result, operands));
  }

  #resultOf(instruction: Instruction, { type }: Variable, operands: Range[]): Range {
    const launches = this.#launches;
    if (instruction.kind === 'op') {
      if (instruction.op !== 'select') return operationRange(instruction, type, operands);
      const [condition, a, b] = instruction.args as [Value, Value, Value];
      return union(
        this.#given(condition, true, () => this.#here(a)),
        this.#given(condition, false, () => this.#here(b)),
      );
    }
    if (instruction.kind === 'builtin')
      return builtinRange(instruction, this.#ir.workgroup, launches.threads[instruction.axis]);
    if (instruction.kind === 'length') return launches.lengths[instruction.array]!;
    if (instruction.kind === 'subgroup') return subgroupRange(instruction, operands[0]!);
    if (instruction.kind === 'scalar' && type === 'i32')
      return scalarRange(launches.scalars[instruction.index]!);
    if (instruction.kind !== 'load') return anyOf(type);
    const array = this.#ir.arrays[instruction.array]!;
    if (array.space === 'table') return this.#tables.get(array)!;
    return type === 'i32' ? elementRange(array.element) : ANY_FLOAT;
  }

  #assume(condition: Value, truth: boolean): void {
    const cache = this.#facts[Number(truth)]!;
    if (!cache.has(condition)) cache.set(condition, factsOf(this.definitions.of, condition, truth));
    for (const fact of cache.get(condition)!) {
      const [a, b = a] = fact.test.args as [Value, Value?];
      const [first, second] = refine(fact, this.#here(a), this.#here(b));
      this.#learn(a, first, 0);
      if (b !== a) this.#learn(b, second, 0);
    }
  }

  /** Also learns of the numbers that the value was computed from. */
  #learn(value: Value, bounds: Range, depth: number): void {
    if (value.kind === 'constant') return;
    const known = intersection(this.#here(value), bounds);
    this.#refined.set(value, known);
    const operation =
      value.type !== 'i32' && depth < MAX_REFINEMENT_DEPTH && this.definitions.operationOf(value);
    if (!operation) return;
    const operands = operation.args.map(this.#here);
    operation.args.forEach((arg, index) => {
      const implied = operandBounds(operation, index, known, operands);
      if (implied) this.#learn(arg, implied, depth + 1);
    });
  }

  /** All the loops of a nest are settled together, so that the number of walks does not multiply with its depth. */
  *#nest(loop: Loop): Steps {
    if (this.#search) return yield* this.#loop(loop);
    const search: Search = (this.#search = { walks: 0, isGrowing: true, hasChanged: true, hasJumped: false });
    const walk = (): Steps => {
      search.hasChanged = false;
      search.walks++;
      return this.#loop(loop);
    };
    while (search.hasChanged) yield* walk();
    search.isGrowing = false;
    search.hasChanged = search.hasJumped;
    for (let walks = 0; search.hasChanged && walks <= TIGHTENING_WALKS; walks++) yield* walk();
    this.#search = undefined;
  }

  *#loop(loop: Loop): Steps {
    const { params, inits, body, results } = loop;
    const firsts = inits.map(this.#here);
    params.forEach((param, index) => {
      const first = firsts[index]!;
      const carried = this.#carried.get(param) ?? { range: undefined, growths: 0, step: undefined };
      this.#carried.set(param, carried);
      // The floats of a loop seldom settle, and nothing hangs on them.
      const isOpen = param.type === 'f32' || param.type === 'bool';
      this.#defined.set(param, isOpen ? ANY_FLOAT : union(first, carried.range ?? first));
    });
    const exits: Range[][] = [];
    const nexts = yield* this.#refined.scope(() => this.#block(body, exits));
    results.forEach((result, index) => {
      const arriving = exits.map((values) => values[index]!);
      this.#defined.set(result, arriving.length > 0 ? arriving.reduce(union) : anyOf(result.type));
    });
    const recurrences = this.#recurrences.solve(loop, firsts);
    params.forEach((param, index) => this.#comeRound(param, nexts[index]!, recurrences[index]));
  }

  #comeRound(param: Variable, computed: Range, recurrence: Recurrence | undefined): void {
    if (param.type === 'f32' || param.type === 'bool') return;
    const search = this.#search!;
    const carried = this.#carried.get(param)!;
    const assumed = this.of(param);
    const bounds = { ...(recurrence?.bounds ?? anyOf(param.type)), may: ANY_FLOAT.may };
    const next = intersection(computed, bounds);
    carried.step = recurrence?.step;
    if (!search.isGrowing) {
      search.hasChanged ||= !carried.range || !contains(next, carried.range);
      carried.range = next;
      return;
    }
    if (contains(assumed, next)) {
      carried.range = union(carried.range ?? next, next);
      return;
    }
    search.hasChanged = true;
    const isPatient = ++carried.growths <= PATIENCE;
    const reach = (bound: number, limit: number): number => {
      if (recurrence && isPatient && limit < Infinity) return limit;
      if (!recurrence && isPatient) return bound;
      search.hasJumped = true;
      if (search.walks > MAX_WALKS) return Infinity;
      return threshold(recurrence && limit === Infinity ? Math.max(bound, EXACT_MAX) : bound);
    };
    const low = next.low < assumed.low ? -reach(-next.low, -bounds.low) : assumed.low;
    const high = next.high > assumed.high ? reach(next.high, bounds.high) : assumed.high;
    // A sum may pass through zero on its way.
    const grown = range(low, high, assumed.may | next.may | (recurrence ? ZERO : 0));
    carried.range = intersection(grown, anyOf(param.type));
  }
}

function subgroupRange({ op, result: { type } }: Subgroup, own: Range): Range {
  if (op === 'size') return between(1, MAX_SUBGROUP_SIZE);
  if (op === 'lane') return between(0, MAX_SUBGROUP_SIZE - 1);
  if (['shuffle', 'shuffleOrOwn', 'min', 'max', 'minU', 'maxU'].includes(op)) return own;
  const isSum = op === 'add' || op === 'inclusiveAdd' || op === 'exclusiveAdd';
  if (type !== 'f64' || !(isSum || op === 'mul')) return anyOf(type);
  const size = magnitude(own) * MAX_SUBGROUP_SIZE;
  if (!isSum || size === Infinity) return { ...ANY_FLOAT, may: ANY_FLOAT.may & (own.may | ~FRACTION) };
  return range(own.low < 0 ? -size : 0, own.high > 0 ? size : 0, own.may | ZERO);
}
