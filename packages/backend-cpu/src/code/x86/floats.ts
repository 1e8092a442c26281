/** The operations on floats that are the same for scalars and for vectors. */
import type { Value } from '@lanewise/core/compiler';
import { wordsOf } from '../../machine/program.js';
import type { Rule } from '../architecture.js';
import { sizeOf, type Builder } from '../builder.js';
import type { Virtual } from '../instructions.js';
import type { Operation } from '../operations.js';
import { hasAvx512, precisionOf, vectorOf } from './masks.js';
import { fused } from './sequences.js';
import { op } from './table.js';

export function registersOf(b: Builder, values: readonly Value[]): Virtual[] {
  return values.map((value) => vectorOf(b, value));
}

function pair(name: 'add' | 'sub' | 'mul' | 'div' | 'min' | 'max'): Rule<Operation> {
  return (b, { args, result }) =>
    b.vector(op(`v${name}${precisionOf(result)}`), sizeOf(result), registersOf(b, args));
}

/** A scalar one takes its upper lanes from a second operand, which must not be one that it would wait for. */
function single(name: 'sqrt' | 'round', mode = 0): Rule<Operation> {
  return (b, { args: [a], result }) => {
    const operands = registersOf(b, wordsOf(result) > 0 ? [a!] : [a!, a!]);
    return b.vector(op(`v${name}${precisionOf(result)}`), sizeOf(result), operands, mode);
  };
}

function signs(b: Builder, like: Value): Virtual {
  return b.filled(like.type, sizeOf(like), -0);
}

function fusedRule(isNegated: boolean): Rule<Operation> {
  return (b, { args: [x, y, z], result }) => {
    const [p, q, r] = [x!, y!, z!].map((operand) => b.match(operand, 'neg')?.[0]);
    const name = `f${(isNegated !== !p) === !q ? '' : 'n'}m${r ? 'sub' : 'add'}` as const;
    return b.vector(
      fused(name, precisionOf(result)),
      sizeOf(result),
      registersOf(b, [p ?? x!, q ?? y!, r ?? z!]),
    );
  };
}

/** The estimate has 12 or 14 bits, and one step of Newton's method doubles them. That always falls short, so its 1 is a unit larger. */
const inverseSqrt: Rule<Operation> = (b, { args, result }) => {
  const [size, precision, a] = [sizeOf(result), precisionOf(result), vectorOf(b, args[0]!)];
  const times = (x: Virtual, y: Virtual): Virtual => b.vector(op(`vmul${precision}`), size, [x, y]);
  const estimate = b.vector(op(hasAvx512(b) ? 'vrsqrt14ps' : 'vrsqrtps'), size, [a]);
  const error = b.vector(fused('fnmadd', precision), size, [
    times(a, estimate),
    estimate,
    b.filled('f32', size, 1 + 2 ** -23),
  ]);
  return b.vector(fused('fmadd', precision), size, [
    times(estimate, b.filled('f32', size, 0.5)),
    error,
    estimate,
  ]);
};

type Shared =
  | 'add'
  | 'sub'
  | 'mul'
  | 'div'
  | 'min'
  | 'max'
  | 'fma'
  | 'fnma'
  | 'neg'
  | 'abs'
  | 'sqrt'
  | 'inverseSqrt';

export const FLOAT_RULES: Readonly<Record<Shared | 'floor' | 'ceil' | 'trunc' | 'nearest', Rule<Operation>>> =
  {
    add: pair('add'),
    sub: pair('sub'),
    mul(b, { args, result }) {
      const doubled = args.find((_, at) => b.known(args[1 - at]!) === 2);
      return doubled
        ? pair('add')(b, { args: [doubled, doubled], result })
        : pair('mul')(b, { args, result });
    },
    div: pair('div'),
    min: pair('min'),
    max: pair('max'),
    fma: fusedRule(false),
    fnma: fusedRule(true),
    neg: (b, { args, result }) =>
      b.vector(op('vxorps'), sizeOf(result), [vectorOf(b, args[0]!), signs(b, result)]),
    abs(b, { args, result }) {
      const size = sizeOf(result);
      const words = Array.from({ length: size / 4 }, (_, word) =>
        result.type === 'f64' && word % 2 === 0 ? -1 : 2 ** 31 - 1,
      );
      return b.vector(op('vandps'), size, [vectorOf(b, args[0]!), b.constant('i32', words)]);
    },
    sqrt: single('sqrt'),
    inverseSqrt,
    nearest: single('round', 8),
    floor: single('round', 9),
    ceil: single('round', 10),
    trunc: single('round', 11),
  };
