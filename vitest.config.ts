import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** With no times from an earlier run, vitest starts the longest texts first. These files are short and slow. */
const SLOW =
  /conformance|random-|fresh-clone|install|nvrtc|bundle\.|kernels\/test|playground\.test|devices\.test/;

class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number => (SLOW.test(moduleId) ? 0 : 1);
    return (await super.sort(files)).toSorted((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig({
  ssr: { resolve: { conditions: ['lanewise-source', 'node'] } },
  test: {
    include: ['{packages,apps,tooling}/*/{src,test}/**/*.test.ts'],
    globalSetup: ['tooling/scripts/temporary-cache.js', 'tooling/cuda-double/test/build-first.ts'],
    // The default leaves a core idle, which is half of a small machine.
    maxWorkers: '100%',
    sequence: { sequencer: SlowFirst },
    hookTimeout: 400_000,
    // Many tests run a C compiler, the slowest for 100 s on a busy machine.
    testTimeout: 400_000,
  },
});
