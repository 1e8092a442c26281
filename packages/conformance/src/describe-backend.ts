import type { Backend } from '@lanewise/runtime';
import { afterAll, describe } from 'vitest';
import { ATOMIC_CASES } from './cases/atomics.js';
import { LANGUAGE_CASES } from './cases/language.js';
import { NUMERIC_CASES } from './cases/numerics.js';
import { invalid, settingsFrom, type ConformanceOptions, type Part } from './options.js';
import { testCases } from './run-cases.js';
import { Subject } from './subject.js';
import { testBarriers } from './suites/barriers.js';
import { testCommands } from './suites/commands.js';
import { testControlFlow } from './suites/control-flow.js';
import { testElements } from './suites/elements.js';
import { testErrors } from './suites/errors.js';
import { testFailingCommands, testFailingLaunches } from './suites/failing-launches.js';
import { testGrowingCommands } from './suites/growing-commands.js';
import { testRecordedElements } from './suites/recorded-elements.js';
import { testMemory } from './suites/memory.js';
import { testRandomGraphs } from './suites/random-graphs.js';
import { testStreams } from './suites/streams.js';
import { testSubgroups } from './suites/subgroups.js';

/** A test may wait for a compiler, or for an interpreter on a busy machine. */
const TIMEOUT_MS = 120_000;

const SUITES: Readonly<Record<Part, (subject: Subject) => void>> = {
  language: (subject) => testCases(subject, LANGUAGE_CASES),
  numerics: (subject) => testCases(subject, NUMERIC_CASES),
  elements: testElements,
  barriers: testBarriers,
  atomics: (subject) => testCases(subject, ATOMIC_CASES),
  subgroups: testSubgroups,
  memory: testMemory,
  streams: testStreams,
  errors: (subject) => {
    testErrors(subject);
    testFailingLaunches(subject);
  },
  commands: (subject) => {
    testCommands(subject);
    testGrowingCommands(subject);
    testRecordedElements(subject);
    testControlFlow(subject);
    testFailingCommands(subject);
    testRandomGraphs(subject);
  },
};

/**
 * Defines the whole suite in the calling vitest file. `create` gives a new backend at each call, which the suite
 * disposes. A test that needs what the backend's `info` lacks is skipped, with the reason.
 */
export function describeBackend(
  name: string,
  create: () => Backend | Promise<Backend>,
  options: ConformanceOptions = {},
): void {
  if (typeof name !== 'string') throw invalid("The suite's name", 'a string', name);
  if (typeof create !== 'function') throw invalid('The backend', 'a function that makes one', create);
  const subject = new Subject(create, settingsFrom(options));
  describe(name, { timeout: TIMEOUT_MS }, () => {
    afterAll(() => subject.dispose(), TIMEOUT_MS);
    for (const part of subject.settings.parts) describe(part, () => SUITES[part](subject));
  });
}
