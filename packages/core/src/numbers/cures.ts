/** Finds the numbers that would have to be small for a wide operation to be narrow. */
import type { Definitions } from '../analysis/values/definitions.js';
import { limitsIn, passFacts } from '../analysis/values/counters.js';
import { FRACTION, isWholeWithin, magnitude, ZERO } from '../analysis/values/range.js';
import type { Ranges } from '../analysis/values/ranges.js';
import type { Loop, Operation, Statement, Value, Variable } from '../ir/nodes.js';
import type { OpName } from '../ir/ops.js';
import { ROUNDINGS } from './families.js';
import { isNumber } from './forms.js';
import { isSigned, isUnsigned, numbersIn, rangeIn, type Operand } from './proofs.js';

export interface Symptoms {
  /** For small launches. */
  readonly ranges: Ranges;
  /** Statements that compute in doubles or in pairs of words. */
  readonly wide: ReadonlySet<Statement>;
  /** Whole numbers that a loop carries wide. */
  readonly carried: ReadonlySet<Value>;
  /** Operations whose result is narrow, and that need such a statement. */
  readonly slow: ReadonlySet<Statement>;
}

/** `small` leaves room for sums and for products with sizes, where `narrow` only fits in 32 bits. */
type Need = 'narrow' | 'small';

/** What stays below this in a small launch is bounded by the launch, or by a type. */
const BOUNDED = 2 ** 20;
/** A larger factor leaves the other too little room to be worth a test. */
const MAX_FACTOR = 2 ** 16;
/** Of the values that one search visits. It keeps the copies short, and the search within the stack. */
const MAX_STEPS = 96;
/** Of a wide division, in tests. */
const DIVISION_COST = 4;
/** What these give with no bounds is a hash, which is never small. */
const SCRAMBLING: ReadonlySet<OpName | undefined> = new Set(['xor', 'or', 'mul', 'shl'] as const);

class Search {
  readonly small = new Set<Value>();
  readonly positive = new Set<Value>();
  readonly totals = new Set<Value>();
  readonly repeated = new Set<Operation>();
  readonly seen = new Set<Value>();
  /** Whether it has met a product or a division. */
  isCostly = false;
}

/** The tests that one guard makes in front of `start`. Those of an attempt at a loop may stand inside it too. */
export class Cure {
  readonly small: Set<Value> = new Set();
  readonly positive: Set<Value> = new Set();
  /** Those of `small` that a loop only adds to, so that they may take up half of i32. */
  readonly totals: Set<Value> = new Set();
  /** The values that it makes narrow. */
  readonly reached: Set<Value> = new Set();
  readonly #isAttempt: boolean;
  readonly #symptoms: Symptoms;
  readonly #start: Statement;
  readonly #repeated = new Set<Operation>();
  readonly #covered = new Set<Value | undefined>();
  /** What the present search has found. It counts only if the search succeeds. */
  #found = new Search();

  constructor(symptoms: Symptoms, start: Statement, isAttempt = false) {
    this.#isAttempt = isAttempt;
    this.#symptoms = symptoms;
    this.#start = start;
  }

  /** The wide operations from before `start` that the narrow copy does again, in order. */
  get repeated(): Operation[] {
    return this.#symptoms.ranges.definitions.inOrder(this.#repeated);
  }

  covers(result: Value | undefined): boolean {
    return this.#covered.has(result);
  }

