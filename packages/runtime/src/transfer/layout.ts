import { LanewiseError } from '@lanewise/core';
import { describeFound } from '@lanewise/core/compiler';
import { inPieces, type Steps } from '@lanewise/core/stepwise';
import type { Layout } from '../buffer.js';
import { checkOptions, invalid, mustBe } from '../failures.js';
import type { RawArray } from './host-data.js';
import { ELEMENTS_PER_STEP } from './host-work.js';

const MAX_AXES = 32;
const MAX_RUN_COMMANDS = 2 ** 20;
/** A command costs about as much as moving this many bytes. */
const COMMAND_COST_BYTES = 4096;
/** A byte array must stay well under the 4 GiB that an engine may allow it. */
export const MAX_PIECE_BYTES = 2 ** 31;

interface Axis {
  readonly size: number;
  readonly stride: number;
}

/** A layout as equal runs of neighbouring elements. All figures count elements. */
export interface Runs {
  readonly offset: number;
  readonly runLength: number;
  /** The axes along which runs repeat, slowest first. */
  readonly axes: readonly Axis[];
  readonly count: number;
  /** From the first element to the last, with the gaps. */
  readonly extent: number;
}

export function contiguous(length: number, offset = 0): Runs {
  return { offset, runLength: length, axes: [], count: length, extent: length };
}

function checkIntegers(name: string, values: unknown): asserts values is readonly number[] {
  if (!Array.isArray(values) || values.length > MAX_AXES || !Array.from(values).every(Number.isSafeInteger))
    throw mustBe(`A layout's ${name}`, `up to ${MAX_AXES} whole numbers`, values);
}

function packedStrides(shape: readonly number[]): number[] {
  return shape.map((_, axis) => shape.slice(axis + 1).reduce((product, size) => product * size, 1));
}

/** Certain only for nested axes: each must step over all that the finer ones span. */
function mayOverlap(axes: readonly Axis[]): boolean {
  let extent = 1;
  for (const { size, stride } of axes.toSorted((a, b) => a.stride - b.stride)) {
    if (stride < extent) return true;
    extent += (size - 1) * stride;
  }
  return false;
}

export function runsOf(layout: Layout | undefined, length: number, direction: 'read' | 'write'): Runs {
  if (layout === undefined) return contiguous(length);
  checkOptions('A layout', layout, ['shape', 'strides', 'offset']);
  const { shape, offset = 0 } = layout;
  checkIntegers('shape', shape);
  if (layout.strides !== undefined) checkIntegers('strides', layout.strides);
  const strides = layout.strides ?? packedStrides(shape);
  const name = `The layout with shape [${shape.join(', ')}], strides [${strides.join(', ')}] and offset ${describeFound(offset)}`;
  if (
    strides.length !== shape.length ||
    shape.some((size) => size < 0) ||
    !Number.isInteger(offset) ||
    offset < 0
  ) {
    throw invalid(
      `${name} needs one stride for each axis, and sizes and an offset that are whole numbers, 0 or more.`,
    );
  }
  if (shape.includes(0)) return contiguous(0);
  const axes = shape.map((size, axis) => ({ size, stride: strides[axis]! })).filter(({ size }) => size > 1);
  if (axes.some(({ stride }) => stride < 0)) {
    throw new LanewiseError(
      'unsupported-layout',
      `${name} has a negative stride. Reverse the data in a kernel.`,
    );
  }
  if (direction === 'write' && mayOverlap(axes)) {
    throw new LanewiseError(
      'unsupported-layout',
      `${name} has axes that overlap or interleave, so it cannot be written. Give each axis a stride that steps over the finer ones.`,
    );
  }
  const extent = axes.reduce((sum, { size, stride }) => sum + (size - 1) * stride, 1);
  if (offset + extent > length) {
    throw invalid(`${name} reaches element ${offset + extent - 1}, but the buffer has ${length}.`);
  }
  const count = axes.reduce((product, { size }) => product * size, 1);
  let runLength = 1;
  while (axes.at(-1)?.stride === runLength) runLength *= axes.pop()!.size;
  return { offset, runLength, axes, count, extent };
}

