/** Removes what the rules wrote and nothing uses, and moves loads into the instructions that read them. */
import { isDue, type Steps } from '@lanewise/core/stepwise';
import { forEachRegister } from './builder.js';
import type { Instruction, Virtual } from './instructions.js';

function forgetUse(register: Virtual): void {
  register.uses--;
}

export function* prune(instructions: readonly Instruction[]): Steps {
  let areFlagsWanted = false;
  for (const instruction of instructions.toReversed()) {
    if (isDue()) yield;
    const { opcode, result, operands } = instruction;
    const isKept: boolean =
      opcode.role === 'setsFlags' ? areFlagsWanted : opcode.role === 'effect' || !result || result.uses > 0;
    if (opcode.role === 'setsFlags') areFlagsWanted = false;
    else if (opcode.role === 'readsFlags') areFlagsWanted ||= isKept;
    if (isKept) continue;
    instruction.isRemoved = true;
    forEachRegister(operands, forgetUse);
  }
  for (const instruction of instructions) {
    if (isDue()) yield;
    if (!instruction.isRemoved && instruction.opcode.memory) absorbLoad(instruction);
  }
}

function absorbLoad({ opcode, size, operands, era }: Instruction): void {
  if (operands.some(({ kind }) => kind === 'address')) return;
  for (let at = operands.length - 1; at >= 0; at--) {
    const { source: load, uses } = operands[at] as Virtual;
    if (!((opcode.memory! >> at) & 1) || uses !== 1 || load?.opcode.role !== 'load' || load.era !== era)
      continue;
    if (opcode.readBytes!(size) > load.opcode.readBytes!(load.size)) continue;
    operands[at] = load.operands[0]!;
    load.isRemoved = true;
    return;
  }
}
