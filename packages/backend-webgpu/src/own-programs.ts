import { emulateDoubles, kernelIR, type Steps } from '@lanewise/core/stepwise';
import { inSlices } from '@lanewise/runtime/kit';
import type { DeviceParts } from './device-parts.js';
import { OWN_KERNELS, type OwnKernel } from './own-kernels.js';
import { Program } from './program.js';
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
  readonly #parts: DeviceParts;
  readonly #programs = new Map<OwnKernel, Program>();

  constructor(parts: DeviceParts) {
    this.#parts = parts;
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
    const { subgroupSize } = this.#parts;
    const ir = yield* emulateDoubles(yield* kernelIR(OWN_KERNELS[name]()), subgroupSize);
    this.#programs.set(name, new Program(this.#parts, yield* lower(ir, 'checked', subgroupSize)));
  }
}
