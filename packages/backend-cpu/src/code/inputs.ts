/** Works a program's inputs out from the four parameters of `c/kernel-abi.ts`, at the start of the function. */
import { tableBytes, type ElementType, type Value, type Variable } from '@lanewise/core/compiler';
import type { Compiled } from '../machine-program.js';
import { long, type Form, type Input, type ScalarOp } from '../machine/program.js';
import { Label } from './assembler.js';
import type { Builder, Scope } from './builder.js';
import { GENERAL, type Virtual } from './instructions.js';

/** The words that hold the grid's size come before those of the arguments. */
const AXES = 3;

export class Inputs {
  readonly params: readonly Virtual[];
  readonly #builder: Builder;
  readonly #program: Compiled;
  readonly #start: Scope;
  readonly #known = new Map<string, Value>();
  readonly #tables: Label[] = [];
  readonly #parameters: Readonly<Record<'words' | 'begin' | 'end' | 'scratch', Value>>;
  #nextId: number;

  /** `start` is a scope that runs before all the rest. */
  constructor(builder: Builder, program: Compiled, start: Scope) {
    this.#builder = builder;
    this.#program = program;
    this.#start = start;
    this.#nextId = program.variableCount;
    const forms = ['pointer', 'i64', 'i64', 'pointer'] as const;
    this.params = forms.map(() => builder.virtual(GENERAL, 8));
    const [words, begin, end, scratch] = forms.map((form, at) => this.#named(form, () => this.params[at]!));
    this.#parameters = { words: words!, begin: begin!, end: end!, scratch: scratch! };
  }

  register({ name, index }: Input): Virtual {
    const b = this.#builder;
    if (name !== 'table')
      return b.within(this.#start, () =>
        b.register(this.#once(`${name} ${index}`, () => this.#value(name, index))),
      );
    const label = (this.#tables[index] ??= this.#table(index));
    return b.recipe(label, GENERAL, 8, () => b.architecture.recipes.addressOf(label));
  }

  /** Even an empty one has an element 0 to read. */
  #table(index: number): Label {
    const bytes = tableBytes(this.#program.tables[index]!.table);
    return new Label(bytes.length > 0 ? bytes : new Uint8Array(8));
  }

  #value(name: Exclude<Input['name'], 'table'>, index: number): Value {
    const { words, begin, end, scratch } = this.#parameters;
    switch (name) {
      case 'threads':
        return this.#word(index, 'i32');
      case 'count':
        return this.#op('sub', 'i64', end, begin);
      case 'start': {
        const row = (): Value => this.#once('row', () => this.#op('divU', 'i64', begin, this.#items(0)));
        const place =
          index === 0
            ? this.#op('sub', 'i64', begin, this.#op('mul', 'i64', row(), this.#items(0)))
            : this.#op(index === 1 ? 'remU' : 'divU', 'i64', row(), this.#items(1));
        return this.#op('wrap', 'i32', place);
      }
      case 'arguments':
        return this.#past(words, 8 * AXES);
      case 'scratch':
        return this.#past(scratch, index);
      case 'buffer': {
        // An empty buffer still needs an element 0 to read.
        const isEmpty = this.#op('eq', 'bool', this.#word(AXES + 2 * index + 1, 'i64'), long(0));
        return this.#op('select', 'pointer', isEmpty, scratch, this.#word(AXES + 2 * index, 'i64'));
      }
    }
  }

  /** How many items there are along that one of the program's axes. */
  #items(order: 0 | 1): Value {
    const { axes, span } = this.#program;
    const size = span[axes[order]];
    return this.#once(`items ${order}`, () => {
      const rounded = this.#op('add', 'i64', this.#word(axes[order], 'i64'), long(size - 1));
      const bits = Math.log2(size);
      return Number.isInteger(bits)
        ? this.#op('shrU', 'i64', rounded, long(bits))
        : this.#op('divU', 'i64', rounded, long(size));
    });
  }

  #past(base: Value, bytes: number): Value {
    const b = this.#builder;
    if (bytes === 0) return base;
    const pointer = this.#op('add', 'pointer', base, long(bytes));
    b.displace(b.register(pointer), b.register(base), bytes);
    return pointer;
  }

  #word(index: number, element: ElementType & Form): Value {
    const [b, base] = [this.#builder, this.#parameters.words];
    const [places, at] = [[{ base, offset: element === 'i64' ? index : 2 * index }], this.#program.at];
    return this.#named(element, (result) =>
      b.architecture.rules.load(b, { kind: 'load', how: 'one', element, places, args: [base], result, at }),
    );
  }

  #op(op: ScalarOp, form: Form, ...args: Value[]): Value {
    const [b, at] = [this.#builder, this.#program.at];
    const result = this.#variable(form);
    const operation = { kind: 'scalar', op, args, result, at } as const;
    b.define(result, b.architecture.rules.scalar[op](b, operation), operation);
    return result;
  }

  #named(form: Form, write: (result: Variable) => Virtual): Value {
    const variable = this.#variable(form);
    this.#builder.define(variable, write(variable));
    return variable;
  }

  #variable(form: Form): Variable & { form: Form } {
    return { kind: 'variable', id: this.#nextId++, type: form === 'bool' ? form : 'i32', form };
  }

  #once(key: string, write: () => Value): Value {
    if (!this.#known.has(key)) this.#known.set(key, write());
    return this.#known.get(key)!;
  }
}
