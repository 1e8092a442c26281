import { ELEMENTS, int, linearOf, shift, type Value } from '@lanewise/core/compiler';
import { applyInt } from './arithmetic.js';
import { cellsPerBlock, transposeSquares } from './blocks.js';
import type { Family } from './families.js';
import type { Frame } from './frame.js';
import { Access, lengthOf, lowerLoad } from './memory.js';
import { lanesOf } from './program.js';
import { asAffine, type Shape } from './shapes.js';

/** Gives each member's value, or nothing if they are better made one by one. */
export function lowerFamily(frame: Frame, { base, members }: Family): readonly Value[] | undefined {
  const { emitter, context, speculation, mask } = frame;
  const { array } = members[0]!.load;
  const shape = frame.findShape(base);
  if (!shape || shape.kind === 'spaced' || shape.kind === 'stairs' || (!speculation && frame.lanes > 1))
    return undefined;
  const form = asAffine(shape);
  if (
    form &&
    (form.stride !== 0 || (speculation && form.base.terms.every(([term]) => speculation.isKnownEarly(term))))
  )
    return undefined;

  const indexAt = (offset: number): Shape => applyInt(frame, 'add', shape, int(offset));
  const offsets = members.map(({ offset }) => offset).toSorted((a, b) => a - b);
  const least = offsets[0]!;
  const most = offsets.at(-1)!;
  if (form && [least, most].every((offset) => new Access(frame, array, indexAt(offset)).isSettled()))
    return undefined;
  const size = form ? 1 : cellsPerBlock(context.memory.arrays[array]!.element);
  const starts = offsets.reduce<number[]>(
    (all, offset) => (offset < (all.at(-1) ?? -Infinity) + size ? all : [...all, offset]),
    [],
  );
  if (!form && 2 * starts.length > members.length) return undefined;

  const index = frame.valueOf(indexAt(least));
  const first = lanesOf(index) > 1 ? emitter.op('select', mask, index, int(0)) : index;
  const room = emitter.op(
    'max',
    emitter.op('sub', lengthOf(frame, array), int(starts.at(-1)! + size - 1 - least)),
    int(0),
  );
  const together = (): Value[] => {
    if (form)
      return members.map(({ offset }) =>
        new Access(frame, array, index).loadStrided(shift(linearOf(index), offset - least), 0),
      );
    const fields = starts.map((start) => gatherBlocks(frame, array, first, start - least));
    return members.map(({ offset }) => {
      const block = starts.findLastIndex((start) => start <= offset);
      return fields[block]![offset - starts[block]!]!;
    });
  };
  const values = emitter.branch(
    emitter.likely(emitter.across('all', emitter.op('ltU', first, room))),
    together,
    () => frame.rarely(() => members.map(({ offset }) => lowerLoad(frame, array, indexAt(offset)))),
  );
  for (const value of values) {
    if (lanesOf(value) > 1) emitter.fromMemory.add(value);
    if (value.type === 'i32') emitter.narrow(value, context.memory.ranges[array]!);
  }
  return values;
}

/** The fields of the block that is `offset` cells past each index. */
function gatherBlocks(
  { emitter, context, lanes }: Frame,
  array: number,
  index: Value,
  offset: number,
): Value[] {
  const { element } = context.memory.arrays[array]!;
  const { bytes, loadsAs, integer } = ELEMENTS[element];
  const blocks = (phase: number): Value => {
    const result = emitter.variable(loadsAs, lanes);
    emitter.emit({
      kind: 'blocks',
      array,
      lanes,
      phase,
      address: shift(linearOf(int(0)), offset),
      args: [index],
      result,
    });
    return result;
  };
  const cells = [...Array<undefined>(cellsPerBlock(element)).keys()];
  if (bytes >= 4) return transposeSquares(emitter, cells.map(blocks), lanes);
  const word = blocks(0);
  const bits = 8 * bytes;
  return cells.map((cell) =>
    integer!.isSigned
      ? emitter.op('shr', emitter.op('shl', word, int(32 - bits * (cell + 1))), int(32 - bits))
      : emitter.op('and', emitter.op('shrU', word, int(bits * cell)), int(2 ** bits - 1)),
  );
}
