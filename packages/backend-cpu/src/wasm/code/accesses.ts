/** Loads and stores. */
import { ELEMENTS, isConstant, linearOf, shift, type ElementType, type Value } from '@lanewise/core/compiler';
import {
  lanesOf,
  type Scatter,
  type SpacedAccess,
  type Strided,
  type StridedStore,
} from '../../lowering/program.js';
import { displaced, type Node, type Place } from './builder.js';
import { forActiveLanes } from './lanes.js';
import { laneOf, lanesPerRegister, upTo, WIDTH, type Lane, type Registers } from './registers.js';
import { placeOf } from './sums.js';

const NARROW_LOADS: Partial<Record<ElementType, string>> = {
  u8: 'i32.load8_u',
  i8: 'i32.load8_s',
  u16: 'i32.load16_u',
  i16: 'i32.load16_s',
};

type Places = (lane: number) => Place;

/** Accesses to the array at `start` by a vector of `lanes`. */
export class Accesses {
  readonly #registers: Registers;
  readonly #start: Place;
  readonly #element: ElementType;
  readonly #lanes: number;
  readonly #type: Lane;
  readonly #bytes: number;
  /** The lanes in one register of values. */
  readonly #count: number;

  constructor(registers: Registers, start: Place, element: ElementType, lanes: number) {
    this.#registers = registers;
    this.#start = start;
    this.#element = element;
    this.#lanes = lanes;
    this.#type = laneOf(ELEMENTS[element].loadsAs);
    this.#bytes = ELEMENTS[element].bytes;
    this.#count = lanesPerRegister(this.#type);
  }

