import { i32, input, kernel, output, u32, u8, type ReadonlyKernelArray } from '@lanewise/core';

/** Sobel's operator, from 0 to 255. A kernel calls it, and so does plain JavaScript. Integers agree everywhere. */
export function edgeAt(
  rgba: ReadonlyKernelArray,
  width: number,
  height: number,
  x: number,
  y: number,
): number {
  const [left, right] = [Math.max(x - 1, 0), Math.min(x + 1, width - 1)];
  const [above, below] = [Math.max(y - 1, 0), Math.min(y + 1, height - 1)];
  const grey = (column: number, row: number): number => {
    const pixel = rgba[row * width + column]!;
    return 77 * (pixel & 255) + 150 * ((pixel >> 8) & 255) + 29 * ((pixel >> 16) & 255);
  };
  const falling = grey(right, below) - grey(left, above);
  const rising = grey(right, above) - grey(left, below);
  const across = falling + rising + 2 * (grey(right, y) - grey(left, y));
  const down = falling - rising + 2 * (grey(x, below) - grey(x, above));
  return Math.min((Math.abs(across) + Math.abs(down)) >> 9, 255);
}

export const findEdges = kernel(
  {
    name: 'findEdges',
    args: { width: i32, height: i32, rgba: input(u32), edges: output(u8) },
    workgroup: [32, 8],
    uses: { edgeAt },
  },
  ({ width, height, rgba, edges }, { globalId: { x, y }, edgeAt }) => {
    edges[y * width + x] = edgeAt(rgba, width, height, x, y);
  },
);

/** The Mandelbrot set in white, with a dark band for each step that a point outside it takes to escape. */
export const drawFractal = kernel(
  { name: 'drawFractal', args: { width: i32, height: i32, rgba: output(u32) }, workgroup: [32, 8] },
  ({ width, height, rgba }, { globalId: { x, y } }) => {
    const [real, imaginary] = [(2.4 * (x - 0.68 * width)) / height, (2.4 * (y - 0.5 * height)) / height];
    let [u, v, steps] = [real, imaginary, 0];
    for (; steps < 32 && u * u + v * v < 4; steps++) [u, v] = [u * u - v * v + real, 2 * u * v + imaginary];
    rgba[y * width + x] = 0x010101 * (steps === 32 ? 255 : 4 * steps);
  },
);
