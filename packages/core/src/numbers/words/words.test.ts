import { describe, expect, it } from 'vitest';
import { seeded } from '../../../test/random-ir.js';
import { interpret } from '../../interpreter/interpret.js';
import type { CompiledFunction, Statement, Value, Variable } from '../../ir/nodes.js';
import { int } from '../../ir/values.js';
import { firstFreeId, resultsOf, someStatement } from '../../ir/walk.js';
import { compileRoutine } from '../compile-function.js';
import { DOUBLES, LONGS, type DoubleName, type LongName } from './functions.js';

const doubleFunction = (name: DoubleName) => compileRoutine(DOUBLES[name]);
const longFunction = (name: LongName) => compileRoutine(LONGS[name]);

const random = seeded(7);
const view = new DataView(new ArrayBuffer(8));
const word = () => (random() * 2 ** 32) | 0;
const pick = <T>(items: readonly T[]) => items[Math.floor(random() * items.length)]!;

function wordsOf(value: number) {
  view.setFloat64(0, value);
  return [view.getInt32(0), view.getInt32(4)];
}

function doubleOf([high, low]: number[]) {
  view.setInt32(0, high!);
  view.setInt32(4, low!);
  return view.getFloat64(0);
}

const EDGES = [
  0,
  0.5,
  1,
  2,
  3,
  2 ** -149,
  2 ** -150,
  2 ** -126,
  2 ** 128,
  2 ** 31,
  2 ** 32,
  2 ** 52,
  2 ** 53,
  2 ** -1022,
  Number.MIN_VALUE,
  Number.MAX_VALUE,
  Infinity,
  NaN,
];
const DRAWS = [
  () => pick(EDGES),
  () => pick(EDGES) * (1 + pick([-2, -1, 2, 2 ** 28, 2 ** 29, 3 * 2 ** 29]) * 2 ** -53),
  () => doubleOf([word(), word()]),
  () => doubleOf([word() & 0x1fffff, word()]),
  () => Math.floor(2 ** (random() * 54)),
  () => Math.floor(2 ** (random() * 26)) ** 2 + pick([-1, 0, 1]),
  () => word() / Math.ceil(random() * 1000),
  () => Math.floor(random() * 20) / 2,
];
const double = () => pick(DRAWS)() * pick([1, -1]);
const long = () => BigInt(Math.floor(2 ** (random() * 53)) * pick([1, -1]));
const longWords = (value: bigint) => [32n, 0n].map((shift) => Number(BigInt.asIntN(32, value >> shift)));

/** Calls a function once for each row of words. An f32 travels as its bits, and a bool as 0 or 1. */
function run({ params, body }: CompiledFunction, rows: number[][]): number[][] {
  expect(
    someStatement(body.statements, (statement) => resultsOf(statement).some(({ type }) => type === 'f64')),
  ).toBe(false);
  const { at } = body.statements[0]!;
  let id = firstFreeId(body) + 100;
  const [thread, statements]: [Variable, Statement[]] = [{ kind: 'variable', id: id++, type: 'i32' }, []];
  const values = [...params, ...body.yields];
  const stored = (value: Value): Value => {
    if (value.type !== 'bool') return value;
    const result: Variable = { ...thread, id: id++ };
    statements.push({ kind: 'op', op: 'select', args: [value, int(1), int(0)], result, at });
    return result;
  };
  statements.push({ kind: 'builtin', name: 'globalId', axis: 0, args: [], result: thread, at });
  params.forEach((result, array) => statements.push({ kind: 'load', array, args: [thread], result, at }));
  statements.push(...body.statements);
  body.yields.forEach((value, i) => {
    const args = [thread, stored(value)];
    statements.push({ kind: 'store', array: params.length + i, args, at });
  });
  const arrays = values.map(
    ({ type }, memory) =>
      ({
        space: 'buffer',
        name: '',
        element: type === 'f32' ? type : 'i32',
        access: 'output',
        memory,
      }) as const,
  );
  const buffers = values.map((_, column) => Int32Array.from(rows, (row) => row[column] ?? 0));
  interpret(
    { name: '', workgroup: [1, 1, 1], scalars: [], arrays, body: { statements, yields: [] }, at },
    { threads: [rows.length, 1, 1], buffers },
  );
  return rows.map((_, row) => buffers.slice(params.length).map((column) => column[row]!));
}

