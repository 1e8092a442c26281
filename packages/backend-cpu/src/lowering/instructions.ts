import {
  constant,
  ELEMENTS,
  int,
  INT_MAX,
  range,
  type Builtin,
  type Instruction,
} from '@lanewise/core/compiler';
import { apply, applyInt } from './arithmetic.js';
import { lowerAtomic } from './atomics.js';
import type { Frame } from './frame.js';
import { lengthOf, lowerLoad, lowerStore } from './memory.js';
import type { Shape } from './shapes.js';
import { lowerShuffle } from './shuffles.js';

/** Lowers one instruction for the frame's active lanes. */
export function lowerInstruction(frame: Frame, instruction: Instruction): void {
  const shape = shapeOfResult(frame, instruction);
  if (instruction.result) frame.define([instruction.result], [shape!]);
}

function shapeOfResult(frame: Frame, instruction: Instruction): Shape | void {
  const { emitter, context } = frame;
  const args = instruction.args.map((arg) => frame.shapeOf(arg));
  switch (instruction.kind) {
    case 'op':
      return apply(
        frame,
        instruction.op,
        instruction.result.type,
        args,
        context.expectations.get(instruction.result),
      );
    case 'builtin':
      return lowerBuiltin(frame, instruction);
    case 'scalar':
      return emitter.input('scalar', instruction.index, instruction.result.type);
    case 'length':
      return lengthOf(frame, instruction.array);
    case 'load':
      return lowerLoad(frame, instruction.array, args[0]!);
    case 'store':
      return lowerStore(frame, instruction.array, args[0]!, args[1]!);
    case 'atomic':
      return lowerAtomic(frame, instruction);
    case 'clear': {
      const { array } = instruction;
      const zero = constant(ELEMENTS[context.memory.arrays[array]!.element].loadsAs, 0);
      return emitter.count(int(0), int(context.memory.locals.get(array)!.length), (index) =>
        lowerStore(frame, array, index, zero),
      );
    }
    case 'fail':
      return emitter.emit(instruction);
    // Shuffles are the only ones left by now.
    case 'subgroup':
      return lowerShuffle(frame, args[0]!, args[1]!);
    // Barriers have become the ends of regions, and an engine has turned logs into stores.
    case 'barrier':
    case 'log':
      return;
  }
}

function lowerBuiltin(frame: Frame, { name, axis }: Builtin): Shape {
  const { globalId, group } = frame.position;
  const size = frame.context.workgroup[axis];
  switch (name) {
    case 'globalId':
      return globalId[axis]!;
    case 'localId':
      return (
        group?.localId[axis] ?? (size === 1 ? int(0) : applyInt(frame, 'remU', globalId[axis]!, int(size)))
      );
    case 'groupId':
      return (
        group?.groupId[axis] ??
        (size === 1 ? globalId[axis]! : applyInt(frame, 'divU', globalId[axis]!, int(size)))
      );
    case 'groupCount':
      return countOfSteps(frame, threadCount(frame, axis), size);
  }
}

/** A launch of no threads never gets here. */
export function threadCount({ emitter }: Frame, axis: number): Shape {
  return emitter.input('threads', axis, 'i32', range(1, INT_MAX));
}

/** `ceil(total / step)`, for a total of at least 1. */
function countOfSteps(frame: Frame, total: Shape, step: number): Shape {
  return applyInt(
    frame,
    'add',
    applyInt(frame, 'divU', applyInt(frame, 'sub', total, int(1)), int(step)),
    int(1),
  );
}
