import { finish } from '@lanewise/core/stepwise';
import { LIGHT_PASSES, type Steps } from '../pacing.js';
import type { Tensor } from './tensor.js';

/**
 * All that the roots need, short of those that are `known`, each after its inputs. It does not recurse, as a graph may
 * be any depth.
 */
export function* sorting(roots: readonly Tensor[], known: readonly Tensor[] = []): Steps<Tensor[]> {
  const order: Tensor[] = [];
  const seen = new Set(known);
  const path = [{ tensor: undefined as Tensor | undefined, inputs: roots, next: 0 }];
  for (let top = path.at(-1), passes = 1; top; top = path.at(-1), passes++) {
    if (passes % LIGHT_PASSES === 0) yield;
    const input = top.inputs[top.next++];
    if (!input) {
      path.pop();
      if (top.tensor) order.push(top.tensor);
    } else if (!seen.has(input)) {
      seen.add(input);
      path.push({ tensor: input, inputs: input.inputs, next: 0 });
    }
  }
  return order;
}

export function sorted(roots: readonly Tensor[], known?: readonly Tensor[]): Tensor[] {
  return finish(sorting(roots, known));
}
