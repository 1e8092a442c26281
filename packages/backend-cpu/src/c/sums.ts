/** Linear forms, in 64 bits so that they cannot wrap. */
import type { Linear, Value } from '@lanewise/core/compiler';
import type { Holds, Products } from '../lowering/program.js';
import type { Prelude } from './prelude.js';

function wideText(value: Value): string {
  return value.kind === 'constant' ? `${value.value}LL` : `(i64)v${value.id}`;
}

/** A product is written out in 64 bits, since only then can the C compiler turn it into a pointer that steps. */
export function sumText({ terms, offset }: Linear, products?: Products): string {
  const parts = terms.map(([variable, factor]) => {
    const text = (products?.get(variable) ?? [variable]).map(wideText).join(' * ');
    return factor === 1 ? text : `${factor} * ${text}`;
  });
  return [...parts, ...(offset !== 0 || parts.length === 0 ? [`${offset}LL`] : [])]
    .join(' + ')
    .replaceAll('+ -', '- ');
}

/** Of the forms that depend alike on the pivot, only the least matters, and it is found outside the pivot's loop. */
export function holdsText(prelude: Prelude, { forms, pivot }: Holds): string {
  const least = (a: string, b: string): string =>
    `${prelude.define('least', () => ({ returns: 'i64', params: 'i64 a, i64 b', body: 'return a < b ? a : b;' }))}(${a}, ${b})`;
  // Clang refuses more than 256 brackets inside one another.
  const leastOf = (all: readonly string[]): string =>
    all.length === 1
      ? all[0]!
      : least(leastOf(all.slice(0, all.length >> 1)), leastOf(all.slice(all.length >> 1)));
  const groups = new Map<number, string[]>();
  for (const { terms, offset } of forms) {
    const factor = terms.find(([variable]) => variable === pivot)?.[1] ?? 0;
    const rest = sumText({ terms: terms.filter(([variable]) => variable !== pivot), offset });
    if (!groups.has(factor)) groups.set(factor, []);
    groups.get(factor)!.push(rest);
  }
  const tests = [...groups].map(
    ([factor, rests]) => `${leastOf(rests)} >= ${factor === 0 ? 0 : `${-factor} * (i64)v${pivot!.id}`}`,
  );
  return tests.length === 1 ? tests[0]! : tests.map((test) => `(${test})`).join(' & ');
}
