import { someStatement, type KernelIR } from '@lanewise/core/compiler';

/** Says once that a backend prints nothing for `console.log`. */
export class LogWarning {
  readonly #engine: string;
  #warn: ((message: string) => void) | undefined;

  /** `engine` is as in `device.info`. */
  constructor(engine: string, warn: (message: string) => void) {
    this.#engine = engine;
    this.#warn = warn;
  }

  check({ name, body }: KernelIR): void {
    if (!this.#warn || !someStatement(body.statements, ({ kind }) => kind === 'log')) return;
    this.#warn(
      `Kernel ${JSON.stringify(name)} calls console.log, which the ${this.#engine} engine ignores. To see its output, use openDevice({ backend: 'cpu' }).`,
    );
    this.#warn = undefined;
  }
}
