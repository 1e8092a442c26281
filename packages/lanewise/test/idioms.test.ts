/** The CPU's compiler rearranges these kernels the most. `IDIOM_SEEDS=100-2000` tries others. */
import { afterAll, describe, expect, test } from 'vitest';
import { i32, input, kernel, openDevice, output, u8 } from '../src/index.js';
import { bands, chooser, meetings, rows, tiles } from './idioms/programs.js';

const ARGS = { w: i32, h: i32, k: i32, a: input(i32), bytes: input(u8), index: input(i32), out: output(i32) };
const CONTEXT = '{ globalId, localId, groupId, groupCount, shared, barrier, atomicAdd, i32, u8 }';
const [FIRST, LAST] = (process.env.IDIOM_SEEDS ?? '0-12').split('-').map(Number);

function compile(Maker, text, load) {
  while (/\w\{/.test(text))
    text = text.replace(/(\w+)\{([^{}]*)\}/, (_, array, at) => load(`${array}[${at}]`));
  return new Maker(`{ ${Object.keys(ARGS).join()} }`, CONTEXT, text);
}

/** Each thread is a generator, which a barrier pauses. */
function runPlainly({ workgroup: [width, height = 1], text }, args, [across, down]) {
  const body = compile(
    function* () {}.constructor,
    text.replaceAll('barrier()', 'yield'),
    (load) => `(${load.replace('[', '[0 + ')} ?? 0)`,
  );
  const groupCount = { x: Math.ceil(across / width), y: Math.ceil(down / height) };
  for (let group = 0; group < groupCount.x * groupCount.y; group++) {
    const groupId = { x: group % groupCount.x, y: Math.floor(group / groupCount.x) };
    let memory;
    const common = {
      groupId,
      groupCount,
      i32: Int32Array,
      u8: Uint8Array,
      shared: (Elements, length) => (memory ??= new Elements(length)),
      atomicAdd: (array, at, value) => (array[at] += value),
    };
    let threads = Array.from({ length: width * height }, (_, t) => ({
      x: t % width,
      y: Math.floor(t / width),
    }))
      .map((localId) => ({
        localId,
        globalId: { x: groupId.x * width + localId.x, y: groupId.y * height + localId.y },
      }))
      .filter(({ globalId }) => globalId.x < across && globalId.y < down)
      .map((ids) => body(args, { ...common, ...ids }));
    while (threads.length > 0) threads = threads.filter((thread) => !thread.next().done);
  }
}

const wasm = await openDevice({ backend: 'cpu', engine: 'wasm' });
const native = await openDevice({ backend: 'cpu', engine: 'native' });
afterAll(() => Promise.all([wasm, native].map((device) => device.dispose())));

describe.for(Object.entries({ rows, bands, tiles, meetings }))(
  'random %s give what plain JavaScript does',
  ([, write]) => {
    test.for(Array.from({ length: LAST - FIRST }, (_, at) => FIRST + at))('seed %i', async (seed) => {
      const random = chooser(seed);
      const program = write(random);
      const made = kernel(
        { args: ARGS, workgroup: program.workgroup },
        compile(Function, program.text, (load) => load),
      );
      const device = seed % 2 ? native : wasm;
      for (const w of [1, 7, 16, 33, 64, 40 + random.below(150)]) {
        const [h, k] = [1 + random.below(random.pick(12, 40)), random.below(12) - 2];
        const numbers = (length, most) => Int32Array.from({ length }, () => random.below(most) - 2);
        const length = random.pick(w * h, w * h, 10 * w * h + 4000, w * h - 1);
        const data = {
          a: numbers(length, 300),
          bytes: Uint8Array.from(numbers(200, 300)),
          index: numbers(w * h + 200, 60),
          out: numbers(random.pick(length, 10 * w * h + 6000), 400),
        };
        const buffers = Object.fromEntries(
          Object.entries(data).map(([name, array]) => [name, device.upload(array)]),
        );
        const threads = program.threads(w, h);
        device.launch(made, { w, h, k, ...buffers }, { threads });
        const found = await buffers.out.read();
        runPlainly(program, { w, h, k, ...data }, threads);
        const wrong = found.findIndex((value, at) => value !== data.out[at]);
        expect(
          wrong,
          `w ${w}, h ${h}, k ${k}: ${found[wrong]} for ${data.out[wrong]} in\n${program.text}`,
        ).toBe(-1);
        for (const buffer of Object.values(buffers)) buffer.dispose();
      }
    });
  },
);
