import {
  record,
  type Device,
  type DeviceBuffer,
  type Kernel,
  type Profile,
  type Queue,
  type Stream,
} from 'lanewise';
import type { Graph, Inspection, Memory } from '../protocol.js';
import { graphOf } from './listings.js';

const MAX_COMMANDS = 100;
const MAX_ALLOCATIONS = 1000;

export type DeviceReport = Pick<Inspection, 'graphs' | 'profile' | 'memory'>;

type Method = (...args: unknown[]) => unknown;

/** Calls `listener` after each call of a method of this one object that returns. */
function listen<Target extends object>(
  target: Target,
  name: keyof Target,
  listener: (args: unknown[], result: unknown) => void,
): void {
  const method = target[name] as Method;
  const heard: Method = (...args) => {
    const result = method.apply(target, args);
    listener(args, result);
    return result;
  };
  Object.assign(target, { [name]: heard });
}

/** Notes what a program does with its device, until `finish`. */
export class DeviceWatch {
  readonly device: Device;
  readonly #onKernel: (kernel: Kernel) => void;
  readonly #profiles: (() => Promise<Profile>)[] = [];
  readonly #commands: ((queue: Queue) => void)[] = [];
  readonly #allocations: Memory['allocations'][number][] = [];
  readonly #buffers = new WeakSet<DeviceBuffer>();
  #report: Promise<DeviceReport> | undefined;

  constructor(device: Device, onKernel: (kernel: Kernel) => void) {
    this.device = device;
    this.#onKernel = onKernel;
    this.#watch(device);
    listen(device, 'createStream', (_, stream) => this.#watch(stream as Stream));
    const dispose = device.dispose.bind(device);
    device.dispose = () => this.finish().then(dispose);
  }

  /** Waits for the queued work, and rejects if it failed. */
  finish(): Promise<DeviceReport> {
    return (this.#report ??= this.#collect());
  }

  #watch(stream: Stream): void {
    const token = stream.startProfile();
    this.#profiles.push(() => stream.endProfile(token));
    listen(stream, 'launch', ([kernel]) => this.#onKernel(kernel as Kernel));
    for (const name of ['launch', 'copy', 'fill'] as const) {
      listen(stream, name, (args) => {
        if (this.#commands.length === MAX_COMMANDS) return;
        // A program may change its object of arguments after the call.
        const taken = name === 'launch' ? [args[0], { ...(args[1] as object) }, args[2]] : args;
        this.#commands.push((queue) => (queue[name] as Method)(...taken));
      });
    }
    for (const name of ['alloc', 'upload'] as const)
      listen(stream, name, (_, buffer) => this.#noteBuffer(buffer as DeviceBuffer));
  }

  #noteBuffer(buffer: DeviceBuffer): void {
    if (this.#buffers.has(buffer) || this.#allocations.length === MAX_ALLOCATIONS) return;
    this.#buffers.add(buffer);
    const { bytesInUse } = this.device.memoryUsage();
    this.#allocations.push({
      type: buffer.type.name,
      length: buffer.length,
      bytes: buffer.byteLength,
      bytesInUse,
    });
  }

  /** Records the direct commands again, never to be run, so that Lanewise works out their order. */
  #graphOfCommands(): Graph[] {
    if (this.#commands.length === 0) return [];
    const name = this.#commands.length < MAX_COMMANDS ? 'direct commands' : `first ${MAX_COMMANDS} commands`;
    try {
      const replay = (queue: Queue): void => this.#commands.forEach((command) => command(queue));
      const commands = record(this.device, replay, { name, mode: 'nested' });
      const graph = graphOf(commands);
      commands.dispose();
      return [graph];
    } catch {
      // The program has disposed of a buffer that they use.
      return [];
    }
  }

  async #collect(): Promise<DeviceReport> {
    const profiles = await Promise.all(this.#profiles.map((end) => end()));
    const memory = { usage: this.device.memoryUsage(), allocations: this.#allocations };
    const profile = { clock: profiles[0]!.clock, spans: profiles.flatMap(({ spans }) => spans) };
    return { profile, memory, graphs: this.#graphOfCommands() };
  }
}
