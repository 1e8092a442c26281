import { expect, test } from 'vitest';
import { randomKernel } from '../test/random-ir.js';
import { printIR } from './ir/print.js';
import { optimize } from './passes/pipeline.js';
import { advance, bracket, finish, isDue, Once, type Steps } from './steps.js';

function* count(units: number): Steps<number> {
  for (let unit = 0; unit < units; unit++) if (isDue()) yield;
  return units;
}

function pausesIn(steps: Steps<unknown>): number {
  let pauses = 0;
  while (!advance(steps).done) pauses++;
  return pauses;
}

test('work that is finished at once counts towards the step around it', () => {
  function* outer(units: number): Steps {
    finish(count(units));
    yield* count(1);
  }
  expect([pausesIn(outer(1)), pausesIn(outer(1000))]).toEqual([0, 1]);
});

test('a bracket ends after the last step, and after a throw', () => {
  let ends = 0;
  const end = () => ends++;
  const steps = bracket(() => count(1000), end);
  advance(steps);
  expect(ends).toBe(0);
  expect([finish(steps), bracket(() => 5, end), ends]).toEqual([1000, 5, 2]);
  expect(() => bracket(() => JSON.parse(''), end)).toThrow(SyntaxError);
  expect(ends).toBe(3);
});

test('those who want the same work share it, and it starts afresh after a throw', () => {
  let starts = 0;
  const once = new Once(function* () {
    starts++;
    yield* count(1000);
    if (starts === 1) throw new Error('first');
    return starts;
  });
  const waiting = once.get();
  advance(waiting);
  expect(() => finish(once.get())).toThrow('first');
  advance(waiting);
  expect([finish(once.get()), finish(waiting), starts]).toEqual([2, 2, 2]);
});

test('kernels whose steps are interleaved come out as they do alone', () => {
  const kernels = Array.from({ length: 20 }, (_, seed) => randomKernel(seed));
  const jobs = kernels.map((ir) => optimize(ir));
  const texts = new Map<number, string>();
  while (texts.size < jobs.length) {
    for (const [index, job] of jobs.entries()) {
      const step = texts.has(index) ? undefined : advance(job);
      if (step?.done) texts.set(index, printIR(step.value));
    }
  }
  expect(kernels.map((_, index) => texts.get(index))).toEqual(
    kernels.map((ir) => printIR(finish(optimize(ir)))),
  );
});
