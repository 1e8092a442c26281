import { FALSE, floatText, type Value } from '@lanewise/core/compiler';
import { lanesOf } from '../lowering/program.js';
import {
  formOf,
  wordsOf,
  type Form,
  type PackedOperation,
  type ScalarOp,
  type VectorOp,
} from '../machine/program.js';
import { SCALAR_OPS, VECTOR_OPS, type PortableOp } from './operations.js';
import { PACKED_OPS } from './packed.js';
import { Prelude, type Body } from './prelude.js';

const OPERANDS = ['a', 'b', 'c'];

export function constantText(form: Form, value: number): string {
  if (form === 'i64') return value < 0 ? `(${value}LL)` : `${value}LL`;
  if (form !== 'f32' && form !== 'f64')
    return value === -(2 ** 31) ? '(-2147483647 - 1)' : value < 0 ? `(${value})` : `${value}`;
  const suffix = form === 'f32' ? 'f' : '';
  if (Number.isNaN(value)) return `__builtin_nan${suffix}("")`;
  const magnitude = Number.isFinite(value) ? floatText(Math.abs(value)) + suffix : `__builtin_inf${suffix}()`;
  return value < 0 || Object.is(value, -0) ? `(-${magnitude})` : magnitude;
}

export function valueText(value: Value): string {
  return value.kind === 'constant' ? constantText(formOf(value), value.value) : `v${value.id}`;
}

/** Fills in the templates of `operations.ts`, and defines what they need. */
export class Speller extends Prelude {
  /** An expression, cut at its operands. */
  readonly #pieces = new Map<string, readonly string[]>();

  typeOf(value: Value): string {
    return this.register(formOf(value), wordsOf(value));
  }

  expression(op: ScalarOp | VectorOp, args: readonly Value[], result: Value): string {
    const key = [op, ...[result, ...args].map((value) => formOf(value) + lanesOf(value))].join();
    return this.#fill(key, args, () => this.#template(op, args, result));
  }

  packed(operation: PackedOperation): string {
    return this.#fill(`${operation.op} ${operation.bits}`, operation.args, () =>
      this.#packedTemplate(operation),
    );
  }

  /** The name of the function that does an operation on vectors like this one. */
  #functionFor(op: VectorOp, like: Value): string {
    const result = op === 'any' ? FALSE : like;
    const arity = op === 'fma' ? 3 : op === 'min' || op === 'max' ? 2 : 1;
    return this.#template(op, Array<Value>(arity).fill(like), result).split('(')[0]!;
  }

  #fill(key: string, args: readonly Value[], template: () => string): string {
    if (!this.#pieces.has(key)) this.#pieces.set(key, template().split(/\b([abc])\b/));
    const pieces = this.#pieces.get(key)!;
    return pieces.map((piece, at) => (at % 2 ? valueText(args[OPERANDS.indexOf(piece)]!) : piece)).join('');
  }

  #packedTemplate({ op, bits, args, result }: PackedOperation): string {
    const [entry, words] = [PACKED_OPS[op], wordsOf(result)];
    const lanes = { S: `i${bits}`, U: `u${bits}`, T: 'i32', R: 'i32' } as const;
    const fill = (text: string): string =>
      text.replaceAll(/\b[SUTR]\b/g, (letter) => this.register(lanes[letter as 'S'], words));
    const spelling = typeof entry === 'function' ? entry({ prelude: this, bits, words }) : entry;
    return this.#spell(`${op}_${bits}x${(32 * words) / bits}`, spelling, fill, args, result);
  }

  #template(op: ScalarOp | VectorOp, args: readonly Value[], result: Value): string {
    const last = args.at(-1)!;
    const [from, to, words] = [formOf(last), formOf(result), Math.max(wordsOf(result), wordsOf(args[0]!))];
    const entry = words === 0 ? SCALAR_OPS[op as ScalarOp] : VECTOR_OPS[op as PortableOp];
    const spelling =
      typeof entry === 'function' ? entry({ prelude: this, from, to, words, lanes: lanesOf(last) }) : entry;
    const lanes = { U: from === 'i64' ? 'u64' : 'u32', M: 'i32' } as const;
    const typeFor = (letter: string): string =>
      letter === 'R' || letter === 'T'
        ? this.typeOf(letter === 'R' ? result : last)
        : this.register(lanes[letter as 'U'], words);
    const fill = (text: string): string =>
      text
        .replaceAll(/\b[TRUM]\b/g, typeFor)
        .replaceAll(/@(\w+)/g, (_, other: VectorOp) => this.#functionFor(other, last));
    const name = `${op}_${from}${to === from ? '' : `_${to}`}${words ? `_${32 * words}` : ''}`;
    return this.#spell(name, spelling, fill, args, result);
  }

  /** The expression itself, or a call of a function that has the body. */
  #spell(
    name: string,
    spelling: string | Body,
    fill: (text: string) => string,
    args: readonly Value[],
    result: Value,
  ): string {
    if (typeof spelling === 'string') return fill(spelling);
    this.define(name, () => ({
      returns: this.typeOf(result),
      params: args.map((arg, at) => `${this.typeOf(arg)} ${OPERANDS[at]}`).join(', '),
      body: fill(spelling.body),
    }));
    return `${name}(${OPERANDS.slice(0, args.length).join(', ')})`;
  }
}
