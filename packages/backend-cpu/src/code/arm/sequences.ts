/** The opcodes that choose among rows by the registers and distances that they are given, or stand for several. */
import type { Atomic } from '../../machine/program.js';
import { Label, type Assembler, type Gap } from '../assembler.js';
import type { Address, Opcode, Slot } from '../instructions.js';
import { CONDITIONS, encode, EXTENSIONS, SECOND_SPARE, SP, SPARE, ZERO } from './encoding.js';
import { isOffset, isScaledOffset, maskField } from './immediates.js';
import { op, type Access, type Name } from './table.js';

export type Condition = (typeof CONDITIONS)[number];

export function codeOf(condition: Condition): number {
  return CONDITIONS.indexOf(condition);
}

export function put(
  out: Assembler,
  name: Name,
  size: number,
  operands: readonly number[],
  immediate = 0,
  label?: Label,
): void {
  encode(out, op(name).row, size, operands, immediate, label && out.lines && out.nameOf(label));
}

const WORD_BYTES = 4;
/** How far a conditional jump, `adr` or a load reaches each way, and a jump on one bit. */
const [NEAR, CLOSE] = [2 ** 20, 2 ** 15];

/** One instruction if the label is within `reach`, and else `farCount` of them. */
function leaveFor(
  out: Assembler,
  label: Label,
  reach: number,
  farCount: number,
  write: (distance: number, isFar: boolean) => void,
): void {
  const { lines } = out;
  const line = (lines?.push('') ?? 0) - 1;
  const gap: Gap = {
    sizeFor: (distance) => WORD_BYTES * (Math.abs(distance) < reach ? 1 : farCount),
    write(_, distance, size) {
      const end = lines?.length ?? 0;
      write(distance, size > WORD_BYTES);
      if (lines) lines[line] = lines.splice(end).join('\n');
    },
  };
  out.leave(gap, label);
}

/** `form` gives the row and operands of the jump, or of its opposite. */
function jumpIf(
  out: Assembler,
  label: Label,
  size: number,
  reach: number,
  form: (isOpposite: number) => readonly [Name, number[]],
): void {
  leaveFor(out, label, reach, 2, (distance, isFar) => {
    const [name, operands] = form(Number(isFar));
    if (!isFar) return put(out, name, size, operands, distance, label);
    put(out, name, size, operands, 2 * WORD_BYTES);
    put(out, 'b', 4, [], distance - WORD_BYTES, label);
  });
}

export const JUMP_IF: Opcode = {
  role: 'readsFlags',
  write: (out, { immediate, label }) => jumpIf(out, label!, 4, NEAR, (flip) => ['b_if', [immediate ^ flip]]),
};

/** The immediate is the code of `eq` or `ne`. */
export const JUMP_IF_ZERO: Opcode = {
  write: (out, { size, operands, immediate, label }) =>
    jumpIf(out, label!, size, NEAR, (flip) => [immediate ^ flip ? 'cbnz' : 'cbz', operands as number[]]),
};

/** The immediate is twice the bit's number, and one more if it is to be set. */
export const JUMP_IF_BIT: Opcode = {
  write: (out, { operands: [register], immediate, label }) =>
    jumpIf(out, label!, 4, CLOSE, (flip) => [
      (immediate ^ flip) & 1 ? 'tbnz' : 'tbz',
      [register as number, immediate >> 1],
    ]),
};

/** It reaches 128 MiB, which is more than a kernel's statements can come to. */
function always(name: 'b' | 'bl'): Opcode {
  return {
    role: 'effect',
    write: (out, { label }) =>
      leaveFor(out, label!, Infinity, 1, (distance) => put(out, name, 4, [], distance, label)),
  };
}

export const JUMP: Opcode = always('b');
export const CALL: Opcode = always('bl');

function pad(out: Assembler, size: number): void {
  for (let left = size; left > 0; left -= WORD_BYTES) out.word(op('nop').row.word);
}

export const ALIGN: Opcode = { write: (out, { label }) => out.alignLoop(label!, pad) };

export function setInteger(out: Assembler, register: number, value: number): void {
  const size = value === value >>> 0 ? 4 : 8;
  const halves = Array.from({ length: size / 2 }, (_, at) => Math.floor(value / 2 ** (16 * at)) & 0xffff);
  const placesOf = (usual: number): number[] => [...halves.keys()].filter((at) => halves[at] !== usual);
  const usual = placesOf(0xffff).length < placesOf(0).length ? 0xffff : 0;
  const [first = 0, ...others] = placesOf(usual);
  if (others.length > 0 && maskField(value, size) !== undefined)
    return put(out, 'orr_immediate', size, [register, ZERO], value);
  put(out, usual ? 'movn' : 'movz', size, [register], (first << 16) | (halves[first]! ^ usual));
  for (const at of others) put(out, 'movk', size, [register], (at << 16) | halves[at]!);
}

export const INTEGER: Opcode = {
  write: (out, { operands, immediate }) => setInteger(out, operands[0] as number, immediate),
};
export const ANSWER: Opcode = {
  role: 'effect',
  write: (out, { immediate }) => setInteger(out, 0, immediate),
};

/** `adrp` will not do, as the code need not start at a page. */
function setFarAddress(out: Assembler, register: number, distance: number): void {
  put(out, 'adr', 8, [register], 0);
  put(out, 'movz', 4, [SPARE], distance & 0xffff);
  put(out, 'movk', 4, [SPARE], (1 << 16) | (distance >>> 16));
  put(out, 'add', 8, [register, register, SPARE]);
}

