/** Writes a machine program as the bytes of a module, which imports `env.memory` and exports an `Entry` as `run`. */
import { isControl, type Control, type Value, type Variable } from '@lanewise/core/compiler';
import { isDue, type Steps } from '@lanewise/core/stepwise';
import type { MachineBlock, MachineInstruction } from '../../machine/program.js';
import { MAX_PAGES, PARAMETERS, type Host } from '../kernel-abi.js';
import { Encoder, typeOf } from './instructions.js';
import { allocateLocals, type Locals } from './locals.js';
import { CONTROL, TYPE_CODES, unsigned } from './opcodes.js';

const PREAMBLE = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const SECTIONS = { custom: 0, types: 1, imports: 2, functions: 3, exports: 7, code: 10 };
const FUNCTION_TYPE = 0x60;
const EXTERNALS = { function: 0, memory: 2 };
const LIMITS_FLAGS = { private: 1, shared: 3 };
/** With a page, an engine knows that address 0 can be read. */
const LEAST_PAGES = 1;
const PROBE_DIVISIONS = 32;

function list(entries: readonly (readonly number[])[]): number[] {
  return unsigned(entries.length).concat(entries.flat());
}

function sized(bytes: readonly number[]): number[] {
  return unsigned(bytes.length).concat(bytes);
}

function text(name: string): number[] {
  return sized(Array.from(name, (letter) => letter.charCodeAt(0)));
}

class BodyWriter extends Encoder {
  /** The offset of each `if` with a hint, and whether it is nearly always taken or nearly never. */
  readonly hints: [offset: number, isTaken: number][] = [];
  readonly #invariants: ReadonlySet<Value>;
  readonly #pins: boolean;
  readonly #likely = new Set<Value>();

  constructor({ localOf, types, invariants }: Locals, { isRelaxed, reorders }: Host) {
    super(localOf, isRelaxed);
    this.#invariants = invariants;
    this.#pins = reorders;
    for (const byte of list(types.map((type) => [1, TYPE_CODES[type]]))) this.bytes.push(byte);
  }

  *write(body: MachineBlock): Steps {
    this.#tierProbe();
    yield* this.#block(body, []);
    this.op('i32.const', 0, CONTROL.end);
  }

  /** The loop that `Entry` promises for a count of 0. A baseline compiler keeps its divisions, and others drop them. */
  #tierProbe(): void {
    this.parameter('count');
    this.op('i32.eqz');
    this.hints.push([this.bytes.length, 0]);
    this.bytes.push(CONTROL.if, CONTROL.noResult, CONTROL.loop, CONTROL.noResult);
    for (let step = 0; step <= PROBE_DIVISIONS; step++) {
      this.parameter('start');
      this.op('f64.convert_i32_s');
      if (step > 0) this.op('f64.div');
    }
    this.op('drop');
    this.parameter('start');
    this.op('i32.const', 1);
    this.op('i32.sub', CONTROL['local.tee'], PARAMETERS.indexOf('start'));
    this.op('i32.const', 0);
    this.op('i32.gt_s', CONTROL.br_if, 0, CONTROL.end);
    this.op('i32.const', 0);
    this.op('return', CONTROL.end);
  }

  *#block(block: MachineBlock, targets: readonly Variable[], exits: readonly Variable[] = []): Steps {
    for (const statement of block.statements) {
      if (isControl(statement)) yield* this.#control(statement, exits);
      else this.#assign(statement);
      if (isDue()) yield;
    }
    this.#move(targets, block.yields);
  }

  #assign(instruction: MachineInstruction): void {
    const { kind, result } = instruction;
    this.instruction(instruction, !!result && this.#invariants.has(result));
    if (!result) return;
    this.set(result);
    if (kind === 'likely') this.#likely.add(result);
    if (!this.#pins || kind === 'load' || kind === 'input') return;
    if (typeOf(result) === 'v128' || this.#invariants.has(result)) this.#pin(result);
  }

  /**
   * Holds a value in its place among the accesses to memory. V8 sees that this load cannot trap, and drops it, but
   * only after it has put the instructions in order.
   */
  #pin(value: Value): void {
    const type = typeOf(value);
    this.op('i32.const', 0);
    this.getAsHeld(value);
    if (type !== 'v128') this.op(`${type}x${type.endsWith('64') ? 2 : 4}.splat`);
    this.op('v128.load32_lane', 0, 0, 0);
    this.op('drop');
  }

  *#control(control: Control<MachineInstruction>, exits: readonly Variable[]): Steps {
    const { bytes } = this;
    switch (control.kind) {
      case 'if':
        this.get(control.condition);
        if (this.#likely.has(control.condition)) this.hints.push([bytes.length, 1]);
        bytes.push(CONTROL.if, CONTROL.noResult);
        yield* this.#block(control.whenTrue, control.results);
        bytes.push(CONTROL.else);
        yield* this.#block(control.whenFalse, control.results);
        return void bytes.push(CONTROL.end);
      case 'loop':
        this.#move(control.params, control.inits);
        bytes.push(CONTROL.block, CONTROL.noResult, CONTROL.loop, CONTROL.noResult);
        yield* this.#block(control.body, control.params, control.results);
        return void bytes.push(CONTROL.br, 0, CONTROL.end, CONTROL.end);
      case 'break':
        this.get(control.condition);
        if (exits.length === 0) return void bytes.push(CONTROL.br_if, 1);
        bytes.push(CONTROL.if, CONTROL.noResult);
        this.#move(exits, control.values);
        return void bytes.push(CONTROL.br, 2, CONTROL.end);
    }
  }

  /** Assigns all the targets at once. */
  #move(targets: readonly Variable[], values: readonly Value[]): void {
    for (const value of values) this.get(value);
    for (const target of targets.toReversed()) this.set(target);
  }
}

export function* assemble(block: MachineBlock, host: Host): Steps<Uint8Array<ArrayBuffer>> {
  const body = new BodyWriter(yield* allocateLocals(block), host);
  yield* body.write(block);
  const section = (id: number, contents: readonly number[]): number[] => [id].concat(sized(contents));
  const integers = (count: number): number[] => sized(Array<number>(count).fill(TYPE_CODES.i32));
  const imported = [
    ...text('env'),
    ...text('memory'),
    EXTERNALS.memory,
    LIMITS_FLAGS[host.memory],
    LEAST_PAGES,
    ...unsigned(MAX_PAGES),
  ];
  const hints = list(body.hints.map(([offset, isTaken]) => [...unsigned(offset), ...sized([isTaken])]));
  // The body may have megabytes, so it is copied only once.
  const bodyHead = [1, ...unsigned(body.bytes.length)];
  const head = PREAMBLE.concat(
    section(SECTIONS.types, list([[FUNCTION_TYPE, ...integers(PARAMETERS.length), ...integers(1)]])),
    section(SECTIONS.imports, list([imported])),
    section(SECTIONS.functions, list([[0]])),
    section(SECTIONS.exports, list([[...text('run'), EXTERNALS.function, 0]])),
    section(SECTIONS.custom, text('metadata.code.branch_hint').concat(list([[0].concat(hints)]))),
    [SECTIONS.code, ...unsigned(bodyHead.length + body.bytes.length), ...bodyHead],
  );
  const bytes = new Uint8Array(head.length + body.bytes.length);
  bytes.set(head);
  bytes.set(body.bytes, head.length);
  return bytes;
}
