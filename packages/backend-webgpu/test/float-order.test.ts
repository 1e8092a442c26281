/** WGSL lets a driver reassociate floats. Each case is a kernel of its own, since a shared term hides that. */
import { webgpuBackend } from '@lanewise/backend-webgpu';
import { f32, input, kernel, output } from '@lanewise/core';
import { lavapipe } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';
import { createDevice } from '@lanewise/runtime';
import { expect, test } from 'vitest';

const TERMS = { x: 'x[i]', y: 'y[i]', u: 'u', v: 'v', c: '1.125' };
const ORDERS = ['xuc', 'uxc', 'xuv', 'uxv', 'xyu', 'xyc', 'xuy', 'xcu', 'uvx', 'uvc', 'ucx'];
const OPERATORS = ['++', '--', '+-', '-+', '**', '//', '*/', '/*'];

const formulas = ORDERS.flatMap((order) =>
  OPERATORS.flatMap(([first, second]) => {
    const [a, b, c] = order.split('').map((name) => TERMS[name]);
    const inner = `Math.fround(${a} ${first} ${b})`;
    return [`${inner} ${second} ${c}`, ...('-/'.includes(second) ? [`${c} ${second} ${inner}`] : [])];
  }),
);

describeWith(lavapipe, 'WebGPU on a software adapter', (environment) => {
  test('computes three terms in the written order, whether they are loaded, uniform or constant', async () => {
    Object.assign(process.env, environment);
    await using device = createDevice(await webgpuBackend());
    const x = Float32Array.from({ length: 256 }, (_, i) => 7 * Math.sin(i + 1));
    const y = x.map((value) => 3 * Math.cos(9 * value));
    const scalars = { u: Math.fround(3.82392), v: Math.fround(0.7311) };
    const buffers = { x: device.upload(x), y: device.upload(y), out: device.alloc(f32, x.length) };
    const args = { u: f32, v: f32, x: input(f32), y: input(f32), out: output(f32) };

    const wrong = [];
    for (const formula of formulas) {
      // oxlint-disable-next-line typescript/no-implied-eval
      const body = new Function('{ u, v, x, y, out }', '{ globalId: { x: i } }', `out[i] = ${formula};`);
      const expected = new Float32Array(x.length);
      expected.forEach((_, i) => body({ ...scalars, x, y, out: expected }, { globalId: { x: i } }));
      device.launch(kernel({ args }, body), { ...scalars, ...buffers }, { threads: [x.length] });
      if ((await buffers.out.read()).some((value, i) => value !== expected[i])) wrong.push(formula);
    }
    expect(wrong).toEqual([]);
  });
});
