import { f16, f32, i32, input, output, u8 } from '@lanewise/core';
import { defineNumerics, ELEMENTS, interpret } from '@lanewise/core/compiler';
import { describe, expect, it } from 'vitest';
import { compileText, runAsJavaScript, runBody, type Row } from './text-kernels.js';

const SIGNED = [-(2 ** 31), -16777217, -7, -1, 0, 1, 3, 16777217, 2 ** 31 - 1];
const UNSIGNED = [0, 1, 7, 2 ** 31 - 1, 2 ** 31, 3000000001, 2 ** 32 - 1];
const FLOATS = [-(2 ** 31), -16777216, -1.5, 0, 3, 16777216, 2 ** 31, 2 ** 32, NaN];
const ROWS = SIGNED.flatMap((a) => SIGNED.flatMap((b, i) => UNSIGNED.map((u): Row => [a, b, u, FLOATS[i]!])));
const OPERANDS = ['a', 'u', '(b & 255)', '4', '-3', '0x80000000', '0xfffffffe'];
const PAIRS = OPERANDS.flatMap((left) =>
  [...OPERANDS, 'b', '(b >>> 0)'].map((right) => [left, right] as const),
).filter((pair) => /[abu]/.test(pair.join()));

/** In a kernel of doubles, so that the stored result is the integer's own value. */
function expectByValue(expression: string) {
  const body = `return ${expression};`;
  expect(runBody(body, ROWS, { result: 'f64' }), expression).toEqual(
    runAsJavaScript(body, ROWS, { result: 'f64' }),
  );
}

describe('whole numbers go by value, down to the sign of a zero', () => {
  it.each(['<', '<=', '===', '>'])('%s', (operator) => {
    for (const [left, right] of PAIRS) expectByValue(`${left} ${operator} ${right}`);
  });

  it.each(['min', 'max'])('Math.%s', (name) => {
    for (const [left, right] of PAIRS) expectByValue(`Math.${name}(${left}, ${right})`);
  });

  it.each(['+', '-', '*', '%'])('%s', (operator) => {
    for (const [left, right] of PAIRS) expectByValue(`${left} ${operator} ${right}`);
  });

  it.each(['floor', 'ceil', 'trunc', 'round'])('Math.%s of a quotient', (name) => {
    for (const [left, right] of PAIRS) {
      expectByValue(`Math.${name}(${left} / ${right})`);
      expectByValue(`(Math.${name}(${left} / ${right}) + 1) | 0`);
    }
  });

  it.each(['floor', 'ceil', 'trunc', 'round'])('Math.%s of a root', (name) => {
    const roots = [0, 1, 2, 4095, 4096, 4097, 46340, 65535];
    const squares = roots.flatMap((root) =>
      [-1, 0, 1, root, root + 1, 2 * root].map((step) => root * root + step),
    );
    const rows = squares.map((square): Row => [square, 0, square, 0]);
    for (const body of ['a', 'u', '-(a & 3)'].map((square) => `return Math.${name}(Math.sqrt(${square}));`))
      expect(runBody(body, rows, { result: 'f64' })).toEqual(runAsJavaScript(body, rows, { result: 'f64' }));
  });

  it.each(['&', '|', '^', '<<', '>>', '>>>'])('%s', (operator) => {
    for (const [left, right] of PAIRS) expectByValue(`${left} ${operator} ${right}`);
  });

  it.each([
    'Math.abs(a)',
    'Math.ceil(u / ((b & 1) + 1 >>> 0)) === u',
    'Math.abs(a) > b',
    'Math.sign(u)',
    '~u',
    '(a / b) | 0',
    '(u / b) >>> 0',
    'u ? 1 : 0',
    'b !== 0 && Math.floor(u / b) > 5',
  ])('%s', expectByValue);

  it.each(['<', '<=', '===', '>', '>='])('%s between an integer and a float', (operator) => {
    for (const pair of [
      'a ? x',
      'u ? x',
      'x ? 2147483647',
      'x ? 16777217',
      'a ? 2.5',
      'u ? -0.5',
      'a ? 1e10',
      'a ? NaN',
      'u ? -Infinity',
    ]) {
      const body = `return ${pair.replace('?', operator)};`;
      expect(runBody(body, ROWS), body).toEqual(runAsJavaScript(body, ROWS));
    }
  });
});

