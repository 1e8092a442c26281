import { describe, expect, test } from 'vitest';
import { buffer, build, f32, scratch, type Builder, type Operand } from '../../test/ir-builder.js';
import { analyzeUniformity } from '../analysis/uniformity.js';
import { defineNumerics, optimize } from '../at-once.js';
import { interpret } from '../interpreter/interpret.js';
import { withAliases } from '../ir/aliases.js';
import type { KernelIR, Statement, Value } from '../ir/nodes.js';
import { FALSE, TRUE } from '../ir/values.js';
import { verify } from '../ir/verify.js';
import { blocksOf, forEachStatement } from '../ir/walk.js';
import { finish } from '../steps.js';

const [X, Y, SHARED, LOCAL] = [0, 1, 2, 3];
const arrays = [
  buffer('x', 'i32', 'input'),
  buffer('y', 'i32'),
  scratch('shared', 'i32', 4),
  scratch('local', 'i32', 4),
];

function outline(statements: readonly Statement[]): string {
  return statements
    .filter(({ kind }) => kind !== 'builtin' && kind !== 'scalar')
    .map(
      (statement) =>
        (statement.kind === 'op' ? statement.op : statement.kind) +
        blocksOf(statement)
          .map((block) => `{${outline(block.statements)}}`)
          .join(''),
    )
    .join(' ');
}

/** Strict, so that a load which the kernel did not ask for is caught: for n = 0 the input is empty. */
function results(ir: KernelIR, n: number, strict: boolean): number[] {
  const y = new Int32Array(64);
  const x = Int32Array.from({ length: n && 64 }, (_, index) => ((index * 7) % 11) - 3);
  interpret(ir, {
    threads: [4, 1, 1],
    buffers: [ir.arrays[Y]!.space === 'buffer' && ir.arrays[Y]!.memory === X ? y : x, y],
    scalars: [n],
    strict,
  });
  return [...y];
}

/** Optimises a kernel, and checks that it does what it did. */
function optimized(
  body: (b: Builder, id: Value, n: Value) => unknown,
  { memory = [X, Y], strict = false } = {},
): KernelIR {
  const ir = withAliases(
    build({ arrays, scalars: ['i32'] }, (b) => body(b, b.id(), b.scalar(0))),
    memory,
  );
  const result = optimize(ir, { observe: verify });
  for (const n of [0, 1, 3, 9]) expect(results(result, n, strict)).toEqual(results(ir, n, strict));
  return result;
}

const shapeOf = (...args: Parameters<typeof optimized>) => outline(optimized(...args).body.statements);

function count(ir: KernelIR, kind: Statement['kind']): number {
  let found = 0;
  forEachStatement(ir.body.statements, (statement) => void (found += Number(statement.kind === kind)));
  return found;
}

const sum = (b: Builder, from: Operand, to: Operand, term: (i: Value) => Operand) =>
  b.for(from, to, [0], (i, total) => [b.op('add', total, term(i))])[0]!;

