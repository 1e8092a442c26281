import { nextTurn } from '@lanewise/runtime/kit';

const SLICE_MILLISECONDS = 4;

/** About a millisecond of copying. A multiple of every element's size. */
const PIECE_BYTES = 2 ** 22;

/** Lets long work on the JavaScript thread take turns with the event loop. */
export class TimeSlicer {
  #sliceEnds = 0;
  #isStopped = false;

  get isDue(): boolean {
    return performance.now() >= this.#sliceEnds;
  }

  async pause(): Promise<void> {
    await nextTurn();
    if (this.#isStopped) throw new Error('the work was stopped');
    this.#sliceEnds = performance.now() + SLICE_MILLISECONDS;
  }

  /** Ends all work at its next pause, which rejects. */
  stop(): void {
    this.#isStopped = true;
  }

  /** Visits the bytes `0` to `bytes - 1` in pieces. */
  async inPieces(bytes: number, visit: (start: number, end: number) => void | Promise<void>): Promise<void> {
    for (let start = 0; start < bytes; start += PIECE_BYTES) {
      if (start > 0 && this.isDue) await this.pause();
      await visit(start, Math.min(start + PIECE_BYTES, bytes));
    }
  }
}
