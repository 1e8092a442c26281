import { record } from '@lanewise/command-buffer';
import { i32 } from '@lanewise/core';
import type { Device, DeviceBuffer } from '@lanewise/runtime';
import { expect, test } from 'vitest';
import { scattered } from '../cases/case.js';
import { ARRAY_LENGTH, ARRAYS, randomProgram, recordProgram, runProgram } from '../cases/random-graph.js';
import type { Subject } from '../subject.js';
import { contentsOf } from './expectations.js';

async function compareWithDirectRuns(device: Device, seed: number): Promise<void> {
  const upload = (): DeviceBuffer<'i32'>[] =>
    Array.from({ length: ARRAYS }, (_, i) => device.upload(scattered(ARRAY_LENGTH, 0, 1000, seed + i), i32));
  const [replayed, direct] = [upload(), upload()];
  const [first, second] = [randomProgram(seed, 2 * seed), randomProgram(seed, 2 * seed + 1)];
  using commands = record(device, (c) => recordProgram(c, first, replayed));
  commands.submit();
  commands.submit(device.createStream());
  const midway = Promise.all(replayed.map(contentsOf));
  commands.update((c) => recordProgram(c, second, replayed));
  commands.submit();

  await runProgram(device, first, direct);
  await runProgram(device, first, direct);
  expect(await midway, `seed ${seed}`).toEqual(await Promise.all(direct.map(contentsOf)));
  await runProgram(device, second, direct);
  expect(await Promise.all(replayed.map(contentsOf)), `seed ${seed}, updated`).toEqual(
    await Promise.all(direct.map(contentsOf)),
  );
}

export function testRandomGraphs(subject: Subject): void {
  test('random nested graphs agree with direct execution, before and after an update', async () => {
    const device = await subject.shared();
    for (let seed = 1; seed <= 16; seed++) await compareWithDirectRuns(device, seed);
  });

  test('so do they where the runtime replays them as batches', async () => {
    const device = await subject.open({ maxBatch: 7 }, () => ({ createGraphRunner: () => undefined }));
    for (let seed = 101; seed <= 104; seed++) await compareWithDirectRuns(device, seed);
  });
}
