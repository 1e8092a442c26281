/** The built command, in a user's project. */
import { spawnSync } from 'node:child_process';
import {
  closeSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { node24 } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';
import sharp from 'sharp';
import { afterAll, afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { runCommandLine } from '../src/command/command-line.js';
import { openDevice } from '../src/open-device.js';

vi.mock('../src/open-device.js', { spy: true });

const PACKAGE = join(import.meta.dirname, '..');
const BIN = join(PACKAGE, 'bin/lanewise.js');
const project = realpathSync(mkdtempSync(join(tmpdir(), 'lanewise-command-')));
afterAll(() => rmSync(project, { recursive: true }));
afterEach(() => void vi.unstubAllEnvs());

function place(path: string) {
  mkdirSync(dirname(join(project, path)), { recursive: true });
  return join(project, path);
}

const write = (path: string, text: string | Buffer) => writeFileSync(place(path), text);
symlinkSync(PACKAGE, place('node_modules/lanewise'));
write('package.json', '{ "type": "module" }');

function lanewise(args: string[], { env = {}, node = process.execPath } = {}) {
  // The test runner's NODE_PATH would show the workspace's tsx to every project.
  const options = {
    cwd: project,
    env: { ...process.env, NODE_PATH: '', ...env },
    encoding: 'utf8',
    timeout: 200_000,
  } as const;
  const { status, stdout, stderr } = spawnSync(node, [BIN, ...args], options);
  return { status, stdout, stderr };
}

/** In this process, which is quicker. */
async function json(...args: string[]) {
  const { exitCode, stdout, stderr } = await runCommandLine(['--json', ...args]);
  expect(stderr).toBe('');
  return { exitCode, data: JSON.parse(stdout) };
}

const failure = (exitCode: number, code: string, message: RegExp) => ({
  exitCode,
  data: { error: { code, message: expect.stringMatching(message) } },
});

describe('the command line', () => {
  test.each([
    [[], /devices[^]*emit[^]*demo[^]*cache[^]*--json/],
    [['--help'], /^Usage: lanewise COMMAND/],
    [['devices', '-h'], /^Usage: lanewise devices/],
    [['emit', 'missing.js', '--help'], /--target[^]*--kernel/],
    [['--help', 'demo'], /--output[^]*--backend[^]*--engine/],
    [['cache', 'clear', '--help'], /LANEWISE_CACHE_MAX_MIB/],
  ])('%j prints help', async (args, text) => {
    expect(await runCommandLine(args)).toEqual({
      stdout: expect.stringMatching(text),
      stderr: '',
      exitCode: 0,
    });
  });

  test('--version is that of the package', async () => {
    const { version } = JSON.parse(readFileSync(join(PACKAGE, 'package.json'), 'utf8'));
    expect(await json('--version')).toEqual({ exitCode: 0, data: { version } });
  });

  test.each([
    [[], /Name a command/],
    [['constructor'], /no command "constructor".*devices, emit/],
    [['--verbose'], /--verbose/],
    [['devices', 'metal'], /"metal".*cuda, webgpu/],
    [['devices', '--target', 'c'], /--target/],
    [['emit'], /Name a file/],
    [['emit', 'a.js', 'b.js'], /"b.js" is one argument too many/],
    [['emit', 'a.js', '--target'], /--target/],
    [['emit', 'a.js', '--target', 'glsl'], /"glsl".*ir, asm, c, wgsl, cuda/],
    [['demo', '--engine', 'check'], /native, wasm/],
    [['demo', '--backend', 'cuda', '--engine', 'wasm'], /Only --backend cpu/],
    [['cache', 'purge'], /size, clear/],
  ])('%j is a wrong command line', async (args, message) => {
    expect(await json(...args)).toEqual(failure(2, 'usage', message));
  });

  test('without --json, an error goes to standard error', () => {
    expect(lanewise(['nothing'])).toEqual({
      status: 2,
      stdout: '',
      stderr: expect.stringMatching(/^lanewise: .*\nSee lanewise --help.\n$/),
    });
  });

  test('a result that cannot be written is a failure', () => {
    write('read-only', '');
    const file = openSync(place('read-only'), 'r');
    const { status, stderr } = spawnSync(process.execPath, [BIN, '--help'], {
      stdio: ['ignore', file, 'pipe'],
      encoding: 'utf8',
    });
    closeSync(file);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/^lanewise: Cannot write the result: .*\n$/)]);
  });
});

describe('devices', () => {
  test('lists every backend, and marks one default', async () => {
    const { exitCode, data } = await json('devices');
    expect(exitCode).toBe(0);
    expect(new Set(data.map(({ backend, engine }) => engine ?? backend))).toEqual(
      new Set(['cuda', 'webgpu', 'native', 'wasm', 'check', 'dummy']),
    );
    expect(data.filter((entry) => entry.default)).toEqual([data.find(({ available }) => available)]);
  });

  test('says how to get what is missing, and fails only if that was asked for', () => {
    const env = { NODE_OPTIONS: '--no-addons' };
    const { status, stdout } = lanewise(['devices', 'cpu'], { env });
    expect(status).toBe(0);
    expect(stdout).toMatch(
      /^cpu native +Not available.*addon.*did not load.*'wasm' needs no addon.*\ncpu wasm +.*lanes/,
    );
    expect(lanewise(['devices', 'native'], { env })).toMatchObject({
      status: 1,
      stdout: `${stdout.split('\n')[0]}\n`,
    });
  });
});

