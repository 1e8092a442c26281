import { compileText } from '../../test/text-kernels.js';
import { inlineMaths, kernelIR } from '../at-once.js';
import { printIR } from '../ir/print.js';
import { expect, test } from 'vitest';
import { f32, input, kernel, output } from '../index.js';
import { interpret } from '../interpreter/interpret.js';
import { OPS } from '../ir/ops.js';
import { verify } from '../ir/verify.js';
import { forEachStatement } from '../ir/walk.js';

const waves = kernelIR(
  kernel(
    { args: { x: input(f32), out: output(f32) }, uses: { GAINS: new Float32Array([2, 3]) } },
    ({ x, out }, { globalId: { x: i }, GAINS }) => {
      for (let k = 0; k < 2; k++) out[i]! += GAINS[(i + k) & 1]! * Math.sin(x[i]!) + Math.sin(2 * x[i]!);
    },
  ),
);

test('leaves valid IR with no library operation, placed in the text of the kernel', () => {
  const inlined = inlineMaths(waves);
  verify(inlined);
  forEachStatement(inlined.body.statements, (statement) => {
    expect(statement.kind === 'op' && OPS[statement.op].library).toBeFalsy();
    expect(statement.at.source.text).toBe(waves.at.source.text);
  });
});

test("adds a function's table once, after the kernel's own arrays", () => {
  const inlined = inlineMaths(waves);
  expect(inlined.arrays.slice(0, -1)).toEqual(waves.arrays);
  const x = new Float32Array([0.5, 1e9, -3e30]);
  const out = new Float32Array(3);
  interpret(inlined, { threads: [3, 1, 1], buffers: [x, out], strict: true });
  x.forEach((v, i) => expect(out[i]).toBeCloseTo(5 * Math.sin(v) + 2 * Math.sin(2 * v), 5));
});

test('the f32 functions need no f64, which WebGPU lacks', () => {
  const calls = Object.keys(OPS)
    .filter((op) => op in Math)
    .map((op) => `Math.${op}(x[0], x[1])`);
  const ir = compileText(`({ x }) => { x[0] = x[0] % x[1] + ${calls.join(' + ')}; }`, { x: output(f32) });
  expect(printIR(inlineMaths(ir))).not.toMatch(/f64/);
});
