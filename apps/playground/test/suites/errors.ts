import { expect, test } from 'vitest';
import { IMPORTS, overEight, SQUARES } from '../programs.js';
import type { Site } from '../site.js';

const TWINS = `${IMPORTS}
const a = kernel({ name: 'a', args: { y: output(i32) }, uses: { N: 1 } }, ({ y }, { N }) => { y[N] = 1; });
const b = kernel({ name: 'b', args: { y: output(i32) }, uses: { N: 9 } }, ({ y }, { N }) => { «y[N]» = 1; });
for (const k of [a, b]) device.launch(k, { y: device.alloc(i32, 2) }, { threads: [1] });`;

const IN_HELPER = `${IMPORTS}
const bad = <T,>(v: T): number => «Math.random()»;
kernel({ name: 'idle', args: { y: output(f32) }, uses: { bad } }, ({ y }, { bad }) => {
  y[0]! += bad<number>(1);
});`;

/** Guillemets surround what must be marked. Types come before it on its line, so that stripping them must keep columns. */
const CASES: [what: string, code: string, message: RegExp][] = [
  ['a syntax error', 'const a: number = 1;\nconst b: Array<number> = [a, «;»', /^SyntaxError/],
  ['an early error', 'let a: number = 1;\nlet b: string = "é😀", «a» = 2;', /already been declared/],
  ['an unknown import', "import { type Device, «kernal» } from 'lanewise';", /has no export kernal/],
  [
    'a free name in a kernel',
    overEight('const a: number = y[x]! + («outside» as number);'),
    /^invalid-kernel.*outside/,
  ],
  ['a helper of a kernel that never runs', IN_HELPER, /called from kernel "idle", at line 7, column 12$/],
  ['an access out of bounds, in the second of two twins', TWINS, /^out-of-bounds.*index 9/],
  ['a race', overEight('const a: number = x; «y[0]» = a;'), /^data-race[^]*at line 6, column 24$/],
  ['a wrong argument', SQUARES.replace('launch(k, { y }', '«launch»(k, { y: 1 }'), /^invalid-argument/],
  [
    'an exception',
    'if (!Math) throw 1; const f = (n: number): never => { throw «new» RangeError("no " + n); };\nf(3);',
    /no 3$/,
  ],
  ['a thrown string', 'const n: number = 1; «throw» "plain";', /plain$/],
  ['a rejection that nothing awaits', 'const left = (async (o?: { a: 1 }) => o!.«a»)();', /^TypeError/],
  [
    'a later frame',
    `${IMPORTS}await animate((frame: number) => frame < 2 || «missing»);`,
    /missing is not defined/,
  ],
  [
    'a figure of the wrong width',
    `${IMPORTS}show.«heatmap»('h', [1, 2, 3], { width: 2 });`,
    /whole rows of 2/,
  ],
];

export function errors(site: Site) {
  for (const [what, code, message] of CASES) {
    test(`${what} is marked at its line and column`, async () => {
      await site.start(code.replace(/[«»]/g, ''), 'check');
      await site.reaches('failed', 'finished');
      const [before, marked] = code.split(/[«»]/);
      const lines = before!.split('\n');
      const problem = await site.page.locator('#problem').textContent();
      expect(problem).toContain(`Line ${lines.length}, column ${lines.at(-1)!.length + 1}`);
      expect(problem).toMatch(message);
      expect((await site.page.locator('.cm-lintRange-error').allTextContents()).join('')).toBe(marked);
    });
  }

  test('the place leads to the mark, and a good run clears it', async () => {
    await site.page.locator('#problem button').dispatchEvent('click');
    await site.page.keyboard.insertText('HERE');
    expect(await site.code()).toContain('show.HEREheatmap');
    expect(await site.run('enum E { A = 4 }\nconsole.log(`${E.A as number} ${"x"!}  y`, { a: [1n] });')).toBe(
      '4 x  y { a: [1] }',
    );
    expect(await site.page.locator('.cm-lintRange-error').count()).toBe(0);
  });

  test('a program ends only when the calls at its top level have', async () => {
    const later =
      'async (text: string, ms: number) => { await new Promise((go) => setTimeout(go, ms)); console.log(text); }';
    expect(await site.run(`const main = ${later}\nmain('a', 20)\nvoid (${later})('b', 100);`)).toBe('a\nb');
  });
}
