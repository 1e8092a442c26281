/** Array libraries: two in WebAssembly, two in Python on CUDA, and NumPy. */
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

export function pythonPeer(name: 'cupy' | 'torch', scratch: string, index: number): Promise<Peer> {
  const args = ['-B', fileURLToPath(new URL(`../../python/with_${name}.py`, import.meta.url)), String(index)];
  const howToGetIt = `it needs a python3 on PATH that has ${name} for CUDA`;
  return scriptPeer({ name, command: 'python3', args, howToGetIt }, scratch);
}

export function openBlasPeer(scratch: string, threads: number): Promise<Peer> {
  const args = [
    '-B',
    fileURLToPath(new URL('../../python/with_openblas.py', import.meta.url)),
    String(threads),
  ];
  const howToGetIt = 'it needs Linux, and a python3 on PATH whose NumPy uses OpenBLAS';
  return scriptPeer({ name: 'openblas', command: 'python3', args, howToGetIt }, scratch);
}
