/** Shows that our machine code works here before any of it runs in the user's process. */
import { settledIR, variantsOf, type Steps } from '@lanewise/core/stepwise';
import { inSlices } from '@lanewise/runtime/kit';
import { fileStamp, runningFile, unlessPassedBefore } from '@lanewise/runtime/node';
import { generateCode, type CodeOptions } from '../../code/generate.js';
import { describeProcessor } from '../../host/processor.js';
import { LANES_OF_SET } from '../../instruction-sets.js';
import { SUBGROUP_SIZE } from '../../subgroup-size.js';
import { addonPath, type Addon, type KernelShape } from '../addon.js';
import { shapeOf } from '../kernel-shape.js';
import { startChild } from './child-process.js';
import type { Task } from './messages.js';
import { mistakesIn, question, startingBuffers, THREADS } from './question.js';

type Target = Pick<CodeOptions, 'instructionSet' | 'convention'>;

export interface Doubt {
  /** Whole sentences. */
  readonly reason: string;
  /** Whether there was no way to run the proof. Otherwise it failed. */
  readonly isUntested: boolean;
}

/** So much that the pool hands out the items one by one, to both its workers. */
const ITEM_COST = 1e6;
/** Several pages, even where they have 16 KiB. */
const PADDING_BYTES = 3 * 2 ** 14;

/** A process keeps its code and its processor, so these hold until it ends. */
const verdicts = new WeakMap<Addon, Map<string, Promise<Doubt | undefined>>>();

function* taskFor(target: Target): Steps<Task> {
  const proof = question();
  yield* settledIR(proof);
  const { usual } = yield* variantsOf(proof, { hasDoubles: true, subgroupSize: SUBGROUP_SIZE });
  const lanes = LANES_OF_SET[target.instructionSet];
  const code = yield* generateCode(usual, { ...target, lanes, mode: 'checked', paddingBytes: PADDING_BYTES });
  const shape = { ...shapeOf(usual, code), itemCost: ITEM_COST };
  return { code: Array.from(code.bytes), shape, threads: THREADS, buffers: startingBuffers() };
}

async function runProof(target: Target): Promise<Doubt | undefined> {
  const subject = `Lanewise's machine code for ${target.instructionSet}`;
  const failed = (how: string): Doubt => ({
    reason: `${subject} failed a test of known answers: ${how}.`,
    isUntested: false,
  });
  const untested = (why: string): Doubt => ({
    reason: `${subject} has not been tested here, as no child process could be started: ${why}.`,
    isUntested: true,
  });
  const child = startChild(addonPath());
  if (typeof child === 'string') return untested(child);
  try {
    child.give(await inSlices(taskFor(target)));
  } catch (error) {
    child.stop();
    return failed(`it could not be generated (${(error as Error).message})`);
  }
  const ending = await child.ending;
  if ('notStarted' in ending) return untested(ending.notStarted);
  if ('error' in ending) return failed(ending.error);
  const mistakes = mistakesIn(ending.runs);
  return mistakes.length > 0 ? failed(`it gave wrong answers for ${mistakes.join(', ')}`) : undefined;
}

/** A bundle has no version of the generator, and its own stamp does instead. */
function keyFor(target: Target, version = ''): string[] {
  const files = [runningFile(import.meta.url)!, addonPath()];
  return ['proof', JSON.stringify(target), version, describeProcessor().identity, ...files.map(fileStamp)];
}

/** A sandbox can forbid this process what it allowed the one that passed. The code that is mapped here never runs. */
function refusalOfCode(addon: Addon): Doubt | undefined {
  const atomics = { contends: false, keepsTotals: false };
  const shape: KernelShape = { span: [1, 1, 1], workgroup: [1, 1, 1], scratchBytes: 0, atomics, itemCost: 1 };
  let machine;
  try {
    machine = new addon.Machine(1, false);
    machine.loadCode(new Uint8Array(4), shape);
    return undefined;
  } catch (error) {
    return {
      reason: `This process cannot load generated code: ${(error as Error).message}.`,
      isUntested: false,
    };
  } finally {
    machine?.close();
  }
}

/** Gives nothing if the code has passed, now or before. `version` is that of the generator, if it is known. */
export async function doubtAbout(
  addon: Addon,
  target: Target,
  version: string | undefined,
): Promise<Doubt | undefined> {
  const refusal = refusalOfCode(addon);
  if (refusal) return refusal;
  const known = verdicts.get(addon) ?? new Map<string, Promise<Doubt | undefined>>();
  const verdict =
    known.get(target.instructionSet) ??
    unlessPassedBefore(
      () => keyFor(target, version),
      () => runProof(target),
    );
  verdicts.set(addon, known.set(target.instructionSet, verdict));
  const doubt = await verdict;
  // What kept a child from starting may not last.
  if (doubt?.isUntested) known.delete(target.instructionSet);
  return doubt;
}
