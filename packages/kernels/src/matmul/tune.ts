import { f32, type NumberType } from '@lanewise/core';
import type { Device, DeviceBuffer, Queue } from '@lanewise/runtime';
import { autotune, type TuningOptions } from '@lanewise/runtime/tuning';
import { CallChecks } from '../call-checks.js';
import { NO_HOOK } from '../fusion.js';
import { tuningKey } from './choice.js';
import { checkedShapes, PRODUCT_TYPES, SHAPE_OPTIONS, type MatmulShapes, type Operands } from './problem.js';
import { variantsFor } from './variants.js';

/**
 * Finds the fastest variant for products of these shapes, by timing them or from the disk cache. Later calls of
 * `matmul` on this device use it. Gives its name, or nothing for an empty product.
 */
export async function tuneMatmul(
  device: Device,
  shapes: MatmulShapes & { readonly type?: NumberType<(typeof PRODUCT_TYPES)[number]> | undefined },
  options?: TuningOptions,
): Promise<string | undefined> {
  const checks = new CallChecks('tuneMatmul', device, shapes, [...SHAPE_OPTIONS, 'type']);
  const { problem } = checkedShapes(checks, shapes);
  const { type = f32 } = shapes;
  checks.type('type', type, PRODUCT_TYPES);
  const { batch, m, n, k } = problem;
  if (batch * m * n * k === 0) return undefined;

  const held: DeviceBuffer[] = [];
  const ones = (queue: Queue, length: number): DeviceBuffer => {
    held.push(queue.alloc(type, length));
    // Memory that was never written may all be one page, which would make every variant look cached.
    queue.fill(held.at(-1)!, 1);
    return held.at(-1)!;
  };
  // Only a candidate that is timed needs them.
  let operands: Operands | undefined;
  const operandsOn = (queue: Queue): Operands =>
    (operands ??= {
      a: ones(queue, (batch - 1) * problem.a.batch + m * k),
      b: ones(queue, (batch - 1) * problem.b.batch + k * n),
      out: ones(queue, batch * m * n),
      epilogue: NO_HOOK,
    });

  const { byName, preferred } = variantsFor(device.device.info, type, problem);
  const candidates = Object.fromEntries(
    Object.entries(byName).map(([name, variant]) => [
      name,
      (queue: Queue) => variant(queue, problem, operandsOn(queue)),
    ]),
  );
  try {
    return await autotune(device, { key: tuningKey(type, problem), candidates, preferred }, options);
  } finally {
    for (const buffer of held) buffer.dispose();
  }
}
