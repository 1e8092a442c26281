/** A rough model of a processor that runs instructions out of order, to compare orders of the same ones. */
import type { Value } from '@lanewise/core/compiler';
import { isDue, type Steps } from '@lanewise/core/stepwise';
import { lanesOf } from '../lowering/program.js';
import type { MachineInstruction } from './program.js';
import type { Node } from './stretch.js';

/** In cycles: an instruction's turn, and what it costs to put a register in memory and to fetch it again. */
const [TURN, SPILL, RELOAD] = [0.3, 0.4, 0.2];
/** An instruction waits for a turn until the one that is this many before it has started. */
const WINDOW = 64;

function latencyOf({ kind, result }: MachineInstruction): number {
  if (kind === 'load') return 6;
  return kind === 'vector' && (result.type === 'f32' || result.type === 'f64') ? 3 : 1;
}

/** The vectors in registers. When they are full, the one that is wanted last makes way. */
class RegisterFile {
  /** The places of each vector's uses that are still to come, from last to next. */
  readonly #uses = new Map<Value, number[]>();
  readonly #held = new Set<Value>();
  readonly #unsaved = new Set<Value>();
  readonly #size: number;

  constructor(order: readonly Node[], size: number) {
    this.#size = size;
    for (let at = order.length - 1; at >= 0; at--)
      for (const arg of order[at]!.instruction.args) if (lanesOf(arg) > 1) this.#usesOf(arg).push(at);
    for (const { isKept, instruction } of order)
      if (isKept) this.#usesOf(instruction.result!).unshift(order.length);
  }

  /** Gives the cycles of the spills and reloads that the next instruction needs. */
  run({ args, result }: MachineInstruction): number {
    const vectors = args.filter((arg) => lanesOf(arg) > 1);
    let cycles = 0;
    for (const vector of vectors) if (!this.#held.has(vector)) cycles += RELOAD + this.#hold(vector);
    for (const vector of vectors) {
      const uses = this.#usesOf(vector);
      uses.pop();
      if (uses.length === 0) this.#held.delete(vector);
    }
    if (!result || lanesOf(result) === 1) return cycles;
    this.#unsaved.add(result);
    return cycles + this.#hold(result);
  }

  #hold(vector: Value): number {
    let victim: Value | undefined;
    let latest = -1;
    for (const held of this.#held.size < this.#size ? [] : this.#held) {
      const next = this.#usesOf(held).at(-1) ?? Infinity;
      if (next > latest) victim = held;
      latest = Math.max(latest, next);
    }
    if (victim) this.#held.delete(victim);
    this.#held.add(vector);
    return victim && this.#unsaved.delete(victim) ? SPILL : 0;
  }

  #usesOf(vector: Value): number[] {
    return this.#uses.get(vector) ?? this.#uses.set(vector, []).get(vector)!;
  }
}

/** Until the last instruction has had its turn. What follows overlaps the rest. */
export function* cyclesOf(order: readonly Node[], registerCount: number): Steps<number> {
  const registers = new RegisterFile(order, registerCount);
  const starts: number[] = [];
  const ends = new Map<Node, number>();
  let clock = 0;
  for (const node of order) {
    if (isDue()) yield;
    clock = Math.max(clock + TURN + registers.run(node.instruction), starts.at(-WINDOW) ?? 0);
    const start = node.sources.reduce((latest, source) => Math.max(latest, ends.get(source)!), clock);
    starts.push(start);
    ends.set(node, start + latencyOf(node.instruction));
  }
  return clock;
}
