import type { ProfileSpan } from 'lanewise';
import type { Inspection } from '../../protocol.js';
import { bar, hint, table, track } from '../dom.js';
import { formatCount, formatMs } from '../format.js';

const MAX_BARS_IN_A_ROW = 500;
const MAX_ROWS = 64;

const CLOCKS = {
  device: "The times are the device's own.",
  host: 'This device has no timestamps, so each command ran alone and its time includes the trip.',
};

export function timelineOf(profile: Inspection['profile']): HTMLElement[] {
  if (!profile?.spans.length)
    return [hint('Run a program to its end, and its commands appear here in time.')];
  const rows = new Map<string, ProfileSpan[]>();
  let [start, end] = [Infinity, -Infinity];
  for (const span of profile.spans) {
    const name = span.stream === 0 ? span.name : `${span.name} (stream ${span.stream})`;
    (rows.get(name) ?? rows.set(name, []).get(name)!).push(span);
    start = Math.min(start, span.startMs);
    end = Math.max(end, span.startMs + span.durationMs);
  }
  const whole = end - start || 1;
  const barOf = ({ kind, startMs, durationMs }: ProfileSpan): HTMLElement => {
    const drawn = bar((startMs - start) / whole, durationMs / whole, formatMs(durationMs));
    drawn.classList.toggle('transfer', ['read', 'write', 'copy', 'fill'].includes(kind));
    return drawn;
  };
  const cells = [...rows].slice(0, MAX_ROWS).map(([name, spans]) => {
    const stride = Math.ceil(spans.length / MAX_BARS_IN_A_ROW);
    return [
      name,
      formatCount(spans.length),
      formatMs(spans.reduce((sum, { durationMs }) => sum + durationMs, 0)),
      track(...spans.filter((_, index) => index % stride === 0).map(barOf)),
    ];
  });
  return [
    table('Timeline', ['Command', 'Runs', 'Total', `0 to ${formatMs(end - start)}`], cells),
    hint(`${CLOCKS[profile.clock]} Gaps are compilation and JavaScript. An animation shows its first frame.`),
  ];
}
