/** For a target whose memory has only 32-bit words. */
import { asLoaded, ELEMENTS } from '../ir/elements.js';
import type { ArrayInfo, KernelIR, Value } from '../ir/nodes.js';
import { rewrite } from '../ir/rewrite.js';
import { int } from '../ir/values.js';
import type { Steps } from '../steps.js';

export interface InWords {
  readonly ir: KernelIR;
  /**
   * The buffers of narrow elements. A view may start within a word, so these are indexed from a word that the target
   * chooses. For each in turn there is one more scalar: the elements from that word to the view.
   */
  readonly offsetBuffers: readonly number[];
}

/**
 * Turns each array of narrow integers into one of words. It comes after `optimize` and after the tests of bounds,
 * since a word's index no longer tells whether the element exists. Elements of shared arrays have a word each, which
 * is quicker, unless `packsShared`.
 */
export function* accessWords(source: KernelIR, packsShared: boolean): Steps<InWords> {
  const isNarrow = ({ element }: ArrayInfo): boolean => ELEMENTS[element].bytes < 4;
  if (!source.arrays.some(isNarrow)) return { ir: source, offsetBuffers: [] };
  const perWord = ({ space, element }: ArrayInfo): number =>
    space === 'buffer' || (space === 'shared' && packsShared) ? 4 / ELEMENTS[element].bytes : 1;
  const offsetBuffers = source.arrays.flatMap((info, array) =>
    info.space === 'buffer' && isNarrow(info) ? array : [],
  );
  const offsets = new Map<number, Value>();

  const { body } = yield* rewrite(source, (statement, rewriter) => {
    const { at } = statement;
    for (const array of offsetBuffers.slice(offsets.size)) {
      const index = source.scalars.length + offsets.size;
      offsets.set(array, rewriter.define('i32', { kind: 'scalar', index, args: [], at }));
    }
    if (statement.kind !== 'load' && statement.kind !== 'store') return undefined;
    const { array } = statement;
    const info = source.arrays[array]!;
    if (!isNarrow(info) || info.space === 'table') return undefined;
    const op = rewriter.emitter(at);
    const [index, value] = rewriter.values(statement.args) as [Value, Value?];
    const count = perWord(info);
    if (count === 1)
      return value ? undefined : [asLoaded(op, info.element, rewriter.instruction(statement)[0]!)];

    const place = offsets.has(array) ? op('add', offsets.get(array)!, index) : index;
    const word = op('shrU', place, int(Math.log2(count)));
    const shift = op('shl', op('and', place, int(count - 1)), int(Math.log2(32 / count)));
    if (!value)
      return [asLoaded(op, info.element, op('shr', rewriter.instruction(statement, [word])[0]!, shift))];
    // Only bits that differ change, so threads that store one value to one element never disturb each other.
    const mask = int(2 ** (32 / count) - 1);
    const bits = op('shl', op('and', value, mask), shift);
    const update = (name: 'and' | 'or', operand: Value): Value =>
      rewriter.define('i32', { kind: 'atomic', op: name, array, args: [word, operand], at });
    update('and', op('or', bits, op('not', op('shl', mask, shift))));
    update('or', bits);
    return [];
  });

  const arrays = source.arrays.map((info): ArrayInfo => {
    if (!isNarrow(info)) return info;
    const length = 'length' in info && { length: Math.ceil(info.length / perWord(info)) };
    return { ...info, element: 'i32', ...length };
  });
  const scalars = offsetBuffers.map(() => ({ name: '(offset)', element: 'i32' }) as const);
  return { ir: { ...source, scalars: [...source.scalars, ...scalars], arrays, body }, offsetBuffers };
}
