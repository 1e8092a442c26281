/** From a kernel's IR to the bytes of the function that `c/kernel-abi.ts` describes. */
import { LanewiseError } from '@lanewise/core';
import { commentText, type KernelIR } from '@lanewise/core/compiler';
import type { Steps } from '@lanewise/core/stepwise';
import type { Mode } from '@lanewise/runtime';
import type { InstructionSet, Platform } from '../instruction-sets.js';
import type { KernelLayout } from '../item-shape.js';
import { machineProgram } from '../machine-program.js';
import { schedule } from '../machine/scheduling.js';
import { sinkIntoArms } from '../machine/sinking.js';
import { allocate, type Allocated } from './allocate.js';
import type { Architecture } from './architecture.js';
import { arm } from './arm/architecture.js';
import { Assembler, Label } from './assembler.js';
import { Builder } from './builder.js';
import { Inputs } from './inputs.js';
import { Slot, VECTOR } from './instructions.js';
import { link } from './link.js';
import { prune } from './prune.js';
import { Selector, type Surroundings } from './select.js';
import { survey } from './survey.js';
import { x86 } from './x86/architecture.js';

export interface CodeOptions extends Platform {
  readonly mode: Mode;
  /** Unused room at the bottom of the frame, with which a small kernel can prove a large one. */
  readonly paddingBytes?: number;
}

export interface KernelCode extends KernelLayout {
  /** To be mapped at any multiple of 64. The entry is byte 0, and constants and tables follow the instructions. */
  readonly bytes: Uint8Array;
  /** How many of them are instructions. */
  readonly codeBytes: number;
  /** The size of the frame. */
  readonly stackBytes: number;
}

/** Half of a worker's stack. */
const MAX_STACK_BYTES = 4 * 2 ** 20;

const ARCHITECTURES: Readonly<Record<InstructionSet, (platform: Platform) => Architecture>> = {
  avx2: x86,
  avx512: x86,
  neon: arm,
};

export function generateCode(ir: KernelIR, options: CodeOptions): Steps<KernelCode> {
  return assemble(ir, options, new Assembler(false));
}

/** Text that an assembler turns into the same instructions and data. */
export function* printAssembly(ir: KernelIR, options: CodeOptions): Steps<string> {
  const out = new Assembler(true);
  yield* assemble(ir, options, out);
  const { header, comment } = ARCHITECTURES[options.instructionSet](options).syntax;
  const title = `${comment} ${commentText(ir.name)}, for ${options.instructionSet}`;
  return [title, ...header, 'lanewise_kernel:', ...out.lines!, ...(yield* out.listData()), ''].join('\n');
}

function* assemble(ir: KernelIR, options: CodeOptions, out: Assembler): Steps<KernelCode> {
  const architecture = ARCHITECTURES[options.instructionSet](options);
  const program = yield* machineProgram(ir, options.mode, architecture.target);
  const { routines, scratchBytes, atomics, span, axes, itemCycles, strays } = program;
  const body = yield* schedule(
    yield* sinkIntoArms(program.body),
    architecture.files[VECTOR]!.registers.length,
  );
  const facts = yield* survey(body, program);

  const called = new Map<(typeof routines)[number], Label>();
  const [end, passed]: [Label, Slot[]] = [new Label(), []];
  const builder = new Builder(architecture, facts);
  const inputs = new Inputs(builder, program, builder.scope);
  const surroundings: Surroundings = {
    input: (input) => inputs.register(input),
    labelOf: (routine) => called.get(routine) ?? called.set(routine, new Label()).get(routine)!,
    argument: (index) => (passed[index] ??= Slot.lasting(4 * architecture.target.width)),
    end,
  };
  const start = builder.scope.nodes;
  builder.open('plain');
  yield* new Selector(builder, surroundings).block(body);
  yield* prune(builder.instructions);
  const entry = yield* allocate(
    { params: inputs.params, nodes: [...start, ...builder.close()] },
    architecture,
  );

  const allocated = new Map<Label, Allocated>();
  for (const [{ params, body: block }, label] of called) {
    const own = new Builder(architecture, facts);
    const selector = new Selector(own, surroundings);
    params.forEach((param, index) =>
      own.define(param, selector.receive(param, surroundings.argument(index))),
    );
    yield* selector.block(block);
    for (const result of block.yields) selector.pass(result, surroundings.argument(0));
    yield* prune(own.instructions);
    allocated.set(label, yield* allocate({ params: [], nodes: own.scope.nodes }, architecture));
  }

  const stackBytes = yield* link(
    out,
    architecture,
    { entry, end, routines: allocated, passed },
    options.paddingBytes,
  );
  if (stackBytes > MAX_STACK_BYTES) {
    throw new LanewiseError(
      'compile-failed',
      `Kernel ${JSON.stringify(ir.name)} keeps ${stackBytes} bytes of values alive at once, and the native engine has room for ${MAX_STACK_BYTES}. Split the kernel.`,
    );
  }
  return { ...(yield* out.finish()), scratchBytes, atomics, stackBytes, span, axes, itemCycles, strays };
}
