import { LanewiseError } from '@lanewise/core';
import type { Batch, BatchResult, Command } from '@lanewise/runtime';
import { blocksOf, type Block } from './block.js';
import type { DeviceParts } from './device-parts.js';
import { lostError, reasonOf, watch, watchLoss, type Loss } from './failures.js';
import { Pacer } from './pacing/pacer.js';
import type { Pipeline } from './pipeline.js';
import { Planner } from './planner.js';
import { Poller } from './poller.js';
import type { Program } from './program.js';
import { Readback, StagingPool } from './readback.js';
import { Recording } from './recording.js';
import type { Step } from './steps.js';
import { Stopwatch } from './stopwatch.js';

type GpuCommand = Command<Block, Program>;
type Failures = Map<number, LanewiseError>;

/** The steps of some commands, on their way to the device. */
interface Work {
  readonly plans: readonly Step[][];
  readonly failures: Failures;
  readonly times: Float64Array | undefined;
  /** How many of `plans` have been submitted. */
  sent: number;
}

/**
 * Runs batches on the device's one queue. One bad command would drop its whole submit, so a command whose memory
 * or pipeline has failed is left out, and fails alone.
 */
export class GpuQueue {
  readonly planner: Planner;
  readonly #parts: DeviceParts;
  readonly #loss: Loss;
  readonly #staging: StagingPool;
  readonly #poller: Poller;
  readonly #pacer = new Pacer();
  #stopwatch: Stopwatch | undefined;
  /** The last batch's place in the lines to be planned, to be submitted and to settle. */
  #encoded: Promise<unknown> = Promise.resolve();
  #sent: Promise<unknown> = Promise.resolve();
  #settled: Promise<unknown> = Promise.resolve();

  constructor(parts: DeviceParts) {
    this.#parts = parts;
    this.planner = new Planner(parts);
    this.#staging = new StagingPool(parts.device);
    this.#poller = new Poller(parts.device.queue);
    this.#loss = watchLoss(parts.device);
  }

  /** Why no more work can run. */
  get lost(): LanewiseError | undefined {
    return this.#loss.error;
  }

  submit(batch: Batch<Block, Program>): Promise<BatchResult> {
    return this.inTurn(async (before) => {
      const failures: Failures = new Map();
      const plans = await this.#plan(batch.commands, failures);
      return { result: this.run(plans, batch.timed, failures, before) };
    });
  }

