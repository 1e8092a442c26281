/**
 * Saves loads. It gives what was just loaded or stored, moves a load in front of the loops that do not change its
 * cells, and carries what one pass stores to the next pass that loads it.
 */
import {
  blocksOf,
  ELEMENTS,
  linearOf,
  plus,
  scale,
  isConstant,
  isControl,
  termsKey,
  type Linear,
  type Loop,
  type Value,
} from '@lanewise/core/compiler';
import type { OpenLoop, Scope } from '../block-writer.js';
import {
  lanesOf,
  type StridedLoad,
  type StridedStore,
  type VectorInstruction,
  type VectorProgram,
  type VectorStatement,
} from '../lowering/program.js';
import type { Cells } from './cells.js';
import type { MachineInstruction } from './program.js';
import type { Registers } from './registers.js';
import { accessStrided } from './strided.js';
import type { Sums } from './sums.js';

/** Some cells, by their place in machine values. */
interface Run {
  readonly array: number;
  readonly terms: string;
  readonly offset: number;
  readonly stride: number;
  readonly lanes: number;
}

interface Held extends Run {
  readonly values: readonly Value[];
  readonly scope: Scope<MachineInstruction>;
}

interface Circuit {
  readonly old: Loop<VectorInstruction>;
  readonly loop: OpenLoop<MachineInstruction>;
  /** Whether the first pass surely gets this far. */
  isSure: boolean;
  /** The memories that this pass has written so far. */
  readonly written: Set<number>;
  /** How many more registers of loads may leave it. */
  room: number;
}

/** A value that is kept longer would only be loaded from the frame instead. */
const [MAX_HELD, MAX_LIFTED] = [16, 24];

export class KnownCells {
  readonly #program: VectorProgram;
  readonly #registers: Registers;
  readonly #sums: Sums;
  /** By memory. */
  readonly #held = new Map<number, Held[]>();
  readonly #circuits: Circuit[] = [];
  readonly #writes = new Map<VectorStatement, ReadonlySet<number>>();

  constructor(program: VectorProgram, registers: Registers, sums: Sums) {
    this.#sums = sums;
    this.#program = program;
    this.#registers = registers;
  }

