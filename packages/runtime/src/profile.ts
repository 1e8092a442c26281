import type { Command } from './backend.js';
import type { Task } from './scheduling/task.js';

/** One command that ran, or one submit of a command buffer. */
export interface ProfileSpan {
  /** A kernel's or a command buffer's name, or else the same as `kind`. */
  readonly name: string;
  readonly kind: Command['kind'] | 'graph';
  /** 0 is the default stream. The others count up in the order of their creation. */
  readonly stream: number;
  /** On a clock that all of one device's streams share. */
  readonly startMs: number;
  readonly durationMs: number;
}

export interface KernelTime {
  readonly name: string;
  readonly launches: number;
  readonly totalMs: number;
}

export interface Profile {
  /** `host` where the device has no timestamps: each command then ran alone, and its time includes the trip. */
  readonly clock: 'device' | 'host';
  /** The sum of the spans. It leaves out compilation and idle time. */
  readonly totalMs: number;
  /** The most costly first. */
  readonly kernels: readonly KernelTime[];
  readonly spans: readonly ProfileSpan[];
}

export function recordSpan({ command, variant, timeline, profiles }: Task, start: number, end: number): void {
  const { kind } = command!;
  // A GPU's coarse clock can run backwards over a short command.
  const durationMs = Math.max(0, end - start);
  const name = command?.kind === 'graph' ? command.name : (variant?.name ?? kind);
  const span = { name, kind, stream: timeline.id, startMs: start, durationMs };
  for (const spans of profiles!) spans.push(span);
}

export function summarize(spans: readonly ProfileSpan[], clock: Profile['clock']): Profile {
  const kernels = new Map<string, KernelTime>();
  for (const { name, kind, durationMs } of spans) {
    if (kind !== 'launch' && kind !== 'launch-indirect') continue;
    const { launches = 0, totalMs = 0 } = kernels.get(name) ?? {};
    kernels.set(name, { name, launches: launches + 1, totalMs: totalMs + durationMs });
  }
  return {
    clock,
    totalMs: spans.reduce((sum, span) => sum + span.durationMs, 0),
    kernels: [...kernels.values()].toSorted((a, b) => b.totalMs - a.totalMs),
    spans,
  };
}
