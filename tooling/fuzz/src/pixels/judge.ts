/** A kernel on records must leave the output just as its function does in plain JavaScript. */
import { ELEMENTS, type NumberArray } from '@lanewise/core/compiler';
import { i32, input, kernel, output, type Device, type Kernel } from 'lanewise';
import { TYPES } from '../engines/device.js';
import { Random } from '../random.js';
import { randomPixelProgram, type Layout } from './program.js';

/** Some vectors of the widest kind, and a tail. */
const THREADS = 397;
const EXTREMES = [0, 0, 1, -1, -1, -2, 127, 128, -128, 254, 255, 256, 32767, 32768, -32767];
const SCALARS = [
  0,
  1,
  40,
  -40,
  128,
  255,
  256,
  -255,
  -300,
  32768,
  70000,
  2 ** 31 - 100,
  2 ** 31 - 1,
  -(2 ** 31),
];
const LAUNCHES = 4;

function randomRecords(random: Random, { element, fields }: Layout): NumberArray {
  const data = new ELEMENTS[element].storage(THREADS * fields);
  return data.map(() => (random.chance(0.4) ? random.pick(EXTREMES) : random.word() >> 12));
}

/** Reports the first element that is wrong, if any is. */
export async function judgePixels(device: Device, seed: number): Promise<string | undefined> {
  const random = new Random(seed);
  const { arrays, workgroup, body } = randomPixelProgram(random);
  // oxlint-disable-next-line no-implied-eval
  const run = new Function(`return ${body}`)() as (args: object, context: object) => void;
  const args = {
    a: input(TYPES[arrays.a.element]),
    b: input(TYPES[arrays.b.element]),
    o: output(TYPES[arrays.o.element]),
    n: i32,
    p: i32,
    q: i32,
  };
  const subject: Kernel = kernel({ args, workgroup: [workgroup] }, run);
  for (let launch = 0; launch < LAUNCHES; launch++) {
    const scalars = { n: THREADS, p: random.pick(SCALARS), q: random.word() };
    const [a, b, o] = [
      randomRecords(random, arrays.a),
      randomRecords(random, arrays.b),
      randomRecords(random, arrays.o),
    ];
    const buffers = { a: device.upload(a), b: device.upload(b), o: device.upload(o) };
    device.launch(subject, { ...buffers, ...scalars }, { threads: [THREADS] });
    const found = await buffers.o.read();
    for (const buffer of Object.values(buffers)) buffer.dispose();
    for (let x = 0; x < THREADS; x++) run({ a, b, o, ...scalars }, { globalId: { x } });
    const at = [...o].findIndex((value, index) => value !== found[index]);
    if (at >= 0)
      return `Seed ${seed}: o[${at}] is ${found[at]} and not ${o[at]}, with ${JSON.stringify({ ...scalars, arrays })}\n${body}`;
  }
  return undefined;
}
