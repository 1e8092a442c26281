import { openDevice, type Device, type DeviceBuffer, type KernelArgs, type LaunchArguments } from 'lanewise';
import { timeRuns, type Peer } from '../peer.js';
import type { HostArray, Problem, Workload } from '../workload.js';

export interface LanewiseSettings {
  readonly mode: 'checked' | 'unchecked';
  readonly threads?: number;
  readonly lanes?: 4 | 8 | 16;
}

export function openNative({ threads, lanes }: LanewiseSettings): Promise<Device> {
  return openDevice({ backend: 'cpu', engine: 'native', threads, lanes });
}

interface ResidentProblem extends Disposable {
  run(): Promise<void>;
  readOutputs(): Promise<Map<string, HostArray>>;
}

export function uploadProblem(
  device: Device,
  { kernel }: Workload,
  { args, threads, expected, launches = 1 }: Problem,
  mode: LanewiseSettings['mode'],
): ResidentProblem {
  const buffers = new Map<string, DeviceBuffer>();
  for (const [name, value] of Object.entries(args)) {
    if (typeof value !== 'number') buffers.set(name, device.upload(value));
  }
  const resident = { ...args, ...Object.fromEntries(buffers) } as LaunchArguments<KernelArgs>;
  return {
    run() {
      for (let i = 0; i < launches; i++) device.launch(kernel, resident, { threads, mode });
      return device.sync();
    },
    async readOutputs() {
      const outputs = new Map<string, HostArray>();
      for (const name of Object.keys(expected))
        outputs.set(name, (await buffers.get(name)!.read()) as HostArray);
      return outputs;
    },
    [Symbol.dispose]: () => buffers.forEach((buffer) => buffer.dispose()),
  };
}

export async function lanewisePeer(settings: LanewiseSettings): Promise<Peer> {
  const device = await openNative(settings);
  const { engine, computeUnits, vectorWidths } = device.info;
  await device.dispose();
  return {
    name: 'lanewise',
    description: `${engine} engine, ${computeUnits} × ${Math.max(...vectorWidths)} lanes, ${settings.mode}`,
    enter: (workload, problem) => ({
      async round() {
        const device = await openNative(settings);
        try {
          using resident = uploadProblem(device, workload, problem, settings.mode);
          await resident.run();
          return { outputs: await resident.readOutputs(), milliseconds: await timeRuns(resident.run) };
        } finally {
          await device.dispose();
        }
      },
    }),
  };
}