  /**
   * Calls `encode` when all earlier work is encoded. `before` settles when that work has. The result comes in an
   * object, so that the next batch need not wait for it.
   */
  inTurn(
    encode: (before: Promise<unknown>) => Promise<{ result: Promise<BatchResult> }>,
  ): Promise<BatchResult> {
    const before = this.#settled;
    const encoded = this.#encoded.then(() => {
      if (this.lost) throw this.lost;
      return encode(before);
    });
    const result = encoded.then(({ result }) => result).finally(() => before);
    this.#encoded = encoded.catch(() => {}).then(() => this.#sent);
    this.#settled = result.catch(() => {});
    return result;
  }

  /** Submits no more. What it gives settles when the device has finished what it has. */
  stop(): Promise<unknown> {
    this.#loss.error ??= new LanewiseError('disposed', 'The device was disposed, and its work was stopped.');
    return this.#pacer.idle;
  }

  destroy(): void {
    this.planner.destroy();
    this.#staging.destroy();
    this.#stopwatch?.destroy();
  }

  /** Waits only for memory that is new, and for pipelines that `compile` could not foresee. */
  async #plan(commands: readonly GpuCommand[], failures: Failures): Promise<Step[][]> {
    const doubtful = new Set<Block>();
    let seen: unknown;
    for (const command of commands) {
      if (command.kind === 'launch' && command.buffers === seen) continue;
      if (command.kind === 'launch') seen = command.buffers;
      for (const block of blocksOf(command)) {
        if (block.failure) block.create();
        if (block.verdict) doubtful.add(block);
      }
    }
    if (doubtful.size > 0) await Promise.all([...doubtful].map(({ verdict }) => verdict!));
    const lacksMemory = [...doubtful].some(({ failure }) => failure);

    const unready = new Set<Pipeline>();
    const planOne = (command: GpuCommand, index: number): Step[] => {
      try {
        const failure = lacksMemory && blocksOf(command).find((block) => block.failure)?.failure;
        if (failure) throw failure;
        const steps = this.planner.plan(command);
        for (const step of steps) {
          if ('bound' in step && (step.bound.pipeline.verdict || step.bound.pipeline.failure)) {
            unready.add(step.bound.pipeline);
          }
        }
        return steps;
      } catch (error) {
        if (!(error instanceof LanewiseError)) throw error;
        failures.set(index, error);
        return [];
      }
    };
    const plans = await this.planner.own.provide(() => commands.map(planOne));
    if (unready.size === 0) return plans;
    await Promise.all([...unready].map(({ verdict }) => Promise.resolve(verdict)));
    return plans.map((steps, index) => {
      const [failure] = steps.flatMap((step) => ('bound' in step && step.bound.pipeline.failure) || []);
      if (!failure) return steps;
      failures.set(index, failure);
      return [];
    });
  }

  /** Work is submitted in the order of the calls. */
  async run(
    plans: readonly Step[][],
    timed: boolean,
    failures: Failures,
    before: Promise<unknown>,
  ): Promise<BatchResult> {
    const times = timed ? new Float64Array(2 * plans.length).fill(NaN) : undefined;
    const sent = this.#sent.then(() => this.#send({ plans, failures, times, sent: 0 }, before));
    this.#sent = sent.catch(() => {});
    const failure = (await Promise.all(await sent)).find(Boolean);
    if (failure) throw failure;
    const refusals = Array.from(failures, ([index, error]) => ({ index, error }));
    return { times, refusals: refusals.sort((a, b) => a.index - b.index) };
  }

  /** Gives the outcome of each leg. */
  async #send(work: Work, before: Promise<unknown>): Promise<Promise<LanewiseError | undefined>[]> {
    const outcomes: Promise<LanewiseError | undefined>[] = [];
    while (work.sent < work.plans.length) {
      const { obstacle } = this.#pacer;
      if (this.lost) return [...outcomes, Promise.resolve(this.lost)];
      if (obstacle) await obstacle;
      else outcomes.push(this.#sendLeg(work, outcomes.at(-1) ?? before));
    }
    return outcomes;
  }

  /** Submits at least one more of the work's commands. */
  async #sendLeg(work: Work, before: Promise<unknown>): Promise<LanewiseError | undefined> {
    const { plans, failures, times } = work;
    const { device } = this.#parts;
    const readback = new Readback(this.#staging);
    const [leg, start] = [this.#pacer.createLeg(), performance.now()];
    let { sent } = work;
    // If encoding throws, the rest is dropped.
    work.sent = plans.length;
    const raised = watch(device, 'running a batch of commands', () => {
      const timing = times && { stopwatch: (this.#stopwatch ??= new Stopwatch(device)), times };
      const recording = new Recording({ ...this.#parts, readback, leg, failures, timing });
      for (; sent < plans.length && !leg.isFull; sent++) recording.add(plans[sent]!, sent);
      recording.finish();
      work.sent = sent;
    });
    let unmapped!: Promise<unknown>;
    const mapping = watch(device, 'reading results', () => void (unmapped = readback.map()));
    this.#pacer.follow(leg, start, this.#poller.during(unmapped.catch(() => {})));
    const [error, mapError, refusal] = await Promise.all([raised, mapping, unmapped, before]);
    // With no error beside it, a mapping fails only because the device is lost, whether or not that is known yet.
    const failure =
      this.lost ?? error ?? mapError ?? (refusal === undefined ? undefined : lostError(reasonOf(refusal)));
    if (failure) readback.discard();
    else readback.deliver();
    return failure;
  }
}
