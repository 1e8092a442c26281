/** Which code the engine starts with, on processors that this one poses as, and with generators that are broken. */
import { execFile } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { i32, kernel, output } from '@lanewise/core';
import { forEachStatement, type KernelIR, type Statement } from '@lanewise/core/compiler';
import { createDevice } from '@lanewise/runtime';
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { bundleChild } from '../../scripts/worker-text.js';
import { generateCode, type CodeOptions, type KernelCode } from '../code/generate.js';
import { cpuBackend } from '../cpu-backend.js';
import { LANES_OF_SET } from '../instruction-sets.js';
import type { CpuOptions } from '../options.js';
import { loadAddon, type Addon } from './addon.js';
import { CHILD_TEXT } from './proof/child-text.js';

vi.mock('node:child_process', { spy: true });
vi.mock('../code/generate.js', { spy: true });
vi.mock('./addon.js', { spy: true });

const addon = loadAddon();
const real = vi.mocked(generateCode);
const { generateCode: generateRightly } = await vi.importActual<{ generateCode: typeof generateCode }>(
  '../code/generate.js',
);
const isX86 = process.arch === 'x64';
const INVALID = [0xff, 0xff, 0xff, 0xff];
const JUMP_TO_ITSELF = isX86 ? [0xeb, 0xfe] : [0, 0, 0, 0x14];
const RETURN_ONE = isX86 ? [0xb8, 1, 0, 0, 0, 0xc3] : [0x20, 0, 0x80, 0x52, 0xc0, 3, 0x5f, 0xd6];

let folder: string;

/** An addon of its own forgets every verdict, as a new process does. */
function startAfresh(pose: Partial<Addon> = {}) {
  vi.mocked(loadAddon).mockReturnValue({ ...addon, ...pose });
  vi.mocked(execFile).mockClear();
}

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'lanewise-start-'));
  vi.stubEnv('LANEWISE_CACHE_DIR', join(folder, 'cache'));
  real.mockClear().mockImplementation(generateRightly);
  startAfresh();
});
afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(folder, { recursive: true });
});

const children = () => vi.mocked(execFile).mock.calls.length;

function replaceCode(change: (code: KernelCode, options: CodeOptions) => Partial<KernelCode>) {
  real.mockImplementation(function* (ir, options) {
    const code = yield* generateRightly(ir, { ...options, ...usable(options) });
    return { ...code, ...change(code, options) };
  });
}

/** What this processor can run of what was asked for. */
function usable({ lanes }: CodeOptions) {
  const instructionSet = isX86 ? 'avx2' : 'neon';
  return {
    instructionSet,
    lanes: lanes > LANES_OF_SET[instructionSet] ? LANES_OF_SET[instructionSet] : lanes,
  } as const;
}

function miscompile(isTarget: (statement: Statement) => boolean, change: object) {
  real.mockImplementation((ir, options) => {
    const wrong: KernelIR = structuredClone(ir);
    forEachStatement(wrong.body.statements, (one) => {
      if (isTarget(one)) Object.assign(one, change);
    });
    return generateRightly(wrong, options);
  });
}

function runAs(name: string) {
  const { execPath } = process;
  process.execPath = join(folder, name);
  onTestFinished(() => void (process.execPath = execPath));
  return execPath;
}

/** Starts an engine, and sees that it runs a kernel. */
async function open(options: CpuOptions = {}) {
  await using device = createDevice(await cpuBackend({ threads: 1, ...options }));
  const squares = kernel({ args: { out: output(i32) } }, ({ out }, { globalId: { x } }) => {
    out[x] = x * x;
  });
  const out = device.alloc(i32, 4);
  device.launch(squares, { out }, { threads: [4] });
  expect([...(await out.read())]).toEqual([0, 1, 4, 9]);
  return { engine: device.info.engine, lanes: device.info.vectorLanes, notes: device.info.notes.join('\n') };
}

const refusal = (reason: RegExp) => ({ code: 'backend-unavailable', message: expect.stringMatching(reason) });

async function expectFallback(reason: RegExp) {
  expect(await open()).toMatchObject({ engine: 'wasm', notes: expect.stringMatching(reason) });
  await expect(open({ engine: 'native' })).rejects.toMatchObject(refusal(reason));
}