export const ADDRESS_OF_DATA: Opcode = {
  write(out, { operands }) {
    const [to, label] = [operands[0] as number, (operands[1] as Address<number>).base as Label];
    leaveFor(out, label, NEAR, 4, (distance, isFar) =>
      isFar ? setFarAddress(out, to, distance) : put(out, 'adr', 8, [to], distance, label),
    );
  },
};

export const LOAD_DATA: Opcode = {
  write(out, { operands }) {
    const [to, label] = [operands[0] as number, (operands[1] as Address<number>).base as Label];
    leaveFor(out, label, NEAR, 5, (distance, isFar) => {
      if (!isFar) return put(out, 'ldr_literal', 16, [to], distance, label);
      setFarAddress(out, SECOND_SPARE, distance);
      put(out, 'ldr_float', 16, [to, SECOND_SPARE]);
    });
  },
};

const PAGE_BYTES = 4096;

/** Only a place in the frame may be out of reach. `extension` is that of a 32-bit index, or else 0. */
function putAccess(
  out: Assembler,
  name: Access,
  size: number,
  first: readonly number[],
  { base, index, scale, offset }: Address<number>,
  extension: number,
): void {
  if (index !== undefined) {
    const indexing = 2 * (extension || EXTENSIONS.lsl) + Number(scale > 1);
    return put(
      out,
      `${name}_${extension ? 'widened' : 'indexed'}`,
      size,
      [...first, base as number, index],
      indexing,
    );
  }
  let [pointer, distance] = typeof base === 'number' ? [base, offset] : [SP, (base as Slot).offset + offset];
  if (!isOffset(distance, size)) {
    put(out, 'add_immediate', 8, [SPARE, pointer], distance - (distance % PAGE_BYTES));
    [pointer, distance] = [SPARE, distance % PAGE_BYTES];
  }
  put(out, isScaledOffset(distance, size) ? name : `${name}_unscaled`, size, [...first, pointer], distance);
}

const ACCESSES: Partial<Record<Access, Opcode>> = {};

/** A store's operands are the address and then the register, without which it stores zeros. */
export function accessing(name: Access): Opcode {
  const isStore = name.startsWith('str');
  return (ACCESSES[name] ??= {
    role: isStore ? 'effect' : undefined,
    write(out, { size, operands, immediate }) {
      const [place, first] = isStore
        ? [operands[0], [operands[1] ?? ZERO]]
        : [operands.at(-1), operands.slice(0, -1)];
      putAccess(out, name, size, first as number[], place as Address<number>, immediate);
    },
  });
}

/** These two take a vector and then a pointer, and the lane as their immediate. */
export const LOAD_LANE: Opcode = {
  ties: 1,
  write: (out, { size, operands, immediate }) =>
    put(out, 'ld1', size, operands.slice(1) as number[], immediate),
};
export const STORE_LANE: Opcode = {
  role: 'effect',
  write: (out, { size, operands, immediate }) => put(out, 'st1', size, operands as number[], immediate),
};

/** The bits of its second operand where the third has ones, and else of the first. Any may be overwritten. */
export const BLEND: Opcode = {
  ties: 0b111,
  write(out, { operands }) {
    const [to, whenFalse, whenTrue, mask] = operands as [number, number, number, number];
    if (to === whenFalse) put(out, 'bit_vector', 1, [to, whenTrue, mask]);
    else if (to === whenTrue) put(out, 'bif_vector', 1, [to, whenFalse, mask]);
    else put(out, 'bsl_vector', 1, [to, whenTrue, whenFalse]);
  },
};

/**
 * The operands of the atomics are a pointer and then the values. Each gives the old element. `update` gives the register
 * to store, and may jump to `done`.
 */
function exclusive(
  update: (out: Assembler, size: number, operands: number[], done: Label) => number,
): Opcode {
  return {
    role: 'effect',
    isEarly: true,
    write(out, { size, operands }) {
      const [[old, pointer, ...values], again, done] = [
        operands as [number, number],
        new Label(),
        new Label(),
      ];
      out.place(again);
      put(out, 'ldaxr', size, [old, pointer]);
      put(out, 'stlxr', size, [SECOND_SPARE, update(out, size, [old, ...values], done), pointer]);
      jumpIf(out, again, 4, NEAR, () => ['cbnz', [SECOND_SPARE]]);
      out.place(done);
    },
  };
}

function combining(name: 'add' | 'sub' | 'and' | 'orr' | 'eor'): Opcode {
  return exclusive((out, size, pair) => {
    put(out, name, size, [SPARE, ...pair]);
    return SPARE;
  });
}

/**
 * Each acquires and releases, so that all cores see a thread's atomics in the order that it made them, as on x86 and in
 * WebAssembly. Otherwise a group that draws the last ticket might not find the others' parts in a total.
 */
export const ATOMICS: Readonly<Record<Atomic['op'], Opcode>> = {
  load: op('ldar'),
  add: combining('add'),
  sub: combining('sub'),
  and: combining('and'),
  or: combining('orr'),
  xor: combining('eor'),
  exchange: exclusive((_out, _size, [, value]) => value!),
  compareExchange: exclusive((out, size, [old, expected, value], done) => {
    put(out, 'cmp', size, [old!, expected!]);
    jumpIf(out, done, 4, NEAR, () => ['b_if', [codeOf('ne')]]);
    return value!;
  }),
};
