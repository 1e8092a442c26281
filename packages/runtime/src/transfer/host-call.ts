import { viewOf } from '../buffer-handle.js';
import type { DeviceBuffer, HostArray } from '../buffer.js';
import { asLanewiseError } from '../failures.js';
import { Gate } from '../scheduling/gate.js';
import { StreamHandle } from '../stream.js';
import { checkHostLength, encode, newRawArray } from './host-data.js';
import { contiguous } from './layout.js';
import { enqueuePieces } from './pieces.js';

/**
 * Reads the inputs, gives them to `compute`, and writes what that gives to the output, all in the stream's order.
 * If it fails, the output is poisoned. `label` starts a sentence.
 */
export function enqueueHostCall(
  stream: StreamHandle,
  label: string,
  inputs: readonly DeviceBuffer[],
  output: DeviceBuffer,
  compute: (inputs: HostArray[]) => unknown,
): void {
  const context = StreamHandle.contextOf(stream)!;
  context.admitWrite();
  const { type, length } = output;
  const view = viewOf(output, 'The output', context);
  const host = newRawArray(type.name, length);
  const computed = new Gate();
  const finish = async (): Promise<void> => {
    const role = `${label}'s result`;
    const result = encode(role, await compute(await stream.readAll<HostArray[]>(inputs)), type.name);
    checkHostLength(role, result.length, length);
    host.set(result);
  };
  finish().then(
    () => computed.open(),
    (error: unknown) => computed.open(asLanewiseError(error, 'internal', `${label} failed`)),
  );
  const timeline = StreamHandle.timelineOf(stream);
  enqueuePieces(context, timeline, {
    direction: 'write',
    view,
    runs: contiguous(length),
    host,
    gate: computed,
  });
}
