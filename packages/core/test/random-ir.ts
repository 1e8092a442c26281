/** Seeded random kernels, written straight in the IR, that end and have no races. */
import { interpret } from '../src/interpreter/interpret.js';
import type { KernelIR, ScalarType, Value } from '../src/ir/nodes.js';
import { OPS, type OpName } from '../src/ir/ops.js';
import { constant, FALSE, TRUE } from '../src/ir/values.js';
import { buffer, build, scratch, type Builder } from './ir-builder.js';

export function seeded(seed: number): () => number {
  let state = Math.imul(seed, 0x9e3779b9);
  return () => {
    state = (state + 0x7f4a7c15) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32;
  };
}

const INTEGERS = [
  0,
  0,
  1,
  1,
  -1,
  2,
  3,
  4,
  -4,
  5,
  7,
  8,
  31,
  32,
  255,
  2 ** 30,
  2 ** 31 - 1,
  2 ** 31 - 2,
  -(2 ** 31),
];
const FLOATS = [0, -0, 1, -1, 2, 0.5, -0.25, 0.1, 3, 1e-40, 3e38, 2 ** 127, Infinity, -Infinity, NaN];
const TYPES: readonly ScalarType[] = ['i32', 'i32', 'i32', 'bool', 'bool', 'f32', 'f32', 'f64'];
/** The bits of a NaN that arithmetic makes are left open, so nothing here may look at them. So is `inverseSqrt`'s last place. */
const LEFT_OUT = new Set(['bitcast', 'highWord', 'lowWord', 'inverseSqrt']);
const COMMON = ['add', 'add', 'add', 'sub', 'sub', 'mul', 'mul', 'lt', 'le', 'not', 'select', 'select'];
const FORMS = ([...Object.keys(OPS), ...COMMON] as OpName[])
  .filter((op) => !OPS[op].library && !OPS[op].early && !LEFT_OUT.has(op))
  .flatMap((op) => OPS[op].signatures.map(([args, result]) => ({ op, args, result })));

const [INT_IN, FLOAT_IN, INT_OUT, FLOAT_OUT, BYTE_IN, TOTAL, SHARED, LOCAL, LOCAL_BYTES, TABLE] = [
  0, 1, 2, 3, 4, 5, 6, 7, 8, 9,
] as const;
const THREADS = 8;
/** Each thread owns this many elements of each output. */
const SLOTS = 16;

export function randomKernel(seed: number): KernelIR {
  const arrays = [
    buffer('ints', 'i32', 'input'),
    buffer('floats', 'f32', 'input'),
    buffer('intsOut', 'i32'),
    buffer('floatsOut', 'f64'),
    buffer('bytes', 'u8', 'input'),
    buffer('total', 'i32'),
    scratch('shared', 'i32', 4),
    scratch('local', 'f32', 3),
    scratch('local', seed % 2 ? 'i8' : 'u8', 3),
    { name: 'table', element: 'i32', space: 'table', values: [5, -3, 9] } as const,
  ];
  return build({ arrays, scalars: ['i32', 'f32'] }, (b) => new Generator(b, seeded(seed)).kernel());
}

/** Everything that a random kernel wrote, on inputs chosen by `seed`. */
export function resultsOf(ir: KernelIR, seed: number): number[] {
  const random = seeded(seed);
  const draw = (from: readonly number[]): number => from[Math.floor(random() * from.length)]!;
  const outputs = [
    new Int32Array(THREADS * SLOTS),
    new Float64Array(THREADS * SLOTS),
    new Int32Array(1),
  ] as const;
  const buffers = [
    Int32Array.from({ length: THREADS }, () => draw(INTEGERS)),
    Float32Array.from({ length: THREADS }, () => (random() < 0.5 ? draw(FLOATS) : random() * 8 - 4)),
    outputs[0],
    outputs[1],
    Uint8Array.from({ length: THREADS }, () => draw(INTEGERS)),
    outputs[2],
  ];
  interpret(ir, { threads: [THREADS, 1, 1], buffers, scalars: [draw(INTEGERS), random()] });
  return outputs.flatMap((output) => [...output]);
}

class Generator {
  readonly #b: Builder;
  readonly #random: () => number;
  readonly #visible: Value[] = [];
  #firstSlot!: Value;

  constructor(b: Builder, random: () => number) {
    this.#b = b;
    this.#random = random;
  }