describe('defineNumerics', () => {
  // The square of this needs 25 bits, so a rounded product loses its last one.
  const A = 1 + 2 ** -12;
  const ROUNDED = 1 + 2 ** -11;

  test.each<[string, (b: Builder, square: () => Value) => Value, string, number]>([
    ['p - c', (b, square) => b.op('sub', square(), f32(ROUNDED)), 'neg fma', 2 ** -24],
    ['c - p', (b, square) => b.op('sub', f32(ROUNDED), square()), 'neg fma', -(2 ** -24)],
    ['p - q', (b, square) => b.op('sub', square(), square()), 'mul neg fma', 2 ** -24],
    ['rounded', (b, square) => b.op('sub', b.op('rounded', square()), f32(ROUNDED)), 'mul rounded sub', 0],
    [
      'a product with another use',
      (b, square) => ((p) => b.op('min', p, b.op('sub', p, f32(ROUNDED))))(square()),
      'mul sub min',
      0,
    ],
    [
      'a product whose other use is dead',
      (b, square) => ((p) => (b.op('neg', p), b.op('add', f32(-ROUNDED), p)))(square()),
      'fma',
      2 ** -24,
    ],
  ])('%s', (_, compute, shape, expected) => {
    const ir = build({ arrays: [buffer('y', 'f32')] }, (b) =>
      b.store(
        0,
        0,
        compute(b, () => b.op('mul', f32(A), f32(A))),
      ),
    );
    expect(outline(defineNumerics(ir).body.statements)).toBe(`${shape} store`);
    for (const form of [defineNumerics(ir), optimize(ir)]) {
      const y = new Float32Array(1);
      interpret(form, { threads: [1, 1, 1], buffers: [y] });
      expect(y[0]).toBe(expected);
    }
  });

  test('leaves a running total unfused only where threads make different numbers of passes', () => {
    const fusedIn = (end: (b: Builder) => Value) => {
      const ir = build({ arrays: [buffer('x', 'i32', 'input'), buffer('y', 'f32')] }, (b) => {
        const term = (i: Value) => b.op('mul', b.load(Y, i), f32(A));
        b.store(Y, 0, b.for(0, end(b), [f32(0)], (i, total) => [b.op('add', total, term(i))])[0]!);
      });
      return outline(defineNumerics(ir).body.statements).includes('fma');
    };
    expect([fusedIn((b) => b.load(X, 0)), fusedIn((b) => b.id('localId'))]).toEqual([true, false]);
  });

  test('keeps a load that nothing uses', () => {
    const ir = build({ arrays }, (b) => b.op('neg', b.load(X, 99)));
    expect([count(defineNumerics(ir), 'load'), count(optimize(ir), 'load')]).toEqual([1, 0]);
  });
});

describe('dead code', () => {
  test('a sum that nothing reads goes, though it feeds itself', () => {
    expect(shapeOf((b, _, n) => sum(b, 0, n, (i) => (b.store(Y, i, 1), b.load(X, i))))).toBe(
      'loop{le break store add}',
    );
  });
});

describe('branches', () => {
  test('a && b on comparisons is one and', () => {
    const shape = shapeOf((b, id, n) =>
      b.if(
        b.if(
          b.op('lt', id, n),
          () => [b.op('ne', id, 1)],
          () => [FALSE],
        )[0]!,
        () => b.store(Y, id, 1),
      ),
    );
    expect(shape).toBe('lt ne and if{store}{}');
  });

  test('a && b with a load nests, and the load stays guarded', () => {
    const shape = shapeOf(
      (b, id, n) =>
        b.if(
          b.if(
            b.op('lt', id, n),
            () => [b.op('lt', 0, b.load(X, id))],
            () => [FALSE],
          )[0]!,
          () => b.store(Y, id, 1),
        ),
      { strict: true },
    );
    expect(shape).toBe('lt if{load lt if{store}{}}{}');
  });

  test('a division stays in its arm', () => {
    expect(
      shapeOf((b, id, n) =>
        b.store(
          Y,
          id,
          b.if(
            b.op('lt', id, 2),
            () => [b.op('div', id, n)],
            () => [0],
          )[0]!,
        ),
      ),
    ).toBe('lt if{div}{} store');
  });

  test('an early return becomes one test', () => {
    const shape = shapeOf((b, id, n) => {
      const [returned] = b.if(
        b.op('le', n, id),
        () => [TRUE],
        () => [FALSE],
      );
      b.if(b.op('not', returned!), () => b.store(Y, id, 1));
    });
    expect(shape).toBe('lt if{store}{}');
  });
});

