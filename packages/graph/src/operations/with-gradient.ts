/** Gives a value a gradient in closed form, where that of its steps would overflow, cancel or cost more. */
import { nodeOf, type Node, type Operation } from '../tensor/operation.js';
import type { Shares, Tensor } from '../tensor/tensor.js';

const WITH_GRADIENT: Operation<Shares> = {
  name: 'withGradient',
  isAlias: true,
  operands: ({ inputs: [value] }) => [value!],
  gradient: ({ attributes: shares, dy }) => [undefined, ...shares(dy)],
};

/** `value` must be behind a `stopGradient`. `shares` gives a gradient for each of `inputs`. */
export function withGradientNode(value: Tensor, inputs: readonly Tensor[], shares: Shares): Node {
  return nodeOf(WITH_GRADIENT, [value, ...inputs], shares);
}
