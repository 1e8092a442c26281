import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MissingPeer, type Peer } from '../peer.js';
import type { Problem, Workload } from '../workload.js';
import { launchChain } from '../workloads/launch-chain.js';
import { argumentKinds, buildHost, enterHost, type HostEntrant } from './host.js';

const FLAGS = ['-O3', '-march=native', '-ffast-math', '-fopenmp'];

export async function cPeer(scratch: string, threads: number): Promise<Peer> {
  const enter = (workload: Workload, problem: Problem): HostEntrant => {
    const executable = join(scratch, workload.kernel.name);
    const source = `${executable}.c`;
    const values = argumentKinds(workload).map(([, kind], index) => `${kind.toUpperCase()}(${index})`);
    writeFileSync(source, workload.c);
    buildHost(executable, 'loops.c', [
      ...FLAGS,
      `-DSOURCE="${source}"`,
      `-DARGUMENTS=${values.join()}`,
      '-lm',
    ]);
    const env = { OMP_NUM_THREADS: String(threads), OMP_PROC_BIND: 'true' };
    return enterHost({ executable, source, env }, workload, problem, scratch);
  };
  try {
    using trial = enter(launchChain, launchChain.problem('small'));
    return { name: 'c', description: `${(await trial.round()).version}, ${FLAGS.join(' ')}`, enter };
  } catch (cause) {
    throw new MissingPeer('it needs a C compiler with OpenMP: install gcc, or name one in CC', { cause });
  }
}
