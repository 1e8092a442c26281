import { f64, i64, input, output, u64 } from '@lanewise/core';
import { interpret, optimize, printIR, verify } from '@lanewise/core/compiler';
import { describe, expect, it } from 'vitest';
import { compileText, functionFrom } from './text-kernels.js';

const ARGS = { us: input(u64), ss: input(i64), ds: input(f64), out: output(i64) };
const USES = {
  BIG: 2n ** 64n - 1n,
  SIGNED: BigInt64Array.of(-5n, 2n ** 62n, 0n),
  ROWS: [
    [1n, -(2n ** 70n)],
    [3n, 4n],
  ],
  MIXED: [{ key: 7n }, { key: -9n }],
};
const VALUES = [
  0n,
  1n,
  -1n,
  2n,
  77n,
  2n ** 63n,
  2n ** 53n + 1n,
  2n ** 63n + 1024n,
  2n ** 63n + 1025n,
  -(2n ** 54n) - 6n,
];
const DOUBLES = [0, 1, -1, -0, 2 ** 53, 2 ** 63, 2 ** 53, 1e30, 2 ** 63 + 2048, -1e300];

const wrap = (
  body: string,
) => `({ us, ss, ds, out }, { globalId: { x: at }, local, shared, i64, u64, f32, popcount,
  countTrailingZeros, atomicAdd, bitcast, subgroupAdd, ${Object.keys(USES).join(', ')} }) => {
  out[at] = ((u, s, d) => { ${body} })(us[at], ss[at], ds[at]); }`;
const compile = (body: string) => compileText(wrap(body), ARGS, USES);
const buffers = () =>
  [
    BigUint64Array.from(VALUES),
    BigInt64Array.from(VALUES),
    Float64Array.from(DOUBLES),
    new BigInt64Array(VALUES.length),
  ] as const;

function run(body: string, log?: (line: string) => void) {
  const [ir, optimized, plain] = [compile(body), buffers(), buffers()];
  interpret(ir, { threads: [VALUES.length, 1, 1], buffers: [...plain], strict: true, log });
  verify(optimize(ir));
  interpret(optimize(ir), { threads: [VALUES.length, 1, 1], buffers: [...optimized] });
  expect(optimized[3]).toEqual(plain[3]);
  return plain[3];
}

function runAsJavaScript(body: string) {
  const [us, ss, ds, out] = buffers();
  const digits = (value: bigint) => BigInt.asUintN(64, value).toString(2);
  const context = {
    ...USES,
    i64,
    u64,
    local: (_: unknown, length: number) => new BigInt64Array(length),
    popcount: (value: bigint) => digits(value).replaceAll('0', '').length,
    countTrailingZeros: (value: bigint) => /0*$/.exec(digits(value).padStart(64, '0'))![0].length,
  };
  const call = functionFrom(wrap(body)) as (args: object, context: object) => void;
  VALUES.forEach((_, x) => call({ us, ss, ds, out }, { ...context, globalId: { x } }));
  return out;
}

describe('bigints mean what they mean to JavaScript', () => {
  it.each([
    'return BIG - u + SIGNED[1] + (SIGNED[at] ?? 3n);',
    'return (ROWS[at & 1][(at >> 1) & 1] >> 60n) + MIXED[at & 1].key + (MIXED[at]?.key ?? 1n);',
    'let sum = 0n; for (const v of SIGNED) sum += v; for (const v of ss) sum -= v; return sum / 16n;',
    'return us[at + 3] === undefined ? 1n : typeof ss[at + 5] === "bigint" ? 2n : 3n;',
    'const either = at & 1 ? u : at; return typeof either === "bigint" ? either : BigInt(either + 1);',
    'const either = at & 1 ? s : d; return BigInt(either > 1) + BigInt(Number(either)) * 2n;',
    'let best; for (const v of ss) if (best === undefined || v * s > best) best = v * s; return (best ?? 0n) >> 64n;',
    'return BigInt((u == d) + 2 * (u < d) + 4 * (d <= s) + 8 * (u === d) + 16 * (s == true) + 32 * (u !== 1));',
    'return BigInt((BIG < d) + 2 * (2n ** 63n + 1n > d) + 4 * (2n ** 300n > u) + 8 * (s < 1 / 3));',
    'return BigInt(d) + BigInt("0x10") + BigInt(true) + BigInt(2 ** 60);',
    'return BigInt(at * 123456789 * 987654321 * 1021);',
    'return BigInt(Number(u) % 1000) + BigInt(Number(s * s) / 2 ** 70 > 1);',
    'return u64(s) / 3n + i64(u) / 5n + i64(d / 3) + u64(-2.5) / 7n + i64(at);',
    'return BigInt(popcount(s) * 100 + countTrailingZeros(u));',
    'switch (s) { case 0n: return 5n; case -1n: case 77n: return 6n; case 1: return 7n; default: return 8n; }',
    'const seen = local(i64, 4); seen[u & 3n] = s; seen[1]++; return seen[1] + seen[3n];',
    'const pair = [u, 1n]; pair[at & 1] -= s; let n = pair[0]; return n-- + --n + pair[1];',
    'let steps = 0n; for (let n = (u & 255n) + 1n; n !== 1n; steps++) n = n % 2n ? 3n * n + 1n : n / 2n; return steps;',
    'let p = { v: u }; for (let i = 0; i < at; i++) p = { v: p.v * p.v + 1n }; return p.v;',
    'let i = 0n; for (let k = 0; k < 2; k++) while (i < 2n ** 40n) i += 2n ** 38n + 1n; return i;',
    'return (1n << 5000n) + 3n ** 100000n + (u << 100000n) + (s >> 100000n);',
    'return at > 99 ? 1n / 0n : BigInt(Number.isInteger(u) + Number(at > 2));',
  ])('%s', (body) => expect(run(body)).toEqual(runAsJavaScript(body)));

  it('console.log prints them as Node does', () => {
    const lines: string[] = [];
    run('if (at === 2) console.log("is", u, s, 1.5, u * s, 7n, at); return 0n;', (line) => lines.push(line));
    expect(lines).toEqual(['is 18446744073709551615n -1n 1.5 -18446744073709551615n 7n 2']);
  });
});

