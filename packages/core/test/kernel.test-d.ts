/** Checked by the compiler, and never run. */
import {
  f32,
  helper,
  i32,
  i64,
  input,
  kernel,
  output,
  u64,
  u8,
  type ElementType,
  type Kernel,
  type NumberType,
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

export function double<Name extends ElementType>(T: NumberType<Name>) {
  return kernel({ args: { x: input(T), y: output(T) }, uses: { T } }, ({ x, y }, { local, T }) => {
    y[0] = 2 * x[0]! + local(T, 1)[0]!;
  });
}

kernel(
  { args: { seed: u64, x: input(i64), y: output(u64) }, uses: { K: 3n, KEYS: new BigUint64Array(2) } },
  ({ seed, x, y }, { K, KEYS, shared, u64, subgroupShuffle }) => {
    expectSame<typeof seed, bigint>(true);
    expectSame<typeof x, ReadonlyKernelArray<bigint>>(true);
    y[0] = subgroupShuffle(seed * K, 0) + KEYS[0]! + shared(u64, 4)[0]! + u64(1);
    // @ts-expect-error It holds bigints.
    y[0] = 1;
  },
);

export function eitherWay<T extends NumberType>(writes: boolean, T: T) {
  const declare = writes ? output : input;
  return kernel(
    { args: { x: declare(T), narrow: declare(f32), wide: declare(i64) } },
    ({ x, narrow, wide }) => {
      expectSame<(typeof x)[0], number>(true);
      expectSame<(typeof narrow)[0], number>(true);
      expectSame<(typeof wide)[0], bigint>(true);
    },
  );
}

const pairOf = <Name extends ElementType>(T: NumberType<Name>) => ({ x: input<Name>(T), y: output(T) });
kernel({ args: pairOf(f32) }, ({ x, y }) => void (y[0] = 2 * x[0]!));
