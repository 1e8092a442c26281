/** Whole kernels for Arm, with what random ones are too small to have, and what QEMU cannot show by running them. */
import { printAssembly } from '@lanewise/backend-cpu/internal';
import { f64, i16, i32, input, kernel, output, u8 } from '@lanewise/core';
import { variantsOf } from '@lanewise/core/compiler';
import { finish } from '@lanewise/core/stepwise';
import { describeWith } from '@lanewise/real-parts/vitest';
import { createDevice } from '@lanewise/runtime';
import { expect, onTestFinished, test } from 'vitest';
import { emulatedBackend } from '../src/backend.js';
import { MACHINES } from '../src/machines.js';
import { NEEDS } from './needs.js';

const upTo = (count) => [...Array(count).keys()];

function listingOf(definition) {
  const ir = variantsOf(definition, { hasDoubles: true, subgroupSize: 32 }).usual;
  return finish(printAssembly(ir, { ...MACHINES.neon.code, mode: 'checked' }));
}

/** The thread with the last ticket must find every part in the total. */
const lastReads = kernel(
  { name: 'lastReads', args: { total: output(i32), tickets: output(i32), out: output(i32), count: i32 } },
  ({ total, tickets, out, count }, { globalId, atomicAdd, atomicOr }) => {
    atomicAdd(total, 0, globalId.x);
    if (atomicAdd(tickets, 0, 1) === count - 1) out[0] = atomicOr(total, 0, 0);
  },
);

test('atomics on Arm acquire and release', () => {
  const names = new Set(listingOf(lastReads).match(/\b(ldar|lda?xr|stl?xr)\b/g));
  expect(names).toEqual(new Set(['ldar', 'ldaxr', 'stlxr']));
});

describeWith(NEEDS.neon, 'a kernel on Arm', () => {
  async function open() {
    const device = createDevice(await emulatedBackend('neon'));
    onTestFinished(() => device.dispose());
    return device;
  }

  test('finds the whole total with the last ticket', async () => {
    const device = await open();
    // The size of a launch decides whether its worker is alone, and so needs no atomics.
    for (const count of [97, 98, 99, 100]) {
      const [total, tickets, out] = upTo(3).map(() => device.alloc(i32, 1));
      device.launch(lastReads, { total, tickets, out, count }, { threads: [count] });
      expect([...(await out.read())]).toEqual([(count * (count - 1)) / 2]);
    }
  });

  test.for([4097, -65_537, 2 ** 30 + 3, -(2 ** 30)])('reaches a cell %i from its index', async (far) => {
    const copy = kernel(
      { name: 'copy', args: { x: input(f64), out: output(f64), back: i32 }, uses: { far } },
      ({ x, out, back }, { globalId, far: offset }) => {
        out[globalId.x] = x[globalId.x + back + offset];
      },
    );
    const [device, values] = [await open(), upTo(40).map((at) => at + 0.5)];
    const [x, out] = [device.upload(values, f64), device.alloc(f64, 37)];
    device.launch(copy, { x, out, back: 3 - far }, { threads: [37] });
    expect([...(await out.read())]).toEqual(values.slice(3));
  });

  test.for([
    { type: u8, values: [0, 1, 127, 128, 129, 254, 255, 7] },
    { type: i16, values: [0, 1, -1, 32_767, -32_768, 255, 256, -256] },
  ])('compares and chooses narrow lanes like $values.3', async ({ type, values }) => {
    const choose = kernel(
      { name: 'choose', args: { x: input(type), y: input(type), z: input(type), out: output(type) } },
      ({ x, y, z, out }, { globalId: { x: i } }) => {
        const [a, b, c] = [x[i], y[i], z[i]];
        out[i] = a <= b ? c : b;
      },
    );
    const triples = values.flatMap((a) => values.map((b) => [a, b, 42]));
    const device = await open();
    const [x, y, z] = upTo(3).map((at) =>
      device.upload(
        triples.map((triple) => triple[at]),
        type,
      ),
    );
    const out = device.alloc(type, triples.length);
    device.launch(choose, { x, y, z, out }, { threads: [triples.length] });
    expect([...(await out.read())]).toEqual(triples.map(([a, b, c]) => (a <= b ? c : b)));
    expect(listingOf(choose)).toMatch(/(cmhs v\d+\.16b|cmge v\d+\.8h).*\n(.*\n){0,4} {2}(bsl|bit|bif) /);
  });
});
