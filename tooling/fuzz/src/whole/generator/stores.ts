/** Stores to the outputs, each in cells that only its thread uses. */
import { code, type Code } from '../../code.js';
import { anyNumber, quotient, whole, widest } from './expressions.js';
import type { Output, Scope } from './scope.js';
import { upTo, type Term } from './terms.js';

const isFloat = ({ element }: Output): boolean => element.startsWith('f');

function cell(scope: Scope, output: Output): Code {
  const { random, style } = scope;
  const row = output.rows++;
  if (style.strayStores && random.chance(0.5)) {
    // A multiple of the length leads to the thread's own cell, or out of bounds.
    const stride = random.pick([`${output.name}.length`, 2 ** 31, 2 ** 32]);
    const times = whole(scope, { ...widest(scope), bound: random.pick([2, 2 ** 20]) }, 1);
    return code`${row} * n + id + ${times.code} * ${stride}`;
  }
  if (random.chance(0.9)) return row === 0 ? code`id` : code`${row} * n + id`;
  output.rows++;
  return code`(${row} + Math.abs(${whole(scope, upTo(2 ** 53 - 1), 1).code} % 2)) * n + id`;
}

/** An f32 gets only whole numbers, and an f64 no sum with a fraction, where a fused product would show. */
function valueFor(scope: Scope, output: Output): Term {
  const { random, style } = scope;
  const depth = random.between(1, 3);
  if (output.element === 'f64' && style.quotients && random.chance(0.2)) {
    return quotient(scope, widest(scope), depth - 1);
  }
  return isFloat(output) ? whole(scope, widest(scope), depth) : anyNumber(scope, depth);
}

/** Without a `value`, it makes one. */
export function store(scope: Scope, value?: Term): Code {
  const { random, style } = scope;
  const output = random.pick(scope.outputs);
  const place = code`${output.name}[${cell(scope, output)}]`;
  if (value || isFloat(output) || style.strayStores || random.chance(0.85)) {
    return code`${place} = ${(value ?? valueFor(scope, output)).code};`;
  }
  const operator = random.pick(['+=', '-=', '*=', '^=', '%=']);
  return code`${place} ${operator} ${whole(scope, upTo(operator === '*=' ? 2 ** 20 : 2 ** 52, false), 2).code};`;
}
