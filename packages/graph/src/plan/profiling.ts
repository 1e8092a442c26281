import { ELEMENTS } from '@lanewise/core/compiler';
import { finish } from '@lanewise/core/stepwise';
import type { Device } from '@lanewise/runtime';
import type { Around } from './run.js';
import type { OperationTime } from './types.js';

/** Adds each step's time to `times`. */
export function timing(device: Device, times: Promise<OperationTime>[]): Around {
  return (step, enqueue) => {
    const { name, output, inputs: operands, host } = step;
    let hostMs = 0;
    const watched =
      host &&
      async function (data: Parameters<typeof host>[0]): Promise<unknown> {
        const start = performance.now();
        const result = await host(data);
        hostMs = performance.now() - start;
        return result;
      };
    const copied = host ? [...operands, output] : [];
    const bytesCopied = copied.reduce((sum, { type, size }) => sum + size * ELEMENTS[type.name].bytes, 0);
    const token = device.startProfile();
    try {
      const rest = enqueue(watched ? { ...step, host: watched } : step);
      // After a pause, the time would count the work of others.
      if (rest) finish(rest);
    } finally {
      const time = device.endProfile(token).then(({ totalMs }): OperationTime => ({
        name,
        shape: output.shape,
        place: host ? 'host' : 'device',
        durationMs: totalMs + hostMs,
        bytesCopied,
      }));
      // The run reports a failure.
      time.catch(() => {});
      times.push(time);
    }
  };
}
