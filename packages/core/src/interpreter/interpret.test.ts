import { describe, expect, test } from 'vitest';
import { buffer, build, f32, scratch, type Builder, type Shape } from '../../test/ir-builder.js';
import { withAliases } from '../ir/aliases.js';
import { OPS, type OpName } from '../ir/ops.js';
import { constant, normalize, TRUE } from '../ir/values.js';
import { interpret, interpretInSlices } from './interpret.js';

const ARRAYS = [buffer('out', 'i32'), scratch('shared', 'i32', 4), scratch('local', 'i32', 2)];

function run(body: (b: Builder) => unknown, threads = 4, strict = true, shape: Shape = {}) {
  const out = new Int32Array(8);
  const ir = build({ arrays: ARRAYS, scalars: ['u32'], ...shape }, body);
  interpret(ir, { threads: [threads, 1, 1], buffers: [out], scalars: [3e9], strict });
  return [...out];
}

const failure = (code: string, message: RegExp = /./) =>
  expect.objectContaining({ code, message: expect.stringMatching(message) });

describe('meaning', () => {
  test('every operation agrees with its definition', () => {
    const samples = {
      bool: [0, 1],
      i32: [0, -1, 33, 7, 2 ** 31 - 1, -(2 ** 31)],
      f32: [0, -0, 1.5, -2.5, 3e9, Infinity, NaN],
      f64: [-0, 0.1, 1e300, NaN],
    };
    for (const op of Object.keys(OPS) as OpName[]) {
      for (const [types, type] of OPS[op].signatures) {
        let cases: number[][] = [[]];
        for (const each of types)
          cases = cases.flatMap((start) => samples[each].map((value) => [...start, normalize(each, value)]));
        const ir = build({}, (b) => {
          for (const values of cases) {
            const args = values.map((value, index) => constant(types[index]!, value));
            b.log(args.length === 1 ? b.convert(op, args[0]!, type) : b.op(op, ...args));
          }
        });
        const found: number[] = [];
        interpret(ir, {
          threads: [1, 1, 1],
          buffers: [],
          log: (line) => found.push(type === 'bool' ? Number(line === 'true') : Number(line)),
        });
        expect(found, op).toEqual(
          cases.map(([a, b = 0, c = 0]) => normalize(type, OPS[op].evaluate(types[0]!, a!, b, c))),
        );
      }
    }
  });

  test('exactly the threads that were asked for run, in three dimensions', () => {
    const ir = build({ workgroup: [2, 2, 2] }, (b) =>
      b.log(b.id(), b.id('globalId', 1), b.id('globalId', 2), b.id('groupCount')),
    );
    const lines: string[] = [];
    interpret(ir, { threads: [3, 1, 3], buffers: [], log: (line) => lines.push(line) });
    expect(lines.toSorted()).toEqual([0, 1, 2].flatMap((x) => [0, 1, 2].map((z) => `${x} 0 ${z} 2`)));
  });

  test('a barrier orders shared memory, and scratch arrays start as zeros', () => {
    const out = run((b) => {
      const [id, lane] = [b.id(), b.id('localId')];
      b.store(2, 0, b.op('add', b.load(2, 0), id));
      b.store(1, lane, b.op('add', b.load(1, lane), id));
      b.barrier();
      b.store(0, id, b.op('add', b.op('mul', b.load(1, b.op('sub', 3, lane)), 10), b.load(2, 0)));
    }, 8);
    expect(out).toEqual([30, 21, 12, 3, 74, 65, 56, 47]);
  });

  test("a loop's parameters can swap", () => {
    const out = run((b) =>
      b.for(0, 3, [1, 2], (_, x, y) => [y, x]).forEach((value, index) => b.store(0, index, value)),
    );
    expect(out.slice(0, 2)).toEqual([2, 1]);
  });

  test('a lenient run loads 0 and drops stores out of bounds', () => {
    const out = run(
      (b) => [
        b.store(0, -1, 5),
        b.store(0, 8, 5),
        b.store(0, 0, b.op('add', b.load(0, 8), b.op('add', b.atomic('add', 0, -1, 1), 7))),
      ],
      1,
      false,
    );
    expect(out).toEqual([7, 0, 0, 0, 0, 0, 0, 0]);
  });

  test("a NaN's bits survive loads, selects, casts and stores", () => {
    const bits = Uint32Array.of(0x7f800001, 0xffc12345, 0x7fffffff, 1);
    const [copy, cast] = [new Uint32Array(4), new Uint32Array(4)];
    const ir = build(
      { arrays: [buffer('x', 'f32', 'input'), buffer('copy', 'f32'), buffer('cast', 'f32')] },
      (b) => {
        const value = b.op('select', TRUE, b.load(0, b.id()), f32(0));
        b.store(1, b.id(), value);
        b.store(2, b.id(), b.op('bitcast', b.op('bitcast', value)));
      },
    );
    interpret(ir, { threads: [4, 1, 1], buffers: [bits, copy, cast] });
    expect([copy, cast]).toEqual([bits, bits]);
  });

  test('narrow elements wrap and round, and atomics compare as their array does', () => {
    const buffers = [new Int8Array(1), new Uint16Array(1), Uint32Array.of(5, 3e9), Float32Array.of(1.5)];
    const ir = build(
      { arrays: [buffer('a', 'i8'), buffer('b', 'f16'), buffer('c', 'u32'), buffer('d', 'f32')] },
      (b) => {
        b.store(0, 0, 200);
        b.store(1, 0, f32(2049));
        b.atomic('max', 2, 0, -1);
        b.log(
          b.load(0, 0),
          b.load(1, 0),
          b.atomic('compareExchange', 2, 1, 3e9, 9),
          b.atomic('add', 3, 0, f32(2)),
        );
      },
    );
    const lines: string[] = [];
    interpret(ir, { threads: [1, 1, 1], buffers, strict: true, log: (line) => lines.push(line) });
    expect(lines).toEqual([`-56 2048 ${3e9 | 0} 1.5`]);
    expect([...buffers[2]!, ...buffers[3]!]).toEqual([2 ** 32 - 1, 9, 3.5]);
  });

  test.each<[string, (b: Builder) => unknown]>([
    ['an endless loop', (b) => b.loop([], () => {})],
    ['endless barriers', (b) => b.loop([], () => b.barrier())],
    ['a huge grid', () => {}],
  ])('%s runs in slices', (_, body) => {
    const slices = interpretInSlices(
      build({}, body),
      { threads: [2 ** 31 - 1, 2 ** 31 - 1, 1], buffers: [] },
      100,
    );
    expect([slices.next().done, slices.next().done, slices.next().done]).toEqual([false, false, false]);
  });
});

