import { f32, f64, helper, i32, input, kernel, output, u8 } from '@lanewise/core';
import { compileFunction, forEachStatement, interpret, kernelIR, optimize } from '@lanewise/core/compiler';
import { describe, expect, it } from 'vitest';
import { LANGUAGE_CASES, USES } from './language-cases.js';
import { randomObjects, randomProgram } from './random-programs.js';
import { compileBody, compileText, runAsJavaScript, runBody, type Row } from './text-kernels.js';

const ROWS = [-2, 0, 1, 3].flatMap((a) =>
  [-1, 0, 2, 5].map((b, i): Row => [a, b, (a + i + 2) % 4, [0, 1.5, -2.25, 4][(a + 2 * i + 2) % 4]!]),
);
const unsignedZero = (values: number[]) => values.map((value) => value + 0);

function statementsOf(body: string, kind: string) {
  const found = [];
  forEachStatement(compileBody(body, { uses: USES }).body.statements, (statement) => {
    if (statement.kind === kind) found.push(statement);
  });
  return found;
}

describe('a kernel means what its JavaScript means', () => {
  it.each(Object.entries(LANGUAGE_CASES))('%s', (_, body) => {
    for (const result of ['f32', 'f64'] as const) {
      const setup = { uses: USES, result };
      expect(unsignedZero(runBody(body, ROWS, setup))).toEqual(
        unsignedZero(runAsJavaScript(body, ROWS, setup)),
      );
    }
  });

  it('in random programs of jumps, closures and objects', () => {
    for (let seed = 0; seed < 80; seed++) {
      const body = randomProgram(seed);
      expect(runBody(body, ROWS), body).toEqual(runAsJavaScript(body, ROWS));
    }
  });

  it('in random loops that pass objects around', () => {
    for (let seed = 0; seed < 60; seed++) {
      const body = randomObjects(seed);
      expect(unsignedZero(runBody(body, ROWS, { uses: USES })), body).toEqual(
        unsignedZero(runAsJavaScript(body, ROWS, { uses: USES })),
      );
    }
  });

  it.each(['{ x: 0, y: x }', 'ORIGIN'])(
    'and loops carry no more than the fields of an object that starts as %s',
    (start) => {
      const body = `let s = ${start};
        for (let i = 0; i < b; i++) for (let j = 0; j < a; j++) if (i !== j) s = { x: s.x + x, y: s.y * x };
        return s.x + s.y;`;
      expect(statementsOf(body, 'loop').map(({ params }) => params.length)).toEqual([3, 3]);
    },
  );
});

describe('the second parameter', () => {
  it('gives helpers their own uses and the built-ins', () => {
    const square = (v: number) => v * v;
    const norm = helper({ uses: { square } }, ({ square }, a: number, b: number) =>
      Math.sqrt(square(a) + square(b)),
    );
    const mirrored = helper({}, ({ localId, groupSize }) => groupSize.x - 1 - localId.x);
    const flip = kernel(
      {
        args: { x: input(f32), out: output(f32) },
        workgroup: [2],
        uses: { SCALE: 0.5, lib: { norm, mirrored } },
      },
      ({ x, out }, { globalId, localId, groupSize, shared, barrier, f32, SCALE, lib }) => {
        const part = shared(f32, groupSize.x);
        part[localId.x] = lib.norm(x[globalId.x]!, 12);
        barrier();
        out[globalId.x] = part[lib.mirrored()]! * SCALE;
      },
    );
    const out = new Float32Array(4);
    interpret(kernelIR(flip), {
      threads: [4, 1, 1],
      buffers: [Float32Array.of(5, 9, 16, 35), out],
      strict: true,
    });
    expect([...out]).toEqual([7.5, 6.5, 18.5, 10]);
  });

  const GROUP_SUM = `const sum = (v) => { const total = shared(i32, 9); atomicAdd(total, 8, v); barrier(); return total[8]; };`;
  it.each([
    [
      'zeroes a shared array in every pass',
      `${GROUP_SUM} for (let n = 1; n < 3; n++) out[i] += sum(n);`,
      [12, 12, 12, 12],
    ],
    [
      'keeps a barrier whole under a mixed argument',
      `${GROUP_SUM} out[i] = sum(i < 2 ? i + 5 : 0.5);`,
      [11, 11, 11, 11],
    ],
    [
      'meets again after a varying return in a helper',
      `${GROUP_SUM} out[i] = sum((() => { if (i > 1) return 1; if (i) return 2; return 4; })());`,
      [8, 8, 8, 8],
    ],
    [
      'meets again after a varying break',
      `${GROUP_SUM} switch (out.length) { case 1: if (i) break; out[i] = 1; break; default: out[i] = sum(i); }`,
      [6, 6, 6, 6],
    ],
    [
      'runs an atomic on the chosen array only',
      `const other = shared(i32, 1); atomicAdd(i < 3 ? out : other, 0, 1); i > 9 && atomicAdd(out, 1, 1);`,
      [3, 0, 0, 0],
    ],
  ])('%s', (_, body, expected) => {
    const ir = compileText(
      `({ out }, { globalId, shared, barrier, atomicAdd, i32 }) => { const i = globalId.x; ${body} }`,
      { out: output(i32) },
    );
    const out = new Int32Array(4);
    interpret(ir, { threads: [4, 1, 1], buffers: [out], strict: true });
    expect([...out]).toEqual(expected);
  });

  it('logs text and values', () => {
    const lines: string[] = [];
    const ir = compileText(
      `({ n }) => { console.log('n is', n, n / 2, -n >>> 0, n > 1, 0.1, n > 1 ? 'big' : 'small'); }`,
      { n: i32 },
    );
    interpret(ir, { threads: [1, 1, 1], buffers: [], scalars: [3], log: (line) => lines.push(line) });
    expect(lines).toEqual(['n is 3 1.5 4294967293 true 0.1 big']);
  });
});

