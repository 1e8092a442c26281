/** Makes the gradient that a user wrote keep the rule of the built-in ones: what the loss does not use gives 0. */
import { make, TensorHandle } from '../tensor/handle.js';
import type { Backward } from '../tensor/operation.js';
import { sorted } from '../tensor/sort.js';
import type { Tensor } from '../tensor/tensor.js';

/** A kernel cannot be looked into. But its gradient is linear in `dy`, so where all of that is 0 a NaN stands for 0. */
function guarded(result: Tensor, dy: Tensor): Tensor {
  if (result.type.name !== 'f32' || dy.size === 0) return result;
  return result.where(result.eq(result).maximum(dy.ne(0).max()).fixed(), 0);
}

/** Rebuilds each product and quotient between `dy` and the shares, so that a factor of 0 gives 0. */
export function withAbsorbingZeros(
  shares: readonly (Tensor | undefined)[],
  { inputs, output, dy }: Backward<unknown>,
): readonly (Tensor | undefined)[] {
  const list: unknown = shares;
  // `grad` says what is wrong with anything else.
  if (!Array.isArray(list)) return shares;
  const rebuilt = new Map([[dy, dy]]);
  const roots = shares.filter((share) => share instanceof TensorHandle);
  for (const tensor of sorted(roots, [...inputs, output, dy])) {
    if (!tensor.inputs.some((input) => rebuilt.has(input))) continue;
    const { operation, attributes, type, shape } = tensor;
    const operands = tensor.inputs.map((input) => rebuilt.get(input) ?? input);
    const change = type.name === 'f32' ? operation.absorbing?.(attributes) : undefined;
    const node = make({ operation, attributes, type, shape, inputs: operands, ...change });
    rebuilt.set(tensor, 'home' in operation ? guarded(node, dy) : node);
  }
  return shares.map((share) => share && (rebuilt.get(share) ?? share));
}
