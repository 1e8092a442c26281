import { hasEffect } from './effects.js';
import { ELEMENTS, hasAtomic } from './elements.js';
import type {
  ArrayInfo,
  Block,
  Instruction,
  KernelIR,
  Loop,
  ScalarType,
  Statement,
  Subgroup,
  Value,
  Variable,
} from './nodes.js';
import { OPS } from './ops.js';
import { errorAt, type SourcePosition } from './source.js';
import { normalize } from './values.js';
import { operandsOf, resultsOf } from './walk.js';

/** Throws an `internal` error at the first place where `ir` breaks a rule of the IR. */
export function verify(ir: KernelIR): void {
  ir.arrays.forEach((array, index) => {
    if (array.space !== 'buffer') return;
    demand(index === 0 || ir.arrays[index - 1]!.space === 'buffer', 'buffers must come first', ir.at);
    const first = ir.arrays[array.memory];
    const valid = array.memory <= index && first?.space === 'buffer' && first.memory === array.memory;
    demand(valid, `the memory of array ${index} must be the first buffer bound to it`, ir.at);
  });
  new Verifier(ir).block(ir.body, [], ir.at);
}

function demand(holds: boolean, rule: string, at: SourcePosition): asserts holds {
  if (!holds) throw errorAt('internal', `This is invalid IR: ${rule}.`, at);
}

function typesOf(values: readonly Value[]): ScalarType[] {
  return values.map((value) => value.type);
}

function demandTypes(
  values: readonly Value[],
  types: readonly ScalarType[],
  what: string,
  at: SourcePosition,
): void {
  const found = typesOf(values).join(', ');
  const expected = types.join(', ');
  demand(found === expected, `${what} must be (${expected}), not (${found})`, at);
}

function subgroupSignature({ op, result: { type }, at }: Subgroup): [ScalarType[], ScalarType[]] {
  if (op === 'size' || op === 'lane') return [[], ['i32']];
  if (op === 'elect') return [[], ['bool']];
  if (op === 'ballot') return [['bool'], ['i32']];
  if (op === 'shuffle' || op === 'shuffleOrOwn') {
    demand(op === 'shuffleOrOwn' || type !== 'bool', 'a shuffle does not work on a bool', at);
    return [[type, 'i32'], [type]];
  }
  const { signatures } = OPS[op === 'inclusiveAdd' || op === 'exclusiveAdd' ? 'add' : op];
  demand(
    signatures.some(([, result]) => result === type),
    `there is no subgroup ${op} on ${type}`,
    at,
  );
  return [[type], [type]];
}

class Verifier {
  readonly #ir: KernelIR;
  readonly #ids = new Set<number>();
  readonly #visible = new Set<Variable>();

  constructor(ir: KernelIR) {
    this.#ir = ir;
  }

  block(block: Block, yields: readonly ScalarType[], at: SourcePosition, loop?: Loop): void {
    const defined = [...(loop?.params ?? [])];
    for (const param of defined) this.#define(param, at);
    for (const statement of block.statements) {
      for (const operand of operandsOf(statement)) this.#use(operand, statement.at);
      this.#statement(statement, loop);
      for (const result of resultsOf(statement)) {
        this.#define(result, statement.at);
        defined.push(result);
      }
    }
    for (const value of block.yields) this.#use(value, at);
    demandTypes(block.yields, yields, "a block's yields", at);
    for (const variable of defined) this.#visible.delete(variable);
  }

  #define(variable: Variable, at: SourcePosition): void {
    demand(!this.#ids.has(variable.id), `variable ${variable.id} is defined twice`, at);
    this.#ids.add(variable.id);
    this.#visible.add(variable);
  }

  #use(value: Value, at: SourcePosition): void {
    if (value.kind === 'variable') {
      demand(this.#visible.has(value), `variable ${value.id} is used where it is not visible`, at);
    } else {
      const exact = Object.is(normalize(value.type, value.value), value.value);
      demand(exact, `the constant ${value.value} is not a value of ${value.type}`, at);
    }
  }

