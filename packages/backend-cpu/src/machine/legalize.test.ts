/** What kernels compute is tested on the engines. These tests hold the machine program to its own rules. */
import { f32, f64, i32, input, kernel, output, u8, u32 } from '@lanewise/core';
import { blocksOf, forEachStatement, operandsOf, resultsOf, variantsOf } from '@lanewise/core/compiler';
import { finish } from '@lanewise/core/stepwise';
import { describe, expect, test } from 'vitest';
import { machineProgram } from '../machine-program.js';
import { wordsOf } from './program.js';

const BARE = {
  width: 4,
  addressing: 'flat',
  fuses: 'nothing',
  hasLaneShifts: false,
  hasMaskedMoves: false,
  hasCalls: false,
  hasPrefetch: false,
  lifts: true,
};
const RICH = {
  width: 16,
  addressing: 'indexed',
  fuses: 'everything',
  hasLaneShifts: true,
  hasMaskedMoves: true,
  hasCalls: true,
  hasPrefetch: true,
  lifts: false,
};
const ARGS = {
  n: i32,
  a: input(f32),
  d: input(f64),
  index: input(u32),
  out: output(f32),
  sums: output(f64),
  bytes: output(u8),
};

function compile(target, body, workgroup = [64]) {
  const { usual } = variantsOf(kernel({ args: ARGS, workgroup }, body), {
    hasDoubles: true,
    subgroupSize: 32,
  });
  return finish(machineProgram(usual, 'checked', target));
}

function flatten(statements) {
  const all = [];
  forEachStatement(statements, (statement) => all.push(statement));
  return all;
}

/** The values that a block reads where they are not visible. */
function strays({ statements, yields }, given = []) {
  const visible = new Set(given);
  const unseen = (values) => values.filter((value) => value.kind === 'variable' && !visible.has(value));
  const found = statements.flatMap((statement) => {
    const inner = [...visible, ...(statement.kind === 'loop' ? statement.params : [])];
    const own = [
      ...unseen(operandsOf(statement)),
      ...blocksOf(statement).flatMap((block) => strays(block, inner)),
    ];
    for (const result of resultsOf(statement)) visible.add(result);
    return own;
  });
  return [...found, ...unseen(yields)];
}

const awkward = ({ n, a, d, index, out, sums, bytes }, { globalId, groupCount, atomicAdd }) => {
  for (let i = globalId.x; i < n; i += 64 * groupCount.x) {
    const j = index[i];
    if (a[j] > 0.5) bytes[i] = j >>> (i & 7);
    if (d[j] < d[i]) atomicAdd(sums, j % 7, d[i]);
    out[i ^ n] = a[(i + 1) % n] * a[i] + 1;
  }
};

describe.for([BARE, RICH, { ...BARE, width: 8 }, { ...RICH, width: 4, addressing: 'flat' }])(
  'for a target of $width lanes with $addressing addresses',
  (target) => {
    const { body, routines } = compile(target, awkward);
    const all = [body, ...routines.map((routine) => routine.body)].flatMap(({ statements }) =>
      flatten(statements),
    );

    test('every value is defined before it is read, and a routine reads only its own', () => {
      expect([...strays(body), ...routines.flatMap((one) => strays(one.body, one.params))]).toEqual([]);
    });

    test('the vectors of an instruction have one size, which a register holds', () => {
      const sizes = all
        .filter((statement) => blocksOf(statement).length === 0 && statement.kind !== 'break')
        .map((one) => [...new Set([...operandsOf(one), ...resultsOf(one)].map(wordsOf).filter(Boolean))]);
      expect(sizes.filter((words) => words.length > 1)).toEqual([]);
      expect(Math.max(...sizes.flat())).toBe(target.width);
    });

    test('it uses what the target has, and nothing else', () => {
      expect(target).toMatchObject({
        hasLaneShifts: all.some(({ op, args }) => op === 'shrU' && wordsOf(args[1]) > 0),
        hasMaskedMoves: all.some(({ how, op }) => how === 'masked' || op === 'permute'),
        hasCalls: all.some(({ kind }) => kind === 'call'),
        hasPrefetch: all.some(({ kind }) => kind === 'prefetch'),
        fuses: all.some(({ op }) => op === 'fma') ? 'everything' : 'nothing',
        addressing: all.some(({ places }) => places?.[0].index) ? 'indexed' : 'flat',
      });
    });

    test('a walk down a column steps its address, and a constant divides nothing', () => {
      const { body: column } = compile(target, ({ n, a, out }, { globalId: { x } }) => {
        let sum = 0;
        for (let k = 0; k < n; k++) sum += a[k * n + x];
        out[x] = sum + (x % 7);
      });
      const isInnermost = (loop) => flatten(loop.body.statements).every(({ kind }) => kind !== 'loop');
      const fast = flatten(column.statements).findLast((one) => one.kind === 'loop' && isInnermost(one));
      const ops = fast.body.statements.map(({ op, kind }) => op ?? kind);
      const changing = new Set(fast.params);
      for (const { args, result } of fast.body.statements)
        if (args?.some((arg) => changing.has(arg))) changing.add(result);
      const work = fast.body.statements
        .filter(({ result }) => changing.has(result))
        .map(({ op, kind }) => op ?? kind);
      expect(new Set(work)).toEqual(new Set(['le', 'load', 'add']));
      if (target.lifts) expect(ops).toHaveLength(work.length + 1);
      expect(flatten(column.statements).filter(({ op }) => /^(div|rem)/.test(op))).toEqual([]);
    });
  },
);