describe('unrolling', () => {
  test('nested loops with constant bounds, also where one bound is the outer counter', () => {
    const ir = optimized((b, id) =>
      b.store(
        Y,
        id,
        sum(b, -2, 3, (i) => sum(b, -2, i, (j) => b.load(X, b.op('add', b.op('mul', i, 8), j)))),
      ),
    );
    expect([count(ir, 'loop'), count(ir, 'load')]).toEqual([0, 10]);
  });

  test('a halving loop with a barrier', () => {
    const ir = optimized((b, id) => {
      b.store(SHARED, id, b.load(X, id));
      b.loop([2], (s) => {
        b.barrier();
        b.break(b.op('le', s, 0));
        b.if(b.op('lt', id, s), () =>
          b.store(SHARED, id, b.op('add', b.load(SHARED, id), b.load(SHARED, b.op('add', id, s)))),
        );
        return [b.op('shr', s, 1)];
      });
      b.store(Y, id, b.load(SHARED, 0));
    });
    expect([count(ir, 'loop'), count(ir, 'barrier')]).toEqual([0, 3]);
  });

  test('stops at its budget', () => {
    const ir = optimized((b, id) =>
      b.store(
        Y,
        id,
        sum(b, 0, 20, (i) =>
          sum(b, 0, 20, (j) => sum(b, 0, 20, (k) => b.load(X, b.op('xor', b.op('xor', i, j), k)))),
        ),
      ),
    );
    expect([count(ir, 'loop'), count(ir, 'load')]).toEqual([2, 20]);
  });

  test('a loop that never repeats becomes a branch', () => {
    expect(
      shapeOf((b, id, n) =>
        b.loop([], () => {
          b.break(b.op('le', n, id));
          b.store(Y, id, 1);
          b.break(TRUE);
        }),
      ),
    ).toBe('lt if{store}{}');
  });
});

describe('local arrays', () => {
  test('accumulators in a long loop become variables', () => {
    const ir = optimized((b, id, n) => {
      b.for(
        0,
        n,
        [],
        (i) =>
          void b.for(0, 5, [], (k) => b.store(LOCAL, k, b.op('add', b.load(LOCAL, k), b.op('mul', i, k)))),
      );
      b.store(
        Y,
        id,
        sum(b, 0, 5, (k) => b.load(LOCAL, k)),
      );
    });
    expect([count(ir, 'load'), ir.arrays.length]).toEqual([0, 2]);
  });

  test('one with a computed index stays', () => {
    expect(shapeOf((b, id, n) => [b.store(LOCAL, 1, id), b.store(Y, id, b.load(LOCAL, n))])).toBe(
      'store load store',
    );
  });
});

describe('hoisting', () => {
  test('a load leaves a loop only under the test that the loop is entered', () => {
    const shape = shapeOf(
      (b, id, n) =>
        b.store(
          Y,
          id,
          sum(b, 0, n, () => b.op('mul', b.load(X, id), n)),
        ),
      { strict: true },
    );
    expect(shape).toBe('lt if{load}{} mul loop{le break add add} store');
  });

  test('a load stays under its own condition', () => {
    const shape = shapeOf(
      (b, id, n) =>
        b.for(
          0,
          40,
          [],
          (i) => void b.if(b.op('lt', i, n), () => b.store(Y, id, b.load(X, b.op('add', id, n)))),
        ),
      { strict: true },
    );
    expect(shape).toBe('add loop{le break lt if{load store}{} add}');
  });

  test('a load stays where the loop writes an alias', () => {
    const shape = shapeOf(
      (b, id, n) => b.for(0, n, [], () => b.store(Y, id, b.op('add', b.load(X, id), 1))),
      { memory: [X, X] },
    );
    expect(shape).toBe('loop{le break load add store add}');
  });
});

describe('barriers', () => {
  test('a varying counter beside a barrier becomes uniform', () => {
    const ir = optimized((b, id, n) => {
      const [, last] = b.for(0, n, [0, id], (_, __, p) => {
        b.store(Y, p, b.load(X, p));
        b.barrier();
        return [0, b.op('add', p, n)];
      });
      b.store(Y, id, last!);
    });
    const loop = ir.body.statements.find((statement) => statement.kind === 'loop')!;
    const uniformity = finish(analyzeUniformity(ir));
    expect(loop.params.map((param) => uniformity.isUniform(param))).toEqual([true, true]);
  });

  test('only those between uses of common memory stay', () => {
    const shape = shapeOf((b, id) => {
      const value = b.load(X, id);
      b.barrier();
      b.store(SHARED, id, value);
      b.barrier();
      b.barrier();
      b.store(Y, id, b.load(SHARED, 3));
      b.barrier();
    });
    expect(shape).toBe('load store barrier load store');
  });
});
