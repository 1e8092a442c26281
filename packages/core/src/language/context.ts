import type { ElementType } from '../ir/nodes.js';
import type { NumberType } from './element-types.js';

/** An input buffer or a constant table, as a kernel sees it. */
export interface ReadonlyKernelArray extends Iterable<number> {
  readonly [index: number]: number;
  readonly length: number;
}

/** An output buffer, or a shared or local array, as a kernel sees it. */
export interface KernelArray extends Iterable<number> {
  [index: number]: number;
  readonly length: number;
}

export interface Axes {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

/** Changes one element in a single step, and returns what it held before. */
type Atomic = (array: KernelArray, index: number, value: number) => number;

type Conversions = { readonly [Name in ElementType]: NumberType<Name> };

/** What a kernel's second parameter, and a helper's first, holds besides the keys of `uses`. */
export interface Builtins extends Conversions {
  /** This thread's place in the whole launch. */
  readonly globalId: Axes;
  /** This thread's place in its group. */
  readonly localId: Axes;
  readonly groupId: Axes;
  /** The kernel's `workgroup`. */
  readonly groupSize: Axes;
  readonly groupCount: Axes;
  /** A zeroed array that the threads of a group share. The length is a constant. */
  readonly shared: (type: NumberType, length: number) => KernelArray;
  /** A zeroed array of this thread's own. The length is a constant. */
  readonly local: (type: NumberType, length: number) => KernelArray;
  /** Waits for the whole group, and orders its reads and writes of shared and buffer memory. */
  readonly barrier: () => void;
  /** Takes f32 arrays too. The other atomics take i32 and u32. */
  readonly atomicAdd: Atomic;
  readonly atomicSub: Atomic;
  readonly atomicMin: Atomic;
  readonly atomicMax: Atomic;
  readonly atomicAnd: Atomic;
  readonly atomicOr: Atomic;
  readonly atomicXor: Atomic;
  readonly atomicExchange: Atomic;
  /** Stores `value` if the element equals `expected`. Returns what it held before. */
  readonly atomicCompareExchange: (
    array: KernelArray,
    index: number,
    expected: number,
    value: number,
  ) => number;
  /** Reads the same 32 bits as another type. */
  readonly bitcast: (type: NumberType<'f32' | 'i32' | 'u32'>, value: number) => number;
}

export const BUILTIN_NAMES: readonly string[] = Object.keys({
  globalId: true,
  localId: true,
  groupId: true,
  groupSize: true,
  groupCount: true,
  shared: true,
  local: true,
  barrier: true,
  atomicAdd: true,
  atomicSub: true,
  atomicMin: true,
  atomicMax: true,
  atomicAnd: true,
  atomicOr: true,
  atomicXor: true,
  atomicExchange: true,
  atomicCompareExchange: true,
  f32: true,
  f64: true,
  f16: true,
  i32: true,
  u32: true,
  u8: true,
  i8: true,
  bitcast: true,
} satisfies Record<keyof Builtins, true>);

/** Lets a type be seen as another from inside a kernel. Only the type checker knows of it. */
export interface SeenInKernel<T> {
  readonly '~inKernel': T;
}

/** A value of `uses`, as a kernel sees it: read-only, and with helpers callable. */
export type Used<T> =
  T extends SeenInKernel<infer Seen>
    ? Seen
    : T extends (...args: never) => unknown
      ? T
      : T extends ArrayBufferView
        ? ReadonlyKernelArray
        : T extends object
          ? { readonly [Key in keyof T]: Used<T[Key]> }
          : T;

/** A kernel's second parameter, and a helper's first. */
export type Context<Uses extends object = object> = Builtins & {
  readonly [Key in keyof Uses]: Used<Uses[Key]>;
};
