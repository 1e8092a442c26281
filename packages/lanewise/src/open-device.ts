import { mayHaveGpu } from '#host';
import { LanewiseError } from '@lanewise/core';
import { createDevice, type Backend, type Device } from '@lanewise/runtime';
import { environmentLogger } from '@lanewise/runtime/kit';
import { backendAskedFor, checkOptions, optionsFor, type BackendName, type OpenOptions } from './options.js';
import { isSoftware, reasonFrom, startBackend } from './start-backend.js';

const BEST_FIRST = ['cuda', 'webgpu', 'cpu'] as const;

/** The backend, or why it is no choice for a default. */
async function tryAsDefault(name: BackendName, options: OpenOptions): Promise<Backend | string> {
  if (name === 'webgpu' && !mayHaveGpu()) return 'This machine shows no GPU.';
  const backend = await startBackend(name, options).catch(reasonFrom);
  if (typeof backend === 'string' || !isSoftware(backend)) return backend;
  await backend.dispose();
  return `Its adapter, ${backend.info.name}, is software. Only backend: 'webgpu' opens it.`;
}

async function startBest(options: OpenOptions): Promise<Backend> {
  const { log = environmentLogger() } = options;
  const reasons: string[] = [];
  for (const name of BEST_FIRST) {
    const outcome = await tryAsDefault(name, options);
    if (typeof outcome !== 'string') return outcome;
    reasons.push(`${name}: ${outcome}`);
    try {
      log('backend', `passed over ${name}: ${outcome}`);
    } catch {
      // As in a device, a logger that throws stops nothing. createDevice refuses one that is no function.
    }
  }
  throw new LanewiseError('backend-unavailable', `No backend can start here.\n${reasons.join('\n')}`);
}

/** Opens the device that the options name, or else the best one here: CUDA, WebGPU on a GPU, or the CPU. */
export async function openDevice(options: OpenOptions = {}): Promise<Device> {
  checkOptions(options);
  const asked = backendAskedFor(options);
  if (typeof asked === 'object') return createDevice(asked, optionsFor('device', options));

  const backend = await (asked ? startBackend(asked, options) : startBest(options));
  try {
    return createDevice(backend, optionsFor('device', options));
  } catch (error) {
    await backend.dispose();
    throw error;
  }
}
