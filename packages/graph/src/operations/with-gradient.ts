/** Gives a value a gradient in closed form, where that of its steps would overflow, cancel or cost more. */
import type { Node, Operation } from '../operation.js';
import type { Tensor } from '../tensor.js';

export type Shares = (dy: Tensor) => readonly Tensor[];

const WITH_GRADIENT: Operation<Shares> = {
  name: 'withGradient',
  isAlias: true,
  operands: ({ inputs: [value] }) => [value!],
  gradient: ({ attributes: shares, dy }) => [undefined, ...shares(dy)],
};

/** `value` must be behind a `stopGradient`. `shares` gives a gradient for each of `inputs`. */
export function withGradientNode(value: Tensor, inputs: readonly Tensor[], shares: Shares): Node {
  const { type, shape } = value;
  return { operation: WITH_GRADIENT, inputs: [value, ...inputs], attributes: shares, type, shape };
}
