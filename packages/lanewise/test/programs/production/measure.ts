import { f32, i32, input, kernel, openDevice, output, type CpuEngine } from 'lanewise';
import { distance } from './distance.js';

const measure = kernel(
  { name: 'measure', args: { n: i32, x: input(f32), out: output(f32) }, workgroup: [4], uses: { distance } },
  ({ n, x, out }, { globalId, localId, shared, barrier, f32, distance }) => {
    const i = globalId.x;
    const part = shared(f32, 4);
    const halve = (v: number) => v / 2.0;
    if (i < n) part[localId.x] = distance(x[i]!, 12);
    else part[localId.x] = halve(i);
    barrier();
    out[i] = i > 0 && part[3 - localId.x]! < Infinity ? part[3 - localId.x]! : -1.0;
  },
);

export async function run(engine: CpuEngine) {
  const device = await openDevice({ engine });
  const out = device.alloc(f32, 8);
  device.launch(measure, { n: 5, x: device.upload([5, 9, 16, 35, 0], f32), out }, { groups: [2] });
  const values = [...(await out.read())];
  await device.dispose();
  return values;
}
