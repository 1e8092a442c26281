/** Tells the batches that take less time than handing them to a worker does. They are sure to end, and cannot fail. */
import { fixedLength, forEachStatement, type KernelIR } from '@lanewise/core/compiler';
import type { Mode } from '@lanewise/runtime';
import type { CpuCommand } from './batch-encoder.js';

/** A few microseconds in vector lanes. Even if each were the slowest maths function, they would take milliseconds. */
const MAX_OPERATIONS = 60_000;
const OPERATIONS_PER_COMMAND = 2000;
const BYTES_PER_OPERATION = 2;

/** The most that one group does. It is infinite for a kernel that has a loop, or may fail. */
export function groupOperationsOf({ body, arrays, workgroup: [x, y, z] }: KernelIR, mode: Mode): number {
  let operations = mode === 'checked' ? 0 : Infinity;
  forEachStatement(body.statements, ({ kind }) => {
    operations += kind === 'loop' || kind === 'fail' ? Infinity : x * y * z;
  });
  for (const array of arrays) {
    if (array.space === 'shared' || array.space === 'local')
      operations += fixedLength(array)! * (array.space === 'local' ? x * y * z : 1);
  }
  return operations;
}

function operationsOf(command: CpuCommand): number {
  switch (command.kind) {
    case 'launch': {
      const { threads, program } = command;
      let operations = program.groupOperations;
      for (let axis = 0; axis < 3; axis++)
        operations *= Math.max(Math.ceil(threads[axis]! / program.ir.workgroup[axis]!), 1);
      return operations;
    }
    case 'copy':
    case 'fill':
    case 'write':
      return command.target.bytes / BYTES_PER_OPERATION;
    case 'launch-indirect':
    case 'read':
      return Infinity;
  }
}

export function isSmall(commands: readonly CpuCommand[]): boolean {
  let operations = 0;
  return commands.every(
    (command) => (operations += OPERATIONS_PER_COMMAND + operationsOf(command)) <= MAX_OPERATIONS,
  );
}
