import { lavapipe } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';
import { f32, kernel, openDevice, output } from 'lanewise';
import { afterAll, expect, test } from 'vitest';
import { samplePairs } from '../src/accuracy.js';
import { FUNCTIONS, type Pair } from '../src/evaluate.js';
import { evaluateOn, worstErrorOn } from '../src/webgpu.js';

const MAX_ULPS = 4;

describeWith(lavapipe, 'on a software WebGPU adapter', async (environment) => {
  Object.assign(process.env, environment);
  const device = await openDevice({ backend: 'webgpu' });
  afterAll(() => device.dispose());

  test.each(FUNCTIONS)(`%s is within ${MAX_ULPS} units of the last place`, async (op) => {
    const { ulps, at, count } = await worstErrorOn(device, op, samplePairs(op, 'f32', 20_000));
    expect(count).toBeGreaterThan(5000);
    expect(ulps, `at ${at?.join(', ')}`).toBeLessThanOrEqual(MAX_ULPS);
  });

  test('a power of -0.5 is Infinity for both zeros', async () => {
    const pairs = [0, -0, 4, -4, -Infinity].map((x): Pair => [x, 0]);
    expect(await evaluateOn(device, 'x ** -0.5', pairs)).toEqual([Infinity, Infinity, 0.5, NaN, 0]);
  });

  test('a constant factor is not moved into a product', async () => {
    const scaled = kernel({ args: { x: f32, out: output(f32) } }, ({ x, out }) => {
      out[0] = Math.fround(Math.fround(x * x) * 1.5) + x;
    });
    const [x, out] = [2.9519731998443604, device.alloc(f32, 1)];
    device.launch(scaled, { x, out }, { threads: [1] });
    expect((await out.read())[0]).toBe(Math.fround(Math.fround(Math.fround(x * x) * 1.5) + x));
  });
});
