import { execFileSync, spawnSync } from 'node:child_process';
import { constant, normalize, OPS } from '@lanewise/core/compiler';
import { describe, expect, test } from 'vitest';
import { finish } from '@lanewise/core/stepwise';
import { cpuBackend } from '../cpu-backend.js';
import { generateC } from '../c/generate.js';
import { COMPILER_FLAGS } from '../c/kernel-abi.js';
import { LANES_OF_SET } from '../instruction-sets.js';
import { loadAddon } from '../native/addon.js';

const INTEGERS = [
  0,
  1,
  -1,
  2,
  -2,
  3,
  7,
  -7,
  31,
  32,
  33,
  255,
  2 ** 24 + 1,
  2 ** 25 - 1,
  2 ** 31 - 1,
  -(2 ** 31),
  -1294967296,
];
const FLOATS = [
  0,
  -0,
  1,
  -1,
  0.5,
  -0.5,
  1.5,
  2.5,
  -2.5,
  0.1,
  1e-40,
  2 ** 31,
  -(2 ** 31),
  2 ** 31 - 0.5,
  3e9,
  2 ** 32,
  -5e9,
  1e20,
  Infinity,
  -Infinity,
  NaN,
];
const TYPES = ['i32', 'f32', 'f64'];
const ARRAYS = { i32: Int32Array, f32: Float32Array, f64: Float64Array };
const THREADS = FLOATS.length ** 2;
const at = { source: { name: 'test', text: '' }, start: 0, end: 0 };

/** Every pair of edge values meets in some thread. */
function operand(type, position, thread) {
  const values = type === 'f32' || type === 'f64' ? FLOATS : INTEGERS;
  const index = [thread, Math.floor(thread / FLOATS.length), thread * 5 + 3][position] % FLOATS.length;
  const value = values[index % values.length];
  return type === 'bool' ? Number(value > 0) : normalize(type, value);
}

/** Each signature on loaded values and, for some, against the constants that get special code. */
const CASES = Object.entries(OPS)
  // A target's `inverseSqrt` is not exact, and the tests of `fastMath` bound its error.
  .filter(([op, { library, early }]) => !library && !early && op !== 'inverseSqrt')
  .flatMap(([op, { signatures }]) =>
    signatures.flatMap(([types, type]) => {
      const isSpecial = /^(min|max|div|rem|sh|select)/.test(op) && types[1] !== 'bool';
      const constants = !isSpecial ? [] : types[1] === 'i32' ? [0, -1, 7] : [0, -0, 2.5];
      return [undefined, ...constants].map((fixed) => ({ op, types, type, fixed }));
    }),
  );

/** Inputs are arrays 0 to 2, and outputs 3 to 5. A serial kernel loops in one thread, so its code is scalar. */
function kernelFor(isSerial) {
  let nextId = 0;
  const statements = [];
  const add = (instruction, type) => {
    const result = type && { kind: 'variable', id: nextId++, type };
    statements.push({ args: [], ...instruction, result, at });
    return result;
  };
  const op = (name, type, ...args) => add({ kind: 'op', op: name, args }, type);
  const int = (value) => constant('i32', value);
  const thread = isSerial
    ? { kind: 'variable', id: nextId++, type: 'i32' }
    : add({ kind: 'builtin', name: 'globalId', axis: 0 }, 'i32');
  if (isSerial)
    statements.push({ kind: 'break', condition: op('le', 'bool', int(THREADS), thread), values: [], at });
  const row = (index) => op('add', 'i32', thread, int(index * THREADS));
  const load = (type, position) =>
    type === 'bool'
      ? op('lt', 'bool', int(0), load('i32', position))
      : add({ kind: 'load', array: TYPES.indexOf(type), args: [row(position)] }, type);

  for (const [index, { op: name, types, type, fixed }] of CASES.entries()) {
    const args = types.map((t, position) =>
      position === 1 && fixed !== undefined ? constant(t, fixed) : load(t, position),
    );
    const result = op(name, type, ...args);
    const stored = type === 'bool' ? op('select', 'i32', result, int(1), int(0)) : result;
    add({ kind: 'store', array: 3 + TYPES.indexOf(stored.type), args: [row(index), stored] });
  }
  const yields = isSerial ? [op('add', 'i32', thread, int(1))] : [];
  const loop = {
    kind: 'loop',
    params: [thread],
    inits: [int(0)],
    body: { statements, yields },
    results: [],
    at,
  };
  const arrays = [...TYPES, ...TYPES].map((element, memory) => ({
    space: 'buffer',
    name: element,
    element,
    memory,
    access: memory < 3 ? 'input' : 'output',
  }));
  return {
    name: 'operations',
    workgroup: [64, 1, 1],
    scalars: [],
    arrays,
    body: { statements: isSerial ? [loop] : statements, yields: [] },
    at,
  };
}

