/** Kernels from text, which no transpiler has touched, run beside the same text as plain JavaScript. */
import { f32, f64, i32, input, kernel, output, u32, type KernelArgs } from '@lanewise/core';
import { interpret, kernelIR, verify, type KernelIR } from '@lanewise/core/compiler';

/** The values of `a`, `b`, `u` and `x`. */
export type Row = readonly [a: number, b: number, u: number, x: number];

export function functionFrom(text: string): (...args: never[]) => never {
  // oxlint-disable-next-line no-implied-eval -- the text is the subject of the test
  return new Function(`'use strict'; return ${text}`)();
}

export function compileText(text: string, args: KernelArgs, uses: object = {}, workgroup = [4]): KernelIR {
  const ir = kernelIR(kernel({ name: 'test', args, workgroup, uses }, functionFrom(text)));
  verify(ir);
  return ir;
}

const RESULTS = {
  f32: [f32, Float32Array],
  f64: [f64, Float64Array],
  i32: [i32, Int32Array],
  u32: [u32, Uint32Array],
} as const;

export interface Setup {
  readonly uses?: object;
  readonly result?: keyof typeof RESULTS;
  readonly strict?: boolean;
}

function wrap(body: string, uses: object): string {
  const names = [
    'globalId',
    'local',
    'f32',
    'f64',
    'f16',
    'i32',
    'u32',
    'u8',
    'i8',
    'bitcast',
    ...Object.keys(uses),
  ];
  return `({ as, bs, us, xs, out }, { ${names.join(', ')} }) => { const at = globalId.x;
    out[at] = ((a, b, u, x) => { ${body} })(as[at], bs[at], us[at], xs[at]); }`;
}

function columns(rows: readonly Row[]): [Int32Array, Int32Array, Uint32Array, Float32Array] {
  const column = (index: number): number[] => rows.map((row) => row[index]!);
  return [
    Int32Array.from(column(0)),
    Int32Array.from(column(1)),
    Uint32Array.from(column(2)),
    Float32Array.from(column(3)),
  ];
}

export function compileBody(body: string, { uses = {}, result = 'f32' }: Setup = {}): KernelIR {
  const args = {
    as: input(i32),
    bs: input(i32),
    us: input(u32),
    xs: input(f32),
    out: output(RESULTS[result][0]),
  };
  return compileText(wrap(body, uses), args, uses);
}

/** Runs the body of a function of the i32s `a` and `b`, the u32 `u` and the f32 `x`, once for each row. */
export function runBody(body: string, rows: readonly Row[], setup: Setup = {}): number[] {
  const out = new RESULTS[setup.result ?? 'f32'][1](rows.length);
  interpret(compileBody(body, setup), {
    threads: [rows.length, 1, 1],
    buffers: [...columns(rows), out],
    strict: setup.strict ?? true,
  });
  return [...out];
}

export function runAsJavaScript(
  body: string,
  rows: readonly Row[],
  { uses = {}, result = 'f32' }: Setup = {},
): number[] {
  const [as, bs, us, xs] = columns(rows);
  const out = new RESULTS[result][1](rows.length);
  const local = (type: { name: 'f32' | 'i32' }, length: number): unknown => new RESULTS[type.name][1](length);
  const run = functionFrom(wrap(body, uses)) as (args: object, context: object) => void;
  rows.forEach((_, x) =>
    run({ as, bs, us, xs, out }, { globalId: { x }, local, f32, f64, i32, u32, ...uses }),
  );
  return [...out];
}
