/** A recorded launch whose numbers fit 32 bits at first, and later do not. */
import { record, type Builder } from '@lanewise/command-buffer';
import { i32, u32 } from '@lanewise/core';
import { expect, test } from 'vitest';
import { RAGGED, tabulate, zeros } from '../cases/case.js';
import { thousands } from '../cases/everyday-kernels.js';
import type { Subject } from '../subject.js';
import { contentsOf } from './expectations.js';

function expected(step: number, threads: number): number[] {
  return [...tabulate(threads, (i) => Math.floor((i * step) / 1000)), ...zeros(RAGGED - threads)];
}

export function testGrowingCommands(subject: Subject): void {
  test.each(['at the top', 'in a body'])(
    'an update of a scalar or a size may take a product past 2³¹, %s',
    async (where) => {
      const device = await subject.shared();
      const [out, yes] = [device.alloc(i32, RAGGED), device.upload([1], i32)];
      const work = (step: number, threads: number): Builder => {
        const launch: Builder = (c) => c.launch(thousands, { step, out }, { threads: [threads] });
        return where === 'at the top' ? launch : (c) => c.if(yes, launch);
      };
      using commands = record(device, work(7001, RAGGED));
      commands.submit();
      expect(await contentsOf(out)).toEqual(expected(7001, RAGGED));
      for (const [step, threads] of [
        [2e9 + 1, RAGGED],
        [1e8 + 1, 3],
        [1e8 + 1, RAGGED],
        [9001, RAGGED],
      ] as const) {
        device.fill(out, 0);
        commands.update(work(step, threads));
        commands.submit();
        expect(await contentsOf(out)).toEqual(expected(step, threads));
      }
    },
  );

  test('a count from a buffer may take a product past 2³¹', async () => {
    const device = await subject.shared();
    const [out, counts] = [device.alloc(i32, RAGGED), device.alloc(u32, 3)];
    const step = 1e8 + 1;
    using commands = record(device, (c) => c.launch(thousands, { step, out }, { threads: counts }));
    for (const threads of [3, RAGGED]) {
      device.write(counts, [threads, 1, 1]);
      commands.submit();
      expect(await contentsOf(out)).toEqual(expected(step, threads));
    }
  });
}
