/** How the rules of every target spare the instruction that would negate a condition or a mask. */
import type { Value } from '@lanewise/core/compiler';
import type { Builder } from './builder.js';
import type { Virtual } from './instructions.js';

/** A scalar bool without its `likely` and `not`, and 1 if it then says the opposite, to flip a condition's code with. */
export function bareCondition(b: Builder, condition: Value, flip = 0): readonly [Value, flip: number] {
  const definition = b.definition(condition);
  const isNot = definition?.kind === 'scalar' && definition.op === 'not';
  return isNot || definition?.kind === 'likely'
    ? bareCondition(b, definition.args[0]!, flip ^ Number(isNot))
    : [condition, flip];
}

/** Whoever can take the mask's opposite saves the instruction that `negate` writes. */
export function oppositeOf(register: Virtual, negate: () => Virtual): Virtual {
  if (register.opposite) return register.opposite;
  const result = negate();
  result.opposite = register;
  return result;
}

/** The register to test, and whether for all its lanes being set or all clear. That gives `all`, or the opposite of `any`. */
export function laneTest(name: 'any' | 'all', mask: Virtual): readonly [Virtual, asksIfAllSet: boolean] {
  return mask.opposite ? [mask.opposite, name === 'any'] : [mask, name === 'all'];
}
