import { LanewiseError } from '../errors.js';
import { brand, type Branded } from './brand.js';
import type { Context, SeenInKernel } from './context.js';
import { defineFunction, DEFINITION, invalidDefinition, isRecord } from './definition.js';
import { checkOptions, describeFound } from './describe.js';

export interface HelperDefinition<Uses extends object> {
  /** For error messages. The default is its key in `uses`. */
  readonly name?: string;
  readonly uses?: Uses;
}

/** A function for kernels, which see it as `Signature` once it is in their `uses`. */
export interface Helper<Signature = unknown> extends Branded<'helper'>, SeenInKernel<Signature> {}

/**
 * Defines a function that needs built-ins, constants or other helpers. It gets them in its first parameter,
 * which callers leave out. A function with no free names needs no such wrapping.
 */
export function helper<Params extends unknown[], Result, Uses extends object = object>(
  definition: HelperDefinition<Uses>,
  body: (context: Context<NoInfer<Uses>>, ...params: Params) => Result,
): Helper<(...params: Params) => Result> {
  if (!isRecord(definition)) {
    throw new LanewiseError(
      'invalid-kernel',
      `helper() takes a definition first, but got ${describeFound(definition)}. Write helper({ uses: { ... } }, (context, a, b) => ...).`,
    );
  }
  const { name, uses } = definition;
  const label = typeof name === 'string' ? `helper ${JSON.stringify(name)}` : 'a helper';
  if (name !== undefined && typeof name !== 'string') {
    throw invalidDefinition(label, `name must be a string, but is ${describeFound(name)}.`);
  }
  checkOptions(`The definition of ${label}`, definition, ['name', 'uses'], 'invalid-kernel');
  const defined: Branded<'helper'> = brand('helper', { [DEFINITION]: defineFunction(label, body, uses) });
  return defined as Helper<(...params: Params) => Result>;
}
