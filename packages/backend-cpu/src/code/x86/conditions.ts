/** Scalar conditions, as x86's flags. */
import type { Value } from '@lanewise/core/compiler';
import { formOf, wordsOf, type ScalarOp } from '../../machine/program.js';
import { isFloat, sizeOf, type Builder } from '../builder.js';
import { bareCondition, laneTest } from '../negation.js';
import { isMask, laneBits } from './masks.js';
import { codeOf, COMPARE, COMPARE_WITH_ZERO, type Condition } from './sequences.js';
import { op } from './table.js';

/** What holds of `a` beside `b`, and of `b` beside `a`. */
const RELATIONS: Partial<Record<ScalarOp, readonly [Condition, Condition]>> = {
  eq: ['e', 'e'],
  ne: ['ne', 'ne'],
  lt: ['l', 'g'],
  le: ['le', 'ge'],
  ltU: ['b', 'a'],
  leU: ['be', 'ae'],
};

/** A constant that an instruction of that size can hold. */
export function immediateOf(value: Value, size: number): number | undefined {
  if (value.kind !== 'constant') return undefined;
  return size === 4 || (value.value | 0) === value.value ? value.value | 0 : undefined;
}

/** Whether the flags can say it by themselves. That floats are equal takes two of them. */
export function suitsFlags(name: ScalarOp, a: Value): boolean {
  return name in RELATIONS && (!isFloat(formOf(a)) || name === 'lt' || name === 'le');
}

/** Sets the flags, and gives the code of the condition that then says whether the comparison holds. */
export function compare(b: Builder, name: ScalarOp, x: Value, y: Value): number {
  const [plain, turned] = RELATIONS[name]!;
  if (isFloat(formOf(x))) {
    // NaN sets the carry, so only these two are false for it.
    b.run(op(x.type === 'f32' ? 'vucomiss' : 'vucomisd'), 16, [b.register(y), b.register(x)]);
    return codeOf(name === 'lt' ? 'a' : 'ae');
  }
  const size = Math.max(sizeOf(x), sizeOf(y));
  const isTurned = x.kind === 'constant';
  const [subject, other] = isTurned ? [y, x] : [x, y];
  const immediate = immediateOf(other, size);
  const [bits, picked] = (immediate === 0 && plain === turned && b.match(subject, 'and')) || [];
  const mask = picked && immediateOf(picked, size);
  if (mask !== undefined) b.run(op('test_immediate'), size, [b.register(bits!)], mask);
  else if (immediate === 0) b.run(COMPARE_WITH_ZERO, size, [b.register(subject)]);
  else if (immediate !== undefined) b.run(op('cmp_immediate'), size, [b.register(subject)], immediate);
  else b.run(COMPARE, size, [b.register(subject), b.register(other)]);
  return codeOf(isTurned ? turned : plain);
}

/** The same for whether any lane of a mask is set, or all. */
export function across(b: Builder, name: 'any' | 'all', mask: Value): number {
  const [words, [register, asksIfAllSet]] = [wordsOf(mask), laneTest(name, b.register(mask))];
  const negation = Number(name === 'any');
  if (isMask(register) && words === 16) {
    b.run(op('kortestw'), 4, [register, register]);
    return codeOf(asksIfAllSet ? 'b' : 'e') ^ negation;
  }
  const bits = laneBits(b, register, words);
  if (asksIfAllSet) b.run(op('cmp_immediate'), 4, [bits], 2 ** words - 1);
  else b.run(COMPARE_WITH_ZERO, 4, [bits]);
  return codeOf('e') ^ negation;
}

/** The same for any scalar bool. */
export function flagsFor(b: Builder, condition: Value): number {
  const [bare, flip] = bareCondition(b, condition);
  const definition = b.definition(bare);
  const [x, y] = definition?.args ?? [];
  if (definition?.kind === 'scalar' && suitsFlags(definition.op, x!))
    return compare(b, definition.op, x!, y!) ^ flip;
  if (definition?.kind === 'vector' && (definition.op === 'any' || definition.op === 'all'))
    return across(b, definition.op, x!) ^ flip;
  b.run(COMPARE_WITH_ZERO, 4, [b.register(bare)]);
  return codeOf('ne') ^ flip;
}
