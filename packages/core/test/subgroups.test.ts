import { f32, i32, input, output, u32 } from '@lanewise/core';
import {
  checkBarriers,
  emulateShuffles,
  expandSubgroups,
  forEachStatement,
  interpret,
  optimize,
  printIR,
  verify,
  type KernelIR,
} from '@lanewise/core/compiler';
import { describe, expect, test } from 'vitest';
import { compileText } from './text-kernels.js';

type Meaning = (all: number[], lane: number) => number | boolean;

const sum = (values: number[]) => values.reduce((a, b) => a + b, 0);
const at =
  (source: (lane: number, v: number) => number): Meaning =>
  (all, lane) =>
    all[source(lane, all[lane]!)] ?? all[lane]!;

const MEANINGS: Record<string, Meaning> = {
  'c.subgroupLane + +c.subgroupElect()': (_, lane) => lane || 1,
  'c.subgroupAdd(v)': sum,
  'c.subgroupAdd(v > 0)': (all) => all.filter((v) => v > 0).length,
  'c.subgroupAdd(v & 1 ? v : 0.5) * 2': (all) => sum(all.map((v) => (v & 1 ? 2 * v : 1))),
  'c.subgroupMul(v < 0 ? -1 : 1)': (all) => all.reduce((p, v) => (v < 0 ? -p : p), 1),
  'c.subgroupMin(v) * 100 + c.subgroupMax(v)': (all) => Math.min(...all) * 100 + Math.max(...all),
  'c.subgroupMin(v >>> 0) > 99': (all) => all.every((v) => v < 0),
  'c.subgroupXor(v) + c.subgroupOr(v & 48)': (all) =>
    all.reduce((p, v) => p ^ v) + all.reduce((p, v) => p | (v & 48), 0),
  'c.subgroupAll(v) + 2 * c.subgroupAny(v === 7)': (all) => +all.every(Boolean) + 2 * +all.includes(7),
  'c.subgroupInclusiveAdd(v)': (all, lane) => sum(all.slice(0, lane + 1)),
  'c.subgroupExclusiveAdd(v / 2) * 2': (all, lane) => sum(all.slice(0, lane)),
  'c.subgroupShuffle(v, v)': at((_, v) => v),
  'c.subgroupShuffleXor(v, 5)': at((lane) => lane ^ 5),
  'c.subgroupShuffleUp(v, v)': at((lane, v) => lane - v),
  'c.subgroupShuffleDown(v, v >>> 0)': at((lane, v) => lane + (v >>> 0)),
  'c.subgroupShuffleDown(v, 2147483647)': at(() => -1),
  'c.subgroupBroadcastFirst(v > 0) === true': (all) => all[0]! > 0,
  '(() => { for (let n = 0; n < c.groupCount.x; n++) v = c.subgroupShuffleUp(v, 1); return v; })()': (
    all,
    lane,
  ) => all[Math.max(lane - 2, 0)]!,
};

function compile(statements: string, workgroup = [4], type: typeof i32 | typeof u32 | typeof f32 = i32) {
  const text = `({ x, out }, c) => {
    const i = ((c.groupId.x * c.groupSize.z + c.localId.z) * c.groupSize.y + c.localId.y) * c.groupSize.x + c.localId.x;
    let v = x[i]; ${statements} }`;
  return compileText(text, { x: input(type), out: output(type) }, {}, workgroup);
}

function checkValid(ir: KernelIR) {
  verify(ir);
  checkBarriers(ir);
}

