import { sizeOf } from '../tensor/shapes.js';
import type { Tensor } from '../tensor/tensor.js';

/** The mean and the spread of each channel on axis 1, in a shape that broadcasts over the batch. */
export class BatchStatistics {
  readonly mean: Tensor;
  readonly #x: Tensor;
  readonly #axes: readonly number[];
  readonly #count: number;
  readonly #deviation: Tensor;
  /** 1 / √(variance + eps). */
  readonly #inverse: Tensor;
  /** The batch less its mean, times that. */
  readonly #unit: Tensor;

  constructor(x: Tensor, eps: number) {
    const axes = (this.#axes = [...x.shape.keys()].filter((axis) => axis !== 1));
    const count = (this.#count = sizeOf(x.shape.with(1, 1)));
    this.#x = x;
    // Scaled by a power of two, the squares are in range and nothing is rounded.
    const zoom = x.abs().mean(axes, true).zoom();
    // A mean is rounded by more than a small spread around it, so a second pass finds its error.
    const rough = x.mean(axes, true).mul(zoom);
    // Each use gets nodes of its own, which then fuse into it and need no buffer.
    const offCentre = (): Tensor => x.mul(zoom).sub(rough);
    const error = offCentre().mean(axes, true);
    const centred = (): Tensor => offCentre().sub(error);
    this.#deviation = centred().square().mean(axes, true).sqrt().div(zoom);
    const root = this.#deviation.hypot(Math.sqrt(eps));

    this.mean = rough
      .add(error)
      .div(zoom)
      .withGradient([x], (dy) => [dy.div(count).broadcastTo(x.shape)]);
    this.#inverse = root
      .pow(-1)
      .withGradient([x], (dy) => [
        dy.times(this.#inverse).times(this.#inverse).div(-count).times(this.#unit),
      ]);
    this.#unit = centred()
      .times(root.mul(zoom).pow(-1))
      .withGradient([x], (dy) => [this.#backward(dy, undefined).x]);
  }

  /** `factor` times the variance, which may be in range where the variance is not. */
  variance(factor: number): Tensor {
    const [x, deviation] = [this.#x, this.#deviation];
    return deviation
      .times(deviation.times(factor))
      .withGradient([x], (dy) => [dy.times((2 * factor) / this.#count).times(x.sub(this.mean))]);
  }

  normalised(weight: Tensor | undefined, bias: Tensor | undefined): Tensor {
    const scaled = weight ? this.#unit.mul(weight) : this.#unit;
    const inputs = [this.#x, ...(weight ? [weight] : []), ...(bias ? [bias] : [])];
    return (bias ? scaled.add(bias) : scaled).withGradient(inputs, (dy) => {
      const shares = this.#backward(dy, weight);
      return [
        shares.x,
        ...(weight ? [shares.weight.reshape(weight.shape)] : []),
        ...(bias ? [shares.bias.reshape(bias.shape)] : []),
      ];
    });
  }

  /** Two sums serve all three gradients. */
  #backward(dy: Tensor, factor: Tensor | undefined): Record<'x' | 'weight' | 'bias', Tensor> {
    const [bias, weight] = [dy.sum(this.#axes, true), dy.times(this.#unit).sum(this.#axes, true)];
    const rest = dy.sub(bias.div(this.#count)).sub(this.#unit.times(weight.div(this.#count)));
    return { x: rest.times(factor ? this.#inverse.times(factor) : this.#inverse), weight, bias };
  }
}
