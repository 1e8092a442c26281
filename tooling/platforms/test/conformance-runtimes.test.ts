import { bun, deno } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';
import { expect, test } from 'vitest';
import { createPackedProject } from '../src/project.js';
import { resultOn, type Runtime } from '../src/runtime.js';
import { describeEngine, testDemo } from './describe-engine.js';

const project = await createPackedProject();
const platform = `${process.platform}-${process.arch}`;

async function describeRuntime(runtime: Runtime) {
  const plan = { platform, share: 0.05 };
  // Neither runtime can stop a worker that is inside WebAssembly.
  await describeEngine(runtime, project, { ...plan, engine: 'wasm', freesCores: false });
  await describeEngine(runtime, project, { ...plan, engine: 'native' });
  test.each(['wasm', 'native'])('disposed devices of %s give back their threads', async (engine) => {
    // The runtime's own pools may grow a little. A leak would leave 12.
    const allowed = 6;
    expect(await resultOn(runtime, project, 'threads-left', { engine, allowed })).toBeLessThanOrEqual(
      allowed,
    );
  });
  testDemo(runtime, project);
}

describeWith(bun, 'on Bun', (path) =>
  describeRuntime({ command: [path, '--no-install'], env: { DO_NOT_TRACK: '1' } }),
);

describeWith(deno, 'on Deno', (path) =>
  describeRuntime({
    command: [path, 'run', '--allow-all', '--node-modules-dir=manual'],
    env: { DENO_NO_UPDATE_CHECK: '1' },
  }),
);
