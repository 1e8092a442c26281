import { allOf, windowsNode, wine, zig } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';
import { createPackedProject } from '../src/project.js';
import { nodeUnderWine } from '../src/wine.js';
import { describeEngine, testDemo } from './describe-engine.js';

describeWith(allOf(wine, windowsNode, zig), 'on Windows under Wine', async ([loader, node]) => {
  const project = await createPackedProject('win32-x64');
  const runtime = nodeUnderWine(loader, node);
  await describeEngine(runtime, project, { engine: 'native', platform: 'win32-x64', share: 0.3 });
  testDemo(runtime, project);
});
