import { bf16, f16, f32, f64, i16, i32, i64, i8, u16, u32, u64, u8, type NumberType } from 'lanewise';
import { refuseToWait } from './barriers.js';
import type { Bound } from './functions.js';

export type Triple = readonly [number, number, number];

export const ARRAYS = {
  f32: Float32Array,
  f64: Float64Array,
  f16: Float32Array,
  bf16: Float32Array,
  i64: BigInt64Array,
  u64: BigUint64Array,
  i16: Int16Array,
  u16: Uint16Array,
  i32: Int32Array,
  u32: Uint32Array,
  u8: Uint8Array,
  i8: Int8Array,
};

type Elements = Record<number, number>;

function atomic(combine: (old: number, value: number, other: number) => number) {
  return (array: Elements, index: number, value: number, other: number): number => {
    const old = array[index] ?? 0;
    array[index] = combine(old, value, other);
    return old;
  };
}

const word = new ArrayBuffer(4);
const WORDS = { f32: new Float32Array(word), i32: new Int32Array(word), u32: new Uint32Array(word) };

const binaryDigits = (value: number | bigint): string =>
  typeof value === 'bigint'
    ? u64(value).toString(2).padStart(64, '0')
    : (value >>> 0).toString(2).padStart(32, '0');
const highWord = (a: number, b: number): number => Number((BigInt(a) * BigInt(b)) >> 32n);

const STATELESS = {
  bf16,
  i16,
  u16,
  i64,
  u64,
  f16,
  f32,
  f64,
  i32,
  i8,
  u32,
  u8,
  barrier: refuseToWait,
  local: (type: NumberType, length: number): object => new ARRAYS[type.name](length),
  atomicAdd: atomic((old, value) => old + value),
  atomicSub: atomic((old, value) => old - value),
  atomicMin: atomic((old, value) => Math.min(old, value)),
  atomicMax: atomic((old, value) => Math.max(old, value)),
  atomicAnd: atomic((old, value) => old & value),
  atomicOr: atomic((old, value) => old | value),
  atomicXor: atomic((old, value) => old ^ value),
  atomicExchange: atomic((_, value) => value),
  atomicCompareExchange: atomic((old, expected, value) => (old === expected ? value : old)),
  popcount: (value: number | bigint): number => binaryDigits(value).replaceAll('0', '').length,
  countTrailingZeros: (value: number | bigint): number => /0*$/.exec(binaryDigits(value))![0].length,
  mulHigh: (a: number, b: number): number => highWord(a | 0, b | 0),
  mulHighUnsigned: (a: number, b: number): number => highWord(a >>> 0, b >>> 0),
  // A JavaScript number has no type, so this takes a cast to an integer to be from f32, and the reverse.
  bitcast: (type: NumberType<'f32' | 'i32' | 'u32'>, value: number): number => {
    WORDS[type.name === 'f32' ? 'i32' : 'f32'][0] = value;
    return WORDS[type.name][0]!;
  },
};

/** Calls a kernel's function once for each thread, a group at a time. */
export class Threads {
  /** The ids in it change from thread to thread. */
  readonly builtins;
  #sharedArrays: object[] = [];
  /** How many shared arrays each thread of the group has asked for. Its next is the group's next. */
  readonly #sharedCounts: Int32Array;
  #thread = 0;

  constructor([x, y, z]: Triple) {
    this.#sharedCounts = new Int32Array(x * y * z);
    this.builtins = {
      ...STATELESS,
      globalId: { x: 0, y: 0, z: 0 },
      localId: { x: 0, y: 0, z: 0 },
      groupId: { x: 0, y: 0, z: 0 },
      groupCount: { x: 0, y: 0, z: 0 },
      groupSize: { x, y, z },
      shared: (type: NumberType, length: number): object =>
        (this.#sharedArrays[this.#sharedCounts[this.#thread]!++] ??= STATELESS.local(type, length)),
    };
  }

  launch({ body, context, waits }: Bound, args: object, threads: Triple): void {
    const { groupId, groupCount, groupSize } = this.builtins;
    groupCount.x = Math.ceil(threads[0] / groupSize.x);
    groupCount.y = Math.ceil(threads[1] / groupSize.y);
    groupCount.z = Math.ceil(threads[2] / groupSize.z);
    const paused: Iterator<unknown>[] = [];
    let isUnfinished = false;
    const call = (): unknown => body(args, context);
    const resume = (): void => {
      if (!(paused[this.#thread] ??= call() as Iterator<unknown>).next().done) isUnfinished = true;
    };
    for (groupId.z = 0; groupId.z < groupCount.z; groupId.z++) {
      for (groupId.y = 0; groupId.y < groupCount.y; groupId.y++) {
        for (groupId.x = 0; groupId.x < groupCount.x; groupId.x++) {
          this.#sharedArrays = [];
          this.#sharedCounts.fill(0);
          paused.length = 0;
          do {
            isUnfinished = false;
            this.#forEachInGroup(threads, waits ? resume : call);
          } while (isUnfinished);
        }
      }
    }
  }

  #forEachInGroup(threads: Triple, step: () => void): void {
    const { globalId, localId, groupId, groupSize } = this.builtins;
    this.#thread = 0;
    for (localId.z = 0; localId.z < groupSize.z; localId.z++) {
      globalId.z = groupId.z * groupSize.z + localId.z;
      for (localId.y = 0; localId.y < groupSize.y; localId.y++) {
        globalId.y = groupId.y * groupSize.y + localId.y;
        for (localId.x = 0; localId.x < groupSize.x; localId.x++, this.#thread++) {
          globalId.x = groupId.x * groupSize.x + localId.x;
          if (globalId.x < threads[0] && globalId.y < threads[1] && globalId.z < threads[2]) step();
        }
      }
    }
  }
}
