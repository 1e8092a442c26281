/** Encodes one instruction of a machine program. Its operands are in locals, and its result is left on the stack. */
import { ELEMENTS, type ElementType, type Value } from '@lanewise/core/compiler';
import { lanesOf } from '../../lowering/program.js';
import {
  cellForm,
  formOf,
  wordsPerLane,
  type Input,
  type Load,
  type MachineInstruction,
  type PackedOperation,
  type Place,
  type Store,
} from '../../machine/program.js';
import { upTo } from '../../machine/writer.js';
import { PARAMETERS } from '../kernel-abi.js';
import { foldNegations } from './negations.js';
import { CONTROL, opcodeOf, signed, unsigned, type WasmType } from './opcodes.js';
import { PACKED_OPS, SCALAR_OPS, VECTOR_OPS, type Spelling } from './operations.js';

const LANE_ARRAYS = { bool: Int32Array, i32: Int32Array, f32: Float32Array, f64: Float64Array };

const ATOMIC_NAMES: Readonly<Record<string, string>> = { exchange: 'xchg', compareExchange: 'cmpxchg' };

function laneType(value: Value): Exclude<WasmType, 'v128'> {
  const form = formOf(value);
  return form === 'bool' || form === 'pointer' ? 'i32' : form;
}

export function typeOf(value: Value): WasmType {
  return lanesOf(value) > 1 ? 'v128' : laneType(value);
}

/** Such as `f32` or `f32x4`. */
function shapeOf(value: Value): string {
  return lanesOf(value) > 1 ? `${laneType(value)}x${lanesOf(value)}` : laneType(value);
}

function bytesOf(type: Value['type'], lanes: readonly number[]): Uint8Array {
  return new Uint8Array(LANE_ARRAYS[type].from(lanes).buffer);
}

function shuffleBytes(sources: readonly number[]): number[] {
  const size = 16 / sources.length;
  return [
    ...opcodeOf('i8x16.shuffle'),
    ...sources.flatMap((source) => upTo(size).map((byte) => source * size + byte)),
  ];
}

/** Code, and the places of operands in it. */
type Template = readonly (readonly number[] | number)[];

const TEMPLATES = new Map<string, Template>();

/** Reads the text that `operations.ts` describes. */
export function templateOf(text: string, arity = 0): Template {
  const parts = text.split(' ').map((token): Template[number] => {
    if (/^[abc]$/.test(token)) return 'abc'.indexOf(token);
    if (token.startsWith('<')) return shuffleBytes(token.slice(1, -1).split(',').map(Number));
    return Number.isNaN(Number(token))
      ? opcodeOf(token)
      : [...opcodeOf('i32.const'), ...signed(Number(token))];
  });
  return parts.some((part) => typeof part === 'number') ? parts : [...upTo(arity), ...parts];
}

export class Encoder {
  readonly bytes: number[] = [];
  readonly #localOf: Int32Array;
  readonly #isRelaxed: boolean;
  /** The values whose locals hold their opposites. */
  readonly #opposites = new Set<Value>();

  constructor(localOf: Int32Array, isRelaxed: boolean) {
    this.#localOf = localOf;
    this.#isRelaxed = isRelaxed;
  }

  op(name: string, ...immediates: number[]): void {
    this.bytes.push(...opcodeOf(name), ...immediates);
  }