test("the child's text is that of its source. If not, run `npm run worker-text` in this package", () => {
  expect(CHILD_TEXT).toBe(bundleChild());
});

describe.skipIf(!addon.instructionSet)('the proof', () => {
  test('runs once for all the devices of a process, and a later process remembers it', async () => {
    vi.stubEnv('PATH', '');
    vi.stubEnv('CC', 'no-such-compiler');
    const passed = { engine: 'native', notes: expect.not.stringMatching(/machine code|compiler/) };
    expect(await Promise.all([open(), open()])).toMatchObject([passed, passed]);
    expect(children()).toBe(1);
    startAfresh();
    expect(await open()).toMatchObject(passed);
    expect(children()).toBe(0);
  });

  test('runs in each process where nothing can be remembered', async () => {
    writeFileSync(join(folder, 'cache'), 'a file');
    for (let process = 0; process < 2; process++) {
      startAfresh();
      expect([(await open()).engine, (await open()).engine, children()]).toEqual(['native', 'native', 1]);
    }
  });

  test.each([
    ['crashes', INVALID, /the process that ran it (was ended by SIG|exited with code [1-9])/],
    ['never ends', JUMP_TO_ITSELF, /did not end in 5 s/],
    ['returns the wrong value', RETURN_ONE, /reported a failure/],
  ])('code that %s leaves the process alive, on wasm', async (_, bytes, reason) => {
    replaceCode(() => ({ bytes: Uint8Array.from(bytes) }));
    await expectFallback(reason);
    expect(children()).toBe(1);
  });

  test.each<[string, (statement: Statement) => boolean, object]>([
    ['integers', (one) => one.kind === 'op' && one.op === 'shr', { op: 'shrU' }],
    ['floats', (one) => one.kind === 'op' && one.op === 'floor', { op: 'ceil' }],
    ['doubles', (one) => one.kind === 'op' && one.op === 'mul' && one.result.type === 'f64', { op: 'add' }],
    ['atomics', (one) => one.kind === 'atomic', { op: 'or' }],
  ])('a miscompile of %s is found, and not remembered', async (area, isTarget, change) => {
    miscompile(isTarget, change);
    await expectFallback(new RegExp(`wrong answers for ${area} `));
    real.mockImplementation(generateRightly);
    startAfresh();
    expect([(await open()).engine, children()]).toEqual(['native', 1]);
  });

  test('a generator that throws is a failure too', async () => {
    replaceCode(() => {
      throw new TypeError('out of registers');
    });
    await expectFallback(/could not be generated \(out of registers\)/);
  });

  test('a process that may not load code uses wasm, whatever an earlier one saw', async () => {
    await open();
    class Machine extends addon.Machine {
      override loadCode(): never {
        throw new Error('Permission denied');
      }
    }
    startAfresh({ Machine });
    await expectFallback(/cannot load generated code: Permission denied/);
  });

  test("nothing of the user's runs in the child", async () => {
    const [script, mark] = [join(folder, 'preload.cjs'), join(folder, 'ran')];
    writeFileSync(script, `require('node:fs').writeFileSync(${JSON.stringify(mark)}, '')`);
    vi.stubEnv('NODE_OPTIONS', `--require ${JSON.stringify(script)}`);
    expect([(await open()).engine, children(), existsSync(mark)]).toEqual(['native', 1, false]);
  });

  test('an executable that may hold the program is never started, and only a named engine goes untested', async () => {
    symlinkSync(runAs('my-app'), process.execPath);
    const reason = /has not been tested here.*my-app may have the program built in/;
    expect(await open()).toMatchObject({ engine: 'wasm', notes: expect.stringMatching(reason) });
    expect(await open({ engine: 'native' })).toMatchObject({
      engine: 'native',
      notes: expect.stringMatching(reason),
    });
    expect(children()).toBe(0);
  });

  test.each([
    ['1', 1],
    [undefined, 0],
  ])('with ELECTRON_RUN_AS_NODE=%s, a packaged Electron starts %i child', async (setting, count) => {
    symlinkSync(runAs('My App'), process.execPath);
    const versions = vi
      .spyOn(process, 'versions', 'get')
      .mockReturnValue({ ...process.versions, electron: '1' });
    onTestFinished(() => versions.mockRestore());
    vi.stubEnv('ELECTRON_RUN_AS_NODE', setting);
    expect([(await open()).engine, children()]).toEqual([count ? 'native' : 'wasm', count]);
  });

  test('a child that could not be started is tried again', async () => {
    const node = runAs('node');
    expect(await open()).toMatchObject({ engine: 'wasm', notes: expect.stringMatching(/ENOENT/) });
    process.execPath = node;
    expect((await open()).engine).toBe('native');
  });
});

