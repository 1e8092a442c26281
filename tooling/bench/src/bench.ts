import { availableParallelism, cpus } from 'node:os';
import { KERNELS, VARIANTS } from './catalogue.js';
import type { Options } from './options.js';
import { MissingPeer, TIMED_RUNS, type Peer, type PeerName } from './peer.js';
import { cPeer } from './peers/c.js';
import { javascriptPeer } from './peers/javascript.js';
import { lanewisePeer } from './peers/lanewise.js';
import { poclPeer } from './peers/pocl.js';
import { measureMemory, measureStartup } from './probes.js';
import { race, type RaceResult } from './race.js';
import { figureLine, raceHeading, raceRow } from './report.js';
import { kernelFigures, launchFigures, memoryFigures, startupFigures, type Figure } from './targets.js';
import type { Workload } from './workload.js';
import { launchChain } from './workloads/launch-chain.js';

interface Section {
  readonly results: readonly RaceResult[];
  readonly figures: readonly Figure[];
}

export interface Report {
  readonly hardware: string;
  readonly peers: Partial<Record<PeerName, string>>;
  readonly sets: Record<string, Section>;
}

/** Runs what the options ask for, and prints each line as it is measured. */
export async function bench(
  options: Options,
  scratch: string,
  print: (line: string) => void,
): Promise<Report> {
  const { settings, rounds } = options;
  const threads = settings.threads ?? availableParallelism();
  const report: Report = { hardware: `${cpus()[0]?.model}, ${threads} threads`, peers: {}, sets: {} };
  print(`${report.hardware}; the median of ${rounds} rounds of ${TIMED_RUNS} runs`);

  const open: Record<PeerName, () => Promise<Peer> | Peer> = {
    lanewise: () => lanewisePeer(settings),
    pocl: () => poclPeer(scratch, threads),
    c: () => cPeer(scratch, threads),
    js: () => javascriptPeer,
  };
  const peers: Peer[] = [];
  for (const name of options.peers) {
    try {
      const peer = await open[name]();
      peers.push(peer);
      report.peers[name] = peer.description;
    } catch (error) {
      if (!(error instanceof MissingPeer)) throw error;
      report.peers[name] = `skipped; ${error.message}`;
    }
    print(`${name.padEnd(10)}${report.peers[name]}`);
  }

  async function raceAll(
    title: string,
    workloads: readonly Workload[],
    among: Peer[],
  ): Promise<RaceResult[]> {
    const names = among.map((peer) => peer.name);
    const results: RaceResult[] = [];
    if (workloads.length > 0) print(`\n${raceHeading(title, names)}`);
    for (const workload of workloads) {
      const result = await race(workload, 'full', among, rounds);
      results.push(result);
      print(raceRow(result, names));
      for (const [peer, fault] of Object.entries(result.faults)) print(`  ${peer}: ${fault}`);
    }
    return results;
  }

  async function measure(set: Options['sets'][number]): Promise<Section> {
    const withLanewise = options.peers.includes('lanewise');
    switch (set) {
      case 'kernels':
      case 'variants': {
        const all = set === 'kernels' ? KERNELS : VARIANTS;
        const results = await raceAll(
          set,
          all.filter(({ kernel }) => options.workloads.includes(kernel.name)),
          peers,
        );
        return { results, figures: kernelFigures(results) };
      }
      case 'startup':
        return {
          results: [],
          figures: withLanewise ? startupFigures(measureStartup(settings, scratch, rounds)) : [],
        };
      case 'runtime': {
        const runtimes = peers.filter(({ name }) => name === 'lanewise' || name === 'pocl');
        const results = await raceAll(set, [launchChain], runtimes);
        const memory = withLanewise ? memoryFigures(measureMemory(settings, scratch)) : [];
        return { results, figures: [...results.flatMap(launchFigures), ...memory] };
      }
    }
  }

  for (const set of options.sets) {
    const section = await measure(set);
    report.sets[set] = section;
    if (section.figures.length > 0) print(`\n${section.figures.map(figureLine).join('\n')}`);
  }
  return report;
}