describe('the rules that differ from JavaScript', () => {
  const BIG: Row = [16777217, 3, 4294967295, 0.5];
  it.each([
    ['i32', 'return a * a;', Math.imul(16777217, 16777217)],
    [
      'i32',
      'let s = 12345; for (let i = 0; i < 2; i++) s = s * 1103515245 + 1; return s;',
      (Math.imul(Math.imul(12345, 1103515245) + 1, 1103515245) + 1) | 0,
    ],
    [
      'i32',
      'let p = { s: 12345 }; for (let i = 0; i < 1; i++) p = { s: (p.s | b) * 1103515245 }; return p.s;',
      Math.imul(12345 | 3, 1103515245),
    ],
    ['i32', 'return Math.floor(a / (b - 3)) + a % (b - 3);', 0],
    ['i32', 'return i32(f32(3e9));', 2147483647],
    ['i32', 'return i32(3e9);', 3e9 | 0],
    ['i32', 'return i32(x * 0 / 0);', 0],
    ['u32', 'return u32(-x - 1);', 0],
    ['u32', 'return u32(-b);', 4294967293],
    ['i32', 'return x * 6e9;', 3e9 | 0],
    ['i32', 'return u8(a + 256) * 1000 + u8(x * 1000);', 1255],
    ['i32', 'return i8(b + 252) + i8(-x * 1000);', -129],
    ['i32', 'return bitcast(i32, x);', 0x3f000000],
    ['f32', 'return bitcast(f32, 0x7f800000);', Infinity],
    ['f64', 'return bitcast(u32, -x);', 0xbf000000],
    ['f32', 'return 16777217 - 16777216 + 0.1 * 3;', Math.fround(1 + 0.1 * 3)],
    ['f32', 'return x + 16777216 - 16777216;', 0],
    ['f64', 'return b * 0.1;', 3 * 0.1],
    ['f64', 'return x * 0.1;', 0.5 * 0.1],
    ['f64', 'return f32(x * 0.1);', Math.fround(0.5 * 0.1)],
    ['i32', 'return (f64(a * 127) * (a * 127)) | 0;', (16777217 * 127 * (16777217 * 127)) | 0],
    ['f32', 'return f64(x) * 0 + (a + 0.5 - a);', 0.5],
    ['f64', 'let s = 0.1; for (let i = 0; i < 1; i++) s *= x; return s;', 0.1 / 2],
    ['f64', 'let s = 0.1; for (let i = 0; i < 1; i++) s *= b; return s;', 0.1 * 3],
    ['f64', 'let m = 0; for (let i = 0; i < b; i++) if (i === 1) m = u; return m;', 4294967295],
    ['i32', 'const q = () => (b > 0 ? (a * 3) / b : a); return q();', 16777217],
    ['i32', 'return b > 0 ? a : x;', 16777217],
    ['i32', 'return Math.floor(-((a * 3 + 1) / b));', -16777218],
    ['i32', 'let q = (a * 3 + 1) / b; for (let i = 0; i < b; i++) q = -q; return Math.ceil(q);', -16777217],
    ['f32', 'return -(b / (b - 3));', -Infinity],
    ['i32', 'let v; if (b > 0) v = a; else v = x; return v;', 16777217],
    ['i32', 'let v = 1; v += b > 0 ? a : x; return v;', 16777218],
    ['i32', 'const next = (v) => v + 2; return next(b > 0 ? a : x);', 16777219],
    ['i32', 'return (b > 0 ? a : x) + 2;', 16777219],
    ['f32', 'return (b > 0 ? a : x) - 16777216;', 1],
    ['i32', 'return Math.floor(((b > 0 ? a : x) * 3 - 1) / 2) % 16;', 1],
    ['i32', 'return i32(Math.abs(-(b > 0 ? a : x) - 2));', 16777219],
    ['i32', 'return (b > 0 ? a : x) === a;', 1],
    ['f32', 'return (b > 0 ? a : x) * 4096;', 2 ** 36],
    ['f32', 'return (b > 0 ? a : x) % (b - 3);', NaN],
    ['f32', 'return (b > 0 ? b - 3 : x) * -1;', -0],
    ['u32', 'return u32((b > 0 ? b : x) - 5);', 0],
    ['i32', 'return (b < 0 ? a * a : x) * 4 + 1;', 3],
    ['u32', 'return u32(b > 0 ? -1 : x);', 4294967295],
    ['f64', 'return b > 0 ? u : -a;', 4294967295],
    ['i32', 'let v = a & 255; if (b < 0) v *= 0.5; return v;', 1],
    ['i32', 'return i32(Math.min(x * 9, a - 1));', 4],
  ] as const)('%s: %s', (result, body, expected) => {
    expect(runBody(body, [BIG], { result })).toEqual([expected]);
  });

  it('keeps the low bits of a product that is past 2 ** 53', () => {
    for (const wrapped of ['(a * u) | 0', 'i32(a * u)', 'Math.imul(a, u)', 'u32(a * u)', '(a * u) >>> 0'])
      expect(runBody(`return ${wrapped};`, [BIG], { result: 'i32' })).toEqual([
        Number(BigInt.asIntN(32, 16777217n * 4294967295n)),
      ]);
  });

  it.each([
    ['return (b ** 40) % 7;', 'integer-overflow', /past 2 \*\* 53[^]*b \*\* 40/],
    ['return xs[b / 2];', 'out-of-bounds', /not whole.*Math\.floor[^]*xs\[b \/ 2\]/],
    [
      'let p = 2147418000; while ((as[p] ?? 0) === 0) p += 8; return p;',
      'integer-overflow',
      /counter[^]*while/,
    ],
  ])('%s fails its launch', (body, code, message) => {
    expect(() => runBody(body, [BIG], { strict: false })).toThrow(
      expect.objectContaining({ code, message: expect.stringMatching(message) }),
    );
  });

  it('gives 0 past the end of a literal, and a strict run reports it', () => {
    const uses = {
      GRID: [
        [1, 2],
        [3, 4],
      ],
    };
    for (const body of [
      'return [a, x][b];',
      'return [{ v: a }, { v: 2 }][b].v;',
      'return [1, 2][b];',
      'return GRID[b][0];',
      'return GRID[1][2];',
      'return GRID[0 * b][b];',
      'return GRID[b][b - 3];',
    ]) {
      expect(runBody(body, [BIG], { uses, strict: false })).toEqual([0]);
      expect(() => runBody(body, [BIG], { uses })).toThrow(/Out of bounds/);
    }
  });

  it('rounds to f16 once, from either float', () => {
    const values = [
      0,
      -0,
      2 ** -25,
      2 ** -24 * 1.5,
      1 + 2 ** -11,
      1 + 3 * 2 ** -11,
      -0.1,
      65519,
      65520,
      1e30,
      Infinity,
      NaN,
    ];
    const rows = values.map((x): Row => [0, 0, 0, x]);
    expect(runBody('return f16(x);', rows)).toEqual(values.map((x) => f16(Math.fround(x))));
    expect(runBody('return f16(f64(x) + 2 ** -40);', [[0, 0, 0, 1 + 2 ** -11]])).toEqual([1 + 2 ** -10]);
  });

  it('loads and stores the narrow types', () => {
    const ir = compileText(
      '({ bytes, halves, k }) => { halves[0] = bytes[0] / 3; bytes[0] = bytes[0] * k; }',
      { bytes: output(u8), halves: output(f16), k: f32, unused: input(i32) },
    );
    const [bytes, halves] = [Uint8Array.of(200), new Uint16Array(1)];
    interpret(ir, {
      threads: [1, 1, 1],
      buffers: [bytes, halves, new Int32Array(0)],
      scalars: [1.5],
      strict: true,
    });
    expect([bytes[0], ELEMENTS.f16.coding!.fromBits(halves[0]!)]).toEqual([44, 66.6875]);
  });
});

describe('a minus means the same before a product and before its first factor, where minifiers put it', () => {
  it.each([
    'Math.ceil(-u / 9) | 0',
    'Math.floor(-a / 7)',
    '-u % 7',
    '-a % 5',
    '-u * 0.5',
    '-a / 2.5',
    '1 / (-(a & 1) * 0.5) < 0 ? 1 : 0',
  ])('%s', (expression) => {
    const run = (how: typeof runBody) =>
      how(`return ${expression};`, ROWS, { result: 'f64' }).map((value) => value + 0);
    expect(run(runBody)).toEqual(run(runAsJavaScript));
  });

  it.each(['-(x * x) + 1', '-x * x + 1', '1 - -(-(x * x))'])('%s rounds once', (expression) => {
    const [x, out] = [1 + 2 ** -12, new Float32Array(1)];
    const ir = compileText(`({ x, out }) => { out[0] = ${expression}; }`, { x: f32, out: output(f32) });
    interpret(defineNumerics(ir), { threads: [1, 1, 1], buffers: [out], scalars: [x] });
    expect(out[0]).toBe(-(2 ** -11) - 2 ** -24);
  });
});
