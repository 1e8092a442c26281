import { mayHaveGpu } from '#host';
import { LanewiseError } from '@lanewise/core';
import type { Backend, DeviceInfo, Logger } from '@lanewise/runtime';
import { environmentLogger, neverThrowing } from '@lanewise/runtime/kit';
import type { BackendName, OpenOptions } from './options.js';
import { isSoftware, reasonFrom, startBackend } from './start-backend.js';
import { testedBackend } from './tested-backend.js';

const GPUS_BEST_FIRST = ['cuda', 'webgpu'] as const;

/** A GPU that started, and then failed the test of known answers. */
interface Distrusted {
  readonly name: BackendName;
  readonly note: string;
}

export interface DefaultChoice {
  /** An error where nothing can start. */
  readonly outcome: Backend | LanewiseError;
  readonly distrusted?: Distrusted | undefined;
}

/** The backend, its failure, or why it is no choice for a default. */
async function tryGpu(
  name: BackendName,
  options: OpenOptions,
  log: Logger,
): Promise<Backend | Distrusted | string> {
  if (name === 'webgpu' && !mayHaveGpu()) return 'This machine shows no GPU.';
  const start = (): Promise<Backend> => startBackend(name, options);
  const backend = await start();
  const hardware = backend.info.name;
  if (isSoftware(backend)) {
    await backend.dispose();
    return `Its adapter, ${hardware}, is software. Only backend: 'webgpu' opens it.`;
  }
  const tested = await testedBackend(backend, start, log);
  if (!('reason' in tested)) return tested;
  return {
    name,
    note: `The GPU (${hardware}) failed a test of known answers on ${name}, so only backend: '${name}' opens it. ${tested.reason}`,
  };
}

export function withNote(info: DeviceInfo, note: string): DeviceInfo {
  return { ...info, notes: [note, ...info.notes] };
}

/** Starts the best backend here. After a GPU has failed its test, no other way to that GPU is tried. */
export async function chooseDefault(options: OpenOptions): Promise<DefaultChoice> {
  const log = neverThrowing(options.log ?? environmentLogger());
  const reasons: string[] = [];
  const passOver = (name: BackendName, reason: string): void => {
    reasons.push(`${name}: ${reason}`);
    log('backend', `passed over ${name}: ${reason}`);
  };
  let distrusted: Distrusted | undefined;
  for (const name of GPUS_BEST_FIRST) {
    const gpu = await tryGpu(name, options, log).catch(reasonFrom);
    if (typeof gpu === 'string') passOver(name, gpu);
    else if ('note' in gpu) {
      passOver(name, (distrusted = gpu).note);
      break;
    } else return { outcome: gpu };
  }
  const cpu = await startBackend('cpu', options).catch(reasonFrom);
  if (typeof cpu === 'string') {
    passOver('cpu', cpu);
    const message = `No backend can start here.\n${reasons.join('\n')}`;
    return { outcome: new LanewiseError('backend-unavailable', message), distrusted };
  }
  if (distrusted) Object.defineProperty(cpu, 'info', { value: withNote(cpu.info, distrusted.note) });
  return { outcome: cpu, distrusted };
}
