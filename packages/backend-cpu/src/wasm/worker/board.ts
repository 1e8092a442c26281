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
/** The start of the queue that last called for helpers. Idle workers watch that one, so it need not call again. */
export const CALLER = 3 * LINE;
/** The workers that are asleep, and those that are neither that nor leading. */
export const [ASLEEP, AT_HAND] = [CALLER + 1, CALLER + 2];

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
/** The number of seats in the leader's launch. */
export const WIDTH = LINE;
/** Its other fields, which `shared-launch.ts` lists. */
export const LAUNCH = 2 * LINE;
/** What helpers have done: their units, of all launches so far, and their time and any fault in this one. */
export const [REPORTED, BUSY, FAULT] = [4 * LINE, 4 * LINE + 1, 4 * LINE + 2];
/** 1 while the leader sleeps until a report comes. */
export const IS_AWAITED = 4 * LINE + 3;
/** A seat has the range of units that nobody has claimed, the size of a first chunk, and a lock on a part of the totals. */
const SEATS = 6 * LINE;
export const [CHUNK, IS_MERGING] = [1, 2];
/** Processors fetch lines in pairs. */
const SEAT = 2 * LINE;

export function queueStart(queue: number, teamSize: number): number {
  return 4 * LINE + queue * (SEATS + teamSize * SEAT);
}

export function slotStart(queueAt: number, submission: number): number {
  return queueAt + SLOTS + 4 * (submission & (DEPTH - 1));
}

export function seatStart(queueAt: number, seat: number): number {
  return queueAt + SEATS + seat * SEAT;
}

export function signal(board: Int32Array, sleepersToWake: number): void {
  Atomics.add(board, SIGNAL, 1);
  Atomics.notify(board, SIGNAL, sleepersToWake);
}

/** Makes sure that enough workers know of a queue's open launch. */
export function callHelpers(board: Int32Array, queueAt: number, width: number): void {
  const mustWake = Atomics.load(board, AT_HAND) < width - 1 && Atomics.load(board, ASLEEP) > 0;
  if (!mustWake && Atomics.load(board, CALLER) === queueAt) return;
  Atomics.store(board, CALLER, queueAt);
  signal(board, width - 1);
}

/** 0.1 to 0.3 ms, which bridges the gap between launches. */
export const SPINS = 10_000;

export function awaitChange(board: Int32Array, index: number, value: number): void {
  for (let spin = 0; spin < SPINS; spin++) if (Atomics.load(board, index) !== value) return;
  Atomics.wait(board, index, value);
}