const COUNT = 20_000;
const singleOf = ([bits]: number[]) => new Float32Array(Int32Array.of(bits!).buffer)[0]!;
const first = ([value]: number[]) => value!;
const saturated = (low: number, high: number) => (a: number) =>
  Math.min(Math.max(Math.trunc(a), low), high) | 0;

describe("doubles as pairs of words give JavaScript's bits", () => {
  it.each<[DoubleName, (a: number, b: number) => number, typeof first]>([
    ['add', (a, b) => a + b, doubleOf],
    ['mul', (a, b) => a * b, doubleOf],
    ['div', (a, b) => a / b, doubleOf],
    ['mod', (a, b) => a % b, doubleOf],
    ['min', Math.min, doubleOf],
    ['max', Math.max, doubleOf],
    ['lt', (a, b) => Number(a < b), first],
    ['le', (a, b) => Number(a <= b), first],
    ['eq', (a, b) => Number(a === b), first],
    ['sqrt', Math.sqrt, doubleOf],
    ['floor', Math.floor, doubleOf],
    ['ceil', Math.ceil, doubleOf],
    ['trunc', Math.trunc, doubleOf],
    ['toInt', saturated(-(2 ** 31), 2 ** 31 - 1), first],
    ['toIntU', saturated(0, 2 ** 32 - 1), first],
    ['toSingle', Math.fround, singleOf],
  ])('%s', (name, expected, read) => {
    const pairs = Array.from({ length: COUNT }, () => [double(), double()] as const);
    const found = run(
      doubleFunction(name),
      pairs.map((pair) => pair.flatMap(wordsOf)),
    ).map(read);
    expect(pairs.filter(([a, b], i) => !Object.is(found[i], expected(a, b))).slice(0, 3)).toEqual([]);
  });

  it('from an f32', () => {
    const rows = Array.from({ length: COUNT }, () => [word() & pick([-1, 0x807fffff, 0xff800000])]);
    expect(run(doubleFunction('fromSingle'), rows).map(doubleOf)).toEqual(rows.map(singleOf));
  });

  it('to low bits', () => {
    const values = Array.from({ length: COUNT }, double);
    expect(run(longFunction('fromDouble'), values.map(wordsOf)).map(([, low]) => low)).toEqual(
      values.map((value) => value | 0),
    );
  });
});

describe('integers as pairs of words agree with BigInt', () => {
  it.each<[LongName, (a: bigint, b: bigint) => number[]]>([
    ['add', (a, b) => longWords(a + b)],
    ['sub', (a, b) => longWords(a - b)],
    ['product', (a, b) => longWords(a * b)],
    ['neg', (a) => longWords(-a)],
    ['abs', (a) => longWords(a < 0n ? -a : a)],
    ['min', (a, b) => longWords(a < b ? a : b)],
    ['max', (a, b) => longWords(a < b ? b : a)],
    ['lt', (a, b) => [Number(a < b)]],
    ['le', (a, b) => [Number(a <= b)]],
    ['eq', (a, b) => [Number(a === b)]],
    ['toDouble', (a) => wordsOf(Number(a))],
    ['toSingle', (a) => [...new Int32Array(Float32Array.of(Number(a)).buffer)]],
  ])('%s', (name, expected) => {
    const pairs = Array.from({ length: COUNT / 4 }, () => [long(), long()] as const);
    expect(
      run(
        longFunction(name),
        pairs.map((pair) => pair.flatMap(longWords)),
      ),
    ).toEqual(pairs.map(([a, b]) => expected(a, b)));
  });
});
