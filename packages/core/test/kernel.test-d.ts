/** Checked by the compiler, and never run. */
import {
  f32,
  helper,
  i32,
  input,
  kernel,
  output,
  u8,
  type Kernel,
  type ReadonlyKernelArray,
} from '@lanewise/core';

type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
declare function expectSame<A, B>(same: Same<A, B>): void;

const square = (v: number): number => v * v;
const norm = helper({ uses: { square } }, (context, a: number, b: number) =>
  Math.sqrt(context.square(a) + context.square(b)),
);
const first = helper({}, ({ localId }, values: ReadonlyKernelArray) => values[localId.x]!);

const typed = kernel(
  {
    args: { n: i32, x: input(u8), y: output(f32) },
    uses: { SCALE: 0.5, ON: true, TABLE: [1, 2], T: f32, lib: { norm }, first },
  },
  (args, context) => {
    const { n, x, y } = args;
    expectSame<typeof n, number>(true);
    expectSame<typeof context.SCALE, number>(true);
    expectSame<typeof context.lib.norm, (a: number, b: number) => number>(true);
    y[context.globalId.x]! +=
      context.first(x) + context.first(context.shared(context.T, 4)) + context.first(context.TABLE);
    for (const value of x) y[0] = context.T(value);
    // @ts-expect-error An input is read-only.
    x[0] = 1;
    // @ts-expect-error An atomic cannot write to it either.
    context.atomicAdd(x, 0, 1);
    // @ts-expect-error A table is read-only too.
    context.TABLE[0] = 1;
    // @ts-expect-error It is not among the arguments.
    y[0] = args.missing;
    // @ts-expect-error It is not in `uses`.
    y[0] = context.missing;
    // @ts-expect-error A helper's own parameters are checked.
    context.lib.norm(1);
  },
);

expectSame<typeof typed.args.x.type.name, 'u8'>(true);
expectSame<typeof typed.args.y.access, 'output'>(true);
typed satisfies Kernel;

export function scale<T extends typeof f32 | typeof i32>(T: T) {
  return kernel({ args: { k: T, y: output(T) }, uses: { T } }, ({ k, y }, { T }) => {
    y[0] = T(k * y[0]!);
  });
}

// @ts-expect-error Only arrays hold the narrow types.
kernel({ args: { n: u8 } }, () => {});
