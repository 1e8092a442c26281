import type { Triple } from '@lanewise/core/compiler';
import type { Outcome } from '../../commands/command-queue.js';
import { KINDS } from '../../commands/kinds.js';
import { PIECE_BYTES } from '../kernel-abi.js';
import { now } from './clock.js';
import type { Launch } from './kernel.js';
import type { Workbench } from './workbench.js';

const MAX_THREADS_PER_AXIS = 2 ** 31 - 1;

/** A cursor over commands that `BatchEncoder` wrote. A copy, fill or write runs the kernel whose id is its kind. */
export class Batch {
  readonly #bench: Workbench;
  readonly #launch: Launch = { kernel: 0, args: 0, x: 0, y: 0, z: 0, items: 0 };
  readonly #times: number[] | undefined;
  /** These count halves of words. */
  readonly #end: number;
  #cursor: number;
  #begun = 0;
  #failure: Pick<Outcome, 'refusedGrid' | 'trapped'> | undefined;

  constructor(bench: Workbench, address: number, words: number, timed: boolean) {
    this.#bench = bench;
    this.#cursor = address / 4;
    this.#end = this.#cursor + 2 * words;
    this.#times = timed ? [] : undefined;
  }

  /** There is none for a batch that ran whole and was not timed. */
  get outcome(): Outcome | undefined {
    if (!this.#failure && !this.#times) return undefined;
    const commandsRun = this.#begun - (this.#failure ? 1 : 0);
    return {
      commandsRun,
      times: Float64Array.from(this.#times?.slice(0, 2 * commandsRun) ?? []),
      ...this.#failure,
    };
  }

  /** Ends the batch at the current command. */
  trap(): void {
    this.#failure = { trapped: true };
  }

  /** Ends the current command and begins the next. What it gives is valid until the next call. */
  advance(): Launch | undefined {
    if (this.#times) {
      const time = now();
      if (this.#begun > 0) this.#times.push(time);
      this.#times.push(time);
    }
    if (this.#failure || this.#cursor >= this.#end) return undefined;
    const { halves } = this.#bench;
    const at = this.#cursor;
    const kind = halves[at]!;
    this.#cursor += 2 * halves[at + 1]!;
    this.#begun++;
    if (kind >= KINDS.copy)
      return this.#overGrid(kind, at + 2, Math.ceil(halves[at + 4]! / PIECE_BYTES), 1, 1);
    const id = halves[at + 2]!;
    if (kind === KINDS.launch)
      return this.#overGrid(id, at + 10, halves[at + 4]!, halves[at + 6]!, halves[at + 8]!);
    const counts = halves[at + 4]! / 4;
    const [x, y, z]: Triple =
      kind === KINDS.groups ? this.#bench.kernels.get(id)!.shape.workgroup : [1, 1, 1];
    return this.#overGrid(id, at + 12, x * halves[counts]!, y * halves[counts + 1]!, z * halves[counts + 2]!);
  }

  #overGrid(id: number, args: number, x: number, y: number, z: number): Launch | undefined {
    const launch = this.#launch;
    const kernel = this.#bench.kernels.get(id)!;
    launch.kernel = id;
    launch.args = 4 * args;
    launch.x = x;
    launch.y = y;
    launch.z = z;
    launch.items = kernel.itemsIn(launch);
    const fits = Math.max(x, y, z) <= MAX_THREADS_PER_AXIS && launch.items <= Number.MAX_SAFE_INTEGER;
    if (fits || launch.items === 0) return launch;
    this.#failure = { refusedGrid: [x, y, z] };
    return undefined;
  }
}
