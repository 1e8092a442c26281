import { execFile } from 'node:child_process';
import { accessSync, constants, existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { Readable } from 'node:stream';
import { LanewiseError } from '@lanewise/core';
import { fileStamp } from '@lanewise/runtime/node';
import { COMPILER_FLAGS, type KernelSource } from '../c/kernel-abi.js';
import type { Lanes } from '../options.js';
import { usableCores } from './cpu-quota.js';
import { effortFlags } from './effort.js';

/** Each can take hundreds of megabytes. */
const MAX_COMPILERS = 8;
const TIME_LIMIT_SECONDS = 300;
const MAX_QUOTED_OUTPUT = 4000;
/** What GCC and Clang say when they crash. That is nearly always in a pass which a lower level leaves out. */
const OWN_BUG = /internal compiler error|submit a (full )?bug report/i;

/** A kernel needs no start-up code, and libm only on a processor that lacks an instruction. */
const LINK_FLAGS = process.platform === 'darwin' ? ['-dynamiclib'] : ['-shared', '-nostartfiles'];

/** The flags that tune a kernel of `lanes` for this processor, whose own vectors have `hardwareLanes`. */
export function tuningFlags(lanes: Lanes, hardwareLanes: Lanes): string[] {
  const processor = process.arch === 'x64' ? '-march=native' : '-mcpu=native';
  // At -O2, GCC takes five times as long over vectors that it has to split.
  if (lanes > hardwareLanes) return [processor, '-O1'];
  return lanes === 16 ? [processor, '-mprefer-vector-width=512'] : [processor];
}

function isProgram(path: string): boolean {
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

function findProgram(name: string): string | undefined {
  const folders = name.includes('/') ? ['.'] : (process.env['PATH'] ?? '').split(delimiter).filter(Boolean);
  return folders.map((folder) => resolve(folder, name)).find(isProgram);
}

/** The loader maps a file without looking at its length, and the process dies on touching what is not there. */
function isCutShort(library: string): boolean {
  const bytes = readFileSync(library);
  const isElf64 = bytes.length >= 64 && bytes.toString('latin1', 0, 6) === '\x7fELF\x02\x01';
  // A linker puts the table of sections last.
  return (
    isElf64 &&
    Number(bytes.readBigUInt64LE(40)) + bytes.readUInt16LE(58) * bytes.readUInt16LE(60) > bytes.length
  );
}

type Source = Pick<KernelSource, 'code' | 'tables' | 'size'>;

/** The system's C compiler. Finding and identifying it starts no process. */
export class CCompiler {
  readonly path: string;
  /** Changes with the compiler's file and with its arguments. */
  readonly identity: string;
  readonly #programs: readonly string[];
  readonly #arguments: readonly string[];
  readonly #waiting: (() => void)[] = [];
  #freeSlots: number;

  /** `command` is a program, or words such as `ccache gcc`. `need` is a clause that says why one is wanted. */
  constructor(command: string, tuning: readonly string[], need: string) {
    const whole = findProgram(command);
    const [name, ...words] = whole ? [command] : command.trim().split(/\s+/);
    const path = whole ?? findProgram(name!);
    if (!path) {
      throw new LanewiseError(
        'backend-unavailable',
        `${need}, and ${JSON.stringify(command)} ${name!.includes('/') ? 'is not a program' : 'is not on PATH'}. Install GCC or Clang, or name one in the option compiler. The engine 'wasm' needs no compiler.`,
      );
    }
    this.path = path;
    this.#arguments = [...words, ...COMPILER_FLAGS, ...tuning, '-pipe', ...LINK_FLAGS];
    this.#programs = [path, ...words.flatMap((word) => findProgram(word) ?? [])].map((one) =>
      realpathSync.native(one),
    );
    this.identity = JSON.stringify([this.#programs.map(fileStamp), this.#arguments]);
    this.#freeSlots = Math.min(usableCores(), MAX_COMPILERS);
  }

  /** Builds `source` into a shared library at `output`. */
  async build(source: Source, output: string, kernelName: string): Promise<void> {
    if (this.#freeSlots > 0) this.#freeSlots--;
    else await new Promise<void>((start) => this.#waiting.push(start));
    try {
      const attempt = (flags: readonly string[]): Promise<string | undefined> =>
        this.#run(source, output, flags).catch((error: Error) => `could not be run (${error.message}).`);
      let failure = await attempt([]);
      if (failure && OWN_BUG.test(failure)) failure = await attempt(['-O1']);
      if (failure === undefined && !isCutShort(output)) return;
      throw new LanewiseError(
        'compile-failed',
        `Kernel ${JSON.stringify(kernelName)} did not build: the C compiler ${this.path} ${failure ?? 'wrote a library that is cut short. The disk may be full.'}`,
      );
    } finally {
      const next = this.#waiting.shift();
      if (next) next();
      else this.#freeSlots++;
    }
  }

  /** Says what went wrong, if anything did. */
  #run(
    { code, tables = [], size = 0 }: Source,
    output: string,
    flags: readonly string[],
  ): Promise<string | undefined> {
    return new Promise((settle) => {
      const child = execFile(
        this.path,
        [...this.#arguments, ...flags, ...effortFlags(size, this.#programs), '-x', 'c', '-', '-o', output],
        { timeout: TIME_LIMIT_SECONDS * 1000, killSignal: 'SIGKILL', maxBuffer: 2 ** 26 },
        (error, stdout, stderr) => {
          const said = `${stderr}${stdout}`.trim().slice(0, MAX_QUOTED_OUTPUT);
          const fail = (how: string): void => settle(said ? `${how}:\n${said}` : `${how}.`);
          if (!error && existsSync(output)) settle(undefined);
          else if (!error) fail('wrote no library');
          else if (typeof error.code === 'string') fail(`could not be run (${error.code})`);
          else if (error.killed)
            fail(`was stopped after ${TIME_LIMIT_SECONDS} s. Split the kernel, or use the engine 'wasm'`);
          else fail(error.signal ? `was ended by ${error.signal}` : `exited with code ${error.code}`);
        },
      );
      // The programs that a killed compiler had started may live on, and hold its pipes open.
      child.on(
        'exit',
        (_, signal) => signal && setImmediate(() => child.stdio.forEach((pipe) => pipe?.destroy())),
      );
      // A compiler that fails early closes its input, and its exit code says more than the broken pipe.
      if (child.stdin) Readable.from([...tables, code]).pipe(child.stdin.on('error', () => {}));
    });
  }
}
