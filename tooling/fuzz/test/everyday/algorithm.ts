/** An algorithm with its inputs. The kernel's arguments follow from the classes of the data. */
import { i32, input, kernel, output, u32 } from 'lanewise';
import { TYPES } from '../../src/engines/device.js';
import { HOST_ARRAYS, type HostArray, type Launch } from '../../src/launch.js';
import { Random } from '../../src/random.js';
import { guarded } from '../../src/whole/launches.js';

type Element = 'i32' | 'u32' | 'u8' | 'f32' | 'f64';

export interface Algorithm {
  name: string;
  data: Record<string, HostArray | number>;
  /** The type of `out`, and how many elements it has for each thread. An f64 is an f32 on a device with none. */
  out: [Element, number?];
  /** The results are real fractions, so an f32 may be a little off. */
  fractions?: true;
  body: (args, context) => void;
}

/** More than two of the widest vectors. */
export const THREADS = 37;

/** `given` first, and then numbers of every size from `low` to `high`. */
export function numbers(low: number, high: number, given: number[] = [], length = THREADS) {
  const random = new Random(low + high + given.length + length);
  return Array.from({ length }, (_, i) => {
    const spread = i % 2 ? random.fraction() * (high - low + 1) : (high - low + 1) ** random.fraction() - 1;
    return given[i] ?? low + Math.floor(spread);
  });
}

export const ints = (...args: Parameters<typeof numbers>) => Int32Array.from(numbers(...args));
export const words = (...args: Parameters<typeof numbers>) => Uint32Array.from(numbers(...args));
export const bytes = (length: number, low = 0) => Uint8Array.from(numbers(low, 255, [], length));

function elementOf(array: HostArray) {
  return (['i32', 'u32', 'u8', 'f32'] as const).find((name) => array instanceof HOST_ARRAYS[name])!;
}

export function prepare({ name, data, out: [wanted, each = 1], body }: Algorithm, hasDoubles: boolean) {
  const element = wanted === 'f64' && !hasDoubles ? 'f32' : wanted;
  const args = { out: output(TYPES[element]) };
  const scalars = {};
  const views = new Map([['out', guarded(element, Array<number>(each * THREADS).fill(0))]]);
  for (const [key, value] of Object.entries(data)) {
    if (typeof value === 'number') {
      args[key] = value < 2 ** 31 ? i32 : u32;
      scalars[key] = value;
    } else {
      args[key] = input(TYPES[elementOf(value)]);
      views.set(key, guarded(elementOf(value), value));
    }
  }
  const launch: Launch<string> = { threads: [THREADS, 1, 1], scalars, views };
  return { kernel: kernel({ name, args }, body), plain: { args, workgroup: [64], body }, launch };
}
