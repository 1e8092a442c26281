/** The operations again, in float64 and as plainly as they can be written. */
export interface Array64 {
  readonly shape: readonly number[];
  readonly data: readonly number[];
}

export const sizeOf = (shape: readonly number[]) => shape.reduce((size, length) => size * length, 1);

function pointsOf(shape: readonly number[]): number[][] {
  return shape.reduce<number[][]>(
    (points, length) => points.flatMap((p) => Array.from({ length }, (_, i) => [...p, i])),
    [[]],
  );
}

export const build = (shape: readonly number[], value: (point: number[]) => number): Array64 => ({
  shape,
  data: pointsOf(shape).map(value),
});

/** It broadcasts. */
export function at({ shape, data }: Array64, point: readonly number[]) {
  const own = point.slice(point.length - shape.length);
  return data[shape.reduce((index, length, axis) => index * length + (length === 1 ? 0 : own[axis]!), 0)]!;
}

function commonShape(shapes: (readonly number[])[]) {
  const rank = Math.max(...shapes.map(({ length }) => length));
  return Array.from(
    { length: rank },
    (_, axis) => shapes.map((shape) => shape[axis - rank + shape.length] ?? 1).find((n) => n !== 1) ?? 1,
  );
}

export const map = (f: (...values: number[]) => number, ...arrays: Array64[]) =>
  build(commonShape(arrays.map(({ shape }) => shape)), (point) =>
    f(...arrays.map((array) => at(array, point))),
  );

export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

export function reduce(x: Array64, axes: number[], f: (values: number[]) => number, keep = false): Array64 {
  const inner = pointsOf(x.shape.map((length, axis) => (axes.includes(axis) ? length : 1)));
  const { shape, data } = build(
    x.shape.map((length, axis) => (axes.includes(axis) ? 1 : length)),
    (point) =>
      f(
        inner.map((offset) =>
          at(
            x,
            point.map((p, axis) => p + offset[axis]!),
          ),
        ),
      ),
  );
  return { shape: keep ? shape : shape.filter((_, axis) => !axes.includes(axis)), data };
}

export const transpose = (x: Array64, axes: number[]) =>
  build(
    axes.map((axis) => x.shape[axis]!),
    (point) =>
      at(
        x,
        axes.map((_, axis) => point[axes.indexOf(axis)]!),
      ),
  );

export function matmul(a: Array64, b: Array64) {
  const batch = commonShape([a.shape.slice(0, -2), b.shape.slice(0, -2)]);
  return build([...batch, a.shape.at(-2)!, b.shape.at(-1)!], (point) => {
    const [outer, row, column] = [point.slice(0, -2), point.at(-2)!, point.at(-1)!];
    return sum(
      Array.from(
        { length: a.shape.at(-1)! },
        (_, k) => at(a, [...outer, row, k]) * at(b, [...outer, k, column]),
      ),
    );
  });
}

function padded(x: Array64, [n, c, y, u]: number[], outside: number) {
  return y! >= 0 && y! < x.shape[2]! && u! >= 0 && u! < x.shape[3]! ? at(x, [n!, c!, y!, u!]) : outside;
}

const slid = (x: Array64, window: readonly number[], stride: number[], padding: number[]) =>
  window.map((length, i) => Math.floor((x.shape[2 + i]! + 2 * padding[i]! - length) / stride[i]!) + 1);

export const conv2d = (x: Array64, w: Array64, stride: number[], padding: number[]) =>
  build([x.shape[0]!, w.shape[0]!, ...slid(x, w.shape.slice(2), stride, padding)], ([n, f, y, u]) =>
    sum(
      pointsOf(w.shape.slice(1)).map(
        ([c, i, j]) =>
          at(w, [f!, c!, i!, j!]) *
          padded(x, [n!, c!, y! * stride[0]! + i! - padding[0]!, u! * stride[1]! + j! - padding[1]!], 0),
      ),
    ),
  );

export const convTranspose2d = (x: Array64, w: Array64, stride: number, padding: number, plane: number[]) =>
  build([x.shape[0]!, w.shape[1]!, ...plane], ([n, f, y, u]) =>
    sum(
      pointsOf([w.shape[0]!, ...w.shape.slice(2)]).map(([c, i, j]) => {
        const from = [(y! + padding - i!) / stride, (u! + padding - j!) / stride];
        return from.every(Number.isInteger) ? at(w, [c!, f!, i!, j!]) * padded(x, [n!, c!, ...from], 0) : 0;
      }),
    ),
  );

export const pool = (
  x: Array64,
  window: number,
  stride: number,
  padding: number,
  outside: number,
  f: (values: number[]) => number,
) =>
  build(
    [...x.shape.slice(0, 2), ...slid(x, [window, window], [stride, stride], [padding, padding])],
    ([n, c, y, u]) =>
      f(
        pointsOf([window, window]).map(([i, j]) =>
          padded(x, [n!, c!, y! * stride + i! - padding, u! * stride + j! - padding], outside),
        ),
      ),
  );

export const softmax = (x: Array64, axis: number) =>
  map(
    (value, total) => Math.exp(value) / total,
    x,
    reduce(x, [axis], (values) => sum(values.map(Math.exp)), true),
  );

export const mean = (values: number[]) => sum(values) / values.length;
export const variance = (values: number[]) => mean(values.map((value) => (value - mean(values)) ** 2));
