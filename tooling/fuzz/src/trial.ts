import type { Kernel } from '@lanewise/core';
import { runInterpreter, type Traits } from './engines/interpreter.js';
import { kernelOf } from './engines/script.js';
import { programText, type Program } from './generator/program.js';
import { generateLaunch, type Contents, type Launch } from './launch.js';

/** A program with its launches and the interpreter's answers. Each is made once, however many oracles ask. */
export class Trial {
  readonly program: Program;
  readonly script: string;
  readonly #launches: Launch[] = [];
  readonly #answers = new Map<string, Contents>();
  #kernel: Kernel | undefined;

  constructor(program: Program) {
    this.program = program;
    this.script = programText(program);
  }

  get kernel(): Kernel {
    return (this.#kernel ??= kernelOf(this.script));
  }

  launch(variant: number): Launch {
    return (this.#launches[variant] ??= generateLaunch(this.program, variant));
  }

  expected(variant: number, traits: Traits): Contents {
    const key = [
      variant,
      traits.fuses ?? true,
      this.program.style.subgroups && (traits.subgroupSize ?? 32),
    ].join();
    if (!this.#answers.has(key))
      this.#answers.set(key, runInterpreter(this.kernel, this.launch(variant), traits));
    return this.#answers.get(key)!;
  }
}
