import {
  Definitions,
  forEachUse,
  type KernelIR,
  type Load,
  type Statement,
  type Uniformity,
  type Value,
} from '@lanewise/core/compiler';
import { analyzeUniformity, type Steps } from '@lanewise/core/stepwise';
import { guessConditions, type Expectation } from './expectations.js';
import { findFamilies, type Family } from './families.js';
import { findOwnedStores, type Ownership } from './ownership.js';

/** What is known of a kernel, whatever its tiling. */
export interface Survey {
  readonly definitions: Definitions;
  readonly uniformity: Uniformity;
  /** Every value that the kernel reads. */
  readonly used: ReadonlySet<Value>;
  /** The answer that most threads are expected to get from a comparison. */
  readonly expectations: ReadonlyMap<Value, Expectation>;
  readonly families: ReadonlyMap<Load, Family>;
  readonly ownedStores: ReadonlyMap<Statement, Ownership>;
}

export function* survey(ir: KernelIR): Steps<Survey> {
  const uniformity = yield* analyzeUniformity(ir);
  const definitions = yield* Definitions.find(ir.body.statements);
  const used = new Set<Value>();
  forEachUse(ir.body.statements, (value) => used.add(value));
  yield;
  const expectations = yield* guessConditions(definitions, (value) => uniformity.isUniform(value));
  const families = findFamilies(ir, definitions);
  yield;
  return {
    definitions,
    uniformity,
    used,
    expectations,
    families,
    ownedStores: findOwnedStores(ir, definitions, used),
  };
}
