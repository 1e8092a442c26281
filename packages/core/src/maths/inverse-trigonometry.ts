import { helper, type Helper } from '../language/helper.js';
import { ASIN, ATAN, QUARTER_PI } from './constants.js';
import { polynomial, type Binary, type Format, type Unary } from './format.js';

/** `eighths` eighths of a turn, from 0 to 4, plus `t + correction`. */
function fromEighths({ type }: Format): Helper<(eighths: number, t: number, correction: number) => number> {
  const [HEAD, TAIL] = QUARTER_PI[type];
  return helper(
    { uses: { HEAD, TAIL } },
    ({ HEAD, TAIL }, eighths: number, t: number, correction: number) =>
      eighths * HEAD + (eighths * TAIL + correction + t),
  );
}

/** `t + correction` is `asin(a)` up to one half, and `acos(a)` beyond, where `far` holds. */
function arc(format: Format): Helper<(a: number) => { far: boolean; t: number; correction: number }> {
  return helper({ uses: { series: polynomial(ASIN[format.type]) } }, ({ series }, a: number) => {
    const far = a > 0.5;
    const square = a * a;
    const versine = 0.5 - 0.5 * a;
    const z = far ? versine : square;
    const chord = 2 * Math.sqrt(versine);
    const t = far ? chord : a;
    return { far, t, correction: t * z * series(z) };
  });
}

export function asin(format: Format): Unary {
  const [HEAD, TAIL] = QUARTER_PI[format.type];
  const uses = { ...format, arc: arc(format), HEAD, TAIL };
  return helper({ uses }, ({ arc, flipSign, topWord, HEAD, TAIL }, x: number) => {
    const { far, t, correction } = arc(Math.abs(x));
    const complement = 2 * HEAD - t + (2 * TAIL - correction);
    return flipSign(far ? complement : t + correction, topWord(x));
  });
}

export function acos(format: Format): Unary {
  const uses = { ...format, arc: arc(format), angle: fromEighths(format) };
  return helper({ uses }, ({ arc, angle, float }, x: number) => {
    const { far, t, correction } = arc(Math.abs(x));
    const negative = x < 0;
    const eighths = far ? (negative ? float(4) : float(0)) : float(2);
    const direction = (far ? negative : !negative) ? float(-1) : float(1);
    return angle(eighths, direction * t, direction * correction);
  });
}

export function atan2(format: Format): Binary {
  const uses = { ...format, series: polynomial(ATAN[format.type]), angle: fromEighths(format) };
  return helper({ uses }, ({ series, angle, float, flipSign, topWord }, y: number, x: number) => {
    const rise = Math.abs(y);
    const run = Math.abs(x);
    const steep = rise > run;
    const low = steep ? run : rise;
    const high = steep ? rise : run;
    // Measured from the nearest axis or diagonal, the slope is at most one half.
    const close = low + low > high;
    const infinite = low === Infinity;
    const diagonal = close || infinite;
    const scale = high > 1 ? float(0.5) : float(1);
    const difference = (low - high) * scale;
    const sum = low * scale + high * scale;
    const slope = (diagonal ? difference : low) / (diagonal ? sum : high);
    const t = low === high ? 0 : slope;
    const fromAxis = diagonal ? float(1) : float(0);
    const fromRight = steep ? 2 - fromAxis : fromAxis;
    const left = topWord(x) < 0;
    const turned = (steep ? !left : left) ? -t : t;
    const z = t * t;
    return flipSign(angle(left ? 4 - fromRight : fromRight, turned, turned * z * series(z)), topWord(y));
  });
}

export function atan(format: Format): Unary {
  const uses = { float: format.float, atan2: atan2(format) };
  return helper({ uses }, ({ atan2, float }, x: number) => atan2(x, float(1)));
}
