import type { Device, Queue, Stream } from '../queue.js';

export type Candidate = (queue: Queue) => void;

const ROUNDS = 5;
/** A sample is repeated until it takes this long, so that the wait for the device does not decide it. */
const SAMPLE_MS = 2;
const MAX_REPEATS = 200;
/** After two rounds, a candidate this much slower than the best is timed no more. */
const HOPELESS = 1.5;
/** Times are noisy, so the preferred candidate stays unless another takes less than this part of its time. */
const CLEAR_WIN = 0.95;

async function millisecondsOf(stream: Stream, candidate: Candidate, repeats: number): Promise<number> {
  const start = performance.now();
  for (let count = 0; count < repeats; count++) candidate(stream);
  await stream.sync();
  return (performance.now() - start) / repeats;
}

/** Times the candidates in turns, on a stream of their own. One that fails drops out, unless they all do. */
export async function fastest(
  device: Device,
  candidates: Readonly<Record<string, Candidate>>,
  preferred: string,
): Promise<string> {
  const stream = device.createStream();
  const failures: unknown[] = [];
  const best = new Map<string, number>();
  for (const [name, candidate] of Object.entries(candidates)) {
    try {
      // The first run compiles.
      await millisecondsOf(stream, candidate, 1);
      best.set(name, await millisecondsOf(stream, candidate, 1));
    } catch (error) {
      failures.push(error);
      await stream.sync().catch(() => {});
    }
  }
  if (best.size === 0) throw failures[0];

  for (let round = 0; round < ROUNDS; round++) {
    const limit = round < 2 ? Infinity : HOPELESS * Math.min(...best.values());
    for (const [name, known] of best) {
      if (known > limit) continue;
      const repeats = Math.min(Math.ceil(SAMPLE_MS / known), MAX_REPEATS);
      best.set(name, Math.min(known, await millisecondsOf(stream, candidates[name]!, repeats)));
    }
  }
  const [winner, time] = [...best].toSorted(([, a], [, b]) => a - b)[0]!;
  return time < CLEAR_WIN * (best.get(preferred) ?? Infinity) ? winner : preferred;
}
