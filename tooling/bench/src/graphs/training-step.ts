import {
  adam,
  compile,
  constant,
  f32,
  i32,
  variable,
  type DeviceBuffer,
  type Tensor,
  type Variable,
} from 'lanewise';
import { near } from '../checks.js';
import { uniform } from '../inputs.js';
import type { Routine } from '../routines/routine.js';
import type { Size } from '../workload.js';
import { CLASSES, plainLoss, SHAPES, SIDE, type Parameters } from './plain-loss.js';

const BATCHES: Readonly<Record<Size, number>> = { small: 2, medium: 4, full: 64, large: 64 };
const NUDGE = 1e-7;

function eachParameter<Value>(
  make: (shape: readonly number[], name: string, index: number) => Value,
): Parameters<Value> {
  return Object.fromEntries(
    Object.entries(SHAPES).map(([name, shape], i) => [name, make(shape, name, i)]),
  ) as Parameters<Value>;
}

/** The forward pass, the backward pass and Adam, for the network of the example. It gives the loss and one gradient. */
export function trainingStep(size: Size): Routine {
  const batch = BATCHES[size];
  const [images, labels] = [variable(f32, [batch, 1, SIDE, SIDE]), variable(i32, [batch])];
  const p = eachParameter((shape) => variable(f32, shape));
  const block = (x: Tensor, filters: Tensor, weight: Tensor, bias: Tensor): Tensor =>
    x.conv2d(filters, { padding: 1 }).batchNormTraining({ weight, bias }).output.relu().maxPool2d(2);
  const features = block(
    block(images, p.filters1, p.weight1, p.bias1),
    p.filters2,
    p.weight2,
    p.bias2,
  ).reshape([batch, -1]);
  const scores = features.matmul(p.dense1).add(p.shift1).relu().matmul(p.dense2).add(p.shift2);
  const isRight = labels.reshape([batch, 1]).eq(constant(i32, [CLASSES], [...Array(CLASSES).keys()]));
  const loss = scores.logSoftmax().where(isRight, 0).sum().div(-batch);
  const updates = adam(loss, Object.values(p));
  const names = new Map<Variable, string>(Object.entries(p).map(([name, key]) => [key, name]));
  const moments = [...updates.keys()].filter((key) => !names.has(key));
  moments.forEach((key, i) => names.set(key, `moment${i}`));
  // After the first step, Adam's first moment is a tenth of the gradient.
  const slope = updates.get(moments[2]!)!.mul(10);

  return {
    kernel: { name: 'training-step' },
    title: 'training step',
    compile: (device) => compile(device, [loss, slope, ...updates.values()]),
    enqueue(queue, buffer, plan) {
      const state = Array.from(updates.keys(), (key): [Variable, DeviceBuffer] => [
        key,
        buffer(names.get(key)!),
      ]);
      const outputs = [buffer('loss'), buffer('slope'), ...state.map(([, held]) => held)];
      plan!.enqueue(queue, [...state, [images, buffer('images')], [labels, buffer('labels')]], outputs);
    },
    problem() {
      const data = {
        images: uniform(99, images.size, 0, 1),
        labels: Int32Array.from({ length: batch }, (_, i) => i % CLASSES),
      };
      const first = eachParameter((shape, name, i) => {
        const length = shape.reduce((product, axis) => product * axis);
        return name.startsWith('weight')
          ? uniform(i + 1, length, 0.5, 1.5)
          : uniform(i + 1, length, -0.05, 0.05);
      });
      const lossAt = (index: number, step: number): number =>
        plainLoss(data.images, data.labels, {
          ...first,
          filters1: Float64Array.from(first.filters1).with(index, first.filters1[index]! + step),
        });
      const start = lossAt(0, 0);
      const state = Object.fromEntries(moments.map((key) => [names.get(key)!, key.data!]));
      return {
        args: { ...data, ...first, ...state, loss: new Float32Array(1), slope: new Float32Array(slope.size) },
        expected: {
          loss: near(1, () => start, 1e-4),
          slope: near(slope.size, (i) => (lossAt(i, NUDGE) - start) / NUDGE, 3e-3, 0, 4),
        },
      };
    },
  };
}
