import type { LanewiseError } from '@lanewise/core';
import { failureOf } from '@lanewise/core/compiler';
import type { Block } from './block.js';
import type { DeviceParts } from './device-parts.js';
import { SLOT_WORDS } from './own-kernels.js';
import type { Leg } from './pacing/leg.js';
import type { BoundProgram } from './program.js';
import type { Readback } from './readback.js';
import {
  forEachPiece,
  GRID_WORDS,
  groupsOf,
  slotOffset,
  type Dispatch,
  type IndirectDispatch,
  type Step,
  type Write,
} from './steps.js';
import type { Stopwatch } from './stopwatch.js';
import { FIRST_GROUP, GROUPS, THREADS, VIEWS } from './wgsl/launch-layout.js';

/** Up to here, a write that must follow encoded work rides in the ring, and saves a submit. */
const MAX_RING_WRITE = 2 ** 14;

export interface RecordingParts extends DeviceParts {
  readonly readback: Readback;
  readonly leg: Leg;
  /** Takes the failures that only the device can find, by the index of their command, as `readback` delivers. */
  readonly failures: Map<number, LanewiseError>;
  readonly timing: { readonly stopwatch: Stopwatch; readonly times: Float64Array } | undefined;
}

/**
 * Encodes steps into as few passes and submits as it can: one of each, unless a copy comes between dispatches, a
 * large write follows work on its buffer, the ring fills, or a submit may take long. All of its calls must be
 * made in one go.
 */
export class Recording {
  readonly #parts: RecordingParts;
  #encoder: GPUCommandEncoder | undefined;
  #pass: GPUComputePassEncoder | undefined;
  #pipeline: GPUComputePipeline | undefined;
  /** The dispatch whose bind group and uniform are set. */
  #previous: Dispatch | undefined;
  /** What this submit names. A write to the queue would overtake that work. */
  readonly #touched = new Set<Block>();
  /** Their verdicts are copied out when the pass ends. */
  readonly #unjudged: { readonly step: IndirectDispatch; readonly command: number }[] = [];
  #command = 0;

  constructor(parts: RecordingParts) {
    this.#parts = parts;
  }

  /** Encodes the steps of the command whose index is `command`. */
  add(steps: readonly Step[], command: number): void {
    const { timing, leg } = this.#parts;
    this.#command = command;
    const last = steps.at(-1);
    // A place in `grids` is read out before it is used again.
    if (last?.kind === 'dispatch-indirect' && this.#unjudged.some(({ step }) => step.grid === last.grid)) {
      this.#betweenPasses();
    }
    for (const step of steps) {
      if (leg.add(step) || timing?.stopwatch.hasRoom === false) this.submit();
      // Empty passes time what happens outside a pass.
      const isMarked = timing && step.kind !== 'dispatch' && step.kind !== 'dispatch-indirect';
      if (isMarked) this.#inPass();
      this.#encode(step);
      if (isMarked) this.#inPass();
    }
    if (timing) this.#betweenPasses();
  }

