import { spawnSync } from 'node:child_process';
import { i32, input, kernel, openDevice, output } from 'lanewise';
import { expect, test } from 'vitest';

const lines = (count: number, line: (i: number) => string) =>
  Array.from({ length: count }, (_, i) => line(i)).join('\n');
const doubling = (first: string) =>
  `const f0 = ${first};\n${lines(60, (i) => `const f${i + 1} = (v) => f${i}(f${i}(v));`)}`;

test.each(['native', 'wasm'] as const)('a kernel with 700 loads is right on %s', async (engine) => {
  const text = `let s = 0; ${lines(700, (k) => `s = (s + x[(globalId.x + ${k}) % 64]) ^ ${k};`)} y[globalId.x] = s;`;
  // oxlint-disable-next-line no-implied-eval -- nobody writes this much by hand
  const body = new Function('{ x, y }', '{ globalId }', text) as (args: object, builtins: object) => void;
  const x = Int32Array.from({ length: 64 }, (_, i) => i * 77);
  const expected = new Int32Array(61);
  expected.forEach((_, i) => body({ x, y: expected }, { globalId: { x: i } }));

  await using device = await openDevice({ engine });
  const y = device.alloc(i32, 61);
  const long = kernel({ args: { x: input(i32), y: output(i32) } }, body);
  device.launch(long, { x: device.upload(x), y }, { threads: [61] });
  expect(await y.read()).toEqual(expected);
});

test('what is past a limit is refused, in a process with a heap of 400 MiB', () => {
  const bodies = [
    [`${doubling('(v) => v + 1')} y[0] = f60(y[0]);`, /steps to compile/],
    [`${doubling('(v) => `${v}${v}`')} y[0] = f60('ab').length;`, /steps to compile/],
    [lines(300, (i) => `y[0] = Math.sin(y[${i}]);`), /more than 50000 instructions/],
    [lines(6000, (i) => `y[${i}] = 1;`), /more than 50000 instructions/],
    [`y[0] = ${'-('.repeat(500)}1${')'.repeat(500)};`, /256/],
    ['y[0] = shared(i32, 1e9)[0];', /shared/],
    ['y[0] = local(i32, 1e9)[y[0]];', /local/],
  ] as const;
  const program = `
    import { readFileSync } from 'node:fs';
    import { emit, i32, kernel, output } from 'lanewise';
    const errors = [];
    for (const text of JSON.parse(readFileSync(0, 'utf8'))) {
      try {
        await emit(kernel({ args: { y: output(i32) } }, new Function('{ y }', '{ i32, local, shared }', text)), 'c');
      } catch ({ code, message }) {
        errors.push({ code, message });
      }
    }
    console.log(JSON.stringify(errors));`;
  const { stdout, stderr } = spawnSync(
    process.execPath,
    ['--max-old-space-size=400', '--input-type=module', '--eval', program],
    {
      cwd: import.meta.dirname,
      input: JSON.stringify(bodies.map(([text]) => text)),
      encoding: 'utf8',
      timeout: 120_000,
    },
  );
  expect(stderr).toBe('');
  expect(JSON.parse(stdout)).toEqual(
    bodies.map(([, cause]) => ({ code: 'limit-exceeded', message: expect.stringMatching(cause) })),
  );
});
