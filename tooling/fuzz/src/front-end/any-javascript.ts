/** Short programs from JavaScript's whole grammar, with no regard for types. Every loop ends. */
import type { Random } from '../random.js';

/** Makes a table of templates from text. `E`, `S`, `P` and `T` stand for an expression, a statement, a pattern and a target. */
export const forms = (text: string): string[] => text.trim().split(/\s+¦\s+/);

const NAMES = forms('a ¦ a ¦ b ¦ whole ¦ flag ¦ point ¦ list ¦ next ¦ key ¦ maybe ¦ either ¦ r ¦ x ¦ y');
const ATOMS = forms(String.raw`
  0 ¦ 1 ¦ 2 ¦ 0.5 ¦ -0 ¦ -1 ¦ 0x10 ¦ 1_0 ¦ 010 ¦ 1e400 ¦ NaN ¦ true ¦ false ¦ null ¦ undefined ¦ 'p' ¦ '' ¦ '1' ¦ 'length'
  ¦ data ¦ TABLE ¦ SETTINGS ¦ globalId ¦ Math ¦ f64 ¦ [] ¦ ({}) ¦ point.p ¦ list[0] ¦ list[whole] ¦ data[1] ¦ TABLE[whole]
  ¦ this ¦ arguments ¦ 1n ¦ 0n ¦ /p/g ¦ outside ¦ Number ¦ console ¦ \u0061 ¦ '\x70' ¦ Math.max ¦ Math.abs`);
const KEYS = forms(`
  p ¦ p ¦ p ¦ q ¦ x ¦ length ¦ length ¦ name ¦ PI ¦ __proto__ ¦ constructor ¦ toString ¦ valueOf ¦ hasOwnProperty
  ¦ map ¦ push ¦ call ¦ prototype ¦ byteLength`);
const BINARY = forms(
  '+ ¦ - ¦ * ¦ / ¦ < ¦ >= ¦ == ¦ != ¦ === ¦ !== ¦ & ¦ | ¦ >> ¦ && ¦ || ¦ ?? ¦ , ¦ in ¦ instanceof',
);
const ASSIGNMENTS = forms('= ¦ = ¦ += ¦ -= ¦ |= ¦ &&= ¦ ||= ¦ ??=');

const EXPRESSIONS = forms(`
  (E B E) ¦ (E B E) ¦ (E B E) ¦ (E B E) ¦ (E ? E : E) ¦ (flag ? E : E) ¦ (!E) ¦ (- E) ¦ (+ E) ¦ (~E) ¦ (typeof E) ¦ (void E)
  ¦ (delete T) ¦ (T A E) ¦ (T A E) ¦ (T++) ¦ (--T) ¦ (P = E) ¦ (E).K ¦ (E).K ¦ (E)[E] ¦ (E)[E] ¦ (E)?.K ¦ (E)?.[E] ¦ (E)?.K.K
  ¦ (E)?.(E) ¦ (E)(E) ¦ (E)() ¦ (E).K(E) ¦ next(E) ¦ next(...E) ¦ Math.max(E, E) ¦ Math.min(...E) ¦ Math.abs(E) ¦ Math.floor()
  ¦ [E, E] ¦ [E, , ...E] ¦ ({ K: E }) ¦ ({ K: E, K: E }) ¦ ({ [E]: E }) ¦ ({ ...E, K: E }) ¦ ({ N }) ¦ ({ 1: E, 0: E })
  ¦ ({ K() { return E; } }) ¦ ({ p: E, q() { return this.K; } }).q() ¦ ({ get K() { return E; } }) ¦ ({ q() { return super.K; } }).q()
  ¦ ((P) => E) ¦ ((P) => E)(E) ¦ ((x, y = E) => E)(E) ¦ ((x = E, ...y) => E)(E, E) ¦ (() => { S S })() ¦ (function x(P) { S return E; })(E)
  ¦ ((x, y = () => x) => { var x = E; return y(); })(E) ¦ (function (x, x) { return x; })(E, E)
  ¦ (async () => E) ¦ (async () => await E)() ¦ (function* () { yield E; })() ¦ (function () { return new.target; })()
  ¦ (new (E)(E)) ¦ (class { #p = E; static q = E; }) ¦ \`p\${E}\` ¦ \`\${E}\` ¦ (E)\`p\` ¦ import(E)`);

const STATEMENTS = forms(`
  r = E; ¦ r = E; ¦ r = E; ¦ r = E; ¦ r = E; ¦ E; ¦ T A E; ¦ { let P = E; r = N; } ¦ { const P = E; S } ¦ var P = E; ¦ { S let x = E; }
  ¦ { let x; S } ¦ { S S } ¦ if (E) S ¦ if (flag) S else S ¦ return E; ¦ return; ¦ ; ¦ debugger; ¦ { S function x(P) { S } }
  ¦ { function y() { return E; } } ¦ if (flag) function y() {} ¦ for (let k = 0; k < 2; k++) S ¦ for (let k = 0; k < whole; k++) { S S }
  ¦ for (const P of E) S ¦ for (T of E) S ¦ for (var x of E) S ¦ for (const x in E) S ¦ do S while (false); ¦ while (E) { S break; }
  ¦ for (let k = 0; k < 2; k++) { if (E) continue; S } ¦ done: { if (E) break done; S } ¦ switch (E) { case E: S default: S break; case E: S }
  ¦ switch (E) { case E: let x = E; case x: r = x; } ¦ throw E; ¦ try { S } catch { S } ¦ try { S } finally { S } ¦ with (E) S
  ¦ { class x extends (E) {} }`);

