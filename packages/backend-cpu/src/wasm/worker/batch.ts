import type { Triple } from '@lanewise/core/compiler';
import type { Outcome } from '../../commands/command-queue.js';
import { KINDS, NO_LIMIT } from '../../commands/kinds.js';
import { now } from './clock.js';
import { readCommand, type Fault, type Launch } from './kernel.js';
import type { Workbench } from './workbench.js';

const MAX_THREADS_PER_AXIS = 2 ** 31 - 1;

/**
 * A cursor over commands that `BatchEncoder` wrote. A copy, fill, write or list of tiles runs the kernel whose id is its kind.
 * A graph counts as one command, and has one strand.
 */
export class Batch {
  readonly #bench: Workbench;
  readonly #launch: Launch = { kernel: 0, args: 0, x: 0, y: 0, z: 0, items: 0 };
  readonly #times: number[] | undefined;
  /** These count halves of words. */
  readonly #start: number;
  readonly #end: number;
  #cursor: number;
  #begun = 0;
  #isGraph = false;
  #failure: Pick<Outcome, 'refusedGrid' | 'trapped' | 'site' | 'kernel'> | undefined;

  constructor(bench: Workbench, address: number, words: number, timed: boolean) {
    this.#bench = bench;
    this.#start = this.#cursor = address / 4;
    this.#end = this.#cursor + 2 * words;
    this.#times = timed ? [] : undefined;
  }

  get hasFailed(): boolean {
    return this.#failure !== undefined;
  }

  /** There is none for a batch that ran whole and was not timed. */
  get outcome(): Outcome | undefined {
    if (!this.#failure && !this.#times) return undefined;
    const commandsRun = this.#begun - (this.#failure ? 1 : 0);
    return {
      commandsRun,
      times: Float64Array.from(this.#times?.slice(0, 2 * commandsRun) ?? []),
      kernel: this.#launch.kernel,
      ...this.#failure,
    };
  }

  /** Ends the batch at the current command. */
  fail(fault: Fault): void {
    this.#failure = fault < 0 ? { trapped: true, kernel: -fault } : { site: fault };
  }

  /** Ends the current command and begins the next. What it gives is valid until the next call. */
  advance(): Launch | undefined {
    const isOver = this.#failure !== undefined || this.#cursor >= this.#end;
    if (this.#times && (isOver || !this.#isGraph)) {
      const time = now();
      if (this.#begun > 0) this.#times.push(time);
      this.#times.push(time);
    }
    if (isOver) return undefined;
    const { halves } = this.#bench;
    const at = this.#cursor;
    const kind = halves[at]!;
    this.#cursor += 2 * halves[at + 1]!;
    if (!this.#isGraph) this.#begun++;
    if (kind >= KINDS.graph) return this.#steer(halves, kind, at + 2);
    if (kind === KINDS.threads || kind === KINDS.groups) this.#readIndirect(halves, at);
    else readCommand(this.#launch, halves, at);
    return this.#counted();
  }

  #readIndirect(halves: Uint32Array, at: number): void {
    const [launch, id, counts] = [this.#launch, halves[at + 2]!, halves[at + 4]! / 4];
    const [x, y, z]: Triple =
      halves[at] === KINDS.groups ? this.#bench.kernels.get(id)!.shape.workgroup : [1, 1, 1];
    launch.kernel = id;
    launch.args = 4 * (at + 12);
    launch.x = x * halves[counts]!;
    launch.y = y * halves[counts + 1]!;
    launch.z = z * halves[counts + 2]!;
  }

  /** Gives an empty launch, so that the caller gets its turn in a loop that holds nothing else. */
  #steer(halves: Uint32Array, kind: number, operands: number): Launch {
    let place: number | undefined;
    if (kind === KINDS.graph) this.#isGraph = true;
    else if (kind === KINDS.jump) place = halves[operands]!;
    else if (kind === KINDS.choose) {
      const last = (this.#cursor - operands) / 2 - 2;
      place = halves[operands + 2 + 2 * Math.min(halves[halves[operands]! / 4]!, last)]!;
    } else {
      const flag = halves[operands]!;
      const counter = halves[operands + 2]!;
      const passes = halves[operands + 6]!;
      if (counter !== 0) halves[counter / 4] = passes;
      const ends = passes === halves[operands + 4] || (flag !== 0 && halves[flag / 4] === 0);
      halves[operands + 6] = ends ? 0 : (passes + 1) % NO_LIMIT;
      if (ends) place = halves[operands + 8]!;
    }
    if (place !== undefined) this.#cursor = this.#start + 2 * place;
    this.#launch.items = 0;
    return this.#launch;
  }

  #counted(): Launch | undefined {
    const launch = this.#launch;
    const { x, y, z } = launch;
    launch.items = this.#bench.kernels.get(launch.kernel)!.itemsIn(launch);
    const fits = Math.max(x, y, z) <= MAX_THREADS_PER_AXIS && launch.items <= Number.MAX_SAFE_INTEGER;
    if (fits || launch.items === 0) return launch;
    this.#failure = { refusedGrid: [x, y, z] };
    return undefined;
  }
}
