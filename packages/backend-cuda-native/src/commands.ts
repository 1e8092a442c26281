/** The driver's steps for each of the runtime's commands. */
import type { Triple } from '@lanewise/core/compiler';
import type {
  Backend,
  Command,
  FillCommand,
  GraphCommand,
  IndirectLaunchCommand,
  LaunchCommand,
  Region,
} from '@lanewise/runtime';
import { patternWords } from '@lanewise/runtime/kit';
import type { Address, Context } from './addon.js';
import { COUNTS_PARAMETERS, shapeOf } from './code/kernel-abi.js';
import type { CudaKernel } from './kernel-loader.js';
import type { StepWriter } from './step-writer.js';

export type CudaCommand = Command<Address, CudaKernel>;
export type IndirectLaunch = IndirectLaunchCommand<Address, CudaKernel>;
type DirectLaunch = LaunchCommand<Address, CudaKernel>;

/** What a queue knows of memory that commands name. */
export interface Surroundings {
  readonly isPinned: (array: Uint8Array) => boolean;
  /** Gives nothing for a backend on the same card. */
  readonly contextOf: (peer: Backend) => Context | undefined;
}

/** Where a launch says that it reached a `fail`, or had too many threads. */
export interface Report {
  readonly refusal: Address;
  /** What the record names the command by. */
  readonly index: number;
}

export const ONE: Triple = [1, 1, 1];
const NONE: Triple = [0, 0, 0];

export function addressOf({ memory, offset }: Region<Address>): Address {
  return memory + offset;
}

export function launchMayFail(command: CudaCommand | GraphCommand<Address, CudaKernel> | undefined): boolean {
  return (
    (command?.kind === 'launch' || command?.kind === 'launch-indirect') &&
    command.program.abi.parameters.failure !== undefined
  );
}

function writeArguments(
  steps: StepWriter,
  { program, buffers, scalars }: DirectLaunch | IndirectLaunch,
  threads: Triple,
  threadsAddress: Address,
  report: Report | undefined,
): void {
  const layout = program.abi.parameters;
  steps.pointer(layout.threadsAddress, threadsAddress);
  for (let axis = 0; axis < 3; axis++) steps.scalar(layout.threads + 4 * axis, 'u32', threads[axis]!);
  for (let i = 0; i < buffers.length; i++) {
    steps.pointer(layout.buffers[i]!.address, addressOf(buffers[i]!));
    steps.scalar(layout.buffers[i]!.length, 'u32', buffers[i]!.length);
  }
  for (let i = 0; i < scalars.length; i++)
    steps.scalar(layout.scalars[i]!.offset, layout.scalars[i]!.element, scalars[i]!);
  if (!layout.failure) return;
  steps.pointer(layout.failure.refusal, report!.refusal);
  steps.scalar(layout.failure.tag, 'u32', report!.index + 1);
}

function writeLaunch(steps: StepWriter, command: DirectLaunch, report: Report | undefined): void {
  const { abi, functions, foldedBlocks } = command.program;
  const { entry, grid } = shapeOf(abi, command.threads, foldedBlocks);
  steps.launch(functions[entry], grid, abi.block, abi.dynamicSharedBytes, abi.parameters.bytes);
  writeArguments(steps, command, command.threads, 0, report);
}

/** The driver has no such launch. One thread turns the counts into `threads`, and a grid of fixed size strides over them. */
export function writeIndirectLaunch(
  steps: StepWriter,
  command: IndirectLaunch,
  threads: Address,
  report: Report,
): void {
  const { abi, functions, foldedBlocks } = command.program;
  steps.launch(functions.counts, ONE, ONE, 0, COUNTS_PARAMETERS.bytes);
  steps.pointer(COUNTS_PARAMETERS.counts, addressOf(command.counts));
  steps.pointer(COUNTS_PARAMETERS.threads, threads);
  steps.pointer(COUNTS_PARAMETERS.refusal, report.refusal);
  steps.scalar(COUNTS_PARAMETERS.tag, 'u32', report.index + 1);
  steps.scalar(COUNTS_PARAMETERS.inGroups, 'u32', Number(command.unit === 'groups'));
  steps.launch(
    functions.folded,
    [foldedBlocks, 1, 1],
    abi.block,
    abi.dynamicSharedBytes,
    abi.parameters.bytes,
  );
  writeArguments(steps, command, NONE, threads, report);
}

function writeFill(steps: StepWriter, { target, pattern }: FillCommand<Address>): void {
  const [address, { bytes }] = [addressOf(target), target];
  const [low = 0, high = 0] = patternWords(pattern);
  if (low === high) {
    const width = address % 4 === 0 && bytes % 4 === 0 ? 4 : (pattern.length as 1 | 2);
    return steps.set(width, address, bytes / width, low % 256 ** width);
  }
  // The driver sets at most four bytes at a time, so eight are set once and then doubled.
  steps.set(4, address, 1, low);
  steps.set(4, address + 4, 1, high);
  for (let done = 8; done < bytes; done *= 2)
    steps.copy(address + done, address, Math.min(done, bytes - done));
}

/** A launch that may fail needs a `report`. Only a command that involves the host or another device needs `around`. */
export function writeCommand(
  steps: StepWriter,
  command: Exclude<CudaCommand, IndirectLaunch>,
  report: Report | undefined,
  around?: Surroundings,
): void {
  switch (command.kind) {
    case 'launch':
      return writeLaunch(steps, command, report);
    case 'copy': {
      const { source, target, peer } = command;
      return steps.copy(addressOf(target), addressOf(source), target.bytes, peer && around!.contextOf(peer));
    }
    case 'fill':
      return writeFill(steps, command);
    case 'write': {
      const { source, target } = command;
      return steps.transfer(around!.isPinned(source) ? 'pinnedWrite' : 'write', addressOf(target), source);
    }
    case 'read': {
      const { source, target } = command;
      return steps.transfer(around!.isPinned(target) ? 'pinnedRead' : 'read', addressOf(source), target);
    }
    default:
      command satisfies never;
  }
}
