import { expect, test } from 'vitest';
import { buffer, build, f32, scratch, type Builder, type Operand } from '../../../test/ir-builder.js';
import { seeded } from '../../../test/random-ir.js';
import { interpret } from '../../interpreter/interpret.js';
import { withAliases } from '../../ir/aliases.js';
import type { KernelIR, ScalarType, Value } from '../../ir/nodes.js';
import { OPS, type OpName } from '../../ir/ops.js';
import { constant, FALSE, TRUE } from '../../ir/values.js';
import { verify } from '../../ir/verify.js';
import { forEachStatement } from '../../ir/walk.js';
import { finish } from '../../steps.js';
import { removeDeadCode } from '../dead-code.js';
import { simplify } from './simplify.js';

const arrays = [
  buffer('x', 'i32', 'input'),
  buffer('y', 'i32'),
  scratch('shared', 'i32', 4),
  scratch('shared', 'u8', 4),
];

/** The operations, loads and branches that are left. */
function remains(ir: KernelIR): string {
  const names: string[] = [];
  forEachStatement(finish(removeDeadCode(finish(simplify(ir)))).body.statements, (statement) => {
    if (statement.kind === 'op') names.push(statement.op);
    else if (statement.kind === 'load' || statement.kind === 'if') names.push(statement.kind);
  });
  return names.join(' ');
}

test.each<[string, (b: Builder, n: Value, v: Value) => Operand, string]>([
  ['(n + 1) + 2', (b, n) => b.op('add', b.op('add', n, 1), 2), 'add'],
  ['n * id, twice', (b, n) => b.op('sub', b.op('mul', n, b.id()), b.op('mul', b.id(), n)), ''],
  ['id / 8', (b) => b.op('div', b.id(), 8), 'shrU'],
  ['n / 8', (b, n) => b.op('div', n, 8), 'div'],
  ['id % 8', (b) => b.op('rem', b.id(), 8), 'and'],
  ['localId % 4', (b) => b.op('rem', b.id('localId'), 4), ''],
  ['length < 0', (b) => b.op('lt', b.length(0), 0), ''],
  ['!(n < 3)', (b, n) => b.op('not', b.op('lt', n, 3)), 'le'],
  ['!(v < 3)', (b, _, v) => b.op('not', b.op('lt', v, f32(3))), 'lt not'],
  ['n < 0 ? 0 : n', (b, n) => b.op('select', b.op('lt', n, 0), 0, n), 'max'],
  ['v * 1 / 4', (b, _, v) => b.op('div', b.op('mul', v, f32(1)), f32(4)), 'mul'],
  ['v / 3', (b, _, v) => b.op('div', v, f32(3)), 'div'],
  ['v * 0 + 0', (b, _, v) => b.op('add', b.op('mul', v, f32(0)), f32(0)), 'mul add'],
  ['a NaN with a payload', (b) => b.op('bitcast', 0x7fc00001), 'bitcast'],
  [
    'a flag',
    (b, n) =>
      b.if(
        b.op('lt', n, 3),
        () => [TRUE],
        () => [FALSE],
      )[0]!,
    'lt',
  ],
  [
    'a test made twice',
    (b, n) =>
      b.if(
        b.op('lt', n, 3),
        () => [b.op('lt', n, 5)],
        () => [b.op('le', 3, n)],
      )[0]!,
    '',
  ],
  ["a counter's sign", (b, n) => b.for(0, n, [0], (i) => [b.op('rem', i, 2)])[0]!, 'le and add'],
  [
    'a counter that may wrap',
    (b, n) => b.loop([0], (i) => (b.break(b.op('le', n, i), b.op('rem', i, 2)), [b.op('add', i, 3)]))[0]!,
    'le rem add',
  ],
])('%s', (_, compute, expected) => {
  const ir = build({ arrays, scalars: ['i32', 'f32'] }, (b) => {
    const value = compute(b, b.scalar(0), b.scalar(1));
    b.log(typeof value === 'number' ? constant('i32', value) : value);
  });
  expect(remains(ir)).toBe(expected);
});

test.each<[string, (b: Builder) => unknown, number[], string]>([
  ['nothing', () => {}, [0, 1], 'load'],
  ['a store elsewhere', (b) => b.store(1, 0, 1), [0, 1], 'load'],
  ['a store to an alias', (b) => b.store(1, 0, 1), [0, 0], 'load load'],
  ['an atomic on an alias', (b) => b.atomic('add', 1, 0, 1), [0, 0], 'load load'],
  [
    'a store in a loop',
    (b) =>
      b.loop([], () => {
        b.store(1, 0, 1);
        b.break(TRUE);
      }),
    [0, 0],
    'load load',
  ],
])('two loads with %s between', (_, between, memory, expected) => {
  const ir = build({ arrays }, (b) => [b.log(b.load(0, b.id())), between(b), b.log(b.load(0, b.id()))]);
  expect(remains(withAliases(ir, memory))).toBe(expected);
});

