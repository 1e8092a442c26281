/** Searches the f32 values in order for those at which a function of one number is furthest off. */
import type { OpName } from '@lanewise/core/compiler';
import { f32, i32, kernel, output, type Device } from 'lanewise';
import type { Pair } from './evaluate.js';

const THREADS = 2048;

/**
 * Tries one f32 in `step`, and gives the worst that each thread met. The search measures with the library's own
 * f64 function, which is 2²⁹ times as fine. The caller measures what it finds against Node's.
 */
export async function worstArguments(device: Device, op: OpName, step: number): Promise<Pair[]> {
  const search = kernel(
    { args: { stride: i32, passes: i32, found: output(f32) }, uses: { name: op as 'exp', THREADS } },
    ({ stride, passes, found }, { globalId, bitcast, f32, f64, i32, name, THREADS }) => {
      let [worst, at] = [f64(-1), f32(0)];
      for (let pass = 0; pass < passes; pass++) {
        const x = bitcast(f32, Math.imul(pass * THREADS + globalId.x, stride));
        const [actual, exact] = [Math[name](x), Math[name](f64(x))];
        const nearest = f32(exact);
        const below = bitcast(i32, nearest) - (Math.abs(nearest) > Math.abs(exact) ? 1 : 0);
        const binade = bitcast(f32, Math.max(below & 0x7f800000, 0x00800000));
        const isSame =
          bitcast(i32, actual) === bitcast(i32, nearest) || (actual !== actual && exact !== exact);
        const isOrdinary = exact !== 0 && Math.abs(actual) < Infinity && Math.abs(exact) < Infinity;
        const error = isOrdinary ? Math.abs(actual - exact) / binade : isSame ? 0 : Infinity;
        if (error > worst) [worst, at] = [error, x];
      }
      found[globalId.x] = at;
    },
  );
  const found = device.alloc(f32, THREADS);
  device.launch(
    search,
    { stride: step, passes: Math.ceil(2 ** 32 / step / THREADS), found },
    { threads: [THREADS] },
  );
  const xs = await found.read();
  found.dispose();
  device.release(search);
  return Array.from(xs, (x): Pair => [x, 1]);
}
