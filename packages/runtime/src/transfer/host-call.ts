import type { LanewiseError } from '@lanewise/core';
import { viewOf } from '../buffer-handle.js';
import type { DeviceBuffer, HostArray } from '../buffer.js';
import { asLanewiseError } from '../failures.js';
import { Gate } from '../scheduling/gate.js';
import { noteUnseen } from '../scheduling/unseen.js';
import { StreamHandle } from '../stream.js';
import { checkHostLength, copyElements, encode, newRawArray } from './host-data.js';
import { contiguous } from './layout.js';
import { enqueuePieces } from './pieces.js';
import { readBuffers } from './read-all.js';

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
  const timeline = StreamHandle.timelineOf(stream);
  const fetched = readBuffers(context, timeline, inputs, 'a host function');
  const finish = async (data: HostArray[]): Promise<void> => {
    try {
      const given = await context.hostCalls.run(label, computed, () => compute(data));
      if (computed.isOpen) return;
      const role = `${label}'s result`;
      const result = encode(role, given, type.name);
      checkHostLength(role, result.length, length);
      copyElements(result, host);
      computed.open();
    } catch (thrown) {
      if (computed.isOpen) return;
      const error = asLanewiseError(thrown, 'internal', `${label} failed`);
      // The function may have awaited this very error, which is not to say that the program knows of it.
      noteUnseen(error);
      computed.open(error);
    }
  };
  fetched.then(finish, (error: LanewiseError) => computed.open(error));
  enqueuePieces(context, timeline, {
    direction: 'write',
    view,
    runs: contiguous(length),
    host,
    gate: computed,
  });
}
