import { forEachStatement, withAliases, type KernelIR } from '@lanewise/core/compiler';
import type { Backend, Mode } from '../backend.js';
import { asLanewiseError, isThenable, reasonOf } from '../failures.js';
import type { Logger } from '../logger.js';
import { Gate } from '../scheduling/gate.js';

/** A kernel as one backend compiled it, for one choice of widths, one mode and one pattern of aliases. */
export class Variant {
  readonly source: KernelIR;
  /** The same with its aliases. */
  readonly ir: KernelIR;
  readonly name: string;
  readonly mode: Mode;
  /** For each buffer argument, the first one that is the same memory. */
  readonly aliases: readonly number[];
  statements = 0;
  /** Opens when the compiler is done. */
  readonly gate = new Gate();
  program: unknown = undefined;
  readonly #backend: Backend;
  readonly #log: Logger;
  /** One for the cache, one for the compiler, and one for each pending launch. */
  #pins = 2;

  constructor(backend: Backend, source: KernelIR, mode: Mode, aliases: readonly number[], log: Logger) {
    const ir = withAliases(source, aliases);
    this.source = source;
    this.ir = ir;
    forEachStatement(ir.body.statements, () => {
      this.statements++;
    });
    this.name = ir.name;
    this.mode = mode;
    this.aliases = aliases;
    this.#backend = backend;
    this.#log = log;
    const label = `kernel ${JSON.stringify(ir.name)}`;
    const start = performance.now();
    const succeed = (program: unknown): void => {
      this.program = program;
      this.unpin();
      this.gate.open();
      log('compile', `${label}: ready after ${(performance.now() - start).toFixed(1)} ms`);
    };
    const fail = (error: unknown): void => {
      this.gate.open(asLanewiseError(error, 'compile-failed', `The backend could not compile ${label}`));
      log('compile', `${label}: failed: ${reasonOf(error)}`);
    };
    log('compile', `${label}: compiling for ${backend.info.engine}, ${mode}`);
    try {
      const outcome = backend.compile(ir, { mode, log });
      if (isThenable(outcome)) void outcome.then(succeed, fail);
      else succeed(outcome);
    } catch (error) {
      fail(error);
    }
  }

  pin(): void {
    this.#pins++;
  }

  unpin(): void {
    if (--this.#pins > 0) return;
    try {
      this.#backend.release(this.program);
    } catch (error) {
      // Nobody is waiting to hear of it, and the scheduler must go on.
      this.#log('error', `could not release kernel ${JSON.stringify(this.name)}: ${reasonOf(error)}`);
    }
  }
}
