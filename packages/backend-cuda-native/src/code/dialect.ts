/** A thread's statements as C++. The names that they use are declared in `entries.ts`. */
import {
  commentText,
  lineAndColumn,
  needsWholeGroup,
  type Dialect,
  type KernelIR,
  type Register,
  type SourcePosition,
  type SourceText,
  type Value,
  type Variable,
} from '@lanewise/core/compiler';
import type { Arrays } from './arrays.js';
import type { Functions } from './functions.js';
import type { CudaInstruction } from './instructions.js';
import { MemoryPrinter } from './memory.js';
import { operationText, TYPE_NAMES, valueText } from './operations.js';

export const AXES = ['x', 'y', 'z'] as const;

const BUILTINS = { globalId: 'global', localId: 'local', groupId: 'group', groupCount: 'groups' } as const;

export class CudaDialect implements Dialect<CudaInstruction> {
  readonly endlessLoop = 'for (;;)';
  readonly condition = valueText;
  readonly #arrays: Arrays;
  readonly #functions: Functions;
  readonly #memory: MemoryPrinter;
  readonly #threadsMeet: boolean;
  #source: SourceText | undefined;

  constructor(ir: KernelIR, arrays: Arrays, functions: Functions) {
    this.#arrays = arrays;
    this.#functions = functions;
    this.#memory = new MemoryPrinter(ir, arrays, functions);
    this.#threadsMeet = needsWholeGroup(ir.body.statements);
  }

  registers(variable: Variable): readonly Register[] {
    return [{ name: valueText(variable), type: TYPE_NAMES[variable.type] }];
  }

  read(value: Value): readonly string[] {
    return [valueText(value)];
  }

  declare({ name, type }: Register, initial?: string): string {
    return `${type} ${name}${initial === undefined ? '' : ` = ${initial}`};`;
  }

  instruction(instruction: CudaInstruction): readonly string[] {
    const lines = this.#statements(instruction);
    const { kind, at } = instruction;
    const onlyNames = kind === 'builtin' || kind === 'scalar' || kind === 'length';
    return onlyNames || lines.length === 0 ? lines : [this.#directive(at), ...lines];
  }

  /** Profilers and debuggers then show the line of the kernel or helper. */
  #directive(at: SourcePosition): string {
    const { source } = at;
    const file = source === this.#source ? '' : ` "${commentText(source.name.replaceAll('"', ''))}"`;
    this.#source = source;
    return `#line ${lineAndColumn(at).line}${file}`;
  }

  #statements(instruction: CudaInstruction): readonly string[] {
    const { result } = instruction;
    const define = (text: string): string[] => [`const ${this.declare(this.registers(result!)[0]!, text)}`];
    switch (instruction.kind) {
      case 'op':
        return define(operationText(instruction, this.#functions));
      case 'builtin':
        return define(`${BUILTINS[instruction.name]}_${AXES[instruction.axis]}`);
      case 'scalar':
        return define(`scalar${instruction.index}`);
      case 'length':
        return define(this.#arrays.lengthText(instruction.array));
      case 'load':
      case 'store':
      case 'atomic':
        return [this.#memory.access(instruction)];
      case 'wide-load':
        return this.#memory.wideLoad(instruction);
      case 'span-test': {
        const length = this.#arrays.lengthText(instruction.array);
        return define(this.#functions.call('spans', ...instruction.args.map(valueText), length));
      }
      case 'clear': {
        const { array } = instruction;
        return [`for (unsigned i = 0; i < ${this.#arrays.lengthText(array)}; i++) a${array}[i] = 0;`];
      }
      case 'barrier':
        return ['__syncthreads();'];
      case 'subgroup':
        // All the others have been expanded to shuffles.
        return define(
          `__${instruction.op === 'ballot' ? 'ballot' : 'shfl'}_sync(warp_lanes, ${instruction.args.map(valueText).join(', ')})`,
        );
      case 'fail': {
        const report = `${this.#functions.call('report_failure', 'refusal', 'tag', `${instruction.site}u`)};`;
        // The others would wait for a thread that has left.
        return this.#threadsMeet ? [report] : [report, 'return;'];
      }
      case 'log':
        return [];
    }
  }
}
