/** The training step in TensorFlow.js, in its own layout, with the channels last. */
import * as tf from '@tensorflow/tfjs-core';
// It registers the gradients, which the core's own build for Node leaves out.
import '@tensorflow/tfjs-layers';
import type { Program } from './serve.js';

/** The wasm backend has no gradient for a convolution's filters. That is a convolution too, over the batch. */
const convolve = tf.customGrad((...args) => {
  const [x, filters, save] = args as [tf.Tensor4D, tf.Tensor4D, tf.GradSaveFunc];
  save([x, filters]);
  return {
    value: tf.conv2d(x, filters, 1, 'same'),
    gradFunc: (dy: tf.Tensor4D, saved: tf.Tensor[]) => {
      const [input, weights] = saved as [tf.Tensor4D, tf.Tensor4D];
      const overBatch = tf.conv2d(tf.transpose(input, [3, 1, 2, 0]), tf.transpose(dy, [1, 2, 0, 3]), 1, 1);
      // The images need no gradient.
      const dx =
        input.shape[3] === 1
          ? tf.zerosLike(input)
          : tf.conv2d(dy, tf.transpose(tf.reverse(weights, [0, 1]), [0, 1, 3, 2]), 1, 'same');
      return [dx, tf.transpose(overBatch, [1, 2, 0, 3])];
    },
  };
});

function block(x: tf.Tensor, filters: tf.Tensor, weight: tf.Tensor, bias: tf.Tensor): tf.Tensor {
  const y = convolve(x, filters);
  const { mean, variance } = tf.moments(y, [0, 1, 2]);
  return tf.maxPool(
    tf.relu(tf.batchNorm(y, mean, variance, bias, weight, 1e-5)) as tf.Tensor4D,
    2,
    2,
    'valid',
  );
}

export const trainingStep: Program<tf.Tensor> = ({ data }) => {
  const batch = data('labels').length;
  const images = tf.tensor(data('images'), [batch, 28, 28, 1]);
  const labels = tf.cast(tf.oneHot(tf.tensor1d(data('labels'), 'int32'), 10), 'float32');
  const plain = (name: string, shape?: number[]): tf.Variable => tf.variable(tf.tensor(data(name), shape));
  const moved = (name: string, shape: number[], axes: number[]): tf.Tensor =>
    tf.transpose(tf.tensor(data(name), shape), axes);
  const p = {
    filters1: tf.variable(moved('filters1', [16, 1, 3, 3], [2, 3, 1, 0])),
    filters2: tf.variable(moved('filters2', [32, 16, 3, 3], [2, 3, 1, 0])),
    dense1: tf.variable(tf.reshape(moved('dense1', [32, 49, 128], [1, 0, 2]), [-1, 128])),
    dense2: plain('dense2', [128, 10]),
    weight1: plain('weight1'),
    weight2: plain('weight2'),
    bias1: plain('bias1'),
    bias2: plain('bias2'),
    shift1: plain('shift1'),
    shift2: plain('shift2'),
  };
  const optimizer = tf.train.adam(0.001, 0.9, 0.999, 1e-8);
  const loss = (): tf.Scalar => {
    const features = block(block(images, p.filters1, p.weight1, p.bias1), p.filters2, p.weight2, p.bias2);
    const hidden = tf.relu(tf.add(tf.matMul(tf.reshape(features, [batch, -1]), p.dense1), p.shift1));
    return tf.losses.softmaxCrossEntropy(labels, tf.add(tf.matMul(hidden, p.dense2), p.shift2));
  };
  return () => {
    const { value, grads } = tf.variableGrads(loss, Object.values(p));
    optimizer.applyGradients(grads);
    return { loss: value, slope: tf.transpose(grads[p.filters1.name]!, [3, 2, 0, 1]) };
  };
};
