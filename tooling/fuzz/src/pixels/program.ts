/** Random kernels on arrays of records, mostly of narrow integers, in the idioms of image and audio code. */
import type { Random } from '../random.js';

export type Element = 'u8' | 'i8' | 'u16' | 'i16' | 'i32' | 'f32' | 'f64';

export interface Layout {
  readonly element: Element;
  readonly fields: number;
}

export interface PixelProgram {
  /** Of the inputs `a` and `b`, and of the output `o`. */
  readonly arrays: Readonly<Record<'a' | 'b' | 'o', Layout>>;
  readonly workgroup: number;
  /** A function of those arrays, the scalars `n`, `p` and `q`, and the context. */
  readonly body: string;
}

/** The text of an expression that gives an i32, for one field of the output. */
type Expression = (field: number) => string;

const LIMITS = [
  [0, 255],
  [0, 255],
  [-128, 127],
  [0, 65535],
  [-32768, 32767],
  [16, 235],
] as const;
const CONSTANTS = [0, 1, 2, 3, -1, -7, 29, 127, 128, -128, 255, 256, 257, 32767, 32768, -32768, 40000, 65535];
/** Records that differ from lane to lane. The last are often the array's last, or past its end. */
const SCATTERED = [
  '(Math.imul(x, 7) & 255)',
  '((Math.imul(x, x) >>> 0) % n)',
  '(n - 3 + (Math.imul(x, x) & 3))',
];
const DIVISORS = [2, 3, 7, 9, 10, 25, 100, 255, 257, 1000, 65535, -3];

export function randomPixelProgram(random: Random): PixelProgram {
  const usual: Layout = {
    element: random.pick(['u8', 'u8', 'u8', 'u8', 'i8', 'u16', 'i16', 'f32']),
    fields: random.pick([1, 1, 1, 1, 2, 3, 3, 4, 4, 5, 6, 8, 9]),
  };
  const layout = (): Layout => ({
    element: random.chance(0.7)
      ? usual.element
      : random.pick(['u8', 'i8', 'u16', 'i16', 'i32', 'f32', 'f64']),
    fields: random.chance(0.8) ? usual.fields : random.between(1, 4),
  });
  const arrays = { a: layout(), b: layout(), o: layout() };
  const lines = new Writer(random, arrays).statements();
  const body = `({ a, b, o, n, p, q }, { globalId: { x } }) => {\n  ${lines.join('\n  ')}\n}`;
  return { arrays, workgroup: random.pick([16, 64, 256]), body };
}

class Writer {
  readonly #random: Random;
  readonly #arrays: PixelProgram['arrays'];
  readonly #names: string[] = [];

  constructor(random: Random, arrays: PixelProgram['arrays']) {
    this.#random = random;
    this.#arrays = arrays;
  }

