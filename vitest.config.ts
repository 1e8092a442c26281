import { defineConfig } from 'vitest/config';

export default defineConfig({
  ssr: { resolve: { conditions: ['lanewise-source', 'node'] } },
  test: {
    include: ['{packages,apps,tooling}/*/{src,test}/**/*.test.ts'],
    globalSetup: 'tooling/scripts/temporary-cache.js',
    // The default leaves a core idle, which is half of a small machine.
    maxWorkers: '100%',
    hookTimeout: 120_000,
    // Many tests run a C compiler.
    testTimeout: 120_000,
  },
});
