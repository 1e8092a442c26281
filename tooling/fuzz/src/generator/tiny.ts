/** Bodies of a statement or two, for runs of very many kernels. */
import { code, line, textOf, wordsOf, type Code } from '../code.js';
import { write } from './memory.js';
import { innerScope, type Scope } from './scope.js';
import { observations, statements } from './statements.js';

/** Less text than this seldom computes anything. */
const LEAST_CHARACTERS = 55;
const MOST_CHARACTERS = 130;

export function tinyWork(scope: Scope): Code {
  const { random, variables } = scope;
  const hasStatements = random.chance(0.2);
  // The limit grows, as some layouts allow no store so short.
  for (let most = MOST_CHARACTERS * (hasStatements ? 2 : 1); ; most += 4) {
    const inner = innerScope(scope, { jumps: [], depth: 1 });
    const work = code`${hasStatements ? statements(inner, 1, 1) : []}${line(write(inner))}`;
    const { length } = textOf(work);
    if (length < LEAST_CHARACTERS || length > most) continue;
    const declared = inner.variables.slice(variables.length);
    return declared.length > 0 || wordsOf(work).has('hash') ? code`${work}${observations(declared)}` : work;
  }
}
