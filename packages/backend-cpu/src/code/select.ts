/** Walks a machine program, and has the target's rules write its instructions. */
import {
  isControl,
  type Break,
  type If,
  type Loop as MachineLoop,
  type Value,
  type Variable,
} from '@lanewise/core/compiler';
import { isDue, type Steps } from '@lanewise/core/stepwise';
import {
  formOf,
  wordsOf,
  type Call,
  type Input,
  type MachineBlock,
  type MachineInstruction,
  type Routine,
} from '../machine/program.js';
import type { Rules } from './architecture.js';
import type { Label } from './assembler.js';
import { isFloat, sizeOf, type Builder } from './builder.js';
import {
  address,
  GENERAL,
  MASK,
  VECTOR,
  type Arm,
  type Edge,
  type Instruction,
  type Slot,
  type Test,
  type Virtual,
} from './instructions.js';

/** How a function reaches what is outside it. */
export interface Surroundings {
  readonly input: (input: Input) => Virtual;
  readonly labelOf: (routine: Routine) => Label;
  /** Where a routine finds that argument. It leaves its result in the first. */
  readonly argument: (index: number) => Slot;
  /** The end of the entry. */
  readonly end: Label;
}

/** A longer chain of conditions is worked out as a number. */
const MAX_TESTS = 8;

/** A scalar bool, and what it must be. */
type Requirement = readonly [condition: Value, wanted: boolean];

/** A step of an address that has one source. It waits until it is wanted, so that few such values are alive at once. */
function canWait({ kind, args }: MachineInstruction): boolean {
  return (
    kind === 'extract' ||
    (kind === 'scalar' && (args.length === 1 || (args.length === 2 && args[1]!.kind === 'constant')))
  );
}

/** A long chain of them would be a deep recursion. */
const MAX_WAITING = 64;

/** The most instructions that several cold arms may each repeat, to spare the usual path one value. */
const MAX_REPEATED = 6;

export class Selector {
  readonly #builder: Builder;
  readonly #rules: Rules;
  readonly #surroundings: Surroundings;
  readonly #likely = new Map<Value, Value>();
  /** How many instructions a cold arm writes for each value that is left to it. */
  readonly #repeated = new Map<Value, number>();
  readonly #waiting: Variable[] = [];

  constructor(builder: Builder, surroundings: Surroundings) {
    this.#builder = builder;
    this.#rules = builder.architecture.rules;
    this.#surroundings = surroundings;
  }

