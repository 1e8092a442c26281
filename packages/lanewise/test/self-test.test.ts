/** The test of known answers, on the real generated code: WGSL on lavapipe and CUDA C++ on the double. */
import { execFile } from 'node:child_process';
import { appendFileSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { CudaDouble } from '@lanewise/cuda-double';
import { lavapipe, nvrtc } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';
import { build } from 'esbuild';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { installCopy } from './installed-copy.js';
import type { Pose, Request } from './programs/default-device.js';

const project = mkdtempSync(join(tmpdir(), 'lanewise-self-test-'));
const program = join(project, 'program.mjs');
const ourCode = join(project, 'node_modules/lanewise/dist');
let cache: string;

beforeAll(async () => {
  await installCopy(project);
  await build({ entryPoints: [join(import.meta.dirname, 'programs/default-device.ts')], outfile: program });
});
beforeEach(() => void (cache = mkdtempSync(join(project, 'cache-'))));
afterAll(() => rmSync(project, { recursive: true }));

async function start(request: Request, env: object) {
  const { stdout, stderr } = await promisify(execFile)(process.execPath, [program, JSON.stringify(request)], {
    env: { ...process.env, LANEWISE_CACHE_DIR: cache, ...env },
  });
  expect(stderr).not.toMatch(/lanewise|error/i);
  return JSON.parse(stdout);
}

const tested = (backend: string) => ({ backend, wasTested: true });
const trusted = (backend: string) => ({ backend, wasTested: false });
const onCpu = (why: string) => ({ ...tested('cpu'), notes: expect.stringMatching(why) });
const wrongIn = (area: string) => onCpu(`wrong answers for ${area} `);

function withoutTestCode(): void {
  const file = join(ourCode, 'self-test/run.js');
  renameSync(file, `${file}.hidden`);
  onTestFinished(() => renameSync(`${file}.hidden`, file));
}

describeWith(lavapipe, 'WebGPU as the default', (vulkan) => {
  const fromBackend = createRequire(join(import.meta.dirname, '../../backend-webgpu/package.json'));
  const dawn = pathToFileURL(fromBackend.resolve('webgpu')).href;
  const open = (pose: Partial<Pose> = {}, more: Request = {}) =>
    start({ pose: { dawn, ...pose }, ...more }, { ...vulkan, CUDA_VISIBLE_DEVICES: '' });
  const NO_BARRIERS = ['workgroupBarrier\\(\\);', ''] as const;

  test.each([
    ['integers', 'countLeadingZeros', 'countTrailingZeros'],
    ['wide whole numbers', '>> 16u', '>> 17u'],
    ['floats', 'sqrt\\((\\w+)\\)', '(sqrt($1) * 1.001)'],
    ['bytes', '& 3i(?=;\\s+let \\w+ = \\w+ << 3u)', '& 1i'],
    ['barriers', 'workgroupBarrier\\(\\);(?=\\s+let \\w+ = 127i)', ''],
    ['atomics', 'atomicMax', 'atomicExchange'],
    ['subgroups', 'subgroupShuffle\\(value,', '$& 1u +'],
    ['command buffers', '(?<=^// gate[^]*) != 0i', ' == 0i'],
  ])('a miscompile of %s moves on to the CPU', async (area, ...miscompile) => {
    expect(await open({ miscompile })).toMatchObject(wrongIn(area));
  });

  test('so does a shader that is refused, or a device that is lost', async () => {
    expect(await open({ miscompile: ['fn main', 'fn 1'] })).toMatchObject(onCpu('did not compile'));
    expect(await open({ isLost: true })).toMatchObject(onCpu('stopped with an error.*lost'));
  });

  test('an adapter with no subgroups passes', async () => {
    expect(await open({ lacksSubgroups: true })).toMatchObject(tested('webgpu'));
  });

  test("the user's limits do not reach the test, and the test leaves no trace", async () => {
    const options = { memoryLimit: 256, maxQueued: 1, maxBatch: 1 };
    const first = await open({}, { options });
    expect(first).toEqual({ ...(await open({}, { options })), ...tested('webgpu') });
  });

  test("a pass is remembered, and a later start does not load the test's code", async () => {
    expect(await open()).toMatchObject(tested('webgpu'));
    withoutTestCode();
    expect(await open()).toMatchObject(trusted('webgpu'));
    expect(await open({ adapter: { device: 'A2' } })).toMatchObject(onCpu('run.js'));
  });

  test('another driver, or another build of Lanewise, is tested again', async () => {
    await open();
    expect(await open({ adapter: { description: 'Acme driver 1.1' } })).toMatchObject(tested('webgpu'));
    appendFileSync(join(ourCode, 'host/passes.js'), '\n');
    expect(await open()).toMatchObject(tested('webgpu'));
  });

  test('a driver that hides its version is tested each time', async () => {
    await open({ adapter: { description: '' } });
    expect(await open({ adapter: { description: '' } })).toMatchObject(tested('webgpu'));
  });

  test('a failure is not remembered', async () => {
    await open({ miscompile: NO_BARRIERS });
    expect(await open({ miscompile: NO_BARRIERS })).toMatchObject(tested('cpu'));
    expect(await open()).toMatchObject(tested('webgpu'));
  });

  test('a cache that cannot be written costs only time', async () => {
    cache = join(program, 'under-a-file');
    expect(await open()).toMatchObject(tested('webgpu'));
    expect(await open({ miscompile: NO_BARRIERS })).toMatchObject(tested('cpu'));
  });

  test('a backend that is named is not tested', async () => {
    const named = await open({ miscompile: NO_BARRIERS }, { options: { backend: 'webgpu' } });
    expect(named).toMatchObject(trusted('webgpu'));
  });

  test('listDevices puts a GPU that failed after the CPU, and says why', async () => {
    const { listed } = await open({ miscompile: NO_BARRIERS }, { lists: true });
    expect(listed.filter(({ available }: { available: boolean }) => available).slice(0, 3)).toMatchObject([
      { engine: 'native', default: true },
      { engine: 'wasm', default: false },
      { backend: 'webgpu', default: false, info: { notes: [expect.stringContaining('barriers')] } },
    ]);
  });
});

describeWith(nvrtc, 'CUDA as the default', ({ include }) => {
  let double: CudaDouble;
  beforeEach(async () => {
    double = await CudaDouble.create(include);
    return () => double[Symbol.dispose]();
  });

  /** The double builds each module with `$CXX`, whose second argument is the source. */
  function miscompiler(edit: string): string {
    const script = join(cache, 'miscompile.sh');
    const ours = '/^\\/\\/ \\(Kernel self-test\\|The driver binds\\)/,$';
    writeFileSync(script, `sed -i '${ours} ${edit}' "$2" && exec c++ "$@"`);
    return `sh ${script}`;
  }

  test.each([
    ['integers', 's/__clz(/__popc(/'],
    ['wide whole numbers', 's/const double v/const float v/'],
    ['floats', 's/sqrtf(/1.001f * sqrtf(/'],
    ['bytes', 's/(unsigned char)/(bool)/'],
    ['barriers', 's/__syncthreads();//'],
    ['atomics', 's/atomicMax(/atomicMin(/'],
    ['subgroups', 's/__shfl_sync(warp_lanes, \\(v[0-9]*\\), /&1 ^ /'],
    ['command buffers', 's/picked == /picked != /'],
  ])('a miscompile of %s moves on to the CPU', async (area, edit) => {
    expect(await start({}, { ...double.environment, CXX: miscompiler(edit) })).toMatchObject(wrongIn(area));
  });

  test('so does a GPU that is lost', async () => {
    double.failNext('kernel', 700);
    expect(await start({}, double.environment)).toMatchObject(onCpu('CUDA_ERROR_ILLEGAL_ADDRESS'));
  });

  test("a pass holds until the driver's library changes", async () => {
    const first = await start({}, double.environment);
    expect(first).toMatchObject(tested('cuda'));
    expect(await start({}, double.environment)).toEqual({ ...first, wasTested: false });
    appendFileSync(double.options.driver, '\0');
    expect(await start({}, double.environment)).toMatchObject(tested('cuda'));
    expect(double.violations()).toEqual([]);
  });
});
