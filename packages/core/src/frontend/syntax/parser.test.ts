import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { parseExpressionAt } from 'acorn';
import { expect, test } from 'vitest';
import { finish } from '../../steps.js';
import { Parser } from './parser.js';
import { ParseError } from './tokens.js';

/** With its keys in order, so that two trees compare as text. */
function spell(tree: unknown) {
  return JSON.stringify(tree, (key, value) => {
    if (key === 'directive' || key === 'bigint') return undefined;
    if (typeof value === 'bigint' || value instanceof RegExp || value === Infinity) return String(value);
    const isNode = typeof value === 'object' && value !== null && !Array.isArray(value);
    return isNode ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
  });
}

function expectAcornsTree(body: string) {
  const text = `function(){${body}\n}`;
  const options = {
    ecmaVersion: 'latest',
    allowImportExportEverywhere: true,
    checkPrivateFields: false,
  } as const;
  const [ours, acorns] = [finish(new Parser(text).expression()), parseExpressionAt(text, 0, options)].map(
    spell,
  );
  if (ours !== acorns) expect(JSON.parse(ours!)).toEqual(JSON.parse(acorns!));
}

test.each([
  'x = [0, .5, 5., 1e3, 1E-3, 1_000.0_1, 0xE+1, 0XfF, 0b11, 0o17, 017, 089, 08.5, 0.0, 1e999, 1..x, 0x1Fn, 1_0n]',
  String.raw`x = ['a"', "\'\n\x41\u0041\u{1F600}\0\101\477\8\q"]`,
  'x = "a\\\nb\\\r\nc"',
  String.raw`let \u03c0 = 1, é\u{61} = 2, $a_, 𝒙, a\u200c; x.\u0069f`,
  'a\n++b\nc--\nd',
  'a\n(b)\n[c]\n`d`\n/e/g',
  'return\na; return /*\n*/ b; return /* */ c // d\u2028e',
  'a: for (;;) { break\na; continue a; break a }',
  'do a; while (b) c; do ; while (d); if (a) if (b) c; else d',
  'x = a / b / c; x /= /=[/\\]]\\//gi.test(a) / 2; if (a) /b/.c; {} /d/; a++ / 2',
  'x = `a${b}c${`${{ d }.d}\\`$`}\r\n\\${` + tag`\\n${a}`',
  'a ? .5 : b?.5:c; a?.b.c?.[d]?.(e); (a?.b).c; a ?? b ?? c',
  'a || b && c | d ^ e & f == g < h << i + j * k ** l ** m * n - o >>> p >= q !== r & s ^ t | u && v || w',
  '(-a) ** b ** -c; ++a ** 2; a - -b + +c - --d; !~typeof void delete a.b; a+++b; a in b instanceof c',
  'a = b += c **= d >>>= e &&= f ||= g ??= h <<= i %= j; a <= b; a >= b; a ? b = 1 : c = 2',
  '((a), (b)); ((a + b)) * (c); (a) = 1; (a.b)++; ((a) => a)(1); (() => {}) + 1',
  'f = (a, [b = 1, , ...c], { d, e = 2, f: { g } = {}, [h]: i, ...j }, ...k) => a; f = (a,) => ({}); f = a => b => c',
  'f = () => {}\na\nf = () => {}\n++a\nf = c ? (a) => b : (d) => e',
  '[a, b.c, [d] = []] = e; ({ a = 1, b: c[0] } = d); for ([a, b] of c); for (a.b in c); [, , a, ,]',
  'for (var a = ("b" in c), d = e ? f in g : h; ;); for (let of of of); for (const a in b, c); for (f = () => a; ;);',
  'x = { a, get, set: 1, async, get b() {}, set b(c) {}, async *d() {}, get() {}, async() {}, 1: 2, "e"() {}, if: 1, *[f]() {} }',
  'let = 1; let\na; let[b] = c; var async, of, yield, await, using; async(a); async\nfunction f() {}\nusing\nb; yield * await',
  'async function* f() { yield; yield* a; (yield), [yield b]; await c; for await (d of e); await using g = h; using i = j; () => a }',
  'f = async a => await a; f = async (a, b) => { await a }; f = async => 1; f = async function () {}',
  'new a; new a.b(c).d; new new a()(); new (a())[b]; new.target; import(a); import(a, b).c; import.meta.url',
  'class A extends (b) { a; #b = 1; static c = 2\n static { d }; static; get; constructor() { super(); super.a } static async *#e() { #b in a.#b } get f() {} async\n g() {} }',
  'switch (a) { case b ? c : d: case 1: e; break; default: } try {} catch {} try {} catch ({ a }) {} finally { throw a }',
  '"a"; \'b\'; ("c"); "d"; with (a) debugger;;',
])('%j gives the tree that acorn gives', expectAcornsTree);

const require = createRequire(import.meta.url);

test("so does acorn's own source", () => {
  expectAcornsTree(readFileSync(require.resolve('acorn'), 'utf8'));
});

test.each([
  ['function () { [native code] }', 22],
  ['() => { a @ b }', 10],
  ['() => { a', 9],
  ['() => `a', 6],
  ['(1) => a', 1],
])('%j is refused at %i', (text, position) => {
  expect(() => finish(new Parser(text).expression())).toThrow(ParseError);
  expect(() => finish(new Parser(text).expression())).toThrow(expect.objectContaining({ position }));
});