describe('emit', () => {
  const NAMES = '{ f32, kernel, output }';
  const scale = (name: string, factor: string) =>
    `kernel({ name: '${name}', args: { x: output(f32) } }, ({ x }, { globalId }) => { x[globalId.x] *= ${factor}; })`;
  const module = (body: string) => `import ${NAMES} from 'lanewise';\n${body}`;
  const TYPED = `export const typed = ${scale('typed', '(3.25 as number)')};`;

  write(
    'two.js',
    module(`export const a = ${scale('first', '3.25')}, b = ${scale('second', '7.5')}, alias = a, n = 1;`),
  );

  test.each([
    ['ir', /kernel.*first/],
    ['c', /vector_size/],
    ['wgsl', /@compute/],
    ['cuda', /__global__/],
  ])('prints %s', async (target, mark) => {
    const { exitCode, data } = await json('emit', place('two.js'), '--target', target);
    expect([exitCode, data]).toMatchObject([
      0,
      [
        { export: 'a', name: 'first', target, code: expect.stringContaining('3.25') },
        { export: 'b', name: 'second', target, code: expect.stringContaining('7.5') },
      ],
    ]);
    expect(data[0].code).toMatch(mark);
  });

  test('prints assembly, for the instruction set that is named', async () => {
    const assembly = async (...args: string[]) =>
      (await json('emit', place('two.js'), '-k', 'a', ...args)).data;
    expect(await assembly('-t', 'asm')).toMatchObject([{ code: expect.stringMatching(/vmulps ymm/) }]);
    expect(await assembly('-t', 'asm', '-i', 'neon')).toMatchObject([
      { code: expect.stringMatching(/fmul v/) },
    ]);
    for (const args of [
      ['-t', 'asm', '-i', 'sse2'],
      ['--instruction-set', 'neon'],
    ])
      expect(await assembly(...args)).toMatchObject({ error: { code: 'usage' } });
  });

  test.each(['a', 'alias', 'first'])('--kernel %s chooses one', async (name) => {
    expect((await json('emit', place('two.js'), '-k', name)).data).toMatchObject([
      { name: 'first', target: 'ir' },
    ]);
  });

  test("a file's own output, arguments and timers do not get in the way", async () => {
    const noise = 'console.log(process.argv.slice(2)); setInterval(() => process.stdout.write("."), 1e5);';
    write(
      '-noisy #1.cjs',
      `const ${NAMES} = require('lanewise'); ${noise} module.exports = { a: ${scale('first', '3.25')} };`,
    );
    const [{ code }] = (await json('emit', place('two.js'), '-t', 'wgsl')).data;
    expect(lanewise(['emit', '-t', 'wgsl', '--', '-noisy #1.cjs'])).toEqual({
      status: 0,
      stdout: `${code.trimEnd()}\n`,
      stderr: '[]\n',
    });
  });

  test.each(['process.exit(0);', 'await new Promise(() => {});'])(
    'a file that does %s is no success',
    (text) => {
      write('ends.js', text);
      expect(lanewise(['emit', 'ends.js'])).toMatchObject({
        status: 1,
        stdout: '',
        stderr: expect.stringMatching(/ended before/),
      });
    },
  );

  write('none.js', 'export default null;');
  write('throws.js', 'throw "no";');
  write('free.js', module(`const factor = 2; export default ${scale('free', 'factor')};`));

  test.each([
    [['missing.js'], 'failed', /^Cannot load .*missing\.js.*ENOENT/],
    [['node_modules'], 'failed', /not a file/],
    [['throws.js'], 'failed', /^Cannot load .*: no$/],
    [['none.js'], 'failed', /exports no kernel\. Write export/],
    [['two.js', '--kernel', 'c'], 'failed', /no kernel "c"\. It has a, b\./],
    [['free.js'], 'invalid-kernel', /factor[^]*\^{6}[^]*free\.js/],
  ])('%j fails', async ([file, ...rest], code, message) => {
    expect(await json('emit', place(file!), ...rest)).toEqual(failure(1, code, message));
  });

  test.each(['module', 'commonjs'])(
    "reads TypeScript with the project's tsx, in a project of type %s",
    (type) => {
      write(`${type}/package.json`, JSON.stringify({ type }));
      write(`${type}/typed.ts`, module(TYPED));
      write(`${type}/index.ts`, "export { typed } from './typed.js';");
      symlinkSync(join(PACKAGE, '../../node_modules/tsx'), place(`${type}/node_modules/tsx`));
      expect(lanewise(['emit', `${type}/index.ts`])).toEqual({
        status: 0,
        stdout: expect.stringContaining('3.25'),
        stderr: '',
      });
    },
  );

  describeWith(node24, 'with no tsx', (node) => {
    test('Node reads TypeScript if it can, and otherwise the error says what to install', () => {
      write('typed.ts', module(TYPED));
      expect(lanewise(['emit', 'typed.ts'], { node })).toMatchObject({
        status: 0,
        stdout: expect.stringContaining('3.25'),
      });
      expect(
        lanewise(['emit', 'typed.ts'], { node, env: { NODE_OPTIONS: '--no-experimental-strip-types' } }),
      ).toMatchObject({
        status: 1,
        stderr: expect.stringContaining('npm install --save-dev tsx'),
      });
    });
  });
});

