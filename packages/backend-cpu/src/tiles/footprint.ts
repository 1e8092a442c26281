/** Finds what a box of a launch's threads may touch, by running the kernel's index code on ranges. */
import {
  ANY,
  between,
  elementRange,
  ELEMENTS,
  union,
  type Block,
  type Builtin,
  type If,
  type Instruction,
  type Load,
  type Loop,
  type Range,
  type Value,
} from '@lanewise/core/compiler';
import type { LaunchCommand } from '@lanewise/runtime';
import type { Address, LoadedKernel } from '../commands/batch-encoder.js';
import { exactly, rangeOfResult } from './exact-ranges.js';
import type { IndexCode, Touch } from './index-code.js';

/** The global ids along each axis. */
export type Box = readonly Range[];

/** Bytes of one of a command's buffers. */
export interface Extent {
  readonly buffer: number;
  readonly start: number;
  readonly end: number;
  readonly writes: boolean;
}

type Code = Block<Instruction | Touch>;

/** A loop that has not surely ended within so many statements has no footprint. */
const MAX_STATEMENTS = 4096;
/** In elements. A store of some fields may write back the rest of a record whose size is a power of two. */
const LARGEST_RECORD = 16;

function joined(known: readonly Range[] | undefined, more: readonly Range[]): readonly Range[] {
  return known ? known.map((own, index) => union(own, more[index]!)) : more;
}

/** In order, with those that meet made one. */
export function merged(extents: readonly Extent[]): Extent[] {
  const sorted = extents.toSorted(
    (a, b) => a.buffer - b.buffer || +a.writes - +b.writes || a.start - b.start,
  );
  const apart: Extent[] = [];
  for (const next of sorted) {
    const last = apart.at(-1);
    if (last?.buffer !== next.buffer || last.writes !== next.writes || last.end < next.start)
      apart.push(next);
    else if (last.end < next.end) apart[apart.length - 1] = { ...last, end: next.end };
  }
  return apart;
}

/**
 * A condition narrows no range. So a store's extent also holds the elements that idle lanes write back, as
 * `lowering/ownership.ts` allows.
 */
export class Tracer {
  /** The statements that it has run so far. */
  work = 0;
  readonly #code: Code;
  readonly #launch: LaunchCommand<Address, LoadedKernel>;
  readonly #ranges: Range[] = [];
  #box: Box = [];
  #extents: Extent[] = [];
  #limit = 0;

  constructor({ body }: IndexCode, launch: LaunchCommand<Address, LoadedKernel>) {
    this.#code = body;
    this.#launch = launch;
  }

  trace(box: Box): Extent[] | undefined {
    [this.#box, this.#extents, this.#limit] = [box, [], this.work + MAX_STATEMENTS];
    this.#run(this.#code, true);
    return this.work > this.#limit ? undefined : merged(this.#extents);
  }

  readonly #rangeOf = (value: Value): Range =>
    value.kind === 'constant' ? exactly(value.value | 0) : this.#ranges[value.id]!;

  #define(variables: Loop['params'], ranges: readonly Range[] | undefined): void {
    variables.forEach(({ id }, index) => (this.#ranges[id] = ranges?.[index] ?? ANY));
  }

  #run({ statements, yields }: Code, isReached: boolean): readonly Range[] {
    for (const statement of statements) this.#statement(statement, isReached);
    return yields.map(this.#rangeOf);
  }

  #statement(statement: Code['statements'][number], isReached: boolean): void {
    this.work++;
    if (statement.kind === 'if') this.#if(statement, isReached);
    else if (statement.kind === 'loop') this.#loop(statement, isReached);
    else if (statement.kind === 'touch') this.#touch(statement, isReached);
    else if (statement.kind !== 'break') this.#ranges[statement.result!.id] = this.#resultOf(statement);
  }

  #if({ condition, whenTrue, whenFalse, results }: If<Instruction | Touch>, isReached: boolean): void {
    const { low, high } = this.#rangeOf(condition);
    const [a, b] = [
      this.#run(whenTrue, isReached && high === 1),
      this.#run(whenFalse, isReached && low === 0),
    ];
    this.#define(results, low === 1 ? a : high === 0 ? b : joined(a, b));
  }

  /** Runs pass after pass, so that each has extents of its own. */
  #loop({ params, inits, body, results }: Loop<Instruction | Touch>, isReached: boolean): void {
    let [hasEnded, exits]: [boolean, (readonly Range[])?] = [false];
    this.#define(params, inits.map(this.#rangeOf));
    for (let pass = 0; !hasEnded && this.work++ <= this.#limit; pass++) {
      for (const statement of body.statements) {
        this.#statement(statement, isReached && !hasEnded);
        if (statement.kind !== 'break' || hasEnded) continue;
        const { low, high } = this.#rangeOf(statement.condition);
        if (high === 1) exits = joined(exits, statement.values.map(this.#rangeOf));
        hasEnded = low === 1;
        // A loop of at most one pass may have become an `if`, with idle lanes.
        if (hasEnded && pass > 0) break;
      }
      if (!hasEnded) this.#define(params, body.yields.map(this.#rangeOf));
    }
    this.#define(results, exits);
  }

  #touch({ array, args, writes, axes }: Touch, isReached: boolean): void {
    const { program, buffers, threads } = this.#launch;
    // Only an element that no other thread has is written back.
    if (!isReached && (!writes || threads.some((count, axis) => count > 1 && !axes.has(axis)))) return;
    const { low, high } = this.#rangeOf(args[0]!);
    const unit = writes ? LARGEST_RECORD : 1;
    const first = Math.floor(Math.max(low, 0) / unit) * unit;
    const end = Math.min(Math.ceil((high + 1) / unit) * unit, buffers[array]!.length);
    const { bytes } = ELEMENTS[program.ir.arrays[array]!.element];
    if (first < end) this.#extents.push({ buffer: array, start: first * bytes, end: end * bytes, writes });
  }

  #resultOf(instruction: Instruction): Range {
    if (instruction.kind === 'op') return rangeOfResult(instruction, instruction.args.map(this.#rangeOf));
    if (instruction.result!.type !== 'i32') return instruction.result!.type === 'bool' ? between(0, 1) : ANY;
    if (instruction.kind === 'builtin') return this.#id(instruction);
    if (instruction.kind === 'scalar') return exactly(this.#launch.scalars[instruction.index]! | 0);
    if (instruction.kind === 'length') return exactly(this.#launch.buffers[instruction.array]!.length);
    return instruction.kind === 'load' ? this.#loaded(instruction) : ANY;
  }

  #id({ name, axis }: Builtin): Range {
    const { low, high } = this.#box[axis]!;
    const size = this.#launch.program.ir.workgroup[axis];
    const [first, last] = [Math.floor(low / size), Math.floor(high / size)];
    switch (name) {
      case 'globalId':
        return this.#box[axis]!;
      case 'localId':
        return first === last ? between(low % size, high % size) : between(0, size - 1);
      case 'groupId':
        return between(first, last);
      case 'groupCount':
        return exactly(Math.ceil(this.#launch.threads[axis] / size));
    }
  }

  #loaded({ array, args }: Load): Range {
    const info = this.#launch.program.ir.arrays[array]!;
    const { low, high } = this.#rangeOf(args[0]!);
    const value = info.space === 'table' && low === high ? info.values[low] : undefined;
    if (value !== undefined) return exactly(value | 0);
    return info.space === 'local' ? ANY : elementRange(info.element);
  }
}
