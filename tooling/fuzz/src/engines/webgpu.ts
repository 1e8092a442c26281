import { constant, rewrite, type KernelIR, type OpName, type Value } from '@lanewise/core/compiler';
import type { Device } from 'lanewise';
import { deviceOracle, type Oracle } from '../oracles.js';
import { runInterpreter } from './interpreter.js';
import { kernelOf } from './script.js';

/** The backend does these on the bits. */
const KEEP_SUBNORMALS: readonly OpName[] = ['select', 'bitcast', 'rounded'];

/** The kernel as a device runs it that takes every subnormal for zero. */
function flushingSubnormals(ir: KernelIR): KernelIR {
  return rewrite(ir, (statement, rewriter) => {
    if (statement.kind !== 'op' || KEEP_SUBNORMALS.includes(statement.op)) return undefined;
    const { at } = statement;
    const flush = (value: Value): Value => {
      if (value.type !== 'f32') return value;
      const isTiny = rewriter.op('lt', [rewriter.op('abs', [value], at), constant('f32', 2 ** -126)], at);
      return rewriter.op('select', [isTiny, rewriter.op('mul', [value, constant('f32', 0)], at), value], at);
    };
    return rewriter.instruction(statement, rewriter.values(statement.args).map(flush)).map(flush);
  });
}

/**
 * For an adapter that fuses and divides as the interpreter does, such as lavapipe. WGSL leaves subnormals open,
 * so a launch whose results depend on them is run and not compared.
 */
export function webgpuOracle(device: Device): Oracle {
  const plain = deviceOracle('webgpu', device);
  const { limits } = device.info;
  return {
    ...plain,
    applies: ({ style: { floats, workgroup } }) =>
      !floats.includes('f64') && workgroup[0] * workgroup[1] * workgroup[2] <= limits.maxGroupThreads,
    async run(script, launches, program) {
      const results = await plain.run(script, launches, program);
      const kernel = kernelOf(script);
      return launches.map((launch, index) => {
        const exact = runInterpreter(kernel, launch, plain);
        const flushed = runInterpreter(kernel, launch, plain, flushingSubnormals);
        const isSettled = [...exact].every(([name, values]) =>
          Array.from(flushed.get(name)!).every((value, at) => Object.is(value, values[at])),
        );
        return isSettled ? results[index]! : exact;
      });
    },
  };
}
