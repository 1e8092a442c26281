/** The matrix product and the training step in TensorFlow.js, on its wasm backend. */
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

const programs: Record<string, Program<tf.Tensor>> = {
  'training-step': trainingStep,

  matmul({ number, data }) {
    const a = tf.tensor2d(data('a'), [number('m'), number('k')]);
    const b = tf.tensor2d(data('b'), [number('k'), number('n')]);
    return () => ({ product: tf.matMul(a, b) });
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
