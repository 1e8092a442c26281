/** The test of known answers. It has three kernels, as the CUDA backend compiles that many at once. */
import { createDevice, type Backend, type Device } from '@lanewise/runtime';
import { mistakeIn } from '@lanewise/runtime/kit';
import { testArithmetic } from './arithmetic.js';
import { testCommands } from './commands.js';
import { testCooperation } from './cooperation.js';
import { failureFrom, type Failure } from './failure.js';

/** Far more than a busy GPU and a compiler on a cold disk need. */
const DEADLINE_SECONDS = 15;

export interface Trial {
  /** Never rejects, and settles even if the device hangs. */
  readonly failure: Promise<Failure | undefined>;
  /** Disposes the backend, and stops what still runs there. Never rejects. */
  end(): Promise<void>;
}

async function findMistakes(device: Device): Promise<Failure | undefined> {
  const parts = [testArithmetic, testCooperation, testCommands];
  const answers = await Promise.all(parts.map((part) => part(device)));
  const mistakes = answers.flat().flatMap((each) => mistakeIn(each) ?? []);
  if (mistakes.length === 0) return undefined;
  return { reason: `It gave wrong answers for ${mistakes.join(', ')}.`, lasts: true };
}

function withDeadline(work: Promise<Failure | undefined>): Promise<Failure | undefined> {
  let timer: ReturnType<typeof setInterval>;
  const late = new Promise<Failure>((resolve) => {
    // In ticks, so that a program that blocks the event loop uses up only one.
    let seconds = 0;
    timer = setInterval(() => {
      if (++seconds === DEADLINE_SECONDS)
        resolve({ reason: `It gave no answer in ${DEADLINE_SECONDS} s.`, lasts: true });
    }, 1000);
  });
  return Promise.race([work, late]).finally(() => clearInterval(timer));
}

/** Takes the backend over. None of the user's options apply, so none can fail the test. */
export function startTrial(backend: Backend): Trial {
  const device = createDevice(backend, { disposeTimeout: 1, log: () => {} });
  return {
    failure: withDeadline(findMistakes(device).catch(failureFrom)),
    // Its failures have been told through `failure`.
    end: () => device.dispose().catch(() => {}),
  };
}
