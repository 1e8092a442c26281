/** Libraries: two in WebAssembly, and those in Python. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { MissingPeer, type Peer } from '../peer.js';
import { scriptPeer } from './script.js';

export function tensorPeer(name: 'jax' | 'tfjs', scratch: string, threads: number): Promise<Peer> {
  const cwd = fileURLToPath(new URL('../../tensors', import.meta.url));
  const howToGetIt = 'it needs its packages: run `npm ci --prefix tooling/bench/tensors`';
  if (!existsSync(join(cwd, 'node_modules'))) return Promise.reject(new MissingPeer(howToGetIt));
  const args = ['--import=tsx', `src/${name}.ts`, String(threads)];
  return scriptPeer({ name, command: process.execPath, args, cwd, howToGetIt }, scratch);
}

const PYTHON_NEEDS = {
  cupy: 'CuPy',
  torch: 'PyTorch for CUDA',
  openblas: 'a NumPy on OpenBLAS, under Linux',
  opencv: 'OpenCV',
} as const;

/** `setting` is the index of the GPU, or the number of threads on the CPU. */
export function pythonPeer(name: keyof typeof PYTHON_NEEDS, scratch: string, setting: number): Promise<Peer> {
  const script = fileURLToPath(new URL(`../../python/with_${name}.py`, import.meta.url));
  const howToGetIt = `it needs a python3 on PATH, or named in PYTHON, that has ${PYTHON_NEEDS[name]}`;
  const command = process.env.PYTHON ?? 'python3';
  return scriptPeer({ name, command, args: ['-B', script, String(setting)], howToGetIt }, scratch);
}
