import { afterAll, describe, expect, test } from 'vitest';
import { f32, f64, input, kernel, openDevice, output } from '../src/index.js';

const COUNT = 4000;
const relative = (bound) => (exact) => bound * Math.abs(exact);
const powers = (low, high) => (t) => 10 ** (low + t * (high - low));
const between = (low, high) => (t) => low + t * (high - low);

/** The rows of the table in docs/kernel-language.md: a function, its two ranges, and the error allowed. */
const CASES = {
  division: [(a, b) => a / b, between(-1e3, 1e3), powers(-30, 30), relative(2e-7)],
  'division by a root': [(a, b) => a / Math.sqrt(b), between(-1e3, 1e3), powers(-37.9, 38.5), relative(3e-7)],
  remainder: [(a, b) => a % b, (t) => Math.floor(t * 1e6), (t) => Math.ceil(t * 100) + 1, () => 0],
  min: [(a, b) => Math.min(a, b), between(-9, 9), between(-9, 9), () => 0],
  max: [(a, b) => Math.max(a, b), between(-9, 9), between(-9, 9), () => 0],
  log: [(a, _) => Math.log(a), powers(-37, 38), between(0, 0), relative(2e-7)],
  pow: [(a, b) => a ** b, powers(-4, 4), between(-9, 9), relative(2e-5)],
  sin: [(a, _) => Math.sin(a), between(-6000, 6000), between(0, 0), () => 5e-7],
  cos: [(a, _) => Math.cos(a), between(-6000, 6000), between(0, 0), () => 5e-7],
};

const engines = ['native', 'wasm', 'check'];
const devices = await Promise.all(engines.map((engine) => openDevice({ backend: 'cpu', engine })));
afterAll(() => Promise.all(devices.map((device) => device.dispose())));

async function apply(device, type, f, a, b) {
  const mapping = kernel(
    { args: { a: input(type), b: input(type), out: output(type) }, uses: { f }, fastMath: true },
    ({ a, b, out }, { globalId: { x: i }, f }) => {
      out[i] = f(a[i], b[i]);
    },
  );
  const out = device.alloc(type, a.length);
  device.launch(mapping, { a: device.upload(a), b: device.upload(b), out }, { threads: [a.length] });
  return out.read();
}

describe('fastMath', () => {
  test.for(Object.entries(CASES))(
    'keeps %s within its stated error',
    async ([name, [f, first, second, allowed]]) => {
      const a = Float32Array.from({ length: COUNT }, (_, i) => first(i / (COUNT - 1)));
      const b = Float32Array.from({ length: COUNT }, (_, i) => second((i * 0.618034) % 1));
      const results = await Promise.all(devices.map((device) => apply(device, f32, f, a, b)));
      for (const result of results) {
        const misses = [...a.keys()]
          .map((i) => ({ a: a[i], b: b[i], exact: f(a[i], b[i]), found: result[i] }))
          .filter(({ exact, found }) => !(Math.abs(found - exact) <= allowed(exact)));
        expect(misses.slice(0, 3)).toEqual([]);
      }
      // Only there does the processor's own estimate come in.
      if (name !== 'division by a root') expect(results[0]).toEqual(results[2]);
    },
  );

  test('leaves f64 alone', async () => {
    const [a, b] = [new Float64Array([49, NaN]), new Float64Array([49, 1])];
    expect([...(await apply(devices[0], f64, (a, b) => Math.min(a / b, b), a, b))]).toEqual([1, NaN]);
  });

  test('is true or false', () => {
    expect(() => kernel({ args: {}, fastMath: 'yes' }, () => {})).toThrow('fastMath must be true or false');
  });
});
