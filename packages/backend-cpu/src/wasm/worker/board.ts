/**
 * The words through which a team is given work and shares it. They lie outside the kernels' memory, where an
 * unchecked kernel cannot reach them. Each constant is an index, and what one thread writes often has its own
 * cache line.
 */
const LINE = 16;

/** Counts every event that could give an idle worker something to do. Idle workers wait on it. */
export const SIGNAL = 0;
/** Counts the messages that each worker has been sent. */
export const NEWS = LINE;
/** 1 while a bell is on its way to the host. */
export const BELL = 2 * LINE;

export const QUEUES = 16;
/** The batches that a queue holds at once. */
export const DEPTH = 2;

// The rest count from the start of a queue.
export const SUBMITTED = 0;
export const FINISHED = 1;
/** 1 while a worker leads the queue: it runs the next batch, and shares out the large launches. */
export const LED = 2;
/** 1 from a failure until the host resumes the queue. Batches then finish without running. */
export const HALTED = 3;
/** Each slot has a batch's address, its length in words, whether it is timed, and whether it has an outcome. */
const SLOTS = 4;
export const [ADDRESS, WORDS, TIMED, HAS_OUTCOME] = [0, 1, 2, 3];
/** 1 while others may join the leader's launch. The fields after it change only when nobody is helping. */
export const OPEN = LINE;
export const HELPERS = LINE + 1;
export const FAULT = LINE + 2;
/** The kernel, the address of its arguments, three thread counts, and the number of ranges. */
export const LAUNCH = LINE + 3;
/** Each range has its next unit of work, and its end. */
const RANGES = 2 * LINE;

export function queueStart(queue: number, teamSize: number): number {
  return 3 * LINE + queue * (RANGES + teamSize * LINE);
}

export function slotStart(queueAt: number, submission: number): number {
  return queueAt + SLOTS + 4 * (submission & (DEPTH - 1));
}

export function rangeStart(queueAt: number, range: number): number {
  return queueAt + RANGES + range * LINE;
}

export function signal(board: Int32Array, sleepersToWake: number): void {
  Atomics.add(board, SIGNAL, 1);
  Atomics.notify(board, SIGNAL, sleepersToWake);
}

/** 0.2 to 0.4 ms, which bridges the gap between launches. A seventh of that measures no better. */
const SPINS = 20_000;

export function awaitChange(board: Int32Array, index: number, value: number): void {
  for (let spin = 0; spin < SPINS; spin++) if (Atomics.load(board, index) !== value) return;
  Atomics.wait(board, index, value);
}
