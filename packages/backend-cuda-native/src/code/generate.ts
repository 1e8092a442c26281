import { commentText, needsWholeGroup, type KernelIR } from '@lanewise/core/compiler';
import { expandSubgroups, optimize, printStatements, type Steps } from '@lanewise/core/stepwise';
import type { Mode } from '@lanewise/runtime';
import { Arrays } from './arrays.js';
import { proveBounds } from './bounds.js';
import { CudaDialect } from './dialect.js';
import { functionsAround } from './entries.js';
import { Functions } from './functions.js';
import { layOutParameters, WARP_SIZE, type KernelAbi } from './kernel-abi.js';
import { versionLoops } from './loop-versions.js';
import { KEPT_OPS } from './operations.js';
import { widenLoads } from './wide-loads.js';

const MAX_NAME_LENGTH = 60;

export interface GeneratedCuda {
  /** CUDA C++ that needs no header, for any architecture from sm_70 on. Build it with `COMPILER_FLAGS`. */
  readonly code: string;
  readonly abi: KernelAbi;
}

/** `source` has its aliases applied, and is not yet optimised. */
export function* generateCuda(source: KernelIR, { mode }: { readonly mode: Mode }): Steps<GeneratedCuda> {
  const parameters = layOutParameters(source);
  const ir = yield* optimize(yield* expandSubgroups(source, WARP_SIZE, ['ballot']), { kept: KEPT_OPS });
  const { statements } = yield* widenLoads(ir, yield* versionLoops(yield* proveBounds(ir, mode)));

  const arrays = new Arrays(ir);
  const functions = new Functions();
  const body = yield* printStatements(new CudaDialect(ir, arrays, functions), statements, 1);

  // A profiler shows this name.
  const name = `lanewise_${ir.name.slice(0, MAX_NAME_LENGTH).replaceAll(/\W/g, '_')}`;
  const abi: KernelAbi = {
    entries: { direct: name, folded: `${name}_folded`, counts: `${name}_counts` },
    block: ir.workgroup,
    dynamicSharedBytes: arrays.dynamicSharedBytes,
    parameters,
  };
  const parts = [
    `// Kernel ${commentText(ir.name)}, in ${mode} mode. Build it with --fmad=false.`,
    ...functions.definitions(),
    ...(yield* arrays.tables()),
    ...functionsAround({ ir, abi, arrays, hasPartialGroups: !needsWholeGroup(source.body.statements) }, body),
  ];
  return { code: `${parts.join('\n\n')}\n`, abi };
}
