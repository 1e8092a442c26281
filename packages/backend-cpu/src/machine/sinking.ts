/** Moves each computation into the one arm that wants it, but never into a loop. */
import { isControl, operandsOf, resultsOf, type Statement, type Value } from '@lanewise/core/compiler';
import { isDue, type Steps } from '@lanewise/core/stepwise';
import type { MachineBlock, MachineInstruction } from './program.js';
import { isPure } from './stretch.js';

/** A block that is being written from its end. */
interface Home {
  readonly statements: Statement<MachineInstruction>[];
  readonly parent: Home | undefined;
  readonly depth: number;
  /** Counts the blocks as they are begun. */
  readonly number: number;
  readonly isLoop: boolean;
}

function around(a: Home, b: Home): Home {
  while (a !== b) [a, b] = a.depth > b.depth ? [a.parent!, b] : [a, b.parent!];
  return a;
}

/** The deepest block on the way from `outer` to `inner` that enters no loop. */
function outsideLoops(outer: Home, inner: Home): Home {
  let home = inner;
  for (let block = inner; block !== outer; block = block.parent!) if (block.isLoop) home = block.parent!;
  return home;
}

export function* sinkIntoArms(body: MachineBlock): Steps<MachineBlock> {
  const homes: Home[] = [];
  const wantedIn = new Map<Value, Home>();
  const want = (values: readonly Value[], home: Home): void => {
    for (const value of values)
      if (value.kind === 'variable') wantedIn.set(value, around(wantedIn.get(value) ?? home, home));
  };
  function* visit({ statements, yields }: MachineBlock, parent?: Home, isLoop = false): Steps<MachineBlock> {
    const own: Home = {
      statements: [],
      parent,
      depth: (parent?.depth ?? 0) + 1,
      number: homes.length,
      isLoop,
    };
    homes.push(own);
    want(yields, own);
    for (let statement of statements.toReversed()) {
      if (isDue()) yield;
      // Nothing later would notice: it would read whatever a register held.
      if (resultsOf(statement).some((result) => (wantedIn.get(result) ?? own).number < own.number))
        throw new Error('A value is read outside the block that gives it.');
      let home = own;
      if (statement.kind === 'loop')
        statement = { ...statement, body: yield* visit(statement.body, own, true) };
      else if (statement.kind === 'if') {
        const whenFalse = yield* visit(statement.whenFalse, own);
        statement = { ...statement, whenFalse, whenTrue: yield* visit(statement.whenTrue, own) };
      } else if (!isControl(statement) && isPure(statement))
        home = outsideLoops(own, wantedIn.get(statement.result!) ?? own);
      home.statements.push(statement);
      want(operandsOf(statement), home);
    }
    return { statements: own.statements, yields };
  }
  const sunk = yield* visit(body);
  for (const { statements } of homes) statements.reverse();
  return sunk;
}
