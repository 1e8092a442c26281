/** An optimizer gives the next value of each parameter, and of each variable that it keeps for itself. */
import { f32 } from '@lanewise/core';
import { checkOptions, invalid } from '@lanewise/runtime/internal';
import { constant, variable, Variable } from './create.js';
import { grad } from './grad.js';
import { describeTensor } from './operation.js';
import { checkRange } from './ranges.js';
import { Tensor, type Operand } from './tensor.js';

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
  if (learningRate instanceof Tensor) {
    if (learningRate.size === 1 && learningRate.type === f32) return learningRate.reshape([]);
    throw invalid(`${caller}() needs a learningRate of one f32, but got ${describeTensor(learningRate)}.`);
  }
  checkRange(caller, 'from 0', { learningRate });
  return constant(f32, [], learningRate);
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
    if (!(parameter instanceof Variable))
      throw invalid(`${caller}() can change only variables, and parameter ${i} is not one.`);
    return [parameter, weightDecay > 0 ? slope.add(parameter.mul(weightDecay)) : slope];
  });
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
  for (const [parameter, slope] of slopesOf('sgd', loss, parameters, weightDecay)) {
    let step = slope;
    if (momentum > 0) {
      const velocity = variable(f32, parameter.shape, 0);
      updates.set(velocity, (step = velocity.mul(momentum).add(slope)));
    }
    updates.set(parameter, parameter.sub(step.mul(rate)));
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
  const average = (values: Tensor, beta: number): Tensor => {
    const old = variable(f32, values.shape, 0);
    const next = old.add(values.sub(old).mul(1 - beta));
    updates.set(old, next);
    return next;
  };
  // The average of ones is the bias of every other, and keeps more digits than 1 − βᵗ would.
  const one = constant(f32, [], 1);
  const rate = rateOf('adam', learningRate).div(average(one, beta1));
  const secondBias = average(one, beta2);
  for (const [parameter, slope] of slopesOf('adam', loss, parameters, weightDecay)) {
    const [first, second] = [average(slope, beta1), average(slope.square(), beta2)];
    updates.set(parameter, parameter.sub(first.mul(rate).div(second.div(secondBias).sqrt().add(eps))));
  }
  return updates;
}
