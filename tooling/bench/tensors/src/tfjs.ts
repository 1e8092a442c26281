/** The workloads in TensorFlow.js on its wasm backend, each with the fastest of the operations that were tried. */
import * as wasm from '@tensorflow/tfjs-backend-wasm';
import * as tf from '@tensorflow/tfjs-core';
import { serve, type Program } from './serve.js';
import { provideEmscriptenWorkers } from './emscripten-workers.js';
import { trainingStep } from './tfjs-training.js';

// The threaded build has a pool of eight workers.
const threads = Math.min(Number(process.argv[2]), 8);
provideEmscriptenWorkers(threads);
tf.enableProdMode();
tf.env().set('WASM_HAS_MULTITHREAD_SUPPORT', true);
wasm.setThreadsCount(threads);
if (!(await tf.setBackend('wasm'))) throw new Error('The wasm backend did not start.');

/** Rows of the all-pairs matrix in one step, so that its temporaries stay in the cache. */
const BODIES_AT_ONCE = 16;

const normal = (d: tf.Tensor): tf.Tensor => tf.add(tf.mul(tf.erf(tf.mul(d, Math.SQRT1_2)), 0.5), 0.5);

const programs: Record<string, Program<tf.Tensor>> = {
  'training-step': trainingStep,

  saxpy({ number, data }) {
    const [x, y] = [tf.tensor(data('x')), tf.tensor(data('y'))];
    return () => ({ y: tf.add(tf.mul(x, number('a')), y) });
  },

  /** There is no loop that data can end, so every point takes every step. */
  mandelbrot({ number }) {
    const [width, height] = [number('width'), number('height')];
    const cx = tf.tensor(new Float32Array(width * height).map((_, i) => (3 * (i % width)) / width - 2));
    const cy = tf.tensor(
      new Float32Array(width * height).map((_, i) => (3 * Math.floor(i / width)) / height - 1.5),
    );
    const advance = (x: tf.Tensor, y: tf.Tensor, steps: tf.Tensor): [tf.Tensor, tf.Tensor, tf.Tensor] => {
      const [xx, yy] = [tf.mul(x, x), tf.mul(y, y)];
      // A point that has left goes on to infinity and NaN, and never counts again.
      const inside = tf.cast(tf.lessEqual(tf.add(xx, yy), 4), 'float32');
      return [tf.add(tf.sub(xx, yy), cx), tf.add(tf.mul(tf.add(x, x), y), cy), tf.add(steps, inside)];
    };
    return () => {
      let state: Parameters<typeof advance> = [tf.zerosLike(cx), tf.zerosLike(cx), tf.zerosLike(cx)];
      for (let i = 0; i < number('limit'); i++) {
        const before = state;
        state = tf.tidy(() => advance(...before));
        tf.dispose(before);
      }
      return { steps: tf.cast(state[2], 'int32') };
    };
  },

  'black-scholes'({ number, data }) {
    const [rate, volatility] = [number('rate'), number('volatility')];
    const [s, x, t] = [tf.tensor(data('spot')), tf.tensor(data('strike')), tf.tensor(data('years'))];
    return () => {
      const spread = tf.mul(tf.sqrt(t), volatility);
      const d1 = tf.div(tf.add(tf.log(tf.div(s, x)), tf.mul(t, rate + 0.5 * volatility ** 2)), spread);
      const discounted = tf.mul(x, tf.exp(tf.mul(t, -rate)));
      const call = tf.sub(tf.mul(s, normal(d1)), tf.mul(discounted, normal(tf.sub(d1, spread))));
      return { call, put: tf.add(tf.sub(call, s), discounted) };
    };
  },

  'n-body'({ number, data }) {
    const axes = ['x', 'y', 'z'].map((name) => tf.tensor(data(name)));
    const mass = tf.tensor2d(data('mass'), [number('n'), 1]);
    const block = (start: number): tf.Tensor[] => {
      const gaps = axes.map((at) => tf.sub(at, tf.reshape(tf.slice(at, start, BODIES_AT_ONCE), [-1, 1])));
      const square = gaps.reduce<tf.Tensor>(
        (sum, gap) => tf.add(sum, tf.mul(gap, gap)),
        tf.scalar(number('softening')),
      );
      const cube = tf.mul(square, tf.sqrt(square));
      return gaps.map((gap) => tf.matMul(tf.div(gap, cube), mass));
    };
    return () => {
      const blocks = Array.from({ length: mass.size / BODIES_AT_ONCE }, (_, i) =>
        tf.tidy(() => block(i * BODIES_AT_ONCE)),
      );
      const whole = (axis: number): tf.Tensor => tf.concat(blocks.map((parts) => parts[axis]!));
      return { ax: whole(0), ay: whole(1), az: whole(2) };
    };
  },

  blur({ number, data }) {
    const [width, height] = [number('width'), number('height')];
    const image = tf.tensor2d(data('image'), [height, width]);
    const weights = tf.tensor4d(data('weights'), [5, 5, 1, 1]);
    // No padding mode repeats the edge.
    const extend = (part: tf.Tensor2D, axis: 0 | 1): tf.Tensor2D => {
      const edge = (at: number): tf.Tensor2D =>
        axis === 0 ? tf.slice(part, [at, 0], [1, -1]) : tf.slice(part, [0, at], [-1, 1]);
      const [first, last] = [edge(0), edge(part.shape[axis] - 1)];
      return tf.concat([first, first, part, last, last], axis);
    };
    return () => {
      const padded = tf.reshape<tf.Rank.R3>(extend(extend(image, 0), 1), [height + 4, width + 4, 1]);
      return {
        blurred: tf.conv2d(padded, weights, 1, 'valid'),
      };
    };
  },

  'matmul-16x16'({ number, data }) {
    const n = number('n');
    const [a, b] = [tf.tensor2d(data('a'), [n, n]), tf.tensor2d(data('b'), [n, n])];
    return () => ({ product: tf.matMul(a, b) });
  },

  matmul({ number, data }) {
    const a = tf.tensor2d(data('a'), [number('m'), number('k')]);
    const b = tf.tensor2d(data('b'), [number('k'), number('n')]);
    return () => ({ product: tf.matMul(a, b) });
  },

  reduction({ data }) {
    const x = tf.reshape(tf.tensor(data('x')), [-1, 256]);
    const ones = tf.ones([256, 1]);
    return () => ({ sums: tf.matMul(x, ones) });
  },

  histogram({ data }) {
    const values = tf.tensor1d(data('values'), 'int32');
    return () => ({ bins: tf.bincount(values, tf.tensor1d([], 'int32'), 256) });
  },

  csr({ number, data }) {
    const starts = data('starts');
    const [columns, values, x] = [
      tf.tensor1d(data('columns'), 'int32'),
      tf.tensor(data('values')),
      tf.tensor(data('x')),
    ];
    const rowOfEntry = new Int32Array(columns.size);
    for (let row = 0; row < number('rows'); row++) rowOfEntry.fill(row, starts[row], starts[row + 1]);
    const rows = tf.tensor1d(rowOfEntry, 'int32');
    const places = tf.reshape(columns, [-1, 1]);
    return () => ({
      y: tf.bincount(rows, tf.mul(values, tf.gatherND(x, places)) as tf.Tensor1D, number('rows')),
    });
  },
};

tf.engine().startScope();
await serve<tf.Tensor>({
  description: `TensorFlow.js ${wasm.version_wasm}, wasm, ${tf.env().getBool('WASM_HAS_SIMD_SUPPORT') ? 'SIMD' : 'no SIMD'}, ${wasm.getThreadsCount()} threads`,
  programs,
  complete: (step) => tf.tidy(step as () => Record<string, tf.Tensor>),
  read: (tensor) => tensor.data(),
  free: (tensor) => tensor.dispose(),
  clear() {
    tf.engine().endScope();
    tf.engine().startScope();
  },
});
