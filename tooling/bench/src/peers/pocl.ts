import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MissingPeer, type Peer } from '../peer.js';
import type { Problem, Workload } from '../workload.js';
import { launchChain } from '../workloads/launch-chain.js';
import { buildHost, enterHost, type HostEntrant } from './host.js';

const HOW_TO_GET_IT =
  "it needs OpenCL's headers (Debian: ocl-icd-opencl-dev) and PoCL: run " +
  '`micromamba create -p DIR -c conda-forge pocl-cpu=7.1` and set OCL_ICD_VENDORS=DIR/etc/OpenCL/vendors';

export async function poclPeer(scratch: string, threads: number): Promise<Peer> {
  const executable = join(scratch, 'opencl');
  const env = { POCL_MAX_PTHREAD_COUNT: String(threads), POCL_AFFINITY: '1' };
  const enter = (workload: Workload, problem: Problem): HostEntrant => {
    const source = join(scratch, `${workload.kernel.name}.cl`);
    writeFileSync(source, workload.opencl);
    return enterHost({ executable, source, env }, workload, problem, scratch);
  };
  try {
    buildHost(executable, 'opencl.c', ['-O2', '-lOpenCL']);
    using trial = enter(launchChain, launchChain.problem('small'));
    return { name: 'pocl', description: (await trial.round()).version, enter };
  } catch (cause) {
    throw new MissingPeer(HOW_TO_GET_IT, { cause });
  }
}