  get(value: Value): void {
    this.getAsHeld(value);
    if (this.#opposites.has(value)) this.op('v128.not');
  }

  getAsHeld(value: Value): void {
    if (value.kind === 'variable')
      return void this.bytes.push(CONTROL['local.get'], ...unsigned(this.#localOf[value.id]!));
    const type = laneType(value);
    this.op(
      `${type}.const`,
      ...(value.type === 'f32' || value.type === 'f64'
        ? bytesOf(value.type, [value.value])
        : signed(value.value)),
    );
  }

  set({ id }: { readonly id: number }): void {
    this.bytes.push(CONTROL['local.set'], ...unsigned(this.#localOf[id]!));
  }

  parameter(name: (typeof PARAMETERS)[number], beyond = 0): void {
    this.bytes.push(CONTROL['local.get'], PARAMETERS.indexOf(name) + beyond);
  }

  /** A result that `isLifted` out of a loop is never held as its opposite, which the loop might have to undo. */
  instruction(instruction: MachineInstruction, isLifted: boolean): void {
    const { args, result } = instruction;
    const [text, isOpposite] = foldNegations(instruction, this.#opposites) ?? [];
    if (text && !(isOpposite && isLifted)) {
      if (isOpposite) this.#opposites.add(result!);
      return this.#fill(text, args, () => text, true);
    }
    switch (instruction.kind) {
      case 'scalar':
        return this.#spell(instruction, SCALAR_OPS[instruction.op]);
      case 'vector':
        return this.#spell(instruction, VECTOR_OPS[instruction.op as keyof typeof VECTOR_OPS]);
      case 'packed':
        return this.#packed(instruction);
      case 'input':
        return this.#input(instruction);
      case 'likely':
        return this.get(args[0]!);
      case 'constant':
        return this.op('v128.const', ...bytesOf(result!.type, instruction.lanes));
      case 'shuffle':
        for (const arg of args) this.get(arg);
        return void this.bytes.push(...shuffleBytes(instruction.sources));
      case 'extract':
        this.get(args[0]!);
        return this.op(
          `${laneType(result!)}x${4 / wordsPerLane(formOf(result!))}.extract_lane`,
          instruction.lane,
        );
      case 'join':
        return args.forEach((arg, lane) => {
          this.get(arg);
          if (lane === 0) this.op(`${shapeOf(result!)}.splat`);
          else this.op(`${shapeOf(result!)}.replace_lane`, lane);
        });
      case 'load':
        return this.#load(instruction);
      case 'store':
        return this.#store(instruction);
      case 'atomic': {
        const { op, element, places } = instruction;
        // The place's base is the last of the operands.
        for (const arg of [places[0]!.base, ...args.slice(0, -1)]) this.get(arg);
        const { bytes } = ELEMENTS[element];
        return this.op(
          `${cellForm(element)}.atomic.${op === 'load' ? op : `rmw.${ATOMIC_NAMES[op] ?? op}`}`,
          Math.log2(bytes),
          ...unsigned(places[0]!.offset * bytes),
        );
      }
      case 'fail':
        this.op('i32.const', ...signed(instruction.site));
        return this.op('return');
      case 'prefetch':
      case 'call':
        throw new TypeError(`The target says that it has no ${instruction.kind}.`);
    }
  }

  #spell({ op, args, result }: MachineInstruction & { op: string; result: Value }, spelling: Spelling): void {
    // A vector's shift goes by the vector, and not by its count.
    const last = op.startsWith('sh') ? args[0]! : args.at(-1)!;
    const [from, to] = [shapeOf(last), shapeOf(result)];
    const key = `${op} ${formOf(last)} ${from} ${to}`;
    this.#fill(key, args, () => {
      const shape = { from: formOf(last), to: formOf(result) };
      const text = typeof spelling === 'string' ? spelling : spelling(shape);
      return text.replaceAll('T', from).replaceAll('R', to);
    });
  }

  #packed({ op, bits, args }: PackedOperation): void {
    const [spelling, shape] = [PACKED_OPS[op], (size: number): string => `i${size}x${128 / size}`];
    this.#fill(`${op} ${bits}`, args, () => {
      const text = typeof spelling === 'string' ? spelling : spelling(bits);
      return text.replaceAll('T', shape(bits)).replaceAll('W', shape(2 * bits));
    });
  }

