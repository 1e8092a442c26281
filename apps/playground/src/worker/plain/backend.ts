import type { Backend, Batch, BatchResult, Command, DeviceInfo, Region } from '@lanewise/runtime';
import { DummyBackend, LanewiseError } from 'lanewise';
import type { Bound, PlainFunctions } from './functions.js';
import { ARRAYS, Threads, type Triple } from './threads.js';

type KernelIR = Parameters<Backend['compile']>[0];

interface Program {
  /** Only for the names and types of the arguments, and the size of a group. */
  readonly ir: KernelIR;
  readonly threads: Threads;
  readonly kernel: Bound;
}

const bytesOf = ({ memory, offset, bytes }: Region<ArrayBuffer>): Uint8Array =>
  new Uint8Array(memory, offset, bytes);

function launch(command: Extract<Command<ArrayBuffer, Program>, { program: Program }>): void {
  const { ir, threads, kernel } = command.program;
  const scalars = new Map<string, number | bigint>();
  command.scalars.forEach((value, index) => {
    const { name, pairs } = ir.scalars[index]!;
    // A 64-bit argument comes as two words of one name, and such an array's length counts words.
    const low = scalars.get(name) as number | undefined;
    const words = pairs && low !== undefined && Int32Array.of(low, value);
    scalars.set(name, words ? new ARRAYS[pairs](words.buffer)[0]! : value);
  });
  const arrays = command.buffers.map(({ memory, offset, length }, index) => {
    const info = ir.arrays[index]!;
    const { name, element, pairs } = info;
    const TypedArray = 'clamps' in info ? Uint8ClampedArray : ARRAYS[pairs ?? element];
    return [name, new TypedArray(memory, offset, pairs ? length / 2 : length)] as const;
  });
  const args = Object.fromEntries<unknown>([...scalars, ...arrays]);
  if (command.kind === 'launch') return threads.launch(kernel, args, command.threads);
  const counts = new Uint32Array(command.counts.memory, command.counts.offset, 3);
  const along = (axis: 0 | 1 | 2): number =>
    counts[axis]! * (command.unit === 'groups' ? ir.workgroup[axis] : 1);
  threads.launch(kernel, args, [along(0), along(1), along(2)] satisfies Triple);
}

function execute(command: Command<ArrayBuffer, Program>): void {
  switch (command.kind) {
    case 'launch':
    case 'launch-indirect':
      return launch(command);
    case 'copy':
      return bytesOf(command.target).set(bytesOf(command.source));
    case 'write':
      return bytesOf(command.target).set(command.source);
    case 'read':
      return command.target.set(bytesOf(command.source));
    case 'fill': {
      const target = bytesOf(command.target);
      target.set(command.pattern);
      for (let done = command.pattern.length; done < target.length; done *= 2)
        target.copyWithin(done, 0, done);
    }
  }
}

/** Runs each kernel as the JavaScript function that it is, on typed arrays. Lanewise's compiler has no part in the result. */
export class PlainBackend implements Backend<ArrayBuffer, Program> {
  /** The dummy's limits are as large as any kernel can use. */
  readonly info: DeviceInfo = new DummyBackend({
    info: {
      backend: 'javascript',
      engine: 'javascript',
      name: 'Plain JavaScript',
      features: { subgroups: false },
      dryRun: false,
      notes: [],
    },
  }).info;
  readonly maxStreams = 1;
  readonly pooling = 'whole';
  readonly allocatesZeros = true;
  readonly #functions: PlainFunctions;

  constructor(functions: PlainFunctions) {
    this.#functions = functions;
  }

  allocate(bytes: number): ArrayBuffer | undefined {
    try {
      return new ArrayBuffer(bytes);
    } catch {
      return undefined;
    }
  }

  compile(ir: KernelIR): Program {
    if (ir.arrays.some(({ element }) => element === 'f16' || element === 'bf16'))
      throw new LanewiseError('unsupported', 'Plain JavaScript has no arrays of f16 or bf16 here.');
    const threads = new Threads(ir.workgroup);
    return { ir, threads, kernel: this.#functions.bindKernel(ir.name, threads.builtins) };
  }

  submit({ commands }: Batch<ArrayBuffer, Program>): BatchResult {
    const times = commands.flatMap((command) => {
      const start = performance.now();
      execute(command);
      return [start, performance.now()];
    });
    return { times };
  }

  free(): void {}

  release(): void {}

  dispose(): void {}
}