  statements(): string[] {
    const random = this.#random;
    const lines = random.several(0, 2, (index) => this.#local(`t${index}`));
    const skipped = random.chance(0.25) ? random.between(1, this.#arrays.o.fields) : -1;
    const guarded = (): string[] => [`if (${this.#condition(1)(0)}) {`, ...this.#stores(skipped), '}'];
    const otherwise = (): string[] => ['else {', ...this.#stores(skipped), '}'];
    const stores = random.choose(
      [8, () => this.#stores(skipped)],
      [1, guarded],
      [1, () => [...guarded(), ...otherwise()]],
      [0.5, () => [...guarded(), 'else', ...guarded(), ...otherwise()]],
    );
    return [...lines, ...stores];
  }

  #stores(skipped: number): string[] {
    const random = this.#random;
    const { fields } = this.#arrays.o;
    const [common, isAlike] = [this.#expression(fields > 4 ? 2 : random.between(1, 3)), random.chance(0.75)];
    const stores = Array.from({ length: fields }, (_, field) => {
      const isOwn = !isAlike || (field === 3 && random.chance(0.5));
      return `o[${fields} * x + ${field}] = ${(isOwn ? this.#expression(random.between(0, 2)) : common)(field)};`;
    }).filter((_, field) => field !== skipped);
    return random.chance(0.2) ? random.shuffled(stores) : stores;
  }

  #local(name: string): string {
    const random = this.#random;
    const first = `let ${name} = ${this.#expression(1)(0)};`;
    const term = this.#expression(1)(1);
    this.#names.push(name);
    const next = (): string => `${name} = ${this.#combined(1, () => name, this.#expression(1))(0)};`;
    const passes = random.pick(['(q & 3)', '40', '300', `(${this.#load()(0)} & 3)`]);
    return random.choose(
      [3, () => first],
      [1, () => `${first} if (${this.#condition(1)(0)}) { ${next()} ${next()} }`],
      [1, () => `${first} if (p > 9) { o[${this.#arrays.o.fields} * x] = ${name}; ${next()} }`],
      [1, () => `${first} for (let k = 0; k < ${passes}; k++) ${next()}`],
      [1, () => `${first} for (let k = 0; k < ${passes}; k++) ${name} = (${name} + ${term}) | 0;`],
    );
  }

  #load(): Expression {
    const random = this.#random;
    const array = random.pick(['a', 'a', 'a', 'b', 'b', 'b', 'o']);
    const { fields } = this.#arrays[array];
    // A thread may read only its own record of the output.
    const record =
      array === 'o'
        ? 'x'
        : random.pick(['x', 'x', 'x', 'x', 'Math.max(x - 1, 0)', 'Math.min(x + 2, n - 1)', ...SCATTERED]);
    if (SCATTERED.includes(record) && random.chance(0.5)) {
      const [i, j] = [random.between(0, fields - 1), random.between(0, fields - 1)];
      return () => `((${array}[${fields} * ${record} + ${i}] | 0) ^ ${array}[${fields} * ${record} + ${j}])`;
    }
    const [step, first] = random.chance(0.75) ? [1, 0] : [random.pick([0, fields - 1]), random.between(0, 8)];
    return (field) => `(${array}[${fields} * ${record} + ${(first + step * field) % fields}] | 0)`;
  }

  #number(choices: readonly number[]): Expression {
    const random = this.#random;
    const numbers = random.several(1, random.chance(0.2) ? 3 : 1, () => random.pick(choices));
    return (field) => `(${numbers[field % numbers.length]})`;
  }

  #leaf(): Expression {
    const random = this.#random;
    const fixed = (text: string) => (): string => text;
    return random.choose(
      [8, () => this.#load()],
      [1, () => this.#number(CONSTANTS)],
      [1, () => fixed(random.pick(['p', 'q', '(p & 255)', '(q >> 24)', '(x & 15)']))],
      [this.#names.length > 0 && 3, () => fixed(random.pick(this.#names))],
    );
  }

  #condition(depth: number): Expression {
    const random = this.#random;
    const test = (): Expression => {
      const a = this.#expression(depth - 1);
      const b = random.chance(0.3) ? () => 'p' : this.#expression(depth - 1);
      const [op, cast] = [
        random.pick(['<', '<=', '>', '>=', '===', '!==']),
        random.chance(0.15) ? ' >>> 0' : '',
      ];
      return (field) => `(${a(field)}${cast}) ${op} (${b(field)}${cast})`;
    };
    const [first, second, join] = [test(), test(), random.pick(['&&', '||'])];
    return random.chance(0.75) ? first : (field) => `${first(field)} ${join} ${second(field)}`;
  }

  #expression(depth: number): Expression {
    if (depth <= 0) return this.#leaf();
    const operand = (): Expression => this.#expression(this.#random.between(0, depth - 1));
    return this.#combined(depth, this.#expression(depth - 1), operand());
  }

  #combined(depth: number, a: Expression, b: Expression): Expression {
    const random = this.#random;
    const [low, high] = random.pick(LIMITS);
    const sign = random.pick(['+', '-']);
    const templates = [
      `(A ${sign} B) | 0`,
      `(A ${sign} B) | 0`,
      `A ${random.pick(['&', '|', '^'])} B`,
      `Math.imul(A, ${random.pick(['B', 'K'])})`,
      `Math.imul(A, ${random.pick(['B', 'K', 'K'])}) ${random.pick(['>>', '>>>'])} ${random.pick([4, 8, 15, 16, 17])} | 0`,
      `(Math.imul(A, 77) + Math.imul(B, ${sign}150) + 128) >> 8`,
      `A ${random.pick(['<<', '>>', '>>>'])} ${random.pick([1, 2, 4, 7, 8, 9, 15, 16, 24, 'q', 'B'])} | 0`,
      `(A ${random.pick(['/', '%'])} D) | 0`,
      `Math.${random.pick(['min', 'max'])}(A, ${random.pick(['B', 'B', 'K'])})`,
      `Math.${random.pick(['min', 'max'])}(A >>> 0, B >>> 0) | 0`,
      `${random.pick(['Math.abs(A)', 'Math.abs((A - B) | 0)', '-A', '~A'])} | 0`,
      `(A + B${random.pick([' + 1', ''])}) >> 1`,
      `Math.min(Math.max((A ${sign} ${random.pick(['B', 'B', 'K', 'p'])}) | 0, ${low}), ${high})`,
      `Math.max(${low}, Math.min(${high}, A))`,
      random.pick([`Math.min(${high}, (A + B) | 0)`, `Math.max((A - B) | 0, ${low})`]),
      random.pick(['A & 255', 'A & 65535', '(A << 24) >> 24', '(A << 16) >> 16']),
      `C ? ${random.pick(['A : B', 'A : B', '255 : 0', 'A : 0'])}`,
      'C ? A : B',
      '(Math.imul(A, W) + Math.imul(255 - W, B) | 0) / 255 | 0',
      `(Math.fround(A) * ${random.pick([0.5, 4, 2 ** 20])}) | 0`,
    ];
    const parts = {
      A: a,
      B: b,
      W: this.#load(),
      K: this.#number(CONSTANTS),
      D: this.#number(DIVISORS),
      C: this.#condition(depth - 1),
    };
    const template = random.pick(templates);
    return (field) => `(${template.replaceAll(/\b[ABKDCW]\b/g, (name) => parts[name as 'A'](field))})`;
  }
}
