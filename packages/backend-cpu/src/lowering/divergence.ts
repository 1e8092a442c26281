import {
  constant,
  int,
  isControl,
  type Break,
  type Leaf,
  type Loop,
  type Value,
  type Variable,
} from '@lanewise/core/compiler';
import { constantStep } from './counted-loops.js';
import type { Frame } from './frame.js';
import { lanesOf } from './program.js';

/** How a result of the loop is kept for the lanes that have left. */
interface Kept {
  /** The parameter that every `break` gives as this result, if there is one. */
  readonly follows: number | undefined;
  /** Absent when that parameter is a vector, which then holds the result itself. */
  readonly carrier: { readonly init: Value; readonly param: Variable } | undefined;
  now: Value;
}

/**
 * What a loop carries besides its own parameters when lanes leave it at different times: the mask, and the
 * results. Lanes that have left go on computing rubbish, so nothing else needs blending.
 */
export class Divergence<L extends Leaf> {
  readonly inits: readonly Value[];
  readonly params: readonly Variable[];
  readonly #frame: Frame;
  readonly #loop: Loop<L>;
  readonly #kept: readonly Kept[];

  /** `carriers` stand for the loop's own parameters. */
  constructor(frame: Frame, loop: Loop<L>, carriers: readonly Variable[]) {
    this.#frame = frame;
    this.#loop = loop;
    const exits = loop.body.statements.filter((s): s is Break => isControl(s) && s.kind === 'break');
    const carry = (init: Value): NonNullable<Kept['carrier']> => ({
      init,
      param: frame.newCarrier('varying', [init]),
    });
    const mask = carry(frame.mask);
    this.#kept = loop.results.map(({ type }, result): Kept => {
      const found = loop.params.findIndex((param) => exits.every(({ values }) => values[result] === param));
      const follows = found < 0 ? undefined : found;
      if (follows !== undefined && lanesOf(carriers[follows]!) > 1)
        return { follows, carrier: undefined, now: carriers[follows]! };
      const carrier = carry(follows === undefined ? constant(type, 0) : this.#valueOf(loop.inits[follows]!));
      return { follows, carrier, now: carrier.param };
    });
    const carried = [mask, ...this.#kept.flatMap(({ carrier }) => carrier ?? [])];
    this.inits = carried.map(({ init }) => init);
    this.params = carried.map(({ param }) => param);
  }

  enter(): void {
    this.#frame.mask = this.params[0]!;
  }

  /** The active lanes for which `condition` holds leave. */
  leave(exit: Break, condition: Value): void {
    const frame = this.#frame;
    const { emitter } = frame;
    // Lanes that stay will overwrite theirs at a later break.
    const values = this.#kept.map(({ follows, now }, result) =>
      follows === undefined
        ? emitter.op('select', frame.mask, this.#valueOf(exit.values[result]!), now)
        : now,
    );
    if (lanesOf(condition) === 1) {
      emitter.emit({ kind: 'break', condition, values });
      return;
    }
    for (const [result, kept] of this.#kept.entries()) kept.now = values[result]!;
    frame.mask = emitter.op('and', frame.mask, emitter.op('not', condition));
    emitter.emit({ kind: 'break', condition: emitter.op('not', emitter.across('any', frame.mask)), values });
  }

  /** The next values of all the parameters, given those of the loop's own. */
  advance(own: readonly Value[]): Value[] {
    const { emitter, mask, context } = this.#frame;
    const next = [...own, mask];
    for (const { follows, carrier, now } of this.#kept) {
      if (follows === undefined) {
        next.push(now);
      } else if (!carrier) {
        next[follows] = emitter.op('select', mask, own[follows]!, now);
      } else {
        const source = this.#loop.body.yields[follows]!;
        const step = constantStep(context.definitions, this.#loop.params[follows]!, source);
        // A mask's lanes are -1, so counting takes one subtraction.
        next.push(
          step === undefined
            ? emitter.op('select', mask, this.#valueOf(source), now)
            : emitter.op('sub', now, emitter.op('select', mask, int(-step), int(0))),
        );
      }
    }
    return next;
  }

  #valueOf(source: Value): Value {
    return this.#frame.valueOf(this.#frame.shapeOf(source));
  }
}
