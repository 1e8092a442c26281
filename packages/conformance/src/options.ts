import { LanewiseError } from '@lanewise/core';
import { describeFound } from '@lanewise/core/compiler';
import type { Mode } from '@lanewise/runtime';

const PARTS = [
  'language',
  'numerics',
  'elements',
  'barriers',
  'atomics',
  'subgroups',
  'memory',
  'streams',
  'errors',
  'commands',
] as const;
const MODES = ['checked', 'unchecked'] as const;

export type Part = (typeof PARTS)[number];

export interface ConformanceOptions {
  /** The default is all of them. */
  readonly parts?: readonly Part[] | undefined;
  /** The modes in which the kernels with known answers run. The default is both. */
  readonly modes?: readonly Mode[] | undefined;
  /**
   * What a launch does when it goes out of bounds or races. By default it absorbs the mistake, as
   * checked mode says. A backend for debugging fails the launch instead.
   */
  readonly mistakes?: 'absorbed' | 'reported' | undefined;
}

export type Settings = {
  readonly [Name in keyof ConformanceOptions]-?: NonNullable<ConformanceOptions[Name]>;
};

export function invalid(name: string, expected: string, found: unknown): LanewiseError {
  return new LanewiseError(
    'invalid-argument',
    `${name} must be ${expected}, but is ${describeFound(found)}.`,
  );
}

/** A misspelt or empty list would run nothing, and so pass. */
function someOf<Item>(name: string, known: readonly Item[], found: readonly Item[] = known): Item[] {
  const list: unknown = found;
  if (Array.isArray(list) && found.length > 0 && found.every((item) => known.includes(item))) {
    return known.filter((item) => found.includes(item));
  }
  throw invalid(name, `a list of one or more of ${known.join(', ')}`, found);
}

export function settingsFrom(options: ConformanceOptions): Settings {
  if (typeof options !== 'object' || options === null) throw invalid('The options', 'an object', options);
  const { parts, modes, mistakes = 'absorbed', ...others } = options;
  const [unknown] = Object.keys(others);
  if (unknown !== undefined) throw invalid("An option's name", 'parts, modes or mistakes', unknown);
  if (mistakes !== 'absorbed' && mistakes !== 'reported') {
    throw invalid('mistakes', "'absorbed' or 'reported'", mistakes);
  }
  return { parts: someOf('parts', PARTS, parts), modes: someOf('modes', MODES, modes), mistakes };
}