describe('a strict run', () => {
  test('names the thread, array, index and length of an access out of bounds', () => {
    expect(() => run((b) => b.line('out[i]').load(0, b.id()), 9)).toThrow(
      failure(
        'out-of-bounds',
        /globalId \[8, 0, 0\].*reads index 8 of buffer "out", whose length is 8[^]*out\[i\]/,
      ),
    );
  });

  test.each<[string, number, (b: Builder) => unknown]>([
    ['different writes', 2, (b) => b.store(0, 0, b.id())],
    ['a read after a write', 4, (b) => [b.store(1, b.id(), 1), b.load(1, 0)]],
    [
      'a write after reads, one of them its own',
      4,
      (b) => [b.load(1, 0), b.if(b.op('eq', b.id(), 3), () => b.store(1, 0, 1))],
    ],
    ['a read beside an atomic', 2, (b) => [b.atomic('add', 0, 0, 1), b.load(0, 0)]],
    ['groups, despite a barrier', 8, (b) => [b.store(0, b.id(), 1), b.barrier(), b.load(0, 0)]],
  ])('finds a race between %s', (_, threads, body) => {
    expect(() => run(body, threads)).toThrow(failure('data-race'));
  });

  test('accepts atomics, equal writes, shared reads and what a barrier orders', () => {
    const out = run((b) => {
      b.atomic('add', 0, 0, 1);
      b.store(0, 1, 7);
      b.load(0, 2);
      b.atomic('add', 1, 0, 1);
      b.barrier();
      b.store(0, 3, b.load(1, 0));
    }, 8);
    expect(out.slice(0, 4)).toEqual([8, 7, 0, 4]);
  });

  test('finds a race through an alias of another type, and quotes both sides', () => {
    const words = new Int32Array(4);
    const racing = (stride: number) => () => {
      const ir = build({ arrays: [buffer('words', 'i32'), buffer('bytes', 'u8', 'input')] }, (b) => {
        b.line('words[i] = 1').store(0, b.id(), 1);
        b.line('bytes[j]').load(1, b.op('mul', b.id(), stride));
      });
      interpret(withAliases(ir, [0, 0]), { threads: [4, 1, 1], buffers: [words, words], strict: true });
    };
    expect(racing(4)).not.toThrow();
    expect(racing(3)).toThrow(
      failure('data-race', /\[1, 0, 0\].*"bytes".*\[0, 0, 0\].*"words"[^]*words\[i\] = 1[^]*bytes\[j\]/),
    );
  });
});
