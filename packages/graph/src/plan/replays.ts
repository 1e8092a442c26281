import { record, type Builder, type CommandBuffer } from '@lanewise/command-buffer';
import type { Device, DeviceBuffer, Stream } from '@lanewise/runtime';
import type { Stretch } from '../schedule/stretches.js';

/** A command buffer for each stretch of a plan. It is updated only when a run brings other buffers. */
export class Replays {
  readonly #device: Device;
  readonly #recorded = new Map<
    Stretch,
    { readonly commands: CommandBuffer; buffers: readonly (DeviceBuffer | undefined)[] }
  >();

  constructor(device: Device) {
    this.#device = device;
  }

  submit(
    stream: Stream,
    stretch: Stretch,
    buffers: readonly (DeviceBuffer | undefined)[],
    builder: Builder,
  ): void {
    let last = this.#recorded.get(stretch);
    if (
      last &&
      !(last.buffers.length === buffers.length && last.buffers.every((buffer, i) => buffer === buffers[i]))
    ) {
      try {
        last.commands.update(builder);
        last.buffers = buffers;
      } catch {
        // Other aliases or a newly tuned routine change the structure. Any other cause will be thrown again.
        last.commands.dispose();
        this.#recorded.delete(stretch);
        last = undefined;
      }
    }
    if (!last)
      this.#recorded.set(
        stretch,
        (last = { commands: record(this.#device, builder, { name: 'plan' }), buffers }),
      );
    last.commands.submit(stream);
  }

  dispose(): void {
    for (const { commands } of this.#recorded.values()) commands.dispose();
    this.#recorded.clear();
  }
}
