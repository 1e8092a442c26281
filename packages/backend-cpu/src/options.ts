import { checkBackendOptions, type OptionRules } from '@lanewise/runtime/kit';

export type CpuEngine = 'native' | 'wasm' | 'check';

/** The f32 lanes of one machine vector. */
export type Lanes = 4 | 8 | 16;

export interface CpuOptions {
  /**
   * `native` turns kernels into machine code, and is the default where it can start. `wasm` needs nothing.
   * `check` interprets kernels, and reports their mistakes.
   */
  readonly engine?: CpuEngine | undefined;
  /** The default is one worker for each core that the process may use. */
  readonly threads?: number | undefined;
  /** Pins each worker of `native` to a core. The default is `true`. */
  readonly affinity?: boolean | undefined;
  /** Asks for `native`, and has this C compiler, with any arguments, build its kernels. By default none is needed. */
  readonly compiler?: string | undefined;
  /** Asks for `native`. The default is the processor's widest vector. A wider one needs a C compiler. */
  readonly lanes?: Lanes | undefined;
}

export const MAX_THREADS = 1024;

const RULES: OptionRules<CpuOptions> = {
  engine: ["'native', 'wasm' or 'check'", (value) => ['native', 'wasm', 'check'].includes(value as string)],
  threads: [
    `an integer from 1 to ${MAX_THREADS}`,
    (value) => Number.isInteger(value) && (value as number) >= 1 && (value as number) <= MAX_THREADS,
  ],
  affinity: ['true or false', (value) => typeof value === 'boolean'],
  compiler: ["a command such as 'clang'", (value) => typeof value === 'string' && value.trim() !== ''],
  lanes: ['4, 8 or 16', (value) => value === 4 || value === 8 || value === 16],
};

export function checkCpuOptions(options: unknown): asserts options is CpuOptions {
  checkBackendOptions('The CPU', options, RULES);
}
