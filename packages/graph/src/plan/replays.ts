import { record, type Builder, type CommandBuffer } from '@lanewise/command-buffer';
import type { Device, DeviceBuffer, Stream } from '@lanewise/runtime';
import type { Stretch } from '../schedule/stretches.js';

type Buffers = readonly (DeviceBuffer | undefined)[];

/** A command buffer for each stretch of a plan. It is updated only when a run brings other buffers. */
export class Replays {
  readonly #device: Device;
  readonly #recorded = new Map<Stretch, { readonly commands: CommandBuffer; buffers: Buffers }>();

  constructor(device: Device) {
    this.#device = device;
  }

  submit(stream: Stream, stretch: Stretch, buffers: Buffers, builder: Builder): void {
    let last = this.#recorded.get(stretch);
    if (last && (last.buffers.length !== buffers.length || last.buffers.some((it, i) => it !== buffers[i]))) {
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
    last ??= { commands: record(this.#device, builder, { name: 'plan' }), buffers };
    this.#recorded.set(stretch, last);
    last.commands.submit(stream);
  }

  dispose(): void {
    for (const { commands } of this.#recorded.values()) commands.dispose();
    this.#recorded.clear();
  }
}
