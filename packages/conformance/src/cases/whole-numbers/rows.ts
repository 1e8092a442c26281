/** Makes one kernel of many small functions. Each fills a row of an output, and is its own answer. */
import { f32, f64, i32, i8, input, kernel, output, u32, u8 } from '@lanewise/core';
import type { ArgumentValues, Context, KernelArgs, KernelArray, NumberType } from '@lanewise/core';
import { RAGGED, scattered, zeros, type Answer, type Case } from '../case.js';
import { runAsJavaScript } from './as-javascript.js';

/** A tolerance of 0 leaves only the sign of a zero open. */
const TARGETS = {
  toI32: { type: i32, tolerance: 0 },
  toU32: { type: u32, tolerance: 0 },
  toU8: { type: u8, tolerance: 0 },
  toI8: { type: i8, tolerance: 0 },
  toF32: { type: f32, tolerance: 0 },
  toF64: { type: f64, tolerance: 0 },
  toFraction: { type: f32, tolerance: 1e-6 },
};

type Target = keyof typeof TARGETS;

/** Functions by where their results are stored, and then by the name of their test. */
type Rows<Row> = { readonly [Name in Target]?: Readonly<Record<string, Row>> };

type Row<Args extends KernelArgs, Uses extends object> = (
  args: ArgumentValues<Args>,
  i: number,
  context: Context<Uses>,
) => number;

type Formula = (a: number, b: number, c: number) => number;

interface Step<Compute> {
  readonly compute: Compute;
  readonly target: Target;
  readonly place: number;
}

type Arrays = Readonly<Record<Target | 'a' | 'b' | 'c', KernelArray>> & { readonly threads: number };
type Body<Compute> = (args: Arrays, context: Context & { readonly steps: readonly Step<Compute>[] }) => void;

interface Definition<Args extends KernelArgs, Uses extends object> {
  readonly name: string;
  readonly args: Args;
  readonly uses?: Uses;
  readonly overflows?: true;
}

/** Makes the case for one launch. `label` tells the tests of several launches apart. */
type Launcher = (data: Case['args'], options?: { threads?: number; label?: string }) => Case;

function launcher<Compute>(
  { name, args, uses, overflows }: Definition<KernelArgs, object>,
  rows: Rows<Compute>,
  body: Body<Compute>,
): Launcher {
  const targets = Object.keys(rows) as Target[];
  const named = targets.flatMap((target) =>
    Object.entries(rows[target]!).map(([test, compute], place) => ({
      test,
      step: { compute, target, place },
    })),
  );
  const used = { ...uses, steps: named.map(({ step }) => step) };
  const outputs = Object.fromEntries(targets.map((target) => [target, output(TARGETS[target].type)]));
  const made = kernel({ name, args: { ...args, ...outputs, threads: i32 }, uses: used }, body as never);
  return (data, { threads = RAGGED, label } = {}) => {
    // A 5 tells a dropped store from an answer of 0.
    const blanks = targets.map((target) => [
      target,
      zeros(Object.keys(rows[target]!).length * threads).fill(5),
    ]);
    const given: Case['args'] = { ...data, ...Object.fromEntries(blanks), threads };
    let results: Record<string, number[]> | undefined;
    const answerOf = ({ target, place }: Step<Compute>): Answer => ({
      buffer: target,
      start: place * threads,
      values: () => {
        results ??= runAsJavaScript(made, body, given, threads, used);
        return results[target]!.slice(place * threads, (place + 1) * threads);
      },
      tolerance: TARGETS[target].tolerance,
    });
    return {
      kernel: made,
      args: given,
      size: { threads: [threads] },
      needs: rows.toF64 ? ['f64'] : [],
      overflows,
      tests: Object.fromEntries(
        named.map(({ test, step }) => [label ? `${test}, ${label}` : test, answerOf(step)]),
      ),
    };
  };
}

/** Each row gets the arguments, the thread's id and the built-ins. */
export function rowKernel<Args extends KernelArgs, Uses extends object = object>(
  definition: Definition<Args, Uses>,
  rows: Rows<Row<NoInfer<Args>, NoInfer<Uses>>>,
): Launcher {
  return launcher(definition, rows, (args, context) => {
    const i = context.globalId.x;
    for (const { compute, target, place } of context.steps) {
      args[target][place * args.threads + i] = compute(args as never, i, context as never);
    }
  });
}

type Column = readonly [NumberType, readonly number[]];

/** Each formula gets the thread's element of each column. */
export function formulaCase(
  { a, b, c = b, ...rest }: { name: string; overflows?: true; a: Column; b: Column; c?: Column },
  formulas: Rows<Formula>,
): Case {
  const args = { a: input(a[0]), b: input(b[0]), c: input(c[0]) };
  const launch = launcher({ ...rest, args }, formulas, (args, { globalId: { x: i }, steps }) => {
    for (const { compute, target, place } of steps) {
      args[target][place * args.threads + i] = compute(args.a[i]!, args.b[i]!, args.c[i]!);
    }
  });
  return launch({ a: a[1], b: b[1], c: c[1] }, { threads: a[1].length });
}

/** A widest vector of small values, then `edges`, and then any from `low` to `high`. */
export function smallThenLarge(
  low: number,
  high: number,
  seed: number,
  edges: readonly number[] = [],
): number[] {
  const small = scattered(16, Math.max(low, -99), Math.min(high, 99), seed);
  return [...small, ...edges, ...scattered(RAGGED, low, high, seed * 7919)].slice(0, RAGGED);
}
