export interface ListedTest {
  /** The test's place among all that were defined. */
  readonly index: number;
  /** The titles of its suites and its own, joined by ` > `. */
  readonly name: string;
}

export interface Outcome extends ListedTest {
  readonly status: 'passed' | 'failed' | 'skipped';
  /** Why it failed or was skipped. */
  readonly message?: string;
  readonly milliseconds: number;
}

export interface RunOptions {
  readonly only?: (name: string, index: number) => boolean;
  /** Multiplies every time limit, for an emulator. */
  readonly slowness?: number;
  readonly onStart?: (name: string, index: number) => void;
  readonly onOutcome?: (outcome: Outcome) => void;
}

interface Context {
  skip(reason?: string): never;
}

type Hook = () => unknown;
type Body = (context: Context) => unknown;
type Timing = number | { readonly timeout?: number } | undefined;

interface Step {
  readonly name: string;
  readonly body: Body;
  readonly timeout: number;
  readonly isHook: boolean;
  readonly suite: Suite;
}

interface Suite {
  readonly titles: readonly string[];
  readonly timeout: number;
  readonly hooks: Step[];
  readonly afterEach: Hook[];
  readonly outer?: Suite;
}

const DEFAULT_TIMEOUT_MS = 120_000;

class Skip extends Error {}

/** Vitest takes `(body, timeout)` and `(options, body)`. */
function sortOut<Call>(first: Call | Timing, second: Call | Timing): [Call, number | undefined] {
  const [call, timing] = (typeof first === 'function' ? [first, second] : [second, first]) as [Call, Timing];
  return [call, typeof timing === 'object' ? timing.timeout : timing];
}

function titleFor(template: string, values: readonly unknown[]): string {
  const left = [...values];
  return template.replace(/%[sdifjo]|\$(\w+)/g, (code, key: string | undefined) => {
    const value = key ? (values[0] as Record<string, unknown>)[key] : left.shift();
    return code === '%j' || typeof value === 'object' ? JSON.stringify(value) : String(value as string);
  });
}

function explain(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const cause = error.cause instanceof Error && !error.message.includes(error.cause.message);
  return `${error.name}: ${error.message}${cause ? ` (${explain(error.cause)})` : ''}`;
}

async function within(milliseconds: number, work: Hook): Promise<void> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const late = new Promise((_, reject) => {
    timer = setTimeout(() => reject(new Error(`It did not end within ${milliseconds} ms.`)), milliseconds);
  });
  try {
    await Promise.race([work(), late]);
  } finally {
    clearTimeout(timer);
  }
}

/** Collects tests, then runs them one at a time. */
export class Runner {
  #steps: Step[] = [];
  #suite: Suite = { titles: [], timeout: DEFAULT_TIMEOUT_MS, hooks: [], afterEach: [] };
  #cleanUps: Hook[] = [];

  readonly describe = (title: string, first: Hook | Timing, second?: Hook | Timing): void => {
    const outer = this.#suite;
    const [define, timeout = outer.timeout] = sortOut<Hook>(first, second);
    this.#suite = { titles: [...outer.titles, title], timeout, hooks: [], afterEach: [], outer };
    try {
      define();
      this.#steps.push(...this.#suite.hooks);
    } finally {
      this.#suite = outer;
    }
  };

  readonly test = Object.assign(
    (title: string, first: Body | Timing, second?: Body | Timing): void => {
      this.#steps.push(this.#step(title, ...sortOut<Body>(first, second), false));
    },
    {
      each:
        (rows: readonly unknown[]) =>
        (template: string, body: (...values: unknown[]) => unknown, timeout?: number): void => {
          for (const row of rows) {
            const values: unknown[] = rows.every(Array.isArray) ? (row as unknown[]) : [row];
            this.test(titleFor(template, values), () => body(...values), timeout);
          }
        },
      for:
        (rows: readonly unknown[]) =>
        (template: string, body: (row: unknown, context: Context) => unknown): void => {
          for (const row of rows)
            this.test(titleFor(template, [row].flat()), (context) => body(row, context));
        },
    },
  );

  readonly afterAll = (hook: Hook, timeout?: number): void => {
    this.#suite.hooks.unshift(this.#step('afterAll', hook, timeout, true));
  };

  readonly afterEach = (hook: Hook): void => {
    this.#suite.afterEach.unshift(hook);
  };

  readonly onTestFinished = (hook: Hook): void => {
    this.#cleanUps.unshift(hook);
  };

  /** What the next run would hold. */
  readonly listTests = (): ListedTest[] =>
    this.#steps.flatMap(({ name, isHook }, index) => (isHook ? [] : { index, name }));

  /** Runs what was defined since the last run. A hook has an outcome only if it fails. */
  readonly runTests = async (options: RunOptions = {}): Promise<Outcome[]> => {
    const { only, slowness = 1, onStart, onOutcome } = options;
    const steps = [...this.#steps.splice(0), ...this.#suite.hooks.splice(0)];
    const outcomes: Outcome[] = [];
    for (const [index, step] of steps.entries()) {
      if (!step.isHook && only?.(step.name, index) === false) continue;
      onStart?.(step.name, index);
      const start = performance.now();
      const verdict = await this.#run({ ...step, timeout: slowness * step.timeout });
      if (step.isHook && verdict.status === 'passed') continue;
      const outcome = { index, name: step.name, ...verdict, milliseconds: performance.now() - start };
      outcomes.push(outcome);
      onOutcome?.(outcome);
    }
    return outcomes;
  };

  #step(title: string, body: Body, timeout: number | undefined, isHook: boolean): Step {
    const name = [...this.#suite.titles, title].join(' > ');
    return { name, body, timeout: timeout ?? this.#suite.timeout, isHook, suite: this.#suite };
  }

  async #run({ body, timeout, isHook, suite }: Step): Promise<Pick<Outcome, 'status' | 'message'>> {
    const errors: unknown[] = [];
    const attempt = (work: Hook): Promise<unknown> =>
      within(timeout, work).catch((error) => errors.push(error));
    const skip = (reason?: string): never => {
      throw new Skip(reason);
    };
    await attempt(() => body({ skip }));
    for (let around = isHook ? undefined : suite; around; around = around.outer)
      for (const hook of around.afterEach) await attempt(hook);
    for (const cleanUp of this.#cleanUps.splice(0)) await attempt(cleanUp);

    const failures = errors.filter((error) => !(error instanceof Skip));
    if (failures.length > 0) return { status: 'failed', message: explain(failures[0]) };
    return errors[0] instanceof Skip
      ? { status: 'skipped', message: errors[0].message }
      : { status: 'passed' };
  }
}