  kernel(): void {
    const b = this.#b;
    const id = b.id();
    this.#firstSlot = b.op('mul', id, SLOTS);
    this.#visible.push(id, b.id('localId'), b.id('groupId'), b.scalar(0), b.scalar(1), b.length(INT_IN));
    this.#visible.push(b.load(INT_IN, id), b.load(FLOAT_IN, id));
    this.#statements(10 + this.#below(25), 0, true);
    for (const value of this.#visible.slice(-8)) this.#output(value);
  }

  #below(limit: number): number {
    return Math.floor(this.#random() * limit);
  }

  #pick<T>(from: readonly T[]): T {
    return from[this.#below(from.length)]!;
  }

  /** Recent values are the likeliest, which makes chains for the identities to work on. */
  #value(type: ScalarType): Value {
    const candidates = this.#visible.filter((value) => value.type === type);
    if (candidates.length > 0 && this.#random() < 0.75)
      return candidates.at(-1 - Math.floor(this.#random() ** 3 * candidates.length))!;
    if (type !== 'bool') return constant(type, this.#pick(type === 'i32' ? INTEGERS : FLOATS));
    if (this.#random() < 0.3) return this.#pick([TRUE, FALSE]);
    const test = this.#b.op(this.#pick(['lt', 'le', 'eq', 'ltU']), this.#value('i32'), this.#value('i32'));
    this.#visible.push(test);
    return test;
  }

  #smallIndex(): Value {
    return this.#random() < 0.9 ? constant('i32', this.#below(5) - 1) : this.#value('i32');
  }

  #slot(): Value {
    return this.#b.op('add', this.#firstSlot, this.#below(SLOTS));
  }

  #output(value: Value): void {
    const b = this.#b;
    if (value.type === 'f32' || value.type === 'f64')
      return b.store(FLOAT_OUT, this.#slot(), b.convert('toFloat', value, 'f64'));
    const slot = this.#slot();
    b.store(
      INT_OUT,
      slot,
      b.op('add', b.load(INT_OUT, slot), value.type === 'bool' ? b.op('select', value, 3, 1) : value),
    );
  }

  #scoped<T>(body: () => T): T {
    const size = this.#visible.length;
    const result = body();
    this.#visible.length = size;
    return result;
  }

  /** `together` says that the whole group is here. */
  #statements(count: number, depth: number, together: boolean): void {
    const b = this.#b;
    for (let made = 0; made < count; made++) {
      const kind = this.#below(depth < 3 ? 24 : 19);
      if (kind < 12) {
        const type = this.#pick(TYPES);
        const { op, args } = this.#pick(FORMS.filter(({ result }) => result === type));
        const operands = args.map((arg) => this.#value(arg));
        this.#visible.push(operands.length === 1 ? b.convert(op, operands[0]!, type) : b.op(op, ...operands));
      } else if (kind < 14) {
        const array = this.#pick([INT_IN, FLOAT_IN, BYTE_IN, LOCAL, LOCAL_BYTES, TABLE]);
        this.#visible.push(
          b.load(array, array > SHARED || this.#random() < 0.5 ? this.#smallIndex() : this.#value('i32')),
        );
      } else if (kind < 16) this.#output(this.#value(this.#pick(TYPES)));
      else if (kind === 16) b.store(LOCAL, this.#smallIndex(), this.#value('f32'));
      else if (kind === 17) b.store(LOCAL_BYTES, this.#smallIndex(), this.#value('i32'));
      else if (kind === 18) this.#effect(together);
      else if (kind < 22) this.#branch(depth);
      else this.#loop(depth, together);
    }
  }

  #effect(together: boolean): void {
    const b = this.#b;
    if (this.#random() < 0.2) b.clear(LOCAL);
    else if (!together || this.#random() < 0.2) b.atomic('add', TOTAL, 0, this.#value('i32'));
    else {
      b.barrier();
      b.store(SHARED, b.id('localId'), this.#value('i32'));
      b.barrier();
      this.#visible.push(b.load(SHARED, this.#pick([b.id('localId'), this.#smallIndex()])));
    }
  }

  /** Several in a row, with nothing between, give jumps to thread. */
  #branch(depth: number): void {
    let condition = this.#value('bool');
    do {
      const types = Array.from({ length: this.#below(3) }, () => this.#pick(TYPES));
      const arm = (): Value[] =>
        this.#scoped(() => {
          if (this.#random() < 0.6) this.#statements(1 + this.#below(4), depth + 1, false);
          return types.map((type) => this.#value(type));
        });
      const results = this.#b.if(condition, arm, arm);
      this.#visible.push(...results);
      condition = results.find((result) => result.type === 'bool') ?? condition;
    } while (this.#random() < 0.4);
  }

  #loop(depth: number, together: boolean): void {
    const b = this.#b;
    const fixed = this.#random() < 0.5;
    const extraExit = this.#random() < 0.3;
    const uniform = fixed || this.#random() < 0.5;
    const bound = fixed ? this.#below(5) : b.op('and', uniform ? b.scalar(0) : this.#value('i32'), 3);
    const down = this.#random() < 0.3;
    const carried = Array.from({ length: this.#below(4) }, () => this.#value(this.#pick(TYPES)));
    const results = b.loop([down ? bound : this.#below(3) - 1, ...carried], (counter, ...params) =>
      this.#scoped(() => {
        this.#visible.push(...params, counter);
        if (this.#random() < 0.2) this.#statements(2, depth + 1, false);
        b.break(b.op('not', down ? b.op('le', 0, counter) : b.op('lt', counter, bound)), counter, ...params);
        this.#statements(1 + this.#below(6), depth + 1, together && uniform && !extraExit);
        if (together && uniform && !extraExit && this.#random() < 0.5) this.#effect(true);
        if (extraExit)
          b.break(
            b.op('or', this.#value('bool'), this.#value('bool')),
            ...[counter, ...params].map(({ type }) => this.#value(type)),
          );
        const next = params.map((param) => {
          if (param.type === 'bool' || this.#random() < 0.4) return this.#value(param.type);
          if (param.type !== 'i32') {
            const product = b.op('mul', this.#value(param.type), this.#value(param.type));
            return b.op(this.#pick(['add', 'sub']), param, product);
          }
          return b.op(
            this.#pick(['add', 'sub', 'shr']),
            param,
            this.#pick([b.scalar(0), this.#value('i32')]),
          );
        });
        return [b.op(down ? 'sub' : 'add', counter, 1 + this.#below(2)), ...next];
      }),
    );
    this.#visible.push(...results);
  }
}