test.each<[string, number, (b: Builder) => Operand, boolean, string]>([
  ['in bounds', 2, (b) => b.id('localId'), false, ''],
  ['that may be out of bounds', 2, (b) => b.id(), false, 'load'],
  ['to a narrow element', 3, (b) => b.id('localId'), false, 'load'],
  ['before a barrier', 2, (b) => b.id('localId'), true, 'load'],
  ['at a uniform index', 2, () => 0, false, 'load'],
])('a load after a store %s', (_, array, index, barrier, expected) => {
  const ir = build({ arrays }, (b) => {
    b.store(array, index(b), b.id());
    if (barrier) b.barrier();
    b.log(b.load(array, index(b)));
  });
  expect(remains(ir)).toBe(expected);
});

const SAMPLES: Record<ScalarType, number[]> = {
  bool: [0, 1],
  i32: [0, 1, -1, 2, -2, 3, 4, 7, 8, 32, 255, 2 ** 31 - 1, -(2 ** 31)],
  f32: [0, -0, 1, -1, 2, 0.25, 0.1, -2.5, 2 ** -149, 2 ** 126, Infinity, -Infinity, NaN],
  f64: [0, -0, 1, -1, 4, 0.1, 2 ** -1074, 1e308, Infinity, NaN],
};
const NAN_BITS = ['bitcast', 'highWord', 'lowWord'];
const FORMS = (Object.keys(OPS) as OpName[])
  .filter((op) => !OPS[op].library && !NAN_BITS.includes(op))
  .flatMap((op) => OPS[op].signatures.map(([args, result]) => ({ op, args, result })));

test('small expressions keep their values for every pair of awkward operands', () => {
  const random = seeded(7);
  const pick = <T>(from: readonly T[]): T => from[Math.floor(random() * from.length)]!;
  const side = SAMPLES.i32.length;
  const tables = (['i32', 'f32', 'f64'] as const).map((element) => ({
    name: element,
    element,
    space: 'table' as const,
    values: SAMPLES[element],
  }));
  const count = 40;
  for (let round = 0; round < 200; round++) {
    // A few operations at a time, so that the pairs which an identity looks for are likely to meet.
    const ops = Array.from({ length: 4 }, () => pick(FORMS).op).concat(
      pick(['add', 'sub', 'lt', 'select', 'not', 'neg']),
    );
    const forms = FORMS.filter(({ op }) => ops.includes(op));
    const ir = build({ arrays: [buffer('out', 'f64'), ...tables], workgroup: [side, 1, 1] }, (b) => {
      const ids = [b.id('localId'), b.id('groupId')];
      const leaves: Value[] = ids.flatMap((id) => [
        b.load(1, id),
        b.load(2, id),
        b.load(3, id),
        b.op('eq', b.op('and', id, 1), 0),
      ]);
      leaves.push(ids[0]!, b.op('sub', ids[0]!, 6));
      const grow = (type: ScalarType, depth: number): Value => {
        const fitting = forms.filter(({ result }) => result === type);
        if (depth === 0 || fitting.length === 0 || random() < 0.25) {
          return random() < 0.4
            ? constant(type, pick(SAMPLES[type]))
            : pick(leaves.filter((leaf) => leaf.type === type));
        }
        const { op, args } = pick(fitting);
        const operands = args.map((arg) => grow(arg, depth - 1));
        return operands.length === 1 ? b.convert(op, operands[0]!, type) : b.op(op, ...operands);
      };
      const first = b.op('mul', b.id(), count);
      for (let slot = 0; slot < count; slot++) {
        const write = () => {
          const value = grow(pick(forms).result, 3);
          b.store(
            0,
            b.op('add', first, slot),
            b.convert('toFloat', value.type === 'bool' ? b.op('select', value, 1, 2) : value, 'f64'),
          );
        };
        if (slot % 4 > 0) write();
        else b.if(b.op(pick(['lt', 'le']), grow('i32', 0), grow('i32', 0)), write, write);
      }
    });
    const simplified = finish(simplify(ir));
    verify(simplified);
    const [expected, found] = [ir, simplified].map((each) => {
      const out = new Float64Array(side * side * count);
      interpret(each, { threads: [side * side, 1, 1], buffers: [out] });
      return out;
    });
    expect(
      found!.findIndex((value, index) => !Object.is(value, expected![index])),
      `round ${round}`,
    ).toBe(-1);
  }
});
