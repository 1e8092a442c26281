/** Opens the default device and prints what happened. With an argument, lavapipe poses as a GPU. */
import { listDevices, openDevice, type OpenOptions } from 'lanewise';

export interface Pose {
  /** The URL of the package `webgpu`. */
  readonly dawn: string;
  readonly adapter?: { readonly device?: string; readonly description?: string };
  /** A regular expression, and what takes its place in every shader. */
  readonly miscompile?: readonly [string, string];
  readonly lacksSubgroups?: boolean;
  readonly isLost?: boolean;
}

export interface Request {
  readonly pose?: Pose;
  readonly options?: OpenOptions;
  readonly lists?: boolean;
}

interface GpuDevice {
  readonly adapterInfo: { readonly subgroupMinSize: number };
  createShaderModule(shader: { code: string }): unknown;
  destroy(): void;
}

interface Gpu {
  requestAdapter(): Promise<{
    readonly limits: object;
    readonly features: Iterable<string>;
    requestDevice(wishes: object): Promise<GpuDevice>;
  }>;
}

function disguise(device: GpuDevice, { adapter, miscompile, isLost }: Pose): GpuDevice {
  const { subgroupMinSize } = device.adapterInfo;
  const hardware = { vendor: 'acme', architecture: 'first', device: 'A1', description: 'Acme driver 1.0' };
  Object.defineProperty(device, 'adapterInfo', { value: { subgroupMinSize, ...hardware, ...adapter } });
  const compile = device.createShaderModule.bind(device);
  const value = ({ code }: { code: string }): unknown => {
    if (isLost) device.destroy();
    return compile({ code: miscompile ? code.replace(new RegExp(miscompile[0], 'g'), miscompile[1]) : code });
  };
  return Object.defineProperty(device, 'createShaderModule', { value });
}

async function poseAsGpu(pose: Pose): Promise<void> {
  const dawn = ((await import(pose.dawn)) as { create(flags: string[]): Gpu }).create([]);
  const requestAdapter: Gpu['requestAdapter'] = async () => {
    const adapter = await dawn.requestAdapter();
    return {
      limits: adapter.limits,
      features: new Set(
        [...adapter.features].filter((name) => !(pose.lacksSubgroups && name === 'subgroups')),
      ),
      requestDevice: async (wishes) => disguise(await adapter.requestDevice(wishes), pose),
    };
  };
  Object.defineProperty(globalThis, 'navigator', { value: { gpu: { requestAdapter } } });
}

const { pose, options, lists } = JSON.parse(process.argv[2]!) as Request;
if (pose) await poseAsGpu(pose);
const lines: string[] = [];
const device = await openDevice({ ...options, log: (_, line) => lines.push(line) });
const report = {
  backend: device.info.backend,
  notes: device.info.notes.join('\n'),
  wasTested: lines.some((line) => line.startsWith('testing')),
  memory: device.memoryUsage(),
  listed: lists && (await listDevices()),
};
await device.dispose();
console.log(JSON.stringify(report));
