import { spawnSync } from 'node:child_process';
import { forEachStatement, variantsOf } from '@lanewise/core/compiler';
import { finish, optimize } from '@lanewise/core/stepwise';
import { describe, expect, test } from 'vitest';
import { KEPT } from '../../backend-cpu/src/machine/program.js';
import { lowerBestForm } from '../../backend-cpu/src/reshaping/reshape.js';
import { i32, input, kernel, openDevice, output } from '../src/index.js';

const THREADS = 200;

/** Each index is written once, for the kernel and for the plain loop that judges it. */
const INDICES = {
  consecutive: (i, n) => i + n,
  runs: (i, n) => (i + n) % 37,
  flipped: (i, n) => (i ^ n) + 3,
  near: (i, n) => ((i * n) >> 3) + 1,
};

const move = (index) =>
  kernel(
    {
      name: 'move',
      args: { n: i32, from: input(i32), gathered: output(i32), scattered: output(i32) },
      workgroup: [64],
      uses: { index },
    },
    ({ n, from, gathered, scattered }, { globalId, index }) => {
      const i = globalId.x;
      if (i % 5 !== 3) {
        gathered[i] = from[index(i, n)];
        if (i < 37) scattered[index(i, n)] = i + 1;
      }
    },
  );

const hasClang = !spawnSync('clang-19', ['--version']).error;

describe.for(Object.entries(INDICES))('indices that look %s', ([pattern, index]) => {
  const moving = move(index);

  test('are lowered to a gather that tries that pattern first', () => {
    const { usual } = variantsOf(moving, { hasDoubles: true, subgroupSize: 32 });
    const optimized = finish(optimize(usual, { fuses: true, kept: KEPT }));
    const patterns = new Set();
    forEachStatement(finish(lowerBestForm(optimized, { checked: true, width: 8 })).body, (one) => {
      if (one.kind === 'gather') patterns.add(one.pattern);
    });
    expect(patterns).toContain(pattern);
  });

  test.for([
    [undefined, 4],
    [undefined, 8],
    ['cc', 8],
    ['clang-19', 16],
  ])(
    'move the right elements, at the edges too, with the compiler %s in %i lanes',
    async ([compiler, lanes], { skip }) => {
      skip(compiler === 'clang-19' && !hasClang, 'clang-19 is not installed');
      // Several threads store to one element, and only a lone worker keeps their order.
      const device = await openDevice({ backend: 'cpu', engine: 'native', compiler, lanes, threads: 1 });
      for (const length of [1, 30, 150, 300]) {
        const data = Int32Array.from({ length }, (_, i) => 7 * i + 1);
        for (const n of [0, 1, 2, 7, 15, 16, 21, 64, -1, -9, -70]) {
          const expected = { gathered: new Int32Array(THREADS), scattered: new Int32Array(length) };
          for (let i = 0; i < THREADS; i++) {
            if (i % 5 === 3) continue;
            expected.gathered[i] = data[index(i, n) | 0] ?? 0;
            if (i < 37) expected.scattered[index(i, n) | 0] = i + 1;
          }
          const [gathered, scattered] = [device.alloc(i32, THREADS), device.alloc(i32, length)];
          device.launch(
            moving,
            { n, from: device.upload(data), gathered, scattered },
            { threads: [THREADS] },
          );
          expect({ gathered: await gathered.read(), scattered: await scattered.read() }).toEqual(expected);
        }
      }
      await device.dispose();
    },
  );
});
