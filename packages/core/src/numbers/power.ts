/** Powers of whole doubles, which are exact wherever a double can be. */
import { EXACT_MAX } from '../analysis/values/range.js';
import type { Value } from '../ir/nodes.js';
import { constant, int } from '../ir/values.js';
import { helper } from '../language/helper.js';
import type { FormBuilder } from './forms.js';
import type { Routine } from './routine.js';

/** Any base but 0, 1 and -1 leaves the doubles before its exponent reaches 2048, so only the parity of a larger one counts. */
export function bySquaring(): ReturnType<Routine> {
  const power = helper({}, ({ i32 }, base: number, exponent: number) => {
    let result = 1;
    let square = base;
    for (let rest = i32(Math.min(Math.abs(exponent), 2048)) | (exponent & 1); rest > 0; rest >>= 1) {
      if (rest & 1) result *= square;
      square *= square;
    }
    const isUndefined = exponent !== exponent || (Math.abs(exponent) === Infinity && Math.abs(base) === 1);
    return isUndefined ? NaN : exponent < 0 ? 1 / result : result;
  });
  return [power, 'f64', 'f64'];
}

/** Past 2⁵³ each squaring adds to the error of `result`, so the library's `pow` takes over there. */
export function refined<Form extends string>(
  b: FormBuilder<Form>,
  result: Value,
  base: Value,
  exponent: Value,
): Value {
  const size = b.op('abs', result);
  const isRounded = b.or(
    b.op('lt', constant('f64', EXACT_MAX), size),
    b.op('lt', size, constant('f64', 1 / EXACT_MAX)),
  );
  return b.when(isRounded, () => [b.op('pow', base, exponent)], [result])[0]!;
}

/** In two halves, each of which is a normal double. */
export function powerOfTwo<Form extends string>(b: FormBuilder<Form>, exponent: Value): Value {
  const clamped = b.op('min', b.op('max', exponent, int(-2044)), int(2046));
  const half = b.op('shr', clamped, int(1));
  const factors = [half, b.op('sub', clamped, half)].map((part) =>
    b.op('fromWords', b.op('shl', b.op('add', part, int(1023)), int(20)), int(0)),
  );
  return b.op('rounded', b.op('mul', ...factors));
}
