/** What the selector must know of a whole program before it writes any of it. */
import { isControl, operandsOf, type Value } from '@lanewise/core/compiler';
import { isDue, type Steps } from '@lanewise/core/stepwise';
import type { MachineBlock, MachineInstruction, MachineProgram } from '../machine/program.js';
import { isPure } from '../machine/stretch.js';
import type { Label } from './assembler.js';

export interface Facts {
  /** How often each variable is read, by its id. */
  readonly uses: readonly number[];
  /** Whether any register has lanes of 8 or 16 bits. Otherwise each word of a mask is all ones or all zeros. */
  readonly hasNarrowLanes: boolean;
  readonly brief: ReadonlySet<Value>;
  /** Pure values that only cold arms read, in the loop where they are made. */
  readonly seldomWanted: ReadonlySet<Value>;
  /** The indices at which a single cell is loaded, and later stored. */
  readonly updated: ReadonlySet<Value>;
  /** The data of each constant that has been asked for. */
  readonly constants: Map<string, Label>;
}

/** How many cold arms and loops a place is in. */
interface Depth {
  readonly cold: number;
  /** Those around the innermost cold arm, and all. */
  readonly loopsAtCold: number;
  readonly loops: number;
}

export function* survey(
  body: MachineBlock,
  { routines, variableCount, brief }: MachineProgram,
): Steps<Facts> {
  const uses = Array<number>(variableCount).fill(0);
  // Over each variable's uses: the fewest cold arms, and the most loops around such an arm.
  const [leastCold, mostLoops] = [Array<number>(variableCount).fill(Infinity), [...uses]];
  const [likely, seldomWanted, stored, updated] = [
    new Set<Value>(),
    new Set<Value>(),
    new Set<Value>(),
    new Set<Value>(),
  ];
  let hasNarrowLanes = false;

  function read(values: readonly Value[], cold: number, loops: number): void {
    for (const value of values) {
      if (value.kind === 'constant') continue;
      uses[value.id]!++;
      leastCold[value.id] = Math.min(leastCold[value.id]!, cold);
      mostLoops[value.id] = Math.max(mostLoops[value.id]!, loops);
    }
  }

  function note(instruction: MachineInstruction, { cold, loopsAtCold, loops }: Depth): void {
    const { kind, result, args } = instruction;
    hasNarrowLanes ||= kind === 'packed';
    const index =
      (kind === 'load' || kind === 'store') && instruction.how === 'one' && instruction.places[0]!.index;
    if (index && kind === 'store') stored.add(index);
    else if (index && stored.has(index)) updated.add(index);
    const isSeldom = isPure(instruction) && leastCold[result!.id]! > cold && mostLoops[result!.id]! <= loops;
    if (isSeldom) seldomWanted.add(result!);
    read(args, cold + Number(isSeldom), isSeldom ? loops : loopsAtCold);
  }

  function* visit({ statements, yields }: MachineBlock, depth: Depth): Steps {
    const { cold, loopsAtCold, loops } = depth;
    for (const statement of statements) if (statement.kind === 'likely') likely.add(statement.result);
    read(yields, cold, loopsAtCold);
    for (const statement of statements.toReversed()) {
      if (isDue()) yield;
      if (!isControl(statement)) {
        note(statement, depth);
        continue;
      }
      read(operandsOf(statement), cold, loopsAtCold);
      if (statement.kind === 'loop') yield* visit(statement.body, { cold, loopsAtCold, loops: loops + 1 });
      if (statement.kind !== 'if') continue;
      yield* visit(
        statement.whenFalse,
        likely.has(statement.condition) ? { cold: cold + 1, loopsAtCold: loops, loops } : depth,
      );
      yield* visit(statement.whenTrue, depth);
    }
  }

  for (const block of [body, ...routines.map((routine) => routine.body)])
    yield* visit(block, { cold: 0, loopsAtCold: 0, loops: 0 });
  return { uses, hasNarrowLanes, brief, seldomWanted, updated, constants: new Map() };
}
