import { OperationBuilder } from '../ir/builder.js';
import { ELEMENTS, isBigIntType, type ArrayElement } from '../ir/elements.js';
import type { Axis, BuiltinName, Operation, ScalarType, Value, Variable } from '../ir/nodes.js';
import { OPS, type Emit, type OpName } from '../ir/ops.js';
import { valueKey } from '../ir/values.js';
import { input, output, type ArgumentType, type KernelArgs } from './arguments.js';
import { brand, hasBrand } from './brand.js';
import { DEFINITION, invalidDefinition, snapshotUses } from './definition.js';
import type { BuiltStatement, FunctionDefinition } from './definition.js';
import { describeFound } from './describe.js';
import { isNumberType, type NumberType } from './element-types.js';
import type { Helper } from './helper.js';
import { checkedHead, kernelLabel, kernelOf, type Kernel } from './kernel.js';

type ValueType = NumberType<'f32' | 'f64' | 'i32'>;
type Callee = Helper | ((...args: never) => unknown);

const LABEL = 'a built function';
const ON_WORDS: readonly OpName[] = ['highWord', 'lowWord', 'fromWords'];

const misuse = (message: string): Error => invalidDefinition(LABEL, message);
const kindOf = (type: ArgumentType): string => ('type' in type ? `${type.type.name}[]` : type.name);

/** Builds a kernel or a helper as straight-line IR. For a branch or a loop, it calls a function that has one. */
export class FunctionBuilder extends OperationBuilder {
  /** A line for each statement, which messages quote. With the functions that it names, it says all that the code does. */
  listing: string;
  readonly #argsAt: number;
  readonly #args = new Map<string, ArgumentType>();
  readonly #callees = new Map<string, object>();
  readonly #statements: BuiltStatement[] = [];
  readonly #defined: Variable[] = [];

  /** A helper finds its scalars and buffers in the parameter at `argsAt`. */
  constructor(argsAt = 0) {
    super({ source: { name: LABEL, text: '' }, start: 0, end: 0 }, 0);
    this.listing = `args = param ${(this.#argsAt = argsAt)}\n`;
  }

