/**
 * Decides which numbers are rounded to f32, and so what the kernel means. All others stay doubles, as in JavaScript.
 *
 * Whole numbers are never rounded, and nor is arithmetic on f32 data ever done in doubles unless it is stored as f64.
 * Between them lie fractions that are made of whole numbers. These are computed for each use: in doubles on the way
 * to a whole use, and in f32 on the way to a float.
 */
import { Definitions } from '../analysis/values/definitions.js';
import type { Instruction, KernelIR, Operation, Value } from '../ir/nodes.js';
import type { OpName } from '../ir/ops.js';
import { errorAt } from '../ir/source.js';
import { binaryExponent, constant } from '../ir/values.js';
import { bitcastAdvice } from '../language/element-types.js';
import type { Steps } from '../steps.js';
import { ARITHMETIC, ROUNDINGS } from './families.js';
import { buildForms, Demand, type FormBuilder, type Rules } from './forms.js';
import {
  COMPOUND,
  CONSTANT_FRACTION,
  DELICATE,
  DOUBLE,
  FLOAT,
  FRACTION,
  FREE,
  Kinds,
  LOADED,
  LOOSE,
  MIXED,
  PARTLY_WHOLE,
  POWER,
  SINGLE,
} from './kinds.js';

type Form = 'single' | 'double';
type Builder = FormBuilder<Form>;

/** Every whole number up to here is an f32. */
const SINGLE_WHOLE_MAX = 2 ** 24;

/** `usesDoubles` makes f64 the type of a float that has no other. */
export function* settlePrecision(ir: KernelIR, usesDoubles: boolean): Steps<KernelIR> {
  const definitions = yield* Definitions.find(ir.body.statements);
  const rules = new Precision(definitions, yield* Kinds.find(ir, definitions), usesDoubles);
  rules.checkBitcasts();
  const demand = yield* Demand.find(ir, definitions, rules);
  return yield* buildForms(
    ir,
    rules,
    rules.carryOnce(demand) ? yield* Demand.find(ir, definitions, rules) : demand,
  );
}

class Precision implements Rules<Form> {
  readonly types = { single: ['f32'], double: ['f64'] } as const;
  readonly #definitions: Definitions;
  readonly #kinds: Kinds;
  readonly #usesDoubles: boolean;
  readonly #carriedInDoubles = new Set<Value>();
  #tested: ReadonlySet<Value> | undefined;

  constructor(definitions: Definitions, kinds: Kinds, usesDoubles: boolean) {
    this.#definitions = definitions;
    this.#kinds = kinds;
    this.#usesDoubles = usesDoubles;
  }

  kept(value: Value): Form {
    return this.#isSingle(this.#kinds.of(value)) ? 'single' : 'double';
  }

  derive(b: Builder, value: Value, form: Form): Value | undefined {
    const type = form === 'single' ? 'f32' : 'f64';
    if (value.kind === 'constant') return constant(type, value.value);
    const definition = this.#definitions.of(value)!;
    const operation = this.#definitions.operationOf(value);
    const kind = this.#kinds.of(value);
    if (operation?.op === 'quotient') return b.form(operation.args[0]!, form);
    if (operation?.op === 'toFloat' && kind & SINGLE && form === 'single') return b.plain(operation.args[0]!);
    const own = this.#ownForm(value) ?? form;
    if (own !== form) return b.unfolded('toFloat', type, b.form(value, own));
    if (definition.kind === 'if' || definition.kind === 'loop' || definition.kind === 'break')
      return undefined;
    if (definition.kind === 'load' && form === 'single')
      return b.loadConverted(definition, form, 'f32', Math.fround);
    if (!operation) return b.like(definition, form, type);
    if (ROUNDINGS.has(operation.op)) return this.#wholeUse(b, operation, 'f64');
    if (operation.op === 'div' && !(kind & (FRACTION | POWER)))
      return b.op('trunc', b.like(operation, form)!);
    if (operation.op === 'hypot' && form === 'double' && !(kind & FLOAT)) {
      const squares = operation.args.map((arg) =>
        b.unfolded('product', type, b.form(arg, form), b.form(arg, form)),
      );
      return b.op('sqrt', b.op('add', ...squares));
    }
    const op = this.#spelling(operation, form);
    // Constants are not folded, since that would round a product whose low bits are to be exact.
    return op === 'product'
      ? b.unfolded(op, type, ...operation.args.map((arg) => b.form(arg, form)))
      : b.like({ ...operation, op }, form, type);
  }

