import { openDevice, record, u8 } from 'lanewise';
import { afterAll, describe, expect, test } from 'vitest';
import { EdgeDetector } from '../src/edges/canny.js';
import { hysteresis } from '../src/edges/hysteresis.js';
import { NONE, STRONG, WEAK } from '../src/edges/parameters.js';
import type { Picture } from '../src/edges/picture.js';
import { plainCanny, plainHysteresis } from '../src/edges/plain-canny.js';

function paint(width: number, height: number, colour: (x: number, y: number) => number): Picture {
  const rgba = new Uint32Array(width * height).map((_, i) => colour(i % width, Math.floor(i / width)));
  return { width, height, rgba };
}

const grey = (level: number) => Math.round(level) * 0x010101;

function points(edges: Uint8Array, width: number) {
  return Array.from(edges.keys())
    .filter((i) => edges[i] === 255)
    .map((i) => ({ x: i % width, y: Math.floor(i / width) }));
}

const differences = (a: Uint8Array, b: Uint8Array) =>
  Math.abs(a.length - b.length) + a.filter((value, i) => value !== b[i]).length;

function seeded(seed: number) {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** One weak line that winds in from the corner, with a gap between its turns. Returns its pixels in order. */
function spiral(side: number) {
  const path = [0];
  const steps = [1, side, -1, -side];
  for (let turn = 0, length = side - 1; length > 1; turn++) {
    for (let i = 0; i < length; i++) path.push(path.at(-1)! + steps[turn % 4]!);
    if (turn > 0 && turn % 2 === 0) length -= 2;
  }
  return path;
}

describe.each([
  { engine: 'native', side: 700 },
  { engine: 'check', side: 36 },
] as const)('on the $engine engine', async ({ engine, side }) => {
  const device = await openDevice({ backend: 'cpu', engine });
  afterAll(() => device.dispose());

  async function edgesOf(picture: Picture) {
    using detector = new EdgeDetector(device, picture.width, picture.height);
    const edges = await detector.find(picture.rgba);
    expect(differences(edges, plainCanny(picture).edges)).toBe(0);
    return points(edges, picture.width);
  }

  function follow(width: number, kinds: Uint8Array) {
    const edges = device.alloc(u8, kinds.length);
    using commands = record(device, (c) =>
      hysteresis(c, width, kinds.length / width, device.upload(kinds), edges),
    );
    commands.submit();
    return edges.read();
  }

  test('a step gives one line, a pixel wide, from border to border', async () => {
    const upright = await edgesOf(paint(37, 9, (x) => grey(x < 20 ? 0 : 255)));
    expect(upright).toEqual(Array.from({ length: 9 }, (_, y) => ({ x: 19, y })));
    const level = await edgesOf(paint(9, 37, (_, y) => (y < 20 ? 0x0000ff : 0x00ff00)));
    expect(level).toEqual(Array.from({ length: 9 }, (_, x) => ({ x, y: 19 })));
  });

  test('a disc gives its circle, with no gap', async () => {
    const radius = (x: number, y: number) => Math.hypot(x - 24, y - 22);
    const found = await edgesOf(
      paint(49, 45, (x, y) => grey(Math.min(Math.max(120 + 160 * (15 - radius(x, y)), 40), 200))),
    );
    expect(found.filter(({ x, y }) => Math.abs(radius(x, y) - 15) > 1)).toEqual([]);
    for (let angle = 0; angle < 2 * Math.PI; angle += 0.05) {
      const gaps = found.map(({ x, y }) =>
        Math.hypot(24 + 15 * Math.cos(angle) - x, 22 + 15 * Math.sin(angle) - y),
      );
      expect(Math.min(...gaps)).toBeLessThan(1.1);
    }
  });

  test('a flat picture, a gentle ramp and faint noise have no edges', async () => {
    const random = seeded(1);
    for (const level of [() => 255, (x: number) => x, () => 100 + 8 * random()]) {
      expect(await edgesOf(paint(40, 17, (x) => grey(level(x))))).toEqual([]);
    }
  });

  test('a faint edge stays only where it continues a clear one', async () => {
    const fading = (y: number) => Math.max(24 - y, 8);
    const found = await edgesOf(
      paint(160, 32, (x, y) => grey(x < 20 ? 100 + fading(y) : x < 60 ? 100 : 108)),
    );
    expect(found.filter(({ y }) => y === 31)).toEqual([{ x: 19, y: 31 }]);
  });

  test('random blotches of any shape agree with plain JavaScript', async () => {
    const random = seeded(2);
    const shapes = [
      [1, 1],
      [2, 1],
      [1, 70],
      [70, 1],
      [3, 3],
      [33, 9],
      [side + 1, side - 3],
    ] as const;
    let total = 0;
    for (const [width, height] of shapes) {
      const colours = Array.from({ length: 997 }, () => random() * 2 ** 32);
      total += (
        await edgesOf(paint(width, height, (x, y) => colours[((x >> 2) * 31 + (y >> 2) ** 2) % 997]!))
      ).length;
    }
    expect(total).toBeGreaterThan(side);
  });

  test('a detector keeps nothing of the picture before', async () => {
    const random = seeded(4);
    using detector = new EdgeDetector(device, 35, 130);
    for (const range of [255, 90, 0, 255]) {
      const picture = paint(35, 130, () => grey(range * random()));
      expect(differences(await detector.find(picture.rgba), plainCanny(picture).edges)).toBe(0);
    }
  });

  test('hysteresis follows a long spiral from either end, and stops at a cut', async () => {
    const path = spiral(side);
    const cut = path.length - 4 * side + 3;
    for (const [seed, gap, kept] of [
      [path[0]!, [], path],
      [path.at(-1)!, [], path],
      [path[0]!, [path[cut]!, path[cut + 1]!], path.slice(0, cut)],
    ] as const) {
      const [kinds, expected] = [new Uint8Array(side * side), new Uint8Array(side * side)];
      for (const pixel of path) kinds[pixel] = WEAK;
      for (const pixel of gap) kinds[pixel] = NONE;
      for (const pixel of kept) expected[pixel] = 255;
      kinds[seed] = STRONG;
      expect(differences(await follow(side, kinds), expected)).toBe(0);
    }
  });

  test.each([0.3, 0.41, 0.6, 1])(
    'hysteresis equals a flood where %f of the pixels are weak',
    async (share) => {
      const random = seeded(3);
      const kinds = new Uint8Array(side * side).map(() =>
        random() < 0.005 ? STRONG : random() < share ? WEAK : NONE,
      );
      expect(differences(await follow(side, kinds), plainHysteresis(side, side, kinds))).toBe(0);
    },
  );
});