  /** `exits` are the registers of the results of the loop whose body this is. */
  *block({ statements }: MachineBlock, exits: readonly Virtual[] = []): Steps {
    const b = this.#builder;
    for (const statement of statements) {
      if (isDue()) yield;
      if (isControl(statement)) {
        this.#endWaiting();
        if (statement.kind === 'break') this.#exit(statement, exits);
        else yield* statement.kind === 'if' ? this.#choice(statement) : this.#loop(statement);
      } else if (this.#isLeftToColdArms(statement)) {
        b.defineSeldom(statement.result!, () => this.#instruction(statement)!);
      } else if (canWait(statement)) {
        let register: Virtual | undefined;
        b.define(statement.result!, () => (register ??= this.#instruction(statement)!), statement);
        if (this.#waiting.push(statement.result!) === MAX_WAITING) this.#endWaiting();
      } else {
        const register = this.#instruction(statement);
        if (statement.result) b.define(statement.result, register!, statement);
      }
    }
    this.#endWaiting();
  }

  pass(value: Value, slot: Slot): void {
    const b = this.#builder;
    const register = this.#inFile(value, VECTOR);
    b.run(b.architecture.files[register.file]!.store, Math.max(8, sizeOf(value)), [address(slot), register]);
  }

  receive(variable: Variable, slot: Slot): Virtual {
    const [b, { files }] = [this.#builder, this.#builder.architecture];
    return isInVector(variable)
      ? b.vector(files[VECTOR]!.load, sizeOf(variable), [address(slot)])
      : b.general(files[GENERAL]!.load, 8, [address(slot)]);
  }

  #isLeftToColdArms({ kind, args, result }: MachineInstruction): boolean {
    if ((kind !== 'scalar' && kind !== 'vector') || !this.#builder.facts.seldomWanted.has(result))
      return false;
    const length = args.reduce((sum, arg) => sum + (this.#repeated.get(arg) ?? 0), 1);
    if (length <= MAX_REPEATED) this.#repeated.set(result, length);
    return length <= MAX_REPEATED;
  }

  #endWaiting(): void {
    for (const variable of this.#waiting.splice(0)) this.#builder.register(variable);
  }

  #instruction(instruction: MachineInstruction): Virtual | void {
    const [b, rules] = [this.#builder, this.#rules];
    switch (instruction.kind) {
      case 'scalar':
        return rules.scalar[instruction.op](b, instruction);
      case 'vector':
        return rules.vector[instruction.op](b, instruction);
      case 'packed':
        return rules.packed[instruction.op](b, instruction);
      case 'shuffle':
        return rules.shuffle(b, instruction);
      case 'extract':
        return rules.extract(b, instruction);
      case 'join':
        return rules.join(b, instruction);
      case 'load':
        return rules.load(b, instruction);
      case 'store':
        return rules.store(b, instruction);
      case 'atomic':
        return rules.atomic(b, instruction);
      case 'prefetch':
        return rules.prefetch(b, instruction);
      case 'constant':
        return b.constant(instruction.result.type, instruction.lanes);
      case 'input':
        return this.#surroundings.input(instruction);
      case 'likely':
        this.#likely.set(instruction.result, instruction.args[0]!);
        return b.register(instruction.args[0]!);
      case 'call':
        return this.#call(instruction);
      case 'fail':
        b.run(b.architecture.answer, 4, [], instruction.site);
        b.run(b.architecture.jump, 0, []).label = this.#surroundings.end;
    }
  }

  /** Arguments go through the frame, so a call asks nothing of the allocator. */
  #call({ routine, args, result }: Call): Virtual | void {
    const { argument, labelOf } = this.#surroundings;
    args.forEach((arg, index) => this.pass(arg, argument(index)));
    this.#builder.run(this.#builder.architecture.call, 0, []).label = labelOf(routine);
    if (result) return this.receive(result, argument(0));
  }

  /** What must all hold for the condition to be as wanted. */
  #requirements(condition: Value, wanted: boolean, found: Requirement[] = [], depth = 0): Requirement[] {
    const b = this.#builder;
    const [definition, plain] = [b.definition(condition), this.#likely.get(condition)];
    const parts = depth < MAX_TESTS && b.match(condition, wanted ? 'and' : 'or');
    if (plain) this.#requirements(plain, wanted, found, depth);
    else if (definition?.kind === 'scalar' && definition.op === 'not')
      this.#requirements(definition.args[0]!, !wanted, found, depth);
    else if (parts) for (const part of parts) this.#requirements(part, wanted, found, depth + 1);
    else found.push([condition, wanted]);
    return found;
  }

  /** Its jump is taken if the requirement is not met. */
  #test([condition, wanted]: Requirement): Test {
    this.#builder.open('plain');
    this.#rules.jumpIf(this.#builder, condition, !wanted);
    return this.#builder.close() as Instruction[];
  }

  *#choice({ condition, whenTrue, whenFalse, results: variables }: If<MachineInstruction>): Steps {
    const b = this.#builder;
    const isSecondCold = this.#likely.has(condition);
    const isPlain = isSecondCold || whenTrue.statements.length > 0;
    const tests = this.#requirements(condition, isPlain).map((requirement) => this.#test(requirement));
    const results = this.#merged(variables);
    const arms: [Arm, Arm] = [
      yield* this.#arm(isPlain ? whenTrue : whenFalse, 'plain', results),
      yield* this.#arm(isPlain ? whenFalse : whenTrue, isSecondCold ? 'cold' : 'plain', results),
    ];
    b.scope.nodes.push({ kind: 'choice', tests, arms, isSecondCold, results, firstUses: [] });
    variables.forEach((variable, index) => b.define(variable, results[index]!));
  }

  *#arm(block: MachineBlock, kind: 'plain' | 'cold', results: readonly Virtual[]): Steps<Arm> {
    this.#builder.open(kind);
    yield* this.block(block);
    const edge = this.#edge(block.yields, results);
    return { nodes: this.#builder.close(), edge, start: 0, entering: new Map() };
  }

  #exit({ condition, values }: Break, results: readonly Virtual[]): void {
    for (const requirement of this.#requirements(condition, false)) {
      const edge = this.#edge(values, results);
      this.#builder.scope.nodes.push({ kind: 'exit', edge, test: this.#test(requirement) });
    }
  }

  *#loop(loop: MachineLoop<MachineInstruction>): Steps {
    const b = this.#builder;
    const [params, results] = [this.#merged(loop.params, 1), this.#merged(loop.results)];
    const entry = this.#edge(loop.inits, params);
    const isBrief = loop.params.some((param) => b.facts.brief.has(param));
    b.open(isBrief ? 'plain' : 'loop');
    loop.params.forEach((variable, index) => b.define(variable, params[index]!));
    yield* this.block(loop.body, results);
    const back = this.#edge(loop.body.yields, params);
    const nodes = b.close();
    b.scope.nodes.push({
      kind: 'loop',
      entry,
      params,
      nodes,
      back,
      results,
      isBrief,
      invariants: new Map(),
      isInnermost: true,
      pressure: [],
      paramUses: [],
      firstUses: [],
      leaving: new Map(),
    });
    loop.results.forEach((variable, index) => b.define(variable, results[index]!));
  }

  /** Registers for values that arrive by edges, in the scope that is `deeper` than this one. */
  #merged(variables: readonly Variable[], deeper = 0): Virtual[] {
    const b = this.#builder;
    return variables.map((variable) => {
      if (this.#rules.masks?.suits(b, variable)) return b.virtual(MASK, 8, deeper);
      return isInVector(variable)
        ? b.virtual(VECTOR, sizeOf(variable), deeper)
        : b.virtual(GENERAL, 8, deeper);
    });
  }

  #edge(values: readonly Value[], targets: readonly Virtual[]): Edge {
    const registers = values.map((value, index) => this.#inFile(value, targets[index]!.file));
    for (const register of registers) register.uses++;
    return { values: registers, position: 0, nexts: [] };
  }

  /** The file matters only to a mask. */
  #inFile(value: Value, file: Virtual['file']): Virtual {
    const [b, { masks }] = [this.#builder, this.#rules];
    if (!masks || wordsOf(value) === 0) return b.register(value);
    return file === MASK ? masks.toMask(b, value) : masks.toVector(b, value);
  }
}

function isInVector(value: Value): boolean {
  return wordsOf(value) > 0 || isFloat(formOf(value));
}
