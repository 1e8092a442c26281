/** Writes commands in the form that `addon/commands.h` describes. The workers of both engines read it. */
import type { KernelIR } from '@lanewise/core/compiler';
import type { Command, IndirectLaunchCommand, LaunchCommand, Region } from '@lanewise/runtime';
import type { ItemShape } from '../item-shape.js';
import { KINDS } from './kinds.js';

/** The address of a block's first byte. */
export type Address = number;

export interface LoadedKernel {
  readonly ir: KernelIR;
  /** What the workers know it by. */
  readonly address: Address;
  /** As `groupOperationsOf` counts them. */
  readonly groupOperations: number;
  readonly item: ItemShape;
}

export type CpuCommand = Command<Address, LoadedKernel>;
export type TiledCommand = Extract<CpuCommand, { kind: 'launch' | 'copy' | 'fill' }>;

/** Runs the parts of some commands that a table lists. */
export interface TilesCommand {
  readonly kind: 'tiles';
  readonly commands: readonly TiledCommand[];
  readonly table: Uint32Array;
}

type AnyLaunch = LaunchCommand<Address, LoadedKernel> | IndirectLaunchCommand<Address, LoadedKernel>;

const WORD_BYTES = 8;
const FIRST_CAPACITY_BYTES = 4096;

/** A larger write is not worth copying twice. */
const MAX_ENCODED_WRITE_BYTES = 2 ** 14;

/** A worker never touches the program's own arrays: they can be detached or freed at any time. */
export function isEncodable(command: CpuCommand): boolean {
  return command.kind === 'write' ? command.target.bytes <= MAX_ENCODED_WRITE_BYTES : command.kind !== 'read';
}

export class BatchEncoder {
  #halves = new Uint32Array(FIRST_CAPACITY_BYTES / 4);
  #bytes = new Uint8Array(this.#halves.buffer);
  #floats = new Float32Array(this.#halves.buffer);
  #doubles = new Float64Array(this.#halves.buffer);
  #words = 0;
  /** The last command, if nothing has come after it, and where it starts. */
  #last: CpuCommand | undefined;
  #lastStart = 0;
  /** Where each table of tiles starts. */
  readonly #tables = new Map<Uint32Array, number>();

  /** Its first `words` 64-bit words are valid until the next change. */
  get encoded(): Uint32Array {
    return this.#halves;
  }

  get words(): number {
    return this.#words;
  }

  clear(): void {
    this.#words = 0;
    this.#last = undefined;
    if (this.#tables.size > 0) this.#tables.clear();
  }

  append(command: CpuCommand): void {
    const start = this.#words;
    if (command === this.#last) this.#repeat(this.#lastStart, start);
    else this.#command(command);
    this.#last = command;
    this.#lastStart = start;
  }

  /** Adds one of the kinds that steer a graph, and gives the place of its first operand. */
  instruction(kind: number, operands: readonly number[]): number {
    this.#last = undefined;
    this.#begin(kind, operands.length);
    for (const operand of operands) this.#integer(operand);
    return this.#words - operands.length;
  }

  /** A table follows the first command that uses it, and later ones point back there. */
  tiles({ commands, table }: TilesCommand): void {
    const start = this.instruction(KINDS.tiles, [table[0]! - 1, 0, ...commands.map(() => 0)]);
    commands.forEach((command, index) => {
      this.#halves[2 * (start + 2 + index)] = this.#words - start;
      this.#command(command);
    });
    if (!this.#tables.has(table)) {
      const words = Math.ceil(table.length / 2);
      this.#makeRoom(words);
      this.#tables.set(table, this.#words);
      this.#halves.set(table, 2 * this.#words);
      this.#words += words;
    }
    this.#halves[2 * start + 2] = this.#tables.get(table)! - start;
    this.#halves[2 * start - 1] = this.#words - start + 1;
  }

  /** Makes an earlier operand hold the place of the next command. */
  pointHere(operand: number): void {
    this.#halves[2 * operand] = this.#words;
  }

  #repeat(start: number, end: number): void {
    this.#makeRoom(end - start);
    this.#words += end - start;
    this.#halves.copyWithin(2 * end, 2 * start, 2 * end);
  }

  #command(command: CpuCommand): void {
    switch (command.kind) {
      case 'launch':
        this.#begin(KINDS.launch, 4 + 2 * command.buffers.length + command.scalars.length);
        this.#integer(command.program.address);
        for (let axis = 0; axis < 3; axis++) this.#integer(command.threads[axis]!);
        return this.#arguments(command);
      case 'launch-indirect':
        this.#begin(KINDS[command.unit], 5 + 2 * command.buffers.length + command.scalars.length);
        this.#integer(command.program.address);
        this.#address(command.counts);
        this.#words += 3;
        return this.#arguments(command);
      case 'copy':
        this.#beginWith(KINDS.copy, command.target, 1);
        return this.#address(command.source);
      case 'fill':
        this.#beginWith(KINDS.fill, command.target, 1);
        for (let byte = 0; byte < WORD_BYTES; byte++) {
          this.#bytes[this.#words * WORD_BYTES + byte] = command.pattern[byte % command.pattern.length]!;
        }
        this.#words++;
        return;
      case 'write': {
        const words = Math.ceil(command.target.bytes / WORD_BYTES);
        this.#beginWith(KINDS.write, command.target, words);
        this.#bytes.set(command.source, this.#words * WORD_BYTES);
        this.#words += words;
        return;
      }
      case 'read':
        throw new TypeError('A read cannot be encoded.');
    }
  }

  #arguments({ program, buffers, scalars }: AnyLaunch): void {
    for (const buffer of buffers) {
      this.#address(buffer);
      this.#integer(buffer.length);
    }
    for (let index = 0; index < scalars.length; index++) {
      const { element } = program.ir.scalars[index]!;
      const word = this.#words++;
      this.#halves[2 * word + 1] = 0;
      if (element === 'f64') this.#doubles[word] = scalars[index]!;
      else if (element === 'f32') this.#floats[2 * word] = scalars[index]!;
      else this.#halves[2 * word] = scalars[index]!;
    }
  }

  #beginWith(kind: number, target: Region<Address>, moreWords: number): void {
    this.#begin(kind, 2 + moreWords);
    this.#address(target);
    this.#integer(target.bytes);
  }

  /** Writes a header, and makes room for the `words` that follow it. */
  #begin(kind: number, words: number): void {
    this.#makeRoom(1 + words);
    this.#halves[2 * this.#words] = kind;
    this.#halves[2 * this.#words++ + 1] = 1 + words;
  }

  #makeRoom(words: number): void {
    if (this.#words + words > this.#doubles.length) this.#grow(2 * (this.#words + words));
  }

  #grow(words: number): void {
    const larger = new ArrayBuffer(words * WORD_BYTES);
    new Uint8Array(larger).set(this.#bytes);
    this.#halves = new Uint32Array(larger);
    this.#bytes = new Uint8Array(larger);
    this.#floats = new Float32Array(larger);
    this.#doubles = new Float64Array(larger);
  }

  #address({ memory, offset }: Region<Address>): void {
    this.#integer(memory + offset);
  }

  /** Each store truncates, and keeps the low 32 bits. */
  #integer(value: number): void {
    this.#halves[2 * this.#words] = value;
    this.#halves[2 * this.#words++ + 1] = value / 2 ** 32;
  }
}
