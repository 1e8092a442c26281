import { host } from '#host';
import { LanewiseError } from '@lanewise/core';
import { interpretInSlices, type KernelIR, type Triple } from '@lanewise/core/compiler';
import { defineNumerics, expandSubgroups, type Steps } from '@lanewise/core/stepwise';
import type {
  Backend,
  Batch,
  BatchResult,
  Command,
  DeviceInfo,
  LaunchCommand,
  Region,
} from '@lanewise/runtime';
import { gridTooLarge, inSlices, threadsFromCounts } from '@lanewise/runtime/kit';
import { MAX_LINES } from '../console/rewrite.js';
import { capNotice } from '../console/transcript.js';
import { cpuLimits, ELEMENT_SUPPORT, MAX_STREAMS, MAX_THREADS_PER_AXIS } from '../limits.js';
import { SUBGROUP_SIZE } from '../subgroup-size.js';
import { TimeSlicer } from '../time-slicer.js';

function bytesOf({ memory, offset, bytes }: Region<ArrayBuffer>): Uint8Array {
  return new Uint8Array(memory, offset, bytes);
}

function repeat(pattern: Uint8Array, target: Uint8Array): void {
  target.set(pattern);
  for (let filled = pattern.length; filled < target.length; filled *= 2) target.copyWithin(filled, 0, filled);
}

function cappedConsole(kernelName: string): (line: string) => void {
  let lines = 0;
  return (line) => {
    if (++lines <= MAX_LINES) console.log(line);
    else if (lines === MAX_LINES + 1) console.log(capNotice(kernelName, 'launch'));
  };
}

function* strictForm(ir: KernelIR): Steps<KernelIR> {
  return yield* defineNumerics(yield* expandSubgroups(ir, SUBGROUP_SIZE));
}

/** Interprets kernels on the JavaScript thread, and fails a launch that goes out of bounds or races. */
export class CheckEngine implements Backend<ArrayBuffer, KernelIR> {
  readonly info: DeviceInfo = {
    backend: 'cpu',
    engine: 'check',
    name: host.processorName(),
    limits: cpuLimits(host.memoryBytes(), host.maxArrayBytes),
    features: { f64: true, subgroups: true, timestamps: true },
    computeUnits: 1,
    vectorWidths: [1],
    subgroupSize: SUBGROUP_SIZE,
    matrixUnits: [],
    types: ELEMENT_SUPPORT,
    notes: ['The check engine interprets one thread at a time, to find mistakes.'],
  };
  readonly maxStreams = MAX_STREAMS;
  readonly pooling = 'sliced';
  readonly allocatesZeros = true;

  readonly #slicer = new TimeSlicer();

  allocate(bytes: number): ArrayBuffer | undefined {
    try {
      return new ArrayBuffer(bytes);
    } catch {
      return undefined;
    }
  }

  free(): void {}

  compile(ir: KernelIR): Promise<KernelIR> {
    return inSlices(strictForm(ir));
  }

  release(): void {}

  async submit({ commands, timed }: Batch<ArrayBuffer, KernelIR>): Promise<BatchResult> {
    const times: number[] = [];
    const timing = timed ? { times } : {};
    for (const [index, command] of commands.entries()) {
      if (this.#slicer.isDue) await this.#slicer.pause();
      const start = performance.now();
      try {
        await this.#run(command);
      } catch (error) {
        if (!(error instanceof LanewiseError)) throw error;
        return { ...timing, failure: { index, error } };
      }
      if (timed) times.push(start, performance.now());
    }
    return timing;
  }

  interrupt(): void {
    this.#slicer.stop();
  }

  dispose(): void {}

  writeNow(target: Region<ArrayBuffer>, source: Uint8Array): void {
    bytesOf(target).set(source);
  }

  readNow(source: Region<ArrayBuffer>, target: Uint8Array): void {
    target.set(bytesOf(source));
  }

  #run(command: Command<ArrayBuffer, KernelIR>): Promise<void> {
    switch (command.kind) {
      case 'launch':
        return this.#launch(command, command.threads);
      case 'launch-indirect': {
        const counts = new Uint32Array(command.counts.memory, command.counts.offset, 3);
        return this.#launch(command, threadsFromCounts(counts, command.unit, command.program.workgroup));
      }
      case 'copy':
        return this.#copy(bytesOf(command.source), bytesOf(command.target));
      case 'write':
        return this.#copy(command.source, bytesOf(command.target));
      case 'read':
        return this.#copy(bytesOf(command.source), command.target);
      case 'fill': {
        const target = bytesOf(command.target);
        return this.#slicer.inPieces(target.length, (start, end) =>
          repeat(command.pattern, target.subarray(start, end)),
        );
      }
    }
  }

  #copy(source: Uint8Array, target: Uint8Array): Promise<void> {
    return this.#slicer.inPieces(target.length, (start, end) =>
      target.set(source.subarray(start, end), start),
    );
  }

  async #launch(
    { program, buffers, scalars }: Omit<LaunchCommand<ArrayBuffer, KernelIR>, 'kind' | 'threads'>,
    threads: Triple,
  ): Promise<void> {
    if (threads.includes(0)) return;
    if (threads.some((count) => count > MAX_THREADS_PER_AXIS)) throw gridTooLarge(program.name, threads);
    const log = cappedConsole(program.name);
    const slices = interpretInSlices(program, {
      threads,
      buffers: buffers.map(bytesOf),
      scalars,
      strict: true,
      subgroupSize: SUBGROUP_SIZE,
      log,
    });
    while (!slices.next().done) await this.#slicer.pause();
  }
}
