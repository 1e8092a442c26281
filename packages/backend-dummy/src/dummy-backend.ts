import { LanewiseError } from '@lanewise/core';
import { verify, type KernelIR } from '@lanewise/core/compiler';
import type { Backend, Batch, BatchResult, Command, DeviceInfo, Region } from '@lanewise/runtime';
import { infoFor, type DummyOptions } from './info.js';

/** What a job has asked of the device so far. */
export interface DryRunReport {
  /** The device memory that the pools hold now, and the most that they have held. */
  readonly bytesReserved: number;
  readonly peakBytes: number;
  readonly compiles: number;
  readonly launches: number;
  /** From the host, to the host, and within the device. */
  readonly bytesWritten: number;
  readonly bytesRead: number;
  readonly bytesCopied: number;
  readonly bytesFilled: number;
}

interface Block {
  readonly bytes: number;
}

interface Program {
  readonly ir: KernelIR;
}

function check(holds: boolean, fault: string): void {
  if (!holds) throw new LanewiseError('internal', `The dummy backend was given ${fault}.`);
}

/** A device that keeps accounts and no data. It ends each batch at once, so the accounts do not depend on timing. */
export class DummyBackend implements Backend<Block, Program> {
  readonly info: DeviceInfo;
  readonly maxStreams: number = 1;
  readonly pooling = 'sliced';
  readonly allocatesZeros = true;
  readonly #blocks = new Set<Block>();
  readonly #programs = new Set<Program>();
  readonly #staging = new WeakSet<object>();
  readonly #totals = {
    bytesReserved: 0,
    peakBytes: 0,
    compiles: 0,
    launches: 0,
    bytesWritten: 0,
    bytesRead: 0,
    bytesCopied: 0,
    bytesFilled: 0,
  };

  constructor(options: DummyOptions = {}) {
    this.info = infoFor(options);
  }

  /** Covers the work that has reached the backend, so await `sync()` first. */
  report(): DryRunReport {
    return { ...this.#totals };
  }

  allocate(bytes: number): Block | undefined {
    const totals = this.#totals;
    if (totals.bytesReserved + bytes > this.info.limits.memoryBytes) return undefined;
    totals.bytesReserved += bytes;
    totals.peakBytes = Math.max(totals.peakBytes, totals.bytesReserved);
    const block = { bytes };
    this.#blocks.add(block);
    return block;
  }

  free(block: Block): void {
    check(this.#blocks.delete(block), 'a block to free that is not allocated');
    this.#totals.bytesReserved -= block.bytes;
  }

  compile(ir: KernelIR): Program {
    verify(ir);
    this.#totals.compiles++;
    const program = { ir };
    this.#programs.add(program);
    return program;
  }

  release(program: Program): void {
    check(this.#programs.delete(program), 'a program to release that is not compiled');
  }

  submit({ commands, timed }: Batch<Block, Program>): BatchResult {
    for (const command of commands) this.#run(command);
    return timed ? { times: new Float64Array(2 * commands.length) } : {};
  }

  allocateStaging(bytes: number): Uint8Array {
    const memory = new Uint8Array(bytes);
    this.#staging.add(memory.buffer);
    return memory;
  }

  /** A dry run over several devices needs no room on the host. */
  canCopyFrom(peer: Backend): boolean {
    return peer instanceof DummyBackend;
  }

  dispose(): void {
    check(this.#blocks.size + this.#programs.size === 0, 'no chance to free all of its blocks and programs');
  }

  #run(command: Command<Block, Program>): void {
    const totals = this.#totals;
    switch (command.kind) {
      case 'launch':
      case 'launch-indirect':
        check(this.#programs.has(command.program), 'a launch of a program that is not compiled');
        check(command.scalars.length === command.program.ir.scalars.length, 'the wrong number of scalars');
        for (const buffer of command.buffers) this.#sizeOf(buffer);
        if (command.kind === 'launch-indirect') this.#sizeOf(command.counts);
        totals.launches++;
        return;
      case 'copy': {
        const owner = (command.peer as DummyBackend | undefined) ?? this;
        check(owner.#sizeOf(command.source) === this.#sizeOf(command.target), 'a copy between two sizes');
        totals.bytesCopied += command.target.bytes;
        return;
      }
      case 'fill':
        totals.bytesFilled += this.#sizeOf(command.target);
        return;
      case 'write':
        totals.bytesWritten += this.#sizeOf(command.target);
        return;
      case 'read':
        totals.bytesRead += this.#sizeOf(command.source);
        // Any other target is zeros already, and touching a huge one would cost the host real memory.
        if (this.#staging.has(command.target.buffer)) command.target.fill(0);
        return;
    }
  }

  #sizeOf({ memory, offset, bytes }: Region<Block>): number {
    check(this.#blocks.has(memory), 'a block that is not allocated');
    check(offset >= 0 && offset + bytes <= memory.bytes, 'a region outside its block');
    return bytes;
  }
}
