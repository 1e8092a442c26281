import {
  constant,
  ELEMENTS,
  FALSE,
  int,
  linearOf,
  minus,
  offsetOnly,
  NON_NEGATIVE,
  plus,
  scale,
  shift,
  termsKey,
  TRUE,
  variablesOf,
  type Linear,
  type ScalarType,
  type Value,
  type Variable,
} from '@lanewise/core/compiler';
import { applyInt } from './arithmetic.js';
import type { Emitter } from './emitter.js';
import type { Frame } from './frame.js';
import { prefetchAhead } from './prefetching.js';
import { lanesOf, type IndexPattern, type VectorInstruction } from './program.js';
import { isAtFixedField, recordStart } from './record-loads.js';
import { mayBeInRecords } from './records.js';
import {
  affine,
  asAffine,
  highestLane,
  lowestLane,
  stepAt,
  type Affine,
  type Shape,
  type Spaced,
} from './shapes.js';

export function lengthOf({ context, emitter, lanes }: Frame, array: number): Value {
  const local = context.memory.locals.get(array);
  if (local && !local.persists) return int(local.length * lanes);
  const info = context.memory.arrays[array]!;
  if (info.space === 'buffer') return emitter.input('length', array, 'i32', NON_NEGATIVE);
  return int(info.space === 'table' ? info.values.length : info.length);
}

export function lowerLoad(frame: Frame, array: number, index: Shape): Value {
  if (
    index.kind === 'stairs' &&
    !frame.context.memory.locals.has(array) &&
    new Access(frame, array, index.steps).isSettled()
  ) {
    const steps = lowerLoad(frame, array, index.steps);
    return frame.emitter.permute([steps], frame.lanes, (lane) => stepAt(index, lane));
  }
  prefetchAhead(frame, array, index);
  const loaded = new Access(frame, array, index).load();
  const { arrays, ranges } = frame.context.memory;
  if (arrays[array]!.space !== 'local' && lanesOf(loaded) > 1) frame.emitter.fromMemory.add(loaded);
  if (loaded.type === 'i32') frame.emitter.narrow(loaded, ranges[array]!);
  return loaded;
}

export function lowerStore(frame: Frame, array: number, index: Shape, shape: Shape, isOwn?: Value): void {
  const value = frame.valueOf(shape);
  prefetchAhead(frame, array, index);
  new Access(frame, array, index).store(value, isOwn);
}

/** After these, neighbouring lanes often hold the same index or nearly, as in `x >> 1` and `Math.floor(x * scale)`. */
const COARSENING: ReadonlySet<string> = new Set(['shr', 'shrU', 'div', 'divU', 'toInt']);
const KEEPING_ORDER: ReadonlySet<string> = new Set(['add', 'sub', 'min', 'max']);

/** By the last operation that does more than move or clamp the vector. */
function guessPattern({ recipes }: Emitter, index: Value): IndexPattern {
  for (let value = index; value.kind === 'variable';) {
    const recipe = recipes.get(value);
    const vectors = recipe?.args.filter((arg) => lanesOf(arg) > 1) ?? [];
    if (recipe?.kind !== 'op' || vectors.length !== 1) break;
    const [, by] = recipe.args;
    if (recipe.op === 'xor') return 'flipped';
    if (COARSENING.has(recipe.op) || (recipe.op === 'and' && by!.kind === 'constant' && by!.value < 0))
      return 'near';
    if (!KEEPING_ORDER.has(recipe.op)) break;
    value = vectors[0]!;
  }
  return 'runs';
}

/**
 * One access by the active lanes. Its bounds are settled as early as they can be: at compile time, by the
 * region's one test, by a scalar test for the whole vector, or else lane by lane.
 */
export class Access {
  readonly index: Shape;
  readonly #frame: Frame;
  readonly #array: number;
  readonly #length: Value;
  readonly #type: ScalarType;
  readonly #isChecked: boolean;

  constructor(frame: Frame, array: number, index: Shape) {
    const { element } = frame.context.memory.arrays[array]!;
    this.#frame = frame;
    this.#array = array;
    this.#length = lengthOf(frame, array);
    this.#type = ELEMENTS[element].loadsAs;
    // Loads ignore the mask where they can, and an inactive lane's index may be anything.
    this.#isChecked = frame.context.checked || frame.mask.kind !== 'constant';
    this.index = this.#interleave(index);
  }

