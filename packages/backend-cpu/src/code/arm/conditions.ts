/** Scalar conditions, as Arm's flags or as jumps that need none. */
import type { Value } from '@lanewise/core/compiler';
import { formOf, type ScalarOp } from '../../machine/program.js';
import type { Rules } from '../architecture.js';
import { isFloat, sizeOf, type Builder } from '../builder.js';
import { VECTOR, type Virtual } from '../instructions.js';
import { bareCondition, laneTest } from '../negation.js';
import { laneSize } from './floats.js';
import { maskField, sumField } from './immediates.js';
import { codeOf, JUMP_IF, JUMP_IF_BIT, JUMP_IF_ZERO, type Condition } from './sequences.js';
import { op } from './table.js';

type Relations = Partial<Record<ScalarOp, readonly [Condition, Condition]>>;

/** What holds of `a` beside `b`, and of `b` beside `a`. */
const RELATIONS: Relations = {
  eq: ['eq', 'eq'],
  ne: ['ne', 'ne'],
  lt: ['lt', 'gt'],
  le: ['le', 'ge'],
  ltU: ['lo', 'hi'],
  leU: ['ls', 'hs'],
};

/** These are false for NaN, as `lt` and `le` are not. */
const FLOAT_RELATIONS: Relations = { ...RELATIONS, lt: ['mi', 'gt'], le: ['ls', 'ge'] };

/** A comparison that is not yet written. `other` is a number where the instruction can hold it. */
interface Comparison {
  readonly size: number;
  readonly subject: Virtual;
  readonly other: Virtual | number;
  /** Whether the flags are those of `subject & other`, and not of their difference. */
  readonly isOfBits?: boolean;
  readonly code: number;
}

/** A constant, as a signed integer of that size. */
export function constantOf(value: Value, size: number): number | undefined {
  if (value.kind !== 'constant') return undefined;
  return size === 4 ? value.value | 0 : value.value;
}

function ofOperands(b: Builder, name: ScalarOp, x: Value, y: Value): Comparison {
  const isTurned = x.kind === 'constant';
  const [subject, other] = isTurned ? [y, x] : [x, y];
  if (isFloat(formOf(x))) {
    const code = codeOf(FLOAT_RELATIONS[name]![Number(isTurned)]!);
    return {
      size: laneSize(x),
      subject: b.register(subject),
      other: b.known(other) === 0 ? 0 : b.register(other),
      code,
    };
  }
  const [size, code] = [Math.max(sizeOf(x), sizeOf(y)), codeOf(RELATIONS[name]![Number(isTurned)]!)];
  const fixed = constantOf(other, size);
  const [bits, picked] = (fixed === 0 && code <= codeOf('ne') && b.match(subject, 'and')) || [];
  if (picked) {
    const mask = constantOf(picked, size);
    const isShort = mask !== undefined && maskField(mask, size) !== undefined;
    return {
      size,
      subject: b.register(bits!),
      other: isShort ? mask : b.register(picked),
      isOfBits: true,
      code,
    };
  }
  const isShort = fixed !== undefined && sumField(Math.abs(fixed)) !== undefined;
  return { size, subject: b.register(subject), other: isShort ? fixed : b.register(other), code };
}

/** The extremes of neighbours bring four lanes into one general register, and sooner than `umaxv` does. */
function ofLanes(b: Builder, name: 'any' | 'all', mask: Value): Comparison {
  const [register, asksIfAllSet] = laneTest(name, b.register(mask));
  const halved = b.vector(op(asksIfAllSet ? 'uminp_vector' : 'umaxp_vector'), 4, [register, register]);
  const subject = b.general(op('fmov_out'), 8, [halved]);
  return { size: 8, subject, other: asksIfAllSet ? -1 : 0, code: codeOf(name === 'all' ? 'eq' : 'ne') };
}

/** The comparison that the operation is, if it is one. */
function ofOperation(b: Builder, name: string, [x, y]: readonly Value[]): Comparison | undefined {
  if (name === 'any' || name === 'all') return ofLanes(b, name, x!);
  return name in RELATIONS ? ofOperands(b, name as ScalarOp, x!, y!) : undefined;
}

/** It holds if the condition is as `wanted`. */
function ofBool(b: Builder, condition: Value, wanted: boolean): Comparison {
  const [bare, flip] = bareCondition(b, condition, Number(!wanted));
  const definition = b.definition(bare);
  const isOperation = definition?.kind === 'scalar' || definition?.kind === 'vector';
  const found = isOperation ? ofOperation(b, definition.op, definition.args) : undefined;
  const comparison = found ?? { size: 4, subject: b.register(bare), other: 0, code: codeOf('ne') };
  return { ...comparison, code: comparison.code ^ flip };
}

/** Gives the code of the condition that then says whether the comparison holds. */
function setFlags(b: Builder, { size, subject, other, isOfBits, code }: Comparison): number {
  const isOfFloats = subject.file === VECTOR;
  if (typeof other !== 'number')
    b.run(op(isOfFloats ? 'fcmp' : isOfBits ? 'tst' : 'cmp'), size, [subject, other]);
  else if (isOfFloats) b.run(op('fcmp_zero'), size, [subject]);
  else if (isOfBits) b.run(op('tst_immediate'), size, [subject], other);
  else b.run(op(other < 0 ? 'cmn_immediate' : 'cmp_immediate'), size, [subject], Math.abs(other));
  return code;
}

/** Sets the flags for a comparison, `any` or `all`, and gives the code of the condition under which it holds. */
export function compare(b: Builder, name: string, args: readonly Value[]): number {
  return setFlags(b, ofOperation(b, name, args)!);
}

/** The same for any scalar bool. */
export function flagsFor(b: Builder, condition: Value): number {
  return setFlags(b, ofBool(b, condition, true));
}

export const jumpIf: Rules['jumpIf'] = (b, condition, wanted) => {
  const comparison = ofBool(b, condition, wanted);
  const { size, subject, other, isOfBits, code } = comparison;
  const fixed = subject.file === VECTOR || typeof other !== 'number' ? undefined : other;
  const isOfSign = code >> 1 === codeOf('lt') >> 1;
  if (fixed === 0 && code <= codeOf('ne')) b.run(JUMP_IF_ZERO, size, [subject], code);
  else if (fixed === 0 && isOfSign && size === 4) b.run(JUMP_IF_BIT, size, [subject], 2 * 31 + (code & 1));
  else if (fixed && isOfBits && size === 4 && (fixed & (fixed - 1)) === 0)
    b.run(JUMP_IF_BIT, size, [subject], 2 * (31 - Math.clz32(fixed)) + code);
  else b.run(JUMP_IF, 0, [], setFlags(b, comparison));
};
