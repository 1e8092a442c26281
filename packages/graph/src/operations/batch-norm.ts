/** Batch normalisation over axis 1, made of other operations. */
import { checkOptions, checkRange, invalid, mustBe } from '@lanewise/runtime/checks';
import { checkFloats } from '../tensor/operation.js';
import { shapeText, sizeOf } from '../tensor/shapes.js';
import type {
  BatchNormOptions,
  BatchNormResult,
  BatchNormTrainingOptions,
  Scaling,
  Tensor,
} from '../tensor/tensor.js';
import { BatchStatistics } from './batch-statistics.js';

const OPTIONS = ['weight', 'bias', 'eps', 'runningMean', 'runningVar'];

/** Gives `values` a shape that broadcasts over the channels of `x`. */
export function perChannel(caller: string, name: string, x: Tensor, values: Tensor): Tensor {
  const channels = x.shape[1]!;
  if (values?.type?.name === 'f32' && values.shape?.length === 1 && values.size === channels)
    return values.reshape(x.shape.slice(1).map((length, axis) => (axis === 0 ? length : 1)));
  throw mustBe(`${caller}(): ${name}`, `f32 [${channels}] for ${shapeText(x.shape)}`, values);
}

function checkInput(caller: string, x: Tensor): void {
  checkFloats(caller, x);
  if (x.shape.length < 2)
    throw invalid(`${caller}() needs [batch, channels, ...], but got ${shapeText(x.shape)}.`);
}

/** Gives the weight and the bias in a shape that broadcasts. */
function checkedScaling(
  caller: string,
  x: Tensor,
  { weight, bias, eps = 1e-5 }: Scaling,
): Scaling & { eps: number } {
  checkRange(caller, 'from 0', { eps });
  return {
    weight: weight && perChannel(caller, 'weight', x, weight),
    bias: bias && perChannel(caller, 'bias', x, bias),
    eps,
  };
}

export function batchNorm(x: Tensor, options: BatchNormOptions): Tensor {
  const caller = 'batchNorm';
  checkOptions(`${caller}()`, options, OPTIONS);
  checkInput(caller, x);
  const centred = x.sub(perChannel(caller, 'runningMean', x, options.runningMean));
  const variance = perChannel(caller, 'runningVar', x, options.runningVar);
  const { weight, bias, eps } = checkedScaling(caller, x, options);
  const inverse = variance.add(eps).pow(-0.5);
  const scaled = centred.mul(weight ? inverse.mul(weight) : inverse);
  return bias ? scaled.add(bias) : scaled;
}

export function batchNormTraining(x: Tensor, options: BatchNormTrainingOptions): BatchNormResult {
  const caller = 'batchNormTraining';
  checkOptions(`${caller}()`, options, [...OPTIONS, 'momentum']);
  checkInput(caller, x);
  const { momentum = 0.1 } = options;
  checkRange(caller, 'from 0 to 1', { momentum });
  const count = sizeOf(x.shape.with(1, 1));
  if (count < 2)
    throw invalid(`${caller}() needs more than one value in each channel, but got ${shapeText(x.shape)}.`);
  const { weight, bias, eps } = checkedScaling(caller, x, options);
  const batch = new BatchStatistics(x, eps);
  // A weighted sum of the two neither cancels nor overflows, as their difference could.
  const blend = (name: 'runningMean' | 'runningVar', own: (share: number) => Tensor): Tensor => {
    const old = options[name] && perChannel(caller, name, x, options[name]);
    const next = old ? old.times(1 - momentum).add(own(momentum)) : own(1);
    return next.reshape([x.shape[1]!]);
  };
  return {
    output: batch.normalised(weight, bias),
    runningMean: blend('runningMean', (share) => batch.mean.times(share)),
    runningVar: blend('runningVar', (share) => batch.variance((share * count) / (count - 1))),
  };
}
