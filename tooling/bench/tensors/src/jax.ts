/** The matrix product in jax-js, jitted. Its arrays are counted: each use but the last takes `.ref`. */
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

const programs: Record<string, Program<Tensor>> = {
  matmul: ({ number, data }) =>
    jitted(
      [resident(data('a'), number('m'), number('k')), resident(data('b'), number('k'), number('n'))],
      (a, b) => ({ product: np.matmul(a, b) }),
    ),
};

await serve<Tensor>({
  description: `jax-js ${manifest.dependencies['@jax-js/jax']}, wasm, jitted, ${threads} threads`,
  programs,
  complete: async (step) => blockUntilReady(await step()),
  read: (tensor) => tensor.ref.data(),
  free: (tensor) => tensor.dispose(),
  clear: () => kept.splice(0).forEach((value) => value.dispose()),
});
