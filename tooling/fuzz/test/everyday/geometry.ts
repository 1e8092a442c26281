import { ints, THREADS, type Algorithm } from './algorithm.js';

// In millionths of a degree. The first three points are almost in a line.
const xs = ints(-3e7, 3e7, [0, 20000001, 29999999], THREADS + 8);
const ys = ints(-3e7, 3e7, [0, 20000000, 29999998, 5], THREADS + 8);

export const GEOMETRY: Algorithm[] = [
  {
    name: 'orientation of three points',
    data: { xs, ys },
    out: ['i32'],
    body: ({ xs, ys, out }, { globalId: { x: i } }) => {
      const point = (k) => ({ x: xs[k], y: ys[k] });
      const [a, b, c] = [point(i), point(i + 1), point(i + 2)];
      out[i] = Math.sign((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x));
    },
  },
  {
    name: 'area by the shoelace formula',
    data: { xs, ys, corners: 5 },
    out: ['f64'],
    fractions: true,
    body: ({ xs, ys, corners, out }, { globalId: { x: i } }) => {
      let twice = 0;
      for (let k = 0; k < corners; k++) {
        const [from, to] = [i + k, i + ((k + 1) % corners)];
        twice += xs[from] * ys[to] - xs[to] * ys[from];
      }
      out[i] = Math.abs(twice) / 2;
    },
  },
  {
    name: 'point in a polygon',
    data: { xs, ys, corners: 8 },
    out: ['u8'],
    body: ({ xs, ys, corners, out }, { globalId: { x: i } }) => {
      const [x, y] = [xs[corners + i], ys[corners + i]];
      let inside = false;
      for (let k = 0, last = corners - 1; k < corners; last = k++) {
        if (ys[k] > y === ys[last] > y) continue;
        if (x < ((xs[last] - xs[k]) * (y - ys[k])) / (ys[last] - ys[k]) + xs[k]) inside = !inside;
      }
      out[i] = inside ? 1 : 0;
    },
  },
  {
    name: "the start of a line by Bresenham's method",
    data: { toX: ints(-2e9, 2e9, [7, 0, 2e9]), toY: ints(-2e9, 2e9, [-3, 0, 1.9e9, 5]) },
    out: ['i32', 2],
    body: ({ toX, toY, out }, { globalId: { x: i } }) => {
      const [dx, dy] = [Math.abs(toX[i]), Math.abs(toY[i])];
      let [x, y, error] = [0, 0, dx - dy];
      for (let step = 0; step < 100 && (x !== toX[i] || y !== toY[i]); step++) {
        const doubled = 2 * error;
        if (doubled > -dy) {
          error -= dy;
          x += Math.sign(toX[i]);
        }
        if (doubled < dx) {
          error += dx;
          y += Math.sign(toY[i]);
        }
      }
      out[2 * i] = x;
      out[2 * i + 1] = y;
    },
  },
  {
    name: 'nearest neighbour, and its rounded distance',
    data: { xs, ys },
    out: ['i32', 2],
    body: ({ xs, ys, out }, { globalId: { x: i } }) => {
      let [nearest, least] = [-1, Infinity];
      for (let k = 0; k < xs.length; k++) {
        const squared = (xs[k] - xs[i]) ** 2 + (ys[k] - ys[i]) ** 2;
        if (k !== i && squared < least) [nearest, least] = [k, squared];
      }
      out[2 * i] = nearest;
      out[2 * i + 1] = Math.round(Math.sqrt(least));
    },
  },
  {
    name: 'row and column in a packed triangle',
    data: { index: ints(0, 2e9, [0, 1, 2, 3, (60000 * 60001) / 2 - 1, (60000 * 60001) / 2]) },
    out: ['i32', 2],
    body: ({ index, out }, { globalId: { x: i } }) => {
      const row = Math.floor((Math.sqrt(8 * index[i] + 1) - 1) / 2);
      out[2 * i] = row;
      out[2 * i + 1] = index[i] - (row * (row + 1)) / 2;
    },
  },
];
