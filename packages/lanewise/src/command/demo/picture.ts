import { readFile, writeFile } from 'node:fs/promises';
import type sharpFunction from 'sharp';
import { failWith } from '../command.js';

export interface Picture<Pixels> {
  readonly width: number;
  readonly height: number;
  /** Row by row. A colour has red in its low byte. */
  readonly pixels: Pixels;
}

export interface PictureFiles {
  read(path: string): Promise<Picture<Uint32Array>>;
  writeGrey(path: string, picture: Picture<Uint8Array>): Promise<void>;
}

const SKETCH_COLUMNS = 72;
const SKETCH_MAX_ROWS = 24;
const INKS = ' .:+#';

/** The decoders take 20 MB, so only those who want them install them. */
export async function openPictureFiles(): Promise<PictureFiles> {
  const sharp: typeof sharpFunction = await import('sharp').then(
    (module) => module.default,
    failWith('Picture files need the package "sharp". Run `npm install sharp`. It did not load'),
  );
  return {
    async read(path) {
      // Cameras write many files that decode well with a warning.
      const { data, info } = await sharp(await readFile(path), { failOn: 'error' })
        .rotate()
        .flatten({ background: 'white' })
        .toColourspace('srgb')
        .ensureAlpha()
        .raw()
        .toBuffer({ resolveWithObject: true });
      const { width, height } = info;
      return { width, height, pixels: new Uint32Array(data.buffer, data.byteOffset, width * height) };
    },
    async writeGrey(path, { width, height, pixels }) {
      const image = sharp(pixels, { raw: { width, height, channels: 1 } });
      await writeFile(path, await image.toColourspace('b-w').png().toBuffer());
    },
  };
}

/** A grey picture in characters, each of which is twice as tall as it is wide. */
export function sketch({ width, height, pixels }: Picture<Uint8Array>): string {
  const cell = Math.ceil(Math.max(width / SKETCH_COLUMNS, height / SKETCH_MAX_ROWS / 2));
  const rows = Array.from(
    { length: Math.ceil(height / cell / 2) },
    () => new Float64Array(Math.ceil(width / cell)),
  );
  for (let y = 0; y < height; y++) {
    const sums = rows[Math.floor(y / cell / 2)]!;
    for (let x = 0; x < width; x++) sums[Math.floor(x / cell)]! += pixels[y * width + x]!;
  }
  const most = Math.max(1, ...rows.map((sums) => Math.max(...sums)));
  const ink = (sum: number): string => INKS[Math.round((sum / most) * (INKS.length - 1))]!;
  return rows
    .map((sums) => Array.from(sums, ink).join('').trimEnd())
    .join('\n')
    .trimEnd();
}
