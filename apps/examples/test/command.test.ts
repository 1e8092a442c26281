import { spawnSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { lavapipe } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';
import sharp, { type Sharp } from 'sharp';
import { afterAll, expect, test } from 'vitest';
import { findEdges } from '../src/edges/command.js';

const folder = mkdtempSync(join(tmpdir(), 'lanewise-edges-'));
afterAll(() => rmSync(folder, { recursive: true }));

/** The built program, as npm runs it for a user who is in `folder`. */
function start(...args: string[]) {
  const main = fileURLToPath(new URL('../dist/edges/main.js', import.meta.url));
  return spawnSync(process.execPath, [main, ...args], {
    env: { ...process.env, ...lavapipe.found, INIT_CWD: folder },
    encoding: 'utf8',
  });
}

/** 48×32, with one pixel value left of x = 16 and another from there on. */
function halves(left: number[], right: number[]) {
  const bytes = Array.from({ length: 48 * 32 }, (_, i) => (i % 48 < 16 ? left : right)).flat();
  return sharp(Uint8Array.from(bytes), {
    raw: { width: 48, height: 32, channels: left.length as 1 | 2 | 3 | 4 },
  });
}

async function readEdges(name: string) {
  const { data, info } = await sharp(readFileSync(join(folder, name)))
    .greyscale()
    .raw()
    .toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, on: Array.from(data.keys()).filter((i) => data[i] !== 0) };
}

async function edgesOf(image: Sharp) {
  writeFileSync(join(folder, 'in put [1]'), await image.toBuffer());
  await findEdges(['in put [1]', '--output', 'out.png'], folder, () => {});
  return readEdges('out.png');
}

test('with no arguments it finds the edges of the sample photograph', async () => {
  const { status, stdout, stderr } = start();
  expect(stderr).toBe('');
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /^Device .*\n(Note .*\n)*Compilation +\d+ ms\nLanewise +[\d.]+ ms.*\nPlain JavaScript +[\d.]+ ms/m,
  );
  expect(stdout).toContain('734208 of 734208 (100.00%)');
  const { width, height, on } = await readEdges('edges.png');
  expect([width, height]).toEqual([1024, 717]);
  expect(on.length / (width * height)).toSatisfy((share: number) => share > 0.02 && share < 0.08);
  // The wing's leading edge crosses each of these columns, and the dark ground above it is clear.
  const edges = new Set(on);
  const crosses = (x: number, top: number, bottom: number) =>
    Array.from({ length: bottom - top }, (_, i) => (top + i) * width + x).some((i) => edges.has(i));
  for (const x of [230, 280, 330, 680, 860, 900]) {
    expect([crosses(x, 40, 110), crosses(x, 175, 195)]).toEqual([false, true]);
  }
});

function expectAgreement(args: string[], device: RegExp) {
  const { status, stdout, stderr } = start(...args, '--output', 'other.png');
  expect(status, stderr).toBe(0);
  expect(stdout).toMatch(device);
  expect(stdout).toContain('734208 of 734208 (100.00%)');
}

test('--engine wasm finds the same edges', () => expectAgreement(['--engine', 'wasm'], /wasm engine/));

describeWith(lavapipe, 'on a software adapter', () => {
  test('--backend webgpu finds the same edges', () => expectAgreement(['--backend', 'webgpu'], /\(webgpu\)/));
});

const colour = () => halves([200, 30, 30], [120, 230, 250]);
const veiled = () => halves([0, 0, 0, 255], [0, 0, 0, 0]);

