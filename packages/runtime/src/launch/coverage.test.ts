import { i32, i64, kernel, output, u32, type Kernel } from '@lanewise/core';
import { interpret, kernelIR, variantsOf, type Triple } from '@lanewise/core/compiler';
import { expect, test } from 'vitest';
import { seeded } from '../../test/mock-backend.js';
import { replacesOutput } from './coverage.js';

const DEFINITION = {
  args: { a: i32, b: i32, c: i32, d: u32, out: output(i32) },
  workgroup: [2, 2],
} as const;

const WIDE = { ...DEFINITION, args: { ...DEFINITION.args, out: output(i64) } };

const KERNELS = {
  wideRows: kernel(WIDE, ({ a, out }, { globalId: { x, y } }) => {
    if (x < a && y * a + x < out.length) out[y * a + x] = 1n;
  }),
  wideStrides: kernel(WIDE, ({ a, b, c, out }, { globalId: { x, y } }) => {
    out[a * x + b * y] = c > 3 ? out[x]! : 1n;
  }),
  guarded: kernel(DEFINITION, ({ a, d, out }, { groupId, groupSize, localId }) => {
    const i = groupId.x * groupSize.x + localId.x;
    if (i < out.length && i < d) out[i] = a;
  }),
  rows: kernel(DEFINITION, ({ a, b, out }, { globalId: { x, y } }) => {
    if (x >= a || y >= b) return;
    out[y * a + x] = 0;
    for (let k = 0; k < b; k++) out[y * a + x]! += k;
  }),
  anyStrides: kernel(DEFINITION, ({ a, b, c, d, out }, { globalId: { x, y, z } }) => {
    if (x + y <= d) out[a * x + b * y + c * z] = 1;
  }),
  bothArms: kernel(DEFINITION, ({ a, b, c, out }, { globalId: { x } }) => {
    if (x % 2 === 0) out[x] = 1;
    else if (a > 1) out[x + b - c] = 2;
  }),
  groupsOnly: kernel(DEFINITION, ({ a, b, out }, { groupId, localId }) => {
    out[groupId.x * a + localId.x * b] = 1;
  }),
  readsNeighbour: kernel(DEFINITION, ({ a, b, out }, { globalId: { x } }) => {
    if (b > 0) out[x] = 1;
    out[x] = out[x + a]!;
  }),
  mayNotLoop: kernel(DEFINITION, ({ a, out }, { globalId: { x } }) => {
    if (a > 2) out[x] = 0;
    for (let k = 0; k < a; k++) out[x] = k;
  }),
};

function claims(subject: Kernel, threads: Triple, scalars: number[], length: number) {
  const buffers = [{ memory: 0, offset: 0, bytes: 4 * length, length }];
  const { ir, bounds } = variantsOf(subject, { hasDoubles: true, subgroupSize: 1 }).choose({
    threads,
    buffers,
    scalars,
  });
  return replacesOutput(
    ir,
    { kind: 'launch', program: 0, buffers, scalars: [...scalars, ...bounds], threads },
    0,
  );
}

test.each(Object.entries(KERNELS))(
  'what %s is said to replace leaves no trace of its old values',
  (_, subject) => {
    const random = seeded(5);
    let claimed = 0;
    for (let round = 0; round < 600; round++) {
      const threads = [1 + random(7), 1 + random(3), 1 + random(2)] as const;
      const scalars = [random(5) - 1, random(5) - 1, random(7), random(2) ? random(9) : 2 ** 32 - 1];
      const length = (1 + random(8)) * (subject.args['out'] === WIDE.args.out ? 2 : 1);
      if (!claims(subject, threads, scalars, length)) continue;
      claimed++;
      const [first, second] = [1000, 2000].map((old) => {
        const values = new Int32Array(length).fill(old);
        interpret(kernelIR(subject), { threads, scalars, buffers: [new Uint8Array(values.buffer)] });
        return values;
      });
      expect(first, JSON.stringify({ threads, scalars, length })).toEqual(second);
    }
    expect(claimed).toBeGreaterThan(5);
  },
);

test('an image is replaced by a grid that is larger, and not by one that lacks a column', () => {
  expect(claims(KERNELS.rows, [1024, 720, 1], [1021, 717, 0, 0], 1021 * 717)).toBe(true);
  expect(claims(KERNELS.rows, [1020, 720, 1], [1021, 717, 0, 0], 1021 * 717)).toBe(false);
});
