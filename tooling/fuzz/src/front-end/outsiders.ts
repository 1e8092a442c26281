/** What the documents say that a kernel cannot do, set inside code that is otherwise valid. */
import type { Random } from '../random.js';
import { forms } from './any-javascript.js';

const EXPRESSIONS = forms(`
  new Array(3) ¦ 1n + a ¦ 1n >>> 0n ¦ /p/ ¦ class {} ¦ 'p' in point ¦ point instanceof next ¦ delete point.p ¦ outside ¦ outside(a) ¦ (outside = 1)
  ¦ Math.random() ¦ Math.nothing(a) ¦ String(a) ¦ Date.now() ¦ globalThis.x ¦ console.error(a) ¦ eval('a') ¦ import('p')
  ¦ list.map(next) ¦ list.push(1) ¦ data.fill(0) ¦ data.subarray(1) ¦ key.length ¦ a.toFixed(1) ¦ next.call(null, a) ¦ next.bind(null)
  ¦ (async () => a)() ¦ (function* () {})() ¦ ({ get p() { return 1; } }).p ¦ ({ set p(v) {} }) ¦ next\`p\` ¦ \`\${a}\` ¦ key * a ¦ point + 1
  ¦ data[a] ¦ (data[0] = 1) ¦ (TABLE[0] = 1) ¦ (SETTINGS.p = 1) ¦ (globalId.x = 1) ¦ (point.r = 1) ¦ (list[2] = 1) ¦ (list.length = 0)
  ¦ (function again(v) { return v > 0 ? again(v - 1) : 0; })(a) ¦ maybe.p ¦ undefined + a ¦ a() ¦ [...data]
  ¦ list.map?.(next) ¦ data.byteLength ?? 0 ¦ typeof Math.random ¦ !point.toString ¦ ({ __proto__: point })
  ¦ (function () { return arguments[0]; })(a) ¦ (function () { return new.target; })()`);

const STATEMENTS = forms(`
  throw a; ¦ try { r = a; } catch {} ¦ try {} finally {} ¦ for (const k in point) r = a; ¦ { class Shape {} } ¦ with (point) r = p; ¦ if (flag) function bare() {}
  ¦ { const fixed = 1; fixed = 2; } ¦ { r = early; let early = 1; } ¦ for (const k of a) r = k; ¦ { const [first] = a; }`);

/** Each runs its hole on some path. */
const AROUND_EXPRESSIONS = forms(`
  (a + §) ¦ (a > 1 ? § : b) ¦ (b > a && §) ¦ (maybe?.q ?? §) ¦ [a, §][1] ¦ ({ p: § }).p ¦ next(§) ¦ Math.max(a, §) ¦ (§, a)
  ¦ (() => §)() ¦ ((v = §) => v)() ¦ ({ get() { return §; } }).get() ¦ ((f) => f())(() => §) ¦ data[§ | 0]`);
const USES_OF_EXPRESSIONS = forms(`
  r = §; ¦ out[0] = §; ¦ if (§) r = a; ¦ while (§) break; ¦ switch (§) { case 1: r = a; } ¦ for (let k = §; k < 2; k++) r = k;
  ¦ { const { p = § } = { p: undefined }; r = p; }`);
const AROUND_STATEMENTS = forms(`
  if (a < b) { § } ¦ if (a * b > 2) r = a; else { § } ¦ for (let k = 0; k < whole; k++) { § } ¦ for (const k of list) { § }
  ¦ do { if (a > 3) break; § } while (b < 0); ¦ switch (whole) { case 1: § } ¦ (() => { § })(); ¦ { run(); function run() { § } }
  ¦ for (let k = 0, sum = 0; k < whole; k++) { sum += a; if (sum > 1) { § } }`);

/** `before + outsider + after` is a statement. */
export function plantOutsider(random: Random): { before: string; outsider: string; after: string } {
  const isStatement = random.chance(0.15);
  const outsider = isStatement ? random.pick(STATEMENTS) : `(${random.pick(EXPRESSIONS)})`;
  const some = (table: readonly string[]): string[] => random.shuffled(table).slice(0, random.between(0, 3));
  const layers = [
    ...some(AROUND_STATEMENTS),
    ...(isStatement ? [] : [random.pick(USES_OF_EXPRESSIONS), ...some(AROUND_EXPRESSIONS)]),
  ];
  const [before, after] = layers.reduce((outer, inner) => outer.replace('§', inner), '§').split('§') as [
    string,
    string,
  ];
  return { before, outsider, after };
}
