/**
 * An object made in one pass of a loop may be needed in the next, which makes its own at the same site.
 * So each cell that holds one at the end of a pass gets a stand-in object, and the fields are handed on.
 */
import type { Value } from '../../ir/nodes.js';
import { FALSE, isConstant } from '../../ir/values.js';
import { MAX_CARRIED_DEPTH } from '../limits.js';
import type { Compilation } from '../paths/compilation.js';
import type { Arrivals } from '../paths/loop-types.js';
import { narrowed, shapeOf } from '../paths/narrowing.js';
import { choose } from '../scalars/layouts.js';
import type { Cell } from '../terms/scopes.js';
import type { Site } from '../terms/sites.js';
import { keysOf, optionsOf, type Aggregate, type Option, type Single, type Term } from '../terms/terms.js';
import { aggregateAt, createObject } from './aggregates.js';
import { isList } from './lists.js';
import { spreadFields } from './members.js';

const LOST: Single = {
  kind: 'unusable',
  why: 'It was made in an earlier pass of a loop, and functions, scratch arrays and chains of objects last for only one pass. Make it before the loop.',
};

/** A stand-in, and the condition under which it takes the place of some object. */
interface Claim {
  readonly when: Value;
  readonly standIn: Aggregate;
}

/**
 * What a cell holds as the first pass starts. An object whose identity does not matter enters as a copy in the cell's
 * stand-in, so that no pass has to choose between the two.
 */
export function enter(c: Compilation, loop: Site, cell: Cell, arrivals: Arrivals, held: Term): Term {
  const site = loop.at(cell);
  let copy: Aggregate | undefined;
  const options = optionsOf(held).map(({ when, term }): Option => {
    const keys = keysOf(term);
    const isCarried = keys && arrivals.others.has(aggregateAt(site, isList(term), keys));
    if (copy || !isCarried || c.pinned.has(shapeOf(term))) return { when, term };
    c.copied.push(shapeOf(term));
    // A walk before the first copy saw it come round, where it was only left alone.
    if (!arrivals.isKnown) arrivals.others.delete(term);
    return { when, term: (copy = createObject(c, site, spreadFields(c, term), isList(term))) };
  });
  arrivals.isKnown = true;
  return { kind: 'choice', options };
}

/** What each cell holds as the next pass starts. Cells that hold one object get one stand-in, the first's. */
export function handOver(c: Compilation, loop: Site, changed: readonly [Cell, Term][]): Map<Cell, Term> {
  const terms = new Map<Cell, Term>();
  const claims = new Map<Aggregate, Claim[]>();
  const pending = changed.map(([cell, term]) => ({ cell, term, depth: 0 }));
  for (const { cell, term, depth } of pending) {
    const originals = new Map<Aggregate, { when: Value; original: Aggregate }[]>();
    const options = optionsOf(narrowed(c, term)).flatMap(({ when, term: option }): Option[] => {
      if (!('site' in option) || !option.site?.isWithin(loop)) return [{ when, term: option }];
      if (option.kind !== 'aggregate') return [{ when, term: LOST }];
      const earlier = claims.get(option) ?? [];
      const shared = earlier.map((claim) => ({ when: c.and(when, claim.when), term: claim.standIn }));
      const isTaken = earlier.reduce<Value>((taken, claim) => c.or(taken, claim.when), FALSE);
      const isFirst = c.and(when, c.not(isTaken));
      if (isConstant(isFirst, 0)) return shared;
      if (depth >= MAX_CARRIED_DEPTH) return [...shared, { when: isFirst, term: LOST }];
      const standIn = aggregateAt(loop.at(cell), option.isArray, [...option.fields.keys()]);
      claims.set(option, [...earlier, { when: isFirst, standIn }]);
      originals.set(standIn, [...(originals.get(standIn) ?? []), { when: isFirst, original: option }]);
      return [...shared, { when: isFirst, term: standIn }];
    });
    terms.set(cell, options.length === 1 ? options[0]!.term : { kind: 'choice', options });
    for (const [standIn, sources] of originals) {
      for (const [key, field] of standIn.fields) {
        const cases = sources.map(({ when, original }) => ({
          when,
          term: c.store.read(original.fields.get(key)!)!,
        }));
        pending.push({ cell: field, term: choose(c, cases, true), depth: depth + 1 });
      }
    }
  }
  return terms;
}
