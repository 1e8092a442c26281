import { i32, input, kernel, openDevice, output, u32 } from 'lanewise';
import { expect, test } from 'vitest';

let seed = 15;
const random = () => (seed = (Math.imul(seed, 1664525) + 1013904223) | 0);
const anySize = () => random() >> (random() >>> 27);

const EDGES = [1, 2, 3, 5, 6, 7, 10, 255, 641, 1000, 2 ** 16, 2 ** 16 + 1, 2 ** 30 + 1, 2 ** 31 - 1];
const DIVISORS = {
  i32: [...EDGES, -1, -2, -3, -7, -1024, -(2 ** 31), ...Array.from({ length: 12 }, anySize)],
  u32: [...EDGES, 2 ** 31, 2 ** 31 + 1, 2 ** 32 - 1, ...Array.from({ length: 12 }, () => anySize() >>> 0)],
};

/** Where a reciprocal is least exact: beside the largest multiples of each divisor. */
function dividends(divisors: number[]): number[] {
  const beside = (limit: number, divisor: number) => [-1, 0, 1].map((gap) => limit - (limit % divisor) + gap);
  const hard = divisors.flatMap((d) =>
    [2 ** 31 - 1, -(2 ** 31), 2 ** 32 - 1].flatMap((limit) => beside(limit, d)),
  );
  return [0, 1, -1, ...hard, ...Array.from({ length: 200 }, anySize)];
}

test.for(
  (['native', 'wasm'] as const).flatMap((engine) =>
    [i32, u32].flatMap((type) => [64, 1].map((threads) => ({ engine, type, name: type.name, threads }))),
  ),
)('$name divided by constants on $engine, $threads at a time', async ({ engine, type, name, threads }) => {
  const divisors = DIVISORS[name].filter((divisor) => divisor !== 0);
  const x = (name === 'i32' ? Int32Array : Uint32Array).from(dividends(divisors));
  const lines = divisors.flatMap((divisor, row) => [
    `y[i + ${3 * row * x.length}] = (x[i] / ${divisor}) | 0;`,
    `y[i + ${(3 * row + 1) * x.length}] = x[i] % ${divisor};`,
    `y[i + ${(3 * row + 2) * x.length}] = ((x[i] & 0xfffff) / ${divisor}) | 0;`,
  ]);
  const text = `for (let i = globalId.x; i < ${x.length}; i += ${threads}) { ${lines.join('\n')} }`;
  // oxlint-disable-next-line no-implied-eval -- each divisor must be a constant
  const body = new Function('{ x, y }', '{ globalId }', text) as (args: object, builtins: object) => void;
  const expected = new Int32Array(lines.length * x.length);
  for (let id = 0; id < threads; id++) body({ x, y: expected }, { globalId: { x: id } });

  await using device = await openDevice({ backend: 'cpu', engine });
  const y = device.alloc(i32, expected.length);
  const divide = kernel({ args: { x: input(type), y: output(i32) }, workgroup: [threads] }, body);
  device.launch(divide, { x: device.upload(x), y }, { threads: [threads] });
  expect(await y.read()).toEqual(expected);
});
