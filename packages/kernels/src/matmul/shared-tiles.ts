/** The product on a GPU. Its operands come through hooks, so a convolution is one too. */
import { kernel, output, type NumberType } from '@lanewise/core';
import type { DeviceInfo, Queue } from '@lanewise/runtime';
import type { BoundHook, Hook } from '../fusion.js';
import { groupsToFill } from '../hardware.js';
import { integerArgs } from '../integer-args.js';
import { memoized } from '../memoized.js';
import { upTo } from '../shapes.js';
import { wordsOf } from '../words.js';
import { splitDepth, sumOfParts, type Destination } from './split-depth.js';

interface Sizes {
  readonly batch: number;
  readonly m: number;
  readonly n: number;
  readonly k: number;
}

export interface TiledOperand {
  /** Gives the element of an item, a line and a depth, which are all in range. */
  readonly read: BoundHook;
  /** Whether neighbours in memory lie along the depth. Neighbouring threads load them. */
  readonly isAlongDepth: boolean;
}

export interface TiledProduct extends Sizes {
  readonly type: NumberType;
  readonly a: TiledOperand;
  readonly b: TiledOperand;
  /** Gives the index of a row and a column within one item's output. */
  readonly place: BoundHook;
}

/** A group is a square of this many threads a side. */
const SPAN = 16;
const DEPTH = 8;
/** Keeps rows aligned for loads of four words, and spreads a column over the banks. */
const PADDING = 4;
const MIN_CHUNK = 128;
const MAX_CHUNK = 2 ** 14;

/** Two stages of both operands. */
function sharedLength(side: number): number {
  return 4 * DEPTH * (side + PADDING);
}

const tileKernel = memoized(
  (
    SIDE: number,
    TYPE: NumberType,
    outType: NumberType,
    A_ALONG: boolean,
    B_ALONG: boolean,
    a: Hook,
    b: Hook,
    place: Hook,
    epilogue: Hook,
  ) =>
    kernel(
      {
        name: `matmul-${SIDE}x${SIDE}`,
        args: {
          ...a.args,
          ...b.args,
          ...place.args,
          ...epilogue.args,
          ...integerArgs('batch', 'm', 'n', 'k', 'chunk'),
          out: output(outType),
        },
        workgroup: [SPAN * SPAN],
        uses: {
          TYPE,
          SIDE,
          SPAN,
          DEPTH,
          A_ALONG,
          B_ALONG,
          PITCH: SIDE + PADDING,
          LENGTH: sharedLength(SIDE),
          STEPS: upTo(DEPTH / 2),
          OWN: upTo(SIDE / SPAN),
          LOADS: upTo((SIDE * DEPTH) / SPAN ** 2),
          RUN: Math.min(SIDE / SPAN, 4 / wordsOf(TYPE)),
          readA: a.call,
          readB: b.call,
          placeOf: place.call,
          finish: epilogue.call,
        },
      },
      (args, context) => {
        const { groupId, groupSize, localId, shared, local, barrier, i32, readA, readB, placeOf, finish } =
          context;
        const { TYPE, SIDE, SPAN, DEPTH, A_ALONG, B_ALONG, PITCH, LENGTH, STEPS, OWN, LOADS, RUN } = context;
        const { batch, m, n, k, chunk, out } = args;
        const tiles = shared(TYPE, LENGTH);
        const thread = localId.x;
        const [item, part] = [groupId.z % batch, i32(groupId.z / batch)];
        const [top, left] = [groupId.y * SIDE, groupId.x * SIDE];
        const start = part * chunk;
        const end = start + Math.min(chunk, k - start);

        // A warp covers 8 × 4 threads, and a thread's lines come in runs, so that a run is one load with no conflict.
        const x = (thread & 7) | ((thread >> 2) & 8);
        const y = ((thread >> 3) & 3) | ((thread >> 4) & 12);
        const lineOf = (at: number, own: number): number =>
          i32(own / RUN) * SPAN * RUN + at * RUN + (own % RUN);
        // A thread's loads lie a constant apart, which saves a register for each.
        const slotOf = (load: number, isAlongDepth: boolean): [line: number, depth: number] =>
          isAlongDepth
            ? [i32(thread / DEPTH) + load * i32(groupSize.x / DEPTH), thread % DEPTH]
            : [thread % SIDE, i32(thread / SIDE) + load * i32(groupSize.x / SIDE)];

        const operands = [
          { read: readA, isAlongDepth: A_ALONG, first: top, lines: m, offset: 0 },
          { read: readB, isAlongDepth: B_ALONG, first: left, lines: n, offset: DEPTH * PITCH },
        ] as const;
        type Operand = (typeof operands)[number];
        // Two stages take turns, so one barrier a pass is enough.
        const stageOf = (from: number): number => (from & DEPTH) * 2 * PITCH;
        const next = local(TYPE, LOADS.length);
        // Loads are clamped and not masked, so that nothing waits for them until they are stashed.
        const fetch = ({ read, isAlongDepth, first, lines }: Operand, from: number): void => {
          for (const load of LOADS) {
            const [line, depth] = slotOf(load, isAlongDepth);
            next[load] = read(args, item, Math.min(first + line, lines - 1), Math.min(from + depth, end - 1));
          }
        };
        const stash = ({ isAlongDepth, offset }: Operand, from: number): void => {
          for (const load of LOADS) {
            const [line, depth] = slotOf(load, isAlongDepth);
            tiles[stageOf(from) + offset + depth * PITCH + line] = from + depth < end ? next[load]! : 0;
          }
        };

        const sums = local(TYPE, OWN.length * OWN.length);
        const [ownA, ownB] = [local(TYPE, OWN.length), local(TYPE, OWN.length)];
        const addProducts = (slice: number): void => {
          for (const own of OWN) {
            ownA[own] = tiles[slice + lineOf(y, own)]!;
            ownB[own] = tiles[slice + DEPTH * PITCH + lineOf(x, own)]!;
          }
          for (const row of OWN) {
            for (const column of OWN) {
              const at = row * OWN.length + column;
              sums[at] = TYPE(sums[at]! + ownA[row]! * ownB[column]!);
            }
          }
        };

        for (const operand of operands) {
          fetch(operand, start);
          stash(operand, start);
        }
        for (let from = start; from < end; from += DEPTH) {
          barrier();
          // Each operand arrives during half of the pass. Both at once would take too many registers.
          for (const half of [0, 1] as const) {
            fetch(operands[half], from + DEPTH);
            for (const step of STEPS) addProducts(stageOf(from) + (half * STEPS.length + step) * PITCH);
            stash(operands[half], from + DEPTH);
          }
        }

        // Rows leave through shared memory, so that stores are coalesced and the epilogue is in a loop.
        for (let pass = 0; pass < OWN.length; pass++) {
          barrier();
          for (const row of OWN) {
            if (row === pass)
              for (const column of OWN)
                tiles[y * PITCH + lineOf(x, column)] = sums[row * OWN.length + column]!;
          }
          barrier();
          const rows = Math.min(SPAN, m - top);
          for (let slot = thread; slot < rows * SIDE; slot += groupSize.x) {
            const [at, column] = [i32(slot / SIDE), slot % SIDE];
            const row = top + lineOf(at, pass);
            if (row < m && left + column < n) {
              const place = groupId.z * m * n + placeOf(args, row, left + column);
              out[place] = finish(args, tiles[at * PITCH + column]!, place);
            }
          }
        }
      },
    ),
);