describe.skipIf(!addon.instructionSet || !isX86)('with AVX-512', () => {
  const setsUsed = () => [...new Set(real.mock.calls.map(([, { instructionSet }]) => instructionSet))];
  beforeEach(() => startAfresh({ instructionSet: 'avx512', vectorLanes: 16 }));

  test.each([
    [undefined, 'avx512'],
    [16, 'avx512'],
    [8, 'avx2'],
    [4, 'avx2'],
  ] as const)('lanes: %s uses %s', async (lanes, set) => {
    replaceCode(() => ({}));
    expect(await open({ lanes })).toMatchObject({ engine: 'native', lanes: lanes ?? 16 });
    expect(setsUsed()).toEqual([set]);
  });

  test('that fails its proof, AVX2 runs, unless 16 lanes were asked for', async () => {
    replaceCode((_, { instructionSet }) =>
      instructionSet === 'avx512' ? { bytes: Uint8Array.from(INVALID) } : {},
    );
    expect(await open()).toEqual({
      engine: 'native',
      lanes: 8,
      notes: expect.stringMatching(/avx512 failed/),
    });
    await expect(open({ lanes: 16 })).rejects.toMatchObject(refusal(/avx512 failed/));
  });
});

describe('a C compiler builds the kernels', () => {
  test.each<[string, Partial<Addon>, CpuOptions, RegExp]>([
    ['if it is asked for', {}, { compiler: 'cc' }, /^((?!builds the kernels).)*$/s],
    ['on another processor', { instructionSet: undefined, vectorLanes: 4 }, {}, /Without AVX2.*builds the/],
    ['for wider vectors', { instructionSet: 'neon', vectorLanes: 4 }, { lanes: 8 }, /wider.*builds the/],
  ])('%s', async (_, pose, options, notes) => {
    startAfresh(pose);
    expect(await open(options)).toMatchObject({ engine: 'native', notes: expect.stringMatching(notes) });
    expect(real).not.toHaveBeenCalled();
  });

  test('and another processor that has none uses wasm', async () => {
    startAfresh({ instructionSet: undefined, vectorLanes: 4 });
    vi.stubEnv('CC', 'no-such-compiler');
    await expectFallback(/Without AVX2 or NEON .*"no-such-compiler" is not on PATH/);
  });

  test('as does one whose compiler does not work', async () => {
    startAfresh({ instructionSet: undefined, vectorLanes: 4 });
    vi.stubEnv('CC', 'false');
    expect(await open()).toMatchObject({
      engine: 'wasm',
      notes: expect.stringMatching(/exited with code 1/),
    });
  });
});

test.skipIf(!addon.instructionSet).each([
  [2 ** 15, true],
  [2 ** 15 + 64, false],
])('may a kernel with a frame of %i bytes run on the JavaScript thread? %s', async (stackBytes, may) => {
  let ranHere = false;
  class Machine extends addon.Machine {
    override runHere(encoded: Uint32Array, words: number) {
      ranHere = true;
      return super.runHere!(encoded, words);
    }
  }
  startAfresh({ Machine });
  replaceCode(() => ({ stackBytes }));
  await using device = createDevice(await cpuBackend());
  const one = kernel({ args: { out: output(i32) } }, ({ out }) => void (out[0] = 1));
  const out = device.alloc(i32, 1);
  await device.prepare(one);
  await device.sync();
  ranHere = false;
  device.launch(one, { out }, { threads: [1] });
  await device.sync();
  expect([ranHere, ...(await out.read())]).toEqual([may, 1]);
});
