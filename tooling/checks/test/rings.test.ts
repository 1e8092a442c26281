import { expect, test } from 'vitest';
import { importRings } from '../src/rings.js';
import { readPackages } from '../src/workspace.js';

/** The files of each ring that may stay, by package. The linter refuses any ring that would exist at run time. */
const ALLOWED: Readonly<Record<string, readonly { files: string; reason: string }[]>> = {
  'packages/backend-cpu': [
    {
      files: 'code/architecture code/builder',
      reason: "A target's rules write with the builder, which knows the target.",
    },
  ],
  'packages/core': [
    { files: 'errors ir/source', reason: 'An error has a position, and a position makes an error.' },
    {
      files: 'ir/brain-float ir/elements ir/nodes ir/ops ir/values',
      reason: 'A node names its operation and element type, whose tables work on the values of nodes.',
    },
  ],
  'packages/graph': [
    {
      files: 'tensor/operation tensor/tensor',
      reason: 'A tensor names its operation, whose gradient takes and gives tensors.',
    },
  ],
  'packages/runtime': [
    { files: 'backend graph/graph', reason: 'A backend runs graphs, which hold its commands.' },
    { files: 'buffer queue', reason: 'A device makes buffers, and each names its device.' },
    {
      files: `buffer-handle context launch/arguments launch/kernel-cache launch/size transfer/host-data
        transfer/host-work transfer/in-place transfer/layout transfer/pieces transfer/read`,
      reason:
        "A device's context owns the kernel cache, which is keyed by buffers that work through the context.",
    },
    { files: 'graph/executable graph/poison-flow', reason: "A graph's failures flow along its own records." },
    {
      files:
        'memory/allocation memory/slice memory/view profile scheduling/history scheduling/task scheduling/timeline',
      reason: 'A task names the memory that it uses, and memory remembers the tasks that used it.',
    },
  ],
};

test.each([...readPackages('packages'), ...readPackages('apps')])(
  '$folder has no ring of imports without a reason',
  (found) => {
    const allowed = (ALLOWED[found.folder] ?? []).map(({ files }) =>
      files.split(/\s+/).map((name) => `src/${name}.ts`),
    );
    const isAllowed = (ring: string[]) => allowed.some((files) => ring.every((path) => files.includes(path)));
    expect(importRings(found).filter((ring) => !isAllowed(ring))).toEqual([]);
  },
);

test('a ring is found through types and re-exports, and holds no file that only leads to it', () => {
  const sources = new Map([
    ['src/a.ts', "import './deep/b.js'; import './leaf.js';"],
    ['src/deep/b.ts', "import type { C } from '../c.js';"],
    ['src/c.ts', "export * from './a.js';"],
    ['src/index.ts', "import './a.js';"],
    ['src/leaf.ts', "import 'acorn';"],
  ]);
  expect(importRings({ sources })).toEqual([['src/a.ts', 'src/c.ts', 'src/deep/b.ts']]);
});