/** The sides of the tiles that the device has room for, the largest first. */
export function tileSides({ limits }: DeviceInfo, type: NumberType): number[] {
  return [128, 64, 32].filter((side) => 4 * wordsOf(type) * sharedLength(side) <= limits.maxSharedBytes);
}

function tileCount({ batch, m, n }: Sizes, side: number): number {
  return batch * Math.ceil(m / side) * Math.ceil(n / side);
}

/** The largest tile that is more than half used, and of which there are enough to fill the device. */
export function preferredSide(info: DeviceInfo, sizes: Sizes & { readonly type: NumberType }): number {
  const sides = tileSides(info, sizes.type);
  const suits = (side: number): boolean =>
    Math.min(sizes.m, sizes.n) > side / 2 && tileCount(sizes, side) >= groupsToFill(info);
  return sides.find(suits) ?? sides.at(-1)!;
}

export function enqueueTiled(
  queue: Queue,
  side: number,
  product: TiledProduct,
  destination: Destination,
): void {
  const { batch, m, n, k, type, a, b, place } = product;
  const toFill = Math.floor(
    Math.min((2 * groupsToFill(queue.device.info)) / tileCount(product, side), k / MIN_CHUNK),
  );
  const { parts, chunk } = splitDepth(product, Math.max(toFill, k / MAX_CHUNK));
  sumOfParts(queue, type, parts, destination, ({ out, epilogue }) =>
    queue.launch(
      tileKernel(
        side,
        type,
        out.type,
        a.isAlongDepth,
        b.isAlongDepth,
        a.read.hook,
        b.read.hook,
        place.hook,
        epilogue.hook,
      ),
      { ...a.read.values, ...b.read.values, ...place.values, ...epilogue.values, batch, m, n, k, chunk, out },
      // Only an epilogue could go out of bounds, and a check makes each load wait.
      {
        groups: [Math.ceil(n / side), Math.ceil(m / side), parts * batch],
        mode: epilogue.isInBounds ? 'unchecked' : 'checked',
      },
    ),
  );
}