describe('demo', async () => {
  const [width, height] = [37, 9];
  const step = Uint8Array.from({ length: width * height }, (_, i) => (i % width < 20 ? 30 : 130));
  const photo = await sharp(step, { raw: { width, height, channels: 1 } })
    .png()
    .toBuffer();
  write('step.png', photo);
  write('text.jpg', 'not a picture');
  symlinkSync('step.png', place('link.png'));

  test('finds the step in a photograph, and writes edges.png', async () => {
    const { status, stdout } = lanewise(['demo', 'step.png', '--engine', 'native']);
    expect([status, stdout]).toEqual([
      0,
      expect.stringMatching(/^ {19}##\n[^]*\(native\)[^]*333 of 333\nWrote +edges\.png\n$/),
    ]);
    // Sobel's weights add up to 4, and the result is halved.
    const expected = Array.from(step, (_, i) => ([19, 20].includes(i % width) ? 200 : 0));
    expect([...(await sharp(place('edges.png')).greyscale().raw().toBuffer())]).toEqual(expected);
  });

  test.each([
    ['missing.jpg', 'out.png', failure(1, 'failed', /^Cannot read .*missing\.jpg/)],
    ['text.jpg', 'out.png', failure(1, 'failed', /^Cannot read .*text\.jpg/)],
    ['step.png', 'step.png/out.png', failure(1, 'failed', /^Cannot write/)],
    ['step.png', 'link.png', failure(2, 'usage', /the photograph itself/)],
  ])('%s to %s is refused, and changes no file', async (input, output, expected) => {
    expect(await json('demo', join(project, input), '-o', join(project, output), '--backend=cpu')).toEqual(
      expected,
    );
    expect([existsSync(place('out.png')), readFileSync(place('step.png')).equals(photo)]).toEqual([
      false,
      true,
    ]);
  });

  test('an engine that cannot start does not fall back', async () => {
    const arch = vi.spyOn(process, 'arch', 'get').mockReturnValue('mips');
    onTestFinished(() => arch.mockRestore());
    expect(await json('demo', '--engine', 'native')).toEqual(
      failure(1, 'backend-unavailable', /addon.*mips/),
    );
  });

  test('a wrong pixel is a failure', async () => {
    // This device reads zeros, which is wrong for the two columns at the step.
    vi.mocked(openDevice).mockResolvedValueOnce(await openDevice({ backend: 'dummy' }));
    expect(await json('demo', place('step.png'), '-o', place('wrong.png'))).toMatchObject({
      exitCode: 1,
      data: { agreeingPixels: (width - 2) * height },
    });
  });

  test('cache shows what the demo compiled, and clears only that', async () => {
    const directory = place('cache');
    vi.stubEnv('LANEWISE_CACHE_DIR', directory);
    vi.stubEnv('LANEWISE_CACHE_MAX_MIB', '5');
    await json('demo', place('step.png'), '-o', place('cached.png'), '--engine=native');
    const bytes = readdirSync(directory).reduce(
      (sum, name) => sum + readFileSync(join(directory, name)).length,
      0,
    );
    const entries = readdirSync(directory).filter((name) => name.endsWith('.entry')).length;
    write('cache/notes.txt', 'mine');
    expect(await json('cache')).toEqual({
      exitCode: 0,
      data: { directory, entries, bytes, maxBytes: 5 * 2 ** 20 },
    });
    expect((await runCommandLine(['cache', 'size'])).stdout).toMatch(
      /^Size +[\d.]+ KiB in [12] entr(y|ies)\nLimit +5 MiB$/m,
    );
    expect(await json('cache', 'clear')).toEqual({
      exitCode: 0,
      data: { directory, removed: { entries, bytes } },
    });
    expect(readdirSync(directory)).toEqual(['notes.txt']);
  });
});

test('a wrong setting of the cache is named', async () => {
  vi.stubEnv('LANEWISE_CACHE_DIR', place('package.json'));
  expect(await json('cache', 'clear')).toEqual(failure(1, 'failed', /^Cannot read the cache: ENOTDIR/));
  vi.stubEnv('LANEWISE_CACHE_MAX_MIB', '1GB');
  for (const args of [['cache'], ['demo', '--engine=native']]) {
    expect(await json(...args)).toEqual(failure(1, 'invalid-argument', /LANEWISE_CACHE_MAX_MIB/));
  }
});
