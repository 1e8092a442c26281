/** JPEG's transform and quantisation. A group of 64 takes one 8 × 8 block through shared memory, and stores it in zigzag order. */
import { f32, i16, i32, input, kernel, output, u8 } from 'lanewise';
import { roundsTo } from '../answers.js';
import { photo } from '../images.js';
import { program } from '../program.js';

const PLACES = Array.from({ length: 64 }, (_, i) => i);
const diagonal = (i: number): number => (i >> 3) + (i & 7);

/** A row for each frequency. */
const COSINES = PLACES.map((i) =>
  i < 8 ? Math.SQRT1_2 / 2 : Math.cos(((2 * (i & 7) + 1) * (i >> 3) * Math.PI) / 16) / 2,
);
const ZIGZAG = PLACES.toSorted((a, b) => diagonal(a) - diagonal(b) || (diagonal(a) % 2 ? a - b : b - a));

const transform = kernel(
  {
    name: 'transform',
    args: { w: i32, steps: input(f32), ranks: input(i32), image: input(u8), levels: output(i16) },
    workgroup: [8, 8],
    uses: { COSINES },
  },
  (
    { w, steps, ranks, image, levels },
    { globalId, localId: { x, y }, groupId, groupCount, shared, barrier, f32, COSINES },
  ) => {
    const pixels = shared(f32, 64);
    const rows = shared(f32, 64);
    const t = y * 8 + x;
    pixels[t] = image[globalId.y * w + globalId.x]! - 128;
    barrier();
    let sum = 0;
    for (let k = 0; k < 8; k++) sum += pixels[y * 8 + k]! * COSINES[x * 8 + k]!;
    rows[t] = sum;
    barrier();
    sum = 0;
    for (let k = 0; k < 8; k++) sum += COSINES[y * 8 + k]! * rows[k * 8 + x]!;
    const block = groupId.y * groupCount.x + groupId.x;
    levels[block * 64 + ranks[t]!] = Math.round(sum / steps[t]!);
  },
);

export const blockDct = program({
  name: 'block-dct',
  kernels: [transform],
  launching: 'direct',
  data(size) {
    const [w, h] = size === 'small' ? [56, 24] : [2560, 1440];
    const steps = Float32Array.from(PLACES, (i) => 4 + 3 * diagonal(i));
    const ranks = Int32Array.from(PLACES, (i) => ZIGZAG.indexOf(i));
    return { w, h, steps, ranks, image: photo(1, w, h, 1), levels: new Int16Array(w * h) };
  },
  answer({ w, h, steps, image }) {
    const patterns = ZIGZAG.map((place) =>
      Float64Array.from(
        PLACES,
        (i) => COSINES[(place & 56) + (i >> 3)]! * COSINES[8 * (place & 7) + (i & 7)]!,
      ),
    );
    const levels = new Float64Array(w * h).map((_, at) => {
      const [block, pattern] = [at >> 6, patterns[at & 63]!];
      const corner = 8 * (Math.floor(block / (w / 8)) * w + (block % (w / 8)));
      let sum = 0;
      for (let i = 0; i < 64; i++) sum += pattern[i]! * (image[corner + (i >> 3) * w + (i & 7)]! - 128);
      return sum / steps[ZIGZAG[at & 63]!]!;
    });
    return { levels: roundsTo(levels, 1e-3) };
  },
  prepare({ w, h, steps, ranks, image, levels }) {
    return (queue) => queue.launch(transform, { w, steps, ranks, image, levels }, { groups: [w / 8, h / 8] });
  },
});
