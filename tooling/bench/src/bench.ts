import { availableParallelism } from 'node:os';
import { LanewiseError } from 'lanewise';
import { WORKLOADS } from './catalogue.js';
import { measureLoop } from './commands/loop.js';
import { measureReplay } from './commands/replay.js';
import { measureTimeSteps } from './commands/time-steps.js';
import { measureCopy } from './copy.js';
import { measureLongChain } from './graphs/long-chain.js';
import { measureGrowth } from './growth.js';
import { identify, SIZE_FOR } from './hardware.js';
import { measureHostTime } from './host-time.js';
import { openPeer } from './lineup.js';
import type { Options } from './options.js';
import { MissingPeer, TIMED_RUNS, type Peer, type PeerName } from './peer.js';
import { isGpu } from './peers/lanewise.js';
import { measureCompilation } from './compilation.js';
import { measureMemory, measureRecording, measureStartup } from './probes.js';
import { PROGRAMS } from './programs/catalogue.js';
import { programPeers } from './programs/peers.js';
import { race, type RaceResult } from './race.js';
import { figureLine, raceHeading, raceRow } from './report.js';
import { routinePeers } from './routines/peers.js';
import {
  graphsAt,
  raceRoutine,
  routineFigures,
  routinesAt,
  type RoutineResult,
} from './routines/race-routines.js';
import { measureSettings } from './settings/contrasts.js';
import {
  hostTimeFigure,
  kernelFigures,
  launchFigures,
  memoryFigures,
  programFigures,
  ratioFigures,
  startupFigures,
  type Figure,
} from './targets.js';
import type { Job, Size, Workload } from './workload.js';
import { launchChain } from './workloads/launch-chain.js';

interface Section {
  readonly results: readonly RaceResult[];
  readonly figures: readonly Figure[];
}

export interface Report {
  readonly hardware: string;
  readonly size: Size;
  readonly peers: Partial<Record<PeerName, string>>;
  readonly sets: Record<string, Section>;
}

/** What every set of measurements needs. */
interface Meeting<Work extends Job = Workload> {
  readonly options: Options;
  readonly size: Size;
  readonly peers: readonly Peer<Work>[];
  readonly scratch: string;
  readonly print: (line: string) => void;
}

async function raceAll<Work extends Job>(
  meeting: Meeting<Work>,
  title: string,
  workloads: readonly Work[],
): Promise<RaceResult[]> {
  const { options, size, print } = meeting;
  const peers = meeting.peers.filter((peer) => workloads.some((workload) => peer.covers?.(workload) ?? true));
  const names = peers.map((peer) => peer.name);
  const results: RaceResult[] = [];
  if (workloads.length > 0) print(`\n${raceHeading(title, names)}`);
  for (const workload of workloads) {
    const result = await race(workload, size, peers, options.rounds);
    results.push(result);
    print(raceRow(result, names));
    for (const [peer, fault] of Object.entries(result.faults)) print(`  ${peer}: ${fault}`);
  }
  return results;
}

