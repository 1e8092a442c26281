/** x86-64 with AVX2 or AVX-512: its registers, its two calling conventions, and its frame. */
import type { Platform } from '../../instruction-sets.js';
import { wordsOf } from '../../machine/program.js';
import { upTo } from '../../machine/writer.js';
import type { Architecture, RegisterFile, Rules } from '../architecture.js';
import { Label, type Assembler } from '../assembler.js';
import { address, GENERAL, MASK, VECTOR, type Slot } from '../instructions.js';
import { atomic, load, prefetch, store } from './accesses.js';
import { flagsFor } from './conditions.js';
import { R11, RAX, RSP } from './encoding.js';
import { extract, join, shuffle } from './lanes.js';
import { maskOf, vectorOf } from './masks.js';
import { PACKED_RULES } from './packed.js';
import { SCALAR_RULES } from './scalars.js';
import {
  ALIGN,
  ANSWER,
  CALL,
  codeOf,
  INTEGER,
  JUMP,
  JUMP_IF,
  jumpIf,
  put,
  setInteger,
  ZEROS,
} from './sequences.js';
import { op } from './table.js';
import { VECTOR_RULES } from './vectors.js';

const CONVENTIONS = {
  unix: { parameters: [7, 6, 2, 1], general: [3, 5, 12, 13, 14, 15], vector: [] },
  windows: {
    parameters: [1, 2, 8, 9],
    general: [3, 5, 6, 7, 12, 13, 14, 15],
    vector: [6, 7, 8, 9, 10, 11, 12, 13, 14, 15],
  },
};

const PAGE_BYTES = 4096;
/** What aligning the stack and calling a routine may add to a frame. */
const SLACK_BYTES = 128;

const RULES: Rules = {
  scalar: SCALAR_RULES,
  vector: VECTOR_RULES,
  packed: PACKED_RULES,
  shuffle,
  extract,
  join,
  load,
  store,
  atomic,
  prefetch,
  jumpIf: (b, condition, wanted) => void b.run(JUMP_IF, 0, [], flagsFor(b, condition) ^ Number(!wanted)),
};

const MASKS: Rules['masks'] = {
  suits: (b, value) => value.type === 'bool' && wordsOf(value) > 0 && !b.facts.hasNarrowLanes,
  toMask: maskOf,
  toVector: vectorOf,
};

/** Those that need no saving come first. */
function inOrder(count: number, preserved: readonly number[]): number[] {
  return [...upTo(count).filter((number) => !preserved.includes(number)), ...preserved];
}

/** Windows grows a stack only at the page below the last that was touched. */
function enter(out: Assembler, frameBytes: number, own: Slot): void {
  put(out, 'mov', 8, [RAX, RSP]);
  put(out, 'and_immediate', 8, [RSP], -64);
  if (frameBytes + SLACK_BYTES <= PAGE_BYTES) put(out, 'sub_immediate', 8, [RSP], frameBytes);
  else {
    const nextPage = new Label();
    setInteger(out, R11, Math.ceil(frameBytes / PAGE_BYTES));
    out.place(nextPage);
    put(out, 'sub_immediate', 8, [RSP], PAGE_BYTES);
    put(out, 'mov_store', 8, [address<number>(RSP), RAX]);
    put(out, 'sub_immediate', 4, [R11], 1);
    jumpIf(out, codeOf('ne'), nextPage);
  }
  put(out, 'mov_store', 8, [address<number>(own), RAX]);
}

function leave(out: Assembler, _: number, own: Slot): void {
  put(out, 'mov', 8, [RSP, address<number>(own)]);
  put(out, 'vzeroupper', 16, []);
  put(out, 'ret', 4, []);
}

export function x86({ instructionSet, convention, lanes }: Platform): Architecture {
  const [is512, { parameters, general, vector }] = [instructionSet === 'avx512', CONVENTIONS[convention]];
  const masks: RegisterFile = {
    registers: [1, 2, 3, 4, 5, 6, 7],
    bytes: 8,
    preserved: [],
    preservedBytes: 0,
    spare: 1,
    copy: op('kmovq'),
    load: op('kmovq'),
    store: op('kmovq_store'),
  };
  return {
    target: {
      width: lanes,
      addressing: 'indexed',
      fuses: 'everything',
      hasLaneShifts: true,
      hasMaskedMoves: lanes >= 8,
      hasCalls: true,
      hasPrefetch: true,
      lifts: true,
    },
    files: {
      [GENERAL]: {
        registers: inOrder(16, general).filter((number) => number !== RSP),
        bytes: 8,
        preserved: general,
        preservedBytes: 8,
        spare: 1,
        copy: op('mov'),
        load: op('mov_load'),
        store: op('mov_store'),
      },
      [VECTOR]: {
        registers: inOrder(is512 ? 32 : 16, vector),
        bytes: 4 * lanes,
        preserved: vector,
        preservedBytes: 16,
        spare: 0,
        copy: op('vmovaps'),
        load: op('vmovups'),
        store: op('vmovups_store'),
      },
      [MASK]: is512 ? masks : undefined,
    },
    parameters,
    rules: is512 ? { ...RULES, masks: MASKS } : RULES,
    recipes: {
      integer: (immediate) => ({ opcode: INTEGER, size: 8, immediate }),
      vector(label) {
        const [home, size] = [address<number>(label), label.data!.length];
        return label.data!.some(Boolean)
          ? { opcode: op('vmovups'), size, operands: [home], home }
          : { opcode: ZEROS, size, home };
      },
      addressOf: (label) => ({ opcode: op('lea'), size: 8, operands: [address<number>(label)] }),
    },
    jump: JUMP,
    align: ALIGN,
    call: CALL,
    callBytes: 8,
    return: op('ret'),
    answer: ANSWER,
    enter,
    leave,
    syntax: { header: ['  .intel_syntax noprefix'], comment: '#' },
  };
}