  /**
   * Submits what is left, and then a copy to map. Only a mapping shows that work has run:
   * `onSubmittedWorkDone` resolves on a lost device too.
   */
  finish(): void {
    const { readback, ring } = this.#parts;
    readback.copy(this.#betweenPasses(), ring.buffer, 0, 4, () => {});
    this.submit();
  }

  submit(): void {
    const { device, ring, sites, readback, timing } = this.#parts;
    const encoder = this.#betweenPasses();
    sites.collect(encoder, readback);
    timing?.stopwatch.resolve(encoder, readback, timing.times);
    ring.upload();
    this.#encoder = undefined;
    this.#touched.clear();
    device.queue.submit([encoder.finish()]);
  }

  #encode(step: Step): void {
    switch (step.kind) {
      case 'dispatch':
        return this.#dispatch(step);
      case 'dispatch-indirect':
        return this.#dispatchIndirect(step);
      case 'copy':
        this.#touched.add(step.source).add(step.target);
        return this.#betweenPasses().copyBufferToBuffer(
          step.source.buffer,
          step.from,
          step.target.buffer,
          step.to,
          step.bytes,
        );
      case 'clear':
        this.#touched.add(step.target);
        return this.#betweenPasses().clearBuffer(step.target.buffer, step.to, step.bytes);
      case 'write':
        return this.#write(step);
      case 'read':
        this.#touched.add(step.source);
        return this.#parts.readback.copy(
          this.#betweenPasses(),
          step.source.buffer,
          step.from,
          step.bytes,
          step.deliver,
        );
    }
  }

  #dispatch(step: Dispatch): void {
    const { bound, scalars, threads, slot } = step;
    const { maxGroups, ring } = this.#parts;
    const groups = groupsOf(step);
    if (step.checksSlot) {
      return this.#bind(
        bound,
        [this.#writeSizeless(step), slotOffset(slot!)],
        slot!.gate.table,
      ).dispatchWorkgroups(...groups);
    }
    const previous = this.#previous;
    if (
      !slot &&
      previous?.bound === bound &&
      previous.scalars === scalars &&
      previous.threads.every((count, axis) => count === threads[axis])
    ) {
      return this.#pass!.dispatchWorkgroups(...groups);
    }
    let pieces = 0;
    forEachPiece(step, maxGroups, (first, size) => {
      const offset = this.#writeUniform(bound, scalars);
      const at = offset / 4;
      const { integers } = ring;
      for (let axis = 0; axis < 3; axis++) {
        integers[at + FIRST_GROUP + axis] = first[axis]!;
        integers[at + THREADS + axis] = threads[axis]!;
        integers[at + GROUPS + axis] = groups[axis]!;
      }
      integers[at + FIRST_GROUP + 3] = 0;
      const pass = this.#bind(bound, [offset]);
      if (slot)
        pass.dispatchWorkgroupsIndirect(slot.gate.table!.buffer, slotOffset(slot) + 4 * SLOT_WORDS * pieces);
      else pass.dispatchWorkgroups(...size);
      pieces++;
    });
    if (pieces === 1 && !bound.pipeline.mayFail) this.#previous = step;
  }

  #dispatchIndirect(step: IndirectDispatch): void {
    const { bound, grid } = step;
    this.#bind(bound, [this.#writeSizeless(step), grid]).dispatchWorkgroupsIndirect(
      this.#parts.grids.buffer,
      grid,
    );
    this.#unjudged.push({ step, command: this.#command });
  }

  /** The uniform of a launch whose sizes are on the device. */
  #writeSizeless({ bound, scalars }: Dispatch | IndirectDispatch): number {
    const offset = this.#writeUniform(bound, scalars);
    this.#parts.ring.integers.fill(0, offset / 4, offset / 4 + VIEWS);
    return offset;
  }

  /** Fills all of a launch's uniform but its sizes, and gives its offset. */
  #writeUniform({ ir, pipeline, views }: BoundProgram, scalars: readonly number[]): number {
    const { ring, sites, failures } = this.#parts;
    if (pipeline.mayFail && !sites.hasRoom) this.submit();
    const offset = this.#reserve(pipeline.launchBytes);
    let at = offset / 4 + VIEWS;
    for (const word of views) ring.integers[at++] = word;
    for (let i = 0; i < scalars.length; i++) {
      (ir.scalars[i]!.element === 'f32' ? ring.floats : ring.integers)[at + i] = scalars[i]!;
    }
    if (pipeline.mayFail) {
      const command = this.#command;
      ring.integers[at + scalars.length] = sites.reserve((site) =>
        failures.set(command, failureOf(ir, site)),
      );
    }
    return offset;
  }

  #bind(bound: BoundProgram, offsets: number[], grids?: Block): GPUComputePassEncoder {
    const { pipeline, windows } = bound;
    const pass = this.#inPass();
    if (this.#pipeline !== pipeline.compiled) pass.setPipeline((this.#pipeline = pipeline.compiled!));
    pass.setBindGroup(0, (bound.bindGroup ??= pipeline.bindGroup(windows, grids)), offsets);
    for (const { block } of windows) this.#touched.add(block);
    this.#previous = undefined;
    return pass;
  }

  #write({ data, target, to }: Write): void {
    const { device, ring, timing } = this.#parts;
    if (timing || this.#touched.has(target)) {
      if (data.length <= MAX_RING_WRITE) {
        const offset = this.#reserve(data.length);
        ring.bytes.set(data, offset);
        this.#touched.add(target);
        return this.#betweenPasses().copyBufferToBuffer(ring.buffer, offset, target.buffer, to, data.length);
      }
      this.submit();
    }
    device.queue.writeBuffer(target.buffer, to, data);
  }

  #reserve(bytes: number): number {
    const { ring } = this.#parts;
    if (!ring.hasRoom(bytes)) this.submit();
    return ring.reserve(bytes);
  }

  #inPass(): GPUComputePassEncoder {
    if (this.#pass) return this.#pass;
    const { timing } = this.#parts;
    const descriptor = timing ? { timestampWrites: timing.stopwatch.time(this.#command) } : {};
    return (this.#pass = this.#betweenPasses().beginComputePass(descriptor));
  }

  #betweenPasses(): GPUCommandEncoder {
    const encoder = (this.#encoder ??= this.#parts.device.createCommandEncoder());
    this.#pass?.end();
    this.#pass = this.#pipeline = this.#previous = undefined;
    const { readback, grids, failures } = this.#parts;
    for (const { step, command } of this.#unjudged.splice(0)) {
      readback.copy(encoder, grids.buffer, step.grid, 4 * GRID_WORDS, (data) => {
        const error = step.judge(data);
        if (error) failures.set(command, error);
      });
    }
    return encoder;
  }
}
