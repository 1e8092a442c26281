/** Kernels on a grid of `w` × `h` × `d` integers. Each also runs as plain JavaScript, a thread at a time. */
import { i32, input, kernel, output, type Kernel } from '@lanewise/core';

export const ARGS = { w: i32, h: i32, d: i32, k: i32, src: input(i32), dst: output(i32) };

export interface Values {
  readonly w: number;
  readonly h: number;
  readonly d: number;
  readonly k: number;
  readonly src: Int32Array;
  readonly dst: Int32Array;
}

type Ids = Readonly<Record<'x' | 'y' | 'z', number>>;
type Body = (values: Values, context: { readonly globalId: Ids; readonly STEPS: readonly number[] }) => void;
type Triple = [number, number, number];

export interface GridKernel {
  readonly kernel: Kernel<typeof ARGS>;
  readonly threads: (w: number, h: number, d: number) => Triple;
  readonly body: Body;
  /** Whether neighbouring threads touch elements that lie close together. */
  readonly isLocal: boolean;
}

const STEPS = [0, -2, 1];
const line: GridKernel['threads'] = (w, h, d) => [w * h * d, 1, 1];
const plane: GridKernel['threads'] = (w, h, d) => [w, h * d, 1];
const space: GridKernel['threads'] = (w, h, d) => [w, h, d];

function define(
  name: string,
  workgroup: Triple,
  threads: GridKernel['threads'],
  body: Body,
  isLocal = true,
): GridKernel {
  const compiled = kernel({ name, args: ARGS, workgroup, uses: { STEPS } }, body as never);
  return { kernel: compiled, threads, body, isLocal };
}

/** A group of 8 × 8 updates the 6 × 6 within. */
const halo = kernel(
  { name: 'halo', args: ARGS, workgroup: [8, 8] },
  ({ w, h, d, src, dst }, { localId, groupId, shared, barrier, i32 }) => {
    const tile = shared(i32, 64);
    const [x, y, t] = [
      groupId.x * 6 + localId.x - 1,
      groupId.y * 6 + localId.y - 1,
      localId.y * 8 + localId.x,
    ];
    tile[t] = src[Math.min(Math.max(y, 0), h * d - 1) * w + Math.min(Math.max(x, 0), w - 1)]!;
    barrier();
    if (localId.x > 0 && localId.x < 7 && localId.y > 0 && localId.y < 7 && x < w && y < h * d)
      dst[y * w + x] = (tile[t - 8]! + tile[t + 8]! - tile[t + 1]!) | 0;
  },
);

