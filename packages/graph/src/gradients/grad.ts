import { f32, LanewiseError } from '@lanewise/core';
import { demand, invalid, mustBe } from '@lanewise/runtime/checks';
import { STOP_GRADIENT } from '../operations/views.js';
import { constant } from '../tensor/create.js';
import { checkedList, checkTensor, make, TensorHandle } from '../tensor/handle.js';
import { checkFloats, describeTensor, nodeOf, type Operation } from '../tensor/operation.js';
import { sameShape } from '../tensor/shapes.js';
import { sorted } from '../tensor/sort.js';
import type { Tensor } from '../tensor/tensor.js';

/**
 * Its first input, with the loss and the target behind a `stopGradient` as the others. Their variables so stay in the
 * graph, and are valid inputs even where the gradient needs none of them.
 */
const GRADIENT: Operation = {
  name: 'grad',
  isAlias: true,
  operands: ({ inputs: [value] }) => [value!],
  gradient: ({ dy }) => [dy],
};

function noGradient({ operation }: Tensor, detail: string): LanewiseError {
  return new LanewiseError(
    'unsupported',
    `${operation.name}() has no gradient${detail}. To take its result for a constant, wrap it in stopGradient().`,
  );
}

/** The gradients of a node's inputs. Those in `wanted` are sure to be there, with the right shapes. */
function backwardThrough(
  output: Tensor,
  dy: Tensor,
  wanted: ReadonlySet<Tensor>,
): readonly (Tensor | undefined)[] {
  const { operation, inputs, attributes } = output;
  if (!operation.gradient) throw noGradient(output, '');
  const found: unknown = operation.gradient({ inputs, attributes, output, dy, make });
  demand(
    Array.isArray(found),
    `The gradient of ${operation.name}()`,
    'an array with a tensor for each input',
    found,
  );
  return inputs.map((input, i) => {
    const share: unknown = found[i];
    if (!wanted.has(input)) return undefined;
    if (share === undefined) throw noGradient(output, ` for its input ${i}`);
    if (share instanceof TensorHandle && share.type === f32 && sameShape(share.shape, input.shape))
      return share;
    const role = `The gradient of ${operation.name}() for its input ${i}`;
    throw mustBe(role, describeTensor(input), share);
  });
}

/** For each tensor that reaches the loss past no `stopGradient`, the last node on one such path that has integers. */
function integerNodesAbove(order: readonly Tensor[]): Map<Tensor, Tensor | undefined> {
  const above = new Map<Tensor, Tensor | undefined>([[order.at(-1)!, undefined]]);
  for (const tensor of order.toReversed()) {
    if (!above.has(tensor) || tensor.operation === STOP_GRADIENT) continue;
    const blocker = tensor.type === f32 ? above.get(tensor) : tensor;
    for (const input of tensor.inputs) above.set(input, above.get(input) ?? blocker);
  }
  return above;
}

/**
 * The gradient of one number with respect to each tensor, as more graph. One that the loss does not depend on gets
 * zeros. Integers, such as a mask, count as constants, unless they are all that joins a tensor to the loss.
 */
export function grad(loss: Tensor, tensors: readonly Tensor[]): Tensor[] {
  checkTensor('grad', loss);
  const targets = checkedList('grad', tensors);
  for (const tensor of [loss, ...targets]) checkFloats('grad', tensor);
  if (loss.size !== 1)
    throw invalid(
      `grad() needs a loss of one element, but got ${describeTensor(loss)}. Reduce it with sum() or mean().`,
    );

  const order = sorted([loss]);
  const varies = new Set(targets);
  const passesOn = (tensor: Tensor): boolean =>
    tensor.type === f32 &&
    tensor.operation !== STOP_GRADIENT &&
    tensor.inputs.some((input) => varies.has(input));
  for (const tensor of order) if (passesOn(tensor)) varies.add(tensor);

  const gradients = new Map([[loss, constant(f32, loss.shape, 1)]]);
  for (const tensor of order.toReversed()) {
    const dy = gradients.get(tensor);
    if (!dy || !passesOn(tensor)) continue;
    backwardThrough(tensor, dy, varies).forEach((share, i) => {
      const input = tensor.inputs[i]!;
      if (share) gradients.set(input, gradients.get(input)?.add(share) ?? share);
    });
  }

  let blockers: Map<Tensor, Tensor | undefined> | undefined;
  const gradientOf = (target: Tensor): Tensor => {
    if (gradients.has(target)) return gradients.get(target)!;
    const blocker = (blockers ??= integerNodesAbove(order)).get(target);
    if (blocker)
      throw noGradient(
        blocker,
        `, and the loss depends on ${describeTensor(target)} only through such integers`,
      );
    return constant(f32, target.shape, 0);
  };
  const origin = loss.fixed();
  return targets.map((target) =>
    make(nodeOf(GRADIENT, [gradientOf(target), origin, target.fixed()], undefined, target.shape)),
  );
}
