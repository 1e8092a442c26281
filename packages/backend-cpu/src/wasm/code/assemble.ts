/** Writes a function as the bytes of a module, which imports `env.memory` and exports `run`. */
import { isDue, type Steps } from '@lanewise/core/stepwise';
import { MAX_PAGES } from '../kernel-abi.js';
import type { Builder, Instruction, Move, Node, Scope, Step } from './builder.js';
import { findLifetimes, type Lifetimes } from './lifetimes.js';
import { CONTROL, opcodeOf, TYPE_CODES, unsigned } from './opcodes.js';
import { paceLoads } from './pacing.js';

export interface ModuleOptions {
  /** The memory that the module imports, if any. */
  readonly memory?: 'shared' | 'private';
  /** The address of 16 bytes that nothing reads. */
  readonly sink?: Node;
  /** The constant that the function gives if it comes to its end. Without it, the function has no result. */
  readonly result?: Node | undefined;
}

const PREAMBLE = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const SECTIONS = { custom: 0, types: 1, imports: 2, functions: 3, exports: 7, code: 10 };
const FUNCTION_TYPE = 0x60;
const EXTERNALS = { function: 0, memory: 2 };
const LIMITS_FLAGS = { private: 1, shared: 3 };

function list(entries: readonly (readonly number[])[]): number[] {
  return unsigned(entries.length).concat(entries.flat());
}

function sized(bytes: readonly number[]): number[] {
  return unsigned(bytes.length).concat(bytes);
}

function text(name: string): number[] {
  return sized(Array.from(name, (letter) => letter.charCodeAt(0)));
}

class BodyWriter {
  readonly bytes: number[];
  /** The offset of each `if` that is nearly always taken. */
  readonly likelyBranches: number[] = [];
  readonly #lifetimes: Lifetimes;
  readonly #sink: Node | undefined;

  constructor(lifetimes: Lifetimes, sink: Node | undefined) {
    this.#lifetimes = lifetimes;
    this.#sink = sink;
    this.bytes = list(this.#lifetimes.locals.map((type) => [1, TYPE_CODES[type]]));
  }

  *write(root: Scope, result: Node | undefined): Steps {
    yield* this.#scope(root);
    if (result) this.#get(result);
    this.bytes.push(CONTROL.end);
  }

  *#scope(scope: Scope): Steps {
    const due = yield* paceLoads(scope, (node) => this.#isNeeded(node));
    for (const step of scope.steps) {
      for (const node of due.get(step) ?? []) this.#pin(node);
      if (step.kind === 'instruction') this.#instruction(step);
      else yield* this.#step(step);
      if (isDue()) yield;
    }
  }

  #isNeeded({ id }: Node): boolean {
    return this.#lifetimes.localOf[id]! >= 0;
  }

  /** V8 moves a value down to its uses. A store is a use that holds it here. */
  #pin(node: Node): void {
    if (!this.#sink) return;
    this.#get(this.#sink);
    this.#get(node);
    this.bytes.push(...opcodeOf(`${node.type}.store`).bytes, 0, 0);
  }

  *#step(step: Exclude<Step, Instruction>): Steps {
    const { bytes } = this;
    switch (step.kind) {
      case 'move':
        return this.#move(step);
      case 'if':
        this.#get(step.condition);
        if (step.isLikely) this.likelyBranches.push(bytes.length);
        bytes.push(CONTROL.if, CONTROL.noResult);
        yield* this.#scope(step.whenTrue);
        bytes.push(CONTROL.else);
        yield* this.#scope(step.whenFalse);
        return void bytes.push(CONTROL.end);
      case 'loop':
        bytes.push(CONTROL.block, CONTROL.noResult, CONTROL.loop, CONTROL.noResult);
        yield* this.#scope(step.body);
        return void bytes.push(CONTROL.br, 0, CONTROL.end, CONTROL.end);
      case 'break':
        this.#get(step.condition);
        if (step.move.targets.length === 0) return void bytes.push(CONTROL.br_if, 1);
        bytes.push(CONTROL.if, CONTROL.noResult);
        this.#move(step.move);
        return void bytes.push(CONTROL.br, 2, CONTROL.end);
    }
  }

  #instruction({ name, args, immediates, nature, result }: Instruction): void {
    if (result && !this.#isNeeded(result)) return;
    for (const arg of args) this.#get(arg);
    this.bytes.push(...opcodeOf(name).bytes, ...immediates);
    if (!result) return;
    this.#set(result);
    // The V8 of Node 20 would move it even into a loop.
    if (nature === 'pure' && this.#lifetimes.invariants.has(result)) this.#pin(result);
  }

  #move({ targets, values }: Move): void {
    const kept = [...targets.keys()].filter((index) => this.#isNeeded(targets[index]!));
    for (const index of kept) this.#get(values[index]!);
    for (const index of kept.toReversed()) this.#set(targets[index]!);
  }

  #get(node: Node): void {
    if (node.constant === undefined)
      this.bytes.push(CONTROL['local.get'], ...unsigned(this.#lifetimes.localOf[node.id]!));
    else this.bytes.push(...opcodeOf(node.definition!.name).bytes, ...node.definition!.immediates);
  }

  #set(node: Node): void {
    this.bytes.push(CONTROL['local.set'], ...unsigned(this.#lifetimes.localOf[node.id]!));
  }
}

export function* assemble(builder: Builder, options: ModuleOptions): Steps<Uint8Array<ArrayBuffer>> {
  const { memory, sink, result } = options;
  const body = new BodyWriter(yield* findLifetimes(builder), sink);
  yield* body.write(builder.root, result);
  const section = (id: number, contents: readonly number[]): number[] => [id].concat(sized(contents));
  const parameters = list(builder.parameters.map(({ type }) => [TYPE_CODES[type]]));
  const imports = memory
    ? [[...text('env'), ...text('memory'), EXTERNALS.memory, LIMITS_FLAGS[memory], 0, ...unsigned(MAX_PAGES)]]
    : [];
  const hints = list(body.likelyBranches.map((offset) => [...unsigned(offset), ...sized([1])]));
  // The body may have megabytes, so it is copied only once.
  const bodyHead = [1, ...unsigned(body.bytes.length)];
  const head = PREAMBLE.concat(
    section(
      SECTIONS.types,
      list([[FUNCTION_TYPE, ...parameters, ...list(result ? [[TYPE_CODES[result.type]]] : [])]]),
    ),
    section(SECTIONS.imports, list(imports)),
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
