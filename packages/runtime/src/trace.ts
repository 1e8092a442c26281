import { describeFound } from '@lanewise/core/compiler';
import { invalid } from './failures.js';
import type { Profile } from './profile.js';

const MICROSECONDS_PER_MS = 1000;

/** Profiles of one device as JSON in the Trace Event format, which Perfetto opens. Each stream is a track. */
export function toTrace(...profiles: readonly Profile[]): string {
  for (const profile of profiles) {
    if (!Array.isArray(profile?.spans)) {
      throw invalid(`toTrace() takes what profile() resolves to, but got ${describeFound(profile)}.`);
    }
  }
  const spans = [...new Set(profiles.flatMap((profile) => profile.spans))];
  const origin = spans.reduce((earliest, { startMs }) => Math.min(earliest, startMs), Infinity);
  const tracks = [...new Set(spans.map(({ stream }) => stream))].map((stream) => ({
    ph: 'M',
    name: 'thread_name',
    pid: 1,
    tid: stream + 1,
    args: { name: stream === 0 ? 'default stream' : `stream ${stream}` },
  }));
  const events = spans.map(({ name, kind, stream, startMs, durationMs }) => ({
    ph: 'X',
    name,
    cat: kind,
    pid: 1,
    tid: stream + 1,
    ts: (startMs - origin) * MICROSECONDS_PER_MS,
    dur: durationMs * MICROSECONDS_PER_MS,
  }));
  return JSON.stringify({ displayTimeUnit: 'ns', traceEvents: [...tracks, ...events] });
}
