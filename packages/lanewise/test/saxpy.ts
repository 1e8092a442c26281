import { f32, input, kernel, output, type Device } from 'lanewise';

export const saxpy = kernel(
  { name: 'saxpy', args: { a: f32, x: input(f32), y: output(f32) }, workgroup: [256] },
  ({ a, x, y }, { globalId }) => {
    y[globalId.x]! += a * x[globalId.x]!;
  },
);

/** Gives 2, 4 and 6 on a device that works. */
export async function doubleOn(device: Device) {
  const y = device.alloc(f32, 3);
  device.launch(saxpy, { a: 2, x: device.upload(new Float32Array([1, 2, 3])), y }, { threads: [3] });
  return [...(await y.read())];
}
