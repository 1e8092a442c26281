import { execFileSync } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { record, type DeviceBuffer, type Queue } from 'lanewise';
import { MissingPeer, timeRuns, type Peer, type PeerName } from '../peer.js';
import { buildHost, callFlags, enterArguments, openMpEnv } from '../peers/host.js';
import { openSubject, type LanewiseSettings } from '../peers/lanewise.js';
import type { HostArray } from '../workload.js';
import type { Program } from './program.js';

/** The device stays open between rounds, as it does in an application. */
export async function programSubject(settings: LanewiseSettings): Promise<Peer<Program>> {
  const { mode } = settings;
  const device = await openSubject(settings);
  const { engine, name, computeUnits } = device.info;
  const inMode = (queue: Queue): Queue => ({
    device,
    alloc: queue.alloc.bind(queue),
    copy: queue.copy.bind(queue),
    fill: queue.fill.bind(queue),
    launch: (kernel, args, size) => queue.launch(kernel, args, { ...size, mode }),
  });
  return {
    name: 'lanewise',
    description: `${engine} on ${computeUnits} units of ${name}, ${mode}`,
    enter: (program, { args, expected }) => ({
      async round() {
        const buffers: DeviceBuffer[] = [];
        const held = <Buffer extends DeviceBuffer>(buffer: Buffer): Buffer => {
          buffers.push(buffer);
          return buffer;
        };
        try {
          const resident = Object.fromEntries(
            Object.entries(args).map(([name, value]) => [
              name,
              typeof value === 'number' ? value : held(device.upload(value)),
            ]),
          );
          const enqueue = program.prepare(resident, (type, length) => held(device.alloc(type, length)));
          using commands =
            program.launching === 'replayed' ? record(device, (c) => enqueue(inMode(c))) : undefined;
          const queue = inMode(device);
          const run = (): Promise<void> => {
            if (commands) commands.submit();
            else enqueue(queue);
            return device.sync();
          };
          await run();
          const outputs = new Map<string, HostArray>();
          for (const name of Object.keys(expected))
            outputs.set(name, (await (resident[name] as DeviceBuffer).read()) as HostArray);
          return { outputs, milliseconds: await timeRuns(run) };
        } finally {
          for (const buffer of buffers) buffer.dispose();
        }
      },
    }),
    close: () => device.dispose(),
  };
}

/** The two `-fno` flags change no result, and let GCC vectorise roots and conditional arithmetic. */
const FLAGS = ['-O3', '-march=native', '-fopenmp', '-fno-math-errno', '-fno-trapping-math'];

function compilerVersion(): string {
  try {
    const compiler = process.env.CC ?? 'cc';
    execFileSync(compiler, ['-fopenmp', '-fsyntax-only', '-xc', '-'], {
      input: '#include <omp.h>',
      stdio: 'pipe',
    });
    return execFileSync(compiler, ['--version'], { encoding: 'utf8' }).split('\n')[0]!;
  } catch (cause) {
    throw new MissingPeer('it needs a C compiler with OpenMP: install gcc, or name one in CC', { cause });
  }
}

/** Without `lanes` it has the processor's widest vectors, as `native` does. */
export function programsInC({ threads, lanes = 16 }: LanewiseSettings, scratch: string): Peer<Program> {
  const flags = process.arch === 'x64' ? [...FLAGS, `-mprefer-vector-width=${32 * lanes}`] : FLAGS;
  const env = openMpEnv(threads ?? availableParallelism());
  return {
    name: 'c',
    description: `${compilerVersion()}, ${flags.join(' ')}`,
    enter({ kernel: { name } }, problem) {
      const executable = join(scratch, name);
      const source = fileURLToPath(new URL(`../../programs/${name}.c`, import.meta.url));
      const kinds = Object.entries(problem.args).map(
        ([name, value]) =>
          [name, typeof value !== 'number' ? 'buffer' : Number.isInteger(value) ? 'i32' : 'f32'] as const,
      );
      buildHost(executable, 'loops.c', [...flags, ...callFlags(source, kinds), '-lm']);
      return enterArguments(
        { executable, source, env },
        kinds,
        [1, 1, 1],
        { ...problem, threads: [1] },
        scratch,
      );
    },
  };
}

export async function programPeers(
  names: readonly PeerName[],
  settings: LanewiseSettings,
  scratch: string,
  print: (line: string) => void,
): Promise<Peer<Program>[]> {
  const peers = names.includes('lanewise') ? [await programSubject(settings)] : [];
  try {
    if (names.includes('c')) peers.push(programsInC(settings, scratch));
  } catch (error) {
    if (!(error instanceof MissingPeer)) throw error;
    print(`${'c'.padEnd(10)}skipped; ${error.message}`);
  }
  return peers;
}
