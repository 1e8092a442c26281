/** AArch64 with NEON: its registers, the calling convention that its systems have in common, and its frame. */
import type { Architecture, Rules } from '../architecture.js';
import { Label, type Assembler } from '../assembler.js';
import { address, GENERAL, MASK, placed, VECTOR } from '../instructions.js';
import { atomic, load, prefetch, store } from './accesses.js';
import { jumpIf } from './conditions.js';
import { vectorRecipe } from './constants.js';
import { FRAME_POINTER, SP, SPARE, ZERO } from './encoding.js';
import { extract, join, shuffle } from './lanes.js';
import { PACKED_RULES } from './packed.js';
import { SCALAR_RULES } from './scalars.js';
import {
  accessing,
  ADDRESS_OF_DATA,
  ALIGN,
  ANSWER,
  CALL,
  codeOf,
  INTEGER,
  JUMP,
  JUMP_IF_ZERO,
  put,
  setInteger,
} from './sequences.js';
import { op } from './table.js';
import { VECTOR_RULES } from './vectors.js';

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
  jumpIf,
};

function from(first: number, last: number): number[] {
  return Array.from({ length: last - first + 1 }, (_, at) => first + at);
}

const PAGE_BYTES = 4096;

/** Sixteen bytes are alignment enough here. Windows grows a stack only at the page below the last that was touched. */
function enter(out: Assembler, frameBytes: number): void {
  put(out, 'stp_record', 8, []);
  put(out, 'add_immediate', 8, [FRAME_POINTER, SP]);
  if (frameBytes <= PAGE_BYTES) return put(out, 'sub_immediate', 8, [SP, SP], frameBytes);
  const nextPage = new Label();
  setInteger(out, SPARE, Math.ceil(frameBytes / PAGE_BYTES));
  out.place(nextPage);
  put(out, 'sub_immediate', 8, [SP, SP], PAGE_BYTES);
  put(out, 'str', 8, [ZERO, SP]);
  put(out, 'sub_immediate', 4, [SPARE, SPARE], 1);
  JUMP_IF_ZERO.write(out, placed(JUMP_IF_ZERO, 4, [SPARE], codeOf('ne'), nextPage));
}

function leave(out: Assembler): void {
  put(out, 'add_immediate', 8, [SP, FRAME_POINTER]);
  put(out, 'ldp_record', 8, []);
  put(out, 'ret', 4, []);
}

export function arm(): Architecture {
  return {
    target: {
      width: 4,
      addressing: 'indexed',
      fuses: 'everything',
      hasLaneShifts: true,
      hasMaskedMoves: false,
      hasExactExtremes: true,
      hasCalls: true,
      hasPrefetch: true,
      lifts: true,
    },
    files: {
      [GENERAL]: {
        // x16 and x17 are the spares, x18 is the system's on macOS and Windows, and x30 is a routine's way back.
        registers: [...from(0, 15), ...from(19, 28)],
        bytes: 8,
        preserved: from(19, 28),
        preservedBytes: 8,
        spare: 2,
        copy: op('mov'),
        load: accessing('ldr'),
        store: accessing('str'),
      },
      [VECTOR]: {
        registers: [...from(0, 7), ...from(16, 31), ...from(8, 15)],
        bytes: 16,
        preserved: from(8, 15),
        preservedBytes: 8,
        spare: 1,
        copy: op('mov_vector'),
        load: accessing('ldr_float'),
        store: accessing('str_float'),
      },
      [MASK]: undefined,
    },
    parameters: from(0, 3),
    rules: RULES,
    recipes: {
      integer: (immediate) => ({ opcode: INTEGER, size: 8, immediate }),
      vector: vectorRecipe,
      addressOf: (label) => ({ opcode: ADDRESS_OF_DATA, size: 8, operands: [address<number>(label)] }),
    },
    jump: JUMP,
    align: ALIGN,
    call: CALL,
    callBytes: 0,
    return: op('ret'),
    answer: ANSWER,
    enter,
    leave,
    syntax: { header: [], comment: '//' },
  };
}
