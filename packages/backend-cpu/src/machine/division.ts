/** Integer division, which a processor does slowly, for scalars only, and with a trap for some divisors. */
import { int, type Value } from '@lanewise/core/compiler';
import type { MachineWriter } from './writer.js';

export type Division = 'div' | 'divU' | 'rem' | 'remU';

/** The lowering leaves a vector only divisors that are constant. */
export function divide(w: MachineWriter, op: Division, a: Value, b: Value): Value {
  if (b.kind === 'variable') return guarded(w, op, a, b);
  if (b.value === 0) return b;
  const isSigned = (op === 'div' || op === 'rem') && (w.range(a).low < 0 || b.value < 0);
  const quotient = isSigned ? signedQuotient(w, a, b.value) : wordQuotient(w, a, b.value >>> 0);
  return op === 'div' || op === 'divU' ? quotient : w.op('sub', a, w.op('mul', quotient, b));
}

function guarded(w: MachineWriter, op: Division, a: Value, b: Value): Value {
  const traps =
    op === 'div' || op === 'rem' ? w.op('ltU', w.op('add', b, int(1)), int(2)) : w.op('eq', b, int(0));
  const answer = w.op(op, a, w.op('select', traps, int(1), b));
  // For those divisors the product is the quotient, and a remainder by 1 is already 0.
  if (op === 'rem' || op === 'remU') return answer;
  return w.op('select', traps, op === 'div' ? w.op('mul', a, b) : int(0), answer);
}

/** The least `shift` at which `factor / 2 ** (bits + shift)` serves as `1 / divisor`, for dividends up to `most`. */
function reciprocal(divisor: number, most: number, bits = 32): { factor: number; shift: number } {
  const wide = BigInt(divisor);
  for (let shift = 0; ; shift++) {
    const power = 1n << BigInt(bits + shift);
    const factor = power / wide + 1n;
    if ((factor * wide - power) * BigInt(most) < power) return { factor: Number(factor), shift };
  }
}

/** Writes operations on lanes of `bits`. */
export interface Arithmetic {
  readonly bits: number;
  readonly op: (op: 'add' | 'sub' | 'shrU' | 'mulHighU', a: Value, b: Value) => Value;
}

function wordQuotient(w: MachineWriter, a: Value, divisor: number): Value {
  const { low, high } = w.range(a);
  return unsignedQuotient(a, divisor, low < 0 ? 2 ** 32 - 1 : high, {
    bits: 32,
    op: (op, x, y) => w.op(op, x, y),
  });
}

/** Granlund and Montgomery's method, for dividends up to `most`. */
export function unsignedQuotient(a: Value, divisor: number, most: number, { bits, op }: Arithmetic): Value {
  const exponent = 31 - Math.clz32(divisor);
  if (divisor === 2 ** exponent) return op('shrU', a, int(exponent));
  const { factor, shift } = reciprocal(divisor, most, bits);
  const product = op('mulHighU', a, int(factor));
  if (factor < 2 ** bits) return op('shrU', product, int(shift));
  // The factor has one bit too many, which adds `a` itself. Halving first keeps the sum in a lane.
  const half = op('add', product, op('shrU', op('sub', a, product), int(1)));
  return op('shrU', half, int(shift - 1));
}

function signedQuotient(w: MachineWriter, a: Value, divisor: number): Value {
  const size = Math.abs(divisor);
  const bits = 31 - Math.clz32(size);
  const sign = w.op('shr', a, int(31));
  let quotient: Value;
  if (size === 2 ** bits) {
    quotient = w.op('shr', w.op('add', a, w.op('and', sign, int(size - 1))), int(bits));
  } else {
    const { factor, shift } = reciprocal(size, 2 ** 31);
    const product = w.op('mulHigh', a, int(factor));
    quotient = w.op(
      'sub',
      w.op('shr', factor < 2 ** 31 ? product : w.op('add', product, a), int(shift)),
      sign,
    );
  }
  return divisor < 0 ? w.op('neg', quotient) : quotient;
}