  consume(b: Builder, instruction: Instruction): Value | undefined {
    if (instruction.kind === 'log') {
      const args = instruction.args.map((arg) =>
        arg.type === 'f64' ? b.form(arg, this.kept(arg)) : b.plain(arg),
      );
      b.append({ ...instruction, args });
      return undefined;
    }
    if (instruction.kind !== 'op') return b.like(instruction, 'double');
    const { op, args, result, at } = instruction;
    const kind = this.#kinds.of(args[0]!);
    switch (op) {
      case 'toFloat':
        return b.form(args[0]!, 'single');
      case 'lt':
      case 'le':
      case 'eq':
        return this.#compare(b, instruction);
      case 'isTruthy': {
        if (!this.#isSingle(kind)) return b.like(instruction, 'double');
        return b.op('lt', constant('f32', 0), b.op('abs', b.form(args[0]!, 'single')));
      }
      case 'toIndex':
        if (!(kind & FRACTION && kind & (FLOAT | CONSTANT_FRACTION)) || this.#isTested(result))
          return b.like(instruction, 'double');
        throw errorAt(
          'invalid-kernel',
          'Expected a whole number for an index, but found a float. Write Math.floor(...) around it.',
          at,
        );
      default:
        return this.#wholeUse(b, instruction, result.type);
    }
  }

  /** Refuses the bits of an f64, which the front end could not tell from an f32. */
  checkBitcasts(): void {
    for (const statement of this.#definitions.statements) {
      const source =
        statement.kind === 'op' &&
        statement.op === 'bitcast' &&
        this.#definitions.operationOf(statement.args[0]!);
      if (
        source &&
        source.op === 'toFloat' &&
        (this.#kinds.of(source.args[0]!) & (DOUBLE | SINGLE)) === DOUBLE
      )
        throw errorAt('invalid-kernel', bitcastAdvice('f64'), statement.at);
    }
  }

  /** A number that a loop carries in doubles anyway is rounded from those. Says whether there was one. */
  carryOnce({ forms }: Demand<Form>): boolean {
    for (const [value, carried] of forms) {
      if (!carried.get('single') || !carried.get('double') || !this.#definitions.loopOf(value)) continue;
      for (const exact of [value, ...this.#definitions.incoming(value)!]) this.#carriedInDoubles.add(exact);
    }
    return this.#carriedInDoubles.size > 0;
  }

  /** Whether the kernel asks if an index is out of bounds, and so expects one that is no element's. */
  #isTested(index: Value): boolean {
    this.#tested ??= new Set(
      this.#definitions.statements.flatMap((test) =>
        test.kind === 'op' && test.op === 'leU' ? test.args[1]! : [],
      ),
    );
    return this.#tested.has(index);
  }

  #isDouble(kind: number): boolean {
    return (kind & DOUBLE) !== 0 || (this.#usesDoubles && !(kind & SINGLE));
  }

  /** Whether it is an f32 on every path, literals aside. */
  #isSingle(kind: number): boolean {
    return (kind & (SINGLE | FREE)) !== 0 && !(kind & MIXED) && !this.#isDouble(kind);
  }

  /** Whether f32 will do even for a whole use, as for the weighted sum of a pixel's bytes. */
  #isRough(kind: number): boolean {
    return this.#isSingle(kind) || ((kind & LOOSE) !== 0 && !(kind & DELICATE) && !this.#isDouble(kind));
  }

  /** The one form that a value is computed in, if it is not computed for each use. */
  #ownForm(value: Value): Form | undefined {
    const kind = this.#kinds.of(value);
    if (this.#isDouble(kind) || !(kind & FRACTION)) return 'double';
    if (this.#isSingle(kind)) return 'single';
    if (this.#carriedInDoubles.has(value)) return 'double';
    const operation = this.#definitions.operationOf(value);
    if (operation && kind & PARTLY_WHOLE && ARITHMETIC.has(operation.op)) return 'double';
    // A difference of large sums, as in a variance, would be all rounding error in f32.
    const isLarge = (arg: Value): boolean => (this.#kinds.of(arg) & (LOADED | LOOSE | FLOAT)) === LOADED;
    if (operation?.op === 'sub' && operation.args.every(isLarge)) return 'double';
    return operation?.op === 'mod' && !this.#isRough(kind) ? 'double' : undefined;
  }

  #spelling({ op, args, result }: Operation, form: Form): OpName {
    const kind = this.#kinds.of(result);
    if (op === 'pow') return args.some((arg) => this.#kinds.of(arg) & (FRACTION | POWER)) ? op : 'power';
    const isFloat = form === 'single' || (kind & FRACTION && kind & FLOAT && !(kind & MIXED));
    return op === 'product' && isFloat ? 'mul' : op;
  }

  /** A rounding, or a conversion to an integer. */
  #wholeUse(b: Builder, operation: Operation, type: Value['type']): Value {
    const { op, args } = operation;
    // A GPU's own root of a square may fall short.
    const isRoot =
      this.#definitions.operationOf(args[0]!)?.op === 'sqrt' && !(this.#kinds.of(args[0]!) & FLOAT);
    if (isRoot || !this.#isRough(this.#kinds.of(args[0]!))) return b.like(operation, 'double')!;
    const result = b.op(op, b.form(args[0]!, 'single'));
    return result.type === type ? result : b.unfolded('toFloat', type, result);
  }

  #compare(b: Builder, operation: Operation): Value {
    const { op, args } = operation;
    if (!this.#comparesExactly(operation)) return b.like(operation, 'single')!;
    const scaled = this.#compareDividend(b, operation);
    if (scaled) return scaled;
    const [left, right] = args.map((arg) => b.form(arg, 'double')) as [Value, Value];
    const [isLeftWhole, isRightWhole] = args.map((arg) => !(this.#kinds.of(arg) & (FRACTION | POWER)));
    const fraction = args[isLeftWhole ? 1 : 0]!;
    const whole = args[isLeftWhole ? 0 : 1]!;
    const isPlain =
      op === 'eq' ||
      isLeftWhole === isRightWhole ||
      whole.kind === 'constant' ||
      this.#kinds.of(fraction) & FLOAT;
    if (isPlain) return b.op(op, left, right);
    // `i < n / 2` is `i < Math.ceil(n / 2)`, which integers can do.
    const rounding = (op === 'lt') === isLeftWhole ? 'ceil' : 'floor';
    return isLeftWhole ? b.op(op, left, b.op(rounding, right)) : b.op(op, b.op(rounding, left), right);
  }

  /** `bits / 2 ** 32 < 0.5` is `bits < 2 ** 31`. */
  #compareDividend(b: Builder, { op, args }: Operation): Value | undefined {
    const side = args.findIndex(({ kind }) => kind === 'variable');
    const quotient = this.#definitions.operationOf(args[side] ?? args[0]!);
    const limit = args[1 - side];
    if (op === 'eq' || quotient?.op !== 'div' || limit?.kind !== 'constant') return undefined;
    const [dividend, divisor] = quotient.args as [Value, Value];
    const exponent = divisor.kind === 'constant' && divisor.value > 0 ? (binaryExponent(divisor) ?? -1) : -1;
    if (exponent < 0 || this.#kinds.of(dividend) & (FRACTION | POWER)) return undefined;
    const round = (op === 'lt') === (side === 0) ? Math.ceil : Math.floor;
    const operands = [b.form(dividend, 'double'), constant('f64', round(limit.value * 2 ** exponent))];
    return b.op(op, ...(side === 0 ? operands : operands.toReversed()));
  }

  #comparesExactly({ op, args }: Operation): boolean {
    const kinds = args.map((arg) => this.#kinds.of(arg));
    const all = kinds[0]! | kinds[1]!;
    if (this.#isDouble(all)) return true;
    const isWhole = (arg: Value, index: number): boolean =>
      arg.kind === 'constant'
        ? Number.isSafeInteger(arg.value) && Math.abs(arg.value) > SINGLE_WHOLE_MAX
        : !(kinds[index]! & FRACTION);
    if (args.some(isWhole)) return true;
    if (kinds.some((kind) => this.#isSingle(kind))) return false;
    if (op === 'eq' || all & LOADED) return true;
    // What is left is made of ids, arguments and bytes. With floats, loose or compound, it is a picture's geometry.
    const isLoose = args.some(
      (arg) => arg.kind === 'constant' && Math.fround(arg.value) !== arg.value && all & CONSTANT_FRACTION,
    );
    return !isLoose && !(all & (FLOAT | LOOSE | COMPOUND));
  }
}
