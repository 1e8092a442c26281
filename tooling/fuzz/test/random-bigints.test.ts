import { expect, test } from 'vitest';
import { judgeBigInts } from '../src/bigints/judge.js';
import { describeEngines } from './describe-engines.js';

const SEEDS = {
  check: [1, 200],
  wasm: [1000, 40],
  native: [2000, 10],
  webgpu: [3000, 10],
  double: [4000, 4],
};

describeEngines((engine, name) => {
  test("a kernel of bigints gives JavaScript's answer, or fails where it may", async () => {
    const [first, count] = SEEDS[name];
    let total = 0;
    for (let seed = first; seed < first + count; seed++) {
      const { answered, report } = await judgeBigInts(engine().device, seed);
      expect(report).toBeUndefined();
      total += answered;
    }
    expect(total).toBeGreaterThan(20 * count);
  });
});
