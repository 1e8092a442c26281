import {
  openDevice,
  record,
  type Queue,
  type Device,
  type DeviceBuffer,
  type KernelArgs,
  type LaunchArguments,
} from 'lanewise';
import { timeBatches, timeRuns, type Launching, type Peer } from '../peer.js';
import type { HostArray, LanewiseWorkload, Problem } from '../workload.js';

/** What Lanewise runs on: an engine of the CPU's backend, or a GPU's backend. */
export type Engine = 'native' | 'wasm' | 'webgpu' | 'cuda';

export interface LanewiseSettings {
  readonly engine: Engine;
  /** Which GPU. */
  readonly index?: number;
  readonly mode: 'checked' | 'unchecked';
  readonly threads?: number;
  readonly lanes?: 4 | 8 | 16;
  /** For `native` through C. */
  readonly compiler?: string;
}

export function isGpu(engine: Engine): engine is 'webgpu' | 'cuda' {
  return engine === 'webgpu' || engine === 'cuda';
}

export function openSubject({ engine, index, threads, lanes, compiler }: LanewiseSettings): Promise<Device> {
  return openDevice(
    isGpu(engine) ? { backend: engine, index } : { backend: 'cpu', engine, threads, lanes, compiler },
  );
}

interface ResidentProblem extends Disposable {
  readonly buffers: ReadonlyMap<string, DeviceBuffer>;
  run(repeats?: number): Promise<void>;
  readOutputs(): Promise<Map<string, HostArray>>;
}

export function uploadProblem(
  device: Device,
  { kernel }: LanewiseWorkload,
  { args, threads, expected, launches = 1 }: Problem,
  mode: LanewiseSettings['mode'],
  launching: Launching = 'direct',
): ResidentProblem {
  const buffers = new Map<string, DeviceBuffer>();
  for (const [name, value] of Object.entries(args)) {
    if (typeof value !== 'number') buffers.set(name, device.upload(value));
  }
  const resident = { ...args, ...Object.fromEntries(buffers) } as LaunchArguments<KernelArgs>;
  const enqueue = (queue: Queue): void => {
    for (let i = 0; i < launches; i++) queue.launch(kernel, resident, { threads, mode });
  };
  const commands = launching === 'replayed' ? record(device, enqueue) : undefined;
  return {
    buffers,
    run(repeats = 1) {
      for (let i = 0; i < repeats; i++) {
        if (commands) commands.submit();
        else enqueue(device);
      }
      return device.sync();
    },
    async readOutputs() {
      const outputs = new Map<string, HostArray>();
      for (const name of Object.keys(expected))
        outputs.set(name, (await buffers.get(name)!.read()) as HostArray);
      return outputs;
    },
    [Symbol.dispose]: () => [commands, ...buffers.values()].forEach((held) => held?.dispose()),
  };
}

export async function lanewisePeer(
  settings: LanewiseSettings,
  launching: Launching = 'direct',
): Promise<Peer<LanewiseWorkload>> {
  const device = await openSubject(settings);
  const { engine, name, computeUnits, vectorWidths } = device.info;
  await device.dispose();
  const onGpu = isGpu(settings.engine);
  const where = onGpu
    ? `${engine} on ${name}`
    : `${engine} engine, ${computeUnits} × ${Math.max(...vectorWidths)} lanes`;
  return {
    name: 'lanewise',
    description: `${where}, ${settings.mode}`,
    enter: (workload, problem) => ({
      async round() {
        const device = await openSubject(settings);
        try {
          using resident = uploadProblem(device, workload, problem, settings.mode, launching);
          await resident.run();
          const outputs = await resident.readOutputs();
          return { outputs, milliseconds: await (onGpu ? timeBatches : timeRuns)(resident.run) };
        } finally {
          await device.dispose();
        }
      },
    }),
  };
}
