/** Any JavaScript is either refused with its place, or means in a kernel what it means to Node. */
import { runInNewContext, Script } from 'node:vm';
import { f64, input, kernel, LanewiseError, output } from '@lanewise/core';
import { interpret, kernelIR, optimize, verify, type KernelIR } from '@lanewise/core/compiler';
import { Random } from '../random.js';
import { anyStatement, anyUseOfBuiltIns } from './any-javascript.js';
import { plantOutsider } from './outsiders.js';

/** Floats are f64 and integers are small, so that the number rules seldom come into it. */
const HEAD = `({ a, b, data, out }, {
  globalId, f32, f64, f16, i32, u32, u8, i8, TABLE, SETTINGS, show, shared, local, barrier, bitcast,
  atomicAdd, atomicMin, atomicCompareExchange, subgroupAdd, subgroupAnd, subgroupAll, subgroupShuffle,
}) => {
  let whole = a & 1, flag = a < b, point = { p: a, q: 2 }, list = [b, 3], next = (v) => v + 1, r = 7;
  let key = flag ? 'p' : 'q', maybe = flag ? null : point, either = flag ? b : list, x = 4, y = 5;
  (() => { `;
const TAIL = ` })();
  out[0] = show(r); out[1] = show(x); out[2] = show(y); out[3] = show(a); out[4] = show(whole);
  out[5] = show(point?.p); out[6] = show(list?.[1]);
}`;
const RESULTS = 7;

const USES = `{
  TABLE: [6, 8],
  SETTINGS: { p: 9, q: null },
  show: (v) => typeof v === 'number' ? v : v === null ? 100 : v === true ? 101 : v === 'p' ? 102 : v === '' ? 103
    : { boolean: 104, string: 105, undefined: 106, function: 107, object: 108 }[typeof v],
}`;
const DATA = [2.5, 1];
const ARGUMENTS = [
  [1, 2.5],
  [2, 0],
] as const;

export type Verdict = 'not JavaScript' | 'refused' | 'agrees' | 'not compared' | { readonly report: string };

function load(text: string): never {
  // oxlint-disable-next-line no-implied-eval
  return new Function(`return ${text}`)() as never;
}

function isJavaScript(text: string): boolean {
  try {
    return Boolean(new Script(text));
  } catch {
    return false;
  }
}

function compile(body: () => void): KernelIR {
  const args = { a: f64, b: f64, data: input(f64), out: output(f64) };
  const ir = kernelIR(kernel({ args, uses: load(USES) }, body));
  verify(ir);
  return ir;
}

/** A context of its own keeps the program from changing our `Math` or `Object.prototype`. */
function inNode(text: string, [a, b]: readonly number[]): string {
  const call = `'use strict'; const out = new Float64Array(${RESULTS});
    (${text})({ a: ${a}, b: ${b}, data: Float64Array.of(${DATA.join()}), out }, { globalId: { x: 0, y: 0, z: 0 }, f64: (v) => +v, ...${USES} });
    out.join()`;
  try {
    return runInNewContext(call) as string;
  } catch (error) {
    return String(error);
  }
}

/** Gives nothing for a run that the documents let differ from JavaScript, such as one that reads out of bounds. */
function inKernel(ir: KernelIR, scalars: readonly number[]): string | undefined {
  const out = new Float64Array(RESULTS);
  try {
    interpret(ir, { threads: [1, 1, 1], buffers: [Float64Array.from(DATA), out], scalars, strict: true });
  } catch (error) {
    if (
      error instanceof LanewiseError &&
      ['out-of-bounds', 'integer-overflow', 'range-error'].includes(error.code)
    )
      return undefined;
    throw error;
  }
  return out.join();
}

/** The place of a refusal in the kernel's own text, if the error has all that a refusal must. */
function placeOf(error: unknown, text: string): { start: number; end: number } | undefined {
  if (!(error instanceof LanewiseError) || !['invalid-kernel', 'limit-exceeded'].includes(error.code))
    return undefined;
  if (!/, line \d+, column \d+:\n.*\n +\^/.test(error.message) || error.message.includes('cannot be parsed'))
    return undefined;
  let at = error.position;
  while (at && at.source.text !== text) at = at.calledFrom;
  return at && at.start < at.end && at.end <= text.length ? at : undefined;
}

function judgeStatement(statement: string, isPlain: boolean): Verdict {
  const text = HEAD + statement + TAIL;
  const fault = (problem: string): Verdict => ({ report: `${statement}\n  ${problem}` });
  if (!isJavaScript(text)) return 'not JavaScript';
  // Kernels follow the rules of strict code, where there is a difference.
  const strict = `'use strict'; (${text})`;
  try {
    const ir = compile(load(text));
    verify(optimize(ir));
    let verdict: Verdict = 'not compared';
    for (const scalars of isPlain && isJavaScript(strict) ? ARGUMENTS : []) {
      const [found, expected] = [inKernel(ir, scalars), inNode(text, scalars)];
      if (found === undefined) continue;
      if (found !== expected) return fault(`gives ${found}, and Node gives ${expected}`);
      verdict = 'agrees';
    }
    return verdict;
  } catch (error) {
    return placeOf(error, text) ? 'refused' : fault(String((error as Error).stack).slice(0, 400));
  }
}

export function judgeAnyJavaScript(seed: number): Verdict {
  return judgeStatement(anyStatement(new Random(seed)), true);
}

export function judgeBuiltIns(seed: number): Verdict {
  return judgeStatement(anyUseOfBuiltIns(new Random(seed)), false);
}

/** The refusal must point into the code that is at fault. */
export function judgeOutsider(seed: number): Verdict {
  const { before, outsider, after } = plantOutsider(new Random(seed));
  const text = HEAD + before + outsider + after + TAIL;
  const start = HEAD.length + before.length;
  let problem = 'compiles';
  try {
    compile(load(text));
  } catch (error) {
    const at = placeOf(error, text);
    if (at && at.start < start + outsider.length && at.end > start) return 'refused';
    problem = String(error);
  }
  return { report: `${outsider} in ${before}§${after}\n  ${problem}` };
}