it.each([
  ['return u + 1;', /Expected a bigint, but found the number 1.*BigInt\(x\)/],
  ['return d * u;', /Expected a bigint, but found a number/],
  ['return at;', /Expected a bigint/],
  ['return (at ? u : 0) + 1n;', /Expected a bigint/],
  ['return +u;', /Expected a number, but found a bigint.*Number\(x\)/],
  ['return Math.max(u, s);', /found a bigint/],
  ['return isNaN(u);', /found a bigint/],
  ['local(f32, 1)[0] = u; return 0n;', /found a bigint/],
  ['return subgroupAdd(u);', /found a bigint/],
  ['return u >>> 1n;', /no `>>>`/],
  ['return u.toString();', /found a bigint/],
  ['return BigInt("1.5");', /does not spell/],
  ['return BigInt(undefined);', /undefined/],
  ['return BigInt.asUintN(at, u);', /must be a constant/],
  ['return BigInt.asIntN(64, at);', /Expected a bigint/],
  ['return atomicAdd(out, 0, 1n);', /`out` holds i64/],
  ['return bitcast(u64, d);', /not with u64/],
  ['us[0] = 1n;', /output\(u64\)/],
])('%s is refused with its place', (body, message) => {
  expect(() => compile(body)).toThrow(message);
  expect(() => compile(body)).toThrow(
    expect.objectContaining({ code: 'invalid-kernel', position: expect.anything() }),
  );
});

it.each([
  ['return u % (s - 77n);', 'range-error', 'u % (s - 77n)'],
  ['return BigInt(d / 0);', 'range-error', 'BigInt(d / 0)'],
  ['return BigInt(1 / d);', 'range-error', 'BigInt(1 / d)'],
  ['return BigInt(1.5);', 'range-error', 'BigInt(1.5)'],
  ['return (u * u * u) % 7n + 1n;', 'integer-overflow', '(u * u * u) % 7n'],
  ['return 1n + (BigInt(d) >> 1n);', 'integer-overflow', 'BigInt(d) >> 1n'],
  ['return 1n / (u | 1n) + us[at / 2];', 'out-of-bounds', 'us[at / 2]'],
])('%s fails with %s at %s', (body, code, quoted) => {
  const start = wrap(body).indexOf(quoted);
  const position = expect.objectContaining({ start, end: start + quoted.length });
  expect(() => run(body)).toThrow(expect.objectContaining({ code, position }));
});

it('a hash that needs only low bits tests nothing, and takes four multiplications for each product', () => {
  const text = printIR(
    compile('let h = u; for (const v of us) h = (h ^ v) * 0xbf58476d1ce4e5b9n; return h;'),
  );
  expect(text).not.toContain('fail');
  expect(text.match(/= mul\w* %\d+, -?\d{9,}/g)).toHaveLength(4);
});

it('a shuffle moves every word of a bigint', () => {
  const text =
    '({ us, out }, { globalId: { x }, subgroupShuffleXor }) => { out[x] = subgroupShuffleXor(us[x] * -3n, 1) / 4n; }';
  const [us, out] = [BigUint64Array.from(VALUES.slice(2, 10)), new BigInt64Array(8)];
  interpret(compileText(text, { us: input(u64), out: output(i64) }), {
    threads: [8, 1, 1],
    buffers: [us, out],
  });
  expect(out).toEqual(BigInt64Array.from(us, (_, x) => (us[x ^ 1]! * -3n) / 4n));
});
