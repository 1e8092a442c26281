import { clang, gcc } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';
import { openDevice, type Device } from 'lanewise';
import { expect, onTestFinished, test } from 'vitest';
import { openNative } from '../src/engines/device.js';
import { judgePixels } from '../src/pixels/judge.js';

async function judge(device: Device, first: number, count: number) {
  onTestFinished(() => device.dispose());
  for (let seed = first; seed < first + count; seed++)
    expect(await judgePixels(device, seed)).toBeUndefined();
}

test("kernels on narrow records give JavaScript's answer as WebAssembly", async () => {
  await judge(await openDevice({ backend: 'cpu', engine: 'wasm' }), 1, 100);
});

test.for([4, 8] as const)(
  "kernels on narrow records give JavaScript's answer as machine code in %i lanes",
  async (lanes) => {
    await judge(await openDevice({ backend: 'cpu', engine: 'native', lanes }), 100 * lanes, 30);
  },
);

for (const [name, part, first] of [
  ['GCC', gcc, 1000],
  ['Clang', clang, 2000],
] as const) {
  describeWith(part, name, (compiler) => {
    test.for([4, 8, 16] as const)(
      "kernels on narrow records give JavaScript's answer in %i lanes",
      async (lanes) => {
        await judge(await openNative({ compiler, lanes }), first + 50 * lanes, lanes === 8 ? 6 : 3);
      },
    );
  });
}
