import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Lanes } from '../hardware.js';
import { MissingPeer, type Peer } from '../peer.js';
import type { Problem, Workload } from '../workload.js';
import { saxpy } from '../workloads/saxpy.js';
import { argumentKinds, buildHost, callFlags, enterHost, openMpEnv, type HostEntrant } from './host.js';

const HOW_TO_GET_IT =
  "it needs a C compiler with OpenMP, and conda-forge's ispc: put that on PATH, or name it in ISPC";

/** Two vectors are in flight, as in Lanewise, where ISPC has such a target. */
const TARGETS: Readonly<Record<Lanes, string>> = {
  4: process.arch === 'x64' ? 'sse4-i32x8' : 'neon-i32x8',
  8: 'avx2-i32x16',
  16: 'avx512skx-i32x16',
};

/** Each thread calls `run` with its own slice, whose part of `count` things is from `FIRST` up to `END`. */
const PRELUDE = `
#define SLICE uniform int slice, uniform int slices
#define FIRST(count) ((uniform int)((uniform int64)(count) * slice / slices))
#define END(count) ((uniform int)((uniform int64)(count) * (slice + 1) / slices))
`;

function ispc(...args: string[]): string {
  return execFileSync(process.env.ISPC ?? 'ispc', args, { encoding: 'utf8', stdio: 'pipe' });
}

export async function ispcPeer(scratch: string, threads: number, lanes: Lanes): Promise<Peer> {
  const flags = ['-O2', `--target=${TARGETS[lanes]}`, '--opt=fast-math'];
  const enter = (workload: Workload, problem: Problem): HostEntrant => {
    const executable = join(scratch, `${workload.kernel.name}-ispc`);
    const [source, object, header] = [`${executable}.ispc`, `${executable}.o`, `${executable}.h`];
    writeFileSync(source, `${PRELUDE}${workload.ispc}\n`);
    ispc(...flags, '--pic', source, '-o', object, '-h', header);
    buildHost(executable, 'slices.c', [
      '-O2',
      '-fopenmp',
      ...callFlags(header, argumentKinds(workload)),
      object,
    ]);
    return enterHost({ executable, source, env: openMpEnv(threads) }, workload, problem, scratch);
  };
  try {
    using trial = enter(saxpy, saxpy.problem('small'));
    await trial.round();
    const description = `ISPC ${/\d+\.\d+\.\d+/.exec(ispc('--version'))?.[0]}, ${flags.join(' ')}`;
    return { name: 'ispc', description, covers: (workload) => workload.ispc !== undefined, enter };
  } catch (cause) {
    throw new MissingPeer(HOW_TO_GET_IT, { cause });
  }
}
