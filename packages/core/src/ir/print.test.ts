import { expect, test } from 'vitest';
import { buffer, build, f32 } from '../../test/ir-builder.js';
import { randomKernel } from '../../test/random-ir.js';
import { rewrite } from '../at-once.js';
import { withAliases } from './aliases.js';
import { printIR } from './print.js';
import { constant } from './values.js';

test('shows every part of a kernel', () => {
  const table = { name: 't', element: 'f32', space: 'table', values: [-0, NaN] } as const;
  const ir = build({ arrays: [buffer('a"\nb', 'f32'), table], scalars: ['u32'] }, (b) => {
    const [sum] = b.for(0, b.scalar(0), [f32(-0)], (i, total) => [b.op('add', total, b.load(1, i))]);
    b.if(
      b.op('ne', sum!, sum!),
      () => b.log('sum:', sum!),
      () => b.store(0, b.id(), sum!),
    );
  });
  expect(printIR(ir)).toMatchInlineSnapshot(`
    "kernel "test" workgroup(4, 1, 1) {
      $0 "s0": u32
      @0 "a\\"\\nb": output f32[] memory(@0)
      @1 "t": table f32 [-0, NaN]
      %0: i32 = scalar $0
      %1: f32 = loop (%2: i32 = 0, %3: f32 = f32(-0)) {
        %4: bool = lt %2, %0
        %5: bool = not %4
        break if %5 with %3
        %6: f32 = load @1[%2]
        %7: f32 = add %3, %6
        %8: i32 = add %2, 1
        next %8, %7
      }
      %9: bool = ne %1, %1
      if %9 {
        print("sum:", %1)
      } else {
        %10: i32 = globalId.x
        store @0[%10], %1
      }
    }
    "
  `);
});

test('ids do not show', () => {
  const ir = randomKernel(1);
  expect(printIR(rewrite(ir, (_, rewriter) => void rewriter.variable('i32')))).toBe(printIR(ir));
});

test('kernels that differ in a constant, its type or their aliases print differently', () => {
  const arrays = [buffer('a', 'f32'), buffer('b', 'f32')];
  const kernels = [f32(0), f32(-0), constant('f64', 0), constant('i32', 0), constant('bool', 0)].map(
    (value) => build({ arrays }, (b) => b.log(value)),
  );
  expect(new Set([...kernels, withAliases(kernels[0]!, [0, 0])].map(printIR)).size).toBe(6);
});
