import { defineNumerics, optimize, variantsOf } from '../at-once.js';
import type { Kernel } from '../language/kernel.js';
import { describe, expect, test } from 'vitest';
import { randomKernel, resultsOf } from '../../test/random-ir.js';
import { checkBarriers } from '../analysis/barriers.js';
import { f32, i32, input, kernel, output } from '../index.js';
import { interpret } from '../interpreter/interpret.js';
import type { KernelIR, Triple } from '../ir/nodes.js';
import { verify } from '../ir/verify.js';
import { forEachStatement } from '../ir/walk.js';
import { finish } from '../steps.js';

function checkValid(ir: KernelIR) {
  verify(ir);
  finish(checkBarriers(ir));
}

test('every pass keeps random kernels valid, their barriers uniform and their results the same', () => {
  for (let seed = 1; seed <= 300; seed++) {
    const ir = randomKernel(seed);
    const optimized = optimize(ir, { observe: checkValid });
    for (const data of [seed, -seed]) {
      expect(resultsOf(optimized, data), `seed ${seed}`).toEqual(resultsOf(defineNumerics(ir), data));
    }
  }
});

describe('everyday kernels keep their bits and come out lean', () => {
  const args = { x: input(f32), y: output(f32), n: i32 };

  const usualIR = (defined: Kernel) => variantsOf(defined, { hasDoubles: true, subgroupSize: 32 }).usual;

  /** Runs both forms on 32 by 32 elements, and counts each kind of statement in the optimised one. */
  function tally(ir: KernelIR, threads: Triple) {
    const optimized = optimize(ir, { observe: checkValid });
    const x = Float32Array.from({ length: 1024 }, (_, index) => Math.sin(index));
    const [expected, found] = [new Float32Array(1024), new Float32Array(1024)];
    interpret(defineNumerics(ir), { threads, buffers: [x, expected], scalars: [32], strict: true });
    interpret(optimized, { threads, buffers: [x, found], scalars: [32] });
    expect(found).toEqual(expected);
    expect(found.some((value) => value !== 0)).toBe(true);
    const counts = new Map<string, number>();
    forEachStatement(optimized.body.statements, (statement) => {
      const name = statement.kind === 'op' ? statement.op : statement.kind;
      counts.set(name, (counts.get(name) ?? 0) + 1);
    });
    return (...names: string[]) => names.map((name) => counts.get(name) ?? 0);
  }

  test('Mandelbrot', () => {
    const mandelbrot = kernel({ name: 'mandelbrot', args, workgroup: [8, 8] }, ({ y, n }, { globalId }) => {
      let [re, im, i] = [0, 0, 0];
      while (i < n && re * re + im * im <= 4) {
        [re, im] = [re * re - im * im + (globalId.x / 16 - 1.5), 2 * re * im + (globalId.y / 16 - 1)];
        i++;
      }
      y[globalId.y * n + globalId.x] = i;
    });
    expect(tally(usualIR(mandelbrot), [32, 32, 1])('if', 'select', 'and', 'div', 'break')).toEqual([
      0, 0, 0, 0, 2,
    ]);
  });

  test('a clamped blur with an early return', () => {
    const blur = kernel({ name: 'blur', args, workgroup: [8, 8] }, ({ x, y, n }, { globalId }) => {
      if (globalId.x >= n || globalId.y >= n) return;
      const clamp = (value: number) => Math.min(Math.max(value, 0), n - 1);
      let sum = 0;
      for (let dy = -2; dy <= 2; dy++) {
        for (let dx = -2; dx <= 2; dx++) sum += x[clamp(globalId.y + dy) * n + clamp(globalId.x + dx)]!;
      }
      y[globalId.y * n + globalId.x] = sum / 25;
    });
    expect(tally(usualIR(blur), [40, 40, 1])('loop', 'if', 'not', 'load', 'min', 'mul')).toEqual([
      0, 1, 0, 25, 10, 6,
    ]);
  });

  test('a tiled matrix product', () => {
    const square = kernel(
      { name: 'square', args, workgroup: [16, 16] },
      ({ x, y, n }, { globalId, localId, shared, barrier, f32 }) => {
        const [left, right] = [shared(f32, 256), shared(f32, 256)];
        let sum = 0;
        for (let tile = 0; tile < n; tile += 16) {
          left[localId.y * 16 + localId.x] = x[globalId.y * n + tile + localId.x]!;
          right[localId.y * 16 + localId.x] = x[(tile + localId.y) * n + globalId.x]!;
          barrier();
          for (let k = 0; k < 16; k++) sum += left[localId.y * 16 + k]! * right[k * 16 + localId.x]!;
          barrier();
        }
        y[globalId.y * n + globalId.x] = sum;
      },
    );
    expect(tally(usualIR(square), [32, 32, 1])('loop', 'fma', 'load', 'barrier')).toEqual([1, 16, 34, 2]);
  });

  test('a tree reduction', () => {
    const total = kernel(
      { name: 'total', args, workgroup: [256] },
      ({ x, y }, { globalId, localId, groupId, shared, barrier, f32 }) => {
        const part = shared(f32, 256);
        part[localId.x] = Math.exp(x[globalId.x]!);
        barrier();
        for (let stride = 128; stride > 0; stride >>= 1) {
          if (localId.x < stride) part[localId.x]! += part[localId.x + stride]!;
          barrier();
        }
        if (localId.x === 0) y[groupId.x] = part[0]!;
      },
    );
    expect(tally(usualIR(total), [1024, 1, 1])('loop', 'barrier', 'exp')).toEqual([0, 9, 0]);
  });
});
