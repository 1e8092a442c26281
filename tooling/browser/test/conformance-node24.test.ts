/** Each backend's own package runs the whole suite on the Node that runs the tests. */
import { allOf, lavapipe, node24 } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';
import type { SuiteResult } from './programs/suite.js';
import { bundleSuite } from './remote-suite.js';

describeWith(allOf(node24, lavapipe), 'on Node 24', async ([node, env]) => {
  const { inNode, describeRun } = await bundleSuite();
  for (const subject of ['wasm', 'webgpu']) {
    describeRun(
      subject,
      0.15,
      (indices) => inNode<SuiteResult>(node, [JSON.stringify({ subject, indices })], env),
      { info: { engine: subject } },
    );
  }
});
