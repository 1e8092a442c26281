/** Kernels on 64-bit integers. Their functions are plain JavaScript too, which gives the right answers. */
import {
  f32,
  i64,
  input,
  kernel,
  output,
  u32,
  u64,
  type Kernel,
  type ReadonlyKernelArray,
} from '@lanewise/core';

/** Of an unsigned and a signed element, an unsigned scalar and a table. A store keeps the low 64 bits of each result. */
export type Rows = (u: bigint, s: bigint, seed: bigint, keys: ReadonlyKernelArray<bigint>) => bigint[];

export const KEYS: BigUint64Array = BigUint64Array.of(0n, 2n ** 64n - 1n, 0x123456789abcdefn, 2n ** 63n);

export const hashes: Rows = (u, s, seed, keys) => {
  const MASK = (1n << 64n) - 1n;
  let split = (u + 0x9e3779b97f4a7c15n) & MASK;
  split = ((split ^ (split >> 30n)) * 0xbf58476d1ce4e5b9n) & MASK;
  split = BigInt.asUintN(64, (split ^ (split >> 27n)) * 0x94d049bb133111ebn);

  // It is never cut down, and grows to hundreds of bits.
  let fnv = 0xcbf29ce484222325n;
  for (let byte = 0; byte < 8; byte++) fnv = (fnv ^ ((s >> BigInt(8 * byte)) & 0xffn)) * 0x100000001b3n;

  const xorshift = { state: u | 1n };
  const next = (): bigint => {
    xorshift.state ^= xorshift.state >> 12n;
    xorshift.state ^= (xorshift.state << 25n) & MASK;
    xorshift.state ^= xorshift.state >> 27n;
    return xorshift.state * 0x2545f4914f6cdd1dn;
  };
  for (let skipped = 0n; skipped < (u & 3n); skipped++) next();

  let wide = (u << 64n) | seed;
  for (let step = 0; step < 3; step++)
    wide = (wide * 0x2360ed051fc65da44385df649fccf645n + seed) % 2n ** 128n;
  const [folded, turn] = [(wide >> 64n) ^ (wide & MASK), wide >> 122n];

  let morton = u & 0xffffffffn;
  for (const width of [16n, 8n, 4n, 2n, 1n])
    morton = (morton | (morton << width)) & (MASK / ((1n << width) + 1n));

  const pcg = (folded >> turn) | (folded << (-turn & 63n));
  return [split ^ (split >> 31n), fnv, next(), pcg, morton, keys[Number(u & 7n)] ?? seed];
};

export const arithmetic: Rows = (u, s, seed) => {
  let [power, base] = [1n, u];
  for (let exponent = s & 63n; exponent; exponent >>= 1n) {
    if (exponent & 1n) power = (power * base) % seed;
    base = (base * base) % seed;
  }
  let [a, b] = [u, seed];
  while (b !== 0n) [a, b] = [b, a % b];
  const order = Number(s < u) + 2 * Number(s <= Number(u)) + 4 * Number(s > -2.5);
  return [
    power,
    a,
    (u * seed) >> 64n,
    (s * s) % 1000000007n,
    s / (u || -1n),
    (s % 10n) * -~s,
    3n ** (u & 127n),
    BigInt(Number(u)) - u,
    BigInt.asIntN(40, s) >> (s % 50n),
    BigInt(order),
  ];
};

function rowKernel(name: string, rows: Rows): Kernel {
  return kernel(
    { name, args: { seed: u64, us: input(u64), ss: input(i64), out: output(u64) }, uses: { rows, KEYS } },
    ({ seed, us, ss, out }, { globalId: { x }, rows, KEYS }) => {
      let place = x;
      for (const value of rows(us[x]!, ss[x]!, seed, KEYS)) {
        out[place] = value;
        place += us.length;
      }
    },
  );
}

export const BIGINT_KERNELS: Readonly<Record<'hashes' | 'arithmetic' | 'scratch' | 'failing', Kernel>> = {
  hashes: rowKernel('bigint hashes', hashes),
  arithmetic: rowKernel('bigint arithmetic', arithmetic),

  scratch: kernel(
    {
      name: 'bigint scratch',
      args: { shift: i64, x: input(i64), out: output(i64), units: output(f32) },
      workgroup: [8],
    },
    ({ shift, x, out, units }, { globalId, localId, shared, local, barrier, i64, u64 }) => {
      const [tile, own] = [shared(i64, 8), local(u64, 3)];
      tile[localId.x] = x[globalId.x]! + shift;
      barrier();
      own[localId.x % 3] = tile[7 - localId.x]!;
      out[globalId.x] = own[0]! / 3n + own[1]! / 5n + own[2]! / 7n + (x[globalId.x - 1] ?? shift);
      units[globalId.x] = Number(tile[localId.x]!);
    },
  ),

  failing: kernel(
    { name: 'bigint failures', args: { way: u32, x: f32, by: i64, out: output(i64) } },
    ({ way, x, by, out }) => {
      let grown = by;
      for (let pass = 0; pass < 8; pass++) grown *= by;
      out[0] = way === 0 ? 1000n / by : way === 1 ? BigInt(x) : way === 2 ? 7n ** by : grown >> 1n;
    },
  ),
};
