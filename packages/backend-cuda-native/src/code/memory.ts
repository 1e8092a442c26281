/** Loads, stores and atomics as C++. */
import { ELEMENTS, isConstant, type Atomic, type AtomicOp, type KernelIR } from '@lanewise/core/compiler';
import { storageType, type Arrays } from './arrays.js';
import type { Functions } from './functions.js';
import type { Access, WideLoad } from './instructions.js';
import { literal, TYPE_NAMES, valueText } from './operations.js';

const ATOMICS: Readonly<Record<AtomicOp, string>> = {
  add: 'atomicAdd',
  sub: 'atomicSub',
  min: 'atomicMin',
  max: 'atomicMax',
  and: 'atomicAnd',
  or: 'atomicOr',
  xor: 'atomicXor',
  exchange: 'atomicExch',
  compareExchange: 'atomicCAS',
};

export class MemoryPrinter {
  readonly #ir: KernelIR;
  readonly #arrays: Arrays;
  readonly #functions: Functions;

  constructor(ir: KernelIR, arrays: Arrays, functions: Functions) {
    this.#ir = ir;
    this.#arrays = arrays;
    this.#functions = functions;
  }

  access(access: Access): string {
    const { array, args, guarded } = access;
    const element = `a${array}[${indexText(access)}]`;
    const test = guarded ? this.#inBounds(array, valueText(args[0]!)) : undefined;
    if (access.kind === 'store') {
      const store = `${element} = ${this.#narrowed(array, valueText(args[1]!))};`;
      return test ? `if (${test}) ${store}` : store;
    }
    const { type } = access.result;
    const head = `const ${TYPE_NAMES[type]} ${valueText(access.result)}`;
    if (test && access.kind === 'load' && this.#arrays.isReadOnlyBuffer(array)) {
      const stored = this.#functions.call('load_or_zero', `a${array}`, valueText(args[0]!), `length${array}`);
      return `${head} = ${stored};`;
    }
    const value = access.kind === 'load' ? element : this.#atomic(access, element);
    return `${head} = ${test ? `${test} ? ${value} : ${literal(type, 0)}` : value};`;
  }

  /** A view may start at any element, so only the launch can tell whether the address is aligned. */
  wideLoad({ args, width, start, loads }: WideLoad): string[] {
    const { array, result } = loads[0]!;
    const { element } = this.#ir.arrays[array]!;
    const first = `first${result.id}`;
    const vector = `${this.#functions.use('Vector')}<${storageType(element)}, ${width}>`;
    const guarded = loads.some((load) => load.guarded);
    const tests = [`(unsigned long long)a${array} % ${width * ELEMENTS[element].bytes} == 0`];
    if (guarded) tests.push(`${first} + ${loads.length}ull <= length${array}`);
    const whole = loads.flatMap((load, place) => {
      const [part, lane] = [Math.floor(place / width), place % width];
      const take = `${valueText(load.result)} = part${part}.at[${lane}];`;
      if (lane > 0) return [take];
      return [`const ${vector} part${part} = ((const ${vector}*)(a${array} + ${first}))[${part}];`, take];
    });
    const single = loads.map((load, place) => {
      const index = `${first} + ${place}`;
      const value = `a${array}[${index}]`;
      const test = `${index} < length${array}`;
      return `${valueText(load.result)} = ${load.guarded ? `${test} ? ${value} : ${literal(result.type, 0)}` : value};`;
    });
    return [
      `const unsigned ${first} = (unsigned)${valueText(args[0]!)} + ${start >>> 0}u;`,
      `${TYPE_NAMES[result.type]} ${loads.map((load) => valueText(load.result)).join(', ')};`,
      `if (${tests.join(' && ')}) {`,
      ...whole.map((line) => `  ${line}`),
      '} else {',
      ...single.map((line) => `  ${line}`),
      '}',
    ];
  }

  #inBounds(array: number, index: string): string {
    return `(unsigned)${index} < ${this.#arrays.lengthText(array)}`;
  }

  #narrowed(array: number, value: string): string {
    const { element } = this.#ir.arrays[array]!;
    return ELEMENTS[element].bytes < 4 ? `(${storageType(element)})${value}` : value;
  }

  #atomic({ op, array, args }: Atomic, place: string): string {
    const { element, space } = this.#ir.arrays[array]!;
    const operands = args.slice(1).map(valueText);
    if (element === 'u32' && (op === 'min' || op === 'max')) {
      return `(int)${ATOMICS[op]}((unsigned*)&${place}, (unsigned)${operands[0]})`;
    }
    const address = `${this.#arrays.isPunned(array) ? `(${storageType(element)}*)` : ''}&${place}`;
    if ((element === 'f32' || element === 'f64') && (op === 'min' || op === 'max')) {
      const extreme = this.#functions.use(`${op}_${element}`);
      const word = element === 'f32' ? 'unsigned' : 'unsigned long long';
      return `${this.#functions.use('atomic_update')}<${storageType(element)}, ${word}, ${extreme}>(${address}, ${operands[0]})`;
    }
    const name =
      element === 'f32' && space === 'buffer' ? this.#functions.use('atomic_add_f32') : ATOMICS[op];
    return `${name}(${address}, ${operands.join(', ')})`;
  }
}

function indexText({ args, exactIndex }: Access): string {
  if (!exactIndex) return valueText(args[0]!);
  const { counter, scale, offset } = exactIndex;
  const product = `(long long)${valueText(counter)}${isConstant(scale, 1) ? '' : ` * ${valueText(scale)}`}`;
  return isConstant(offset, 0) ? product : `${product} + ${valueText(offset)}`;
}