  load(): Value {
    const index = asAffine(this.index);
    if (index?.stride === 0) return this.#loadScalar(index);
    // A field of a record is best cut out of whole records, if they are all there.
    if (index && this.#isInRecords(index)) return this.loadStrided(index.base, index.stride, true);
    if (this.index.kind === 'spaced') return this.#spaced(this.index, [], () => [this.#gather(true)])[0]!;
    const [loaded] = this.byVector(
      (address, stride) => [this.loadStrided(address, stride)],
      (rare) => [this.#gather(rare)],
    );
    return loaded!;
  }

  store(value: Value, isOwn?: Value): void {
    const { emitter, mask, lanes } = this.#frame;
    const index = asAffine(this.index);
    const array = this.#array;
    if (index?.stride === 0 && lanesOf(value) === 1) {
      const isKnown = this.#isInBounds(index);
      const address = isKnown ? index.base : linearOf(this.#frame.valueOf(index));
      emitter.branch(isKnown ? TRUE : emitter.likely(this.inBounds()), () => {
        emitter.emit({
          kind: 'store',
          array,
          address,
          stride: 0,
          lanes: 1,
          args: [value, TRUE, ...variablesOf(address)],
        });
      });
      return;
    }
    const scatter = (rare: boolean): void => {
      const args = [this.#frame.valueOf(this.index), this.activeInBounds(), value];
      const isRare = rare || this.#frame.isRare;
      emitter.emit({ kind: 'scatter', array, rare: isRare, pattern: this.#pattern(), lanes, args });
    };
    const isMasked = mask.kind !== 'constant';
    if (this.index.kind === 'spaced' && !isMasked) this.#spaced(this.index, [value], () => scatter(true));
    else if (index && index.stride !== 1 && (index.stride === 0 || isMasked)) scatter(false);
    else this.byVector((address, stride) => this.storeStrided(address, stride, value, isOwn), scatter);
  }

  /** Takes `whole` if the lanes are evenly spaced and all in bounds, and otherwise `byLane`. */
  byVector(
    whole: (address: Linear, stride: number) => readonly Value[] | void,
    byLane: (rare: boolean) => readonly Value[] | void,
  ): readonly Value[] {
    const { emitter, lanes } = this.#frame;
    const index = asAffine(this.index);
    if (index && this.#isInBounds(index)) return whole(index.base, index.stride) ?? [];
    const vector = this.#frame.valueOf(this.index);
    if (!index && this.#pattern() !== 'runs') return byLane(false) ?? [];

    const guess = index ?? affine(linearOf(emitter.across('first', vector)), 1);
    const reach = Math.abs(guess.stride) * (lanes - 1);
    const lowest = emitter.evaluate(lowestLane(guess, lanes));
    const room = emitter.op('max', emitter.op('sub', this.#length, int(reach)), int(0));
    const fits = this.#isChecked ? emitter.op('ltU', lowest, room) : TRUE;
    // Index arithmetic that hides its pattern from the compiler often turns out consecutive all the same.
    const test = index
      ? emitter.likely(fits)
      : emitter.op('and', fits, emitter.across('all', emitter.op('eq', vector, this.#frame.valueOf(guess))));
    return emitter.branch(
      test,
      () => whole(shift(linearOf(lowest), guess.stride < 0 ? reach : 0), guess.stride),
      () => byLane(index !== undefined),
    );
  }

  loadStrided(address: Linear, stride: number, inRecords = false): Variable {
    const { emitter, lanes, speculation, context } = this.#frame;
    const array = this.#array;
    const read = (): Variable => {
      const result = emitter.variable(this.#type, stride === 0 ? 1 : lanes);
      const unwrapped = speculation?.unwrappedIn(address);
      emitter.emit({
        kind: 'load',
        array,
        address,
        stride,
        inRecords,
        unwrapped,
        args: variablesOf(address),
        result,
      });
      return result;
    };
    const isKept = context.memory.arrays[array]!.space === 'shared' && this.#frame.keepsShared(array);
    if (context.memory.isWritten(array) && !isKept) return read();
    return emitter.readOnce(`load ${array} ${termsKey(address)} ${address.offset} ${stride} ${lanes}`, read);
  }

  /** Where `isOwn` holds, or the array is a group's, no other core writes these elements, and idle lanes write theirs back. */
  storeStrided(address: Linear, stride: number, value: Value, isOwn: Value = FALSE): void {
    const { emitter, lanes, mask, context, speculation } = this.#frame;
    const array = this.#array;
    const isKnown = this.index.kind === 'affine' && address === this.index.base;
    const inRecords = isKnown && isAtFixedField(address, stride) && this.#isInRecords(this.index);
    const write = (...operands: Value[]): void => {
      const unwrapped = speculation?.unwrappedIn(address);
      emitter.emit({
        kind: 'store',
        array,
        address,
        stride,
        inRecords,
        lanes,
        unwrapped,
        args: [...operands, ...variablesOf(address)],
      });
    };
    emitter.branch(
      mask.kind === 'constant'
        ? FALSE
        : context.memory.arrays[array]!.space === 'buffer'
          ? emitter.likely(isOwn)
          : TRUE,
      () => write(emitter.op('select', mask, value, this.loadStrided(address, stride)), TRUE),
      () => write(value, mask),
    );
  }

  inBounds(): Value {
    const frame = this.#frame;
    return this.#isChecked ? frame.emitter.op('ltU', frame.valueOf(this.index), this.#length) : TRUE;
  }

  activeInBounds(): Value {
    const { emitter, mask, context } = this.#frame;
    return context.checked ? emitter.op('and', mask, this.inBounds()) : mask;
  }

  /** Loads, or stores the one value in `stored`. If both ends are in bounds and nothing wraps, all lanes are. */
  #spaced(
    { base, stride }: Spaced,
    stored: readonly Value[],
    byLane: () => readonly Value[] | void,
  ): readonly Value[] {
    const frame = this.#frame;
    const { emitter, lanes } = frame;
    const whole = (address: Linear): Value[] => {
      const result = stored.length === 0 ? emitter.variable(this.#type, lanes) : undefined;
      const args = [stride, ...stored, ...variablesOf(address)];
      emitter.emit({ kind: 'spaced', array: this.#array, lanes, address, args, ...(result && { result }) });
      return result ? [result] : [];
    };
    const reach = emitter.op('mul', stride, int(lanes - 1));
    const back = emitter.op('min', reach, int(0));
    const forth = emitter.op('max', reach, int(0));
    const isShort = [1, -1].map((sign) => shift(scale(linearOf(stride), sign), 2 ** 30 / lanes));
    const spare = shift(minus(linearOf(this.#length), plus(base, linearOf(forth))), -1);
    if (frame.establish([...isShort, plus(base, linearOf(back)), spare], !frame.isConditional))
      return whole(base);

    const first = emitter.evaluate(base);
    const last = emitter.op('add', first, reach);
    const tests = [emitter.op('ltU', emitter.op('abs', stride), int(2 ** 30 / lanes))];
    for (const end of this.#isChecked ? [first, last] : []) tests.push(emitter.op('ltU', end, this.#length));
    const fits = emitter.likely(tests.reduce((all, test) => emitter.op('and', all, test)));
    return emitter.branch(fits, () => whole(linearOf(first)), byLane);
  }

  /** Whether an affine index needs no test of its own. */
  isSettled(): boolean {
    return this.#isInBounds(asAffine(this.index)!);
  }

  #isInRecords({ base, stride }: Affine): boolean {
    return (
      mayBeInRecords(base, stride) && this.#isInBounds(affine(recordStart(base, stride), stride), stride - 1)
    );
  }

  #isInBounds(index: Affine, beyond = 0): boolean {
    const { lanes, isConditional } = this.#frame;
    const spare = shift(minus(linearOf(this.#length), highestLane(index, lanes)), -1 - beyond);
    return this.#frame.establish([lowestLane(index, lanes), spare], !isConditional);
  }

  #loadScalar(index: Affine): Value {
    const { emitter, context, speculation } = this.#frame;
    const array = this.#array;
    const at = emitter.at;
    const address = index.base;
    const isKnown = this.#isInBounds(index);
    const args = isKnown
      ? variablesOf(address)
      : [emitter.evaluate(address), emitter.likely(this.inBounds())];
    const result = emitter.variable(this.#type);
    const load: VectorInstruction = isKnown
      ? {
          kind: 'load',
          array,
          address,
          stride: 0,
          unwrapped: speculation?.unwrappedIn(address),
          args,
          result,
          at,
        }
      : { kind: 'gather', array, rare: false, args, result, at };
    emitter.emit(load);
    // The region's test may need a length or an offset that is loaded.
    if ((isKnown ? !this.#frame.hasFacts : this.#isChecked) && !context.memory.isWritten(array))
      emitter.recipes.set(result, load);
    return result;
  }

  #gather(rare: boolean): Value {
    const { emitter, lanes } = this.#frame;
    const inBounds = this.inBounds();
    if (inBounds.kind === 'constant' && !inBounds.value) return constant(this.#type, 0);
    const args = [
      this.#frame.valueOf(this.index),
      inBounds.kind === 'constant' ? TRUE : this.activeInBounds(),
      ...(this.#pattern() === 'near' ? [this.#length] : []),
    ];
    const result = emitter.variable(this.#type, lanes);
    emitter.emit({
      kind: 'gather',
      array: this.#array,
      rare: rare || this.#frame.isRare,
      pattern: this.#pattern(),
      args,
      result,
    });
    return result;
  }

  #pattern(): IndexPattern | undefined {
    const { index } = this;
    if (index.kind === 'affine') return index.stride === 1 ? 'consecutive' : undefined;
    if (index.kind === 'stairs') return 'near';
    if (index.kind === 'spaced' || this.#frame.emitter.fromMemory.has(index)) return undefined;
    return guessPattern(this.#frame.emitter, index);
  }

  /** The threads' copies of a local array are interleaved, so that one index is one vector. */
  #interleave(index: Shape): Shape {
    const frame = this.#frame;
    const local = frame.context.memory.locals.get(this.#array);
    if (!local) return index;
    // An index past the end stays past the end of all the copies.
    const form = asAffine(index);
    const isInside =
      form?.stride === 0 &&
      frame.establish([form.base, minus(offsetOnly(local.length - 1), form.base)], !frame.isConditional);
    const row = isInside ? index : applyInt(frame, 'minU', index, int(local.length));
    const column = local.persists ? frame.position.slot : affine(linearOf(int(0)), frame.lanes > 1 ? 1 : 0);
    return applyInt(
      frame,
      'add',
      applyInt(frame, 'mul', row, int(local.persists ? local.pitch : frame.lanes)),
      column,
    );
  }
}
