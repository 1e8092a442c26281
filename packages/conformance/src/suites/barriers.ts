import { i32, kernel, output, u32, type Context } from '@lanewise/core';
import { expect, test } from 'vitest';
import { BARRIER_CASES } from '../cases/barriers.js';
import { reverse } from '../cases/everyday-kernels.js';
import { testCases } from '../run-cases.js';
import type { Subject } from '../subject.js';
import { contentsOf, failure } from './expectations.js';

const DIVERGENT: Readonly<Record<string, (args: unknown, context: Context) => void>> = {
  'under a varying condition': (_, { localId, barrier }) => {
    if (localId.x < 4) barrier();
  },
  'after a varying return': (_, { globalId, barrier }) => {
    if (globalId.x >= 4) return;
    barrier();
  },
  'in a loop with a varying break': (_, { localId, barrier }) => {
    for (let n = 0; n < 8; n++) {
      barrier();
      if (n === localId.x) break;
    }
  },
};

export function testBarriers(subject: Subject): void {
  testCases(subject, BARRIER_CASES);

  test.each(Object.entries(DIVERGENT))('a barrier %s does not compile', async (_, body) => {
    const device = await subject.shared();
    const divergent = kernel({ name: 'divergent', args: { out: output(i32) } }, body);
    expect(() => device.launch(divergent, { out: device.alloc(i32, 1) }, { groups: [1] })).toThrow(
      failure('invalid-kernel', 'barrier'),
    );
  });

  test('a kernel with a barrier runs in whole groups only', async () => {
    const device = await subject.shared();
    const x = device.upload([1, 2, 3, 4, 5, 6, 7, 8], i32);
    for (const threads of [[6], device.upload([8, 1, 1], u32)]) {
      expect(() => device.launch(reverse, { x }, { threads })).toThrow(failure('invalid-argument'));
    }
    device.launch(reverse, { x }, { threads: [8] });
    device.launch(reverse, { x }, { groups: device.upload([1, 1, 1], u32) });
    expect(await contentsOf(x)).toEqual([1, 2, 3, 4, 8, 7, 6, 5]);
  });
}