  /** Adds the tests that make one of the slow operations narrow, if they can be made at `start`. */
  extendTo(statement: Statement): boolean {
    const operation = statement as Operation;
    const found = (this.#found = new Search());
    const { op, result } = operation;
    const takesQuotient = ['wrapToInt', 'toInt', 'toIntU', 'toIndex', 'eq'].includes(op);
    const isCured = isNumber(result)
      ? this.#operation(operation, 'narrow')
      : numbersIn(operation).every((operand) => this.#need(operand, 'narrow', takesQuotient));
    if (!isCured || found.small.size === 0) return false;
    // Testing a number that is wide itself costs as much as a sum or a comparison.
    const { ranges, wide } = this.#symptoms;
    const isWideMerge = (value: Value): boolean =>
      ranges.definitions.incoming(value) !== undefined &&
      wide.has(ranges.definitions.of(value)!) &&
      !isSigned(ranges.of(value));
    if (!this.#isAttempt && !found.isCostly && [...found.small].some(isWideMerge)) return false;
    this.#covered.add(result);
    return this.#keep(found);
  }

  /** The same for a parameter of a loop. */
  extendToCarried(param: Value): boolean {
    this.#found = new Search();
    return this.#need({ value: param }, 'narrow') && this.#found.small.size > 0 && this.#keep(this.#found);
  }

  /** Whether the wide operations that it saves inside `start` outweigh the tests that it makes there. */
  paysInside(): boolean {
    const { definitions } = this.#symptoms.ranges;
    const isInside = (value: Value): boolean => !definitions.isBefore(value, this.#start);
    const saved = [...new Set([...this.reached, ...this.#covered])].reduce((sum, value) => {
      const operation = value && isInside(value) ? definitions.operationOf(value) : undefined;
      if (!operation || this.#isSource(operation)) return sum;
      return sum + (operation.op === 'div' || operation.op === 'mod' ? DIVISION_COST : 1);
    }, 0);
    return saved >= [...this.small].filter(isInside).length;
  }

  #keep(found: Search): true {
    for (const key of ['small', 'positive', 'totals'] as const)
      for (const value of found[key]) this[key].add(value);
    for (const value of found.seen) this.reached.add(value);
    for (const repeated of found.repeated) this.#repeated.add(repeated);
    return true;
  }

  /** `takesQuotient` says that the reader has an integer form for a quotient. */
  #need(operand: Operand, need: Need, takesQuotient = false): boolean {
    const { ranges, wide } = this.#symptoms;
    const { definitions } = ranges;
    const { value } = operand;
    const range = rangeIn(ranges, operand);
    if (value.kind === 'constant') return need === 'narrow' || isWholeWithin(range, -(2 ** 30), 2 ** 30);
    const operation = definitions.operationOf(value);
    const isWide = wide.has(definitions.of(value)!);
    if (!isWide && (need === 'narrow' ? isSigned(range) : isWholeWithin(range, -BOUNDED, BOUNDED)))
      return true;
    if (range.may & FRACTION && !(takesQuotient && operation?.op === 'div')) return false;
    const { seen, repeated } = this.#found;
    if (seen.has(value)) return true;
    if (seen.add(value).size > MAX_STEPS) return false;

    if (!definitions.isBefore(value, this.#start)) {
      if (this.#isAttempt && operation && this.#isSource(operation)) return this.#test(value);
      return operation ? this.#operation(operation, need) : this.#merge(value, need);
    }
    if (!operation || !isWide || this.#isSource(operation)) return this.#test(value);
    repeated.add(operation);
    return this.#operation(operation, need);
  }

  /** Whether it makes a whole number of something that is none. */
  #isSource(operation: Operation): boolean {
    const { op, args } = operation;
    if (op === 'toFloat' || op === 'toFloatU') return true;
    const { ranges } = this.#symptoms;
    return (
      ROUNDINGS.has(op) &&
      (ranges.at(operation, 0).may & FRACTION) !== 0 &&
      ranges.definitions.operationOf(args[0]!)?.op !== 'div'
    );
  }

  #test(value: Value): boolean {
    const { ranges } = this.#symptoms;
    const source = ranges.definitions.operationOf(value)?.args[0];
    const isHash =
      source?.type === 'i32' &&
      SCRAMBLING.has(ranges.definitions.operationOf(source)?.op) &&
      magnitude(ranges.of(value)) >= 2 ** 31;
    if (!isHash) this.#found.small.add(value);
    return !isHash;
  }

  #operation(operation: Operation, need: Need): boolean {
    const { ranges } = this.#symptoms;
    const operands = numbersIn(operation);
    const all = (inner: Need): boolean => operands.every((operand) => this.#need(operand, inner));
    if (this.#isSource(operation)) return false;
    if (ROUNDINGS.has(operation.op)) return this.#need(operands[0]!, need, true);
    this.#found.isCostly ||= operation.op === 'product' || operation.op === 'div' || operation.op === 'mod';
    switch (operation.op) {
      case 'min':
      case 'max':
      case 'select':
        return all(need);
      case 'add':
      case 'sub':
      case 'neg':
      case 'abs':
        return all('small');
      case 'product':
        return operands.some((operand) => this.#leavesRoom(operand)) && all('small');
      case 'div':
      case 'mod': {
        const [dividend, divisor] = operands as [Operand, Operand];
        const isReady =
          need === 'narrow' &&
          isUnsigned(rangeIn(ranges, dividend)) &&
          !this.#symptoms.wide.has(ranges.definitions.of(dividend.value)!);
        return (
          (isReady || this.#need(dividend, operation.op === 'mod' ? 'narrow' : need)) &&
          this.#divisor(divisor)
        );
      }
      default:
        return false;
    }
  }

  #leavesRoom(factor: Operand): boolean {
    const size = magnitude(rangeIn(this.#symptoms.ranges, factor));
    return size <= MAX_FACTOR || (this.#isAttempt && size >= 2 ** 31);
  }

  #divisor(operand: Operand): boolean {
    const { ranges } = this.#symptoms;
    const { value } = operand;
    const range = rangeIn(ranges, operand);
    if (value.kind === 'constant') return isSigned(range) || isUnsigned(range);
    if (range.may & FRACTION) return false;
    if (!(range.may & ZERO) && range.low > 0) return this.#need(operand, 'narrow');
    if (!ranges.definitions.isBefore(value, this.#start)) return false;
    this.#found.positive.add(value);
    return this.#test(value);
  }

  #merge(value: Value, need: Need): boolean {
    const { ranges } = this.#symptoms;
    const { definitions } = ranges;
    const incoming = definitions.incoming(value);
    const loop = definitions.loopOf(value);
    const growth = loop && growthOf(definitions, value);
    const inner = !this.#isAttempt ? 'small' : loop && growth !== 'none' ? 'narrow' : need;
    if (!incoming?.every((source) => this.#need({ value: source }, inner))) return false;
    if (!loop || growth === 'none') return true;
    // Without a test, only a sum is known to stay small, and only if its loop makes few passes.
    if (!this.#isAttempt) return ranges.stepOf(value as Variable) !== undefined && this.#passes(loop);
    if (growth === 'sum') this.#found.totals.add(value);
    return this.#test(value);
  }

  #passes(loop: Loop): boolean {
    const { ranges } = this.#symptoms;
    const facts = passFacts(ranges.definitions.of, loop);
    for (const [index, param] of loop.params.entries()) {
      const step = isNumber(param) ? ranges.stepOf(param) : undefined;
      const [limit] =
        step && (step.low > 0 || step.high < 0) ? limitsIn(facts, param, step.low > 0 ? 1 : -1) : [];
      if (limit)
        return (
          this.#need({ value: loop.inits[index]! }, 'small') && this.#need({ value: limit.end }, 'small')
        );
    }
    return false;
  }
}

/** How a loop's parameter feeds its own next value. A remainder or a bitwise operator starts afresh. */
function growthOf(definitions: Definitions, param: Value): 'none' | 'sum' | 'product' {
  const feedsThrough = (ops: readonly OpName[]): boolean => {
    const passes = (value: Value): boolean => {
      const op = definitions.operationOf(value)?.op;
      return isNumber(value) && value !== param && op !== 'mod' && !definitions.isBefore(value, loop);
    };
    const sources = [...definitions.ancestry([definitions.incoming(param)![1]!], passes)].filter(passes);
    const steps = sources.filter((value) => ops.includes(definitions.operationOf(value)?.op ?? 'select'));
    return definitions.ancestry(steps, passes).has(param);
  };
  const loop = definitions.loopOf(param)!;
  return feedsThrough(['product', 'power']) ? 'product' : feedsThrough(['add', 'sub']) ? 'sum' : 'none';
}
