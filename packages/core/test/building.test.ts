import { f32, helper, i32, i64, input, kernel, output, u8, type Kernel } from '@lanewise/core';
import {
  constant,
  FunctionBuilder,
  int,
  interpret,
  kernelFromIR,
  kernelIR,
  OPS,
  rewrite,
  settledIR,
  variantsOf,
  verify,
  withClampedOutputs,
  type KernelIR,
  type OpName,
  type Value,
} from '@lanewise/core/compiler';
import { describe, expect, test } from 'vitest';
import { randomKernel, resultsOf, seeded } from './random-ir.js';

function run(made: Kernel, buffers: (Float32Array | Int32Array | Uint8Array)[], scalars: number[] = []) {
  const ir = kernelIR(made);
  verify(ir);
  interpret(ir, { threads: [buffers.at(-1)!.length, 1, 1], buffers, scalars, strict: true });
  return [...buffers.at(-1)!];
}

const refusal = (message: RegExp) =>
  expect.objectContaining({ code: 'invalid-kernel', message: expect.stringMatching(message) });

describe('FunctionBuilder', () => {
  const collatz = (start: number) => {
    let steps = 0;
    for (let n = (start & 63) + 1; n !== 1; n = n & 1 ? 3 * n + 1 : n >> 1) steps++;
    return steps;
  };
  const STEPS: [(b: FunctionBuilder, x: Value, y: Value) => Value, (x: number, y: number) => number][] = [
    [(b, x, y) => b.op('add', x, y), (x, y) => (x + y) | 0],
    [(b, x, y) => b.op('mul', x, y), Math.imul],
    [(b, x, y) => b.op('div', x, y), (x, y) => (x / y) | 0],
    [(b, x, y) => b.select(b.op('ltU', x, y), x, int(-7)), (x, y) => (x >>> 0 < y >>> 0 ? x : -7)],
    [(b, x) => b.call('collatz', collatz, i32, x), collatz],
    [(b, x, y) => b.call('max', Math.max, i32, x, y), Math.max],
    [
      (b, x) => b.op('toInt', b.op('mul', b.convert('toFloat', 'f32', x), constant('f32', 0.3))),
      (x) => i32(f32(f32(x) * f32(0.3))),
    ],
  ];

  test.each([1, 2, 3, 4, 5, 6, 7, 8])('random program %i agrees with JavaScript', (seed) => {
    const random = seeded(seed);
    const below = (count: number) => Math.floor(random() * count);
    const x = Int32Array.from({ length: 16 }, () => below(2 ** (1 + below(32))));
    const b = new FunctionBuilder();
    const id = b.id('globalId', 0);
    const values: Value[] = [b.load('x', i32, id), b.scalar('n', i32), id];
    const expected = Array.from(x, (element, i) => [element, -12345, i]);
    for (let step = 0; step < 20; step++) {
      const [build, mean] = STEPS[below(STEPS.length)]!;
      const other = below(values.length);
      values.push(b.op('xor', values[0]!, build(b, values.at(-1)!, values[other]!)));
      for (const row of expected) row.push(row[0]! ^ mean(row.at(-1)!, row[other]!));
    }
    b.store('y', i32, id, values.at(-1)!);
    expect(run(b.kernel('random'), [x, new Int32Array(16)], [-12345])).toEqual(
      expected.map((row) => row.at(-1)),
    );
  });

  test('a helper takes parameters and arguments, and may be called in a branch, a loop and another', () => {
    const inner = new FunctionBuilder(1);
    inner.return(inner.op('mul', inner.param(0, f32), inner.scalar('gain', f32)));
    const own = new FunctionBuilder();
    own.returnArguments({ gain: 'outer.gain' });
    const half = new FunctionBuilder();
    const halve = helper({ uses: { HALF: 0.5 } }, ({ HALF }, value: number) => value * HALF);
    half.return(half.call('halve', halve, f32, half.param(0, i32)));
    const outer = new FunctionBuilder();
    outer.return(outer.call('half', half.helper('half'), i32, outer.param(0, i32)));
    const uses = {
      scale: inner.helper<(value: number, args: object) => number>('scale'),
      own: own.helper<(args: object) => object>('own'),
      half: outer.helper<(value: number) => number>('outer'),
    };
    const made = kernel(
      { args: { 'outer.gain': f32, y: output(f32) }, uses },
      (args, { globalId: { x }, scale, own, half }) => {
        let value = 1;
        for (let i = 0; i < x; i++) if (i !== 1) value = scale(value, own(args));
        args.y[x] = value + half(x);
      },
    );
    expect(run(made, [new Float32Array(5)], [3])).toEqual([1, 3, 4, 10, 29]);
  });

  test('a buffer that is loaded and stored is one output, and a narrow one wraps or clamps', () => {
    const b = new FunctionBuilder();
    const id = b.id('globalId', 0);
    b.store('"\n', u8, id, b.op('add', b.load('"\n', u8, id), int(10)));
    expect(b.args).toEqual({ '"\n': output(u8) });
    const made = b.kernel('bytes');
    expect(run(made, [Uint8Array.of(1, 250)])).toEqual([11, 4]);
    expect(run(withClampedOutputs(made, ['"\n']), [Uint8Array.of(1, 250)])).toEqual([11, 255]);
    expect(() => kernelIR(withClampedOutputs(kernelFromIR(settledIR(made)), ['"\n']))).toThrow(
      /cannot clamp/,
    );
  });

  test('a fault at run time quotes the statement', () => {
    const b = new FunctionBuilder();
    b.store('y', f32, int(0), b.load('x', f32, int(9)));
    expect(() => run(b.kernel('far'), [new Float32Array(1), new Float32Array(1)])).toThrow(
      /kernel "far", line 2.*\n.*load f32\[\] "x"/,
    );
  });

  test.each<[RegExp, (b: FunctionBuilder) => unknown]>([
    [/no operation add\(i32, f32\)/, (b) => b.op('add', int(1), b.scalar('a', f32))],
    [/no operation neg\(i32, i32\)/, (b) => b.op('neg', int(1), int(2))],
    [/f32, f64 or i32, not .*u8/, (b) => b.param(0, u8 as never)],
    [/f32, f64 or i32, not .*i64/, (b) => b.scalar('a', i64 as never)],
    [/args.x holds bigints/, (b) => b.load('x', i64 as never, int(0))],
    [/no id threadId 0/, (b) => b.id('threadId' as never, 0)],
    [/no operation plus/, (b) => b.op('plus' as never, int(1))],
    [/no operation toInt\(f32\) that gives f32/, (b) => b.convert('toInt', 'f32', b.scalar('a', f32))],
    [/nor a value of this builder/, (b) => b.return(new FunctionBuilder().scalar('a', f32))],
    [/nor a value of this builder/, (b) => b.load('x', f32, 0 as never)],
    [/args.x is used as f32 and as f32\[\]/, (b) => [b.scalar('x', f32), b.load('x', f32, int(0))]],
    [/two functions by the name "f"/, (b) => [b.call('f', Math.sin, f32), b.call('f', Math.cos, f32)]],
    [/a helper or a function, but got 3/, (b) => b.call('f', 3 as never, f32)],
    [/bigint/, (b) => kernelIR((b.load('x', i64 as never, int(0)), b.kernel('k')))],
    [/bigint/, (b) => kernelIR((b.store('x', i64 as never, int(0), int(1)), b.kernel('k')))],
    [/workgroup must be/, (b) => b.kernel('k', [0])],
  ])('misuse is refused with %s', (message, misuse) => {
    expect(() => misuse(new FunctionBuilder())).toThrow(refusal(message));
  });
});

