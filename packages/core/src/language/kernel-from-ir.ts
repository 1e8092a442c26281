import type { SourceIR } from '../frontend/compile.js';
import type { KernelIR } from '../ir/nodes.js';
import type { OpName } from '../ir/ops.js';
import { rewrite } from '../ir/rewrite.js';
import { verify } from '../ir/verify.js';
import { someStatement } from '../ir/walk.js';
import { finish } from '../steps.js';
import { input, output, type KernelArgs } from './arguments.js';
import { invalidDefinition } from './definition.js';
import { NUMBER_TYPES } from './element-types.js';
import { checkedHead, kernelLabel, kernelOf, type Kernel } from './kernel.js';

/** Whole numbers never need these, so a device without f64 does not emulate them. */
const UNEMULATED: readonly OpName[] = ['fma', 'nearest', 'ne', 'sin', 'cos', 'tan'];

function needsDoubles({ scalars, arrays, body }: KernelIR): boolean {
  return (
    [...scalars, ...arrays].some((it) => it.element === 'f64' && !('values' in it)) ||
    someStatement(
      body.statements,
      (it) => it.kind === 'op' && it.args[0]!.type === 'f64' && UNEMULATED.includes(it.op),
    )
  );
}

/** The choice of widths takes it that these are gone. */
function withoutIdentities(ir: KernelIR): KernelIR {
  return finish(
    rewrite(ir, (old, rewriter) =>
      old.kind === 'op' &&
      (old.op === 'toFloat' || old.op === 'quotient') &&
      old.args[0]!.type === old.result.type
        ? rewriter.values(old.args)
        : undefined,
    ),
  );
}

/** Makes a kernel that does exactly what the IR says. It takes what `settledIR` gives, or what a pass has made of that. */
export function kernelFromIR(source: SourceIR): Kernel {
  const label = kernelLabel(source?.ir?.name ?? 'kernel');
  try {
    verify(source.ir);
  } catch (error) {
    const advice = error instanceof TypeError ? 'expected { ir, usesDoubles }, as settledIR gives. ' : '';
    throw invalidDefinition(label, advice + (error as Error).message);
  }
  const { name, workgroup, scalars, arrays } = source.ir;
  const buffers = arrays.filter((array) => array.space === 'buffer');
  // A 64-bit scalar is two words of one name.
  const whole = scalars.filter((it, index) => !it.pairs || it.name !== scalars[index - 1]?.name);
  const entries = [...whole, ...buffers].map((it) => {
    const type = NUMBER_TYPES[it.pairs ?? it.element];
    return [it.name, 'access' in it ? (it.access === 'input' ? input : output)(type) : type] as const;
  });
  const args = Object.fromEntries(entries) as KernelArgs;
  if (Object.keys(args).length < entries.length)
    throw invalidDefinition(label, 'two of its arguments have one name.');
  if (buffers.some(({ memory }, index) => memory !== index))
    throw invalidDefinition(label, 'each buffer must be its own `memory`. Only a launch shares any.');
  const usesDoubles = source.usesDoubles || needsDoubles(source.ir);
  return kernelOf(checkedHead({ name, args, workgroup }), { ir: withoutIdentities(source.ir), usesDoubles });
}
