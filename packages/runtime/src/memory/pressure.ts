import { host } from '#host';
import { dropBallast } from '../host/ballast.js';

/** V8 starts to collect when arrays have grown by 64 MiB. */
const STEP_BYTES = 2 ** 26;
/** The part by which a large program may grow between collections. */
const GROWTH = 1 / 4;

/** Has the engine start a collection in the background. */
export function promptCollector(): void {
  if (host.hasRoomForBallast()) dropBallast(2 * STEP_BYTES);
}

/**
 * The collector sees a handle as a few bytes, so this prompts it as memory in use reaches new heights. Only garbage
 * lowers the mark again: a program that disposes its buffers soon prompts no more.
 */
export class Pressure {
  #mark = STEP_BYTES;

  noteUse(bytesInUse: number): void {
    if (bytesInUse <= this.#mark) return;
    this.#mark = bytesInUse + Math.max(STEP_BYTES, GROWTH * bytesInUse);
    promptCollector();
  }

  noteGarbage(bytes: number): void {
    this.#mark = Math.max(STEP_BYTES, this.#mark - bytes);
  }
}
