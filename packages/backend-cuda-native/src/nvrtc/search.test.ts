import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { LINUX, WINDOWS } from './layouts.js';
import { nvrtcCandidates } from './search.js';

/** What is found among these files, after the loader's own names. `@` in a variable is the root. */
async function found(files: string[], variables: Record<string, string> = {}, layout = LINUX) {
  const root = mkdtempSync(join(tmpdir(), 'lanewise-nvrtc-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const file of files) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), '');
  }
  const env = JSON.parse(JSON.stringify(variables).replaceAll('@', root));
  const paths = [];
  for await (const path of nvrtcCandidates(env, root, layout)) paths.push(path);
  expect(paths.splice(0, 2)).toEqual(layout.loaderNames);
  return paths.map((path) => relative(root, path));
}

test.each([
  ['kit/lib64/libnvrtc.so.12', { CUDA_HOME: '@/kit' }],
  ['env/targets/x86_64-linux/lib/libnvrtc.so.13', { CONDA_PREFIX: '@/env' }],
  ['venv/lib/python3.11/site-packages/nvidia/cuda_nvrtc/lib/libnvrtc.so.12', { VIRTUAL_ENV: '@/venv' }],
  ['py/lib/python3.12/site-packages/nvidia/cu13/lib/libnvrtc.so.13', { PATH: '@/py/bin' }],
  ['wheels/nvidia/cu13/lib/libnvrtc.so.13', { PYTHONPATH: '@/wheels' }],
  ['usr/local/cuda-12.8/lib64/libnvrtc.so.12', {}],
])('finds %s', async (file, variables) => {
  expect(await found([file], variables)).toEqual([file]);
});

test.each([
  ['kit/bin/nvrtc64_120_0.dll', { CUDA_PATH: '@/kit' }],
  ['kit/bin/x64/nvrtc64_130_0.dll', { CUDA_PATH: '@/kit' }],
  ['anywhere/nvrtc64_130_0.dll', { PATH: '@/anywhere' }],
  ['env/Library/bin/nvrtc64_120_0.dll', { CONDA_PREFIX: '@/env' }],
  ['venv/Lib/site-packages/nvidia/cuda_nvrtc/bin/nvrtc64_120_0.dll', { VIRTUAL_ENV: '@/venv' }],
  ['py/Lib/site-packages/nvidia/cu13/bin/x86_64/nvrtc64_130_0.dll', { PATH: '@/py' }],
  ['programs/NVIDIA GPU Computing Toolkit/CUDA/v12.8/bin/nvrtc64_120_0.dll', { ProgramFiles: '@/programs' }],
])('finds %s as on Windows', async (file, variables) => {
  expect(await found([file, file.replace('.dll', '.alt.dll')], variables, WINDOWS)).toEqual([file]);
});

test('what the user named comes first, and then the newer', async () => {
  const files = [
    'kit/lib64/libnvrtc.so.12',
    'usr/local/cuda-12.10/lib64/libnvrtc.so.12',
    'usr/local/cuda-12.9/lib64/libnvrtc.so.12',
  ];
  expect(await found(files.toReversed(), { CUDA_HOME: '@/kit' })).toEqual(files);
});
