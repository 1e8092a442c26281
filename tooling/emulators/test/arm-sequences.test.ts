/** What kernels seldom reach in the Arm target: long distances, large frames, and every constant form and shuffle. */
import { finish } from '@lanewise/core/stepwise';
import { describeWith } from '@lanewise/real-parts/vitest';
import { afterAll, expect, test } from 'vitest';
import { allocate } from '../../../packages/backend-cpu/src/code/allocate.js';
import { arm } from '../../../packages/backend-cpu/src/code/arm/architecture.js';
import {
  ADDRESS_OF_DATA,
  codeOf,
  JUMP,
  JUMP_IF,
  JUMP_IF_BIT,
  JUMP_IF_ZERO,
  put,
  setInteger,
} from '../../../packages/backend-cpu/src/code/arm/sequences.js';
import { Assembler, Label } from '../../../packages/backend-cpu/src/code/assembler.js';
import { Builder } from '../../../packages/backend-cpu/src/code/builder.js';
import {
  address,
  GENERAL,
  placed,
  Slot,
  VECTOR,
} from '../../../packages/backend-cpu/src/code/instructions.js';
import { link } from '../../../packages/backend-cpu/src/code/link.js';
import { prune } from '../../../packages/backend-cpu/src/code/prune.js';
import { MACHINES } from '../src/machines.js';
import { Runner } from '../src/runner.js';
import { NEEDS } from './needs.js';

const architecture = arm();
const { [GENERAL]: general, [VECTOR]: vector } = architecture.files;
const upTo = (count) => [...Array(count).keys()];
const write = (out, opcode, ...rest) => opcode.write(out, placed(opcode, ...rest));

function loadVector(out, register, bytes) {
  const { opcode, size, operands = [], immediate } = architecture.recipes.vector(new Label(bytes));
  write(out, opcode, size, [register, ...operands], immediate);
}

/** Undefined instructions, for more than a short jump reaches. */
function fillFar(out) {
  for (let word = 0; word < 2 ** 18 + 8; word++) out.word(0);
}

