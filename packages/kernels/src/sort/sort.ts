import { i32, input, output, u32 } from '@lanewise/core';
import { ELEMENTS } from '@lanewise/core/compiler';
import type { DeviceBuffer, Queue } from '@lanewise/runtime';
import { CallChecks } from '../call-checks.js';
import { bindHook, NO_HOOK, type BoundHook } from '../fusion.js';
import { enqueueScan } from '../scan/scan.js';
import { withScratch } from '../scratch.js';
import { wordsOf } from '../words.js';
import { groupPass } from './group-pass.js';
import { moverOf } from './radix-pass.js';
import { serialPass } from './serial-pass.js';

const TYPES = ['f32', 'f64', 'i32', 'u32', 'i64', 'u64'] as const;

type Sortable = (typeof TYPES)[number];

export interface SortOptions {
  /** One for each key. */
  readonly values?: DeviceBuffer<Sortable> | undefined;
  /** Gets `values` in the order of the sorted keys. It may be `values`. */
  readonly sortedValues?: DeviceBuffer<Sortable> | undefined;
  readonly descending?: boolean | undefined;
}

/**
 * A stable radix sort. Floats go as `Float32Array.prototype.sort` has them: -0 before 0, and NaN after Infinity.
 * `sortedKeys` may be `keys`.
 */
export function sort<Key extends Sortable>(
  queue: Queue,
  keys: DeviceBuffer<Key>,
  sortedKeys: DeviceBuffer<NoInfer<Key>>,
  options: SortOptions = {},
): void {
  const checks = new CallChecks('sort', queue, options, ['values', 'sortedValues', 'descending']);
  const { values, sortedValues } = options;
  checks.buffer('keys', keys, TYPES);
  const { length, type } = keys;
  checks.buffer('sortedKeys', sortedKeys, [type.name], [length]);
  if (values !== undefined || sortedValues !== undefined) {
    checks.buffer('values', values, TYPES, [length]);
    checks.buffer('sortedValues', sortedValues, [values!.type.name], [length]);
    if (sortedValues === sortedKeys) throw checks.error('sortedKeys and sortedValues must be two buffers.');
  }
  const descending = checks.flag('descending', options.descending);
  if (length === 0) return;

  const words = wordsOf(type);
  const { integer } = ELEMENTS[type.name];
  const { info } = queue.device;
  withScratch(queue, (scratch) => {
    /** The source and the target of each pass. Their number is even, so the last ends in `sorted`. */
    const route = (
      given: DeviceBuffer,
      sorted: DeviceBuffer,
    ): ((pass: number) => [DeviceBuffer<'u32'>, DeviceBuffer<'u32'>]) => {
      const [first, last, spare] = [
        scratch.view(given, u32),
        scratch.view(sorted, u32),
        scratch.alloc(u32, length * wordsOf(given.type)),
      ];
      return (pass) => (pass % 2 === 1 ? [spare, last] : [pass === 0 ? first : last, spare]);
    };
    const [keyRoute, valueRoute] = [route(keys, sortedKeys), values && route(values, sortedValues!)];
    const valuesIn = (pass: number): BoundHook => {
      if (!valueRoute) return NO_HOOK;
      const [values, sorted] = valueRoute(pass);
      return bindHook('values', {
        apply: moverOf(values.length / length),
        args: { values: input(u32), sorted: output(u32) },
        values: { values, sorted },
      });
    };

    const [isFloat, { hook }] = [!integer, valuesIn(0)];
    const { bits, block, count, move } = info.vectorLanes
      ? serialPass(isFloat, words, hook, length, info.computeUnits)
      : groupPass(isFloat, words, hook);
    const groups = [Math.ceil(length / block)];
    const counts = scratch.alloc(i32, groups[0]! * 2 ** bits);
    for (let pass = 0; pass * bits < 32 * words; pass++) {
      const [source, sorted] = keyRoute(pass);
      const shift = pass * bits;
      const sign = integer?.isSigned && shift >= 32 * (words - 1) ? 2 ** 31 : 0;
      const flip = (sign ^ (descending ? -1 : 0)) >>> 0;
      const digits = { shift, flip, block, keys: source, counts };
      queue.launch(count, digits, { groups });
      enqueueScan(queue, 'sum', counts, counts, { outer: 1, length: counts.length, inner: 1 }, true);
      queue.launch(move, { ...valuesIn(pass).values, ...digits, sorted }, { groups });
    }
  });
}
