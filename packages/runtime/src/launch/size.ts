import { LanewiseError } from '@lanewise/core';
import { describeFound, type Triple } from '@lanewise/core/compiler';
import type { Mode } from '../backend.js';
import { BufferHandle, viewOf } from '../buffer-handle.js';
import type { DeviceContext } from '../context.js';
import { checkOptions, invalid, mustBe } from '../failures.js';
import { partOf, type View } from '../memory/view.js';
import type { KernelEntry } from './kernel-cache.js';

/** A kernel counts threads and elements in i32. */
export const MAX_COUNT = 2 ** 31 - 1;
const COUNTS_BYTES = 12;
const OPTIONS = ['threads', 'groups', 'mode'];

export type Unit = 'threads' | 'groups';

export function checkedMode(mode: unknown): Mode {
  if (mode === undefined) return 'checked';
  if (mode === 'checked' || mode === 'unchecked') return mode;
  throw mustBe('mode', "'checked' or 'unchecked'", mode);
}

export function unitOf({ label }: KernelEntry, size: { readonly [Name in Unit]?: unknown }): Unit {
  if (typeof size === 'object' && size !== null && !Array.isArray(size)) {
    for (const name in size) {
      if (name !== 'threads' && name !== 'groups' && name !== 'mode') checkOptions('A launch', size, OPTIONS);
    }
    if (size.groups === undefined && size.threads !== undefined) return 'threads';
    if (size.threads === undefined && size.groups !== undefined) return 'groups';
  }
  throw invalid(
    `A launch of ${label} needs a size with either threads or groups, such as { threads: [n] }, but got ${describeFound(size)}.`,
  );
}

function threadsAlong(entry: KernelEntry, unit: Unit, counts: readonly unknown[], axis: 0 | 1 | 2): number {
  const count = axis < counts.length ? counts[axis] : 1;
  if (typeof count !== 'number' || !Number.isInteger(count) || count < 0)
    throw mustBe(`${unit}[${axis}] of ${entry.label}`, 'a whole number, 0 or more', count);
  const threads = unit === 'groups' ? count * entry.ir.workgroup[axis] : count;
  if (threads > MAX_COUNT) {
    throw new LanewiseError(
      'limit-exceeded',
      `${unit}[${axis}] of ${entry.label} asks for ${threads} threads, and an axis can have ${MAX_COUNT}. Use more axes, or several launches.`,
    );
  }
  return threads;
}

export function directThreads(entry: KernelEntry, unit: Unit, counts: readonly unknown[]): Triple {
  if (counts.length < 1 || counts.length > 3) {
    throw invalid(
      `${unit} of ${entry.label} must hold one to three counts, but is ${describeFound(counts)}.`,
    );
  }
  const x = threadsAlong(entry, unit, counts, 0);
  const y = threadsAlong(entry, unit, counts, 1);
  const z = threadsAlong(entry, unit, counts, 2);
  const { lastThreads: last, ir } = entry;
  if (x === last[0] && y === last[1] && z === last[2]) return last;
  const threads = [x, y, z] as const;
  if (
    entry.needsWholeGroups &&
    x * y * z > 0 &&
    threads.some((count, axis) => count % ir.workgroup[axis]! !== 0)
  ) {
    const groups = threads.map((count, axis) => Math.ceil(count / ir.workgroup[axis]!));
    throw invalid(
      `${entry.label} has a barrier or a subgroup operation, so it runs in whole groups of [${ir.workgroup.join(', ')}], but threads is [${threads.join(', ')}]. Launch { groups: [${groups.join(', ')}] }.`,
    );
  }
  return (entry.lastThreads = threads);
}

export function countsView(context: DeviceContext, entry: KernelEntry, unit: Unit, counts: unknown): View {
  if (!(counts instanceof BufferHandle) || counts.type.name !== 'u32' || counts.length < 3)
    throw mustBe(
      `${unit} of ${entry.label}`,
      'an array of one to three counts, or a u32 buffer that holds three',
      counts,
    );
  if (unit === 'threads' && entry.needsWholeGroups) {
    throw invalid(
      `${entry.label} has a barrier or a subgroup operation, so it runs in whole groups, and its threads cannot come from a buffer. Launch { groups: buffer }.`,
    );
  }
  return partOf(viewOf(counts, `${unit} of ${entry.label}`, context), 0, COUNTS_BYTES);
}
