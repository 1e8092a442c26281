import type { ErrorCode, Kernel } from '@lanewise/core';
import type { DeviceFeatures, DeviceInfo } from '@lanewise/runtime';

/** What a stretch of one buffer must hold after the launch. */
export interface Answer {
  readonly buffer: string;
  /** The index of the first of `values`. The default is 0. */
  readonly start?: number;
  readonly values: readonly number[] | ((info: DeviceInfo) => readonly number[]);
  /** The relative error allowed. Without it a value must be the same, down to the sign of zero. */
  readonly tolerance?: number;
  /** Other values that an element may hold, but only on a device that declares `info.looseFloats`. */
  readonly ifLoose?: (found: number, index: number) => boolean;
  /** The threads' order decides where each value goes, so `values` is the stretch once sorted. */
  readonly anyOrder?: true;
}

/** One launch and its right answers, as data. Compiling is the cost of a case, so each holds many tests. */
export interface Case {
  readonly kernel: Kernel;
  /** Each scalar, and what each buffer holds at the start. */
  readonly args: Readonly<Record<string, number | readonly number[]>>;
  readonly size: { readonly threads: readonly number[] } | { readonly groups: readonly number[] };
  readonly needs?: readonly (keyof DeviceFeatures)[];
  /** The kernel is wrong on purpose. It runs in checked mode only, and some backends fail it with this code. */
  readonly mistake?: ErrorCode;
  /** Its whole numbers pass 32 bits, which unchecked mode need not allow for. It runs in checked mode only. */
  readonly overflows?: true;
  /** By the name of the test. */
  readonly tests: Readonly<Record<string, Answer | readonly Answer[]>>;
}

/** More than one group of 64, and a tail for every width of vector. */
export const RAGGED = 77;

export function tabulate(length: number, at: (index: number) => number): number[] {
  return Array.from({ length }, (_, index) => at(index));
}

export function zeros(length: number): number[] {
  return tabulate(length, () => 0);
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** Whole numbers from `low` to `high`, the same ones for the same seed. */
export function scattered(length: number, low: number, high: number, seed = 1): number[] {
  let state = seed;
  return tabulate(length, () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return low + Math.floor((state / 2 ** 32) * (high - low + 1));
  });
}

/** Tests for an output of rows, where the kernel's nth expression fills the nth row. */
export function rowTests<Row>(
  buffer: string,
  rows: Readonly<Record<string, Row>>,
  length: number,
  valueAt: (row: Row, index: number) => number,
  tolerance?: number,
): Record<string, Answer> {
  return Object.fromEntries(
    Object.entries(rows).map(([name, row], place) => [
      name,
      { buffer, start: place * length, values: tabulate(length, (index) => valueAt(row, index)), tolerance },
    ]),
  );
}
