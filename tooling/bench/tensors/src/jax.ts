/** The workloads in jax-js, jitted. Its arrays are counted: each use but the last takes `.ref`. */
import './web-workers.js';
import { blockUntilReady, defaultDevice, init, jit, numpy as np } from '@jax-js/jax';
import manifest from '../package.json' with { type: 'json' };
import { serve, type Data, type Program } from './serve.js';

type Tensor = np.Array;

const threads = Number(process.argv[2]);
await init('wasm');
defaultDevice('wasm');

const kept: { dispose(): void }[] = [];

function keep<Kept extends { dispose(): void }>(value: Kept): Kept {
  kept.push(value);
  return value;
}

function resident(data: Data, ...shape: number[]): Tensor {
  return keep(np.array(data, shape.length > 0 ? { shape } : {}));
}

function jitted<Inputs extends Tensor[]>(
  inputs: [...Inputs],
  body: (...inputs: Inputs) => Record<string, Tensor>,
): () => Record<string, Tensor> {
  const compiled = keep(jit(body as (...inputs: Tensor[]) => Record<string, Tensor>));
  return () => compiled(...inputs.map((input) => input.ref));
}

function normal(d: Tensor): Tensor {
  const k = np.reciprocal(np.abs(d.ref).mul(0.2316419).add(1));
  let series = k.ref.mul(1.330274429);
  for (const term of [-1.821255978, 1.781477937, -0.356563782]) series = series.add(term).mul(k.ref);
  const bell = np.exp(np.square(d.ref).mul(-0.5)).mul(0.3989422804);
  const tail = series.add(0.31938153).mul(k).mul(bell);
  return np.where(d.greater(0), np.subtract(1, tail.ref), tail);
}

/** Repeats the two outermost slices of an axis, as `pad` has only zeros. */
function extend(image: Tensor, axis: 0 | 1): Tensor {
  const edge = (at: number): Tensor =>
    axis === 0 ? image.ref.slice([at, at + 1]) : image.ref.slice([], [at, at + 1]);
  const last = image.shape[axis]! - 1;
  return np.concatenate([edge(0), edge(0), image.ref, edge(last), edge(last)], axis);
}

const programs: Record<string, Program<Tensor>> = {
  saxpy: ({ number, data }) =>
    jitted([resident(data('x')), resident(data('y'))], (x, y) => ({ y: x.mul(number('a')).add(y) })),

  /** There is no loop that data can end, so every point takes every step, a few in each fused call. */
  mandelbrot({ number }) {
    const [width, height, limit] = [number('width'), number('height'), number('limit')];
    const cx = resident(new Float32Array(width * height).map((_, i) => (3 * (i % width)) / width - 2));
    const cy = resident(
      new Float32Array(width * height).map((_, i) => (3 * Math.floor(i / width)) / height - 1.5),
    );
    const FUSED = 8;
    const advance = keep(
      jit((x: Tensor, y: Tensor, steps: Tensor, cx: Tensor, cy: Tensor): [Tensor, Tensor, Tensor] => {
        for (let i = 0; i < FUSED; i++) {
          const [xx, yy] = [np.square(x.ref), np.square(y.ref)];
          // A point that has left goes on to infinity and NaN, and never counts again.
          steps = steps.add(xx.ref.add(yy.ref).less(4.0000005).astype(np.float32));
          [x, y] = [xx.sub(yy).add(cx.ref), x.mul(y).mul(2).add(cy.ref)];
        }
        return [x, y, steps];
      }),
    );
    return async () => {
      const zeros = (): Tensor => np.zeros([width * height]);
      let [x, y, steps] = [zeros(), zeros(), zeros()];
      // Work that is only queued keeps its temporaries, which would fill the memory.
      for (let i = 0; i < limit; i += FUSED)
        [x, y, steps] = await blockUntilReady(advance(x, y, steps, cx.ref, cy.ref));
      x.dispose();
      y.dispose();
      return { steps: steps.astype(np.int32) };
    };
  },

  'black-scholes'({ number, data }) {
    const [rate, volatility] = [number('rate'), number('volatility')];
    return jitted([resident(data('spot')), resident(data('strike')), resident(data('years'))], (s, x, t) => {
      const spread = np.sqrt(t.ref).mul(volatility);
      const d1 = np
        .log(s.ref.div(x.ref))
        .add(t.ref.mul(rate + 0.5 * volatility ** 2))
        .div(spread.ref);
      const discounted = x.mul(np.exp(t.mul(-rate)));
      const call = s.ref.mul(normal(d1.ref)).sub(discounted.ref.mul(normal(d1.sub(spread))));
      return { call: call.ref, put: call.sub(s).add(discounted) };
    });
  },

  'n-body': ({ number, data }) =>
    jitted(
      [resident(data('x')), resident(data('y')), resident(data('z')), resident(data('mass'))],
      (x, y, z, mass) => {
        const gap = (at: Tensor): Tensor => at.ref.reshape([1, -1]).sub(at.reshape([-1, 1]));
        const [dx, dy, dz] = [gap(x), gap(y), gap(z)];
        const square = np
          .square(dx.ref)
          .add(np.square(dy.ref))
          .add(np.square(dz.ref))
          .add(number('softening'));
        const pull = mass.reshape([1, -1]).div(np.sqrt(square.ref).mul(square));
        return { ax: dx.mul(pull.ref).sum(1), ay: dy.mul(pull.ref).sum(1), az: dz.mul(pull).sum(1) };
      },
    ),

  blur({ number, data }) {
    const [width, height] = [number('width'), number('height')];
    return jitted([resident(data('image'), height, width), resident(data('weights'))], (image, weights) => {
      const padded = extend(extend(image, 0), 1);
      const taps = Array.from({ length: 25 }, (_, tap) => {
        const [top, left] = [Math.floor(tap / 5), tap % 5];
        return padded.ref.slice([top, top + height], [left, left + width]).mul(weights.ref.slice(tap));
      });
      return { blurred: taps.reduce((sum, tap) => sum.add(tap)) };
    });
  },

  'matmul-16x16'({ number, data }) {
    const n = number('n');
    return jitted([resident(data('a'), n, n), resident(data('b'), n, n)], (a, b) => ({
      product: np.matmul(a, b),
    }));
  },

  matmul: ({ number, data }) =>
    jitted(
      [resident(data('a'), number('m'), number('k')), resident(data('b'), number('k'), number('n'))],
      (a, b) => ({ product: np.matmul(a, b) }),
    ),

  reduction: ({ data }) =>
    jitted([resident(data('x'))], (x) => ({
      sums: x.reshape([-1, 256]).sum(1),
    })),
};

await serve<Tensor>({
  description: `jax-js ${manifest.dependencies['@jax-js/jax']}, wasm, jitted, ${threads} threads`,
  programs,
  complete: async (step) => blockUntilReady(await step()),
  read: (tensor) => tensor.ref.data(),
  free: (tensor) => tensor.dispose(),
  clear: () => kept.splice(0).forEach((value) => value.dispose()),
});
