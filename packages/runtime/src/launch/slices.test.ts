import type { Steps } from '@lanewise/core/stepwise';
import { expect, test } from 'vitest';
import { nextTurn } from '../next-turn.js';
import { Slices } from './slices.js';

/** Its clock moves only as jobs take steps, of a millisecond each. */
function start() {
  const turns = [0];
  let now = 0;
  const slices = new Slices({ now: () => now, nextTurn: () => nextTurn().then(() => void turns.push(0)) });
  function* job<T>(steps: number, outcome: T): Steps<T> {
    for (let step = 1; ; step++) {
      now++;
      turns[turns.length - 1]++;
      if (step === steps) return outcome;
      yield;
    }
  }
  return { slices, job, turns };
}

test('a short job starts at once, and waits for no turn', async () => {
  const { slices, job, turns } = start();
  const outcome = slices.run(job(3, 'done'));
  expect(turns).toEqual([3]);
  expect([await outcome, turns]).toEqual(['done', [3]]);
});

test('a long job takes one slice in each turn', async () => {
  const { slices, job, turns } = start();
  await slices.run(job(20, 0));
  expect(turns).toEqual([8, 8, 4]);
});

test('jobs share the slice, whether they come together or one after another', async () => {
  const { slices, job, turns } = start();
  await Promise.all(Array.from({ length: 12 }, () => slices.run(job(1, 0))));
  for (let i = 0; i < 12; i++) await slices.run(job(1, 0));
  expect(turns).toEqual([8, 8, 8]);
});

test('a short job overtakes long ones, which end in order', async () => {
  const { slices, job } = start();
  const order: string[] = [];
  const jobs = [job(500, 'first'), job(300, 'second'), job(20, 'short')];
  await Promise.all(jobs.map(async (steps) => order.push(await slices.run(steps))));
  expect(order).toEqual(['short', 'first', 'second']);
});

test('a job that throws rejects alone', async () => {
  const { slices, job } = start();
  function* failing(): Steps {
    yield* job(20, 0);
    throw new Error('late');
  }
  const outcomes = await Promise.allSettled([slices.run(failing()), slices.run(job(2, 7))]);
  expect(outcomes).toMatchObject([{ reason: { message: 'late' } }, { value: 7 }]);
});
