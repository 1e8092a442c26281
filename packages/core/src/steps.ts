/**
 * Work that can be put down and taken up again. Whatever grows with a kernel's size is written this way, so that a
 * driver can let the event loop run in between. It does nothing until it is given to `yield*`, `advance` or `finish`.
 */
export type Steps<T = void> = Generator<void, T, void>;

/** An outcome that is ready, or the steps to it. */
export type Work<T> = T | Steps<T>;

/** A unit is about one statement of one pass. A pause costs more, since it goes up through every caller. */
const UNITS_PER_STEP = 64;
const NO_PAUSE = 2 ** 29;

/** What the running step has left. It decides where work pauses, and never what comes of it. */
let units = 0;

/** Counts work. A loop whose length follows the kernel's says `if (isDue()) yield;` in each pass. */
export function isDue(): boolean {
  return --units < 0;
}

/** Counts work that cannot pause, so that a pause follows it soon. */
export function charge(cost: number): void {
  units -= cost;
}

/** Takes one step. */
export function advance<T>(steps: Steps<T>): IteratorResult<void, T> {
  units = UNITS_PER_STEP;
  return steps.next();
}

/** Takes all the steps now. They count towards the step that is running, if one is. */
export function finish<T>(given: T | Generator<unknown, T, void>): T {
  const work = given as Work<T>;
  if (!isSteps(work)) return work;
  const before = units;
  units = NO_PAUSE;
  try {
    for (;;) {
      const step = work.next();
      if (step.done) return step.value;
    }
  } finally {
    units = Math.max(before - (NO_PAUSE - units), -NO_PAUSE);
  }
}

export function isSteps<T>(work: Work<T>): work is Steps<T> {
  return typeof (work as Partial<Steps<T>> | undefined)?.throw === 'function';
}

function* ready<T>(outcome: T): Steps<T> {
  if (isDue()) yield;
  return outcome;
}

export function toSteps<T>(work: Work<T>): Steps<T> {
  return isSteps(work) ? work : ready(work);
}

function* continuing<T, U>(steps: Steps<T>, next: (outcome: T) => Work<U>): Steps<U> {
  const work = next(yield* steps);
  return isSteps(work) ? yield* work : work;
}

/**
 * Goes on at once from an outcome that is ready, so that one function serves plain callers and stepwise ones. Prefer
 * it to a `function*` that is made for each statement: an engine gives each of those a prototype of its own.
 */
export function andThen<T, U>(work: Steps<T>, next: (outcome: T) => Work<U>): Steps<U>;
export function andThen<T, U>(work: Work<T>, next: (outcome: T) => Work<U>): Work<U>;
export function andThen<T, U>(work: Work<T>, next: (outcome: T) => Work<U>): Work<U> {
  return isSteps(work) ? continuing(work, next) : next(work);
}

function* ending<T>(steps: Steps<T>, end: () => void): Steps<T> {
  try {
    return yield* steps;
  } finally {
    end();
  }
}

/** A `finally` that waits for the last step, if `run` gives steps. */
export function bracket<T>(run: () => T, end: () => void): T {
  let isOver = true;
  try {
    const work = run();
    if (!isSteps(work)) return work;
    isOver = false;
    return ending(work, end) as T;
  } finally {
    if (isOver) end();
  }
}

export function* mapSteps<T, U>(
  items: Iterable<T>,
  convert: (item: T, index: number) => Work<U>,
): Steps<U[]> {
  const converted: U[] = [];
  for (const item of items) {
    const work = convert(item, converted.length);
    converted.push(isSteps(work) ? yield* work : work);
    if (isDue()) yield;
  }
  return converted;
}

export function* everyStep<T>(
  items: readonly T[],
  test: (item: T, index: number) => Steps<boolean>,
): Steps<boolean> {
  for (let index = 0; index < items.length; index++) if (!(yield* test(items[index]!, index))) return false;
  return true;
}

/** Visits the indices below `length` in ranges, with a pause between them. It suits work too light to count singly. */
export function* inPieces(length: number, piece: number, visit: (start: number, end: number) => void): Steps {
  for (let start = 0; start < length; start += piece) {
    if (start > 0) yield;
    visit(start, Math.min(start + piece, length));
  }
}

/** Work that is done once, however many want it. Any of them takes its next step. After a throw it starts afresh. */
export class Once<T> {
  readonly #start: () => Steps<T>;
  #steps: Steps<T> | undefined;
  #last: IteratorResult<void, T> | undefined;

  constructor(start: () => Steps<T>) {
    this.#start = start;
  }

  *get(): Steps<T> {
    while (!this.#last?.done) {
      const steps = this.#steps ?? this.#start();
      this.#steps = undefined;
      this.#last = steps.next();
      if (this.#last.done) break;
      this.#steps = steps;
      yield;
    }
    return this.#last.value;
  }
}
