import { EXACT_MAX } from '../analysis/values/range.js';
import type { CompiledFunction, Value } from '../ir/nodes.js';
import { constant } from '../ir/values.js';
import { helper } from '../language/helper.js';
import { compileFunction } from './compile-function.js';
import type { Builder } from './widths.js';

let compiled: CompiledFunction | undefined;

/** Any base but 0, 1 and -1 leaves the doubles before its exponent reaches 2048, so only the parity of a larger one counts. */
function bySquaring(): CompiledFunction {
  const power = helper({}, ({ i32 }, base: number, exponent: number) => {
    let [result, square] = [1, base];
    for (let rest = i32(Math.min(Math.abs(exponent), 2048)) | (exponent & 1); rest > 0; rest >>= 1) {
      if (rest & 1) result *= square;
      square *= square;
    }
    const isUndefined = exponent !== exponent || (Math.abs(exponent) === Infinity && Math.abs(base) === 1);
    return isUndefined ? NaN : exponent < 0 ? 1 / result : result;
  });
  return (compiled ??= compileFunction(power, ['f64', 'f64']));
}

/**
 * A power of whole doubles, which is exact wherever a double can be. Beyond that each squaring adds to the error, so
 * with `refines` the library's `pow` takes over there.
 */
export function wholePower(b: Builder, base: Value, exponent: Value, refines: boolean): Value {
  const [result] = b.call(compiled ?? bySquaring(), base, exponent) as [Value];
  if (!refines) return result;
  const size = b.op('abs', result);
  const isRounded = b.or(
    b.op('lt', constant('f64', EXACT_MAX), size),
    b.op('lt', size, constant('f64', 1 / EXACT_MAX)),
  );
  return b.when(isRounded, () => [b.op('pow', base, exponent)], [result])[0]!;
}
