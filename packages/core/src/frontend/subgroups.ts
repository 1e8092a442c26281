/** The built-ins in which the threads of a subgroup exchange values. */
import type { ScalarType, SubgroupOp, Value } from '../ir/nodes.js';
import type { Compilation } from './compilation.js';
import { inFloats, wrapToInteger } from './conversions.js';
import { bitsOf, int } from './integers.js';
import { toIndex } from './memory.js';
import { asInteger, I32, integer, isUnsigned, U32 } from './number-types.js';
import { toNumber, truthOf } from './operands.js';
import { argument, type Call } from './primitives.js';
import { bool, optionsOf, type Integer, type Numeric, type Term } from './terms.js';

/** A subgroup is no larger than a group. */
const MAX_SIZE = 1024;

function emit(c: Compilation, op: SubgroupOp, type: ScalarType, ...args: Value[]): Value {
  const result = c.variable(type);
  c.append({ kind: 'subgroup', op, args, result, at: c.at });
  return result;
}

function meet(c: Compilation, op: SubgroupOp, value: Value, ...rest: Value[]): Value {
  c.groupOperations++;
  return emit(c, op, value.type, value, ...rest);
}

export function subgroupSize(c: Compilation): Term {
  return integer(emit(c, 'size', 'i32'), { min: 1, max: MAX_SIZE });
}

export function subgroupLane(c: Compilation): Term {
  return integer(emit(c, 'lane', 'i32'), { min: 0, max: MAX_SIZE - 1 });
}

export const elect: Call = (c) => {
  c.groupOperations++;
  return bool(emit(c, 'elect', 'bool'));
};

/** A choice is blended into one type first: all the threads have to meet in one instruction. */
function operand(c: Compilation, args: readonly Term[]): Numeric {
  return toNumber(c, argument(args, 0));
}

function onFloat(c: Compilation, op: SubgroupOp, number: Numeric, ...rest: Value[]): Term {
  const result = inFloats(c, [number], (value) => meet(c, op, value, ...rest));
  return { ...result, roundsInteger: number.kind === 'float' && number.roundsInteger };
}

/** The result wraps to i32, or to u32 if the operand is one. */
function wrapping(c: Compilation, op: SubgroupOp, number: Integer): Term {
  const result = meet(c, op, bitsOf(c, number));
  return isUnsigned(number) ? integer(c.op('asUnsigned', result), U32) : integer(result, I32);
}

export function arithmetic(op: 'add' | 'mul' | 'inclusiveAdd' | 'exclusiveAdd'): Call {
  return (c, args) => {
    const number = operand(c, args);
    const whole = asInteger(number);
    return whole ? wrapping(c, op, whole) : onFloat(c, op, number);
  };
}

export function bitwise(op: 'and' | 'or' | 'xor'): Call {
  return (c, args) => wrapping(c, op, wrapToInteger(c, operand(c, args)));
}

export function extreme(op: 'min' | 'max'): Call {
  return (c, args) => {
    const number = operand(c, args);
    const whole = asInteger(number);
    if (!whole) return onFloat(c, op, number);
    return integer(meet(c, isUnsigned(whole) ? `${op}U` : op, bitsOf(c, whole)), whole);
  };
}

export function vote(op: 'and' | 'or'): Call {
  return (c, args) => bool(meet(c, op, truthOf(c, argument(args, 0))));
}

/** Gives the lane to read from, by a call's second argument. */
type Source = (c: Compilation, term: Term) => Value;

export const namedLane: Source = (c, term) => bitsOf(c, toIndex(c, term));
export const firstLane: Source = () => int(0);

export function relativeLane(op: 'xor' | 'sub' | 'add'): Source {
  return (c, term) => {
    const given = toIndex(c, term);
    // A large u32 would wrap round to a lane that exists.
    const offset = isUnsigned(given) ? c.op('minU', bitsOf(c, given), int(MAX_SIZE)) : given.ir;
    return c.op('asSigned', c.op(op, emit(c, 'lane', 'i32'), offset));
  };
}

export function shuffle(source: Source): Call {
  return (c, args) => {
    const [term, lane] = [argument(args, 0), source(c, argument(args, 1))];
    if (optionsOf(term).every((option) => option.term.kind === 'bool')) {
      return bool(meet(c, 'shuffleOrOwn', truthOf(c, term), lane));
    }
    const number = toNumber(c, term);
    const whole = asInteger(number);
    return whole
      ? integer(meet(c, 'shuffleOrOwn', bitsOf(c, whole), lane), whole)
      : onFloat(c, 'shuffleOrOwn', number, lane);
  };
}
