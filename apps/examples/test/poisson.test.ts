import { lavapipe } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';
import { expect, test } from 'vitest';
import { solvePoisson } from '../src/poisson/command.js';
import { relativeResidual } from '../src/poisson/residual.js';

async function residualsOf(...args: string[]) {
  const lines: string[] = [];
  await solvePoisson(args, (line) => lines.push(line));
  expect(lines).toHaveLength(3);
  return lines.slice(1).map((line) => Number(/residual (\S+)/.exec(line)![1]));
}

test('the residual is 0 for a sine wave, which the Laplacian only scales, and 1 for zeros', () => {
  const side = 9;
  const wave = (i: number) => Math.sin((Math.PI * (i + 1)) / (side + 1));
  const u = Array.from({ length: side * side }, (_, i) => wave(i % side) * wave(Math.floor(i / side)));
  const b = u.map((value) => value * 4 * (1 - Math.cos(Math.PI / (side + 1))));
  expect(relativeResidual(side, b, u)).toBeLessThan(1e-13);
  expect(relativeResidual(side, b, new Float64Array(u.length))).toBe(1);
});

test.each([
  ['native', '512'],
  ['wasm', '77'],
  ['check', '9'],
])('both right-hand sides are solved on %s, at a side of %s', async (engine, side) => {
  expect(Math.max(...(await residualsOf('--engine', engine, '--side', side)))).toBeLessThan(1e-9);
});

describeWith(lavapipe, 'on a software adapter', (environment) => {
  test('they are solved in f32', async () => {
    process.env['VK_ICD_FILENAMES'] ??= environment.VK_ICD_FILENAMES;
    expect(Math.max(...(await residualsOf('--backend', 'webgpu', '--side', '70')))).toBeLessThan(1e-3);
  });
});

test('a wrong side is refused', async () => {
  await expect(residualsOf('--side', 'big')).rejects.toThrow('--side takes a whole number');
});
