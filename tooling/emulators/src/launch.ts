/** Turns a launch into calls, as an engine does for one of its workers. `c/kernel-abi.ts` is the contract. */
import { DUTIES, ORDERS, type KernelCode } from '@lanewise/backend-cpu/internal';
import { ELEMENTS, type KernelIR, type Triple } from '@lanewise/core/compiler';
import type { Binding } from '@lanewise/runtime';
import type { GuardedEnd, Layout } from './layout.js';
import type { Call, Job } from './runner.js';

export interface Launch {
  readonly threads: Triple;
  readonly buffers: readonly Binding<ArrayBuffer>[];
  readonly scalars: readonly number[];
}

/** Bytes that one buffer, or several that overlap, may touch. */
interface Stretch {
  readonly memory: ArrayBuffer;
  readonly name: string;
  start: number;
  end: number;
  alignment: number;
  address?: number;
}

/** A choice among `count`. */
type Chooser = (count: number) => number;

/** The choices depend on nothing but the launch, so a fault comes again. */
function chooserFor({ threads, buffers }: Launch): Chooser {
  let state = [...threads, ...buffers.map(({ bytes }) => bytes)].reduce(
    (sum, one) => Math.imul(sum, 31) + one,
    1,
  );
  return (count) => {
    state = Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) + 0x9e3779b9;
    return Math.floor(((state >>> 0) / 2 ** 32) * count);
  };
}

function placeBuffers(layout: Layout, ir: KernelIR, { buffers }: Launch, choose: Chooser): number[] {
  const stretches: Stretch[] = [];
  const owners: Stretch[] = [];
  for (const [index, { memory, offset, bytes }] of [...buffers.entries()].toSorted(
    ([, a], [, b]) => a.offset - b.offset,
  )) {
    const { name, element } = ir.arrays[index]!;
    const size = ELEMENTS[element].bytes;
    // Element 0 of an empty buffer can be read.
    const end = offset + Math.max(bytes, size);
    let owner = stretches.find((one) => one.memory === memory && offset < one.end);
    if (!owner) stretches.push((owner = { memory, name, start: offset, end, alignment: size }));
    owner.end = Math.max(owner.end, end);
    owner.alignment = Math.max(owner.alignment, size);
    owners[index] = owner;
  }
  for (const stretch of stretches) {
    const { memory, name, alignment } = stretch;
    stretch.start -= stretch.start % alignment;
    const contents = new Uint8Array(
      memory,
      stretch.start,
      alignment * Math.ceil((stretch.end - stretch.start) / alignment),
    );
    const guarded: GuardedEnd = choose(4) === 0 ? 'start' : 'end';
    stretch.address = layout.add(`buffer ${name}`, 'data', contents, guarded).address;
  }
  return buffers.map(({ offset }, index) => owners[index]!.address! + offset - owners[index]!.start);
}

function wordsFor(
  ir: KernelIR,
  { threads, buffers, scalars }: Launch,
  addresses: readonly number[],
): Uint8Array {
  const whole = [...threads, ...buffers.flatMap(({ length }, index) => [addresses[index]!, length])];
  const { buffer } = BigUint64Array.from([...whole, ...scalars.map(() => 0)], BigInt);
  const view = new DataView(buffer);
  for (const [index, value] of scalars.entries()) {
    const [at, { element }] = [8 * (whole.length + index), ir.scalars[index]!];
    if (element === 'f64') view.setFloat64(at, value, true);
    else if (element === 'f32') view.setFloat32(at, value, true);
    else view.setInt32(at, value, true);
  }
  return new Uint8Array(buffer);
}

export function planLaunch(layout: Layout, ir: KernelIR, code: KernelCode, launch: Launch): Job {
  const choose = chooserFor(launch);
  const scratch = layout.add(
    'the scratch memory',
    'junk',
    code.scratchBytes,
    choose(2) ? 'start' : 'end',
  ).address;
  const isAlone = choose(3) === 0;
  const room = code.atomics.keepsTotals && !isAlone ? 4096 << (2 * choose(2)) : 0;
  const totals = layout.add('the private totals', 'junk', room, 'end').address;
  const addresses = placeBuffers(layout, ir, launch, choose);
  const words = layout.add('the arguments', 'data', wordsFor(ir, launch, addresses), 'end').address;

  const call = (begin: number, end: number, duty: keyof typeof DUTIES, part = 0, parts = 0): Call => {
    const cells = new Int32Array(ORDERS.parts + 1);
    new BigInt64Array(cells.buffer)[ORDERS.totals / 2] = BigInt(totals - scratch);
    cells[ORDERS.room] = room;
    cells[ORDERS.duty] = DUTIES[duty];
    cells[ORDERS.part] = part;
    cells[ORDERS.parts] = parts;
    return { args: [words, begin, end, scratch], orders: new Uint8Array(cells.buffer, 4 * ORDERS.totals) };
  };
  const items = launch.threads.reduce(
    (count, threads, axis) => count * Math.ceil(threads / code.span[axis]!),
    1,
  );
  const cuts = [0, items, ...Array.from({ length: choose(3) }, () => choose(items))];
  const edges = [...new Set(cuts)].toSorted((a, b) => a - b);
  const calls = edges
    .slice(1)
    .map((end, index) => call(edges[index]!, end, isAlone ? 'alone' : index === 0 ? 'first' : 'later'));
  const parts = room > 0 ? 1 + choose(3) : 0;
  for (let part = 0; part < parts; part++) calls.push(call(0, 1, 'merge', part, parts));
  return { calls, ordersAddress: scratch + 4 * ORDERS.totals };
}
