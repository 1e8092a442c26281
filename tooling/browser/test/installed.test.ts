/** The packed packages in a user's project, with no install scripts and nothing optional. */
import { execFile } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { entryPoints } from '@lanewise/checks/workspace';
import { CudaDouble } from '@lanewise/cuda-double';
import { chromium, node24, nvrtc } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { BUNDLERS } from '../src/bundlers.js';
import { launchChromium, visit } from '../src/chromium.js';
import { NODE_BUNDLERS } from '../src/node-bundlers.js';
import { ISOLATION, type Headers } from '../src/site.js';
import { installTarballs, packPackages, runIn } from '../src/user-project.js';
import { describeEachAlone } from './installed/each-alone.js';
import { describeManifests } from './installed/manifests.js';
import { describeReadme, testReadmeInBrowser } from './installed/readme.js';

const home = mkdtempSync(join(tmpdir(), 'lanewise project '));
const project = join(home, 'everything');
afterAll(() => rmSync(home, { recursive: true }));
const tarballs = await packPackages(home);
beforeAll(async () => {
  const files = [...tarballs].filter(([name]) => name !== '@lanewise/conformance').map(([, file]) => file);
  await installTarballs(project, files);
  cpSync(join(import.meta.dirname, 'programs/app'), project, { recursive: true });
});

describeManifests(project, tarballs);
describeEachAlone(home, tarballs);
describeReadme(project);

const works = (engine: string, more = {}) => ({ engine, isRight: true, ...more });
const noting = (pattern: RegExp) => ({ notes: expect.stringMatching(pattern) });
const unavailable = (pattern: RegExp, more = {}) => ({
  error: {
    name: 'LanewiseError',
    code: 'backend-unavailable',
    message: expect.stringMatching(pattern),
    ...more,
  },
});
const emitted = [true, true, true, true];

describe('in Node', () => {
  const CHOICES = {
    cpu: { backend: 'cpu' },
    wasm: { engine: 'wasm', threads: 2 },
    native: { engine: 'native' },
    webgpu: { backend: 'webgpu' },
    cuda: { backend: 'cuda', driver: 'no-such-driver' },
  };

  async function run({
    node = process.execPath,
    script = 'script.js',
    env = {},
    choices = CHOICES as object,
  }) {
    const { stdout, stderr } = await promisify(execFile)(node, [script, JSON.stringify(choices)], {
      cwd: project,
      // The test runner's NODE_PATH leads to the checkout's own packages.
      env: { ...process.env, NODE_PATH: '', ...env },
      timeout: 60_000,
    });
    expect(stderr).toBe('');
    return JSON.parse(stdout.slice('result '.length));
  }

  const everything = {
    cpu: works('native'),
    wasm: works('wasm', { computeUnits: 2 }),
    webgpu: unavailable(/npm install webgpu/, { hasCause: true }),
    cuda: unavailable(/no-such-driver/),
    emitted,
  };

  test('the install holds only our packages, and none has a script to run', () => {
    const { packages } = JSON.parse(readFileSync(join(project, 'package-lock.json'), 'utf8'));
    expect(Object.keys(packages).filter((path) => packages[path].hasInstallScript)).toEqual([]);
    expect(existsSync(join(project, 'node_modules/webgpu'))).toBe(false);
    expect(readdirSync(join(project, 'node_modules')).filter((name) => /^\w/.test(name))).toEqual([
      'lanewise',
    ]);
  });

  test('the CPU works, and a missing backend is an error with its cause', async () => {
    expect(await run({})).toMatchObject(everything);
  });

  describeWith(node24, 'on Node 24', (node) => {
    test('the same addon loads', async () => expect(await run({ node })).toMatchObject(everything));
  });

  test('with nothing on PATH the CPU is native', async () => {
    expect(await run({ env: { PATH: project, CC: '' } })).toMatchObject(everything);
  });

  test('the command is linked, and its demo needs no other package and no compiler', async () => {
    const lanewise = [process.execPath, 'node_modules/.bin/lanewise'] as const;
    expect(
      JSON.parse(
        await runIn(project, [...lanewise, 'demo', '--json', '--backend=cpu'], { PATH: project, CC: '' }),
      ),
    ).toMatchObject({
      device: { engine: 'native' },
      agreeingPixels: 1536 * 1024,
    });
    await expect(runIn(project, [...lanewise, 'demo', 'photo.jpg'])).rejects.toThrow('npm install sharp');
  });

  test('with no addon for this platform the CPU still works', async () => {
    for (const name of ['backend-cpu', 'backend-cuda-native']) {
      const prebuilds = join(project, 'node_modules/@lanewise', name, 'prebuilds');
      renameSync(prebuilds, `${prebuilds}-hidden`);
      onTestFinished(() => renameSync(`${prebuilds}-hidden`, prebuilds));
    }
    expect(await run({})).toMatchObject({
      cpu: works('wasm', noting(/addon/)),
      native: unavailable(/addon/),
      cuda: unavailable(/addon/),
    });
  });

  describe.each(Object.entries(NODE_BUNDLERS))('bundled by %s', (name, bundle) => {
    describe.each(['mjs', 'cjs'])('as .%s', (extension) => {
      const folder = `${name}-${extension}`;
      const script = join(folder, `bundle.${extension}`);
      beforeAll(() => bundle(join(project, 'script.js'), join(project, script)));

      test('it finds the addons in the project', async () => {
        expect(await run({ script })).toMatchObject(everything);
      });

      test('away from the project it has wasm, and says why', async () => {
        cpSync(join(project, folder), join(home, folder), { recursive: true });
        expect(await run({ script: join(home, script) })).toMatchObject({
          cpu: works('wasm', noting(/addon/)),
          cuda: unavailable(/addon/),
        });
      });

      describeWith(nvrtc, 'with a GPU', ({ include }) => {
        test('the test of known answers survives, and passes', async () => {
          using double = await CudaDouble.create(include);
          const result = await run({ script, env: double.environment, choices: { best: {} } });
          expect(result).toMatchObject({ best: works('cuda') });
        });
      });
    });
  });
});

