/** Tests a counted loop's indices once, in front of it, and then runs a copy that has no tests. */
import {
  ANY,
  constant,
  factsOf,
  firstFreeId,
  hasEffect,
  limitsIn,
  resultsOf,
  someStatement,
  stepOf,
  valueKey,
  type DefinitionOf,
  type Loop,
  type OpName,
  type ScalarType,
  type Step,
  type Value,
  type Variable,
} from '@lanewise/core/compiler';
import { replaceStatements, type Steps } from '@lanewise/core/stepwise';
import type { Affine, CudaBlock, CudaInstruction, CudaStatement, RangedOperation } from './instructions.js';

/** In a longer loop the tests are a small part, and a second copy only costs time to compile. */
const MAX_LOOP_LENGTH = 200;
const [ZERO, ONE] = [constant('i32', 0), constant('i32', 1)];

type CudaLoop = Loop<CudaInstruction>;

/** From its `exit` on, a pass has `first <= counter < end`, unless the counter has wrapped. */
interface Count {
  readonly counter: Variable;
  readonly first: Value;
  readonly end: Value;
  readonly step: Step;
  readonly exit: number;
}

export function versionLoops(body: CudaBlock): Steps<CudaBlock> {
  let nextId = firstFreeId(body);
  const variable = (type: ScalarType): Variable => ({ kind: 'variable', id: nextId++, type });
  return replaceStatements(body, (statement: CudaStatement) =>
    statement.kind === 'loop' && canBeCopied(statement)
      ? new Versions(statement, variable).build()
      : statement,
  );
}

/** Threads may take different copies, so they must not meet inside. */
function canBeCopied({ body }: CudaLoop): boolean {
  let length = 0;
  return !someStatement(
    body.statements,
    (inner) => ++length > MAX_LOOP_LENGTH || inner.kind === 'loop' || hasEffect(inner, 'meets'),
  );
}

class Versions {
  readonly #loop: CudaLoop;
  readonly #variable: (type: ScalarType) => Variable;
  readonly #definitions = new Map<Value, RangedOperation>();
  readonly #definitionOf: DefinitionOf = (value) => this.#definitions.get(value);
  readonly #changing: Set<Value>;
  readonly #forms = new Map<Value, Affine | undefined>();
  readonly #before: CudaStatement[] = [];

  constructor(loop: CudaLoop, variable: (type: ScalarType) => Variable) {
    this.#loop = loop;
    this.#variable = variable;
    this.#changing = new Set([...loop.params, ...loop.body.statements.flatMap(resultsOf)]);
    for (const inner of loop.body.statements)
      if (inner.kind === 'op') this.#definitions.set(inner.result, inner);
  }

  build(): CudaStatement[] {
    const loop = this.#loop;
    const count = this.#count();
    if (!count) return [loop];
    const { at } = loop;
    const { counter, first, end, step, exit } = count;
    this.#forms.set(counter, { counter, scale: ONE, offset: ZERO });

    const tests = new Map<string, Value>();
    // An access under a condition is left alone: the condition is often what keeps it in bounds.
    const statements = loop.body.statements.map((statement, place): CudaStatement => {
      if (statement === step.operation && place > exit) return { ...statement, wraps: false };
      if (place < exit || !hasEffect(statement, 'indexes') || !statement.guarded) return statement;
      const exactIndex = this.#formOf(statement.args[0]!);
      if (!exactIndex) return statement;
      const { array } = statement;
      const args = [first, end, exactIndex.scale, exactIndex.offset];
      const key = `${array} ${args.map(valueKey).join()}`;
      if (!tests.has(key)) {
        const result = this.#variable('bool');
        this.#before.push({ kind: 'span-test', array, args, result, at });
        tests.set(key, result);
      }
      return { ...statement, guarded: false, exactIndex };
    });
    if (tests.size === 0) return [loop];

    const stride = step.by;
    const room = this.#op('sub', constant('i32', -(2 ** 31)), stride);
    const neverWraps = this.#op('and', this.#op('lt', ZERO, stride), this.#op('le', end, room));
    const condition = [...tests.values()].reduce((all, test) => this.#op('and', all, test), neverWraps);
    const arm = (copy: CudaLoop): CudaLoop['body'] => {
      const results = loop.results.map(({ type }) => this.#variable(type));
      return { statements: [{ ...copy, results }], yields: results };
    };
    const whenTrue = arm({ ...loop, body: { ...loop.body, statements } });
    const whenFalse = arm(loop);
    return [...this.#before, { kind: 'if', condition, whenTrue, whenFalse, results: loop.results, at }];
  }

  #count(): Count | undefined {
    const { params, inits, body } = this.#loop;
    for (const [exit, statement] of body.statements.entries()) {
      if (statement.kind !== 'break') continue;
      const facts = factsOf(this.#definitionOf, statement.condition, false);
      for (const [index, counter] of params.entries()) {
        const step =
          counter.type === 'i32' ? stepOf(this.#definitionOf, counter, body.yields[index]!) : undefined;
        const limit = limitsIn(facts, counter, 1).find(
          ({ end, gap, isUnsigned }) => gap && !isUnsigned && !this.#changing.has(end),
        );
        if (limit && step?.sign === 1 && !this.#changing.has(step.by))
          return { counter, first: inits[index]!, end: limit.end, step, exit };
      }
    }
    return undefined;
  }

  /** The form equals the value in its low 32 bits, and so outright once it is known to be an index. */
  #formOf(value: Value): Affine | undefined {
    if (!this.#forms.has(value)) this.#forms.set(value, this.#derive(value));
    return this.#forms.get(value);
  }

  #derive(value: Value): Affine | undefined {
    const definition = this.#definitions.get(value);
    if (definition?.args.length !== 2) return undefined;
    const { op, args } = definition;
    const swapped = !this.#changing.has(args[0]!) && (op === 'add' || op === 'mul');
    const [moving, fixed] = (swapped ? args.toReversed() : args) as [Value, Value];
    const form = this.#changing.has(fixed) ? undefined : this.#formOf(moving);
    if (!form) return undefined;
    if (op === 'add' || op === 'sub') return { ...form, offset: this.#op(op, form.offset, fixed) };
    if (op !== 'mul' && op !== 'shl') return undefined;
    return { ...form, scale: this.#op(op, form.scale, fixed), offset: this.#op(op, form.offset, fixed) };
  }

  #op(op: OpName, a: Value, b: Value): Value {
    const result = this.#variable(op === 'lt' || op === 'le' ? 'bool' : a.type);
    this.#before.push({
      kind: 'op',
      op,
      args: [a, b],
      ranges: [ANY, ANY],
      wraps: true,
      result,
      at: this.#loop.at,
    });
    return result;
  }
}