describe('kernelFromIR', () => {
  const sum = kernel(
    { name: 'sum', args: { x: input(f32), n: i32, y: output(f32) } },
    ({ x, n, y }, { globalId }) => {
      for (let i = 0; i < n; i++) y[globalId.x]! += x[globalId.x]!;
    },
  );

  test('runs what a pass made of another kernel', () => {
    const source = settledIR(sum);
    const ir = rewrite(source.ir, (old, rewriter) =>
      old.kind === 'op' && old.op === 'add' && old.result.type === 'f32'
        ? [rewriter.op('sub', rewriter.values(old.args), old.at)]
        : undefined,
    );
    const made = kernelFromIR({ ...source, ir });
    expect(made).toMatchObject({ name: 'sum', args: sum.args, workgroup: sum.workgroup });
    expect(run(made, [Float32Array.of(1, 2), new Float32Array(2)], [3])).toEqual([-3, -6]);
  });

  test('declares 64-bit arguments as they were, and needs f64 where it holds one', () => {
    const wide = kernel({ args: { a: i64, b: i64, y: output(i64) } }, ({ a, b, y }) => void (y[0] = a ^ b));
    expect(kernelFromIR(settledIR(wide)).args).toEqual(wide.args);
    expect(settledIR(kernelFromIR(settledIR(wide))).usesDoubles).toBe(false);
    expect(settledIR(kernelFromIR({ ir: randomKernel(1), usesDoubles: false })).usesDoubles).toBe(true);
  });

  test('keeps the meaning of random IR', () => {
    for (let seed = 1; seed <= 60; seed++) {
      const ir = randomKernel(seed);
      const made = kernelFromIR({ ir, usesDoubles: true });
      expect(resultsOf(kernelIR(made), seed), `seed ${seed}`).toEqual(resultsOf(ir, seed));
    }
  });

  test.each<[RegExp, (ir: KernelIR) => object]>([
    [
      /kernel "sum".*not visible/,
      ({ body }) => ({ body: { ...body, statements: body.statements.slice(-1) } }),
    ],
    [/there is no scalar 0/, () => ({ scalars: [] })],
    [/have one name/, () => ({ scalars: [{ name: 'x', element: 'i32' }] })],
    [/its own `memory`/, ({ arrays }) => ({ arrays: arrays.map((array) => ({ ...array, memory: 0 })) })],
    [/workgroup must be/, () => ({ workgroup: [0, 1, 1] })],
    [/expected \{ ir, usesDoubles \}/, () => ({ body: undefined })],
  ])('refuses IR with %s', (message, change) => {
    const { ir, usesDoubles } = settledIR(sum);
    expect(() => kernelFromIR({ ir: { ...ir, ...change(ir) }, usesDoubles })).toThrow(refusal(message));
  });
});