async function measure(meeting: Meeting, set: Options['sets'][number]): Promise<Section> {
  const { options, size, peers, scratch } = meeting;
  const { settings, rounds } = options;
  const { engine } = settings;
  const withLanewise = options.peers.includes('lanewise');
  switch (set) {
    case 'programs': {
      const rivals = await programPeers(options.programPeers, settings, scratch, meeting.print);
      try {
        for (const { name, description } of rivals) meeting.print(`${name.padEnd(10)}${description}`);
        const chosen = PROGRAMS.filter(({ kernel }) => options.workloads.includes(kernel.name));
        const results = await raceAll({ ...meeting, peers: rivals }, set, chosen);
        return { results, figures: programFigures(results, engine) };
      } finally {
        for (const rival of rivals) await rival.close?.();
      }
    }
    case 'kernels': {
      const chosen = WORKLOADS.filter(({ kernel }) => options.workloads.includes(kernel.name));
      const results = await raceAll(meeting, set, chosen);
      const figures = kernelFigures(results, engine);
      for (const result of results) figures.push(...(await measureCopy(result, peers)));
      return { results, figures };
    }
    case 'edges': {
      // It decodes a photograph as it loads.
      const { canny, cannySubject } = await import('./edges.js');
      const rivals = [
        ...(withLanewise ? [cannySubject(settings)] : []),
        ...(peers.filter(({ name }) => name === 'opencv') as Peer<Job>[]),
      ];
      const results = await raceAll({ ...meeting, peers: rivals }, set, [canny]);
      return { results, figures: ratioFigures(results, engine) };
    }
    case 'routines':
    case 'graphs': {
      const rivals = routinePeers(peers, settings);
      const names = rivals.map(({ name }) => name);
      const results: RoutineResult[] = [];
      meeting.print(`\n${raceHeading(set, names)}`);
      for (const routine of set === 'routines' ? routinesAt(size, engine) : graphsAt(size)) {
        const result = await raceRoutine(routine, size, rivals, rounds);
        results.push(result);
        meeting.print(raceRow(result, names));
        for (const [peer, fault] of Object.entries(result.faults)) meeting.print(`  ${peer}: ${fault}`);
      }
      const figures = routineFigures(results, engine);
      if (set === 'graphs' && withLanewise)
        figures.push(...(await measureLongChain(settings, size === 'small' ? 100 : 100_000)));
      return { results, figures };
    }
    case 'settings': {
      const chosen = WORKLOADS.filter(({ kernel }) => options.workloads.includes(kernel.name));
      return { results: [], figures: await measureSettings(settings, chosen, size, rounds) };
    }
    case 'growth':
      return { results: [], figures: await measureGrowth(settings, size === 'small' ? 4 : 40) };
    case 'compilation':
      return { results: [], figures: measureCompilation(settings, scratch, options.workloads, rounds) };
    case 'startup':
      return {
        results: [],
        figures: withLanewise ? startupFigures(measureStartup(settings, scratch, rounds), engine) : [],
      };
    case 'commands': {
      if (!withLanewise) return { results: [], figures: [] };
      const { result, figures } = await measureReplay(settings, size, peers, rounds);
      for (const [peer, fault] of Object.entries(result.faults)) meeting.print(`  ${peer}: ${fault}`);
      figures.push(...(await measureLoop(settings, size === 'small' ? 10 : 1000, rounds)));
      if (isGpu(engine)) return { results: [result], figures };
      figures.push(...measureRecording(settings, scratch));
      figures.push(...(await measureTimeSteps(settings, size === 'small' ? 64 : 4096, rounds)));
      return { results: [result], figures };
    }
    case 'runtime': {
      const runtimes = peers.filter(({ name }) => name !== 'c');
      const results = await raceAll({ ...meeting, peers: runtimes }, set, [launchChain]);
      const figures = results.flatMap((result) => launchFigures(result, engine));
      if (withLanewise && isGpu(engine))
        figures.push(hostTimeFigure(await measureHostTime(settings, size), engine));
      else if (withLanewise) figures.push(...memoryFigures(measureMemory(settings, scratch)));
      return { results, figures };
    }
  }
}

/** Runs what the options ask for, and prints each line as it is measured. */
export async function bench(
  options: Options,
  scratch: string,
  print: (line: string) => void,
): Promise<Report> {
  const { settings, rounds } = options;
  const threads = settings.threads ?? availableParallelism();
  const { name, kind } = await identify(settings);
  const size = options.size ?? SIZE_FOR[kind];
  const hardware = `${name}, ${kind === 'processor' ? `${threads} threads` : `a ${kind}`}`;
  const report: Report = { hardware, size, peers: {}, sets: {} };
  print(`${hardware}; ${size} sizes; the median of ${rounds} rounds of ${TIMED_RUNS} runs`);

  const peers: Peer[] = [];
  try {
    // Whole programs open peers of their own.
    for (const name of options.sets.some((set) => set !== 'programs') ? options.peers : []) {
      try {
        peers.push(await openPeer(name, settings, threads, scratch));
        report.peers[name] = peers.at(-1)!.description;
      } catch (error) {
        const unavailable =
          name !== 'lanewise' && error instanceof LanewiseError && error.code === 'backend-unavailable';
        if (!(error instanceof MissingPeer || unavailable)) throw error;
        report.peers[name] = `skipped; ${error.message}`;
      }
      print(`${name.padEnd(10)}${report.peers[name]}`);
    }
    for (const set of options.sets) {
      const section = await measure({ options, size, peers, scratch, print }, set);
      report.sets[set] = section;
      if (section.figures.length > 0) print(`\n${section.figures.map(figureLine).join('\n')}`);
    }
  } finally {
    for (const peer of peers) await peer.close?.();
  }
  return report;
}
