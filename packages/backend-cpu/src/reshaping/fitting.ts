/** Describes a table of whole numbers by formulas of the coordinates of its rows. */

export type Point = readonly number[];

/** `offset` plus each coordinate times its slope. */
export interface Plane {
  readonly slopes: readonly number[];
  readonly offset: number;
}

/** Gives the plane through every point's value, if there is one. A slope that the points leave open is `preferred`. */
export type PlaneFitter = (
  values: readonly number[],
  preferred: (axis: number) => number,
) => Plane | undefined;

export function planeFitter(points: readonly Point[]): PlaneFitter {
  const origin = points[0]!;
  const neighbours = origin.map((from, axis) =>
    points.findIndex(
      (point) => point[axis] !== from && point.every((at, other) => other === axis || at === origin[other]),
    ),
  );
  return (values, preferred) => {
    const first = values[0]!;
    const slopes = neighbours.map((along, axis) =>
      along < 0 ? preferred(axis) : (values[along]! - first) / (points[along]![axis]! - origin[axis]!),
    );
    const height = (point: Point): number => {
      let sum = 0;
      for (let axis = 0; axis < slopes.length; axis++) sum += point[axis]! * slopes[axis]!;
      return sum;
    };
    const offset = first - height(origin);
    const fits =
      slopes.every(Number.isInteger) && points.every((point, row) => height(point) + offset === values[row]);
    return fits ? { slopes, offset } : undefined;
  };
}

/** The least and the greatest of each coordinate. */
export type Box = readonly (readonly [low: number, high: number])[];

export function boxAround(points: readonly Point[]): Box {
  return points[0]!.map((first, axis) => {
    let low = first;
    let high = first;
    for (const point of points) {
      low = Math.min(low, point[axis]!);
      high = Math.max(high, point[axis]!);
    }
    return [low, high];
  });
}

export function isInside(box: Box, point: Point): boolean {
  return box.every((bounds, axis) => bounds[0] <= point[axis]! && point[axis]! <= bounds[1]);
}
