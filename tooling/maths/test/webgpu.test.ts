import { lavapipe } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';
import { f32, openDevice } from 'lanewise';
import { afterAll, expect, test } from 'vitest';
import { reference, samplePairs, ulpError } from '../src/accuracy.js';
import { expressionOf, FUNCTIONS, kernelFor } from '../src/evaluate.js';

const MAX_ULPS = 4;

/** WGSL leaves subnormals, and the sign of zero, open. */
const isTiny = (value: number) => Math.abs(value) < 2 ** -126;

describeWith(lavapipe, 'on a software WebGPU adapter', async (environment) => {
  Object.assign(process.env, environment);
  const device = await openDevice({ backend: 'webgpu' });
  afterAll(() => device.dispose());

  test.each(FUNCTIONS)(`%s is within ${MAX_ULPS} units of the last place`, async (op) => {
    const pairs = samplePairs(op, 'f32', 20_000).filter(
      (pair) => ![...pair, reference(op, pair)].some(isTiny),
    );
    const [xs, ys] = [0, 1].map((axis) => device.upload(Float32Array.from(pairs, (pair) => pair[axis]!)));
    const out = device.alloc(f32, pairs.length);
    device.launch(kernelFor(expressionOf(op), 'f32'), { xs: xs!, ys: ys!, out }, { threads: [pairs.length] });
    const results = await out.read();
    const wrong = pairs
      .map((pair, at) => ({ pair, found: results[at]!, exact: reference(op, pair) }))
      .filter(({ found, exact }) => ulpError('f32', found, exact) > MAX_ULPS);
    expect(pairs.length).toBeGreaterThan(5000);
    expect(wrong.slice(0, 3)).toEqual([]);
  });
});
