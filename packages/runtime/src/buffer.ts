import type { ElementType, NumberType } from '@lanewise/core';
import type { BigIntType, CodedType } from '@lanewise/core/compiler';
import type { Device } from './queue.js';

interface HostArrays<Memory extends ArrayBufferLike> extends Record<CodedType, Float32Array<Memory>> {
  f32: Float32Array<Memory>;
  f64: Float64Array<Memory>;
  i32: Int32Array<Memory>;
  u32: Uint32Array<Memory>;
  i64: BigInt64Array<Memory>;
  u64: BigUint64Array<Memory>;
  i16: Int16Array<Memory>;
  u16: Uint16Array<Memory>;
  u8: Uint8Array<Memory>;
  i8: Int8Array<Memory>;
}

/** The typed array that an element type travels as. */
export type HostArray<
  Element extends ElementType = ElementType,
  Memory extends ArrayBufferLike = ArrayBufferLike,
> = HostArrays<Memory>[Element];

/** What `upload` and `write` take. Numbers are always among it, so that code can be generic in the type. */
export type HostData<Element extends ElementType = ElementType> =
  | HostArray<Element>
  | (Element extends 'u8' ? Uint8ClampedArray : never)
  | (Element extends BigIntType ? readonly bigint[] : never)
  | readonly number[];

/** The type of the buffer that a typed array makes. */
export type ElementOf<Data> = {
  [Element in Exclude<ElementType, CodedType>]: [Extract<Data, HostData<Element>>] extends [never]
    ? never
    : Element;
}[Exclude<ElementType, CodedType>];

/**
 * Picks elements of a buffer: index `[i, j]` is element `offset + i * strides[0] + j * strides[1]`.
 * On the host they lie packed, with the last axis fastest.
 */
export interface Layout {
  readonly shape: readonly number[];
  /** In elements. The default is packed. */
  readonly strides?: readonly number[] | undefined;
  readonly offset?: number | undefined;
}

/**
 * A handle to typed memory on a device. A view is one more handle to the same memory, which is freed when the
 * last of them has been disposed or dropped.
 */
export interface DeviceBuffer<Element extends ElementType = ElementType> extends Disposable {
  readonly device: Device;
  readonly type: NumberType<Element>;
  readonly length: number;
  readonly byteLength: number;

  /** A view of elements `start` to `end - 1`. A negative index counts from the end; one out of range throws. */
  subarray(start?: number, end?: number): DeviceBuffer<Element>;
  /** A view of the same bytes as another type. */
  view<Other extends ElementType>(type: NumberType<Other>): DeviceBuffer<Other>;

  /** Gives the contents as they are after all work enqueued so far, on any stream. */
  read(): Promise<HostArray<Element, ArrayBuffer>>;
  read<Into extends HostArray<Element> | (Element extends 'u8' ? Uint8ClampedArray : never)>(
    into: Into,
  ): Promise<Into>;
  read(into: HostArray<Element> | undefined): Promise<HostArray<Element>>;
  /**
   * A read with no copy, where the host can address the memory. Later writers wait for `inspect`, and `data`
   * is emptied when it returns. It must not change `data`.
   */
  peek<Result>(inspect: (data: HostArray<Element>) => Result): Promise<Result>;
  /** The backend's own resource, once the work enqueued so far is done with it. Valid while this handle is. */
  native(): Promise<unknown>;

  /** Safe while queued work still uses the buffer, and safe to repeat. */
  dispose(): void;
}

/** Host memory that transfers use in place, where other arrays are copied first. */
export interface StagingBuffer<Element extends ElementType = ElementType> {
  readonly type: NumberType<Element>;
  /** Throws while a transfer is using it. Do not keep it across one. */
  readonly data: HostArray<Element>;
}