  enter(old: Loop<VectorInstruction>, loop: OpenLoop<MachineInstruction>): void {
    for (const memory of this.#writtenBy(old)) this.#held.delete(memory);
    // What finds no register is copied to the frame, which a few passes do not repay.
    const room = Math.min(MAX_LIFTED, 2 * (this.#program.passes.get(old.params[0]!) ?? Infinity) - 4);
    this.#circuits.push({ old, loop, isSure: true, written: new Set(), room });
  }

  leave(): void {
    this.#circuits.pop();
    this.doubt();
  }

  /** What follows may not be reached. */
  doubt(): void {
    for (const circuit of this.#circuits) circuit.isSure = false;
  }

  /** Hears of every instruction, once it has been written. */
  note(instruction: VectorInstruction): void {
    if (instruction.kind === 'fail') this.doubt();
    if (!writes(instruction)) return;
    const memory = this.#memoryOf(instruction.array);
    for (const { written } of this.#circuits) written.add(memory);
    if (instruction.kind !== 'store') return void this.#held.delete(memory);
    const run = this.#runOf(instruction, this.#registers.form(instruction.address));
    this.#held.set(memory, this.#held.get(memory)?.filter((other) => areApart(run, other)) ?? []);
    if (this.#keepsValue(instruction)) this.#hold(run, this.#storedBy(instruction));
  }

  load(cells: Cells, load: StridedLoad): readonly Value[] {
    const [registers, { writer: w }] = [this.#registers, cells];
    const read = (address?: Linear): Value[] => accessStrided(registers, cells, load, address)!;
    if (registers.widths.ways.has(load.result)) return read();
    const address = registers.form(load.address);
    const run = this.#runOf(load, address);
    const same = this.#held
      .get(this.#memoryOf(load.array))
      ?.find((held) => areSame(run, held) && w.isInside(held.scope));
    if (same) return same.values;
    const home = this.#homeOf(load, address, cells);
    const values = (home === w.scope && this.#fromLastPass(load, address, read)) || w.within(home, read);
    w.within(home, () => this.#hold(run, values));
    return values;
  }

  /** Just outside the outermost loop that can do without the load. */
  #homeOf(
    { array, result }: StridedLoad,
    { terms }: Linear,
    { writer: w, start }: Cells,
  ): Scope<MachineInstruction> {
    const floor = terms.reduce(
      (deepest, [value]) => Math.max(deepest, w.depthOf(value)),
      w.depthOf(start.base),
    );
    const size = this.#registers.countOf(result);
    let home = w.scope;
    for (const circuit of w.target.lifts ? this.#circuits.toReversed() : []) {
      const isSteady = home.depth > floor && !this.#writtenBy(circuit.old).has(this.#memoryOf(array));
      if (circuit.loop.body !== home || !circuit.isSure || !isSteady || circuit.room < size) break;
      circuit.room -= size;
      home = home.parent!;
    }
    return home;
  }

  /** If the load is of what the pass before stored last, that comes round in registers. */
  #fromLastPass(load: StridedLoad, address: Linear, read: (address: Linear) => Value[]): Value[] | undefined {
    const [circuit, memory, registers] = [this.#circuits.at(-1), this.#memoryOf(load.array), this.#registers];
    const w = registers.writer;
    if (!w.target.lifts || circuit?.loop.body !== w.scope || !circuit.isSure || circuit.written.has(memory))
      return undefined;
    const { loop, old } = circuit;
    const moving = address.terms.filter(([value]) => w.depthOf(value) >= loop.body.depth);
    const progress = moving.length === 1 ? this.#sums.counters.get(moving[0]![0]) : undefined;
    if (moving.length > 0 && progress?.loop !== loop) return undefined;
    const store = old.body.statements.findLast((statement) => this.#writtenBy(statement).has(memory));
    if (store?.kind !== 'store' || !this.#keepsValue(store)) return undefined;
    const [[, factor] = [undefined, 0]] = moving;
    const step = progress?.steps[0]?.kind === 'constant' ? progress.steps[0].value : 0;
    const next = { ...load.address, offset: load.address.offset + factor * step };
    if (!areSame(this.#runOf(load, next), this.#runOf(store, store.address))) return undefined;
    const fixed = { ...address, terms: address.terms.filter((term) => term !== moving[0]) };
    const first = progress ? plus(fixed, scale(linearOf(progress.first), factor)) : fixed;
    return w
      .within(loop.body.parent!, () => read(first))
      .map((init, part) => loop.carry(init, () => this.#storedBy(store)[part]!));
  }

  /** Whether a load of the same cells would give the very registers that were stored. */
  #keepsValue(store: StridedStore): boolean {
    const { element } = this.#program.arrays[store.array]!;
    const isWhole = store.stride === 1 || store.lanes === 1;
    return (
      isWhole &&
      ELEMENTS[element].bytes >= 4 &&
      isConstant(store.args[1]!, 1) &&
      !this.#registers.widths.ways.has(store)
    );
  }

  #storedBy({ args, array, lanes }: StridedStore): Value[] {
    const [registers, type] = [this.#registers, ELEMENTS[this.#program.arrays[array]!.element].loadsAs];
    return registers
      .piecesOf({ type }, lanes)
      .map(({ part, words }) => registers.writer.fit(registers.part(args[0]!, part), words));
  }

  #hold(run: Run, values: readonly Value[]): void {
    const memory = this.#memoryOf(run.array);
    const others = this.#held.get(memory)?.slice(1 - MAX_HELD) ?? [];
    this.#held.set(memory, [...others, { ...run, values, scope: this.#registers.writer.scope }]);
  }

  #runOf(access: StridedLoad | StridedStore, address: Linear): Run {
    const lanes = access.kind === 'load' ? lanesOf(access.result) : access.lanes;
    return {
      array: access.array,
      terms: termsKey(address),
      offset: address.offset,
      stride: lanes === 1 ? 0 : access.stride,
      lanes,
    };
  }

  #memoryOf(array: number): number {
    const info = this.#program.arrays[array]!;
    return info.space === 'buffer' ? info.memory : array;
  }

  #writtenBy(statement: VectorStatement): ReadonlySet<number> {
    if (!isControl(statement))
      return writes(statement) ? new Set([this.#memoryOf(statement.array)]) : NOTHING;
    if (!this.#writes.has(statement)) {
      const found = new Set<number>();
      for (const { statements } of blocksOf(statement))
        for (const inner of statements) for (const memory of this.#writtenBy(inner)) found.add(memory);
      this.#writes.set(statement, found);
    }
    return this.#writes.get(statement)!;
  }
}

const NOTHING: ReadonlySet<number> = new Set();

function writes(
  instruction: VectorInstruction,
): instruction is VectorInstruction & { readonly array: number } {
  return (
    'array' in instruction &&
    instruction.kind !== 'prefetch' &&
    (!instruction.result || instruction.kind === 'update')
  );
}

function areSame(a: Run, b: Run): boolean {
  return (
    a.array === b.array &&
    a.terms === b.terms &&
    a.offset === b.offset &&
    a.stride === b.stride &&
    a.lanes === b.lanes
  );
}

function areApart(a: Run, b: Run): boolean {
  const isBelow = (p: Run, q: Run): boolean =>
    p.offset + Math.max(0, p.stride * (p.lanes - 1)) < q.offset + Math.min(0, q.stride * (q.lanes - 1));
  return a.array === b.array && a.terms === b.terms && (isBelow(a, b) || isBelow(b, a));
}
