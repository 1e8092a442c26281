import type { Access } from '../tensor/operation.js';
import { stridesOf, type Shape } from '../tensor/shapes.js';

/** Axes of 1 get a stride of 0, so that equal accesses look equal. */
export function inOrder(shape: Shape): Access {
  return { offset: 0, strides: stridesOf(shape).map((stride, axis) => (shape[axis] === 1 ? 0 : stride)) };
}

export function sameAccess(a: Access, b: Access): boolean {
  return a === b || (a.offset === b.offset && a.strides.every((stride, axis) => stride === b.strides[axis]));
}

/** Whether some element is read more than once. */
export function repeats({ strides }: Access, shape: Shape): boolean {
  return strides.some((stride, axis) => stride === 0 && shape[axis]! > 1);
}

/** The fewest axes that give the same flat indices. There is at least one. */
export function mergeAxes(shape: Shape, accesses: readonly Access[]): { shape: Shape; accesses: Access[] } {
  const lengths: number[] = [];
  const merged = accesses.map(({ offset }) => ({ offset, strides: [] as number[] }));
  shape.forEach((length, axis) => {
    if (length === 1) return;
    const joins =
      lengths.length > 0 &&
      accesses.every(({ strides }, i) => merged[i]!.strides.at(-1) === strides[axis]! * length);
    lengths.push(joins ? lengths.pop()! * length : length);
    merged.forEach(({ strides }, i) => strides.splice(lengths.length - 1, 1, accesses[i]!.strides[axis]!));
  });
  return lengths.length > 0
    ? { shape: lengths, accesses: merged }
    : { shape: [1], accesses: accesses.map(({ offset }) => ({ offset, strides: [0] })) };
}

/**
 * `outer` reads a view from the coordinates of `shape`, and `inner` says where the view's elements are. Gives where
 * those coordinates lead, unless a step along one of them would carry from one of the view's axes into another.
 */
export function throughView(
  shape: Shape,
  outer: Access,
  viewShape: Shape,
  inner: Access,
): Access | undefined {
  const { shape: lengths, accesses } = mergeAxes(viewShape, [inner]);
  const [steps, targets] = [stridesOf(lengths), accesses[0]!.strides];
  const starts = lengths.map((length, axis) => Math.floor(outer.offset / steps[axis]!) % length);
  const [lows, highs] = [[...starts], [...starts]];
  const strides: number[] = [];
  for (const [own, stride] of outer.strides.entries()) {
    const axis = steps.findIndex((step) => stride % step === 0);
    const moves = stride / steps[axis]!;
    (moves < 0 ? lows : highs)[axis]! += moves * (shape[own]! - 1);
    strides.push(moves * targets[axis]! + 0);
  }
  if (lengths.some((length, axis) => lows[axis]! < 0 || highs[axis]! >= length)) return undefined;
  return { offset: starts.reduce((sum, start, axis) => sum + start * targets[axis]!, inner.offset), strides };
}
