/** Lowers a kernel in the form that suits a processor best, which for cooperating threads is often not the one written. */
import {
  ELEMENTS,
  fixedLength,
  someStatement,
  usesBarriers,
  type Builtin,
  type KernelIR,
} from '@lanewise/core/compiler';
import { tidy, type Steps } from '@lanewise/core/stepwise';
import { cyclesPerThread } from '../lowering/cost.js';
import { lowerKernel, sharesMemory, type LoweringOptions } from '../lowering/lower.js';
import type { VectorProgram } from '../lowering/program.js';
import { hasShuffles } from '../lowering/shuffles.js';
import { busyThreads, joinIds } from './global-ids.js';
import { asLoneThreads } from './lone-threads.js';
import { mergeStores } from './merged-stores.js';
import { readThrough } from './read-through.js';
import { keepRunningTotals } from './running-totals.js';
import { countInIntegers } from './whole-floats.js';
import { unrollFieldLoops, unrollShortLoops } from './short-loops.js';

/** A launch of few groups leaves lanes idle, so lanes across groups must win by this much. */
const PACKING_WIN = 0.6;
/** The shared memory of a vector of groups should stay in the second-level cache. */
const MAX_PACKED_BYTES = 2 ** 18;

function usesId({ body }: KernelIR, test: (id: Builtin) => boolean): boolean {
  return someStatement(body.statements, (one) => one.kind === 'builtin' && test(one));
}

function canPack(ir: KernelIR, width: number): boolean {
  const isUsed = (array: number): boolean =>
    someStatement(ir.body.statements, (one) => 'array' in one && one.array === array);
  const bytes = ir.arrays.reduce(
    (sum, info) => sum + (info.space === 'shared' ? fixedLength(info)! * ELEMENTS[info.element].bytes : 0),
    0,
  );
  return (
    bytes * width <= MAX_PACKED_BYTES &&
    !ir.arrays.some(({ space }, array) => space === 'local' && isUsed(array)) &&
    usesId(ir, ({ name, axis }) => axis === 0 && (name === 'groupId' || name === 'globalId'))
  );
}

/** `ir` has been through `optimize`. */
export function* lowerBestForm(written: KernelIR, options: LoweringOptions): Steps<VectorProgram> {
  const ir = yield* keepRunningTotals(
    yield* mergeStores(yield* countInIntegers(yield* unrollFieldLoops(written))),
  );
  if (hasShuffles(ir)) return yield* lowerKernel(ir, options);
  if (!usesBarriers(ir)) {
    const hasParts = usesId(ir, ({ name }) => name === 'localId');
    return yield* lowerKernel(hasParts && !sharesMemory(ir) ? yield* joinIds(ir) : ir, options);
  }

  const { width } = options;
  const unrolled = yield* unrollShortLoops(ir);
  let best = yield* lowerKernel(unrolled, options);
  let least = yield* cyclesPerThread(best, width);
  const consider = function* (
    form: KernelIR,
    changes: Partial<LoweringOptions>,
    margin: number,
    name: string,
  ): Steps<boolean> {
    const program = yield* lowerKernel(form, { ...options, ...changes, launched: ir.workgroup });
    const cycles = yield* cyclesPerThread(program, width);
    const env = (globalThis as unknown as { process: { env: Record<string, string> } }).process?.env ?? {}; // DEBUG
    if (env['COSTS'])
      console.error(ir.name, 'plain', least.toFixed(2), name, cycles.toFixed(2), program.span); // DEBUG
    if (env['FORM']) margin = env['FORM'] === name ? Infinity : 0; // DEBUG
    if (!(cycles < least * margin)) return false;
    [best, least] = [program, cycles];
    return true;
  };

  const direct = yield* readThrough(ir);
  if (direct) {
    const plain = yield* tidy(direct);
    // Its loads are made for threads that would not have made them.
    if (yield* consider(yield* joinIds(plain, yield* busyThreads(plain)), { checked: true }, 1, 'direct'))
      return best;
  }
  if (canPack(ir, width))
    yield* consider(yield* tidy(yield* asLoneThreads(unrolled)), {}, PACKING_WIN, 'packed');
  return best;
}
