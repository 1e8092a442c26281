/** The loss of the training step's network, in float64. */

export const [SIDE, CLASSES, HIDDEN] = [28, 10, 128];

export const SHAPES = {
  filters1: [16, 1, 3, 3],
  weight1: [16],
  bias1: [16],
  filters2: [32, 16, 3, 3],
  weight2: [32],
  bias2: [32],
  dense1: [32 * 7 * 7, HIDDEN],
  shift1: [HIDDEN],
  dense2: [HIDDEN, CLASSES],
  shift2: [CLASSES],
} as const;

export type Parameters<Value> = Record<keyof typeof SHAPES, Value>;
type Values = ArrayLike<number>;

function convolved(x: Values, images: number, side: number, filters: Values, count: number): Float64Array {
  const channels = filters.length / count / 9;
  return new Float64Array(images * count * side * side).map((_, at) => {
    const [column, row, plane] = [at % side, Math.floor(at / side) % side, Math.floor(at / side / side)];
    const [filter, image] = [plane % count, Math.floor(plane / count)];
    let sum = 0;
    for (let channel = 0; channel < channels; channel++) {
      for (let y = Math.max(row - 1, 0); y <= Math.min(row + 1, side - 1); y++) {
        for (let u = Math.max(column - 1, 0); u <= Math.min(column + 1, side - 1); u++)
          sum +=
            x[((image * channels + channel) * side + y) * side + u]! *
            filters[(filter * channels + channel) * 9 + 3 * (y - row + 1) + u - column + 1]!;
      }
    }
    return sum;
  });
}

function block(
  x: Values,
  images: number,
  side: number,
  filters: Values,
  weight: Values,
  bias: Values,
): Float64Array {
  const y = convolved(x, images, side, filters, weight.length);
  const channelOf = (at: number): number => Math.floor(at / side / side) % weight.length;
  const [mean, variance] = [new Float64Array(weight.length), new Float64Array(weight.length)];
  const share = weight.length / y.length;
  y.forEach((value, at) => (mean[channelOf(at)]! += share * value));
  y.forEach((value, at) => (variance[channelOf(at)]! += share * (value - mean[channelOf(at)]!) ** 2));
  const normalised = (at: number, c = channelOf(at)): number =>
    ((y[at]! - mean[c]!) / Math.sqrt(variance[c]! + 1e-5)) * weight[c]! + bias[c]!;
  return new Float64Array(y.length / 4).map((_, i) => {
    const corner = 2 * side * Math.floor(i / (side / 2)) + 2 * (i % (side / 2));
    return Math.max(
      0,
      normalised(corner),
      normalised(corner + 1),
      normalised(corner + side),
      normalised(corner + side + 1),
    );
  });
}

function dense(x: Values, weights: Values, shift: Values): Float64Array {
  const [width, depth] = [shift.length, weights.length / shift.length];
  return new Float64Array((x.length / depth) * width).map((_, at) => {
    let sum = shift[at % width]!;
    for (let k = 0; k < depth; k++)
      sum += x[Math.floor(at / width) * depth + k]! * weights[k * width + (at % width)]!;
    return sum;
  });
}

export function plainLoss(images: Values, labels: Values, p: Parameters<Values>): number {
  const first = block(images, labels.length, SIDE, p.filters1, p.weight1, p.bias1);
  const second = block(first, labels.length, SIDE / 2, p.filters2, p.weight2, p.bias2);
  const scores = dense(
    dense(second, p.dense1, p.shift1).map((value) => Math.max(value, 0)),
    p.dense2,
    p.shift2,
  );
  let loss = 0;
  for (let image = 0; image < labels.length; image++) {
    const own = scores.subarray(image * CLASSES, (image + 1) * CLASSES);
    loss += Math.log(own.reduce((sum, score) => sum + Math.exp(score), 0)) - own[labels[image]!]!;
  }
  return loss / labels.length;
}
