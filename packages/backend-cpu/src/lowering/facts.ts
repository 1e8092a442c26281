/** What the conditions around some code say of its indices. In `if (y < 16) a[17 * y + t]` ranges alone see too little. */
import {
  factsOf,
  INT_MAX,
  INT_MIN,
  minus,
  orderOf,
  scale,
  shift,
  type Linear,
  type Value,
} from '@lanewise/core/compiler';
import type { Emitter } from './emitter.js';
import type { Frame } from './frame.js';
import { asAffine } from './shapes.js';

/** Forms that are at least 0 where the condition has this answer. They come from its comparisons of scalars. */
export function formsWhere(frame: Frame, condition: Value, answer: boolean): Linear[] {
  const exact = (value: Value): Linear | undefined => {
    const shape = frame.findShape(value);
    const form = shape && asAffine(shape);
    const { low, high } = form?.stride === 0 ? frame.emitter.rangeOfForm(form.base) : { low: NaN, high: NaN };
    return low >= INT_MIN && high <= INT_MAX ? form!.base : undefined;
  };
  return factsOf(frame.context.definitions.of, condition, answer).flatMap((fact) => {
    const order = orderOf(fact);
    const [lesser, greater] = order && !order.isUnsigned ? [exact(order.lesser), exact(order.greater)] : [];
    return lesser && greater ? [shift(minus(greater, lesser), -order!.gap)] : [];
  });
}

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
