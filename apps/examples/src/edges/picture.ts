import { writeFile } from 'node:fs/promises';
import sharp from 'sharp';

export interface Picture {
  readonly width: number;
  readonly height: number;
  /** Row by row, with red in the low byte. */
  readonly rgba: Uint32Array;
}

/** Decodes a picture the right way up, in 8-bit sRGB, with white behind whatever is transparent. */
export async function readPicture(path: string): Promise<Picture> {
  // Cameras write many files that decode well with a warning.
  const { data, info } = await sharp(path, { autoOrient: true, failOn: 'error' })
    .flatten({ background: 'white' })
    .toColourspace('srgb')
    .ensureAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  const { width, height } = info;
  return { width, height, rgba: new Uint32Array(data.buffer, data.byteOffset, width * height) };
}

export async function writeGreyPng(
  path: string,
  { width, height }: Picture,
  pixels: Uint8Array,
): Promise<void> {
  const image = sharp(pixels, { raw: { width, height, channels: 1 } });
  await writeFile(path, await image.toColourspace('b-w').png().toBuffer());
}
