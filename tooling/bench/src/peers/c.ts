import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Lanes } from '../hardware.js';
import { MissingPeer, type Peer } from '../peer.js';
import type { Problem, Workload } from '../workload.js';
import { launchChain } from '../workloads/launch-chain.js';
import { argumentKinds, buildHost, callFlags, enterHost, openMpEnv, type HostEntrant } from './host.js';

export async function cPeer(scratch: string, threads: number, lanes: Lanes): Promise<Peer> {
  const width = process.arch === 'x64' ? [`-mprefer-vector-width=${32 * lanes}`] : [];
  const flags = ['-O3', '-march=native', ...width, '-ffast-math', '-fopenmp'];
  // A block is two vectors, which is what Lanewise keeps in flight.
  const prelude = `#include <sys/param.h>\nenum { BLOCK = ${2 * lanes} };\n`;
  const enter = (workload: Workload, problem: Problem): HostEntrant => {
    const executable = join(scratch, workload.kernel.name);
    const source = `${executable}.c`;
    writeFileSync(source, prelude + workload.c);
    buildHost(executable, 'loops.c', [...flags, ...callFlags(source, argumentKinds(workload)), '-lm']);
    return enterHost({ executable, source, env: openMpEnv(threads) }, workload, problem, scratch);
  };
  try {
    using trial = enter(launchChain, launchChain.problem('small'));
    return { name: 'c', description: `${(await trial.round()).version}, ${flags.join(' ')}`, enter };
  } catch (cause) {
    throw new MissingPeer('it needs a C compiler with OpenMP: install gcc, or name one in CC', { cause });
  }
}
