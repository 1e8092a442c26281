/** The built-ins in which the threads of a subgroup exchange values. */
import type { ScalarType, SubgroupOp, Value } from '../../ir/nodes.js';
import { int } from '../../ir/values.js';
import { toIndex } from '../objects/memory.js';
import { toBig, toNumber, truthOf } from '../operators/operands.js';
import type { Compilation } from '../paths/compilation.js';
import { bitsOf, compute, doubleOf, float, fromBits, integer, joinNumbers } from '../scalars/numbers.js';
import { bool, mayBeBig, optionsOf, type Term } from '../terms/terms.js';
import { argument, type Call } from './primitives.js';

/** A subgroup is no larger than a group. */
const MAX_SIZE = 1024;

function emit(c: Compilation, op: SubgroupOp, type: ScalarType, ...args: Value[]): Value {
  const result = c.variable(type);
  c.append({ kind: 'subgroup', op, args, result, at: c.at });
  return result;
}

function meet(c: Compilation, op: SubgroupOp, value: Value, ...rest: Value[]): Value {
  return emit(c, op, value.type, value, ...rest);
}

export function subgroupSize(c: Compilation): Term {
  return fromBits(c, emit(c, 'size', 'i32'));
}

export function subgroupLane(c: Compilation): Term {
  return fromBits(c, emit(c, 'lane', 'i32'));
}

export const elect: Call = (c) => {
  return bool(emit(c, 'elect', 'bool'));
};

/** What the number is on this path tells nothing of the other lanes', so an integer among floats counts as one. */
function combine(c: Compilation, op: SubgroupOp, term: Term, ...rest: Value[]): Term {
  const number = toNumber(c, term);
  const { isInteger, reading } = joinNumbers([number], true);
  const result = meet(c, op, doubleOf(c, number), ...rest);
  return isInteger && reading !== 'quotient' ? integer(result, reading) : float(result);
}

export function arithmetic(op: 'add' | 'mul' | 'min' | 'max' | 'inclusiveAdd' | 'exclusiveAdd'): Call {
  return (c, args) => combine(c, op, argument(args, 0));
}

/** The result is a u32 if the operand is one. */
export function bitwise(op: 'and' | 'or' | 'xor'): Call {
  return (c, args) => {
    const number = toNumber(c, argument(args, 0));
    const isUnsigned = number.kind === 'number' ? number.reading === 'unsigned' : number.value >= 2 ** 31;
    return fromBits(c, meet(c, op, bitsOf(c, number)), isUnsigned ? 'unsigned' : 'signed');
  };
}

export function vote(op: 'and' | 'or'): Call {
  return (c, args) => bool(meet(c, op, truthOf(c, argument(args, 0))));
}

export const ballot: Call = (c, args) =>
  fromBits(c, emit(c, 'ballot', 'i32', truthOf(c, argument(args, 0))), 'unsigned');

/** Gives the lane to read from, by a call's second argument. */
type Source = (c: Compilation, term: Term) => Value;

export const namedLane: Source = (c, term) => toIndex(c, term, int(MAX_SIZE));
export const firstLane: Source = () => int(0);

export function relativeLane(op: 'xor' | 'sub' | 'add'): Source {
  return (c, term) => {
    const lane = emit(c, 'lane', 'i32');
    if (op === 'xor') return c.op(op, lane, namedLane(c, term));
    return namedLane(c, float(compute(c, op, fromBits(c, lane), toNumber(c, term))));
  };
}

export function shuffle(source: Source): Call {
  return (c, args) => {
    const term = argument(args, 0);
    const lane = source(c, argument(args, 1));
    if (optionsOf(term).every((option) => option.term.kind === 'bool')) {
      return bool(meet(c, 'shuffleOrOwn', truthOf(c, term), lane));
    }
    if (mayBeBig(term)) {
      const big = toBig(c, term);
      const moved = (value: Value): Value =>
        value.kind === 'constant' ? value : meet(c, 'shuffleOrOwn', value, lane);
      return { ...big, words: big.words.map(moved), isLost: moved(big.isLost) };
    }
    return combine(c, 'shuffleOrOwn', term, lane);
  };
}
