import { describe, expect, test } from 'vitest';
import { buffer, build, scratch } from '../../test/ir-builder.js';
import { seeded } from '../../test/random-ir.js';
import { interpret } from '../interpreter/interpret.js';
import { ELEMENT_TYPES, ELEMENTS, type ArrayElement } from '../ir/elements.js';
import type { KernelIR } from '../ir/nodes.js';
import { OPS, type OptionalOp } from '../ir/ops.js';
import { verify } from '../ir/verify.js';
import { someStatement } from '../ir/walk.js';
import { finish } from '../steps.js';
import { EXPANSIONS } from './expansions.js';
import { fitToTarget } from './fit-target.js';
import { accessWords } from './word-accesses.js';

const COUNT = 2 ** 16;
const NARROW = ELEMENT_TYPES.filter((type) => ELEMENTS[type].bytes < 4) as ArrayElement[];
const random = seeded(1);

/** Every upper half, over lower halves that are often ties or next to one. */
function words(): Int32Array {
  const lows = [0, 1, 0x0fff, 0x1000, 0x1001, 0x3000, 0x7fff, 0x8000, 0x8001, 0xffff];
  return Int32Array.from(
    { length: COUNT },
    (_, high) => (high << 16) | (lows[Math.floor(random() * 13)] ?? random() * COUNT),
  );
}

function legalized(ir: KernelIR): KernelIR {
  const legal = finish(fitToTarget(ir, []));
  verify(legal);
  return legal;
}

/** Runs a kernel of two inputs and one output, and gives that. */
function outputOf(ir: KernelIR, a: ArrayBufferView, b: ArrayBufferView): number[] {
  const out = new ELEMENTS[ir.arrays[2]!.element].storage(COUNT);
  interpret(ir, { threads: [COUNT, 1, 1], buffers: [a, b, out] });
  return [...out];
}

test.for(Object.keys(EXPANSIONS) as OptionalOp[])('%s means the same when it is written out', (op) => {
  const [args, result] = OPS[op].signatures[0]! as [ArrayElement[], ArrayElement];
  const arrays = [buffer('a', args[0]!), buffer('b', 'i32'), buffer('out', result)];
  const ir = build({ arrays }, (b) =>
    b.store(2, b.id(), b.op(op, ...args.map((_, array) => b.load(array, b.id())))),
  );
  const legal = legalized(ir);
  expect(someStatement(legal.body.statements, (found) => found.kind === 'op' && found.op in EXPANSIONS)).toBe(
    false,
  );
  const a = op === 'fromHalf' ? words().map((word) => word >>> 16) : words();
  const b = words().toSorted(() => random() - 0.5);
  // The sign of a NaN is left open.
  const settled = (value: number): number => (op === 'toHalf' && value === 0xfe00 ? 0x7e00 : value);
  expect(outputOf(legal, a, b).map(settled)).toEqual(outputOf(ir, a, b));
});

describe.for(NARROW)('%s', (element) => {
  const { loadsAs, bytes, storage, coding } = ELEMENTS[element];

  test('gives back the same from an array of its bits', () => {
    const arrays = [buffer('a', loadsAs), buffer('b', element), buffer('out', loadsAs)];
    const ir = build({ arrays }, (b) => {
      b.store(1, b.id(), b.load(0, b.id()));
      b.store(2, b.id(), b.load(1, b.id()));
    });
    const a = words();
    expect(outputOf(legalized(ir), a, new storage(COUNT))).toEqual(outputOf(ir, a, new storage(COUNT)));
  });

  test.for([false, true])(
    'is reached the same through words at any offset, with shared packed: %s',
    (packsShared) => {
      const arrays = [
        buffer('x', element),
        buffer('y', element),
        scratch('shared', element, 7),
        scratch('local', element, 1),
      ];
      const ir = legalized(
        build({ arrays, workgroup: [7, 1, 1] }, (b) => {
          b.store(2, b.id(), b.load(0, b.id()));
          b.barrier();
          b.store(3, 0, b.op('add', b.load(2, b.op('sub', 6, b.id())), b.load(0, 3)));
          b.store(1, b.id(), b.op('min', b.load(3, 0), b.load(2, 5)));
        }),
      );
      const inWords = finish(accessWords(ir, packsShared)).ir;
      verify(inWords);
      expect(inWords.arrays.map((array) => array.element)).toEqual(['i32', 'i32', 'i32', 'i32']);
      for (let offset = 0; offset < 5; offset++) {
        const fill = (): number =>
          coding ? coding.toBits(random() * 200 - 100) : random() * 2 ** (8 * bytes);
        const expected = [0, 1].map(() => new storage(12).map(fill));
        const found = expected.map((array) => array.slice());
        const starts = [offset, 4 - offset];
        interpret(ir, {
          threads: [7, 1, 1],
          buffers: expected.map((array, at) => array.subarray(starts[at])),
        });
        interpret(inWords, { threads: [7, 1, 1], buffers: found, scalars: starts });
        expect(found).toEqual(expected);
      }
    },
  );
});