  #fill(name: string, args: readonly Value[], text: () => string, isAsHeld = false): void {
    const select = this.#isRelaxed ? 'i32x4.relaxed_laneselect' : 'v128.bitselect';
    const key = `${name} ${this.#isRelaxed}`;
    if (!TEMPLATES.has(key)) TEMPLATES.set(key, templateOf(text().replace('blend', select), args.length));
    for (const part of TEMPLATES.get(key)!) {
      if (typeof part !== 'number') this.bytes.push(...part);
      else if (isAsHeld) this.getAsHeld(args[part]!);
      else this.get(args[part]!);
    }
  }

  #input({ name, index }: Input): void {
    this.parameter(name === 'buffer' ? 'arguments' : name, name === 'buffer' ? 0 : index);
    if (name === 'buffer') this.op('i32.load', 0, ...unsigned(16 * index));
    if (name === 'count') this.op('i64.extend_i32_u');
  }

  /**
   * Pushes an address, and gives the place with what is left of its offset. Only in a plain load or store does V8 keep
   * an offset in the instruction. Others would take a register for each offset.
   */
  #address(element: ElementType, place: Place, isPlain: boolean): Place {
    this.get(place.base);
    if (isPlain || place.offset === 0) return place;
    this.op('i32.const', ...signed((place.offset * ELEMENTS[element].bytes) | 0));
    this.op('i32.add');
    return { ...place, offset: 0 };
  }

  /** Only an atomic gains by claiming any alignment. */
  #access(name: string, element: ElementType, { offset }: Place, ...lane: number[]): void {
    this.op(name, 0, ...unsigned(offset * ELEMENTS[element].bytes), ...lane);
  }

  #load({ how, element, places, bits: laneBits = 32 }: Load): void {
    const [{ bytes }, form] = [ELEMENTS[element], cellForm(element)];
    const [bits, sign] = [8 * bytes, ELEMENTS[element].integer?.isSigned ? 's' : 'u'];
    const isPlain = how === 'one' || (how === 'whole' && bits >= laneBits);
    const reached = places.toReversed().map((place) => this.#address(element, place, isPlain));
    places = reached.toReversed();
    const load = (name: string): void => this.#access(name, element, places[0]!);
    if (how === 'one') return load(bytes < 4 ? `i32.load${bits}_${sign}` : `${form}.load`);
    if (how === 'splat') return load(`v128.load${bits}_splat`);
    if (how === 'whole') {
      if (bits >= laneBits) return load('v128.load');
      if (2 * bits === laneBits) return load(`v128.load${bits}x${64 / bits}_${sign}`);
      load('v128.load32_zero');
      this.op(`i16x8.extend_low_i8x16_${sign}`);
      return this.op(`i32x4.extend_low_i16x8_${sign}`);
    }
    if (how === 'parts')
      return places.forEach((place, lane) =>
        lane === 0 ? load('v128.load32_zero') : this.#access('v128.load32_lane', element, place, lane),
      );
    if (bytes < 4) this.op('v128.const', ...new Uint8Array(16));
    places.forEach((place, lane) => {
      if (lane === 0 && bytes >= 4) load(`v128.load${bits}_zero`);
      else this.#access(`v128.load${bits}_lane`, element, place, slotOf(lane, bytes));
    });
    if (bytes < 4 && sign === 's')
      this.bytes.push(...(templateOf(`${32 - bits} i32x4.shl ${32 - bits} i32x4.shr_s`).flat() as number[]));
  }

  #store({ how, element, places: [place], args: [value], bits = 32, lane }: Store): void {
    const [{ bytes }, form] = [ELEMENTS[element], cellForm(element)];
    const store = (name: string, ...slot: number[]): void => this.#access(name, element, place!, ...slot);
    this.get(place!.base);
    this.get(value!);
    if (lane !== undefined) return store(`v128.store${8 * bytes}_lane`, slotOf(lane, bytes));
    if (how === 'one') return store(`${form}.store${bytes < 4 ? 8 * bytes : ''}`);
    if (8 * bytes >= bits) return store('v128.store');
    const [lanes, step] = [128 / bits, bits / 8 / bytes];
    this.get(value!);
    this.bytes.push(...shuffleBytes(upTo(16 / bytes).map((slot) => (slot % lanes) * step)));
    store(`v128.store${8 * bytes * lanes}_lane`, 0);
  }
}

/** Where a lane's low bytes are in its register, counted in cells. */
function slotOf(lane: number, bytes: number): number {
  return lane * Math.max(1, 4 / bytes);
}
