/** The opcodes that choose among rows by the registers that they are given, or stand for several. */
import { Label, type Assembler, type Gap } from '../assembler.js';
import { address, type Opcode, type Placed } from '../instructions.js';
import {
  CONDITIONS,
  displacement,
  encode,
  fitsByte,
  generalName,
  RAX,
  RDX,
  type Operand,
} from './encoding.js';
import { op, type Name, type Precision } from './table.js';

export type Condition = (typeof CONDITIONS)[number];

export function codeOf(condition: Condition): number {
  return CONDITIONS.indexOf(condition);
}

/** The operands are the row's own, with none repeated for a tie. */
export function put(
  out: Assembler,
  name: Name,
  size: number,
  operands: readonly Operand[],
  immediate = 0,
): void {
  encode(out, op(name).row, size, operands, immediate);
}

const wholeSize = (size: number): number => size;

function jumpGap(short: number, near: readonly number[]): Gap {
  return {
    sizeFor: (distance) => (fitsByte(distance - 2) ? 2 : near.length + 4),
    write(out, distance, size) {
      for (const byte of size === 2 ? [short, distance - 2] : near) out.byte(byte);
      if (size > 2) out.word(distance - size);
    },
  };
}

const ALWAYS = jumpGap(0xeb, [0xe9]);
const CONDITIONAL = CONDITIONS.map((_, code) => jumpGap(0x70 + code, [0x0f, 0x80 + code]));

export function jumpIf(out: Assembler, code: number, label: Label): void {
  out.leave(CONDITIONAL[code]!, label);
  out.lines?.push(`  j${CONDITIONS[code]} ${out.nameOf(label)}`);
}

export const JUMP_IF: Opcode = {
  role: 'readsFlags',
  write: (out, { immediate, label }) => jumpIf(out, immediate, label!),
};

export const JUMP: Opcode = {
  role: 'effect',
  write(out, { label }) {
    out.leave(ALWAYS, label);
    out.lines?.push(`  jmp ${out.nameOf(label!)}`);
  },
};

export const CALL: Opcode = {
  role: 'effect',
  write(out, { label }) {
    out.byte(0xe8);
    out.leave(displacement(0, 0), label);
    out.lines?.push(`  call ${out.nameOf(label!)}`);
  },
};

/** The instruction that does nothing, in each length up to 11. */
const NOPS = '90 6690 0f1f00 0f1f4000 0f1f440000 660f1f440000 0f1f8000000000 0f1f840000000000'.split(' ');
while (NOPS.length < 11) NOPS.push(`66${NOPS.at(-1)}`);

function pad(out: Assembler, size: number): void {
  for (let left = size; left > 0; left -= NOPS.length)
    for (const byte of NOPS[Math.min(left, NOPS.length) - 1]!.match(/../g)!)
      out.byte(Number.parseInt(byte, 16));
}

export const ALIGN: Opcode = { write: (out, { label }) => out.alignLoop(label!, pad) };

/** Unlike `xor`, it leaves the flags alone. */
export function setInteger(out: Assembler, register: number, value: number): void {
  if (value < 0 && value >= -(2 ** 31)) return put(out, 'mov_immediate', 8, [register], value);
  const isLong = value !== value >>> 0;
  if (isLong || register >= 8) out.byte(0x40 | (Number(isLong) << 3) | (register >> 3));
  out.byte(0xb8 + (register & 7));
  out.word(value);
  if (isLong) out.word(Math.floor(value / 2 ** 32));
  out.lines?.push(`  ${isLong ? 'movabs' : 'mov'} ${generalName(register, isLong ? 8 : 4)}, ${value}`);
}

export const INTEGER: Opcode = {
  write: (out, { operands, immediate }) => setInteger(out, operands[0] as number, immediate),
};
export const ANSWER: Opcode = {
  role: 'effect',
  write: (out, { immediate }) => setInteger(out, RAX, immediate),
};
export const ZEROS: Opcode = { write: (out, { operands: [to] }) => put(out, 'vpxor', 16, [to!, to!, to!]) };

/** `lea` saves a copy where both operands live on. */
export const ADD: Opcode = {
  memory: 0b11,
  readBytes: wholeSize,
  write(out, { size, operands }) {
    const [to, a, b] = operands as [number, Operand, Operand];
    if (to === a || to === b) put(out, 'add', size, [to, to === a ? b : a]);
    else if (typeof a === 'number' && typeof b === 'number')
      put(out, 'lea', size, [to, address<number>(a, 0, b)]);
    else {
      put(out, 'mov', size, [to, typeof a === 'number' ? b : a]);
      put(out, 'add', size, [to, typeof a === 'number' ? a : b]);
    }
  },
};

export const ADD_IMMEDIATE: Opcode = {
  write(out, { size, operands, immediate }) {
    const [to, a] = operands as [number, number];
    if (to === a) put(out, 'add_immediate', size, [to], immediate);
    else put(out, 'lea', size, [to, address<number>(a, immediate)]);
  },
};

