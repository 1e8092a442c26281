import { ELEMENTS } from '@lanewise/core/compiler';
import type { DeviceBuffer } from '../buffer.js';
import { viewOf } from '../buffer-handle.js';
import type { DeviceContext } from '../context.js';
import { mustBe } from '../failures.js';
import { nothingToDo, type StreamOperation } from '../operation.js';
import { ONLY_OVERWRITES } from '../scheduling/task.js';
import { bytesOf, encode, fits, rangeOf } from './host-data.js';

export function fillOperation(
  context: DeviceContext,
  buffer: DeviceBuffer,
  value: number | bigint,
): StreamOperation {
  const view = viewOf(buffer, 'The buffer to fill', context);
  const type = buffer.type.name;
  if (!fits(ELEMENTS[type], value)) throw mustBe('The value to fill with', rangeOf(type), value);
  if (view.binding.bytes === 0) return nothingToDo('fill');
  const pattern = bytesOf(encode('The value', [value], type));
  const command = { kind: 'fill', target: view.binding, pattern } as const;
  return { name: 'fill', command, views: [view], access: ONLY_OVERWRITES, variant: undefined };
}
