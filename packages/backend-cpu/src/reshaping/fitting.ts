/** Describes a table of whole numbers by formulas of the coordinates of its rows. */

export type Point = readonly number[];

/** `offset` plus each coordinate times its slope. */
export interface Plane {
  readonly slopes: readonly number[];
  readonly offset: number;
}

/** The plane through every point's value, if there is one. A slope that the points leave open is taken from `preferred`. */
export function fitPlane(
  points: readonly Point[],
  values: readonly number[],
  preferred: (axis: number) => number,
): Plane | undefined {
  const [origin, first] = [points[0]!, values[0]!];
  const slopes = origin.map((from, axis) => {
    const along = points.findIndex((point) =>
      point.every((at, other) => (at !== origin[other]) === (other === axis)),
    );
    return along < 0 ? preferred(axis) : (values[along]! - first) / (points[along]![axis]! - from);
  });
  const height = (point: Point): number => point.reduce((sum, at, axis) => sum + at * slopes[axis]!, 0);
  const offset = first - height(origin);
  const fits =
    slopes.every(Number.isInteger) && points.every((point, row) => height(point) + offset === values[row]);
  return fits ? { slopes, offset } : undefined;
}

/** The least and the greatest of each coordinate. */
export type Box = readonly (readonly [low: number, high: number])[];

export function boxAround(points: readonly Point[]): Box {
  return points[0]!.map((_, axis) =>
    points.reduce<[number, number]>(
      ([low, high], point) => [Math.min(low, point[axis]!), Math.max(high, point[axis]!)],
      [Infinity, -Infinity],
    ),
  );
}

export function isInside(box: Box, point: Point): boolean {
  return box.every(([low, high], axis) => low <= point[axis]! && point[axis]! <= high);
}
