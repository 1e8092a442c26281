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
import { cyclesPerThread, workOf } from '../lowering/cost.js';
import { lowerKernel, sharesMemory, type LoweringOptions } from '../lowering/lower.js';
import { lanesOf, type VectorProgram } from '../lowering/program.js';
import { hasShuffles } from '../lowering/shuffles.js';
import { worksByLane } from '../lowering/tiling.js';
import { busyThreads, joinIds } from './global-ids.js';
import { asLoneThreads } from './lone-threads.js';
import { mergeStores } from './merged-stores.js';
import { readThrough } from './read-through.js';
import { deriveRunningIndices } from './running-indices.js';
import { keepRunningTotals } from './running-totals.js';
import { countInIntegers } from './whole-floats.js';
import { unrollFieldLoops, unrollShortLoops } from './short-loops.js';

/** A launch of few groups leaves lanes idle, so lanes across groups must win by this much. */
const PACKING_WIN = 0.6;
/** The shared memory of a vector of groups should stay in the second-level cache. */
const MAX_PACKED_BYTES = 2 ** 18;

/** Each keeps every result, and gives back the kernel that it was given if it finds nothing to do. */
const PREPARATIONS = [
  unrollFieldLoops,
  countInIntegers,
  mergeStores,
  deriveRunningIndices,
  keepRunningTotals,
];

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
  let ir = written;
  for (const pass of PREPARATIONS) ir = yield* pass(ir);
  if (hasShuffles(ir)) return yield* lowerKernel(ir, options);
  if (!usesBarriers(ir)) {
    const hasParts = usesId(ir, ({ name }) => name === 'localId');
    return yield* lowerKernel(hasParts && !sharesMemory(ir) ? yield* joinIds(ir) : ir, options);
  }

  const { width } = options;
  const unrolled = yield* unrollShortLoops(ir);
  const asWritten = yield* lowerKernel(unrolled, options);
  const cycles = yield* cyclesPerThread(asWritten, width);
  const regrouped = { ...options, launched: ir.workgroup };

  const cached = yield* readThrough(ir);
  if (cached) {
    const plain = yield* tidy(cached);
    // Its loads are made for threads that would not have made them.
    const direct = yield* lowerKernel(yield* joinIds(plain, yield* busyThreads(plain)), {
      ...regrouped,
      checked: true,
    });
    // A tile that turns rows into columns does save cache lines.
    const crossesRows = someStatement(workOf(direct), ({ kind }) => kind === 'spaced');
    if (!crossesRows && (yield* cyclesPerThread(direct, width)) < cycles) return direct;
  }

  const hasVectors = someStatement(
    workOf(asWritten),
    (one) => one.kind === 'load' && lanesOf(one.result) > 1,
  );
  const wastesLanes = ir.workgroup[0] < width || !hasVectors || worksByLane(asWritten);
  if (!wastesLanes || !canPack(ir, width)) return asWritten;
  const packed = yield* lowerKernel(yield* tidy(yield* asLoneThreads(unrolled)), regrouped);
  return (yield* cyclesPerThread(packed, width)) < cycles * PACKING_WIN ? packed : asWritten;
}
