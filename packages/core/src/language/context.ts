import type { NumberType, NumberTypes, WideType } from './element-types.js';

/** An input buffer or a constant table, as a kernel sees it. */
export interface ReadonlyKernelArray<Item extends number | bigint = number> extends Iterable<Item> {
  readonly [index: number]: Item;
  readonly length: number;
  /** Only the type checker knows of it. It keeps this from passing for a `KernelArray`. */
  readonly '~writable'?: boolean;
}

/** An output buffer, or a shared or local array, as a kernel sees it. */
export interface KernelArray<Item extends number | bigint = number> extends Iterable<Item> {
  [index: number]: Item;
  readonly length: number;
  readonly '~writable'?: true;
}

export interface Axes {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

interface Scratch {
  (type: WideType, length: number): KernelArray<bigint>;
  (type: NumberType, length: number): KernelArray;
}

/** Changes one element in a single step, and returns what it held before. */
type Atomic = (array: KernelArray, index: number, value: number) => number;

/** Combines one value from each thread of the subgroup. */
type Combine = (value: number) => number;

/** Gives `value` as another thread of the subgroup has it, or this thread's own if there is no such lane. */
interface Shuffle {
  (value: number, which: number): number;
  (value: bigint, which: number): bigint;
  (value: boolean, which: number): boolean;
}

/** Where `device.info.features.subgroups` is true. The whole group must reach each call. */
interface SubgroupBuiltins {
  /** A group is cut into subgroups of this many threads. The last may have fewer. */
  readonly subgroupSize: number;
  /** This thread's place in its subgroup. */
  readonly subgroupLane: number;
  readonly subgroupAdd: Combine;
  readonly subgroupMul: Combine;
  readonly subgroupMin: Combine;
  readonly subgroupMax: Combine;
  readonly subgroupAnd: Combine;
  readonly subgroupOr: Combine;
  readonly subgroupXor: Combine;
  readonly subgroupAll: (condition: boolean | number) => boolean;
  readonly subgroupAny: (condition: boolean | number) => boolean;
  /** A whole number whose bit `n` is set if the condition holds in lane `n`. */
  readonly subgroupBallot: (condition: boolean | number) => number;
  /** The sum over this lane and those below it. */
  readonly subgroupInclusiveAdd: Combine;
  /** The sum over the lanes below this one. */
  readonly subgroupExclusiveAdd: Combine;
  /** Reads from the lane that is named. */
  readonly subgroupBroadcast: Shuffle;
  /** Reads from lane 0. */
  readonly subgroupBroadcastFirst: {
    (value: number): number;
    (value: bigint): bigint;
    (value: boolean): boolean;
  };
  /** True in lane 0 alone. */
  readonly subgroupElect: () => boolean;
  /** Reads from the lane that is named. */
  readonly subgroupShuffle: Shuffle;
  /** Reads from lane `subgroupLane ^ which`. */
  readonly subgroupShuffleXor: Shuffle;
  /** Reads from lane `subgroupLane - which`. */
  readonly subgroupShuffleUp: Shuffle;
  /** Reads from lane `subgroupLane + which`. */
  readonly subgroupShuffleDown: Shuffle;
}

/** What a kernel's second parameter, and a helper's first, holds besides the keys of `uses`. */
export interface Builtins extends NumberTypes, SubgroupBuiltins {
  /** This thread's place in the whole launch. */
  readonly globalId: Axes;
  /** This thread's place in its group. */
  readonly localId: Axes;
  readonly groupId: Axes;
  /** The kernel's `workgroup`. */
  readonly groupSize: Axes;
  readonly groupCount: Axes;
  /** A zeroed array that the threads of a group share. The length is a constant. */
  readonly shared: Scratch;
  /** A zeroed array of this thread's own. The length is a constant. */
  readonly local: Scratch;
  /** Waits for the whole group, and orders its reads and writes of shared and buffer memory. */
  readonly barrier: () => void;
  /** Atomics take i32 and u32. This one, `atomicMin` and `atomicMax` take f32 and f64 too. */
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
  /** The ones among the low 32 bits, or a bigint's low 64. */
  readonly popcount: (value: number | bigint) => number;
  /** The zeros below the lowest one among the same bits, or how many those are. */
  readonly countTrailingZeros: (value: number | bigint) => number;
  /** The upper half of the 64-bit product whose lower half `Math.imul` gives. */
  readonly mulHigh: (a: number, b: number) => number;
  /** The same for `a >>> 0` and `b >>> 0`. */
  readonly mulHighUnsigned: (a: number, b: number) => number;
  /** Reads the same 32 bits as another type. */
  readonly bitcast: (type: NumberType<'f32' | 'i32' | 'u32'>, value: number) => number;
}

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
        ? ReadonlyKernelArray<T extends BigInt64Array | BigUint64Array ? bigint : number>
        : T extends object
          ? { readonly [Key in keyof T]: Used<T[Key]> }
          : T;

/** A kernel's second parameter, and a helper's first. A key of `uses` hides a built-in of its name. */
export type Context<Uses extends object = object> = {
  readonly [Key in keyof Uses]: Used<Uses[Key]>;
} & Builtins;
