import { expect, test } from 'vitest';
import { seeded } from '../../../test/random-ir.js';
import type { Statement, Value, Variable } from '../../ir/nodes.js';
import { int } from '../../ir/values.js';
import { finish } from '../../steps.js';
import { Definitions } from './definitions.js';

/** Each variable is a sum of those that `sourcesOf` numbers. They may form rings, as a loop's parameters do. */
function graph(size: number, sourcesOf: (id: number) => number[]) {
  const variables = Array.from({ length: size }, (_, id): Variable => ({
    kind: 'variable',
    id,
    type: 'i32',
  }));
  const statements = variables.map((result) => {
    const args = sourcesOf(result.id).map((id) => variables[id] ?? int(0));
    return { kind: 'op', op: 'add', args, result } as unknown as Statement;
  });
  return { variables, definitions: finish(Definitions.find(statements)) };
}

test('a search that remembers agrees with a walk of the whole ancestry, in any order', () => {
  const random = seeded(7);
  const answers = new Set<boolean>();
  for (let round = 0; round < 200; round++) {
    const pick = () => Math.floor(random() * 40);
    const { variables, definitions } = graph(30, () => [pick(), pick()]);
    const some = (share: number) => new Set<Value>(variables.filter(() => random() < share));
    const [wanted, followed] = [some(0.08), some(0.7)];
    const follows = (value: Value) => followed.has(value);
    const search = definitions.searchFor((value) => wanted.has(value), follows);
    for (const root of variables.map(() => variables[pick() % 30]!)) {
      const expected = [...definitions.ancestry([root], follows)].some((value) => wanted.has(value));
      expect(search(root)).toBe(expected);
      answers.add(expected);
    }
  }
  expect(answers.size).toBe(2);
});

test.for([0, -1])('a chain is walked once, from either end, with variable %i wanted', (wanted) => {
  const { variables, definitions } = graph(1000, (id) => [id - 1]);
  for (const roots of [variables, variables.toReversed()]) {
    let looks = 0;
    const isWanted = (value: Value) => (looks++, value === variables[wanted]);
    const search = definitions.searchFor(isWanted, () => true);
    expect(new Set(roots.map(search))).toEqual(new Set([wanted === 0]));
    expect(looks).toBeLessThanOrEqual(1001);
  }
});
