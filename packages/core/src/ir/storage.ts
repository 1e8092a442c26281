import type { ElementType } from './nodes.js';

export type StorageArray =
  | Float32Array
  | Float64Array
  | Int32Array
  | Uint32Array
  | Uint8Array
  | Int8Array
  | Uint16Array;

export interface StorageClass {
  new (lengthOrValues: number | readonly number[]): StorageArray & { readonly buffer: ArrayBuffer };
  new (memory: ArrayBufferLike, offset: number, length: number): StorageArray;
}

/** The arrays that hold elements as they lie in memory, which for f16 is as its bits. */
export const STORAGE_CLASSES = {
  f32: Float32Array,
  f64: Float64Array,
  i32: Int32Array,
  u32: Uint32Array,
  u8: Uint8Array,
  i8: Int8Array,
  f16: Uint16Array,
} as Readonly<Record<ElementType, StorageClass>>;
