import { LanewiseError } from '@lanewise/core';
import { logText, type Log } from '@lanewise/core/compiler';
import type { Backend, Binding, GraphCommand, ReadCommand } from '@lanewise/runtime';
import type { Address, CpuCommand, LoadedKernel } from '../commands/batch-encoder.js';
import { LINE_HEAD, MAX_LINES } from './rewrite.js';

export type Calls = ReadonlyMap<LoadedKernel, readonly Log[]>;
/** `print` is for after the command has run. */
export type Reading = { readonly command: ReadCommand<Address>; readonly print: () => void };
export type Memory = Pick<Backend<Address>, 'allocate' | 'free'>;

const BLOCK_BYTES = 256;
const ZERO = new Uint8Array(1);

/** `what` is a launch or a run. */
export function capNotice(kernelName: string, what: string): string {
  return `Kernel ${JSON.stringify(kernelName)} printed ${MAX_LINES} lines in one ${what}, and the rest are left out.`;
}

/** A buffer that some kernels write their lines to, and the commands that clear it and read it. */
export class Transcript {
  readonly #programs: readonly (readonly [LoadedKernel, readonly Log[]])[];
  readonly #memory: Memory;
  readonly #stride: number;
  readonly #buffer: Binding<Address>;

  constructor(calls: Calls, memory: Memory) {
    this.#programs = [...calls];
    this.#memory = memory;
    this.#stride = [...calls.values()]
      .flat()
      .reduce((most, { args }) => Math.max(most, LINE_HEAD + 2 * args.length), 0);
    const length = 1 + MAX_LINES * this.#stride;
    const block = memory.allocate(BLOCK_BYTES * Math.ceil((4 * length) / BLOCK_BYTES));
    if (block === undefined)
      throw new LanewiseError(
        'out-of-memory',
        "There is no room for a kernel's console.log. Dispose some buffers.",
      );
    this.#buffer = { memory: block, offset: 0, bytes: 4 * length, length };
  }

  get clear(): CpuCommand {
    return { kind: 'fill', target: { ...this.#buffer, bytes: 4 }, pattern: ZERO };
  }

  /** Gives the same command if it does not log. */
  connect<Any extends CpuCommand | GraphCommand<Address, LoadedKernel>>(command: Any): Any {
    if (!('program' in command)) return command;
    const tag = this.#programs.findIndex(([program]) => program === command.program);
    if (tag < 0) return command;
    return {
      ...command,
      buffers: [...command.buffers, this.#buffer],
      scalars: [...command.scalars, tag, this.#stride],
    };
  }

  read(what: string): Reading {
    const words = new Int32Array(this.#buffer.length);
    return {
      command: { kind: 'read', source: this.#buffer, target: new Uint8Array(words.buffer) },
      print: () => this.#print(words, what),
    };
  }

  dispose(): void {
    this.#memory.free(this.#buffer.memory);
  }

  #print(words: Int32Array, what: string): void {
    const [count, bytes] = [words[0]! >>> 0, new DataView(words.buffer)];
    for (let line = 0; line < Math.min(count, MAX_LINES); line++) {
      const start = 1 + line * this.#stride;
      const [program, calls] = this.#programs[words[start]!]!;
      const call = calls[words[start + 1]!]!;
      const values = call.args.map(({ type }, i) => {
        const at = 4 * (start + LINE_HEAD + 2 * i);
        return type === 'f64'
          ? bytes.getFloat64(at, true)
          : type === 'f32'
            ? bytes.getFloat32(at, true)
            : bytes.getInt32(at, true);
      });
      console.log(logText(call, values));
      if (line === MAX_LINES - 1 && count > MAX_LINES) console.log(capNotice(program.ir.name, what));
    }
  }
}
