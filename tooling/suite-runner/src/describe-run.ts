import { beforeAll, describe, expect, test } from 'vitest';
import type { ListedTest, Outcome } from './runner.js';

export interface RemoteRun {
  readonly tests: readonly ListedTest[];
  readonly run: () => Promise<{ readonly outcomes: readonly Outcome[] }>;
  /** What else the result must hold, to show where the tests ran. */
  readonly expected: object;
  readonly timeout: number;
}

/** Reports each test that another program runs as a test of vitest's. */
export function describeRun(title: string, { tests, run, expected, timeout }: RemoteRun): void {
  describe(title, () => {
    let result: Awaited<ReturnType<typeof run>>;
    beforeAll(async () => void (result = await run()), timeout);

    test('the suite runs where it should, and nothing fails outside a test', () => {
      expect(result).toMatchObject(expected);
      expect(result.outcomes.filter(({ index }) => !tests.some((test) => test.index === index))).toEqual([]);
    });

    for (const { index, name } of tests) {
      test(name, ({ skip }) => {
        const outcome = result.outcomes.find((outcome) => outcome.index === index);
        if (outcome?.status === 'skipped') skip(outcome.message);
        expect(outcome?.status, outcome?.message).toBe('passed');
      });
    }
  });
}