describe('every operation on f64 gives its answer, with f64 or without, or is refused', () => {
  const X = [2.5, 3, 0.75];
  const forms = Object.entries(OPS).flatMap(([op, { signatures }]) =>
    signatures
      .filter(([operands, result]) => [...operands, result].includes('f64'))
      .map(([operands, result]) => ({ op: op as OpName, operands, result })),
  );
  type Form = (typeof forms)[number];
  type Builder = Pick<FunctionBuilder, 'convert'>;

  /** From f32 to f32, so that no argument asks for f64. */
  function apply(b: Builder, { op, operands, result }: Form, xs: readonly Value[]) {
    const args = operands.map((type, i) => {
      if (type === 'bool') return b.convert('lt', type, xs[0]!, xs[1]!);
      return type === 'f32' ? xs[i]! : b.convert(type === 'i32' ? 'toInt' : 'toFloat', type, xs[i]!);
    });
    const value = b.convert(op, result, ...args);
    if (result === 'bool') return b.convert('select', 'f32', value, constant('f32', 1), constant('f32', 0));
    return b.convert('toFloat', 'f32', value);
  }

  function expectAnswer(made: Kernel, { op, operands, result }: Form) {
    const [a, b, c] = X.map((x, i) => (operands[i] === 'i32' ? Math.trunc(x) : x));
    const expected = Math.fround(constant(result, OPS[op].evaluate(result, a!, b!, c!)).value);
    for (const hasDoubles of settledIR(made).usesDoubles ? [true] : [true, false]) {
      const [threads, buffers] = [[1, 1, 1] as const, [Float32Array.from(X), new Float32Array(1)]];
      const variants = variantsOf(made, { hasDoubles, subgroupSize: 1 });
      const { ir, bounds } = variants.choose({ threads, buffers, scalars: [] });
      interpret(ir, { threads, buffers, scalars: bounds });
      if (Number.isNaN(expected)) expect(buffers[1]![0]).toBeNaN();
      else expect(buffers[1]![0]! / (expected || 1)).toBeCloseTo(expected ? 1 : 0, 5);
    }
  }

  function built(compute: (b: FunctionBuilder, xs: Value[]) => Value) {
    const b = new FunctionBuilder();
    const xs = X.map((_, i) => b.load('x', f32, int(i)));
    b.store('y', f32, int(0), compute(b, xs));
    return b.kernel('one');
  }

  test.each(forms)('$op of $operands', (form) => {
    const { ir } = settledIR(built((b, xs) => b.op('fma', ...xs)));
    const changed = rewrite(ir, (old, rewriter) => {
      if (old.kind !== 'op') return undefined;
      const convert: Builder['convert'] = (op, type, ...args) => rewriter.op(op, args, old.at, type);
      return [apply({ convert }, form, rewriter.values(old.args))];
    });
    // An index must be whole.
    if (form.op !== 'toIndex') expectAnswer(kernelFromIR({ ir: changed, usesDoubles: false }), form);

    const make = () => built((b, xs) => apply(b, form, xs));
    if (OPS[form.op].early || /word/i.test(form.op)) expect(make).toThrow(refusal(/own use/));
    else expectAnswer(make(), form);
  });
});
