/** The operations on floats, for scalars and for vectors. */
import type { Value } from '@lanewise/core/compiler';
import { formOf, wordsOf } from '../../machine/program.js';
import type { Rule } from '../architecture.js';
import type { Builder } from '../builder.js';
import type { Virtual } from '../instructions.js';
import type { Operation } from '../operations.js';
import { op } from './table.js';

export function registersOf(b: Builder, values: readonly Value[]): Virtual[] {
  return values.map((value) => b.register(value));
}

export function laneSize(value: Value): 4 | 8 {
  return value.type === 'f64' || formOf(value) === 'i64' ? 8 : 4;
}

type Plain =
  `f${'add' | 'sub' | 'mul' | 'div' | 'min' | 'max' | 'abs' | 'neg' | 'sqrt' | `rint${'n' | 'm' | 'p' | 'z'}`}`;

function write(b: Builder, name: Plain, like: Value, operands: Virtual[]): Virtual {
  return b.vector(op(wordsOf(like) > 0 ? `${name}_vector` : name), laneSize(like), operands);
}

function plain(name: Plain): Rule<Operation> {
  return (b, { args, result }) => write(b, name, result, registersOf(b, args));
}

/** A factor that has one lane of a register in all of its own needs no register. `first` is what a sum starts from. */
function product(
  b: Builder,
  name: 'fmul' | 'fmla' | 'fmls',
  size: number,
  first: Virtual[],
  pair: Virtual[],
): Virtual {
  for (const [factor, { source }] of [pair, pair.toReversed()] as [Virtual, Virtual][]) {
    if (source?.opcode === op('dup_lane') && source.size === size)
      return b.vector(op(`${name}_lane`), size, [...first, factor, source.operands[0]!], source.immediate);
  }
  return b.vector(op(`${name}_vector`), size, [...first, ...pair]);
}

function fused(isNegated: boolean): Rule<Operation> {
  return (b, { args: [x, y, z], result }) => {
    const [size, [p, q, r]] = [laneSize(result), [x!, y!, z!].map((one) => b.match(one, 'neg')?.[0])];
    const [subtracts, pair] = [(isNegated !== !p) !== !q, registersOf(b, [p ?? x!, q ?? y!])];
    if (wordsOf(result) > 0) return product(b, subtracts ? 'fmls' : 'fmla', size, [b.register(z!)], pair);
    const name = r ? (subtracts ? 'fnmadd' : 'fnmsub') : subtracts ? 'fmsub' : 'fmadd';
    return b.vector(op(name), size, [...pair, b.register(r ?? z!)]);
  };
}

const RULES = {
  add: plain('fadd'),
  sub: plain('fsub'),
  mul: (b, operation) =>
    wordsOf(operation.result) > 0
      ? product(b, 'fmul', laneSize(operation.result), [], registersOf(b, operation.args))
      : plain('fmul')(b, operation),
  div: plain('fdiv'),
  min: plain('fmin'),
  max: plain('fmax'),
  fma: fused(false),
  fnma: fused(true),
  neg: plain('fneg'),
  abs: plain('fabs'),
  sqrt: plain('fsqrt'),
  // Arm's estimate has 8 bits, and the steps that would make it good enough take as long as these two.
  inverseSqrt: (b, { args, result }) =>
    write(b, 'fdiv', result, [b.filled('f32', 16, 1), write(b, 'fsqrt', result, registersOf(b, args))]),
  nearest: plain('frintn'),
  floor: plain('frintm'),
  ceil: plain('frintp'),
  trunc: plain('frintz'),
} satisfies Record<string, Rule<Operation>>;

export const FLOAT_RULES: Readonly<Record<keyof typeof RULES, Rule<Operation>>> = RULES;