describe.for([[1], [7], [32], [33], [5, 3, 3], [8, 8]].map((workgroup) => ({ workgroup })))(
  'in groups of $workgroup',
  ({ workgroup }) => {
    const [width = 1, height = 1, depth = 1] = workgroup;
    const threads = width * height * depth;
    const x = Int32Array.from({ length: 2 * threads }, (_, i) => ((i * i * 7 + 3) % 61) - 20);
    const expressions = Object.keys(MEANINGS);
    const ir = compile(
      expressions.map((text, row) => `out[${row * x.length} + i] = ${text};`).join('\n'),
      workgroup,
    );

    test.each([1, 4, 32, 64])('each form means the same at size %i', (subgroupSize) => {
      const expected = Object.values(MEANINGS).flatMap((meaning) =>
        Array.from(x, (_, i) => {
          const lane = (i % threads) % subgroupSize;
          const end = Math.min(i - lane + subgroupSize, i - (i % threads) + threads);
          return Number(meaning([...x.subarray(i - lane, end)], lane));
        }),
      );
      const expanded = expandSubgroups(ir, subgroupSize);
      const emulated = emulateShuffles(expanded, subgroupSize);
      const forms = [ir, expanded, emulated];
      for (const form of forms) {
        checkValid(form);
        for (const strict of [true, false]) {
          const out = new Int32Array(expected.length);
          const options = {
            threads: [2 * width, height, depth],
            buffers: [x, out],
            strict,
            subgroupSize,
          } as const;
          interpret(strict ? form : optimize(form), options);
          expect([...out]).toEqual(expected);
        }
      }
    });
  },
);

function subgroupOps(ir: KernelIR) {
  const ops: string[] = [];
  forEachStatement(ir.body.statements, (found) => {
    if (found.kind === 'subgroup') ops.push(found.op);
  });
  return ops;
}

test('a reduction expands to one shuffle for each doubling, and emulation leaves none', () => {
  const ir = compile('out[i] = c.subgroupAdd(v);', [64]);
  expect(printIR(ir)).toContain('subgroup.add %');
  const expanded = expandSubgroups(ir, 32);
  expect(subgroupOps(optimize(expanded, { observe: checkValid }))).toEqual(Array(5).fill('shuffle'));
  expect(subgroupOps(emulateShuffles(expanded, 32))).toEqual([]);
});

test('a kernel that only names the built-ins has no subgroup operation', () => {
  expect(subgroupOps(compile('const { subgroupSize, subgroupLane, subgroupAdd } = c; out[i] = v;'))).toEqual(
    [],
  );
});

test('sums of integers are exact past 32 bits', () => {
  const [x, out] = [Uint32Array.of(2 ** 31, 2 ** 30, 0, 0), new Uint32Array(4)];
  const run = (ir: KernelIR) => interpret(ir, { threads: [4, 1, 1], buffers: [x, out], strict: true });
  run(compile('out[i] = c.subgroupAdd(v) / 2 ** 30;', [4], u32));
  expect([...out]).toEqual([3, 3, 3, 3]);
  run(compile('out[i] = c.subgroupAdd(v * 3) / 2 ** 30;', [4], u32));
  expect([...out]).toEqual([9, 9, 9, 9]);
});

test.each([
  ['if (v > 0) out[i] = c.subgroupAdd(v);', /every thread of the group/],
  ['if (v > 0) c.subgroupAdd(v);', /every thread of the group/],
  ['if (v > 0) return; out[i] = c.subgroupElect();', /every thread of the group/],
  ['out[i] = v > 0 && c.subgroupAny(v);', /every thread of the group/],
  ['for (let n = 0; n < c.subgroupLane; n++) v = c.subgroupShuffle(v, n);', /every thread of the group/],
  ['if (c.subgroupAll(v > 0)) c.barrier();', /every thread of the group/],
  ['out[i] = c.subgroupShuffle(v, 0.5);', /Expected a whole number/],
  ['out[i] = c.subgroupShuffle(v);', /Expected an integer|undefined/],
  ['out[i] = c.subgroupAdd(x);', /Expected a number/],
  ['c.shared(c.i32, c.subgroupSize)[0] = 1;', /must be a constant/],
])('%s does not compile', (statements, message) => {
  expect(() => compile(statements)).toThrow(
    expect.objectContaining({ code: 'invalid-kernel', message: expect.stringMatching(message) }),
  );
});

test.each([0, 3, 2048, NaN])('%d is no size for a subgroup', (size) => {
  expect(() => expandSubgroups(compile(''), size)).toThrow(/power of two/);
});
