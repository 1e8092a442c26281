import { writtenArrays, type Axis, type KernelIR, type Statement, type Value } from '@lanewise/core/compiler';
import { analyzeUniformity, replaceStatements, type Steps } from '@lanewise/core/stepwise';

/** Whether a value may differ between threads that differ only along the axis. */
export function* variationAlong(ir: KernelIR, axis: Axis): Steps<(value: Value) => boolean> {
  const written = writtenArrays(ir);
  const body = yield* replaceStatements(ir.body, (one: Statement): Statement =>
    one.kind === 'builtin' && one.axis !== axis ? { ...one, kind: 'scalar', index: 0 } : one,
  );
  const uniformity = yield* analyzeUniformity({ ...ir, body }, ({ array }) => written.has(array));
  return (value) => !uniformity.isUniform(value);
}
