import { emulatedBackend, type MachineName } from '@lanewise/emulators';
import {
  bf16,
  createDevice,
  f16,
  f32,
  f64,
  i16,
  i32,
  i8,
  openDevice,
  u16,
  u32,
  u8,
  type Device,
  type Kernel,
  type Mode,
} from 'lanewise';
import { bindViews, type Contents, type Launch } from '../launch.js';

export const TYPES = { bf16, f16, f32, f64, i32, u32, i16, u16, u8, i8 };

export interface NativeTarget {
  /** `none` asks for the engine's own machine code, where the processor has that many lanes. */
  readonly compiler: string;
  readonly lanes: 4 | 8 | 16;
}

export function openNative({ compiler, lanes }: NativeTarget): Promise<Device> {
  return openDevice({
    backend: 'cpu',
    engine: 'native',
    affinity: false,
    lanes,
    ...(compiler !== 'none' && { compiler }),
  });
}

export async function openEmulated(name: MachineName, lanes?: NativeTarget['lanes']): Promise<Device> {
  return createDevice(await emulatedBackend(name, { lanes }));
}

export async function runOnDevice(
  device: Device,
  kernel: Kernel,
  launch: Launch<string>,
  mode: Mode,
): Promise<Contents> {
  const names = Object.keys(kernel.args);
  const memories = bindViews(launch, names, ({ element, data, start, end }) => {
    const whole = device.upload(data, TYPES[element]);
    return { whole, view: whole.subarray(start, end) };
  });
  const args = Object.fromEntries([
    ...Object.entries(launch.scalars).filter(([name]) => names.includes(name)),
    ...[...memories].map(([name, { view }]) => [name, view] as const),
  ]);
  try {
    device.launch(kernel, args, { threads: launch.threads, mode });
    await device.sync();
    const contents = await device.readAll([...memories.values()].map(({ whole }) => whole));
    return new Map([...memories.keys()].map((name, index) => [name, contents[index]!]));
  } finally {
    for (const { whole } of new Set(memories.values())) whole.dispose();
  }
}