test.each([
  ['nodenext', 'es2023'],
  ['preserve', 'es2023,dom'],
])('its types need no other package, for module %s and lib %s', async (module, lib) => {
  const others = entryPoints().filter(({ specifier }) => specifier !== '@lanewise/conformance');
  const program = `import { openDevice } from 'lanewise';
    ${others.map(({ specifier }, index) => `export * as entry${index} from '${specifier}';`).join('\n')}
    export const name: string = (await openDevice({ backend: 'cuda', index: 1 })).info.name;
    // @ts-expect-error
    await openDevice({ nvrtc: 1 });`;
  writeFileSync(join(project, 'typed.ts'), program);
  const tsc = join(import.meta.dirname, '../../../node_modules/.bin/tsc');
  const args = ['--noEmit', '--strict', '--module', module, '--lib', lib, 'typed.ts'];
  const { stdout } = await promisify(execFile)(tsc, args, { cwd: project }).catch((error) => error);
  expect(stdout).toBe('');
});

describeWith(chromium, 'in Chromium', (path) => {
  let browser: Browser;
  beforeAll(async () => void (browser = await launchChromium(path)));
  afterAll(() => browser?.close());

  testReadmeInBrowser(project, () => browser);

  const policy = (rules: string) => ({
    ...ISOLATION,
    'Content-Security-Policy': `default-src 'none'; ${rules}`,
  });
  const SCRIPTS = "script-src 'self' 'wasm-unsafe-eval'";
  const threaded = works('wasm', { computeUnits: 2 });
  const alone = (reason: RegExp) => works('wasm', { computeUnits: 1, ...noting(reason) });

  describe.each(Object.entries(BUNDLERS))('built by %s', (name, bundle) => {
    const folder = join(project, name);
    let warnings: string[];
    beforeAll(async () => void (warnings = await bundle(project, folder)));

    const open = (headers: Headers, others = {}) =>
      visit(browser, { folder, headers, input: { cpu: { threads: 2 }, ...others } });

    test('the build warns of nothing, and holds no Node code', () => {
      expect(warnings).toEqual([]);
      const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((file) =>
        file.endsWith('.js'),
      );
      expect(
        files.filter((file) => /["'`]node:|\.node["'`]/.test(readFileSync(join(folder, file), 'utf8'))),
      ).toEqual([]);
    });

    test('an isolated page has threads, and WebGPU when it asks', async () => {
      const others = {
        best: {},
        webgpu: { backend: 'webgpu' },
        native: { engine: 'native' },
        cuda: { backend: 'cuda' },
      };
      const result = await open(ISOLATION, others);
      expect(result).toMatchObject({
        cpu: threaded,
        webgpu: works('webgpu'),
        native: unavailable(/needs Node/),
        cuda: unavailable(/needs Node/),
        // The browser is given a software adapter, which is no default.
        best: works('wasm'),
        available: ['wasm', 'webgpu', 'check', 'dummy'],
        emitted,
      });
    });

    test('an adapter that poses as a GPU passes the test of known answers, and is the default', async () => {
      const result = await visit(browser, {
        folder,
        headers: ISOLATION,
        input: { posesAsGpu: true, best: {} },
      });
      expect(result).toMatchObject({
        best: works('webgpu'),
        available: ['webgpu', 'wasm', 'check', 'dummy'],
      });
    });

    test('a page that is not isolated has one worker, and says why', async () => {
      expect(await open({})).toMatchObject({ cpu: alone(/cross-origin isolated/) });
    });

    test("under a policy that allows only the site's own workers", async () => {
      // esbuild emits no file for a worker.
      const cpu = name === 'esbuild' ? alone(/Content Security Policy/) : threaded;
      expect(await open(policy(SCRIPTS))).toMatchObject({ cpu });
    });

    test('a policy that allows blob: workers has threads', async () => {
      expect(await open(policy(`${SCRIPTS}; worker-src blob:`))).toMatchObject({ cpu: threaded });
    });

    test('a policy that forbids workers has one thread, and says why', async () => {
      expect(await open(policy(`${SCRIPTS}; worker-src 'none'`))).toMatchObject({
        cpu: alone(/Content Security Policy/),
      });
    });

    test('a policy that forbids WebAssembly leaves WebGPU and a stated reason', async () => {
      expect(
        await open(policy("script-src 'self'"), { best: {}, webgpu: { backend: 'webgpu' } }),
      ).toMatchObject({
        cpu: unavailable(/wasm-unsafe-eval/),
        best: unavailable(/software[^]*wasm-unsafe-eval/),
        webgpu: works('webgpu'),
      });
    });
  });
});
