/** A project can hold two copies of our packages, as when a library pins another version. */
import { buildSync } from 'esbuild';
import * as lanewise from 'lanewise';
import { expect, test, vi } from 'vitest';
import { loadCommonJS } from './common-js.js';

const { outputFiles } = buildSync({
  stdin: { contents: "export * from 'lanewise';", resolveDir: import.meta.dirname },
  bundle: true,
  platform: 'node',
  target: 'node20',
  conditions: ['lanewise-source'],
  logLevel: 'error',
  write: false,
});
const { text } = outputFiles[0]!;
const builtins = (text.match(/(?<=require\(")node:[^"]+/g) ?? []).map((name) => [
  name,
  process.getBuiltinModule(name),
]);
const theirs = loadCommonJS<typeof lanewise>(text, Object.fromEntries(builtins));

vi.mock('#host', () => ({
  cudaBackend: () => Promise.reject(new theirs.LanewiseError('backend-unavailable', 'There is no card.')),
  mayHaveGpu: () => false,
}));

test("instanceof knows the other copy's errors, and nothing else", () => {
  class Special extends lanewise.LanewiseError {}
  const foreign = new theirs.LanewiseError('internal', 'Theirs.');
  expect(theirs.LanewiseError).not.toBe(lanewise.LanewiseError);
  expect(foreign).toBeInstanceOf(lanewise.LanewiseError);
  expect(foreign).not.toBeInstanceOf(Special);
  expect(new Special('internal', 'Ours.')).toBeInstanceOf(Special);
  expect(new Special('internal', 'Ours.')).toBeInstanceOf(theirs.LanewiseError);
  const lookalike = Object.assign(new Error(), { name: 'LanewiseError', code: 'internal' });
  for (const value of [lookalike, null, undefined, 'text'] as unknown[])
    expect(value instanceof lanewise.LanewiseError).toBe(false);
});

test("openDevice moves on past the other copy's refusal", async () => {
  await using device = await lanewise.openDevice();
  expect(device.info.backend).toBe('cpu');
});

test("the other copy's kernels, types and backends work, and their errors keep their codes", async () => {
  const shift = theirs.kernel({ args: { x: theirs.output(theirs.i32) } }, ({ x }, { globalId }) => {
    x[globalId.x + 1] = 7;
  });
  await using device = lanewise.createDevice(await theirs.cpuBackend({ engine: 'check' }));
  const x = device.alloc(theirs.i32, 3);
  device.launch(shift, { x }, { threads: [2] });
  expect([...(await x.read())]).toEqual([0, 7, 7]);
  device.launch(shift, { x }, { threads: [3] });
  await expect(device.sync()).rejects.toMatchObject({ code: 'out-of-bounds' });
  expect(lanewise.emit(shift, 'wgsl')).toBe(theirs.emit(shift, 'wgsl'));
});

test('what only its own copy can use is refused with the cause', async () => {
  const { f32 } = lanewise;
  await using ours = await lanewise.openDevice({ backend: 'dummy' });
  await using foreign = await theirs.openDevice({ backend: 'dummy' });
  const [x, tensor] = [ours.alloc(f32, 1), lanewise.variable(f32, [1], 1)];
  const mistakes: (() => unknown)[] = [
    () => ours.copy(foreign.alloc(f32, 1), x),
    () => ours.write(x, foreign.createStaging(f32, 1)),
    () => ours.read(x, { into: foreign.createStaging(f32, 1) }),
    () => ours.waitEvent(foreign.recordEvent()),
    () => lanewise.record(foreign, () => {}),
    () => lanewise.record(ours, (c) => c.nest(theirs.record(foreign, () => {}))),
    () => tensor.add(theirs.variable(f32, [1], 1)),
    () => lanewise.compile(foreign, [tensor]),
    () => lanewise.compile(ours, [tensor], { registry: theirs.createRegistry() }),
  ];
  for (const mistake of mistakes)
    await expect(async () => mistake(), String(mistake)).rejects.toThrow('another copy of Lanewise');
});
