/** Lays out the frame, and writes the entry and its routines with what each must save. */
import { isDue, type Steps } from '@lanewise/core/stepwise';
import type { Allocated } from './allocate.js';
import type { Architecture, RegisterFile } from './architecture.js';
import { Label, type Assembler } from './assembler.js';
import { arrangeSlots } from './frame.js';
import { address, FILE_SIZE, FILES, placed, Slot, type Placed } from './instructions.js';

export interface Functions {
  readonly entry: Allocated;
  /** Where the entry has its result, and returns. */
  readonly end: Label;
  readonly routines: ReadonlyMap<Label, Allocated>;
  /** The slots of the routines' arguments. */
  readonly passed: readonly Slot[];
}

interface Saving {
  readonly slots: Slot[];
  readonly saves: Placed[];
  readonly restores: Placed[];
}

const FRAME_ALIGNMENT = 64;

function saving(
  { files }: Architecture,
  { used, slots }: Allocated,
  owed: (file: RegisterFile) => readonly [registers: readonly number[], bytes: number],
): Saving {
  const found: Saving = { slots: [...slots], saves: [], restores: [] };
  for (const file of FILES) {
    const table = files[file];
    const [registers, bytes] = table ? owed(table) : [[], 0];
    for (const register of registers.filter((number) => used.has(file * FILE_SIZE + number))) {
      const slot = Slot.lasting(bytes);
      found.slots.push(slot);
      found.saves.push(placed(table!.store, bytes, [address<number>(slot), register]));
      found.restores.push(placed(table!.load, bytes, [register, address<number>(slot)]));
    }
  }
  return found;
}

function* write(out: Assembler, ...parts: (readonly (Placed | Label)[])[]): Steps {
  for (const part of parts) {
    for (const item of part) {
      if (isDue()) yield;
      if (item instanceof Label) out.place(item);
      else item.opcode.write(out, item);
    }
  }
}

/** Gives the size of the frame. */
export function* link(
  out: Assembler,
  architecture: Architecture,
  { entry, end, routines, passed }: Functions,
  paddingBytes = 0,
): Steps<number> {
  const own = Slot.lasting(16);
  const main = saving(architecture, entry, (file) => [file.preserved, file.preservedBytes]);
  const start = arrangeSlots([own, ...passed, ...main.slots], paddingBytes);
  const others = [...routines].map(([label, routine]) => ({
    label,
    ...routine,
    ...saving(architecture, routine, (file) => [file.registers, file.bytes]),
  }));
  // No routine calls another, so they all use the same part.
  const size = others.reduce((most, { slots }) => Math.max(most, arrangeSlots(slots, start)), start);
  const frameBytes = Math.ceil(size / FRAME_ALIGNMENT) * FRAME_ALIGNMENT;

  architecture.enter(out, frameBytes, own);
  yield* write(out, main.saves, entry.hot, [placed(architecture.answer, 4, []), end], main.restores);
  architecture.leave(out, frameBytes, own);
  yield* write(out, entry.cold);
  out.frameDistance = architecture.callBytes;
  for (const { label, saves, hot, restores, cold } of others)
    yield* write(out, [label], saves, hot, restores, [placed(architecture.return, 0, [])], cold);
  return frameBytes;
}
