import { LanewiseError } from '@lanewise/core';
import { createDevice, type Device } from '@lanewise/runtime';
import { chooseDefault } from './default-backend.js';
import { backendAskedFor, checkOpenOptions, optionsFor, type OpenOptions } from './options.js';
import { startBackend } from './start-backend.js';

/**
 * Opens the device that the options name, or else the best one here: CUDA, WebGPU on a GPU, or the CPU. A GPU that is
 * not named must first pass a test of known answers.
 */
export async function openDevice(options: OpenOptions = {}): Promise<Device> {
  checkOpenOptions(options);
  const asked = backendAskedFor(options);
  if (typeof asked === 'object') return createDevice(asked, optionsFor('device', options));

  const backend = asked ? await startBackend(asked, options) : (await chooseDefault(options)).outcome;
  if (backend instanceof LanewiseError) throw backend;
  try {
    return createDevice(backend, optionsFor('device', options));
  } catch (error) {
    await backend.dispose();
    throw error;
  }
}
