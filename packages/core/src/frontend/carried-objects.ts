/**
 * An object made in one pass of a loop may be needed in the next, which makes its own at the same site.
 * So each cell that holds one at the end of a pass gets a stand-in object, and the fields are handed on.
 */
import { aggregateAt } from './aggregates.js';
import type { Compilation } from './compilation.js';
import { choose } from './layouts.js';
import { MAX_CARRIED_DEPTH } from './limits.js';
import type { Site } from './sites.js';
import { optionsOf, type Aggregate, type Cell, type Option, type Single, type Term } from './terms.js';

const LOST: Single = {
  kind: 'unusable',
  why: 'It was made in an earlier pass of a loop, and functions, scratch arrays and chains of objects last for only one pass. Make it before the loop.',
};

export interface Handover {
  /** What each cell holds as the next pass starts. */
  readonly terms: Map<Cell, Term>;
  /** The stand-ins that share an original with another. */
  readonly copies: Set<Aggregate>;
}

export function handOver(c: Compilation, loop: Site, changed: ReadonlyMap<Cell, Term>): Handover {
  const handover: Handover = { terms: new Map(), copies: new Set() };
  const standIns = new Map<Aggregate, Aggregate>();
  const pending = [...changed].map(([cell, term]) => ({ cell, term, depth: 0 }));
  for (const { cell, term, depth } of pending) {
    const originals = new Map<Aggregate, { when: Option['when']; original: Aggregate }[]>();
    const options = optionsOf(term).map(({ when, term: option }): Option => {
      if (!('site' in option) || !option.site?.isWithin(loop)) return { when, term: option };
      if (option.kind !== 'aggregate' || depth >= MAX_CARRIED_DEPTH) return { when, term: LOST };
      const standIn = aggregateAt(loop.at(cell), option.isArray, [...option.fields.keys()]);
      const rival = standIns.get(option) ?? standIn;
      if (rival !== standIn || option.isCopy) handover.copies.add(rival).add(standIn);
      standIns.set(option, standIn);
      originals.set(standIn, [...(originals.get(standIn) ?? []), { when, original: option }]);
      return { when, term: standIn };
    });
    handover.terms.set(cell, options.length === 1 ? options[0]!.term : { kind: 'choice', options });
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
  return handover;
}
