import { expect, test } from 'vitest';
import { buffer, build, scratch, type Builder } from '../../test/ir-builder.js';
import { TRUE } from '../ir/values.js';
import { finish } from '../steps.js';
import { checkBarriers } from './barriers.js';

const arrays = [buffer('x', 'i32'), scratch('shared', 'i32', 4), scratch('local', 'i32', 4)];
const check = (body: (b: Builder) => unknown) => () =>
  finish(checkBarriers(build({ arrays, scalars: ['i32'] }, body)));
const barriersUpTo = (b: Builder, bound: Parameters<Builder['for']>[1]) =>
  b.for(0, bound, [], () => b.barrier());

test.each<[string, (b: Builder) => unknown]>([
  [
    'nested loops under a uniform if',
    (b) =>
      b.if(
        b.op('lt', b.id('groupId'), 2),
        () => void b.for(0, b.scalar(0), [], (i) => void barriersUpTo(b, i)),
      ),
  ],
  ['a count from shared memory', (b) => barriersUpTo(b, b.load(1, 0))],
  ['a count from a length', (b) => barriersUpTo(b, b.length(0))],
  ['after a varying loop', (b) => [b.for(0, b.id(), [], () => {}), b.barrier()]],
  [
    'before a varying exit from a block that never repeats',
    (b) =>
      b.loop([], () => {
        b.barrier();
        b.break(b.op('lt', b.id(), 1));
        b.break(TRUE);
      }),
  ],
])('allows %s', (_, body) => {
  expect(check(body)).not.toThrow();
});

test.each<[string, (b: Builder) => unknown]>([
  ['a count from a thread id', (b) => barriersUpTo(b, b.id())],
  ['a count from a local array', (b) => barriersUpTo(b, b.load(2, 0))],
  ['a count from an atomic', (b) => barriersUpTo(b, b.atomic('add', 0, 0, 1))],
  ['a count loaded at a varying index', (b) => barriersUpTo(b, b.load(0, b.id()))],
  [
    'a count chosen by a varying branch',
    (b) =>
      barriersUpTo(
        b,
        b.if(
          b.op('lt', b.id(), 1),
          () => [1],
          () => [2],
        )[0]!,
      ),
  ],
  [
    'a count that a varying loop ended with',
    (b) => barriersUpTo(b, b.for(0, b.id(), [0], (_, n) => [b.op('add', n, 1)])[0]!),
  ],
  [
    'a varying break later in the loop',
    (b) =>
      b.loop([], () => {
        b.barrier();
        b.break(b.op('lt', b.id(), 1));
      }),
  ],
  [
    'a bound that varies from the second pass',
    (b) => b.for(0, 2, [1], (_, n) => (barriersUpTo(b, n), [b.id()])),
  ],
])('refuses %s', (_, body) => {
  expect(check(body)).toThrow(expect.objectContaining({ code: 'invalid-kernel' }));
});

test('quotes the barrier, and the condition behind a flag', () => {
  const failing = check((b) => {
    const test = b.line('localId.x < 4').op('lt', b.id('localId'), 4);
    const flag = b.line('flag').op('not', test);
    b.if(flag, () => b.line('barrier();').barrier());
  });
  expect(failing).toThrow(/localId\.x < 4\n +\^+\n.*\n +barrier\(\);\n +\^+/);
});