export const GRID_KERNELS: readonly GridKernel[] = [
  define('map', [64, 1, 1], line, ({ k, src, dst }, { globalId: { x } }) => {
    dst[x] = (Math.imul(src[x]!, 31) + k) | 0;
  }),
  define('inPlace', [64, 1, 1], line, ({ k, dst }, { globalId: { x } }) => {
    if (x > 40 * k && dst[x]! & 1) dst[x] = Math.imul(dst[x]!, 5) ^ x;
  }),
  define('shift', [32, 1, 1], line, ({ k, src, dst }, { globalId: { x } }) => {
    dst[x] = (src[(x + 70 * k) % src.length]! + src[Math.abs(x - 9)]! + 1) | 0;
  }),
  define(
    'records',
    [64, 1, 1],
    (w, h, d) => [(w * h * d) >> 2, 1, 1],
    ({ src, dst }, { globalId: { x } }) => {
      for (let field = 1; field < 4; field++) dst[4 * x + field] = (src[4 * x + field - 1]! + field) | 0;
    },
  ),
  define('flatTorus', [128, 1, 1], line, ({ w, h, d, src, dst }, { globalId, STEPS }) => {
    const [x, y, rows] = [globalId.x % w, Math.floor(globalId.x / w), h * d];
    let sum = 1;
    for (let q = 0; q < 3; q++) sum = (sum + src[((y + STEPS[q]! + rows) % rows) * w + ((x + q) % w)]!) | 0;
    dst[globalId.x] = sum;
  }),
  define(
    'point',
    [1, 1, 1],
    () => [1, 1, 1],
    ({ k, dst }) => {
      dst[(dst.length >> 2) * k + 5] = k;
    },
  ),
  define('clamped', [32, 8, 1], plane, ({ w, h, d, k, src, dst }, { globalId: { x, y } }) => {
    const [up, down] = [Math.max(y - k, 0), Math.min(y + 1, h * d - 1)];
    dst[y * w + x] = (src[up * w + x]! - src[down * w + x]! + src[y * w + Math.max(x - 1, 0)]!) | 0;
  }),
  define('torus', [16, 16, 1], plane, ({ w, h, d, src, dst }, { globalId: { x, y } }) => {
    const [up, down] = [y === 0 ? h * d - 1 : y - 1, (y + 1) % (h * d)];
    dst[y * w + x] = (src[up * w + x]! + src[y * w + x]! + Math.imul(3, src[down * w + ((x + 1) % w)]!)) | 0;
  }),
  define('driven', [32, 8, 1], plane, ({ w, k, src, dst }, { globalId: { x, y } }) => {
    if (y === 0) dst[x] = k;
    else dst[y * w + x] = (dst[y * w + x]! + src[(y - 1) * w + x]!) | 0;
  }),
  define('chequered', [32, 4, 1], plane, ({ w, h, d, k, dst }, { globalId: { x, y } }) => {
    const i = y * w + x;
    if (y > 0 && y < h * d - 1 && (x + y + k) % 2 === 0) dst[i] = (dst[i]! + dst[i - w]! - dst[i + w]!) | 0;
  }),
  define('cube', [16, 4, 2], space, ({ w, h, d, src, dst }, { globalId: { x, y, z } }) => {
    const i = (z * h + y) * w + x;
    const behind = z > 0 ? src[i - w * h]! : 7;
    dst[i] = (behind + src[(((z + 1) % d) * h + y) * w + x]! - src[(z * h + ((y + 1) % h)) * w + x]!) | 0;
  }),
  define('nudged', [64, 1, 1], line, ({ src, dst }, { globalId: { x } }) => {
    dst[x] = (src[Math.min(x + (src[x]! & 31), src.length - 1)]! + x) | 0;
  }),
  {
    kernel: halo,
    isLocal: true,
    threads: (w, h, d) => [8 * Math.ceil(w / 6), 8 * Math.ceil((h * d) / 6), 1],
    body: ({ w, h, d, src, dst }, { globalId }) => {
      const [x, y] = [globalId.x, globalId.y].map((id) =>
        id % 8 > 0 && id % 8 < 7 ? 6 * (id >> 3) + (id % 8) - 1 : Infinity,
      ) as [number, number];
      if (x >= w || y >= h * d) return;
      dst[y * w + x] =
        src[Math.max(y - 1, 0) * w + x]! +
        src[Math.min(y + 1, h * d - 1) * w + x]! -
        src[y * w + Math.min(x + 1, w - 1)]!;
    },
  },
  define(
    'gather',
    [64, 1, 1],
    line,
    ({ src, dst }, { globalId: { x } }) => {
      dst[x] = (src[(src[x]! >>> 1) % src.length]! + x) | 0;
    },
    false,
  ),
  define('reversed', [64, 1, 1], line, ({ src, dst }, { globalId: { x } }) => {
    dst[x] = src[src.length - 1 - x]! ^ x;
  }),
];

/** Calls `before` with the ids of each thread. */
export function runPlainly(
  { threads, body }: GridKernel,
  values: Values,
  before?: (ids: Triple) => void,
): void {
  const [width, height, depth] = threads(values.w, values.h, values.d);
  for (let z = 0; z < depth; z++) {
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) {
        before?.([x, y, z]);
        body(values, { globalId: { x, y, z }, STEPS });
      }
    }
  }
}