  /** The scalars and buffers, in the order of their first use. */
  get args(): KernelArgs {
    return Object.fromEntries(this.#args);
  }

  id(name: BuiltinName, axis: Axis): Variable {
    const text = `${name} ${axis}`;
    const result = this.variable('i32');
    if (!/^(globalId|localId|groupId|groupCount) [012]$/.test(text)) throw misuse(`there is no id ${text}.`);
    return this.append({ kind: 'builtin', name, axis, args: [], result, at: this.at }, text);
  }

  /** A helper's parameter, cast to `type`. */
  param(position: number, type: ValueType): Variable {
    const result = this.#variableOf(type);
    return this.append({ kind: 'param', position, args: [], result, at: this.at }, `param ${position}`);
  }

  scalar(name: string, type: ValueType): Variable {
    const text = this.#declare('scalar', name, type);
    return this.append({ kind: 'scalar', name, args: [], result: this.#variableOf(type), at: this.at }, text);
  }

  load(name: string, type: NumberType<ArrayElement>, index: Value): Variable {
    const text = this.#declare('load', name, input(type));
    const result = this.variable(ELEMENTS[type.name].loadsAs);
    return this.append({ kind: 'load', name, args: [index], result, at: this.at }, text);
  }

  store(name: string, type: NumberType<ArrayElement>, index: Value, value: Value): void {
    const text = this.#declare('store', name, output(type));
    this.append({ kind: 'store', name, args: [index, value], at: this.at }, text);
  }

  /** Inlines a helper or a function with no free names, and casts its result to `type`. */
  call(name: string, callee: Callee, type: ValueType, ...args: Value[]): Variable {
    if ((typeof callee !== 'function' && !hasBrand(callee, 'helper')) || isNumberType(callee))
      throw misuse(`call takes a helper or a function, but got ${describeFound(callee)}.`);
    if ((this.#callees.get(name) ?? callee) !== callee)
      throw misuse(`it calls two functions by the name ${describeFound(name)}.`);
    this.#callees.set(name, callee);
    const result = this.#variableOf(type);
    return this.append({ kind: 'call', name, args, result, at: this.at }, `call ${JSON.stringify(name)}`);
  }

  return(value: Value): void {
    this.append({ kind: 'return', args: [value], at: this.at }, 'return');
  }

  /** Returns an object, each of whose keys stands for the argument that `fields` names. */
  returnArguments(fields: Readonly<Record<string, string>>): void {
    const text = `return ${JSON.stringify(fields)}`;
    this.append({ kind: 'return', fields: { ...fields }, args: [], at: this.at }, text);
  }

  helper<Signature>(name: string): Helper<Signature> {
    const definition = this.#definition(`helper ${JSON.stringify(name)}`);
    return brand('helper', { [DEFINITION]: definition }) as object as Helper<Signature>;
  }

  kernel(name: string, workgroup?: readonly number[]): Kernel {
    return kernelOf(checkedHead({ name, args: this.args, workgroup }), this.#definition(kernelLabel(name)));
  }

  override readonly op: Emit = (op, ...args) => this.convert(op, this.#resultType(op, args), ...args);

  override convert(op: OpName, type: ScalarType, ...args: Value[]): Value {
    this.#resultType(op, args, type);
    // An f64 here is a number of the kernel language, whose operations are fewer than the IR's.
    if (OPS[op].early || ON_WORDS.includes(op)) throw misuse(`${op} is for the compiler's own use.`);
    if (op === 'ne' && args[0]!.type === 'f64') return this.not(this.op('eq', ...args));
    return op === 'toFloat' && args[0]!.type === type ? args[0]! : super.convert(op, type, ...args);
  }

  append<S extends BuiltStatement>(statement: S, text = (statement as Operation).op as string): S['result'] {
    const { args, result } = statement;
    if (args.some((arg) => arg?.kind !== 'constant' && (!arg || this.#defined[arg.id] !== arg)))
      throw misuse(`an operand of ${text} is neither a constant nor a value of this builder.`);
    if (result) this.#defined[result.id] = result;
    this.listing += `${result ? `%${result.id}: ${result.type} = ` : ''}${text}(${args.map(valueKey).join(', ')})\n`;
    this.#statements.push(statement);
    return result;
  }

  #variableOf(type: ValueType): Variable {
    if (isNumberType(type) && ELEMENTS[type.name].loadsAs === type.name) return this.variable(type.name);
    throw misuse(`a value has the type f32, f64 or i32, not ${describeFound(type)}.`);
  }

  #resultType(op: OpName, args: readonly Value[], wanted?: ScalarType): ScalarType {
    for (const [types, type] of OPS[op]?.signatures ?? []) {
      const fits = types.length === args.length && types.every((operand, i) => operand === args[i]?.type);
      if (fits && type === (wanted ?? type)) return type;
    }
    const found = args.map((arg) => arg?.type).join(', ');
    throw misuse(`there is no operation ${op}(${found})${wanted ? ` that gives ${wanted}` : ''}.`);
  }

  /** Gives the text for the listing. */
  #declare(use: string, name: string, argument: ArgumentType): string {
    if ('type' in argument && isBigIntType(argument.type.name))
      throw misuse(`args.${name} holds bigints, which no value can. Pass a view of its words.`);
    const known = this.#args.get(name);
    if (known && kindOf(known) !== kindOf(argument))
      throw misuse(`args.${name} is used as ${kindOf(known)} and as ${kindOf(argument)}.`);
    if (!known || use === 'store') this.#args.set(name, argument);
    return `${use} ${kindOf(argument)} ${JSON.stringify(name)}`;
  }

  #definition(label: string): FunctionDefinition {
    const uses = snapshotUses(label, Object.fromEntries(this.#callees));
    const built = { statements: [...this.#statements], argsAt: this.#argsAt };
    return { kind: 'function', label, text: this.listing, uses, built };
  }
}
