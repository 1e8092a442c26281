import { parseArgs } from 'node:util';
import { WORKLOADS } from './catalogue.js';
import { DEFAULT_PEERS } from './lineup.js';
import { PEER_NAMES, type PeerName } from './peer.js';
import { isGpu, type Engine, type LanewiseSettings } from './peers/lanewise.js';
import { PROGRAMS } from './programs/catalogue.js';
import { SIZES, type Size } from './workload.js';

const SETS = [
  'programs',
  'kernels',
  'edges',
  'routines',
  'graphs',
  'startup',
  'compilation',
  'runtime',
  'commands',
  'settings',
  'growth',
] as const;
const PROGRAM_NAMES = PROGRAMS.map(({ kernel }) => kernel.name);
const KERNEL_NAMES = WORKLOADS.map(({ kernel }) => kernel.name);
const WORKLOAD_NAMES = [...PROGRAM_NAMES, ...KERNEL_NAMES];

export const USAGE = `Usage: npm run bench -- [options]

  --backend NAME    cpu (default), webgpu or cuda
  --engine NAME     for the CPU: native (default) or wasm
  --size SIZE       ${SIZES.join(', ')} (default: what suits the device)
  --set LIST        ${SETS.join(', ')} (default: programs and edges on the CPU, kernels, startup, runtime and commands)
  --workload LIST   only these: ${WORKLOAD_NAMES.join(', ')}
  --peer LIST       some of ${PEER_NAMES.join(', ')} (default: the engine's rivals)
  --mode MODE       checked (default) or unchecked
  --threads N       threads for every peer on the CPU but JavaScript (default: one for each core)
  --lanes N         4, 8 or 16 lanes in the vectors of Lanewise, C and ISPC (default: the processor's)
  --rounds N        turns that each peer takes (default: 5)
  --json            print one JSON object
  --help

A LIST is separated by commas.`;

export interface Options {
  readonly sets: readonly (typeof SETS)[number][];
  readonly workloads: readonly string[];
  readonly peers: readonly PeerName[];
  /** Whole programs have one rival on every engine, which is C. */
  readonly programPeers: readonly PeerName[];
  readonly settings: LanewiseSettings;
  readonly size: Size | undefined;
  readonly rounds: number;
  readonly json: boolean;
  readonly help: boolean;
}

function oneOf<T extends string | number>(flag: string, text: string, choices: readonly T[]): T {
  const choice = choices.find((candidate) => String(candidate) === text);
  if (choice === undefined) throw new Error(`--${flag} takes ${choices.join(', ')}, but got "${text}".`);
  return choice;
}

function someOf<T extends string>(
  flag: string,
  lists: string[] | undefined,
  choices: readonly T[],
): T[] | undefined {
  const chosen = lists?.flatMap((list) => list.split(',')).map((text) => oneOf(flag, text, choices));
  return chosen && choices.filter((choice) => chosen.includes(choice));
}

function count(flag: string, text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new Error(`--${flag} takes a whole number from 1, but got "${text}".`);
  return Number(text);
}

function engineFrom(
  values: Partial<Record<'engine' | 'threads' | 'lanes', string>> & { backend: string },
): Engine {
  const backend = oneOf('backend', values.backend, ['cpu', 'webgpu', 'cuda'] as const);
  if (backend === 'cpu') return oneOf('engine', values.engine ?? 'native', ['native', 'wasm'] as const);
  const flag = (['engine', 'threads', 'lanes'] as const).find((name) => values[name] !== undefined);
  if (flag) throw new Error(`--${flag} is for --backend cpu, and ${backend} was asked for. Leave it out.`);
  return backend;
}

/** Where workloads are named, only the sets that may hold them run. */
function defaultSets(engine: Engine, workloads: readonly string[] | undefined): Options['sets'] {
  const namesAny = (names: readonly string[]): boolean | undefined =>
    workloads?.some((name) => names.includes(name));
  return [
    ...((namesAny(PROGRAM_NAMES) ?? !isGpu(engine)) ? (['programs'] as const) : []),
    ...((namesAny(KERNEL_NAMES) ?? true) ? (['kernels'] as const) : []),
    ...(workloads || isGpu(engine) ? [] : (['edges'] as const)),
    ...(workloads ? [] : (['startup', 'runtime', 'commands'] as const)),
  ];
}

export function parseOptions(args: string[]): Options {
  const list = { type: 'string', multiple: true } as const;
  const { values } = parseArgs({
    args,
    options: {
      backend: { type: 'string', default: 'cpu' },
      engine: { type: 'string' },
      size: { type: 'string' },
      set: list,
      workload: list,
      peer: list,
      mode: { type: 'string', default: 'checked' },
      threads: { type: 'string' },
      lanes: { type: 'string' },
      rounds: { type: 'string', default: '5' },
      json: { type: 'boolean', default: false },
      help: { type: 'boolean', default: false },
    },
  });
  const engine = engineFrom(values);
  const workloads = someOf('workload', values.workload, WORKLOAD_NAMES);
  const peers = someOf('peer', values.peer, PEER_NAMES);
  return {
    sets: someOf('set', values.set, SETS) ?? defaultSets(engine, workloads),
    workloads: workloads ?? WORKLOAD_NAMES,
    peers: peers ?? DEFAULT_PEERS[engine],
    programPeers: peers ?? ['lanewise', 'c'],
    settings: {
      engine,
      mode: oneOf('mode', values.mode, ['checked', 'unchecked'] as const),
      threads: values.threads === undefined ? undefined : count('threads', values.threads),
      lanes: values.lanes === undefined ? undefined : oneOf('lanes', values.lanes, [4, 8, 16] as const),
    },
    size: values.size === undefined ? undefined : oneOf('size', values.size, SIZES),
    rounds: count('rounds', values.rounds),
    json: values.json,
    help: values.help,
  };
}