async function run(options, isSerial) {
  const backend = await cpuBackend({ ...options, threads: 1 });
  const data = [
    ...TYPES.map((type) =>
      ARRAYS[type].from({ length: 3 * THREADS }, (_, i) =>
        operand(type, Math.floor(i / THREADS), i % THREADS),
      ),
    ),
    ...TYPES.map((type) => new ARRAYS[type](CASES.length * THREADS)),
  ];
  const buffers = data.map(({ length, byteLength: bytes }) => ({
    memory: backend.allocate(Math.ceil(bytes / 256) * 256),
    offset: 0,
    bytes,
    length,
  }));
  const program = await backend.compile(kernelFor(isSerial), { mode: 'checked', log: () => {} });
  const host = data.map(({ buffer }) => new Uint8Array(buffer));
  const commands = [
    ...buffers.map((target, index) => ({ kind: 'write', source: host[index], target })),
    { kind: 'launch', program, buffers, scalars: [], threads: [isSerial ? 1 : THREADS, 1, 1] },
    ...buffers.map((source, index) => ({ kind: 'read', source, target: host[index] })),
  ];
  expect((await backend.submit({ queue: 0, commands, timed: false })).failure).toBeUndefined();
  for (const { memory } of buffers) backend.free(memory);
  backend.release(program);
  await backend.dispose();
  return data.slice(3);
}

function wrongAnswers(outputs) {
  return CASES.flatMap(({ op, types, type, fixed }, index) => {
    for (let thread = 0; thread < THREADS; thread++) {
      const args = types.map((t, position) =>
        position === 1 && fixed !== undefined ? fixed : operand(t, position, thread),
      );
      const expected = normalize(type, OPS[op].evaluate(types[0], ...args));
      const found = outputs[Math.max(0, TYPES.indexOf(type))][index * THREADS + thread];
      if (!Object.is(found, expected)) return [{ op, types, args, expected, found }];
    }
    return [];
  });
}

const hasClang = !spawnSync('clang-19', ['--version']).error;

describe.for(['cc', 'clang-19'])('every operation on edge values, built by %s', (compiler) => {
  test.for([4, 8, 16, 1])('in %i lanes', async (lanes, { skip }) => {
    skip(compiler !== 'cc' && !hasClang, 'clang-19 is not installed');
    const outputs = await run({ compiler, lanes: Math.max(lanes, 4) }, lanes === 1);
    expect(wrongAnswers(outputs)).toEqual([]);
  });
});

test.for([4, 8, 16, 1])('every operation on edge values, as our own code in %i lanes', async (lanes) => {
  const widest = LANES_OF_SET[loadAddon().instructionSet ?? 'neon'];
  const outputs = await run({ lanes: Math.min(Math.max(lanes, 4), widest) }, lanes === 1);
  expect(wrongAnswers(outputs)).toEqual([]);
});

test.for(['vectors', 'one thread'])('every operation on edge values, as WebAssembly in %s', async (where) => {
  const wrong = wrongAnswers(await run({ engine: 'wasm' }, where === 'one thread'));
  // A host without relaxed SIMD rounds the product too.
  expect(wrong.filter(({ op }) => op !== 'fma')).toEqual([]);
});

describe('the C assembles for other processors', () => {
  test.for([
    [
      'clang-19',
      16,
      '--target=x86_64-linux-gnu',
      '-march=skylake-avx512',
      '-mprefer-vector-width=512',
      /zmm/,
    ],
    ['clang-19', 4, '--target=x86_64-linux-gnu', '-march=x86-64', '-mtune=generic', /mulps/],
    ['clang-19', 4, '--target=aarch64-linux-gnu', '-march=armv8-a', '-mtune=generic', /fmla\s+v\d+\.4s/],
  ])('%s at %i lanes with %s %s', ([compiler, lanes, ...rest], { skip }) => {
    skip(!hasClang, 'clang-19 is not installed');
    const input = finish(generateC(kernelFor(false), { mode: 'checked', lanes })).code;
    const args = [...COMPILER_FLAGS, ...rest.slice(0, -1), '-S', '-x', 'c', '-', '-o', '-'];
    expect(execFileSync(compiler, args, { input, encoding: 'utf8', maxBuffer: 2 ** 26 })).toMatch(
      rest.at(-1),
    );
  });
});