  #statement(statement: Statement, loop: Loop | undefined): void {
    const { at } = statement;
    switch (statement.kind) {
      case 'if':
        demandTypes([statement.condition], ['bool'], 'a condition', at);
        this.block(statement.whenTrue, typesOf(statement.results), at);
        this.block(statement.whenFalse, typesOf(statement.results), at);
        return;
      case 'loop':
        demandTypes(statement.inits, typesOf(statement.params), "a loop's first values", at);
        this.block(statement.body, typesOf(statement.params), at, statement);
        return;
      case 'break':
        demand(loop !== undefined, "a break must stand directly in a loop's body", at);
        demandTypes([statement.condition], ['bool'], 'a condition', at);
        demandTypes(statement.values, typesOf(loop.results), "a break's values", at);
        return;
      default: {
        const [args, results] = this.#signature(statement);
        demandTypes(statement.args, args, `the operands of ${statement.kind}`, at);
        demandTypes(resultsOf(statement), results, `the result of ${statement.kind}`, at);
      }
    }
  }

  #signature(instruction: Instruction): [args: readonly ScalarType[], results: readonly ScalarType[]] {
    const { at } = instruction;
    switch (instruction.kind) {
      case 'op': {
        const args = typesOf(instruction.args);
        const result = instruction.result.type;
        const known = OPS[instruction.op].signatures.some(
          (s) => s[1] === result && s[0].join() === args.join(),
        );
        demand(known, `${instruction.op} has no form (${args.join(', ')}) -> ${result}`, at);
        return [args, [result]];
      }
      case 'builtin':
        return [[], ['i32']];
      case 'scalar': {
        const scalar = this.#ir.scalars[instruction.index];
        demand(scalar !== undefined, `there is no scalar ${instruction.index}`, at);
        return [[], [ELEMENTS[scalar.element].loadsAs]];
      }
      case 'length':
        this.#array(instruction, ['buffer']);
        return [[], ['i32']];
      case 'load':
        return [
          ['i32'],
          [ELEMENTS[this.#array(instruction, ['buffer', 'shared', 'local', 'table']).element].loadsAs],
        ];
      case 'store':
        return [
          ['i32', ELEMENTS[this.#array(instruction, ['buffer', 'shared', 'local']).element].loadsAs],
          [],
        ];
      case 'atomic': {
        const { element } = this.#array(instruction, ['buffer', 'shared']);
        demand(hasAtomic(element, instruction.op), `there is no atomic ${instruction.op} on ${element}`, at);
        const type = ELEMENTS[element].loadsAs;
        return [instruction.op === 'compareExchange' ? ['i32', type, type] : ['i32', type], [type]];
      }
      case 'clear':
        this.#array(instruction, ['local']);
        return [[], []];
      case 'barrier':
      case 'fail':
        return [[], []];
      case 'subgroup':
        return subgroupSignature(instruction);
      case 'log': {
        const slots = instruction.parts.reduce<number>(
          (all, part) => all + (typeof part === 'string' ? 0 : (part ?? 1)),
          0,
        );
        demand(slots === instruction.args.length, 'a log must have a part for each operand', at);
        return [typesOf(instruction.args), []];
      }
    }
  }

  #array(
    instruction: Extract<Instruction, { array: number }>,
    spaces: readonly ArrayInfo['space'][],
  ): ArrayInfo {
    const { kind, at } = instruction;
    const array = this.#ir.arrays[instruction.array];
    demand(array !== undefined, `there is no array ${instruction.array}`, at);
    demand(spaces.includes(array.space), `${kind} does not work on a ${array.space} array`, at);
    const readOnly = array.space === 'buffer' && array.access === 'input';
    demand(!readOnly || !hasEffect(instruction, 'writes'), `${kind} does not work on an input`, at);
    return array;
  }
}