const PATTERNS = forms(`
  x ¦ x ¦ y ¦ [] ¦ {} ¦ [P] ¦ [x, y] ¦ [, x = E] ¦ [x, ...y] ¦ [...[x]] ¦ { K: P } ¦ { K: x = E } ¦ { [E]: x } ¦ { K: x, ...y } ¦ { 0: x }`);
const TARGETS = forms('N ¦ N ¦ N ¦ point.p ¦ list[1] ¦ list[whole] ¦ N.K ¦ N[E] ¦ (E).K ¦ undefined');

/** What plain JavaScript cannot run, or what the number rules give another answer for. `V` is a value, and `Y` a type. */
const BUILT_INS = forms(`
  shared(Y, V) ¦ local(Y, V) ¦ shared(Y, 4)[V] ¦ local(Y, 4)[V] ¦ barrier() ¦ barrier(V) ¦ bitcast(Y, V) ¦ Y(V) ¦ Y(V, V) ¦ Y() ¦ Y.K
  ¦ atomicAdd(V, V, V) ¦ atomicAdd(tile, V, V) ¦ atomicMin(tile, V) ¦ atomicMin(V, whole, V) ¦ atomicCompareExchange(tile, V, V, V)
  ¦ subgroupAdd(V) ¦ subgroupAnd(V) ¦ subgroupAll(V) ¦ subgroupShuffle(V, V) ¦ subgroupShuffle(V) ¦ console.log(V, V) ¦ console.log(...V)
  ¦ Math.pow(V, V) ¦ Math.hypot(V, V, V) ¦ Math.hypot() ¦ Math.imul(V, V) ¦ Math.clz32(V) ¦ Math.fround(V) ¦ Math.round(V) ¦ Math.sin(V)
  ¦ Math[V](V) ¦ (V % V) ¦ ((V) ** V) ¦ (V << V) ¦ (V >>> V) ¦ (V B V) ¦ (T %= V) ¦ (T >>>= V) ¦ (T A V) ¦ (tile[V] A V) ¦ (out[V] A V)
  ¦ (flag ? V : V) ¦ (globalId.x ? V : V) ¦ (V)(V) ¦ (V)(V, V) ¦ (V)(...V) ¦ (V)[V] ¦ (V).K ¦ [V, V][whole] ¦ ({ ...V }) ¦ (P = V)`);
const VALUES = forms(`
  tile ¦ out ¦ shared ¦ barrier ¦ atomicAdd ¦ bitcast ¦ subgroupAdd ¦ console.log ¦ Y ¦ globalId.x ¦ 4 ¦ 2147483648 ¦ 4294967296 ¦ 1e9`);
const TYPES = forms('f32 ¦ f64 ¦ f16 ¦ i32 ¦ u32 ¦ u8 ¦ i8 ¦ (flag ? f32 : i32) ¦ N');
const USES_OF_VALUES = forms(`
  r = V; ¦ r = V; ¦ V; ¦ out[0] = V; ¦ if (V) V; ¦ if (V) return; V; ¦ for (let k = 0; k < whole; k++) x = V;
  ¦ for (let k = 0; k < globalId.x; k++) { if (V) break; r = V; } ¦ for (const P of V) V; ¦ switch (V) { case V: V; }`);

function expand(random: Random, template: string, depth: number): string {
  const inner = (table: readonly string[]): string => expand(random, random.pick(table), depth - 1);
  const stops = (): boolean => depth <= 0 || random.chance(0.3);
  const holes: Readonly<Record<string, () => string>> = {
    E: () => (stops() ? random.pick(random.chance(0.6) ? NAMES : ATOMS) : inner(EXPRESSIONS)),
    S: () => inner(stops() ? ['r = E;'] : STATEMENTS),
    P: () => (depth < 0 ? 'x' : inner(PATTERNS)),
    T: () => inner(TARGETS),
    V: () => inner(depth > 0 && random.chance(0.8) ? BUILT_INS : random.pick([['N'], ['N'], VALUES, ['E']])),
    Y: () => inner(TYPES),
    N: () => random.pick(NAMES),
    K: () => random.pick(KEYS),
    B: () => random.pick(BINARY),
    A: () => random.pick(ASSIGNMENTS),
  };
  return template.replaceAll(/\b[ESPTVYNKBA]\b/g, (hole) => holes[hole]!());
}

/** A statement that may well be wrong, even in its syntax. */
export function anyStatement(random: Random): string {
  return expand(random, random.pick(STATEMENTS), random.between(0, 2));
}

/** A statement that hands the built-ins anything at all. */
export function anyUseOfBuiltIns(random: Random): string {
  return `const tile = shared(i32, 4); ${expand(random, random.pick(USES_OF_VALUES), random.between(1, 2))}`;
}
