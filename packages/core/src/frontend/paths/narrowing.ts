/**
 * Rules out what a value cannot be on this path: after `if (hit)`, `hit` is not null. It follows the flow of
 * booleans, so it does not matter how the test is spelt, or whether it went through a variable or a helper.
 */
import type { Value } from '../../ir/nodes.js';
import type { OpName } from '../../ir/ops.js';
import { FALSE, TRUE, valueKey } from '../../ir/values.js';
import type { Exit, Merged } from '../draft/draft.js';
import { commonAncestor, type Facts } from '../terms/store.js';
import { isNumeric, keysOf, narrow, type Single, type Term } from '../terms/terms.js';
import type { Compilation } from './compilation.js';

const MAX_FACTS = 64;
/** Cases within cases that a search tells apart. */
const MAX_SPLITS = 3;
/** A search that takes more steps than this gives up, and rules nothing out. */
const MAX_STEPS = 128;

/** What a boolean is, or which path into a merge was taken. The first path stands for the merge. */
type Claim = readonly [Value, boolean] | readonly [Exit, Exit];
type Assumptions = Map<unknown, unknown>;

const OPPOSITES: Partial<Record<OpName, OpName>> = { le: 'lt', leU: 'ltU' };

/** The newest facts, down to `end`. */
function listed(facts: Facts, end?: Facts): Claim[] {
  const claims: Claim[] = [];
  for (let fact = facts; fact && fact !== end && claims.length < MAX_FACTS; fact = fact.previous)
    claims.push([fact.value, fact.answer]);
  return claims;
}

/** The same for two comparisons of the same values, and for one of integers and its opposite. */
function normalized(c: Compilation, [subject, answer]: Claim): readonly [unknown, unknown] {
  if (subject.kind === 'constant') return [TRUE, Boolean(subject.value) === answer];
  const operation = subject.kind === 'variable' ? c.definitionOf(subject) : undefined;
  if (!operation) return [subject, answer];
  const isOfIntegers = operation.args[0]!.type === 'i32' || c.integerTests.has(subject as Value);
  if (operation.op === 'isTruthy' && isOfIntegers)
    return [`eq ${valueKey(operation.args[0]!)},0:f64`, !answer];
  const opposite = isOfIntegers ? OPPOSITES[operation.op] : undefined;
  const keys = operation.args.map(valueKey);
  const op = opposite ?? operation.op;
  const ordered = op === 'eq' ? keys.toSorted() : opposite ? keys.toReversed() : keys;
  return [`${op} ${ordered.join()}`, opposite ? !answer : answer];
}

/** The paths into a value's merge, each with what `claimsFor` says that its value there means. */
function waysInto(merged: Merged, claimsFor: (value: Value) => Claim[]): Claim[][] {
  const common = merged.map(({ exit }) => exit.facts).reduce(commonAncestor);
  return merged.map(({ exit, value }) => [
    ...(value ? claimsFor(value) : []),
    [merged[0]!.exit, exit],
    ...listed(exit.facts, common),
  ]);
}

/** Where the claim holds, so do all the claims of one of these lists. */
function waysTo(c: Compilation, [subject, answer]: Claim): Claim[][] {
  if (subject.kind !== 'variable') return [[]];
  const about = (value: Value): Claim[] => [[value, answer === true]];
  const merged = c.merges.get(subject);
  if (merged) return waysInto(merged, about);
  const { op, args = [] } = c.definitionOf(subject) ?? {};
  if (op === 'not') return [[[args[0]!, !answer]]];
  if (op === 'and' || op === 'or') return answer === (op === 'and') ? [args.flatMap(about)] : args.map(about);
  const [tag, wanted] = args[0]?.kind === 'constant' ? args.toReversed() : args;
  const tags = (op === 'eq' || op === 'ne') && wanted?.kind === 'constant' && c.merges.get(tag!);
  if (!tags) return [[]];
  return waysInto(tags, (value) =>
    value.kind === 'constant' ? about((value.value === wanted.value) === (op === 'eq') ? TRUE : FALSE) : [],
  );
}

/** Whether the claims can be shown not to hold all at once: by what they force, and then case by case. */
function contradict(c: Compilation, all: readonly Claim[]): boolean {
  let steps = -all.length;
  const refute = (claims: readonly Claim[], assumed: Assumptions, splits: number): boolean => {
    const agenda: Claim[][][] = [];
    const fits = (claim: Claim): boolean => {
      const [key, answer] = normalized(c, claim);
      return (assumed.get(key) ?? answer) === answer;
    };
    const assume = (claim: Claim): boolean => {
      if (!fits(claim)) return false;
      const [key, answer] = normalized(c, claim);
      if (!assumed.has(key)) agenda.push(waysTo(c, claim));
      assumed.set(key, answer);
      return true;
    };
    if (!claims.every(assume)) return true;
    const open: Claim[][][] = [];
    for (const ways of agenda) {
      if (++steps > MAX_STEPS) return false;
      const viable = ways.filter((way) => way.every(fits));
      if (viable.length > 1) open.push(viable);
      else if (!viable[0]?.every(assume)) return true;
    }
    return (
      splits > 0 &&
      open.some((ways) =>
        ways.every((way) => steps++ < MAX_STEPS && refute(way, new Map(assumed), splits - 1)),
      )
    );
  };
  const found = refute(all, new Map([[TRUE, true]]), MAX_SPLITS);
  c.spend((steps + all.length) >> 2);
  return found;
}

export function shapeOf(term: Single): string {
  return JSON.stringify(keysOf(term)) ?? (isNumeric(term) ? 'number' : term.kind);
}

/** Things of one shape stay or go together, so that no number's type depends on how much could be ruled out. */
export function narrowed(c: Compilation, term: Term, facts: Facts = c.store.state?.facts): Term {
  if (term.kind !== 'choice' || !facts) return term;
  const { options } = term;
  const shapes = options.map((option) => shapeOf(option.term));
  const distinct = new Set(shapes);
  if (distinct.size - Number(distinct.has('outOfBounds')) < 2) return term;
  const known = listed(facts);
  const possible = new Set<string>();
  for (const [index, shape] of shapes.entries()) {
    if (possible.has(shape)) continue;
    const chosen = options.map(({ when }, other): Claim => [when, other === index]);
    if (!contradict(c, [...known, ...chosen])) possible.add(shape);
  }
  return narrow(term, (option) => possible.has(shapeOf(option)));
}
