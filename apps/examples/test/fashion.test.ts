import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { fashionMnist } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';
import { afterAll, expect, test } from 'vitest';
import { trainNetwork } from '../src/fashion/command.js';
import { readDataset } from '../src/fashion/idx.js';

const folder = mkdtempSync(join(tmpdir(), 'lanewise-idx-'));
afterAll(() => rmSync(folder, { recursive: true }));

function idx(shape: number[], data: Uint8Array = new Uint8Array(shape.reduce((a, b) => a * b))) {
  const header = Buffer.from([0, 0, 8, shape.length, ...shape.flatMap(() => [0, 0, 0, 0])]);
  shape.forEach((length, axis) => header.writeUInt32BE(length, 4 + 4 * axis));
  return Buffer.concat([header, data]);
}

let files = 0;
function saved(bytes: Uint8Array) {
  const path = join(folder, `file-${files++}`);
  writeFileSync(path, bytes);
  return path;
}

async function train(contents: Uint8Array[], ...options: string[]) {
  const lines: string[] = [];
  await trainNetwork([...contents.map(saved), ...options], folder, (line) => lines.push(line));
  return lines.join('\n');
}

test('a file reads alike whether or not it is gzipped', async () => {
  const [images, labels] = [idx([2, 1, 3], Uint8Array.of(1, 2, 3, 4, 5, 255)), idx([2], Uint8Array.of(7, 0))];
  const plain = await readDataset(saved(images), saved(labels));
  expect([plain.count, plain.height, plain.width, ...plain.pixels, ...plain.labels]).toEqual([
    2, 1, 3, 1, 2, 3, 4, 5, 255, 7, 0,
  ]);
  expect(await readDataset(saved(gzipSync(images)), saved(gzipSync(labels)))).toEqual(plain);
});

const [images, labels] = [idx([64, 4, 4]), idx([64])];

test.each([
  [images.subarray(0, 100), /images from .*cut short: its header promises 64×4×4 bytes, and 84 follow/],
  [images.subarray(0, 9), /cut short in its header/],
  [gzipSync(images).subarray(0, 20), /gzip data is cut short/],
  [Buffer.concat([images, images]), /too long/],
  [Buffer.from(''), /not an IDX file/],
  [Buffer.from('<html>'), /not an IDX file/],
  [images.with(2, 13), /type 13/],
  [labels, /swapped/],
  [idx([63, 4, 4]), /63 images, but .* 64 labels/],
  [idx([64, 5, 4]), /training images are 4×5, and the test images are 4×4/],
])('bad training images are refused, case %#', async (bad, message) => {
  await expect(train([bad, labels, images, labels])).rejects.toThrow(message);
});

describeWith(fashionMnist, 'Fashion-MNIST', (source) => {
  test('one short epoch learns most of it', async () => {
    const [pixels, answers] = ['images-idx3', 'labels-idx1'].map((name) =>
      gunzipSync(readFileSync(join(source, `train-${name}-ubyte.gz`))),
    );
    // Both parts come from the training set, and the second is no whole number of batches.
    const part = (first: number, count: number) => [
      idx([count, 28, 28], pixels!.subarray(16 + 784 * first, 16 + 784 * (first + count))),
      idx([count], answers!.subarray(8 + first, 8 + first + count)),
    ];
    const output = await train(
      [...part(0, 6400), ...part(50_000, 1000)],
      '--epochs',
      '1',
      '--engine',
      'wasm',
    );
    expect(Number(/\((\d+) of 1000\)/.exec(output)![1])).toBeGreaterThan(780);
  });
});
