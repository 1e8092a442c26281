import {
  type Axis,
  type Builtin,
  type Emit,
  type Instruction,
  type Statement,
  type Value,
} from '@lanewise/core/compiler';
import { activeRange, type Stretch } from './active-range.js';
import type { Frame } from './frame.js';
import { lowerInstruction } from './instructions.js';

/**
 * The part of `whole` along `axes[0]` in which the statements may do anything. `origin` is a frame of one lane at
 * position 0 on that axis. The rest of `axes` are walked further in, so their ids are not known yet.
 */
export function trim(
  origin: Frame,
  axes: readonly Axis[],
  statements: readonly Statement[],
  whole: Stretch,
): Stretch {
  const { emitter, context, position } = origin;
  const { definitions, memory } = context;
  const known = (value: Value): Value | undefined => {
    const shape = origin.findShape(value);
    return shape && origin.valueOf(shape);
  };

  function isSteady(instruction: Instruction): boolean {
    // A load that only some threads make is safe in front of them all only if it is checked.
    if (instruction.kind === 'load')
      return !memory.isWritten(instruction.array) && (context.checked || statements.includes(instruction));
    if (instruction.kind !== 'builtin' || !axes.includes(instruction.axis)) return true;
    return (
      instruction.name === 'groupCount' || (instruction.name === 'groupId' && position.group !== undefined)
    );
  }

  const compute = (instruction: Instruction): Value | undefined => {
    if (!isSteady(instruction)) return undefined;
    lowerInstruction(origin, instruction);
    return known(instruction.result!);
  };
  const offsetOf = ({ name, axis }: Builtin): Value | undefined => {
    const ids = name === 'globalId' ? position.globalId : name === 'localId' && position.group?.localId;
    return ids && axis === axes[0] ? origin.valueOf(ids[axis]!) : undefined;
  };
  const op: Emit = (name, ...args) => emitter.op(name, ...args);
  return activeRange({ definitions, op, known, compute, offsetOf }, statements, whole);
}
