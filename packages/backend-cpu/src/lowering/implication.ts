import { minus, scale, type Linear } from '@lanewise/core/compiler';
import type { Emitter } from './emitter.js';

/** Whether the form is at least 0 by ranges, once some multiple of one of the known forms has been taken from it. */
export function follows(emitter: Emitter, known: readonly Linear[], form: Linear): boolean {
  const holds = (rest: Linear): boolean => emitter.rangeOfForm(rest).low >= 0;
  return (
    holds(form) ||
    known.some((fact) =>
      fact.terms.some(([variable, coefficient]) => {
        const times = (form.terms.find(([own]) => own === variable)?.[1] ?? 0) / coefficient;
        return times > 0 && Number.isInteger(times) && holds(minus(form, scale(fact, times)));
      }),
    )
  );
}
