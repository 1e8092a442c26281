import { constant, f32, i32, normal, variable, type Tensor, type Variable } from 'lanewise';

const FILTERS = [16, 32];
const HIDDEN = 128;

/** Two blocks of convolution, batch normalisation, ReLU and pooling, and then two dense layers. */
export class Network {
  /** What is trained, each with the graph of its first value. */
  readonly parameters = new Map<Variable, Tensor>();
  readonly #blocks;
  readonly #dense;

  constructor(height: number, width: number, classes: number, seed: number) {
    const parameter = (first: Tensor): Variable => {
      const made = variable(f32, first.shape);
      this.parameters.set(made, first);
      return made;
    };
    const weights = (shape: number[], fanIn: number, gain: number): Variable =>
      parameter(normal(shape, { seed: 100 * seed + this.parameters.size }).mul(Math.sqrt(gain / fanIn)));
    this.#blocks = FILTERS.map((filters, i) => {
      const channels = FILTERS[i - 1] ?? 1;
      return {
        filters: weights([filters, channels, 3, 3], 9 * channels, 2),
        weight: parameter(constant(f32, [filters], 1)),
        bias: parameter(constant(f32, [filters], 0)),
        runningMean: variable(f32, [filters], 0),
        runningVar: variable(f32, [filters], 1),
      };
    });
    const features = FILTERS.at(-1)! * (height >> FILTERS.length) * (width >> FILTERS.length);
    this.#dense = (
      [
        [features, HIDDEN],
        [HIDDEN, classes],
      ] as const
    ).map(([from, to]) => ({
      weights: weights([from, to], from, 1),
      bias: parameter(constant(f32, [to], 0)),
    }));
  }

  /** With `updates` it is in training, and adds the next running values there. */
  scores(images: Tensor, updates?: Map<Variable, Tensor>): Tensor {
    let x = images;
    for (const { filters, ...norm } of this.#blocks) {
      x = x.conv2d(filters, { padding: 1 });
      if (updates) {
        const next = x.batchNormTraining(norm);
        updates.set(norm.runningMean, next.runningMean).set(norm.runningVar, next.runningVar);
        x = next.output;
      } else x = x.batchNorm(norm);
      x = x.relu().maxPool2d(2);
    }
    x = x.reshape([x.shape[0]!, -1]);
    return this.#dense.reduce(
      (y, { weights, bias }, layer) => (layer > 0 ? y.relu() : y).matmul(weights).add(bias),
      x,
    );
  }
}

export function crossEntropy(scores: Tensor, labels: Tensor): Tensor {
  const [count, classes] = scores.shape as [number, number];
  const isRight = labels.reshape([count, 1]).eq(constant(i32, [classes], [...Array(classes).keys()]));
  return scores.logSoftmax().where(isRight, 0).sum().div(-count);
}
