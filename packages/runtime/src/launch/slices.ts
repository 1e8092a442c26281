import { advance, type Steps } from '@lanewise/core/stepwise';
import { nextTurn } from '../next-turn.js';

/** Half a frame. */
const SLICE_MILLISECONDS = 8;
/** After this, a job gives way to newer ones. Taking turns throughout would hold every job's memory at once. */
const PATIENCE_MILLISECONDS = 100;

interface Job {
  /** Tells whether the job is over. */
  step(): boolean;
  milliseconds: number;
}

export interface Slice {
  /** On the clock of `performance.now()`. */
  readonly ends: number;
  /** Settles when a new one can begin. */
  readonly over: Promise<void>;
}

export interface EventLoop {
  now(): number;
  nextTurn(): Promise<void>;
}

/** Runs steps on this thread, and gives all its jobs together one slice of time in each turn of the event loop. */
export class Slices {
  readonly #loop: EventLoop;
  readonly #fresh: Job[] = [];
  readonly #long: Job[] = [];
  /** It outlasts the jobs, so that those which follow one another through promises share it too. */
  #slice: Slice | undefined;
  #isWorking = false;

  constructor(loop: EventLoop) {
    this.#loop = loop;
  }

  get present(): Slice {
    return (this.#slice ??= {
      ends: this.#loop.now() + SLICE_MILLISECONDS,
      over: this.#loop.nextTurn().then(() => void (this.#slice = undefined)),
    });
  }

  /** Starts at once if the present slice has time left. */
  run<T>(steps: Steps<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const step = (): boolean => {
        try {
          const { done = false, value } = advance(steps);
          if (done) resolve(value as T);
          return done;
        } catch (error) {
          reject(error as Error);
          return true;
        }
      };
      this.#fresh.push({ step, milliseconds: 0 });
      if (!this.#isWorking) void this.#work();
    });
  }

  async #work(): Promise<void> {
    this.#isWorking = true;
    while (this.#fresh.length + this.#long.length > 0) {
      const { ends, over } = this.present;
      // Even with time left, what waits for a job runs first, so that it counts against the slice.
      await (this.#loop.now() < ends ? this.#serve(ends) : over);
    }
    this.#isWorking = false;
  }

  #serve(ends: number): undefined {
    const queue = this.#fresh.length > 0 ? this.#fresh : this.#long;
    const job = queue[0]!;
    const start = this.#loop.now();
    let isOver = job.step();
    while (!isOver && this.#loop.now() < ends) isOver = job.step();
    job.milliseconds += this.#loop.now() - start;
    if (isOver) queue.shift();
    else if (queue === this.#fresh && job.milliseconds > PATIENCE_MILLISECONDS)
      this.#long.push(queue.shift()!);
  }
}

/** A thread has one event loop, so all its devices share this. */
const shared = /* @__PURE__ */ new Slices({ now: () => performance.now(), nextTurn });

/** Takes the steps without holding the event loop, however many compilations are under way. */
export function inSlices<T>(steps: Steps<T>): Promise<T> {
  return shared.run(steps);
}

/** For work that takes its own steps, and yet shares each turn with the rest. */
export function presentSlice(): Slice {
  return shared.present;
}
