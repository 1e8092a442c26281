import { commentText, type Dialect, type Register, type Value, type Variable } from '@lanewise/core/compiler';
import { formOf, wordsOf, type Input, type MachineInstruction } from '../machine/program.js';
import { atomicText, loadText, prefetchText, storeText } from './accesses.js';
import { constantText, Speller, valueText } from './spelling.js';

/** What the exported function passes for each input but a table. `kernel-abi.ts` has the names. */
const ARGUMENTS: Readonly<Record<Exclude<Input['name'], 'table'>, (index: number) => string>> = {
  threads: (axis) => `words[${axis}]`,
  start: (order) => ['begin % width', 'row % height', 'row / height'][order]!,
  count: () => 'end - begin',
  arguments: () => '(void *)(words + 3)',
  // An empty buffer still needs an element 0 to read.
  buffer: (index) => `words[${4 + 2 * index}] ? (void *)words[${3 + 2 * index}] : scratch`,
  scratch: (offset) => `scratch + ${offset}`,
};

/** C with the vector extensions of GCC and Clang. */
export class CDialect implements Dialect<MachineInstruction> {
  readonly endlessLoop: string = 'for (;;)';
  readonly condition: (value: Value) => string = valueText;
  readonly speller: Speller = new Speller();
  /** The declaration of each input that has been printed, and what to pass for it. */
  readonly inputs: Map<string, string> = new Map();

  registers(variable: Variable): readonly Register[] {
    return [{ name: valueText(variable), type: this.speller.typeOf(variable) }];
  }

  read(value: Value): readonly string[] {
    return [valueText(value)];
  }

  declare({ name, type }: Register, initial?: string): string {
    return `${type} ${name}${initial === undefined ? '' : ` = ${initial}`};`;
  }

  #parameter(variable: Variable): string {
    return `${this.speller.typeOf(variable)}${formOf(variable) === 'pointer' ? 'restrict' : ''} ${valueText(variable)}`;
  }

  instruction(instruction: MachineInstruction): readonly string[] {
    const { result } = instruction;
    if (instruction.kind === 'input' && instruction.name !== 'table') {
      const { name, index, label } = instruction;
      this.inputs.set(
        `${this.#parameter(result!)} /* ${commentText(label ?? name)} */`,
        ARGUMENTS[name](index),
      );
      return [];
    }
    const text = this.#text(instruction);
    return [result ? this.declare(this.registers(result)[0]!, text) : `${text};`];
  }

  /** An expression for the result or, without a result, a statement with no semicolon. */
  #text(instruction: MachineInstruction): string {
    const c = this.speller;
    const list = (): string => instruction.args.map(valueText).join(', ');
    switch (instruction.kind) {
      case 'scalar':
      case 'vector':
        return c.expression(instruction.op, instruction.args, instruction.result);
      case 'packed':
        return c.packed(instruction);
      case 'input':
        return `(void *)table${instruction.index}`;
      case 'likely':
        return `__builtin_expect(${list()}, 1)`;
      case 'constant':
        return `{${instruction.lanes.map((lane) => constantText(instruction.result.type, lane)).join(', ')}}`;
      case 'join':
        return `{${list()}}`;
      case 'shuffle': {
        const { args, sources, result } = instruction;
        const indices = c.register(result.type === 'f64' ? 'i64' : 'i32', wordsOf(result));
        const vectors = args.map((arg) => `(${c.typeOf(result)})${valueText(arg)}`);
        return `SHUFFLE(${[indices, ...vectors, ...sources].join(', ')})`;
      }
      case 'extract':
        return `((${c.register(formOf(instruction.result), wordsOf(instruction.args[0]!))})${list()})[${instruction.lane}]`;
      case 'load':
        return loadText(c, instruction);
      case 'store':
        return storeText(c, instruction);
      case 'atomic':
        return atomicText(instruction);
      case 'prefetch':
        return prefetchText(instruction.element, instruction.places[0]!);
      case 'call':
        return `${instruction.routine.name}(${list()})`;
      case 'fail':
        return `return ${instruction.site}`;
    }
  }
}
