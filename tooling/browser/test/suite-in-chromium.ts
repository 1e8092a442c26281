import { chromium } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll } from 'vitest';
import { launchChromium, visit } from '../src/chromium.js';
import { ISOLATION } from '../src/site.js';
import type { Subject, SuiteResult } from './programs/suite.js';
import { bundleSuite } from './remote-suite.js';

/** With isolation and without, which changes only how a page shares memory. In Node, all the suite runs on the same Dawn. */
const SHARES = { wasm: [1, 0.3], webgpu: [0.3, 0.05] };

export function describeInChromium(subject: Subject) {
  describeWith(chromium, `${subject} in Chromium`, async (path) => {
    const { folder, describeRun } = await bundleSuite();
    let browser: Browser;
    beforeAll(async () => void (browser = await launchChromium(path)));
    afterAll(() => browser?.close());

    for (const isolated of [true, false]) {
      describeRun(
        isolated ? 'with isolation' : 'without isolation',
        SHARES[subject][isolated ? 0 : 1],
        (indices) =>
          visit<SuiteResult>(browser, {
            folder,
            headers: isolated ? ISOLATION : {},
            input: { subject, indices },
          }),
        { isolated, info: { engine: subject } },
      );
    }
  });
}
