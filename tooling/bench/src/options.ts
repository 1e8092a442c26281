import { parseArgs } from 'node:util';
import { KERNELS, VARIANTS } from './catalogue.js';
import { PEER_NAMES, type PeerName } from './peer.js';
import type { LanewiseSettings } from './peers/lanewise.js';

const SETS = ['kernels', 'variants', 'startup', 'runtime'] as const;
const WORKLOAD_NAMES = [...KERNELS, ...VARIANTS].map(({ kernel }) => kernel.name);

export const USAGE = `Usage: npm run bench -- [options]

  --set LIST        ${SETS.join(', ')} (default: all but variants)
  --workload LIST   only these: ${WORKLOAD_NAMES.join(', ')}
  --peer LIST       only these: ${PEER_NAMES.join(', ')}
  --mode MODE       checked (default) or unchecked
  --threads N       threads for every peer but JavaScript (default: one for each core)
  --lanes N         4, 8 or 16 lanes in Lanewise's vectors (default: the processor's)
  --rounds N        turns that each peer takes (default: 5)
  --json            print one JSON object
  --help

A LIST is separated by commas.`;

export interface Options {
  readonly sets: readonly (typeof SETS)[number][];
  readonly workloads: readonly string[];
  readonly peers: readonly PeerName[];
  readonly settings: LanewiseSettings;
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

export function parseOptions(args: string[]): Options {
  const list = { type: 'string', multiple: true } as const;
  const { values } = parseArgs({
    args,
    options: {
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
  const workloads = someOf('workload', values.workload, WORKLOAD_NAMES);
  return {
    sets:
      someOf('set', values.set, SETS) ??
      (workloads ? ['kernels', 'variants'] : ['kernels', 'startup', 'runtime']),
    workloads: workloads ?? WORKLOAD_NAMES,
    peers: someOf('peer', values.peer, PEER_NAMES) ?? PEER_NAMES,
    settings: {
      mode: oneOf('mode', values.mode, ['checked', 'unchecked'] as const),
      threads: values.threads === undefined ? undefined : count('threads', values.threads),
      lanes: values.lanes === undefined ? undefined : oneOf('lanes', values.lanes, [4, 8, 16] as const),
    },
    rounds: count('rounds', values.rounds),
    json: values.json,
    help: values.help,
  };
}
