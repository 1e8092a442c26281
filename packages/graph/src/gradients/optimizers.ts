/** An optimizer gives the next value of each parameter, and of each variable that it keeps for itself. */
import { f32 } from '@lanewise/core';
import { checkOptions, checkRange, invalid } from '@lanewise/runtime/checks';
import { constant, variable, VariableHandle, type Variable } from '../tensor/create.js';
import { TensorHandle } from '../tensor/handle.js';
import { describeTensor } from '../tensor/operation.js';
import type { Shape } from '../tensor/shapes.js';
import type { Operand, Tensor } from '../tensor/tensor.js';
import { grad } from './grad.js';

export interface SgdOptions {
  /** A tensor of one element lets it change between runs. */
  readonly learningRate: Operand;
  readonly momentum?: number | undefined;
  /** Adds this much of each parameter to its gradient. */
  readonly weightDecay?: number | undefined;
}

export interface AdamOptions {
  /** The default is 0.001. A tensor of one element lets it change between runs. */
  readonly learningRate?: Operand | undefined;
  /** The defaults are 0.9, 0.999 and 1e-8. */
  readonly beta1?: number | undefined;
  readonly beta2?: number | undefined;
  readonly eps?: number | undefined;
  /** Adds this much of each parameter to its gradient. */
  readonly weightDecay?: number | undefined;
}

function rateOf(caller: string, learningRate: Operand): Tensor {
  if (learningRate instanceof TensorHandle) {
    if (learningRate.size === 1 && learningRate.type === f32) return learningRate.reshape([]);
    throw invalid(`${caller}() needs a learningRate of one f32, but got ${describeTensor(learningRate)}.`);
  }
  checkRange(caller, 'from 0', { learningRate });
  return constant(f32, [], learningRate as number);
}

function slopesOf(
  caller: string,
  loss: Tensor,
  parameters: readonly Variable[],
  weightDecay: number,
): [Variable, Tensor][] {
  checkRange(caller, 'from 0', { weightDecay });
  return grad(loss, parameters).map((slope, i) => {
    const parameter = parameters[i];
    if (!(parameter instanceof VariableHandle))
      throw invalid(`${caller}() can change only variables, and parameter ${i} is not one.`);
    return [parameter, weightDecay > 0 ? slope.add(parameter.mul(weightDecay)) : slope];
  });
}

/** Adds a variable that starts at 0 to the updates, and gives its next value. */
function remembered(updates: Map<Variable, Tensor>, shape: Shape, step: (old: Tensor) => Tensor): Tensor {
  const old = variable(f32, shape, 0);
  const next = step(old);
  updates.set(old, next);
  return next;
}

/** A moving average. As a weighted sum it neither cancels nor overflows, as the difference from the last one could. */
function average(updates: Map<Variable, Tensor>, values: Tensor, beta: number): Tensor {
  return remembered(updates, values.shape, (old) => old.mul(beta).add(values.mul(1 - beta)));
}

/** The root of a moving average of squares, which is in range whenever the values are. */
function rootMeanSquare(updates: Map<Variable, Tensor>, values: Tensor, beta: number): Tensor {
  return remembered(updates, values.shape, (old) =>
    old.mul(Math.sqrt(beta)).hypot(values.mul(Math.sqrt(1 - beta))),
  );
}

/** PyTorch's `SGD`. */
export function sgd(
  loss: Tensor,
  parameters: readonly Variable[],
  options: SgdOptions,
): Map<Variable, Tensor> {
  checkOptions('sgd()', options, ['learningRate', 'momentum', 'weightDecay']);
  const { momentum = 0, weightDecay = 0 } = options;
  checkRange('sgd', 'from 0 to below 1', { momentum });
  const rate = rateOf('sgd', options.learningRate);
  const updates = new Map<Variable, Tensor>();
  // PyTorch's velocity is the average of the gradients over 1 − momentum, which can overflow where they do not.
  const gain = momentum > 0 ? rate.div(1 - momentum) : rate;
  for (const [parameter, slope] of slopesOf('sgd', loss, parameters, weightDecay)) {
    const step = momentum > 0 ? average(updates, slope, momentum) : slope;
    updates.set(parameter, parameter.sub(step.mul(gain)));
  }
  return updates;
}

/** PyTorch's `Adam`. */
export function adam(
  loss: Tensor,
  parameters: readonly Variable[],
  options: AdamOptions = {},
): Map<Variable, Tensor> {
  checkOptions('adam()', options, ['learningRate', 'beta1', 'beta2', 'eps', 'weightDecay']);
  const { learningRate = 0.001, beta1 = 0.9, beta2 = 0.999, eps = 1e-8, weightDecay = 0 } = options;
  checkRange('adam', 'from 0 to below 1', { beta1, beta2, eps });
  const updates = new Map<Variable, Tensor>();
  // The average of ones is the bias of every other, and keeps more digits than 1 − βᵗ would.
  const one = constant(f32, [], 1);
  const [firstBias, rootBias] = [average(updates, one, beta1), rootMeanSquare(updates, one, beta2)];
  const [rate, floor] = [rateOf('adam', learningRate).mul(rootBias).div(firstBias), rootBias.mul(eps)];
  for (const [parameter, slope] of slopesOf('adam', loss, parameters, weightDecay)) {
    const [first, root] = [average(updates, slope, beta1), rootMeanSquare(updates, slope, beta2)];
    // With no eps, gradients of 0 would give 0 / 0.
    const step = first.div(eps > 0 ? root.add(floor) : root.where(root.fixed(), 1));
    updates.set(parameter, parameter.sub(step.mul(rate)));
  }
  return updates;
}