/** Whether one transfer of the whole extent, sorted out on the host, beats a command for each run. */
export function prefersExtent({ axes, count, runLength, extent }: Runs, elementBytes: number): boolean {
  const commands = count / runLength;
  if (axes.length === 0) return false;
  if ((commands - 4) * COMMAND_COST_BYTES > (extent - count) * elementBytes) return true;
  if (commands <= MAX_RUN_COMMANDS) return false;
  throw new LanewiseError(
    'unsupported-layout',
    `This layout has ${commands} runs that lie far apart, and a transfer can have ${MAX_RUN_COMMANDS}. Pack them with a kernel first.`,
  );
}

/** `from` counts from the first element, and `packed` from the start of the host's array. */
function forEachRun({ axes, runLength }: Runs, visit: (from: number, packed: number) => void): void {
  let packed = 0;
  const walk = (depth: number, from: number): void => {
    const axis = axes[depth];
    if (axis) {
      for (let i = 0; i < axis.size; i++) walk(depth + 1, from + i * axis.stride);
    } else {
      visit(from, packed);
      packed += runLength;
    }
  };
  walk(0, 0);
}

/** What one command moves. */
export interface Piece {
  readonly deviceOffset: number;
  readonly hostOffset: number;
  readonly bytes: number;
}

export function piecesOf(runs: Runs, elementBytes: number): Piece[] {
  const pieces: Piece[] = [];
  const runBytes = runs.runLength * elementBytes;
  forEachRun(runs, (from, packed) => {
    for (let done = 0; done < runBytes; done += MAX_PIECE_BYTES) {
      pieces.push({
        deviceOffset: (runs.offset + from) * elementBytes + done,
        hostOffset: packed * elementBytes + done,
        bytes: Math.min(MAX_PIECE_BYTES, runBytes - done),
      });
    }
  });
  return pieces;
}

/** Moves floats as integers, since a copy through a JavaScript number may change a NaN's bits. */
function asWords(array: RawArray): [words: RawArray, perElement: number] {
  if (array.BYTES_PER_ELEMENT < 4) return [array, 1];
  return [new Int32Array(array.buffer, array.byteOffset, array.byteLength / 4), array.BYTES_PER_ELEMENT / 4];
}

/** Copies between an array of the whole extent and a packed one. */
export function repack(
  runs: Runs,
  extent: RawArray,
  packed: RawArray,
  direction: 'gather' | 'scatter',
): Steps {
  const [spread, scale] = asWords(extent);
  const [dense] = asWords(packed);
  // In words, and fastest first.
  const [line, ...outer] = [
    ...(runs.runLength * scale > 1 ? [{ size: runs.runLength * scale, stride: 1 }] : []),
    ...runs.axes.map(({ size, stride }) => ({ size, stride: stride * scale })).toReversed(),
  ] as [Axis, ...Axis[]];
  const places = outer.map(() => 0);
  let lineStart = 0;
  const nextLine = (): void => {
    for (let axis = 0; axis < outer.length; axis++) {
      const { size, stride } = outer[axis]!;
      lineStart += stride;
      if (++places[axis]! < size) return;
      places[axis] = 0;
      lineStart -= size * stride;
    }
  };
  return inPieces(dense.length, ELEMENTS_PER_STEP, (start, end) => {
    const { size, stride } = line;
    for (let at = start, inLine = start % size; at < end; inLine = 0) {
      const lineEnd = at - inLine + size;
      const stop = Math.min(lineEnd, end);
      let from = lineStart + inLine * stride;
      if (direction === 'gather') for (; at < stop; from += stride) dense[at++] = spread[from]!;
      else for (; at < stop; from += stride) spread[from] = dense[at++]!;
      if (at === lineEnd) nextLine();
    }
  });
}
