import type { Constant, Value } from '../../ir/nodes.js';
import type { OpName } from '../../ir/ops.js';
import { FALSE, int, isConstant, TRUE } from '../../ir/values.js';
import type { Algebra, Identities, Identity } from './algebra.js';

const ZERO = int(0);

/** The operands of `value`, if it is `op` of something and a constant. */
function withConstant(m: Algebra, value: Value, op: OpName): readonly [Value, Constant] | undefined {
  const args = m.match(value, op);
  return args?.[1]!.kind === 'constant' ? [args[0]!, args[1]] : undefined;
}

/** `(x op 1) op 2` is `x op (1 op 2)`. */
function gather(m: Algebra, op: OpName, a: Value, b: Value): Value | undefined {
  const inner = b.kind === 'constant' ? withConstant(m, a, op) : undefined;
  return inner && m.op(op, inner[0], m.op(op, inner[1], b));
}

function isNonNegative(m: Algebra, value: Value): boolean {
  return m.range(value).low >= 0;
}

/** The exponent of a positive constant power of two. */
function exponentOf(value: Value): Constant | undefined {
  const isPower = value.kind === 'constant' && value.value > 0 && (value.value & (value.value - 1)) === 0;
  return isPower ? int(31 - Math.clz32(value.value)) : undefined;
}

/** Whether `0 <= a < b` for certain. */
function isBelow(m: Algebra, a: Value, b: Value): boolean {
  return isNonNegative(m, a) && m.range(a).high < m.range(b).low;
}

function quotient(signed: boolean): Identity {
  return (m, a, b) => {
    if (isConstant(b, 0)) return ZERO;
    if (isConstant(b, 1)) return a;
    const exponent = exponentOf(b);
    return exponent && (!signed || isNonNegative(m, a)) ? m.op('shrU', a, exponent) : undefined;
  };
}

function remainder(signed: boolean): Identity {
  return (m, a, b) => {
    if (isBelow(m, a, b)) return a;
    return exponentOf(b) && (!signed || isNonNegative(m, a))
      ? m.op('and', a, m.op('sub', b, int(1)))
      : undefined;
  };
}

/** Where both readings agree, the signed operation is the one that every processor has. */
function preferSigned(op: OpName): Identity {
  return (m, a, b) => (isNonNegative(m, a) && isNonNegative(m, b) ? m.op(op, a, b) : undefined);
}

/** Whether `a + gap <= b`, if the ranges tell. */
function order(m: Algebra, a: Value, b: Value, gap: 0 | 1): Value | undefined {
  if (a === b) return gap ? FALSE : TRUE;
  if (m.range(a).high + gap <= m.range(b).low) return TRUE;
  return m.range(a).low + gap > m.range(b).high ? FALSE : undefined;
}

function equality(op: 'eq' | 'ne'): Identity {
  const [same, different] = op === 'eq' ? [TRUE, FALSE] : [FALSE, TRUE];
  return (m, a, b) => {
    if (a === b) return same;
    if (order(m, a, b, 1) === TRUE || order(m, b, a, 1) === TRUE) return different;
    if (b.kind !== 'constant') return undefined;
    // A flag that was made a number, and a remainder whose sign cannot matter.
    const choice = m.match(a, 'select');
    if (choice?.[1]!.kind === 'constant' && choice[2]!.kind === 'constant') {
      return m.op('select', choice[0]!, m.op(op, choice[1], b), m.op(op, choice[2]!, b));
    }
    const division = b.value === 0 ? m.match(a, 'rem') : undefined;
    return division && exponentOf(division[1]!) && m.op(op, m.op('remU', ...division), b);
  };
}

const shift: Identity = (_, a, b) => (b.kind === 'constant' && (b.value & 31) === 0 ? a : undefined);

/** Sums keep their constant outermost, so that neighbouring addresses share all but it. */
export const INTEGER_IDENTITIES: Identities = {
  add: (m, a, b) => {
    if (isConstant(b, 0)) return a;
    if (b.kind === 'constant') return gather(m, 'add', a, b);
    const left = withConstant(m, a, 'add');
    if (left) return m.op('add', m.op('add', left[0], b), left[1]);
    const right = withConstant(m, b, 'add');
    if (right) return m.op('add', m.op('add', a, right[0]), right[1]);
    if (m.match(a, 'sub')?.[1] === b) return m.match(a, 'sub')![0];
    const negated = m.match(b, 'neg');
    return negated && m.op('sub', a, negated[0]!);
  },
  sub: (m, a, b) => {
    if (a === b) return ZERO;
    if (b.kind === 'constant') return m.op('add', a, int(-b.value));
    if (isConstant(a, 0)) return m.op('neg', b);
    const sum = m.match(a, 'add');
    if (sum?.includes(b)) return sum[0] === b ? sum[1] : sum[0];
    if (sum?.[1]!.kind === 'constant') return m.op('add', m.op('sub', sum[0]!, b), sum[1]);
    const right = withConstant(m, b, 'add');
    if (!right) return undefined;
    if (a.kind === 'constant') return m.op('sub', m.op('sub', a, right[1]), right[0]);
    return m.op('sub', m.op('sub', a, right[0]), right[1]);
  },
  mul: (m, a, b) => {
    if (b.kind !== 'constant') return undefined;
    if (b.value === 1) return a;
    if (b.value === -1) return m.op('neg', a);
    const sum = withConstant(m, a, 'add');
    return sum ? m.op('add', m.op('mul', sum[0], b), m.op('mul', sum[1], b)) : gather(m, 'mul', a, b);
  },
  div: quotient(true),
  divU: quotient(false),
  rem: remainder(true),
  remU: remainder(false),
  neg: (m, a) => m.match(a, 'neg')?.[0],
  abs: (m, a) => (isNonNegative(m, a) ? a : undefined),
  min: (m, a, b) => {
    if (order(m, a, b, 0) === TRUE) return a;
    return order(m, b, a, 0) === TRUE ? b : gather(m, 'min', a, b);
  },
  max: (m, a, b) => {
    if (order(m, a, b, 0) === TRUE) return b;
    return order(m, b, a, 0) === TRUE ? a : gather(m, 'max', a, b);
  },
  minU: preferSigned('min'),
  maxU: preferSigned('max'),

  and: (m, a, b) => {
    if (a === b || isConstant(b, -1)) return a;
    const isMask = b.kind === 'constant' && (b.value & (b.value + 1)) === 0;
    return isMask && isNonNegative(m, a) && m.range(a).high <= b.value ? a : gather(m, 'and', a, b);
  },
  or: (m, a, b) => {
    if (a === b || isConstant(b, 0)) return a;
    return isConstant(b, -1) ? b : gather(m, 'or', a, b);
  },
  xor: (m, a, b) => {
    if (a === b) return ZERO;
    return isConstant(b, 0) ? a : gather(m, 'xor', a, b);
  },
  not: (m, a) => m.match(a, 'not')?.[0],
  shl: shift,
  shr: shift,
  shrU: shift,

  eq: equality('eq'),
  ne: equality('ne'),
  lt: (m, a, b) => order(m, a, b, 1),
  le: (m, a, b) => order(m, a, b, 0),
  ltU: preferSigned('lt'),
  leU: preferSigned('le'),

  bitcast: (m, a) => m.match(a, 'bitcast')?.[0],
};
