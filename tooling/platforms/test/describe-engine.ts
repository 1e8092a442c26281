import { availableParallelism } from 'node:os';
import type { ListedTest } from '@lanewise/suite-runner';
import { shareOf } from '@lanewise/suite-runner/share';
import { describeRun } from '@lanewise/suite-runner/vitest';
import { describe, expect, test } from 'vitest';
import { limitFor, resultOn, runOn, THIS_NODE, type Runtime } from '../src/runtime.js';
import type { Engine, SuiteResult, Task } from './programs/suite.js';

export interface Plan {
  readonly engine: Engine;
  readonly platform: string;
  /** The fraction of the conformance suite that runs by default. */
  readonly share: number;
  /** False where the runtime cannot stop a busy worker, so an endless kernel keeps its cores until the process ends. */
  readonly freesCores?: boolean;
}

/** Each process pays for loading and warming up again, so fewer tests than this are not split. */
const TESTS_FOR_A_PROCESS = 400;

export async function chooseTests(project: string, share: number): Promise<ListedTest[]> {
  return shareOf(await resultOn<ListedTest[]>(THIS_NODE, project, 'suite-in-process', 'list'), share);
}

async function runInParts(runtime: Runtime, project: string, engine: Engine, tests: readonly ListedTest[]) {
  const count = Math.min(availableParallelism(), Math.ceil(tests.length / TESTS_FOR_A_PROCESS));
  const runs = Array.from({ length: count }, (_, part) => {
    // Neighbours often share a launch, so they are dealt out in runs.
    const indices = tests.map(({ index }) => index).filter((index) => (index >> 5) % count === part);
    const task: Task = { engine, indices, slowness: runtime.slowness };
    return resultOn<SuiteResult>(runtime, project, 'suite-in-process', task);
  });
  // After one has failed, the others still use the project.
  await Promise.allSettled(runs);
  const parts = await Promise.all(runs);
  return { ...parts[0], outcomes: parts.flatMap(({ outcomes }) => outcomes) };
}

/** What an engine must do on each runtime. No compiler is in reach, so `native` can only run our own code. */
export async function describeEngine(runtime: Runtime, project: string, plan: Plan) {
  const { engine, platform, share, freesCores = true } = plan;
  const tests = await chooseTests(project, share);
  const timeout = limitFor(runtime);

  describe(engine, { timeout }, () => {
    describeRun('conformance', {
      tests,
      run: () => runInParts(runtime, project, engine, tests),
      // A note of `native` would tell of a C compiler, or of a proof that did not pass.
      expected: { platform, info: { engine, ...(engine === 'native' && { notes: [] }) } },
      timeout,
    });

    test(`dispose ${freesCores ? 'stops' : 'abandons'} an endless kernel, and a new device works`, async () => {
      const result = await resultOn(runtime, project, 'endless-kernel', { engine, freesCores });
      expect(result).toEqual({ before: 13, endless: 'disposed', after: 40 });
    });
  });
}

export function testDemo(runtime: Runtime, project: string) {
  test("the command's demo runs on native by default", { timeout: limitFor(runtime) }, async () => {
    const args = ['node_modules/lanewise/bin/lanewise.js', 'demo', '--backend=cpu', '--json'];
    expect(JSON.parse(await runOn(runtime, project, args))).toMatchObject({
      device: { engine: 'native' },
      agreeingPixels: 1536 * 1024,
    });
  });
}
