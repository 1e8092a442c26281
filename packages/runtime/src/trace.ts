import { describeFound } from '@lanewise/core/compiler';
import { invalid } from './failures.js';
import type { Profile } from './profile.js';

/** A viewer rounds to nanoseconds, and drops or nests a span that then starts before the last has ended. */
const GAP_NANOSECONDS = 2;

/** Profiles of one device as JSON in the Trace Event format, which Perfetto opens. Each stream is a track. */
export function toTrace(...profiles: readonly Profile[]): string {
  for (const profile of profiles) {
    if (!Array.isArray(profile?.spans)) {
      throw invalid(`toTrace() takes what profile() resolves to, but got ${describeFound(profile)}.`);
    }
  }
  const spans = [...new Set(profiles.flatMap((profile) => profile.spans))].toSorted(
    (a, b) => a.startMs - b.startMs,
  );
  const nanoseconds = (milliseconds: number): number => Math.round(milliseconds * 1e6);
  const trackEnds = new Map<number, number>();
  const events = spans.map(({ name, kind, stream, startMs, durationMs }) => {
    const from = nanoseconds(startMs - spans[0]!.startMs);
    const start = Math.max(from, trackEnds.get(stream) ?? 0);
    const end = Math.max(start, from + nanoseconds(durationMs));
    trackEnds.set(stream, end + GAP_NANOSECONDS);
    return { ph: 'X', name, cat: kind, pid: 1, tid: stream + 1, ts: start / 1e3, dur: (end - start) / 1e3 };
  });
  const tracks = [...trackEnds.keys()].map((stream) => ({
    ph: 'M',
    name: 'thread_name',
    pid: 1,
    tid: stream + 1,
    args: { name: stream === 0 ? 'default stream' : `stream ${stream}` },
  }));
  return JSON.stringify({ displayTimeUnit: 'ns', traceEvents: [...tracks, ...events] });
}
