import { floatText, type Value } from '@lanewise/core/compiler';
import { lanesOf } from '../lowering/program.js';
import {
  formOf,
  wordsOf,
  type Form,
  type ScalarOperation,
  type VectorOp,
  type VectorOperation,
} from '../machine/program.js';
import { SCALAR_OPS, VECTOR_OPS, type Shape } from './operations.js';
import type { Prelude } from './prelude.js';

const OPERANDS = ['a', 'b', 'c'];

export function constantText(form: Form, value: number): string {
  if (form !== 'f32' && form !== 'f64') {
    const text =
      value === -(2 ** 31) && form === 'i32' ? '-2147483647 - 1' : `${value}${form === 'i64' ? 'LL' : ''}`;
    return value < 0 ? `(${text})` : text;
  }
  const suffix = form === 'f32' ? 'f' : '';
  if (Number.isNaN(value)) return `__builtin_nan${suffix}("")`;
  const magnitude = Number.isFinite(value) ? floatText(Math.abs(value)) + suffix : `__builtin_inf${suffix}()`;
  return value < 0 || Object.is(value, -0) ? `(-${magnitude})` : magnitude;
}

export function valueText(value: Value): string {
  return value.kind === 'constant' ? constantText(formOf(value), value.value) : `v${value.id}`;
}

export function typeOf(prelude: Prelude, value: Value): string {
  return prelude.register(formOf(value), wordsOf(value));
}

/** Fills in the templates of `operations.ts`. */
export class Speller {
  readonly #prelude: Prelude;
  /** An expression, cut at its operands. */
  readonly #pieces = new Map<string, readonly string[]>();

  constructor(prelude: Prelude) {
    this.#prelude = prelude;
  }

  expression({
    op,
    args,
    result,
  }: Pick<ScalarOperation | VectorOperation, 'op' | 'args' | 'result'>): string {
    const last = args.at(-1)!;
    const words = Math.max(wordsOf(result), wordsOf(args[0]!));
    const shape: Shape = {
      prelude: this.#prelude,
      from: formOf(last),
      to: formOf(result),
      words,
      lanes: lanesOf(last),
    };
    const key = `${op} ${shape.from} ${shape.to} ${words} ${shape.lanes}`;
    if (!this.#pieces.has(key)) {
      const types = [result, ...args].map((value) => typeOf(this.#prelude, value));
      this.#pieces.set(key, this.#template(op, shape, types).split(/\b([abc])\b/));
    }
    const pieces = this.#pieces.get(key)!;
    return pieces.reduce(
      (text, piece, at) => text + (at % 2 ? valueText(args[OPERANDS.indexOf(piece)]!) : piece),
    );
  }

  /** `types` are those of the result, and then of the operands. */
  #template(op: string, shape: Shape, [returns, ...types]: readonly string[]): string {
    const { prelude, from, to, words } = shape;
    const entry = words === 0 ? SCALAR_OPS[op as ScalarOperation['op']] : VECTOR_OPS[op as VectorOp];
    const spelling = typeof entry === 'function' ? entry(shape) : entry;
    const letters: Record<string, () => string> = {
      T: () => types.at(-1)!,
      R: () => returns!,
      U: () => prelude.register(from === 'i64' ? 'u64' : 'u32', words),
      M: () => prelude.register('i32', words),
      F: () => prelude.register('f32', words),
    };
    const fill = (text: string): string =>
      text
        .replaceAll(/\b[TRUMF]\b/g, (letter) => letters[letter]!())
        .replaceAll(/@(\w+)/g, (_, other: VectorOp) => this.#functionFor(other, shape, types.at(-1)!));
    if (typeof spelling === 'string') return fill(spelling);
    const name = prelude.define(
      `${op}_${from}${to === from ? '' : `_${to}`}${words ? `_${32 * words}` : ''}`,
      () => ({
        returns: returns!,
        params: types.map((type, at) => `${type} ${OPERANDS[at]}`).join(', '),
        variants: spelling.variants?.map(([condition, text]) => [condition, fill(text)]) ?? [],
        body: fill(spelling.body),
      }),
    );
    return `${name}(${OPERANDS.slice(0, types.length).join(', ')})`;
  }

  #functionFor(op: VectorOp, shape: Shape, type: string): string {
    const [arity, to] =
      op === 'laneBits' || op === 'any'
        ? ([1, op === 'any' ? 'bool' : 'i32'] as const)
        : [op === 'fma' ? 3 : op === 'abs' ? 1 : 2, undefined];
    const types = [to ? 'int' : type, ...Array<string>(arity).fill(type)];
    return this.#template(op, { ...shape, to: to ?? shape.from }, types).split('(')[0]!;
  }

  laneBits(mask: string, words: number): string {
    const shape: Shape = { prelude: this.#prelude, from: 'bool', to: 'i32', words, lanes: words };
    return `${this.#functionFor('laneBits', shape, this.#prelude.register('i32', words))}(${mask})`;
  }
}
