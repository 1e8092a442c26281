/** What surrounds the native engine's own code in real processes: the workers that compile it, and its names for perf. */
import { execFile } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { installCopy } from './installed-copy.js';

const project = mkdtempSync(join(tmpdir(), 'lanewise project '));
const [program, bundle] = [join(project, 'many.mjs'), join(project, 'bundle.cjs')];

beforeAll(async () => {
  await installCopy(project);
  await build({ entryPoints: [join(import.meta.dirname, 'programs/many-kernels.ts')], outfile: program });
  const external = ['webgpu'];
  await build({
    entryPoints: [program],
    outfile: bundle,
    bundle: true,
    platform: 'node',
    external,
    logLevel: 'error',
  });
});
afterAll(() => rmSync(project, { recursive: true }));

async function run(args: string[], env = {}) {
  const { stdout } = await promisify(execFile)(process.execPath, args, {
    cwd: project,
    env: { PATH: '', LANEWISE_CACHE_DIR: mkdtempSync(join(project, 'cache-')), ...env },
    timeout: 300_000,
  });
  return JSON.parse(stdout);
}

describe('compiling', () => {
  const NO_WORKER = { wrong: 0, fromWorkers: 0, isHeld: false };

  test('a few kernels start no worker', async () => {
    expect(await run([program, '3'])).toEqual(NO_WORKER);
  });

  test("many are shared with workers, which neither hold the process nor run the user's loaders", async () => {
    const loader = join(project, 'loader.cjs');
    writeFileSync(
      loader,
      "if (!require('node:worker_threads').isMainThread) throw new Error('in a worker');",
    );
    const { fromWorkers, ...rest } = await run(['--require', loader, program, '40', 'no-such-mark']);
    expect(fromWorkers).toBeGreaterThan(0);
    expect(rest).toEqual({ wrong: 0, isHeld: false });
  });

  test('a bundle compiles them all itself', async () => {
    expect(await run([bundle, '40'])).toEqual(NO_WORKER);
  });

  test('a worker thread of the program can be the first to open the engine', async () => {
    const text = `new (require('node:worker_threads').Worker)(${JSON.stringify(program)}, { argv: [3], execArgv: [] })`;
    expect(await run(['-e', text])).toMatchObject({ wrong: 0 });
  });

  test.each([
    ['fails at its job', "port.on('message', () => port.postMessage(mark()));"],
    ['dies with its job', "port.on('message', () => process.exit(mark() ?? 1));"],
    ['cannot load', 'throw new Error(mark());'],
  ])('a worker that %s loses no kernel', async (name, text) => {
    const script = join(project, 'node_modules/@lanewise/backend-cpu/dist/joined/generator-worker.js');
    const before = readFileSync(script);
    onTestFinished(() => writeFileSync(script, before));
    const head = `import { writeFileSync } from 'node:fs'; import { parentPort as port } from 'node:worker_threads';
      const mark = () => writeFileSync(${JSON.stringify(name)}, '');`;
    writeFileSync(script, `${head} ${text} port.postMessage('ready');`);
    expect(await run([program, '40', name])).toEqual(NO_WORKER);
    expect(existsSync(join(project, name))).toBe(true);
  });
});

describe.runIf(process.platform === 'linux')("perf's map", () => {
  const NAMED = `
    import { readFileSync } from 'node:fs';
    import { i32, kernel, openDevice, output } from 'lanewise';
    const device = await openDevice({ engine: 'native' });
    await device.prepare(kernel({ name: 'two\\n1 1 lines', args: { x: output(i32) } }, ({ x }) => { x[0] = 1; }));
    // V8 names these after the kernel.
    for (let i = 0; i < 20; i++) new Function('return ' + i)();
    console.log(JSON.stringify({ pid: process.pid, pages: readFileSync('/proc/self/maps', 'utf8') }));`;

  async function mapOf(flags: string[], env = {}) {
    writeFileSync(join(project, 'named.mjs'), NAMED);
    const { pid, pages } = await run([...flags, 'named.mjs'], env);
    const path = `/tmp/perf-${pid}.map`;
    onTestFinished(() => rmSync(path, { force: true }));
    return { read: () => readFileSync(path, 'utf8'), pages: pages as string };
  }

  test.each([
    ["Node's flag", ['--perf-basic-prof'], {}],
    ['LANEWISE_PERF', [], { LANEWISE_PERF: '1' }],
  ])('with %s, names executable pages on one line', async (_, flags, env) => {
    const { read, pages } = await mapOf(flags, env);
    const lines = [...read().matchAll(/^([\da-f]+) [\da-f]+ lanewise:(.*)$/gm)];
    expect(lines.map(([, , name]) => name)).toEqual(['two?1 1 lines']);
    const address = parseInt(lines[0]![1]!, 16);
    const executable = [...pages.matchAll(/^(\w+)-(\w+) r-xp 0+ 00:00 0/gm)];
    expect(
      executable.filter(([, from, to]) => parseInt(from!, 16) <= address && address < parseInt(to!, 16)),
    ).toHaveLength(1);
  });

  test('is not written otherwise', async () => {
    expect((await mapOf([])).read).toThrow('ENOENT');
  });
});
