import { expect, test } from 'vitest';
import { measureSettings } from '../src/settings/contrasts.js';
import { mandelbrot } from '../src/workloads/mandelbrot.js';

test('both sides of each contrast give the right answer, and a ratio', async () => {
  const figures = await measureSettings({ engine: 'wasm', mode: 'checked' }, [mandelbrot], 'small', 1);
  expect(figures.map(({ label }) => label)).toEqual(
    expect.arrayContaining(['checked over unchecked time, mandelbrot', 'fastMath beside the default, pow']),
  );
  expect(figures.filter(({ value }) => !(value > 0))).toEqual([]);
});
