import { f32, f64, input, kernel, output, type Kernel } from '@lanewise/core';
import { defineNumerics, inlineMaths, interpret, kernelIR, OPS, type OpName } from '@lanewise/core/compiler';

export type Float = 'f32' | 'f64';
export type Pair = readonly [x: number, y: number];

/** Whether products fuse into sums, as they do on the CPU. Some targets never fuse. */
export type Fusion = 'fused' | 'unfused';

export const FUNCTIONS: readonly OpName[] = (Object.keys(OPS) as OpName[]).filter(
  (op) => OPS[op].library && op !== 'usually',
);

export function isUnary(op: OpName): boolean {
  return OPS[op].signatures[0]![0].length === 1;
}

export function expressionOf(op: OpName): string {
  if (op === 'mod') return 'x % y';
  return isUnary(op) ? `Math.${op}(x)` : `Math.${op}(x, y)`;
}

/** Sets `out` to an expression of `x` and `y`, which come from `xs` and `ys`. */
export function kernelFor(expression: string, type: Float): Kernel {
  const token = type === 'f32' ? f32 : f64;
  const text = `({ xs, ys, out }, { globalId: { x: i } }) => { const x = xs[i], y = ys[i]; out[i] = ${expression}; }`;
  // oxlint-disable-next-line no-implied-eval
  const body = new Function(`return ${text}`)() as () => void;
  return kernel({ args: { xs: input(token), ys: input(token), out: output(token) } }, body);
}

/** Runs an expression in the interpreter, which also checks bounds and overflow. */
export function evaluate(expression: string, type: Float, fusion: Fusion, pairs: readonly Pair[]): number[] {
  const Floats = type === 'f32' ? Float32Array : Float64Array;
  const ir = kernelIR(kernelFor(expression, type));
  const out = new Floats(pairs.length);
  interpret(fusion === 'fused' ? defineNumerics(ir) : inlineMaths(ir), {
    threads: [pairs.length, 1, 1],
    buffers: [new Floats(pairs.map(([x]) => x)), new Floats(pairs.map(([, y]) => y)), out],
    strict: fusion === 'unfused',
  });
  return Array.from(out);
}
