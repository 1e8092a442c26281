// A user's program, which the tests copy into a project that has installed the packed packages.
import { emit, f32, helper, input, kernel, listDevices, openDevice, output } from 'lanewise';

const square = (v) => v * v;
const norm = helper({ uses: { square } }, ({ square }, a, b) => Math.sqrt(square(a) + square(b)));

const flip = kernel(
  { name: 'flip', args: { x: input(f32), out: output(f32) }, workgroup: [64], uses: { norm } },
  ({ x, out }, { globalId, localId, shared, barrier, f32, norm }) => {
    const part = shared(f32, 64);
    part[localId.x] = norm(3 * x[globalId.x], 4 * x[globalId.x]);
    barrier();
    out[globalId.x] = Math.round(part[63 - localId.x]);
  },
);

const LENGTH = 2 ** 16;

async function attempt(options) {
  let device;
  try {
    device = await openDevice(options);
  } catch ({ name, code, message, cause }) {
    return { error: { name, code, message, hasCause: cause instanceof Error } };
  }
  const x = device.upload(Float32Array.from({ length: LENGTH }, (_, i) => i));
  const out = device.alloc(f32, LENGTH);
  device.launch(flip, { x, out }, { threads: [LENGTH] });
  const right = (await out.read()).filter((value, i) => value === 5 * (i ^ 63)).length;
  await device.dispose();
  const { engine, computeUnits, notes } = device.info;
  return { engine, computeUnits, notes: notes.join('\n'), isRight: right === LENGTH };
}

/** Tries each named set of options for `openDevice`. */
export async function report(choices) {
  const result = {};
  for (const [name, options] of Object.entries(choices)) result[name] = await attempt(options);
  result.available = (await listDevices()).flatMap(({ info }) => info?.engine ?? []);
  result.emitted = ['ir', 'c', 'wgsl', 'cuda'].map((target) => emit(flip, target).includes('sqrt'));
  console.log(`result ${JSON.stringify(result)}`);
}
