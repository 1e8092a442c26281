/** What the conditions around some code say of its indices. In `if (y < 16) a[17 * y + t]` ranges alone see too little. */
import {
  factsOf,
  INT_MAX,
  INT_MIN,
  minus,
  orderOf,
  shift,
  type Linear,
  type Value,
} from '@lanewise/core/compiler';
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
