/** The kernels that do what WebGPU's commands cannot. They are compiled when first needed. */
import { i32, input, kernel, output, u32, type Kernel, type KernelArray } from '@lanewise/core';
import { GROUPS, THREADS } from './wgsl/launch-layout.js';

/** Stores the bytes of `word` that lie from byte `start` to byte `end` of the array. Each word has one thread. */
const storeBytes = (words: KernelArray, index: number, word: number, start: number, end: number): void => {
  // These fit in 32 bits, and saying so spares the shader hundreds of lines of wide arithmetic.
  const before = Math.max((start - 4 * index) | 0, 0);
  const after = Math.max((4 * index + 4 - end) | 0, 0);
  const mask = (-1 << (8 * before)) & (-1 >>> (8 * after));
  words[index] = mask === -1 ? word : (words[index]! & ~mask) | (word & mask);
};

/** What `foldGrid` leaves after the three counts of the dispatch. */
export const GRID_STATUS = 3;
export const TOO_MANY_THREADS = 1;
const TOO_MANY_GROUPS = 2;
/** Where it leaves the counts that it read. */
export const GRID_COUNTS = 12;

/**
 * A slot of a graph's table starts like what `foldGrid` leaves, and is aligned alike. It also has the counts that it
 * holds while it is open, and then their branch.
 */
export const SLOT_WORDS = 64;
export const SLOT_COUNTS = 12;

export type OwnKernel = 'fill' | 'copy' | 'foldGrid' | 'gate';

export const OWN_KERNELS: Readonly<Record<OwnKernel, () => Kernel>> = {
  fill: () =>
    kernel(
      {
        name: 'fill',
        args: { start: i32, end: i32, even: i32, odd: i32, words: output(i32) },
        workgroup: [128],
        uses: { storeBytes },
      },
      ({ start, end, even, odd, words }, { globalId: { x }, storeBytes }) => {
        storeBytes(words, x, x & 1 ? odd : even, start, end);
      },
    ),

  /** Byte `n` of `words` comes from byte `n + lag` of `source`. */
  copy: () =>
    kernel(
      {
        name: 'copy',
        args: { start: i32, end: i32, lag: i32, source: input(i32), words: output(i32) },
        workgroup: [128],
        uses: { storeBytes },
      },
      ({ start, end, lag, source, words }, { globalId: { x }, storeBytes }) => {
        const [from, shift] = [(x + (lag >> 2)) | 0, 8 * (lag & 3)];
        storeBytes(
          words,
          x,
          (source[from]! >>> shift) | ((source[(from + 1) | 0]! << 1) << (31 - shift)),
          start,
          end,
        );
      },
    ),

  /**
   * Turns a launch's counts into a dispatch of at most `most` groups along each axis. WebGPU would skip a larger
   * one without a word. `width`, `height` and `depth` are the workgroup's.
   */
  foldGrid: () =>
    kernel(
      {
        name: 'foldGrid',
        args: {
          width: u32,
          height: u32,
          depth: u32,
          inGroups: i32,
          most: u32,
          counts: input(u32),
          grid: output(u32),
        },
        workgroup: [1],
        uses: { THREADS, GROUPS, GRID_STATUS, GRID_COUNTS, TOO_MANY_THREADS, TOO_MANY_GROUPS },
      },
      ({ width, height, depth, inGroups, most, counts, grid }, context) => {
        const { u32 } = context;
        // No divisor is 0, and saying that only the low bits count keeps these in 32 bits.
        const down = (a: number, b: number): number => (a / b) >>> 0;
        const up = (a: number, b: number): number => (down(a, b) + ((a % b) >>> 0 > 0 ? 1 : 0)) >>> 0;
        let status = 0;
        const groupsAlong = (axis: number, size: number): number => {
          const count = counts[axis]!;
          const unit = inGroups ? size : 1;
          if (count > down(0x7fffffff, unit)) status = context.TOO_MANY_THREADS;
          const groups = u32(inGroups ? count : up(count, size));
          grid[context.GRID_COUNTS + axis] = count;
          grid[context.THREADS + axis] = Math.imul(count, unit);
          grid[context.GROUPS + axis] = groups;
          return groups;
        };
        let [x, y, z] = [groupsAlong(0, width), groupsAlong(1, height), groupsAlong(2, depth)];
        if (x === 0 || y === 0 || z === 0) [x, y, z, status] = [u32(0), u32(0), u32(0), 0];
        if (status === 0 && (x > most || y > most || z > most)) {
          const room = u32(Math.imul(most, most));
          const plane = u32(Math.imul(x, y));
          if (y > down(room, x) || z > down(room, plane)) status = context.TOO_MANY_GROUPS;
          const total = u32(Math.imul(plane, z));
          y = up(total, most);
          x = up(total, y);
          z = u32(1);
        }
        grid[0] = status === 0 ? x : 0;
        grid[1] = status === 0 ? y : 0;
        grid[2] = status === 0 ? z : 0;
        grid[context.GRID_STATUS] = status;
      },
    ),

  /** Opens the slots of the branch that `word` picks, if the slot `parent` is open, and shuts the others. */
  gate: () =>
    kernel(
      {
        name: 'gate',
        args: { first: i32, parent: i32, last: i32, word: input(u32), table: output(u32) },
        workgroup: [32],
        uses: { SLOT_WORDS, SLOT_COUNTS, GROUPS },
      },
      ({ first, parent, last, word, table }, { globalId, SLOT_WORDS, SLOT_COUNTS, GROUPS }) => {
        // The mask changes no index, and keeps the arithmetic on it in 32 bits.
        const at = Math.imul(SLOT_WORDS, first + globalId.x) & 0x3fffffff;
        const isPicked = last < 0 || Math.min(word[0]!, last) === table[at + SLOT_COUNTS + 3];
        // A loop's gate is its own parent. Whichever value a thread reads there, it finds the same answer.
        const isOpen = isPicked && table[Math.imul(SLOT_WORDS, parent)] !== 0;
        for (let axis = 0; axis < 3; axis++) table[at + axis] = isOpen ? table[at + SLOT_COUNTS + axis]! : 0;
        // A grid with no depth sends each group home at once.
        table[at + GROUPS + 2] = table[at + 2]!;
      },
    ),
};
