import { emulateDoubles, kernelIR, type Steps } from '@lanewise/core/stepwise';
import { inSlices } from '@lanewise/runtime/kit';
import { OWN_KERNELS, type OwnKernel } from './own-kernels.js';
import { Program, type Target } from './program.js';
import { lower } from './wgsl/lower.js';

class Uncompiled extends Error {
  readonly kernel: OwnKernel;

  constructor(kernel: OwnKernel) {
    super(`The kernel ${kernel} was asked for outside \`provide\`.`);
    this.kernel = kernel;
  }
}

/** Compiles our own kernels in slices, when a plan first turns out to need them. Plans themselves never wait. */
export class OwnPrograms {
  readonly #target: Target;
  readonly #programs = new Map<OwnKernel, Program>();

  constructor(target: Target) {
    this.#target = target;
  }

  /** Only inside `provide`. */
  get(name: OwnKernel): Program {
    const program = this.#programs.get(name);
    if (!program) throw new Uncompiled(name);
    return program;
  }

  /** Cuts `plan` short at a kernel that is not compiled yet, and calls it again when that is. */
  async provide<T>(plan: () => T): Promise<T> {
    for (;;) {
      try {
        return plan();
      } catch (error) {
        if (!(error instanceof Uncompiled)) throw error;
        await inSlices(this.#compile(error.kernel));
      }
    }
  }

  *#compile(name: OwnKernel): Steps {
    const { subgroupSize } = this.#target;
    const ir = yield* emulateDoubles(yield* kernelIR(OWN_KERNELS[name]()), subgroupSize);
    this.#programs.set(name, new Program(this.#target, yield* lower(ir, 'checked', subgroupSize)));
  }
}
