/** Chooses what the registers hold where paths meet. Each function leaves `state` that way, and gives its snapshot. */
import type { Architecture } from './architecture.js';
import { FILES, NOWHERE, type Loop, type Virtual } from './instructions.js';
import { WEIGHTS } from './liveness.js';
import type { Circuit } from './placing.js';
import { RegisterSet, type RegisterState, type Snapshot } from './register-state.js';

export interface Arrival {
  readonly registers: Snapshot;
  readonly values: readonly Virtual[];
  readonly isCold: boolean;
}

const NONE = new RegisterSet();

/** A loop's own parameters leave at least this many registers to the rest of it. */
const LEAST_WORKING_REGISTERS = 3;

/** Each target takes over the register of its value where that has come free, and else any free one. */
function seat(
  state: RegisterState,
  targets: readonly (Virtual | undefined)[],
  sources: readonly number[],
  wantsAny: (index: number) => boolean,
  avoided: RegisterSet,
): void {
  targets.forEach((target, index) => {
    if (target && sources[index] !== NOWHERE && !state.at(sources[index]!))
      state.hold(target, sources[index]!, false);
  });
  targets.forEach((target, index) => {
    if (!target || target.register !== NOWHERE || !wantsAny(index)) return;
    const register = state.findFree(target.file, target.family!.register, NONE, avoided);
    if (register !== NOWHERE) state.hold(target, register, false);
  });
}

/** The first arrival has its way. A target that is missing is dead. */
export function arrangeJoin(
  state: RegisterState,
  [leader, ...others]: readonly Arrival[],
  targets: readonly (Virtual | undefined)[],
  circuit: Circuit,
): Snapshot {
  state.restore(leader?.registers ?? []);
  const sources = targets.map((_, index) => leader?.values[index]!.register ?? NOWHERE);
  state.releaseDead();
  for (const { registers, isCold } of others) {
    const present = new Set<Virtual>();
    for (const { value, isSaved } of registers) {
      present.add(value);
      if (!isSaved && value.register !== NOWHERE && state.at(value.register)!.isSaved && !isCold)
        state.hold(value, value.register, false);
    }
    // It would be fetched on this path, perhaps only to be dropped again.
    for (const { value, isSaved } of state.snapshot()) {
      const isWanted = isCold ? value.next < circuit.end : !isSaved && value.next <= circuit.end;
      if (!present.has(value) && !isWanted && (isSaved || !isCold) && !circuit.residents.has(value))
        state.release(value);
    }
  }
  const isInPlace = (index: number): boolean =>
    sources[index] === NOWHERE && leader?.values[index]!.slot === targets[index]!.slot;
  seat(state, targets, sources, (index) => !isInPlace(index), circuit.registers);
  return state.snapshot();
}

/** The loop's own values come first, then what it reads most from outside, and then what is only passing through. */
export function arrangeLoop(
  state: RegisterState,
  { files }: Architecture,
  { entry, invariants, pressure, isInnermost, isBrief }: Loop,
  params: readonly (Virtual | undefined)[],
  weight: number,
): Snapshot {
  const sources = entry.values.map(({ register }) => register);
  state.releaseDead();
  const [seated, fetched]: [Set<Virtual>, Virtual[]] = [new Set(), []];
  const wanted = [...invariants]
    .filter(([, uses]) => uses > 4 * weight * WEIGHTS.cold)
    .toSorted(([, a], [, b]) => b - a);
  for (const file of FILES) {
    const count = state.orders[file]!.length;
    if (count === 0) continue;
    const room = count - pressure[file]!;
    const own = params
      .filter((param) => param?.file === file)
      .toSorted((a, b) => b!.useWeight - a!.useWeight);
    const ownRoom = Math.min(
      count - LEAST_WORKING_REGISTERS,
      own.length + (isInnermost ? 0 : Math.min(0, room)),
    );
    for (const param of own.slice(0, Math.max(0, ownRoom))) seated.add(param!);

    const read = wanted.filter(([value]) => value.file === file).map(([value]) => value);
    const kept = new Set(read.length > room ? read.slice(0, Math.max(0, room - files[file]!.spare)) : read);
    const held = state.orders[file]!.flatMap((register) => state.at(register)?.value ?? []);
    const passing = held.filter((value) => !kept.has(value)).toSorted((a, b) => a.next - b.next);
    for (const value of passing.slice(Math.max(0, room - read.length))) state.release(value);
    for (const value of kept) if (value.register === NOWHERE) fetched.push(value);
  }
  const targets = params.map((param) => (param && seated.has(param) ? param : undefined));
  seat(state, targets, sources, () => true, NONE);
  for (const value of isBrief ? [] : fetched) {
    const register = state.findFree(value.file, value.family!.register, NONE, NONE);
    if (register !== NOWHERE) state.hold(value, register, true);
  }
  return state.snapshot();
}