export const COMPARE: Opcode = {
  memory: 0b11,
  readBytes: wholeSize,
  role: 'setsFlags',
  write: (out, { size, operands }) =>
    put(out, typeof operands[0] === 'number' ? 'cmp' : 'cmp_reversed', size, operands),
};

/** Of a register with itself, or of memory with 0. */
export const COMPARE_WITH_ZERO: Opcode = {
  memory: 1,
  readBytes: wholeSize,
  role: 'setsFlags',
  write(out, { size, operands: [a] }) {
    if (typeof a === 'number') put(out, 'test', size, [a, a]);
    else put(out, 'cmp_immediate', size, [a!], 0);
  },
};

/** The second operand if the condition holds, and else the first. */
export const CHOOSE: Opcode = {
  memory: 0b11,
  ties: 0b11,
  readBytes: wholeSize,
  role: 'readsFlags',
  write(out, { size, operands: [to, a, b], immediate }) {
    put(out, 'cmov', size, [to!, to === a ? b! : a!], to === a ? immediate : immediate ^ 1);
  },
};

export const FROM_FLAGS: Opcode = {
  role: 'readsFlags',
  write(out, { operands: [to], immediate }) {
    put(out, 'set', 4, [to!], immediate);
    put(out, 'movzx_8', 4, [to!, to!]);
  },
};

const RAX_AND_RDX = (1 << RAX) | (1 << RDX);

function division(name: 'div' | 'idiv', answer: number): Opcode {
  return {
    clobbers: RAX_AND_RDX,
    write(out, { size, operands: [to, a, b] }) {
      put(out, 'mov', size, [RAX, a!]);
      if (name === 'idiv') put(out, 'cdq', 4, []);
      else put(out, 'xor', 4, [RDX, RDX]);
      put(out, name, size, [b!]);
      if (to !== answer) put(out, 'mov', size, [to!, answer]);
    },
  };
}

export const DIVISIONS: Readonly<Record<'div' | 'divU' | 'rem' | 'remU', Opcode>> = {
  div: division('idiv', RAX),
  divU: division('div', RAX),
  rem: division('idiv', RDX),
  remU: division('div', RDX),
};

/** `a * b + c`. An `n` negates the product, and `sub` the addend. */
type Fusion = `f${'' | 'n'}m${'add' | 'sub'}`;

/** Any operand may be overwritten, and any other be in memory. */
function fusedFor(name: Fusion, precision: Precision): Opcode {
  return {
    memory: 0b111,
    ties: 0b111,
    readBytes: (size) => (precision === 'ss' ? 4 : precision === 'sd' ? 8 : size),
    write(out, { size, operands }) {
      const [to, a, b, c] = operands as [number, Operand, Operand, Operand];
      const other = to === a ? b : a;
      if (to === c)
        put(out, `v${name}231${precision}`, size, typeof a === 'number' ? [to, a, b] : [to, b, a]);
      else if (typeof other === 'number') put(out, `v${name}213${precision}`, size, [to, other, c]);
      else put(out, `v${name}132${precision}`, size, [to, c, other]);
    },
  };
}

const FUSED: Partial<Record<string, Opcode>> = {};

export function fused(name: Fusion, precision: Precision): Opcode {
  return (FUSED[name + precision] ??= fusedFor(name, precision));
}

/** The operands of the atomics are the values and then the address. Each gives the old element. */
function swapping(name: 'xadd' | 'xchg'): Opcode {
  return {
    ties: 1,
    role: 'effect',
    // The result's register may be one of the address's, which is read first.
    write: (out, { size, operands: [to, , place] }) => put(out, name, size, [place!, to!]),
  };
}

function retrying(name: 'and' | 'or' | 'xor'): Opcode {
  return {
    clobbers: RAX_AND_RDX,
    role: 'effect',
    write(out, { size, operands: [to, value, place] }: Placed) {
      const again = new Label();
      put(out, 'mov', size, [RAX, place!]);
      out.place(again);
      put(out, 'mov', size, [RDX, RAX]);
      put(out, name, size, [RDX, value!]);
      put(out, 'cmpxchg', size, [place!, RDX]);
      jumpIf(out, codeOf('ne'), again);
      put(out, 'mov', size, [to!, RAX]);
    },
  };
}

export const ATOMICS: Readonly<
  Record<'add' | 'exchange' | 'and' | 'or' | 'xor' | 'compareExchange', Opcode>
> = {
  add: swapping('xadd'),
  exchange: swapping('xchg'),
  and: retrying('and'),
  or: retrying('or'),
  xor: retrying('xor'),
  compareExchange: {
    clobbers: 1 << RAX,
    role: 'effect',
    write(out, { size, operands: [to, expected, value, place] }) {
      put(out, 'mov', size, [RAX, expected!]);
      put(out, 'cmpxchg', size, [place!, value!]);
      put(out, 'mov', size, [to!, RAX]);
    },
  },
};
