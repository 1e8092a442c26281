import { describeWith } from '@lanewise/real-parts/vitest';
import { expect, test } from 'vitest';
import { NEEDS } from '../../emulators/test/needs.js';
import { openEmulated } from '../src/engines/device.js';
import { generateProgram } from '../src/generator/program.js';
import { compare, deviceOracle } from '../src/oracles.js';
import { judgePixels } from '../src/pixels/judge.js';
import { Trial } from '../src/trial.js';

const COUNTS = [
  ['tiny', 40],
  ['crowded', 5],
  ['varied', 5],
] as const;

for (const [name, first] of [
  ['windows', 6000],
  ['avx512', 7000],
  ['neon', 8000],
] as const) {
  describeWith(NEEDS[name], `code for ${name}`, () => {
    test.each(COUNTS)('equals the interpreter on %s kernels', async (family, count) => {
      await using device = await openEmulated(name);
      for (let seed = first; seed < first + count; seed++)
        expect(await compare(new Trial(generateProgram(seed, family)), deviceOracle(name, device))).toBe(
          'agrees',
        );
    });

    test("gives JavaScript's answer on narrow records", async () => {
      await using device = await openEmulated(name);
      for (let seed = first; seed < first + 12; seed++)
        expect(await judgePixels(device, seed)).toBeUndefined();
    });
  });
}
