/** Reads the IDX files that MNIST and its kin come in. */
import { readFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';

export interface Dataset {
  readonly count: number;
  readonly height: number;
  readonly width: number;
  readonly pixels: Uint8Array;
  readonly labels: Uint8Array;
}

/** A kernel can index no more. */
const MAX_BYTES = 2 ** 31 - 1;
const GZIP_MAGIC = 0x1f8b;
const UNSIGNED_BYTES = 0x08;

async function contentsOf(path: string): Promise<Buffer> {
  const file = await readFile(path);
  const isGzipped = file.length >= 2 && file.readUInt16BE() === GZIP_MAGIC;
  if (!isGzipped) return file;
  return promisify(gunzip)(file, { maxOutputLength: MAX_BYTES }).catch((cause: Error) => {
    throw new Error(`its gzip data is cut short, damaged or over 2 GiB (${cause.message})`, { cause });
  });
}

function parse(bytes: Buffer, what: string, axes: number): { shape: number[]; data: Uint8Array } {
  if (bytes.length < 4 || bytes.readUInt16BE() !== 0) throw new Error('it is not an IDX file');
  if (bytes[2] !== UNSIGNED_BYTES)
    throw new Error(`its elements have the type ${bytes[2]}, and only unsigned bytes (8) are read`);
  if (bytes[3] !== axes)
    throw new Error(`it has ${bytes[3]} axes, and ${what} have ${axes}. Are the files swapped?`);
  const start = 4 + 4 * axes;
  if (bytes.length < start) throw new Error('it is cut short in its header');
  const shape = Array.from({ length: axes }, (_, axis) => bytes.readUInt32BE(4 + 4 * axis));
  const [promised, found] = [shape.reduce((size, length) => size * length), bytes.length - start];
  if (found === promised) return { shape, data: bytes.subarray(start) };
  throw new Error(
    `it is ${found < promised ? 'cut short' : 'too long'}: its header promises ${shape.join('×')} bytes, and ${found} follow`,
  );
}

async function readIdx(path: string, what: string, axes: number): Promise<ReturnType<typeof parse>> {
  try {
    return parse(await contentsOf(path), what, axes);
  } catch (cause) {
    throw new Error(`Cannot read ${what} from ${path}: ${(cause as Error).message}`, { cause });
  }
}

export async function readDataset(imagesPath: string, labelsPath: string): Promise<Dataset> {
  const [images, labels] = await Promise.all([
    readIdx(imagesPath, 'images', 3),
    readIdx(labelsPath, 'labels', 1),
  ]);
  const [count, height, width] = images.shape as [number, number, number];
  if (count === 0) throw new Error(`${imagesPath} holds no images.`);
  if (labels.data.length !== count)
    throw new Error(`${imagesPath} has ${count} images, but ${labelsPath} has ${labels.data.length} labels.`);
  return { count, height, width, pixels: images.data, labels: labels.data };
}
