import { code, type Code } from '../code.js';
import { anyValue, expression } from './expressions.js';
import { uniformly, type Scope } from './scope.js';

const prefixed = (names: string): string[] => names.split(' ').map((name) => `subgroup${name}`);

const ARITHMETIC = prefixed('Add Mul Min Max InclusiveAdd ExclusiveAdd BroadcastFirst');
const BITWISE = prefixed('And Or Xor');
const VOTES = prefixed('All Any');
const SHUFFLES = prefixed('Broadcast Shuffle ShuffleXor ShuffleUp ShuffleDown');

export const SUBGROUP_BUILTINS: readonly string[] = [
  ...ARITHMETIC,
  ...BITWISE,
  ...VOTES,
  ...SHUFFLES,
  ...prefixed('Size Lane Elect Ballot'),
];

/** It may stand only where the whole group is together. */
export function subgroupDeclaration(scope: Scope): Code {
  const { random, style } = scope;
  const kind = random.pick(['i32', 'u32', 'bool', ...style.floats]);
  const value = anyValue(scope, kind);
  const shuffle = (): Code => {
    const name = random.pick(SHUFFLES);
    const lane = expression(name === 'subgroupShuffle' ? scope : uniformly(scope), 'i32', 1);
    const which = random.chance(0.5) ? random.between(0, 33) : code`${lane} & ${random.pick([7, 31, 63])}`;
    return code`${name}(${value}, ${which})`;
  };
  const call = random.choose(
    [kind !== 'bool' && 2, () => code`${random.pick(ARITHMETIC)}(${value})`],
    [(kind === 'i32' || kind === 'u32') && 1, () => code`${random.pick(BITWISE)}(${value})`],
    [kind === 'bool' && 2, () => code`${random.pick(VOTES)}(${value})`],
    [kind === 'bool' && 0.5, () => code`subgroupElect()`],
    [kind === 'i32' && 1, () => code`${random.pick(['subgroupLane', 'subgroupSize - subgroupLane'])}`],
    [kind === 'u32' && 1, () => code`subgroupBallot(${anyValue(scope, 'bool')})`],
    [3, shuffle],
  );
  const name = scope.freshName('v');
  scope.variables.push({ name, kind });
  return code`const ${name} = ${call};`;
}
