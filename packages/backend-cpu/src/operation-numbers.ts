import { sameValue, type Value } from '@lanewise/core/compiler';

interface Numbered {
  readonly name: string;
  readonly form: string;
  readonly args: readonly Value[];
}

const FLOAT = new Float32Array(1);
const BITS = new Int32Array(FLOAT.buffer);
/** Odd, with no pattern in its bits. */
const MIXER = 0x9e3779b1;

function hashOf(value: Value): number {
  if (value.kind === 'variable') return value.id;
  // NaN has many patterns of bits.
  FLOAT[0] = value.value || 0;
  return BITS[0]!;
}

function areSame(known: readonly Value[], args: readonly Value[], commutes: boolean): boolean {
  if (known.length !== args.length) return false;
  const isSwapped = commutes && !sameValue(known[0]!, args[0]!);
  return known.every((arg, at) => sameValue(arg, args[isSwapped && at < 2 ? 1 - at : at]!));
}

/** Gives equal operations one number, and others another. Keys of text would take far longer to make and to find. */
export class OperationNumbers {
  readonly #known = new Map<number, Numbered>();

  /** If it `commutes`, the order of its first two operands does not count. */
  of(name: string, form: string, args: readonly Value[], commutes: boolean): number {
    let hash = name.length;
    for (let at = 0; at < args.length; at++) {
      const mixed = Math.imul(hashOf(args[at]!), MIXER);
      hash = (hash + Math.imul(mixed ^ (mixed >>> 15), MIXER)) | 0;
    }
    // The number is the first from the hash on that is free, or is this operation's. Engines hold 30 bits unboxed.
    for (let number = hash >>> 2; ; number++) {
      const known = this.#known.get(number);
      if (!known) this.#known.set(number, { name, form, args });
      if (!known || (known.name === name && known.form === form && areSame(known.args, args, commutes)))
        return number;
    }
  }
}
