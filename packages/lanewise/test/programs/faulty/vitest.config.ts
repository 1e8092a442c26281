import { defineConfig } from 'vitest/config';

export default defineConfig({
  ssr: { resolve: { conditions: ['lanewise-source', 'node'] } },
  test: {
    include: ['backends.ts'],
    cache: false,
    // The JSON reporter leaves out why a test was skipped.
    reporters: [
      {
        onTestCaseResult(found) {
          const result = found.result();
          const note = result.state === 'skipped' ? result.note : undefined;
          console.log(JSON.stringify({ name: found.fullName, state: result.state, note }));
        },
      },
    ],
  },
});
