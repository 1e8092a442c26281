import { host } from '#host';
import { LanewiseError } from '@lanewise/core';
import type { CallScope } from '../host/host.js';
import type { Gate } from './gate.js';
import type { Task } from './task.js';
import type { Fence, Timeline } from './timeline.js';

/** A program's own function, which its stream is waiting for. */
interface HostCall {
  /** Starts a sentence. */
  readonly label: string;
  readonly gate: Gate;
  /** Takes the work that the function asks of the device, which would otherwise queue behind the function. */
  readonly timeline: Timeline;
}

/** The host functions that are running for one device. */
export class HostCalls {
  readonly createTimeline: () => Timeline;
  readonly #running = new Map<Gate, HostCall>();
  #scope: CallScope<HostCall> | undefined;

  constructor(createTimeline: () => Timeline) {
    this.createTimeline = createTimeline;
  }

  get areRunning(): boolean {
    return this.#running.size > 0;
  }

  /** The timeline of the host function that is calling, if one is. */
  get timeline(): Timeline | undefined {
    return this.#current?.timeline;
  }

  /** One that no host function holds up: the caller's own, or else a new one. */
  freeTimeline(): Timeline {
    return this.timeline ?? this.createTimeline();
  }

  /** Where scopes end at an `await`, any caller may be a host function that is running. */
  get mayBeCalling(): boolean {
    return host.scopesLast ? this.#current !== undefined : this.areRunning;
  }

  get #current(): HostCall | undefined {
    const call = this.areRunning ? this.#scope!.getStore() : undefined;
    return call?.gate.isOpen ? undefined : call;
  }

  /** The function counts as running until `gate`, behind which its result is written, opens. */
  run<Result>(label: string, gate: Gate, compute: () => Result): Result {
    const call = { label, gate, timeline: this.createTimeline() };
    const scope = (this.#scope ??= host.createScope());
    this.#running.set(gate, call);
    gate.onOpen(() => {
      this.#running.delete(gate);
      if (!this.areRunning) scope.disable();
    });
    return scope.run(call, compute);
  }

  /** Where scopes end at an `await`, the caller may be any host function that is running. */
  mayWaitForCaller(fences: readonly Fence[]): boolean {
    if (!this.areRunning) return false;
    if (host.scopesLast || this.#current) return this.#areBehindCaller(fences);
    return fences.some(
      ({ timeline: { head }, position }) =>
        head?.gate && head.position <= position && this.#running.has(head.gate),
    );
  }

  /** Whether the host function that is calling would wait for itself, if it waited for these. */
  #areBehindCaller(fences: readonly Fence[]): boolean {
    const call = this.#current;
    if (!call) return false;
    const unvisited = new Map<Timeline, Task | undefined>();
    // What the function has enqueued so far has been through this test.
    const open = fences.filter(({ timeline }) => timeline !== call.timeline);
    for (const { timeline, position } of open) {
      let task = unvisited.has(timeline) ? unvisited.get(timeline) : timeline.head;
      for (; task && task.position <= position; task = task.next) {
        if (task.gate === call.gate) return true;
        const other = task.gate && this.#running.get(task.gate)?.timeline;
        if (other) open.push({ timeline: other, position: other.enqueued });
        for (const fence of task.waits ?? []) open.push(fence);
      }
      unvisited.set(timeline, task);
    }
    return false;
  }

  /** Fails the host function that is calling, if its new task could never start. */
  refuseDeadlock({ waits }: Task): void {
    if (!waits || !this.#areBehindCaller(waits)) return;
    const { gate, label } = this.#current!;
    gate.open(
      new LanewiseError(
        'invalid-state',
        `${label} used a buffer that later work has claimed, and that work waits for the function's result. Pass the buffer's data in as an input, or give the function a buffer of its own. If it is its own, memory is short: allocate it before the run.`,
      ),
    );
  }

  abandon(error: LanewiseError): void {
    for (const gate of this.#running.keys()) gate.open(error);
  }
}