  load(load: Strided): readonly Node[] {
    const places = this.#strided(load);
    if (this.#lanes === 1) return [this.#loadScalar(places(0), true)];
    return this.#firstLanes().map((first) => {
      if (load.stride === 1) return this.#loadWhole(places(first));
      if (load.stride !== -1) return this.#loadByLane(places, first);
      const backwards = this.#loadWhole(places(first + this.#count - 1));
      return this.#registers.shuffle(backwards, backwards, upTo(this.#count).toReversed());
    });
  }

  store(store: StridedStore): void {
    const [value, mask] = store.args as [Value, Value];
    const places = this.#strided(store);
    const isWhole = store.stride === 1 && this.#lanes > 1;
    forActiveLanes(this.#registers, {
      mask,
      lanes: this.#lanes,
      isRare: false,
      one: (lane) => this.#storeLane(places(lane), value, lane),
      ...(isWhole && { whole: () => this.#storeWhole(places, value) }),
    });
  }

  spaced({ args }: SpacedAccess): readonly Node[] {
    const { code } = this.#registers;
    const [first, stride, value] = args as [Value, Value, Value?];
    const step = this.#registers.scalar(stride);
    const consecutive = this.#strided({ address: linearOf(first), stride: 1 });
    const spaced: Places = (lane) => {
      const { base, offset } = consecutive(0);
      return {
        base: code.op('i32.add', base, code.op('i32.mul', step, code.int(lane * this.#bytes))),
        offset,
      };
    };
    const isConsecutive = code.op('i32.eq', step, code.int(1));
    if (value) {
      const byLane = (): void =>
        upTo(this.#lanes).forEach((lane) => this.#storeLane(spaced(lane), value, lane));
      return code.branch(isConsecutive, () => this.#storeWhole(consecutive, value), byLane);
    }
    return code.branch(
      isConsecutive,
      () => this.#firstLanes().map((lane) => this.#loadWhole(consecutive(lane))),
      () => this.#firstLanes().map((lane) => this.#loadByLane(spaced, lane)),
    );
  }

  gather(index: Value, mask: Value): readonly Node[] {
    const registers = this.#registers;
    const { code } = registers;
    if (this.#lanes === 1) {
      const load = (): Node[] => [this.#loadScalar(this.indexed(index)(0), false)];
      return code.branch(registers.scalar(mask), load, () => [code.constant(this.#type, 0)], true);
    }
    if (isConstant(mask, 1))
      return this.#firstLanes().map((first) => this.#loadByLane(this.indexed(index), first));
    // Lanes outside the mask read element 0. Even an empty array has readable memory there.
    const masks = registers.read(mask, this.#lanes);
    const indices = registers
      .read(index, this.#lanes)
      .map((part, at) => code.op('v128.and', part, masks[at]!));
    return this.#firstLanes().map((first, part) =>
      code.op(
        'v128.and',
        this.#loadByLane(this.#gathered(indices), first),
        registers.maskFor(this.#type, masks, part),
      ),
    );
  }

  scatter({ args, rare }: Scatter): void {
    const [index, mask, value] = args as [Value, Value, Value];
    const places = this.indexed(index);
    forActiveLanes(this.#registers, {
      mask,
      lanes: this.#lanes,
      isRare: rare,
      one: (lane) => this.#storeLane(places(lane), value, lane),
    });
  }

  /** Where each lane's element is. */
  indexed(index: Value): Places {
    if (lanesOf(index) === 1) return this.#strided({ address: linearOf(index), stride: 0 });
    return this.#gathered(this.#registers.read(index, this.#lanes));
  }

  #gathered(indices: readonly Node[]): Places {
    const registers = this.#registers;
    const { code } = registers;
    const { base, offset } = this.#start;
    return (lane) => {
      const part = indices[Math.floor(lane / WIDTH)]!;
      const bytes = this.#bytes === 1 ? part : code.op('i32x4.shl', part, code.int(Math.log2(this.#bytes)));
      const addresses = code.op('i32x4.add', bytes, registers.splat('i32', base));
      return { base: registers.extract('i32', addresses, lane % WIDTH), offset };
    };
  }

  #strided({ address, stride }: Omit<Strided, 'array'>): Places {
    return (lane) => placeOf(this.#registers, this.#start, shift(address, lane * stride), this.#bytes);
  }

  /** The first lane of each register. */
  #firstLanes(): number[] {
    return upTo(this.#lanes / this.#count).map((part) => part * this.#count);
  }

  /** Of the scalar and the broadcast, only those that turn out to be used are kept. */
  #loadScalar(place: Place, offersSplat: boolean): Node {
    const { code } = this.#registers;
    const scalar = code.load(NARROW_LOADS[this.#element] ?? `${this.#type}.load`, place);
    if (offersSplat && this.#bytes >= 4)
      this.#registers.offerSplat(scalar, code.load(`v128.load${8 * this.#bytes}_splat`, place));
    return scalar;
  }

  #loadWhole(place: Place): Node {
    const { code } = this.#registers;
    if (this.#bytes >= 4) return code.load('v128.load', place);
    const sign = ELEMENTS[this.#element].integer!.isSigned ? 's' : 'u';
    if (this.#bytes === 2)
      return code.op(`i32x4.extend_low_i16x8_${sign}`, code.load('v128.load64_zero', place));
    const halves = code.op(`i16x8.extend_low_i8x16_${sign}`, code.load('v128.load32_zero', place));
    return code.op(`i32x4.extend_low_i16x8_${sign}`, halves);
  }

  #loadByLane(places: Places, first: number): Node {
    const { code } = this.#registers;
    const bits = 8 * this.#bytes;
    let vector = this.#registers.filled('i32', 0);
    for (const lane of upTo(this.#count)) {
      vector =
        lane === 0 && bits >= 32
          ? code.load(`v128.load${bits}_zero`, places(first))
          : code.load(`v128.load${bits}_lane`, places(first + lane), vector, this.#slotOf(lane));
    }
    if (bits >= 32 || !ELEMENTS[this.#element].integer!.isSigned) return vector;
    return code.op('i32x4.shr_s', code.op('i32x4.shl', vector, code.int(32 - bits)), code.int(32 - bits));
  }

  #storeWhole(places: Places, value: Value): void {
    const registers = this.#registers;
    const { code } = registers;
    for (const [part, vector] of registers.read(value, this.#lanes).entries()) {
      const place = places(part * this.#count);
      if (this.#bytes >= 4) {
        code.store('v128.store', place, vector);
        continue;
      }
      const packed = registers.shuffle(
        vector,
        vector,
        upTo(16 / this.#bytes).map((slot) => this.#slotOf(slot % WIDTH)),
      );
      code.store(`v128.store${8 * WIDTH * this.#bytes}_lane`, place, packed, 0);
    }
  }

  #storeLane(place: Place, value: Value, lane: number): void {
    const registers = this.#registers;
    const bits = 8 * this.#bytes;
    if (lanesOf(value) === 1) {
      registers.code.store(`${this.#type}.store${bits < 32 ? bits : ''}`, place, registers.scalar(value));
      return;
    }
    const vector = registers.read(value, this.#lanes)[Math.floor(lane / this.#count)]!;
    registers.code.store(`v128.store${bits}_lane`, place, vector, this.#slotOf(lane % this.#count));
  }

  /** Where a lane's low bytes are in its register, counted in elements. */
  #slotOf(lane: number): number {
    return lane * Math.max(1, 4 / this.#bytes);
  }
}

/** A longer array is cleared by a loop. */
const MAX_UNROLLED_BYTES = 1024;
const CLEARED_PER_PASS = 64;

/** Clears whole cache lines, as scratch arrays have. `memory.fill` would be a call, which spills every register. */
export function clear(registers: Registers, start: Place, bytes: number): void {
  const { code } = registers;
  const stretch = (place: Place, length: number): void => {
    for (let at = 0; at < length; at += 16)
      code.store('v128.store', displaced(place, at), registers.filled('i32', 0));
  };
  if (bytes <= MAX_UNROLLED_BYTES) return stretch(start, bytes);
  code.count(code.int(0), code.int(bytes), CLEARED_PER_PASS, (at) =>
    stretch({ base: code.op('i32.add', start.base, at), offset: start.offset }, CLEARED_PER_PASS),
  );
}
