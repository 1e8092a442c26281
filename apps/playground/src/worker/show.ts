import type { DeviceBuffer } from 'lanewise';
import type { Data, Show } from '../playground-module.js';
import type { Figure, FigureStyle } from '../protocol.js';

const MAX_VALUES = 2 ** 24;
/** Browsers refuse a larger canvas. */
const MAX_SIDE = 16_384;
const MAX_FIGURES = 32;

const isBuffer = (data: Data): data is DeviceBuffer => 'read' in data;

function checkedCount(name: string, value: unknown): number {
  if (Number.isInteger(value) && (value as number) > 0) return value as number;
  throw new RangeError(`${name} must be a positive integer, but is ${String(value)}.`);
}

/** Throws at the call, where the stack still shows the program's line. */
function checkData(title: string, data: Data, style: FigureStyle): void {
  if (typeof title !== 'string' || typeof data !== 'object' || !Number.isInteger(data?.length))
    throw new TypeError(`show.${style.kind} takes a title, and then a buffer or an array.`);
  if (data.length > MAX_VALUES)
    throw new RangeError(
      `A figure takes ${MAX_VALUES} values, and this has ${data.length}. Show a subarray.`,
    );
  if (!('width' in style)) return;
  const cells = style.kind === 'image' ? pixelCount(data) : data.length;
  const height = cells / style.width;
  if (!Number.isInteger(height) || height === 0)
    throw new RangeError(`${cells} pixels do not make whole rows of ${style.width}. Check the width.`);
  if (Math.max(style.width, height) > MAX_SIDE)
    throw new RangeError(
      `${style.width} × ${height} is too large to draw. A side can have ${MAX_SIDE} pixels.`,
    );
}

function pixelCount(data: Data): number {
  const holdsPixels = isBuffer(data)
    ? ['u32', 'i32', 'u8'].includes(data.type.name)
    : [Uint32Array, Int32Array, Uint8Array, Uint8ClampedArray].some((type) => data instanceof type);
  if (holdsPixels) return (data as DeviceBuffer | Uint8Array).byteLength / 4;
  throw new TypeError('show.image takes u32 pixels or RGBA bytes. For other numbers, use show.heatmap.');
}

function figureOf(title: string, data: ArrayLike<number | bigint>, style: FigureStyle): Figure {
  if (style.kind === 'image') {
    const { buffer, byteOffset, byteLength } = data as Uint8Array;
    const values = new Uint8ClampedArray(buffer, byteOffset, byteLength).slice();
    return { ...style, title, values, holdsIntegers: true };
  }
  const values = Float64Array.from(data, Number);
  const holdsFloats = data instanceof Float32Array || data instanceof Float64Array;
  return { ...style, title, values, holdsIntegers: !holdsFloats && values.every(Number.isInteger) };
}

/** `unfinished` holds each drawing that is under way, for a program that does not await them. */
export function createShow(draw: (figure: Figure) => Promise<void>, unfinished: Set<Promise<void>>): Show {
  const titles = new Set<string>();
  const present = (title: string, data: Data, style: FigureStyle): Promise<void> => {
    checkData(title, data, style);
    if (titles.add(title).size > MAX_FIGURES)
      throw new RangeError(`A program can show ${MAX_FIGURES} figures. Use a title again to replace one.`);
    if (unfinished.size > MAX_FIGURES) throw new RangeError('Too many figures are waiting. Await each show.');
    const drawing = (async () => draw(figureOf(title, isBuffer(data) ? await data.read() : data, style)))();
    unfinished.add(drawing);
    return drawing.then(() => void unfinished.delete(drawing));
  };
  return {
    image: (title, data, options) =>
      present(title, data, { kind: 'image', width: checkedCount('width', options?.width) }),
    heatmap: (title, data, options) =>
      present(title, data, { kind: 'heatmap', width: checkedCount('width', options?.width) }),
    points: (title, data, { range = 1 } = {}) =>
      present(title, data, { kind: 'points', range: Number(range) }),
    plot: (title, data, { log = false } = {}) => present(title, data, { kind: 'plot', log: Boolean(log) }),
    table: (title, data, { columns = 8 } = {}) =>
      present(title, data, { kind: 'table', columns: checkedCount('columns', columns) }),
  };
}
