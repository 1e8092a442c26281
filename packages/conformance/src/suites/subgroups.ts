import { i32, kernel, output } from '@lanewise/core';
import { expect, test } from 'vitest';
import { countLanes } from '../cases/everyday-kernels.js';
import { SUBGROUP_CASES } from '../cases/subgroups.js';
import { testCases } from '../run-cases.js';
import type { Subject } from '../subject.js';
import { failure } from './expectations.js';

export function testSubgroups(subject: Subject): void {
  testCases(subject, SUBGROUP_CASES);

  test('a subgroup operation under a varying condition does not compile', async () => {
    const device = await subject.shared();
    const divergent = kernel({ args: { out: output(i32) } }, ({ out }, { localId, subgroupAdd }) => {
      if (localId.x < 4) out[localId.x] = subgroupAdd(1);
    });
    expect(() => device.launch(divergent, { out: device.alloc(i32, 4) }, { groups: [1] })).toThrow(
      failure('invalid-kernel', 'every thread of the group'),
    );
  });

  test('a kernel with a subgroup operation runs in whole groups only', async ({ skip }) => {
    const device = await subject.shared();
    if (!device.info.features.subgroups) skip('info.features.subgroups is false');
    expect(() => device.launch(countLanes, { out: device.alloc(i32, 8) }, { threads: [7] })).toThrow(
      failure('invalid-argument', 'whole groups'),
    );
  });

  test('a device without subgroups refuses them', async () => {
    const device = await subject.open({}, ({ info }) => ({
      info: { ...info, features: { ...info.features, subgroups: false } },
    }));
    expect(() => device.launch(countLanes, { out: device.alloc(i32, 8) }, { groups: [1] })).toThrow(
      failure('unsupported', 'subgroups'),
    );
  });
}
