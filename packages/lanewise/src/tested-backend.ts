/** Lets a GPU become the default only once it has given known answers. */
import { loadSelfTest, unlessGpuPassed } from '#host';
import type { Backend, Logger } from '@lanewise/runtime';
import { identify, type GpuIdentity } from './gpu-identity.js';
import { failureFrom, type Failure } from './self-test/failure.js';
import type { Trial } from './self-test/run.js';

/** A process keeps the driver that it loaded, so these hold until it ends. */
const verdicts = new Map<string, Promise<Failure | undefined>>();

function verdictOn(gpu: GpuIdentity, test: () => Promise<Failure | undefined>): Promise<Failure | undefined> {
  const key = JSON.stringify(gpu);
  let verdict = verdicts.get(key);
  if (!verdict) {
    verdict = unlessGpuPassed(gpu, test).then((failure) => {
      if (failure && !failure.lasts) verdicts.delete(key);
      return failure;
    });
    verdicts.set(key, verdict);
  }
  return verdict;
}

async function discard(backend: Backend): Promise<void> {
  try {
    await backend.dispose();
  } catch {
    // A GPU that has failed its test may fail at this too.
  }
}

/**
 * Takes `backend` over, and gives a backend on which nothing has run, or why the GPU failed. A test uses its backend
 * up, and `restart` then opens the same GPU again.
 */
export async function testedBackend(
  backend: Backend,
  restart: () => Promise<Backend>,
  log: Logger,
): Promise<Backend | Failure> {
  let trial: Trial | undefined;
  const test = async (): Promise<Failure | undefined> => {
    log('backend', `testing ${backend.info.backend} with known answers`);
    trial = (await loadSelfTest()).startTrial(backend);
    return trial.failure;
  };
  const failure = await verdictOn(identify(backend), () => test().catch(failureFrom));
  if (failure) {
    // A GPU that hangs may never finish closing.
    void (trial ? trial.end() : discard(backend));
    return failure;
  }
  if (!trial) return backend;
  try {
    // While the first is open, the second shares its CUDA context, which is slow to make.
    return await restart();
  } finally {
    await trial.end();
  }
}
