/** Linear forms. Terms are added from the outermost in, so that the builder can lift the first ones out of loops. */
import { termsKey, type Linear, type Term } from '@lanewise/core/compiler';
import type { Holds } from '../../lowering/program.js';
import { FIRST_ADDRESS } from '../kernel-abi.js';
import type { Node, Place } from './builder.js';
import type { Registers } from './registers.js';

function addTerms(registers: Registers, type: 'i32' | 'i64', start: Node, terms: readonly Term[]): Node {
  const { code } = registers;
  const depthOf = ([variable]: Term): number => registers.scalar(variable).scope.depth;
  return terms
    .toSorted((a, b) => depthOf(a) - depthOf(b))
    .reduce((sum, [variable, coefficient]) => {
      const scalar = registers.scalar(variable);
      const value = type === 'i64' ? code.op('i64.extend_i32_s', scalar) : scalar;
      const size = Math.abs(coefficient);
      const factor = type === 'i64' ? code.constant(type, size) : code.int(size);
      const term = size === 1 ? value : code.op(`${type}.mul`, value, factor);
      if (coefficient < 0) return code.op(`${type}.sub`, sum, term);
      return sum.constant === 0 ? term : code.op(`${type}.add`, sum, term);
    }, start);
}

/**
 * Where element `index` of the array at `start` is. The instruction's own offset is free but cannot be negative,
 * so the base lies a little low. No data is below `FIRST_ADDRESS`, so it never lies below 0.
 */
export function placeOf(registers: Registers, start: Place, index: Linear, elementBytes: number): Place {
  const { code } = registers;
  const bytes = start.offset + index.offset * elementBytes;
  const window = FIRST_ADDRESS / 2;
  const bias = Math.round(bytes / window) * window - window;
  const terms = index.terms.map(([variable, coefficient]): Term => [variable, coefficient * elementBytes]);
  return {
    base: addTerms(registers, 'i32', code.op('i32.add', start.base, code.int(bias)), terms),
    offset: bytes - bias,
  };
}

/** Of the forms whose terms in the innermost loop are alike, only the least matters, and it is found outside. */
export function testForms(registers: Registers, { forms }: Holds): Node {
  const { code } = registers;
  const changes = ([variable]: Term): boolean => registers.scalar(variable).scope.loops === code.loops;
  const depthOf = ({ rest }: { rest: Node }): number => rest.scope.depth;
  const split = forms.map(({ terms, offset }) => ({
    inner: terms.filter(changes),
    rest: addTerms(
      registers,
      'i64',
      code.constant('i64', offset),
      terms.filter((term) => !changes(term)),
    ),
  }));
  const groups = new Map<string, (typeof split)[number]>();
  for (const { inner, rest } of split.toSorted((a, b) => depthOf(a) - depthOf(b))) {
    const key = termsKey({ terms: inner, offset: 0 });
    const other = groups.get(key)?.rest;
    groups.set(key, {
      inner,
      rest: other ? code.op('select', other, rest, code.op('i64.lt_s', other, rest)) : rest,
    });
  }
  const signs = [...groups.values()]
    .map(({ inner, rest }) => addTerms(registers, 'i64', rest, inner))
    .reduce((all, sum) => code.op('i64.or', all, sum));
  return code.op('i64.le_s', code.constant('i64', 0), signs);
}
