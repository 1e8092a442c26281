/** Whether the check reached the host's GPUs. One that it did not reach must not look as if it had passed. */
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Gpu } from './messages.js';

const NVIDIA = '0x10de';
const DISPLAY_CONTROLLER = '0x03';

export interface Host {
  /** How many cards CUDA's driver shows. */
  readonly cudaCards: number;
  readonly hasNvidiaCard: boolean;
  /** Of any maker. */
  readonly hasGpu: boolean;
}

const namesIn = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder) : []);

/** What Linux shows under `root`. The PCI bus shows a card that has no driver, or that a container was not given. */
export function cardsShownIn(root: string): Omit<Host, 'cudaCards'> {
  const bus = join(root, 'sys/bus/pci/devices');
  const says = (device: string, file: string, start: string): boolean =>
    existsSync(join(bus, device, file)) && readFileSync(join(bus, device, file), 'utf8').startsWith(start);
  const hasNvidiaCard =
    ['dev/nvidiactl', 'dev/nvmap', 'usr/lib/wsl/lib/libcuda.so.1'].some((file) =>
      existsSync(join(root, file)),
    ) ||
    namesIn(bus).some(
      (device) => says(device, 'vendor', NVIDIA) && says(device, 'class', DISPLAY_CONTROLLER),
    );
  const renders = namesIn(join(root, 'dev/dri')).some((name) => name.startsWith('renderD'));
  return { hasNvidiaCard, hasGpu: hasNvidiaCard || renders || existsSync(join(root, 'dev/dxg')) };
}

/** Why the check must fail, whatever its tests find. `backend` is the only one that was asked for, if one was. */
export function gapIn(
  opened: readonly Pick<Gpu, 'settings' | 'hardware'>[],
  host: Host,
  backend?: string,
): string | undefined {
  const cards = Math.max(host.cudaCards, Number(host.hasNvidiaCard));
  const missed = cards - opened.filter(({ settings }) => settings.engine === 'cuda').length;
  if (backend !== 'webgpu' && missed > 0)
    return `CUDA did not open every NVIDIA card here (${missed} of ${cards} failed). --backend webgpu leaves CUDA out.`;
  if (opened.length === 0) return 'No GPU was found.';
  if (host.hasGpu && opened.every(({ hardware }) => hardware.kind === 'software adapter'))
    return 'This host has a GPU, and WebGPU found only a software adapter. Install the Vulkan driver of the GPU.';
  return undefined;
}
