import { constant, rewrite, type KernelIR, type OpName, type Value } from '@lanewise/core/compiler';
import type { Device } from 'lanewise';
import { differences } from '../launch.js';
import { deviceOracle, type Oracle } from '../oracles.js';
import { runInterpreter } from './interpreter.js';

/** The backend does these on the bits. */
const KEEP_SUBNORMALS: readonly OpName[] = ['select', 'bitcast', 'rounded'];

/** The kernel as a device runs it that takes every subnormal for zero. */
function flushingSubnormals(ir: KernelIR): KernelIR {
  return rewrite(ir, (statement, rewriter) => {
    const { at } = statement;
    const flush = (value: Value): Value => {
      if (value.type !== 'f32') return value;
      const isTiny = rewriter.op('lt', [rewriter.op('abs', [value], at), constant('f32', 2 ** -126)], at);
      return rewriter.op('select', [isTiny, rewriter.op('mul', [value, constant('f32', 0)], at), value], at);
    };
    if (statement.kind === 'atomic' && statement.op === 'add' && statement.result.type === 'f32') {
      // The interpreter runs one thread at a time, so these three steps are still atomic.
      const { array, result } = statement;
      const [index, value] = rewriter.values(statement.args) as [Value, Value];
      const [old] = rewriter.instruction({ kind: 'load', array, args: [], result, at }, [index]) as [Value];
      const sum = flush(rewriter.op('add', [flush(old), flush(value)], at));
      rewriter.instruction({ kind: 'store', array, args: [], at }, [index, sum]);
      return [old];
    }
    if (statement.kind !== 'op' || KEEP_SUBNORMALS.includes(statement.op)) return undefined;
    return rewriter.instruction(statement, rewriter.values(statement.args).map(flush)).map(flush);
  });
}

/**
 * For an adapter that fuses and divides as the interpreter does, such as lavapipe. WGSL leaves subnormals open,
 * so a launch whose results depend on them is left out.
 */
export function webgpuOracle(device: Device): Oracle {
  const plain = deviceOracle('webgpu', device);
  const { limits } = device.info;
  return {
    ...plain,
    applies: ({ style: { floats, workgroup } }) =>
      !floats.includes('f64') && workgroup[0] * workgroup[1] * workgroup[2] <= limits.maxGroupThreads,
    variants: (trial) =>
      plain.variants!(trial).filter((variant) => {
        const flushed = runInterpreter(trial.kernel, trial.launch(variant), plain, flushingSubnormals);
        return [...trial.expected(variant, plain)].every(
          ([name, values]) => differences(values, flushed.get(name)!).length === 0,
        );
      }),
  };
}
