import { f32, helper, i32, input, kernel, output, u8 } from '@lanewise/core';
import { interpret, kernelIR } from '@lanewise/core/compiler';
import { describe, expect, it } from 'vitest';
import {
  compileBody,
  compileText,
  functionFrom,
  runAsJavaScript,
  runBody,
  type Row,
} from './text-kernels.js';

function failure(run: () => unknown) {
  try {
    run();
  } catch (error) {
    return error as { code: string; message: string };
  }
  throw new Error('nothing was thrown');
}

describe('what cannot be compiled is an error that quotes its place', () => {
  it.each([
    ['return outside;', /`outside` comes from outside.*second parameter.*`uses`/],
    ['return __pow(x, 2);', /build target/],
    ['return lib.apply(a, "text");', /`lib.apply` comes from outside/],
    ['return Math.max.apply(Math, [a]);', /build target/],
    ['return xs[x];', /whole number for an index.*Math\.floor/],
    ['return xs[Math.sin(a)];', /whole number for an index.*Math\.floor/],
    ['return xs[Math.min(x, a)];', /whole number for an index.*Math\.floor/],
    ['const i = globalId; return xs[i];', /for an index.*globalId\.x/],
    [
      'let E; ((e) => { e[(e.A = 0)] = "A"; })(E || (E = {})); return E.A;',
      /cannot declare an `enum`.*`uses`/,
    ],
    ['return bitcast(i32, f64(x));', /not with f64/],
    ['return xs[a > 0];', /boolean/],
    ['let v; if (a > 0) v = 1; return v;', /`v` is not assigned on every path/],
    ['let s; for (let i = 0; i < b; i++) s += 1; return 0;', /`s` is not assigned/],
    ['if (a > 0) return 1;', /returns no value on some path/],
    ['return ((p, q) => p + q)(a);', /passes nothing for `q`/],
    ['return Math.atan2(x);', /no argument 2/],
    ['return { v: 1 }.w;', /no `w` in the object, which has v/],
    ['return globalId.w;', /no `w` in `globalId`/],
    ['return [a, b][2];', /Index 2 is outside/],
    ['return globalId;', /Read one of its fields/],
    ['return xs + 1;', /Index it/],
    ['return v; let v = 1;', /before its declaration/],
    ['const v = 1; v++; return v;', /is a constant/],
    ['xs[0] = 1; return 0;', /is an input.*output\(f32\)/],
    ['globalId.x = 1; return 0;', /constant/],
    ['const o = {}; o.v = 1; return 0;', /cannot grow/],
    ['return xs.map((v) => v)[0];', /only `length`.*for loop/],
    ['return Math.random();', /Hash globalId/],
    ['return Math.random?.() ?? 0;', /Hash globalId/],
    ['return Number.parseInt?.(x) ? 1 : 0;', /but not `Number.parseInt`/],
    ['console.warn?.(x); return 0;', /Write console.log/],
    ['return xs.byteLength ?? 0;', /only `length`/],
    ['[a].forEach?.((v) => (b = v)); return b;', /only `length`/],
    ['return { v: 1 }.valueOf ? 1 : 0;', /no `valueOf` in the object/],
    ['return { __proto__: { v: 1 } }.v ?? 0;', /no prototype/],
    ['const {} = a > 0 ? null : [a]; return 0;', /can be null or undefined/],
    ['switch (a) { case b: let b = 1; } return 0;', /before its declaration/],
    ['const f = (n) => (n > 0 ? f(n - 1) : 0); return f(a);', /recursive/],
    ['const f = (p) => (p.n > 0 ? f({ n: p.n - 1 }) : 0); return f({ n: a });', /recursive/],
    ['while (true) a++;', /never ends/],
    ['return local(f32, a)[0];', /must be a constant/],
    ['return local(f32, 2.5)[0];', /positive integer, but is 2.5/],
    ['return local(4, f32)[0];', /Expected a type/],
    ['return bitcast(f64, a);', /f32, i32 and u32/],
    ['let f = () => 0; for (let i = 0; i < b; i++) f = () => i; return f();', /earlier pass/],
    ['let v; for (let i = 0; i < b; i++) v = i; return v;', /`v` is not assigned/],
    ['let v; for (let i = 0; i < 3 && i < b; i++) v = i; return v;', /`v` is not assigned/],
    ['let v; if (a > 0) v = 1; return a > 0 || b > 0 ? v : 0;', /`v` is not assigned/],
    ['let v; if (x < 1) v = 1; return x >= 1 ? 0 : v;', /`v` is not assigned/],
    ['let p = a > 0 ? [a] : null; if (!p) return 0; if (b > 0) p = null; return p[0];', /can be null/],
    ['let p = [a]; for (let i = 0; i < b; i++) p = p[0] > i ? [i] : null; return 0;', /can be null/],
    ['return new Float32Array(2)[0];', /local\(f32, length\)/],
    ['throw 1;', /cannot throw/],
    ['try { return 1; } finally {}', /no `try`/],
    ['for (const k in xs) return k;', /for\.\.\.of/],
    ['return "a" + a;', /Strings serve only/],
    ['return (function () { return this.v; })();', /`this` has a value only/],
    ['return 1n;', /found a bigint/],
  ])('%s', (body, pattern) => {
    const { code, message } = failure(() => compileBody(body));
    expect(code).toBe('invalid-kernel');
    expect(message).toMatch(pattern);
    expect(message).toMatch(/in kernel "test", line \d+, column \d+:\n.*\n *\^/);
  });

  it('tells a plain function with a free name to become a helper', () => {
    const uses = { scaled: functionFrom('(v) => (() => v * SCALE)()') };
    expect(() => compileBody('return scaled(x);', { uses })).toThrow(/`SCALE` comes from outside.*helper\(/);
  });

  it.each(['i32(x[0])', '(0, lanewise.i32)(x[0])', 'local(i32, 2)[0]'])(
    'says where to get the built-in of %s',
    (value) => {
      const { message } = failure(() =>
        compileText(`({ x }, { local }) => { x[0] = ${value}; }`, { x: output(f32) }),
      );
      expect(message).toMatch(/`i32` comes from outside.*\(args, \{ i32 \}\)/);
      expect(message).not.toMatch(/build target/);
    },
  );

  it.each(['({ x }) => x[0] * 2', '({ x }) => {\n  return x[0] * 2;\n}'])(
    'refuses %j, which stores nothing',
    (text) => {
      const { message } = failure(() => compileText(text, { x: input(f32), doubled: output(f32) }));
      expect(message).toMatch(/returns goes nowhere.*doubled\[globalId\.x\] = [^]*x\[0\] \* 2/);
    },
  );

  it('points into the helper, then at its call', () => {
    const { message } = failure(() =>
      compileText(
        '({ x }, { at }) => {\n  at(x, 0.5);\n}',
        { x: input(f32) },
        { at: functionFrom('(v, i) => v[i]') },
      ),
    );
    expect(message.replace(/\n.* is defined at .*/g, '')).toMatchInlineSnapshot(`
      "Expected a whole number for an index, but found a float. Write Math.floor(...) around it.
        in helper "at", line 1, column 11:
          (v, i) => v[i]
                    ^^^^
        called from kernel "test", line 2, column 3:
          at(x, 0.5);
          ^^^^^^^^^^"
    `);
  });

  it.each([
    ['({ y }, c) => { if (c.localId.x < 4) c.barrier(); }', /barrier/],
    ['({ y }, c) => { c.atomicXor(y, 0, 1); }', /atomicMax on f32 and f64/],
    ['({ y }, c) => { c.atomicAdd(c.local(c.i32, 1), 0, 1); }', /output buffer or a shared array/],
    ['({ y }, { SCALE }) => { y[0] = SCALE; }', /`SCALE` is neither a built-in nor a key of `uses`/],
    ['({ z }) => { z[0] = 1; }', /no `z` in `args`, which has y/],
  ])('%s', (text, pattern) => {
    expect(() => compileText(text, { y: output(f32) })).toThrow(pattern);
  });
});

describe('limits', () => {
  const repeat = (count: number, line: (i: number) => string) =>
    Array.from({ length: count }, (_, i) => line(i)).join(' ');
  const ROWS: Row[] = [
    [1, 1, 0, 0.5],
    [150, 2, 0, 1],
  ];

  it.each([
    ['nesting', `return ${'-('.repeat(500)}a${')'.repeat(500)};`],
    [
      'nested calls',
      `const f0 = (v) => v; ${repeat(500, (i) => `const f${i + 1} = (v) => { if (v > 0) { for (;;) return f${i}(v); } return 0; };`)} return f500(a);`,
    ],
    [
      'inlining',
      `const f0 = (v) => v + 1; ${repeat(40, (i) => `const f${i + 1} = (v) => f${i}(f${i}(v));`)} return f40(a);`,
    ],
    ['text', `/*${' '.repeat(2 ** 20)}*/ return a;`],
    ['loop nesting', `${'for (const v of as) '.repeat(390)} a++; return a;`],
    ['local bytes', 'return local(f32, 1e9)[a];'],
  ])('refuses too much %s', (_, body) => {
    expect(failure(() => compileBody(body)).code).toBe('limit-exceeded');
  });

  it.each([
    ['a long sum', `return a ${repeat(2000, () => '+ b')};`],
    ['many early returns', `${repeat(1000, (i) => `if (a === ${i + 100}) return ${i}; b++;`)} return b;`],
    ['a long switch', `switch (a) { ${repeat(500, (i) => `case ${i}: b += ${i}; break;`)} } return b;`],
    ['a long chain of else if', `${repeat(200, (i) => `if (a === ${i}) b += ${i}; else`)} b = 0; return b;`],
    [
      'deep loops',
      `let s = 0; ${repeat(24, (i) => `for (let i${i} = 0; i${i} < 1; i${i}++)`)} s += x; return s;`,
    ],
  ])('takes %s', (_, body) => {
    expect(runBody(body, ROWS)).toEqual(runAsJavaScript(body, ROWS));
  });
});

describe('definitions', () => {
  const define =
    (definition: object, body: unknown = () => {}) =>
    () =>
      kernel({ args: {}, ...definition }, body as never);
  const cyclic: Record<string, unknown> = {};
  cyclic.self = cyclic;

  it.each([
    [define({ workgroup: [0] }), /positive integers.*\[0\]/],
    [define({ workgroup: 64 }), /positive integers/],
    [define({ workgroup: [1, 1, 1, 1] }), /one to three/],
    [define({ workgroup: [64, 32] }), /2048 threads.*1024/],
    [define({ workgroupSize: [64] }), /no option "workgroupSize"/],
    [define({ args: { x: 'f32' } }), /args\.x is "f32"/],
    [define({ args: { x: u8 } }), /only arrays can hold/],
    [define({ uses: { m: new Map() } }), /uses\.m is an instance of Map/],
    [define({ uses: { cyclic } }), /contains itself/],
    [define({ uses: { f: parseFloat } }), /bound or built-in/],
    [define({}, (() => {}).bind(null)), /bound or built-in/],
    [define({}, async () => {}), /async/],
    [define({}, function* () {}), /generator/],
    [() => input('f32' as never), /takes an element type/],
    [() => helper((() => {}) as never, () => {}), /definition first/],
  ])('refuses a bad one: %#', (run, pattern) => {
    expect(failure(run)).toMatchObject({ code: 'invalid-kernel', message: expect.stringMatching(pattern) });
  });

  it('copies uses when it is defined', () => {
    const uses = { table: [1, 2], options: { scale: 3 } };
    const k = kernel({ args: { y: output(i32) }, uses }, ({ y }, { table, options }) => {
      y[0] = table[1]! * options.scale;
    });
    uses.table[1] = uses.options.scale = 100;
    const y = new Int32Array(1);
    interpret(kernelIR(k), { threads: [1, 1, 1], buffers: [y] });
    expect(y[0]).toBe(6);
    expect([Object.isFrozen(k), k.workgroup]).toEqual([true, [64, 1, 1]]);
  });
});
