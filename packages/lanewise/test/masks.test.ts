/** Choices that the data makes lane by lane, which the `wasm` engine rewrites the most. */
import { afterAll, expect, test } from 'vitest';
import { i32, input, kernel, openDevice, output } from '../src/index.js';

const THREADS = 203;
const device = await openDevice({ backend: 'cpu', engine: 'wasm' });
afterAll(() => device.dispose());

const TESTS = ['a !== b', 'a >>> 0 < b >>> 0', 'b === c', '!(a < c)'];
const CONDITIONS = TESTS.flatMap((first) =>
  TESTS.filter((second) => second !== first).flatMap((second) => [
    `${first} && ${second}`,
    `${first} || ${second}`,
    `!(${first}) && ${second}`,
  ]),
);

const BODIES = {
  'a scattered store': (condition) => `if (${condition}) out[at + ((i * 7) % ${THREADS})] = a;`,
  'a shifted store': (condition) => `if (${condition}) out[at + i + x[${3 * THREADS}]] = a;`,
  'a count under two conditions': (condition) =>
    `let n = c; if (c > -2) { if (${condition}) n = (n + 1) | 0; } out[at + i] = n;`,
  'an extreme': (condition) => `out[at + i] = ${condition} ? (a < b ? a : b) : (a < b ? b : a);`,
};

test.each(Object.entries(BODIES))('%s agrees with JavaScript', async (name, bodyFor) => {
  // oxlint-disable-next-line typescript/no-implied-eval
  const body = new Function(
    '{ x, out }',
    '{ globalId: { x: i } }',
    `if (i >= ${THREADS}) return;
    const a = x[i], b = x[i + ${THREADS}], c = x[i + ${2 * THREADS}];
    ${CONDITIONS.map((condition, row) => `{ const at = ${row * THREADS}; ${bodyFor(condition)} }`).join('\n')}`,
  );
  const x = Int32Array.from({ length: 3 * THREADS + 1 }, (_, i) => Math.round(2.4 * Math.sin(i * i)));
  x[3 * THREADS] = 0;
  const expected = new Int32Array(CONDITIONS.length * THREADS).fill(9);
  const [numbers, out] = [device.upload(x), device.upload(expected)];
  for (let i = 0; i < THREADS; i++) body({ x, out: expected }, { globalId: { x: i } });

  const masked = kernel({ name, args: { x: input(i32), out: output(i32) }, workgroup: [64] }, body);
  device.launch(masked, { x: numbers, out }, { threads: [THREADS] });
  expect(await out.read()).toEqual(expected);
});
