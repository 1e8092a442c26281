/** What such kernels compute is tested on random ones. These tests hold the legaliser to the code that makes them fast. */
import { f32, i16, i32, input, kernel, output, u8 } from '@lanewise/core';
import { forEachStatement, variantsOf } from '@lanewise/core/compiler';
import { finish } from '@lanewise/core/stepwise';
import { describe, expect, test } from 'vitest';
import { machineProgram } from '../machine-program.js';
import { wordsOf } from './program.js';

const ARGS = {
  w: i32,
  p: i32,
  a: input(u8),
  b: input(u8),
  s: input(i16),
  f: input(f32),
  o: output(u8),
  t: output(i16),
  g: output(f32),
};
const TARGET = {
  addressing: 'indexed',
  fuses: 'everything',
  hasLaneShifts: true,
  hasCalls: true,
  lifts: false,
};

/** The kinds of vector instruction in the last innermost loop that stores, which runs the interior. */
function interiorOf(width, body) {
  const { usual } = variantsOf(kernel({ args: ARGS }, body), { hasDoubles: true, subgroupSize: 32 });
  const program = finish(machineProgram(usual, 'checked', { ...TARGET, width }));
  let interior;
  forEachStatement(program.body.statements, (one) => {
    if (one.kind === 'loop' && one.body.statements.some(({ kind }) => kind === 'store')) interior = one;
  });
  const names = new Set();
  forEachStatement(interior.body.statements, ({ kind, op, how, bits, args, result }) => {
    const isVector = kind === 'store' || (result && wordsOf(result) > 0);
    if (isVector && kind !== 'constant' && op !== 'splat' && args)
      names.add(`${op ?? (how && how !== 'whole' ? `${kind} ${how}` : kind)}${bits ?? ''}`);
  });
  return [...names].toSorted((x, y) => x.localeCompare(y)).join(' ');
}

describe.for([4, 8, 16])('with %i words in a register', (width) => {
  test.for([
    [
      'the least of neighbouring RGB pixels needs no shuffle',
      'load8 minU8 store8',
      ({ w, a, o }, { globalId: { x } }) => {
        for (let c = 0; c < 3; c++) o[3 * x + c] = Math.min(a[3 * x + c], a[3 * Math.min(x + 1, w - 1) + c]);
      },
    ],
    [
      'nor does a long loop over the channels',
      'load8 maxU8 store8',
      ({ w, a, o }, { globalId: { x } }) => {
        for (let c = 0; c < 3; c++) {
          let most = 0;
          for (let d = 0; d < 30; d++) most = Math.max(most, a[3 * Math.min(x + d, w - 1) + c]);
          o[3 * x + c] = most;
        }
      },
    ],
    [
      'nor does a sum of vectors of three floats',
      'add load store',
      ({ f, g }, { globalId: { x } }) => {
        for (let c = 0; c < 3; c++) g[3 * x + c] += f[3 * x + c];
      },
    ],
    [
      'colours are stored whole beside an alpha that stays',
      'and load8 or store8 sub8',
      ({ o }, { globalId: { x } }) => {
        for (let c = 0; c < 3; c++) o[4 * x + c] = 255 - o[4 * x + c];
      },
    ],
    [
      'but not where another thread may write the alpha',
      /store one/,
      ({ p, o }, { globalId: { x } }) => {
        for (let c = 0; c < 3; c++) o[4 * x + c] = 255 - o[4 * x + c];
        o[4 * (x + p) + 3] = 1;
      },
    ],
    [
      'a store in each arm of a test needs no mask',
      /^(?!.*(store one|laneBits)).*store8/,
      ({ w, a, o }, { globalId: { x, y } }) => {
        if (a[x] > 90) o[y * w + x] = 255;
        else if (a[x] > 9) o[y * w + x] = a[x];
        else o[y * w + x] = 0;
      },
    ],
    [
      'a clamped sum saturates',
      'addSaturated16 load16 store16',
      ({ s, t }, { globalId: { x } }) => {
        t[x] = Math.min(Math.max(s[x] + s[x + 1], -32768), 32767);
      },
    ],
    [
      'a mean is one instruction',
      'averageU8 load8 store8',
      ({ a, b, o }, { globalId: { x } }) => {
        o[x] = (a[x] + b[x] + 1) >> 1;
      },
    ],
    [
      'a long sum of bytes and its quotient stay in 16 bits',
      'add16 load16 mulHighU16 packU8 shrU16 store8',
      ({ a, o }, { globalId: { x } }) => {
        let sum = 0;
        for (let k = 0; k < 100; k++) sum += a[x + k];
        o[x] = Math.floor(sum / 100);
      },
    ],
    [
      'so does a mix by a weight and its complement',
      /^(?!.*widen\w+16).*mulHighU16/,
      ({ a, b, o }, { globalId: { x } }) => {
        o[x] = Math.floor((a[x] * b[x] + o[x] * (255 - b[x])) / 255);
      },
    ],
  ])('%s', ([, names, body]) => {
    expect(interiorOf(width, body)).toMatch(typeof names === 'string' ? new RegExp(`^${names}$`) : names);
  });
});
