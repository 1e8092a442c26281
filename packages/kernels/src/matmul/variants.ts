/** Which ways of computing a product a device has, and which of them is likely to be the fastest. */
import type { NumberType } from '@lanewise/core';
import type { DeviceInfo } from '@lanewise/runtime';
import { wordsOf } from '../words.js';
import { byDots } from './by-dots.js';
import { byPanels } from './by-panels.js';
import { byStreaming, MAX_STREAMED_ROWS } from './by-streaming.js';
import { byTiles } from './by-tiles.js';
import type { Problem, Variant, Variants } from './problem.js';
import { registerTile, type RegisterTile } from './register-tile.js';
import { preferredSide, tileSides } from './shared-tiles.js';
import { vectorUnitOf } from './vector-unit.js';

/** Packing costs about as much as multiplying by this many rows. */
const MAX_UNPACKED_ROWS = 16;
/** Rows of B that are this short lie almost as they would when packed. */
const MAX_UNPACKED_COLUMNS = 64;
/** With more rows, packing costs too little to matter, and it makes the steps constants. */
const MANY_ROWS = 256;
const MIN_STREAMED_COLUMNS = 512;
/** A step of a tile costs its vector products, and about this many more. */
const STEP_OVERHEAD = 4;
/** Shorter dot products spend their time on adding up lanes. */
const MIN_DOT_DEPTH = 64;
const MAX_DOT_ROWS = 64;
const WARP = 32;

function hasDenseLines({ a, b }: Problem): boolean {
  return a.depth === 1 && b.depth === 1;
}

/** A single column is a single row too, so the operands can change places. */
function swapped(variant: Variant): Variant {
  return (queue, { m, n, a, b, ...problem }, operands) =>
    variant(queue, { ...problem, m: n, n: m, a: b, b: a }, { ...operands, a: operands.b, b: operands.a });
}

/** A vector of elements of two words takes two registers, so a tile has half as many. */
function tilesFor(lanes: number, words: number): RegisterTile[] {
  return vectorUnitOf(lanes)
    .tiles.filter(([, vectors]) => vectors % words === 0)
    .map(([rows, vectors]) => registerTile(lanes, rows, vectors / words));
}

/** A larger tile loads less for each product, and computes more in vain at the edges. */
function cheapestTile(tiles: readonly RegisterTile[], words: number, { m, n }: Problem): RegisterTile {
  const cost = ({ rows, vectors, width }: RegisterTile): number =>
    Math.ceil(m / rows) * Math.ceil(n / width) * (rows * vectors * words + STEP_OVERHEAD);
  return tiles.reduce((best, tile) => (cost(tile) < cost(best) ? tile : best));
}

function vectorVariants(lanes: number, words: number, problem: Problem): Variants {
  const { m, n, k, a, b } = problem;
  if (n === 1 && a.depth !== 1) {
    const { byName, preferred } = vectorVariants(lanes, words, { ...problem, m: n, n: m, a: b, b: a });
    return {
      byName: Object.fromEntries(Object.entries(byName).map(([name, variant]) => [name, swapped(variant)])),
      preferred,
    };
  }

  const unit = vectorUnitOf(lanes);
  const byName: Record<string, Variant> = {};
  const canReadInPlace = (tile: RegisterTile): boolean => b.line === 1 && n >= tile.width;
  const nameOf = (tile: RegisterTile, packs: boolean): string =>
    `${packs ? 'packed' : 'in place'} ${tile.rows}x${tile.width}`;
  const tiles = tilesFor(lanes, words);
  for (const tile of tiles) {
    byName[nameOf(tile, true)] = byPanels(tile, true);
    if (canReadInPlace(tile)) byName[nameOf(tile, false)] = byPanels(tile, false);
  }
  if (hasDenseLines(problem)) {
    const [rows, columns] = m === 1 ? [1, 4] : n === 1 ? [4, 1] : unit.dotTiles[words - 1]!;
    byName['dots'] = byDots(lanes, rows, columns);
    if (k >= MIN_DOT_DEPTH && (m <= MAX_DOT_ROWS || n < lanes)) return { byName, preferred: 'dots' };
  }
  const isCached = n * k * words <= unit.cachedWords;
  if (b.line === 1 && m <= MAX_STREAMED_ROWS) {
    byName['streamed'] = byStreaming;
    if (!isCached && n >= MIN_STREAMED_COLUMNS) return { byName, preferred: 'streamed' };
  }
  const isWorthPacking = m > MANY_ROWS || (m > MAX_UNPACKED_ROWS && n > MAX_UNPACKED_COLUMNS && !isCached);
  const tile = unit.hasSpareRegisters ? cheapestTile(tiles, words, problem) : tiles[0]!;
  return { byName, preferred: nameOf(tile, isWorthPacking || !canReadInPlace(tile)) };
}

function gpuVariants(info: DeviceInfo, type: NumberType, problem: Problem): Variants {
  const { m, n, k } = problem;
  const byName = Object.fromEntries(tileSides(info, type).map((side) => [`tiles ${side}`, byTiles(side)]));
  if (hasDenseLines(problem) && Math.min(m, n) === 1) {
    byName['dots'] = byDots(WARP, 1, 1);
    if (k >= MIN_DOT_DEPTH) return { byName, preferred: 'dots' };
  }
  return { byName, preferred: `tiles ${preferredSide(info, { ...problem, type })}` };
}

export function variantsFor(info: DeviceInfo, type: NumberType, problem: Problem): Variants {
  const lanes = info.vectorLanes;
  return lanes ? vectorVariants(lanes, wordsOf(type), problem) : gpuVariants(info, type, problem);
}
