import { allOf, armLibraries, armNode, qemuArm, zig } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';
import { createPackedProject } from '../src/project.js';
import { nodeUnderQemu } from '../src/qemu.js';
import { describeEngine } from './describe-engine.js';

describeWith(allOf(qemuArm, armLibraries, armNode, zig), 'on Arm under QEMU', async ([qemu, root, node]) => {
  const project = await createPackedProject('linux-arm64');
  const runtime = nodeUnderQemu(qemu, root, node);
  await describeEngine(runtime, project, { engine: 'native', platform: 'linux-arm64', share: 0.03 });
});