describe('transpiled text', () => {
  it.each([
    'const f = __name((v) => v + 1, "f"); return f(a);',
    'function f(v) { return v + 1; } t(f, `f`); return f(a);',
    'const f = Object.defineProperty((v) => v + 1, "name", { value: "f", configurable: !0 }); return f(a);',
    'cov_1x().f[0]++; const v = (cov_1x().s[3]++, a); return (cov_1x().b[0][1]++, v) + 1;',
  ])('%s', (body) => {
    expect(runBody(body, [[4, 0, 0, 0]])).toEqual([5]);
  });

  it.each([
    '({ body({ y }) { y[0] = 7; } }).body',
    '({ "a b"(args) { args.y[0] = 7; } })["a b"]',
    'function named(args) { "use strict"; args.y[0] = 7; }',
  ])('%s', (text) => {
    const y = new Uint8Array(1);
    interpret(compileText(text, { y: output(u8) }), { threads: [1, 1, 1], buffers: [y] });
    expect(y[0]).toBe(7);
  });
});

describe('the shape of the IR', () => {
  it('keeps a counted loop plain around break and continue', () => {
    const [loop] = statementsOf(
      'let s = 0, k = 3; for (let i = 0; i < b; i++) { if (i === a) continue; s += x * k; if (s > 9) break; } return s;',
      'loop',
    );
    const { statements } = loop.body;
    expect(loop.params.map(({ type }) => type).toSorted()).toEqual(['f32', 'i32']);
    expect(statements.map((inner) => inner.op ?? inner.kind).join(' ')).toMatch(/^lt not break .* add$/);
  });

  it('puts what follows an early return in one if', () => {
    const { body } = compileText(
      '({ y }, { globalId: { x } }) => { if (x >= y.length) return; y[x] = 1; y[x]++; }',
      { y: output(i32) },
    );
    expect(body.statements.map(({ kind }) => kind)).toEqual(['builtin', 'length', 'op', 'if']);
  });

  it.each([
    ['Math.floor(at / 4)', ['shr']],
    ['Math.floor(at / 3)', ['divU']],
    ['at % 8', ['remU']],
    ['(a % b) | 0', ['rem']],
    ['x ** 2', ['mul']],
    ['f32(x * x) + x', ['mul', 'rounded', 'add']],
  ])('%s', (expression, ops) => {
    expect(
      statementsOf(`return ${expression};`, 'op')
        .map(({ op }) => op)
        .filter((op) => op !== 'toFloat'),
    ).toEqual(ops);
  });

  it('picks the nearest of many objects in linear size', () => {
    const links = Array.from({ length: 50 }, (_, i) => `h = nearest(h, { d: x * ${i} - a, id: ${i} });`);
    const body = `const nearest = (p, q) => (p.d < q.d ? p : q); let h = { d: x, id: 0 }; ${links.join('')} return h.id;`;
    let size = 0;
    forEachStatement(optimize(compileBody(body)).body.statements, () => size++);
    expect(size).toBeLessThan(6 * links.length);
  });

  it('compiles a kernel once', () => {
    const k = kernel({ args: { y: output(f64) } }, () => {});
    expect(kernelIR(k)).toBe(kernelIR(k));
  });

  it('specialises a function to its parameters', () => {
    const halve = (v: number) => [v * 0.5, v > 0];
    expect(compileFunction(halve, ['f64']).body.yields.map(({ type }) => type)).toEqual(['f64', 'bool']);
    expect(compileFunction(halve, ['i32']).body.yields.map(({ type }) => type)).toEqual(['f32', 'bool']);
  });
});