describeWith(NEEDS.neon, 'Arm code', () => {
  const runner = new Runner(MACHINES.neon);
  afterAll(() => runner.close());

  /** x0 points to `data`. */
  async function run(out, data, stackBytes = 0) {
    const contents = new Uint8Array(data.buffer);
    const result = await runner.run({ ...finish(out.finish()), stackBytes }, 60_000, (layout) => ({
      calls: [
        { args: [layout.add('the data', 'data', contents, 'end').address], orders: new Uint8Array(24) },
      ],
      ordersAddress: layout.add('the orders', 'junk', 24, 'end').address,
    }));
    expect(result).toBe(0);
    return data;
  }

  function runBody(data, body, frameBytes = 64) {
    const out = new Assembler(false);
    architecture.enter(out, frameBytes);
    body(out);
    write(out, architecture.answer, 4, []);
    architecture.leave(out);
    return run(out, data, frameBytes);
  }

  test('jumps further than one instruction reaches, and only when it should', async () => {
    const jumps = [
      [JUMP_IF, [], codeOf('lt')],
      [JUMP_IF_ZERO, [1], codeOf('ne')],
      [JUMP_IF_BIT, [1], 2 * 2 + 1],
    ];
    const found = await runBody(new Int32Array(3), (out) => {
      const [start, wrong] = [new Label(), new Label()];
      const ends = jumps.map(() => [new Label(), new Label()]);
      setInteger(out, 1, 4);
      put(out, 'cmp_immediate', 4, [1], 5);
      write(out, JUMP, 0, [], 0, start);
      for (const [index, [there, back]] of ends.entries()) {
        out.place(there);
        write(out, general.store, 4, [address(0, 4 * index), 1]);
        write(out, JUMP, 0, [], 0, back);
      }
      out.place(wrong);
      fillFar(out);
      out.place(start);
      for (const [index, [opcode, operands, taken]] of jumps.entries()) {
        write(out, opcode, 4, operands, taken ^ 1, wrong);
        write(out, opcode, 4, operands, taken, ends[index][0]);
        out.word(0);
        out.place(ends[index][1]);
      }
    });
    expect([...found]).toEqual([4, 4, 4]);
  });

  test('reaches constants and tables that are far away', async () => {
    const bytes = Uint8Array.from(upTo(16), (at) => 7 * at + 1);
    const found = await runBody(new Uint8Array(32), (out) => {
      const end = new Label();
      loadVector(out, 0, bytes);
      write(out, ADDRESS_OF_DATA, 8, [1, address(new Label(bytes.toReversed()))]);
      write(out, vector.load, 16, [1, address(1)]);
      for (const register of [0, 1]) write(out, vector.store, 16, [address(0, 16 * register), register]);
      write(out, JUMP, 0, [], 0, end);
      fillFar(out);
      out.place(end);
    });
    expect([...found]).toEqual([...bytes, ...bytes.toReversed()]);
  });

  test('keeps values all over a frame of a megabyte', async () => {
    const offsets = [0, 32_760, 32_768, 65_528, 65_536, 100_000, 2 ** 20 - 8];
    const slots = offsets.map((offset) => Object.assign(new Slot(8), { offset }));
    const body = (out) => {
      for (const slot of slots) {
        setInteger(out, 1, slot.offset + 1);
        write(out, general.store, 8, [address(slot), 1]);
      }
      for (const [index, slot] of slots.entries()) {
        write(out, vector.load, 8, [0, address(slot)]);
        write(out, vector.store, 8, [address(0, 8 * index), 0]);
      }
    };
    const found = await runBody(new BigInt64Array(offsets.length), body, 2 ** 20);
    expect(Array.from(found, Number)).toEqual(offsets.map((offset) => offset + 1));
  });

  test('makes integers of every shape', async () => {
    const sizes = [0, 1, 0xffff, 0x12345, 0xffff1234, 0x55555555, 0x7ffffffe, 0x123456789abcd, 0x3fffff00000];
    const values = [...sizes, ...upTo(53).map((bit) => 2 ** bit)].flatMap((size) => [
      size,
      0 - size,
      size - 1,
    ]);
    const found = await runBody(new BigInt64Array(values.length), (out) => {
      for (const [index, value] of values.entries()) {
        setInteger(out, 1, value);
        write(out, general.store, 8, [address(0, 8 * index), 1]);
      }
    });
    expect([...found]).toEqual(values.map(BigInt));
  });

  test('makes vectors of every shape', async () => {
    const words = [
      0,
      -1,
      0xff,
      0x7f7f7f7f,
      0x12001200,
      0x340034,
      0x560000,
      -0x5601,
      2 ** 31,
      2 ** 31 - 1,
      0x1234,
    ];
    const vectors = [
      ...words.flatMap((word) => [Int32Array.of(word, word, word, word), Int32Array.of(word, 0, word, 0)]),
      ...[1, -0.125, 31, 0.1, 32].flatMap((value) => [
        new Float32Array(4).fill(value),
        Float32Array.of(value, 0, 0, 0),
        Float64Array.of(value, value),
        Float64Array.of(value, 0),
      ]),
    ].map(({ buffer }) => new Uint8Array(buffer));
    const found = await runBody(new Uint8Array(16 * vectors.length), (out) => {
      for (const [index, bytes] of vectors.entries()) {
        loadVector(out, 0, bytes);
        write(out, vector.store, 16, [address(0, 16 * index), 0]);
      }
    });
    expect([...found]).toEqual(vectors.flatMap((bytes) => [...bytes]));
  });

  test('shuffles two vectors in every way', async () => {
    const patterns = upTo(8 ** 4).map((code) => upTo(4).map((lane) => (code >> (3 * lane)) & 7));
    const b = new Builder(architecture, { uses: [], constants: new Map() });
    const pointer = b.virtual(GENERAL, 8);
    const args = [0, 1].map((id) => ({ kind: 'variable', id, type: 'i32', lanes: 4 }));
    for (const arg of args)
      b.define(
        arg,
        b.constant(
          'i32',
          upTo(4).map((lane) => 4 * arg.id + lane),
        ),
      );
    for (const [index, sources] of patterns.entries()) {
      const result = architecture.rules.shuffle(b, { args, sources, result: args[0] });
      b.run(vector.store, 16, [address(pointer, 16 * index), result]);
    }
    finish(prune(b.instructions));
    const entry = finish(allocate({ params: [pointer], nodes: b.scope.nodes }, architecture));
    const out = new Assembler(false);
    const frameBytes = finish(
      link(out, architecture, { entry, end: new Label(), routines: new Map(), passed: [] }),
    );
    expect([...(await run(out, new Int32Array(4 * patterns.length), frameBytes))]).toEqual(patterns.flat());
  });
});
