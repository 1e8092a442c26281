import type { OpName } from '@lanewise/core/compiler';
import { f32, type Device } from 'lanewise';
import { reference, ulpError } from './accuracy.js';
import { expressionOf, kernelFor, type Pair } from './evaluate.js';

/** WGSL leaves subnormals, and the sign of zero, open. */
export function isTiny(value: number): boolean {
  return Math.abs(value) < 2 ** -126;
}

export async function evaluateOn(
  device: Device,
  expression: string,
  pairs: readonly Pair[],
): Promise<number[]> {
  const [xs, ys] = [0, 1].map((axis) => device.upload(Float32Array.from(pairs, (pair) => pair[axis]!)));
  const out = device.alloc(f32, pairs.length);
  device.launch(kernelFor(expression, 'f32'), { xs: xs!, ys: ys!, out }, { threads: [pairs.length] });
  const results = Array.from(await out.read());
  for (const buffer of [xs!, ys!, out]) buffer.dispose();
  return results;
}

/** The worst error among the pairs whose arguments and answer are not tiny, and how many those are. */
export async function worstErrorOn(
  device: Device,
  op: OpName,
  all: readonly Pair[],
): Promise<{ ulps: number; at: Pair | undefined; count: number }> {
  const pairs = all.filter((pair) => ![...pair, reference(op, pair)].some(isTiny));
  const results = await evaluateOn(device, expressionOf(op), pairs);
  const errors = pairs.map((pair, index) => ulpError('f32', results[index]!, reference(op, pair)));
  const ulps = errors.reduce((most, error) => Math.max(most, error), 0);
  return { ulps, at: pairs[errors.indexOf(ulps)], count: pairs.length };
}
