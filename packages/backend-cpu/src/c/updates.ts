/** Atomics, and the plain updates that stand in for them where only one core can see the memory. */
import type { AtomicOp, ElementType } from '@lanewise/core/compiler';
import { lanesOf, type Update } from '../lowering/program.js';
import { forActiveLanes } from './accesses.js';
import { scalarType, type Prelude } from './prelude.js';
import { laneOf, type Registers } from './registers.js';

/** The new element, from `old` and the operands `a` and `b`. */
const NEW_VALUES: Readonly<Record<AtomicOp, string>> = {
  add: 'old + a',
  sub: 'old - a',
  min: 'a < old ? a : old',
  max: 'a > old ? a : old',
  and: 'old & a',
  or: 'old | a',
  xor: 'old ^ a',
  exchange: 'a',
  compareExchange: 'old == a ? b : old',
};

function contendedBody(op: AtomicOp, element: ElementType): string {
  const type = scalarType(element);
  if (op === 'exchange') return 'return __atomic_exchange_n(p, a, __ATOMIC_RELAXED);';
  if (op === 'compareExchange')
    return '__atomic_compare_exchange_n(p, &a, b, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED); return a;';
  if (op !== 'min' && op !== 'max' && element !== 'f32')
    return `return __atomic_fetch_${op}(p, a, __ATOMIC_RELAXED);`;
  // An update that changes nothing leaves the cache line shared.
  const changes = element === 'f32' ? '' : 'next != old && ';
  return (
    `${type} old, next; __atomic_load(p, &old, __ATOMIC_RELAXED); do next = ${NEW_VALUES[op]}; ` +
    `while (${changes}!__atomic_compare_exchange(p, &old, &next, 1, __ATOMIC_RELAXED, __ATOMIC_RELAXED)); return old;`
  );
}

/** A function of a pointer and the operands, which gives the old element. */
export function updateFunction(
  prelude: Prelude,
  op: AtomicOp,
  element: ElementType,
  contended: boolean,
): string {
  const type = scalarType(element);
  return prelude.define(`${contended ? 'atomic' : 'update'}_${op}_${element}`, () => ({
    returns: type,
    params: `${type} *p, ${type} a${op === 'compareExchange' ? `, ${type} b` : ''}`,
    body: contended ? contendedBody(op, element) : `${type} old = *p; *p = ${NEW_VALUES[op]}; return old;`,
  }));
}

export function updateLanes(registers: Registers, update: Update, element: ElementType): string[] {
  const { prelude } = registers;
  const { op, array, contended, rare, result } = update;
  const lanes = lanesOf(result);
  const [indices, masks, ...operands] = update.args.map((arg) => registers.read(arg, lanes)) as [
    string[],
    string[],
    ...string[][],
  ];
  const one = updateFunction(prelude, op, element, contended);
  if (lanes === 1)
    return [`${masks[0]} ? ${one}(a${array} + (unsigned)${indices[0]}, ${operands.join(', ')}) : 0`];

  const count = registers.lanesPer('i32', lanes);
  const [ints, values] = [prelude.type('i32', count), prelude.type(laneOf(result.type), count)];
  const names = ['a', 'b'].slice(0, operands.length);
  const each = (index: string, lane: string): string =>
    `old[${lane}] = ${one}(p + (${index}), ${names.map((name) => `${name}[${lane}]`).join(', ')})`;
  // Beside a locked instruction a call costs nothing.
  const outOfLine = contended || rare;
  const several = prelude.define(`${one}x${count}${outOfLine ? 'Call' : ''}`, () => ({
    returns: values,
    params: `${scalarType(element)} *p, ${ints} i, ${ints} m, ${names.map((name) => `${values} ${name}`).join(', ')}`,
    body: `${values} old = {0}; ${forActiveLanes(prelude, { count, first: 0, indexCount: count, isShort: outOfLine }, each)} return old;`,
    outOfLine,
  }));
  return indices.map(
    (index, part) =>
      `${several}(a${array}, ${index}, ${masks[part]}, ${operands.map((operand) => operand[part]).join(', ')})`,
  );
}
