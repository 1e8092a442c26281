import { DummyBackend } from '@lanewise/backend-dummy';
import { i32, input, kernel, output } from '@lanewise/core';
import { createDevice, type DeviceBuffer } from '@lanewise/runtime';
import { onTestFinished } from 'vitest';
import type { Recorder } from '../src/index.js';

export const mix = kernel(
  { name: 'mix', args: { x: input(i32), out: output(i32) } },
  ({ x, out }, { globalId }) => {
    out[globalId.x]! += x[globalId.x]!;
  },
);

export const mixInto = (c: Recorder, x: DeviceBuffer<'i32'>, out: DeviceBuffer<'i32'>) =>
  c.launch(mix, { x, out }, { threads: [out.length] });

/** The dummy checks at its end that every block and program was given back. */
export function dryRun() {
  const backend = new DummyBackend();
  const device = createDevice(backend);
  onTestFinished(() => device.dispose());
  const buffer = (length = 4) => device.alloc(i32, length);
  return { backend, device, buffer, a: buffer(), b: buffer(), c: buffer(), d: buffer() };
}
