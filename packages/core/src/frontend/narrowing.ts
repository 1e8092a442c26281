/**
 * Rules out what a value cannot be on this path: after `if (hit)`, `hit` is not null. It follows the flow of
 * booleans, so it does not matter how the test is spelt, or whether it went through a variable or a helper.
 */
import type { Value } from '../ir/nodes.js';
import type { OpName } from '../ir/ops.js';
import { valueKey } from '../ir/values.js';
import type { Compilation } from './compilation.js';
import type { Exit } from './draft.js';
import { commonAncestor, type Facts } from './store.js';
import { isNumeric, narrow, type Option, type Single, type Term } from './terms.js';

const MAX_OPTIONS = 32;
const MAX_FACTS = 64;
/** A search that takes more steps than this gives up, and rules nothing out. */
const MAX_SEARCH_STEPS = 400;

/** What a merged boolean is on each path into its merge. One that is missing may be either. */
export type Merged = readonly { readonly exit: Exit; readonly value: Value | undefined }[];

type Goal = readonly [Value, boolean];

/** One way for a boolean to have an answer. */
interface Way {
  readonly goals: readonly Goal[];
  /** The first path into a merge, which stands for the merge, and the path that was taken. */
  readonly taken?: readonly [Exit, Exit];
}

const OPPOSITES: Partial<Record<OpName, OpName>> = { le: 'lt', leU: 'ltU', ne: 'eq' };

/** The newest facts, down to `end`. */
function listed(facts: Facts, end?: Facts): Goal[] {
  const goals: Goal[] = [];
  for (let fact = facts; fact && fact !== end && goals.length < MAX_FACTS; fact = fact.previous)
    goals.push([fact.value, fact.answer]);
  return goals;
}

/** The same for two comparisons of the same values, and for one of integers and its opposite. */
function claimOf(c: Compilation, [value, answer]: Goal): readonly [unknown, boolean] {
  const operation = c.definitionOf(value);
  if (!operation) return [value, answer];
  const opposite = operation.args[0]!.type === 'i32' ? OPPOSITES[operation.op] : undefined;
  const keys = operation.args.map(valueKey);
  const op = opposite ?? operation.op;
  const ordered = op === 'eq' ? keys.toSorted() : opposite ? keys.toReversed() : keys;
  return [`${op} ${ordered.join()}`, opposite ? !answer : answer];
}

function waysTo(c: Compilation, [value, answer]: Goal): Way[] {
  const merged = c.mergedBooleans.get(value);
  if (merged) {
    const common = merged.map(({ exit }) => exit.facts).reduce(commonAncestor);
    return merged.map(({ exit, value: given }) => ({
      goals: [...(given ? [[given, answer] as const] : []), ...listed(exit.facts, common)],
      taken: [merged[0]!.exit, exit],
    }));
  }
  const { op, args = [] } = c.definitionOf(value) ?? {};
  if (op === 'not') return [{ goals: [[args[0]!, !answer]] }];
  if (op !== 'and' && op !== 'or') return [{ goals: [] }];
  const goals = args.map((arg): Goal => [arg, answer]);
  return answer === (op === 'and') ? [{ goals }] : goals.map((goal) => ({ goals: [goal] }));
}

/** False only if the goals cannot all hold at once. */
function mayHold(c: Compilation, all: readonly Goal[]): boolean {
  const assumed = new Map<unknown, unknown>();
  let steps = 0;
  const assuming = (
    [key, answer]: readonly [unknown, unknown],
    then: (isNew: boolean) => boolean,
  ): boolean => {
    if (assumed.has(key)) return assumed.get(key) === answer && then(false);
    assumed.set(key, answer);
    const holds = then(true);
    assumed.delete(key);
    return holds;
  };
  const search = ([goal, ...rest]: readonly Goal[]): boolean => {
    if (!goal || ++steps > MAX_SEARCH_STEPS) return true;
    if (goal[0].kind === 'constant') return Boolean(goal[0].value) === goal[1] && search(rest);
    const follow = ({ goals, taken }: Way): boolean =>
      taken ? assuming(taken, () => search([...goals, ...rest])) : search([...goals, ...rest]);
    return assuming(claimOf(c, goal), (isNew) => (isNew ? waysTo(c, goal).some(follow) : search(rest)));
  };
  const holds = search(all);
  c.spend(steps >> 3);
  return holds;
}

function shapeOf(term: Single): string {
  if (term.kind === 'aggregate') return JSON.stringify([...term.fields.keys()]);
  if (term.kind === 'namespace') return JSON.stringify(term.keys);
  return isNumeric(term) ? 'number' : term.kind;
}

/** Numbers stay or go together, so that no type depends on how much could be ruled out. */
export function narrowed(c: Compilation, term: Term): Term {
  if (term.kind !== 'choice' || term.options.length > MAX_OPTIONS) return term;
  const { options } = term;
  const shapes = options.map((option) => shapeOf(option.term));
  if (new Set(shapes.filter((shape) => shape !== 'outOfBounds')).size < 2) return term;
  const facts = listed(c.store.state?.facts);
  const isPossible = (option: Option): boolean => {
    const chosen = options.map((other): Goal => [other.when, other === option]);
    return mayHold(c, [[option.when, true]]) && facts.every((fact) => mayHold(c, [fact, ...chosen]));
  };
  const possible = new Set(shapes.filter((_, index) => isPossible(options[index]!)));
  return narrow(term, (option) => possible.has(shapeOf(option)));
}
