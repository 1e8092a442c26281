import { constant, FALSE, int, type Atomic, type OpName, type Value } from '@lanewise/core/compiler';
import { combinerOf } from './combiners.js';
import type { Frame } from './frame.js';
import { Access } from './memory.js';
import { layoutOf } from './shapes.js';

/** A group runs on one core, so only buffers need real atomics, and not while a private copy stands in. */
export function lowerAtomic(frame: Frame, atomic: Atomic): Value {
  const { emitter, context } = frame;
  const { array, op, result } = atomic;
  const { space, element } = context.memory.arrays[array]!;
  const access = new Access(frame, array, frame.shapeOf(atomic.args[0]!));
  const operands = atomic.args.slice(1).map((arg) => frame.valueOf(frame.shapeOf(arg)));

  function update(contended: boolean, lanes: number, mask: Value, values: readonly Value[]): Value {
    const old = emitter.variable(result.type, lanes);
    emitter.emit({
      kind: 'update',
      op,
      array,
      contended,
      isUsed: context.used.has(result),
      rare: frame.isRare,
      args: [frame.valueOf(access.index), mask, ...values],
      result: old,
    });
    emitter.fromMemory.add(old);
    return old;
  }

  /** Lanes that add to one element are summed first. Floats could not tell each lane what it found. */
  function summed(contended: boolean): Value {
    const nothing = constant(result.type, -0);
    const amounts = emitter.broadcast(emitter.op('select', frame.mask, operands[0]!, nothing), frame.lanes);
    const inBounds = access.inBounds();
    const old = update(contended, 1, inBounds, [emitter.across('sum', amounts)]);
    if (!context.used.has(result)) return old;
    return emitter.op(
      'select',
      inBounds,
      emitter.op(op as OpName, old, emitter.across('prefix', amounts)),
      int(0),
    );
  }

  function run(contended: boolean): readonly Value[] {
    const layout = layoutOf(access.index);
    const canSum = (op === 'add' || op === 'sub') && (result.type === 'i32' || !context.used.has(result));
    if (layout === 0 && frame.lanes > 1 && canSum) return [summed(contended)];
    const byLane = (): Value[] => [update(contended, frame.lanes, access.activeInBounds(), operands)];
    const combiner = combinerOf(op, element);
    if (layout !== 1 || contended || !combiner) return byLane();
    return access.byVector((address) => {
      const old = access.loadStrided(address, 1);
      access.storeStrided(address, 1, emitter.op(combiner, old, operands[0]!));
      return [old];
    }, byLane);
  }

  if (space !== 'buffer') return run(false)[0]!;
  const isPrivate = context.memory.combinable.has(array) ? emitter.input('private', array, 'bool') : FALSE;
  return emitter.branch(
    isPrivate,
    () => run(false),
    () => run(true),
  )[0]!;
}