test.each([
  ['grey', () => halves([20], [220]).toColourspace('b-w').png()],
  ['RGB', () => colour().png()],
  ['palette', () => colour().png({ palette: true })],
  ['16-bit RGB', () => colour().toColourspace('rgb16').png()],
  ['16-bit grey', () => colour().toColourspace('grey16').png()],
  ['CMYK', () => colour().toColourspace('cmyk').jpeg({ quality: 100 })],
  ['RGB with alpha', () => veiled().png()],
  ['grey with alpha', () => veiled().toColourspace('b-w').png()],
  ['16-bit grey with alpha', () => veiled().toColourspace('grey16').png()],
  ['16-bit RGB with alpha', () => veiled().toColourspace('rgb16').png()],
])('a step in %s is found where it is', async (_, image) => {
  const { width, height, on } = await edgesOf(image());
  expect([width, height]).toEqual([48, 32]);
  expect(on.map((i) => [Math.abs((i % 48) - 15.5), Math.floor(i / 48)])).toEqual(
    Array.from({ length: 32 }, (_, y) => [0.5, y]),
  );
});

test('a picture is turned as its EXIF says', async () => {
  const { width, height, on } = await edgesOf(
    colour().withMetadata({ orientation: 6 }).jpeg({ quality: 100 }),
  );
  expect([width, height]).toEqual([32, 48]);
  expect(on.map((i) => Math.abs(Math.floor(i / 32) - 15.5))).toEqual(Array.from({ length: 32 }, () => 0.5));
});

test('one pixel is a picture', async () => {
  expect(await edgesOf(colour().resize(1, 1).png())).toEqual({ width: 1, height: 1, on: [] });
});

test('--engine chooses the engine, and --help names every option', async () => {
  const lines: string[] = [];
  await colour().toFile(join(folder, 'small.png'));
  await findEdges(['small.png', '--backend', 'cpu', '--engine', 'check', '-o', 'out.png'], folder, (line) =>
    lines.push(line),
  );
  expect(lines.join('\n')).toMatch(/check engine[^]*1536 of 1536/);
  await findEdges(['--help'], folder, (line) => lines.push(line));
  expect(lines.at(-1)).toMatch(/--output[^]*--backend[^]*--engine/);
});

const good = await colour().resize(300, 200).jpeg().toBuffer();
writeFileSync(join(folder, 'good.jpg'), good);
writeFileSync(join(folder, 'cut.jpg'), good.subarray(0, good.length - 200));
writeFileSync(join(folder, 'text.jpg'), 'not a picture');
writeFileSync(join(folder, 'empty.jpg'), '');
writeFileSync(
  join(folder, 'vast.svg'),
  '<svg xmlns="http://www.w3.org/2000/svg" width="20000" height="20000"/>',
);
mkdirSync(join(folder, 'folder.jpg'));
symlinkSync('good.jpg', join(folder, 'link.png'));

test.each(['missing.jpg', 'cut.jpg'])('%s ends the program with a one-line error', (name) => {
  const { status, stdout, stderr } = start(name);
  expect([status, stdout]).toEqual([1, '']);
  expect(stderr).toMatch(/^Cannot read .+\n$/);
  expect(stderr).toContain(join(folder, name));
});

test.each([
  [['missing.jpg'], /^Cannot read .*missing\.jpg/],
  [['cut.jpg'], /^Cannot read .*cut\.jpg/],
  [['text.jpg'], /^Cannot read .*text\.jpg/],
  [['empty.jpg'], /^Cannot read .*empty\.jpg/],
  [['folder.jpg'], /^Cannot read .*folder\.jpg.*directory/],
  [['vast.svg'], /20000×20000 pixels, and the limit is 268 million/],
  [['good.jpg', 'cut.jpg'], /^Give one picture/],
  [['good.jpg', '--colour'], /--colour/],
  [['good.jpg', '--backend', 'abacus'], /abacus/],
  [['good.jpg', '--output', 'nowhere/out.png'], /^Cannot write .*nowhere/],
  [['good.jpg', '--output', './good.jpg'], /is the picture itself/],
  [['good.jpg', '--output', 'link.png'], /is the picture itself/],
])('%j is refused, and changes no file', async (args, message) => {
  await expect(findEdges(['--output', 'unwritten.png', ...args], folder, () => {})).rejects.toThrow(message);
  expect(existsSync(join(folder, 'unwritten.png'))).toBe(false);
  expect(readFileSync(join(folder, 'good.jpg')).equals(good)).toBe(true);
});
