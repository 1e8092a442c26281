import { helper, type Helper } from '../language/helper.js';
import { COS, LONG_HALF_PI, SIN, TAN } from './constants.js';
import { polynomial, type Format, type Unary } from './format.js';
import { hugeReduction, type Reduced } from './huge-angles.js';

/** Up to here, the number of quarter turns times a piece of π/2 is exact, and the pieces are long enough. */
const MODEST_ANGLE = { f32: 6400, f64: 6.5e6 };

/**
 * Applies `finish` to the reduced angle. The rare case comes last, so that `sin(x)` and `cos(x)` share all
 * the work before it.
 */
function periodic(format: Format, finish: Helper<(angle: Reduced) => number>): Unary {
  const [A, B, C, D] = LONG_HALF_PI[format.type];
  const uses = {
    ...format,
    PIECES: { A, B, C, D },
    LIMIT: MODEST_ANGLE[format.type],
    reduceHuge: hugeReduction(format),
    finish,
  };
  return helper({ uses }, ({ ROUNDER, PIECES, LIMIT, bottomWord, reduceHuge, finish }, x: number) => {
    const rounded = x * (2 / Math.PI) + ROUNDER;
    const n = rounded - ROUNDER;
    const exact = x - n * PIECES.A - n * PIECES.B;
    const close = exact - n * PIECES.C;
    const r = close - n * PIECES.D;
    const tail = exact - close - n * PIECES.C + (close - r - n * PIECES.D);
    let result = finish({ quadrant: bottomWord(rounded), r, tail });
    if (Math.abs(x) > LIMIT) result = finish(reduceHuge(x));
    return result;
  });
}

/** The sine of an angle that is `QUARTERS` quarter turns further on. */
function shiftedSine(format: Format, QUARTERS: number): Unary {
  const uses = {
    flipSign: format.flipSign,
    sinSeries: polynomial(SIN[format.type]),
    cosSeries: polynomial(COS[format.type]),
    QUARTERS,
  };
  const finish = helper(
    { uses },
    ({ flipSign, sinSeries, cosSeries, QUARTERS }, { quadrant, r }: Reduced) => {
      const z = r * r;
      // Adding 0 costs nothing where it fuses, and makes the sine of -0 come out as -0.
      const sine = (r * z + 0) * sinSeries(z) + r;
      const cosine = z * cosSeries(z) + 1;
      const turned = (quadrant + QUARTERS) | 0;
      return flipSign(turned << 31 < 0 ? cosine : sine, turned << 30);
    },
  );
  return periodic(format, finish);
}

export function sin(format: Format): Unary {
  return shiftedSine(format, 0);
}

export function cos(format: Format): Unary {
  return shiftedSine(format, 1);
}

export function tan(format: Format): Unary {
  const uses = { series: polynomial(TAN[format.type]) };
  const finish = helper({ uses }, ({ series }, { quadrant, r, tail }: Reduced) => {
    const z = r * r;
    const tangent = r * z * series(z) + (tail * z + tail) + r;
    const cotangent = -1 / tangent;
    return quadrant << 31 < 0 ? cotangent : r === 0 ? r : tangent;
  });
  return periodic(format, finish);
}
