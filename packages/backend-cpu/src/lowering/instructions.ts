import {
  constant,
  ELEMENTS,
  FALSE,
  TRUE,
  type Load,
  type Store,
  int,
  INT_MAX,
  range,
  type Builtin,
  type Instruction,
  type Value,
} from '@lanewise/core/compiler';
import { apply, applyInt } from './arithmetic.js';
import { lowerAtomic } from './atomics.js';
import { combineLanes, type Combiner } from './combined-lanes.js';
import { lowerFamily } from './family-loads.js';
import type { Frame, KernelContext } from './frame.js';
import { lengthOf, lowerLoad, lowerStore } from './memory.js';
import { layoutOf, type Shape } from './shapes.js';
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
      return loadWithFamily(frame, instruction) ?? lowerLoad(frame, instruction.array, args[0]!);
    case 'store':
      return lowerStore(frame, instruction.array, args[0]!, args[1]!, ownsElements(frame, instruction));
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
    // The kernel's own have all become shuffles by now. The others are a sweep's.
    case 'subgroup':
      return instruction.op === 'shuffle'
        ? lowerShuffle(frame, args[0]!, args[1]!)
        : combineLanes(frame, instruction.op as Combiner, args[0]!);
    // Barriers have become the ends of regions, and an engine has turned logs into stores.
    case 'barrier':
    case 'log':
      return;
  }
}

function loadWithFamily(frame: Frame, load: Load): Value | undefined {
  const family = frame.context.families.get(load);
  const values = family && lowerFamily(frame, family);
  family?.members.forEach((member, at) => frame.loadedEarly.set(member.load, values?.[at]));
  return frame.loadedEarly.get(load);
}

/** Two numbers up to this have a product that does not wrap. */
const MAX_SIDE = 46_340;

/** Only the fast version has a thread in every lane. */
function ownsElements(frame: Frame, store: Store): Value {
  const { emitter, context, speculation, mask } = frame;
  const ownership = speculation?.interior && mask.kind !== 'constant' && context.ownedStores.get(store);
  if (!ownership || !ownership.rows) return ownership ? TRUE : FALSE;
  // A lane that fails the row's test is idle, and its element is a thread's of the next row.
  if (ownership.rowTest && layoutOf(frame.shapeOf(ownership.rowTest)) === 0) return TRUE;
  const { inner, outer } = ownership.rows;
  const pitch = frame.valueOf(frame.shapeOf(ownership.rows.pitch));
  const isSmall = emitter.op('le', emitter.op('max', pitch, threadCount(context, outer)), int(MAX_SIDE));
  return emitter.op('and', isSmall, emitter.op('le', threadCount(context, inner), pitch));
}

function lowerBuiltin(frame: Frame, { name, axis }: Builtin): Shape {
  const { globalId, group, isAdrift } = frame.position;
  const size = frame.context.workgroup[axis];
  // Only kernels whose indices do not use these ids drift, and it would not pay to stop at each group's end.
  const divided = (op: 'divU' | 'remU'): Shape =>
    applyInt(frame, op, isAdrift ? frame.valueOf(globalId[axis]!) : globalId[axis]!, int(size));
  switch (name) {
    case 'globalId':
      return globalId[axis]!;
    case 'localId':
      return group?.localId[axis] ?? (size === 1 ? int(0) : divided('remU'));
    case 'groupId':
      return group?.groupId[axis] ?? (size === 1 ? globalId[axis]! : divided('divU'));
    case 'groupCount':
      return countOfSteps(frame, threadCount(frame.context, axis), size);
  }
}

/** A launch of no threads never gets here. */
export function threadCount({ emitter, workgroup, launched }: KernelContext, axis: number): Value {
  const threads = emitter.input('threads', axis, 'i32', range(1, INT_MAX));
  if (workgroup[axis] === launched[axis]) return threads;
  return emitter.op('mul', emitter.op('divU', threads, int(launched[axis]!)), int(workgroup[axis]!));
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
