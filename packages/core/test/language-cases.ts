/** Function bodies that must mean in a kernel just what they mean in JavaScript, for small `a`, `b`, `u` and `x`. */
export const USES = {
  SCALE: 0.5,
  ON: true,
  MODE: 'max',
  WEIGHTS: [1, 2, 4, 2, 1],
  LONG: Array.from({ length: 100 }, (_, i) => (i * i) % 17),
  HALVES: new Float32Array([0.5, 1.5, 2.5, 3.5]),
  STEPS: [
    [0, 1],
    [1, 0],
    [0, -1],
    [-1, 0],
  ],
  BODIES: [
    { mass: 2, at: [1, 2] },
    { mass: 0.5, at: [3, 4] },
  ],
  ORIGIN: { x: 0, y: 0 },
  square: (v: number) => v * v,
  MAX: Math.max,
  SQRT: Math.sqrt,
};

export const LANGUAGE_CASES: Readonly<Record<string, string>> = {
  'a branch that a constant rules out may hold any syntax':
    'if (!ON) { class A { #b; get c() { return this.#b; } } async function* f() { yield await import(/[/}]/.source); } f`${{ set d(e) {} }}`; } return a;',
  'var is hoisted':
    'f(); function f() { v = a; } var v; if (b > 0) { var w = 2; } else { w = 3; } return v * w;',
  "a var with a parameter's name starts as a copy":
    'return ((v, first = () => v) => { var v; const start = v; v = b; return start * 100 + first() * 10 + v; })(a);',
  "a case's label sees what the switch declares":
    'const pick = () => 1; switch (a) { case pick(): return 10; default: return 20; function pick() { return 2; } }',
  'Number is a function': "return typeof Number === 'function' ? a : b;",
  'blocks shadow': 'let v = 1; { let v = 2; a += v; } for (let v = 0; v < 2; v++) a += v; return a + v;',
  'a path that returns does not type the rest':
    'let i = b & 3; if (a > 0) { i = 1.5; return i; } return WEIGHTS[i];',
  'a sum from 0 is a float': 'let s = 0; for (let i = 0; i < b; i++) s += x; return s;',
  'while with continue and break':
    'let s = 0, i = 0; while (i < 9) { i++; if (i === a) continue; if (i > b + 4) break; s += i; } return s;',
  'do runs once first': 'let n = 0; do { n++; if (n === 2) continue; a--; } while (a > 0); return n;',
  'for without parts': 'let n = 0; for (;;) { if (++n > b) return n * 2; }',
  'a loop that never goes round': 'for (let i = 0; i < b; i++) { return a; } return -1;',
  labels:
    'let n = 0; outer: for (let i = 0; i < 4; i++) { for (let j = 0; j < 4; j++) { if (j === a) continue outer; if (i === b) break outer; n += i * j; } n += 100; } return n;',
  'a labelled block':
    'let v = 1; done: { if (a > 0) break done; v = 2; if (b > 0) break done; v = 3; } return v;',
  'return from nested loops':
    'for (let i = 0; i < 4; i++) for (let j = 0; j < 4; j++) if (i * j === b) return i * 10 + j; return -1;',
  'switch falls through':
    'let v = 0; switch (a) { case 0: v += 1; case 1: v += 2; break; default: v += 4; case 3: v += 8; } return v;',
  'switch without default': 'switch (b) { case 2: return 5; case 2: return 6; case -1: x += 1; } return x;',
  'switch labels are evaluated in turn':
    'let n = 0; switch (a) { case n++: break; case n++: break; case n++: n += 10; } return n;',
  'switch on true': 'switch (true) { case a > 2: return 1; case a > 0: return 2; default: return 3; }',
  'switch on a string':
    'switch (MODE) { case "min": return Math.min(a, b); case "max": return Math.max(a, b); }',
  'continue inside a switch':
    'let s = 0; for (let i = 0; i < 5; i++) { switch (i - a) { case 0: continue; case 1: break; default: s += i; } s += 10; } return s;',
  'short circuits give values': 'return (a || b) + (x && 7) + (a > 0 && b) + (b > 0 && a || 9);',
  'short circuits have effects':
    'let n = 0; a > 0 && (n += 1); b > 0 || (n += 2); a > 0 && b > 0 && n++; return n;',
  'a condition assigns':
    'let t; if (a > 0 && (t = x * 2, t > 1)) return t; if (!(b > 0) || (t = b) > 3) return 0; return t;',
  'logical assignment': 'let v, w = a; v ??= 3; w ||= 5; b &&= 7; return v + w + b;',
  'booleans are numbers': 'let ok = true; ok &= a > 0; return (a > b) + (x < 1) * 2 - !b + +true + ok;',
  'strict and loose equality':
    'const t = a > 0, m = t && b; return (t === 1) + (t == 1) * 2 + (m === false) * 4 + (m === 0) * 8 + (t !== b > 0) * 16;',
  'minified spellings':
    'return (1 / 0 > x) + !0 + ~~x + (void 0 === undefined) + (typeof a > "u") + (typeof square == "function");',
  'NaN is false and unordered':
    'const n = x * 0 / 0; return (n ? 1 : 2) + (n < 1) + !(n >= 1) * 4 + (n !== n) * 8;',
  updates: 'const o = [a, b]; let i = 0; o[i++] += i; return o[0]++ + ++o[1] - i-- + i;',
  'operands are read in order': 'let v = a; return v + (v = b) * (v += 1) + v;',
  'closures share variables':
    'let n = a; const bump = (k) => (n += k); bump(1); if (b > 0) bump(b); for (let i = 0; i < b; i++) bump(i); return n;',
  'closures outlive their call':
    'const counter = (n) => () => ++n; const p = counter(a), q = counter(b); p(); for (let i = 0; i < b; i++) q(); return p() * 10 + q();',
  'callbacks nest':
    'const times = (n, f) => { for (let i = 0; i < n; i++) f(i); }; let s = 0; times(a, (i) => times(b, (j) => { s += i * j + 1; })); return s;',
  'functions called in place': 'return (function (v) { if (v < 0) return -v; return v; })(a) + (() => b)();',
  'a choice of functions':
    'const f = (v) => v + 1; return (a > 0 ? f : square)(x) + (b > 0 ? Math.abs : Math.sign)(a);',
  'defaults and rest':
    'const f = (p, q = p + 1, ...r) => p + q + r.length; return f(a) + f(a, b) + f(a, undefined, 1, 2) + f(...[b, a]);',
  destructuring:
    'const [p, , q = 5, ...r] = [a, b, undefined, 1, 2]; const { m, n: [k], z = 3, ...o } = { m: x, n: [b], w: 4 }; return p + q + r[1] + m + k + z + o.w;',
  'swap by destructuring': 'for (let i = 0; i < u; i++) [a, b] = [b, a + 1]; return a * 10 + b;',
  'spread of objects':
    'const p = { v: a, w: 1 }, q = { ...p, w: b }; q.v++; return p.v + q.v + q.w + Math.max(...[a, b], ...WEIGHTS);',
  'objects are references':
    'const next = (r) => (r.state = (r.state * 5 + 1) & 255); const rng = { state: a }, same = rng; for (let i = 0; i < b; i++) next(same); return next(rng) + (rng === same);',
  'a choice of objects is written through':
    'const p = { v: 1 }, q = { v: 2 }; const r = a > 0 ? p : q; r.v += 10; return p.v * 100 + q.v + (r === p);',
  methods: 'const o = { n: a, add(k) { this.n += k; return this; } }; return o.add(b).add(1).n;',
  'returned pairs':
    'const order = (p, q) => { if (p < q) return [p, q]; return [q, p]; }; const [lo, hi] = order(a, b); return lo * 10 + hi;',
  'a loop replaces an object':
    'const add = (p, q) => ({ v: p.v + q.v, w: p.w + q.w }); const first = { v: 0, w: 1 }; let p = first; for (let i = 0; i < b; i++) { p = add(p, { v: x, w: i }); p.w++; } return p.v + p.w + first.w;',
  'a loop keeps the best object':
    'let best = null; for (let i = 0; i < b; i++) { const hit = { t: (i * a) % 5, at: [i, x] }; if (best === null || hit.t < best.t) best = hit; } return best ? best.t + best.at[0] : -1;',
  'a loop keeps two generations':
    'let p = [0], q = [1]; for (let i = 0; i < b; i++) [p, q] = [q, [p[0] + q[0]]]; return p[0];',
  'null results':
    'const find = (v) => (v > 0 ? { v } : null); const hit = find(a); if (!hit) return find(b)?.v ?? -1; return hit.v;',
  'unassigned until tested':
    'let last; let s = 0; for (let i = 0; i < b; i++) { if (last !== undefined) s += last; last = i + a; } return s;',
  'a variable index into a literal':
    'const v = [a, b, x, 4]; v[u & 3] += 10; return v[b & 3] + [5, 6, 7, 8][a & 3];',
  'accumulators in a literal':
    'const acc = [0, 0, 0]; for (let i = 0; i < b; i++) for (let j = 0; j < acc.length; j++) acc[j] += x * j; return acc[1] + acc[2];',
  'the first pass would be out of bounds':
    'const v = [1, 2, 3]; let s = 0; for (let i = 0; i < 3; i++) if (i > u) s += v[i - 1]; return s;',
  'a variable index into objects':
    'const ps = [{ v: a }, { v: b }]; ps[u & 1].v += 5; return ps[0].v * 10 + ps[1].v;',
  'a choice of names': 'const p = { v: a, w: b }; p[x > 1 ? "v" : "w"]++; return p[u > 1 ? "v" : "w"];',
  'for...of over literals':
    'let s = 0; for (const [k, f] of [[a, square], [b, Math.abs]]) { if (k === 1) continue; if (k === 3) break; s += f(k); } return s;',
  'for...of over tables':
    'let s = 0; for (const w of WEIGHTS) s += w * x; for (const v of LONG) { if (v === a + 10) break; s += v; } for (const { mass, at } of BODIES) s += mass * at[1]; return s;',
  'for...of over memory':
    'let s = 0, v; for (v of bs) s += v; for (const w of a > 0 ? as : bs) s += w; return s;',
  tables:
    'const [dx, dy] = STEPS[a & 3]; return WEIGHTS[u % 5] + HALVES[b & 3] + HALVES[1] + LONG.length + dx * 3 + dy + BODIES[a & 1].at[b & 1];',
  'rows of a table':
    'let s = 0; for (let i = 0; i < STEPS.length; i++) { const row = STEPS[i]; for (let j = 0; j < row.length; j++) s += row[j] * (i + j * a); for (const v of row) s += v; } return s + BODIES[b & 1].mass;',
  'constants rule branches out': 'if (!ON) return nowhere; return SCALE > 1 ? nowhere() : x * SCALE;',
  'local arrays start at zero in each pass':
    'let s = 0; for (let i = 0; i < 3; i++) { const t = local(i32, 2 * 2); t[i] += a; s += t[0] + t[1] + t[2]; } return s;',
  'arrays swap in a loop':
    'let p = local(f32, 2), q = local(f32, 2); p[0] = x; for (let i = 0; i < b; i++) { q[0] = p[0] + 1; q[1]++; [p, q] = [q, p]; } return p[0] * 10 + q[1];',
  'Math is an object':
    'const { floor, PI } = Math, M = Math; return floor(x) + M.round(-x) + (PI > 3) + Math["abs"](a) + (Number.MAX_VALUE > x);',
  'Math on integers':
    'return Math.sign(a) + Math.clz32(b) + Math.imul(a, b) + Math.min(a, b, 2) + Math.max(a, 0.5) + Math.min(b, Infinity) + Math.round(a) + Math.hypot(3, 4) + Math.hypot(a);',
  powers: 'return x ** 2 + a ** 3 + 2 ** b + Math.pow(x, 0) + Math.pow(-2, u);',
  'an index from a counter that halves':
    'let s = 0; for (let k = 4; k > 0; k = Math.floor(k / 2)) s += WEIGHTS[k]; return s;',
  'a quotient of a counter stays exact':
    'let q = 0; for (let i = 1; i < b; i++) q = i / 2; return WEIGHTS[Math.floor(q) % 5];',
  'a loop hands one object on under two names':
    'let p = [0], q = p; for (let i = 0; i < b; i++) p = q = [i]; p[0] = 5; return q[0];',
  'two names sometimes hold one object':
    'let cur = { v: a }, best = cur; for (let i = 0; i < b + 2; i++) { cur.v += 3; if ((i + u) & 1) cur = { v: i }; if (cur.v % 3 === 1) best = cur; best.v++; } return best.v * 100 + cur.v + (best === cur) * 1000;',
  'three names trade objects':
    'let p = {v:1}, q = {v:2}, r = p; for (let i = 0; i < b+1; i++) { p.v += 1; q.v *= 2; r.v += 10; [p,q,r] = (i+a)%3 ? [q, r, {v:i}] : [r, r, p]; } return p.v + q.v*100 + r.v*10000 + (p===q)*0.5;',
  'two fields hold one object':
    'let s = { pos: {x: a}, ref: null }; for (let i = 0; i < b; i++) { const n = {x: s.pos.x + 1}; if (s.ref) s.ref.x += 7; s = { pos: i & 1 ? n : s.pos, ref: n }; } if (s.ref) s.ref.x *= 2; return s.pos.x;',
  'a carried object holds itself':
    'let o = null; for (let i = 0; i < b; i++) { const n = {v: i, self: null}; n.self = n; if (o) { o.self.v += 3; n.v += o.v; } o = n; } return o ? o.self.self.v : -1;',
  'nested loops share an object':
    'let p = {v:0}, q = p; for (let i=0;i<u;i++) { for (let j=0;j<b;j++) { q.v += j; if (j === a) q = {v: 50}; else if (j===3) p = q; } p.v++; if (i&1) p = {v:p.v}; } return p.v*1000+q.v;',
  'an object that a loop may replace is changed afterwards':
    'const first = { v: a }; let p = first; for (let i = 0; i < b; i++) if (i === 1) p = { v: i }; first.v += 10; return p.v;',
  'an object that a loop may replace is changed in its next round':
    'const first = { v: a }; let p = first; for (let n = 0; n < 2 + u; n++) { if (n) p.v++; for (let i = 0; i < b; i++) if (i === 3) p = { v: i }; } return p.v * 10 + first.v;',
  'an array that a loop may replace keeps its identity':
    'const first = [a]; let p = first; for (let i = 0; i < b; i++) if (i === 1) p = [i]; return p === first ? 7 : p[0];',
  'a boolean tells objects apart after a loop':
    'let r = { hit: false, at: null }; for (let i = 0; i < b; i++) if (i === a) r = { hit: true, at: { x } }; return r.hit ? r.at.x : -1;',
  '?. skips the rest of its chain':
    'const f = (v) => v > 0 ? { at: { x: v }, g() { return this.at.x; } } : null; return (f(a)?.at.x ?? 9) + (f(b)?.g() ?? 20) + (f(a)?.nope?.() === undefined);',
  'a test rules out null in a field':
    'const s = { hit: null }; if (a > 0) s.hit = { t: x }; if (s.hit !== null) return s.hit.t; return s.hit ? 1 : 2;',
  'a flag tells that a variable is assigned': 'let v; const ok = a > 0; if (ok) v = x; return ok ? v : 0;',
  'a flag tells that an object is there':
    'const hit = a > 0 ? { t: x } : null; const found = hit !== null; return found ? hit.t : 0;',
  'a boolean tells objects apart':
    'const r = a > 0 ? { hit: true, t: x } : { hit: false }; return r.hit ? r.t : -1;',
  'a string tells objects apart':
    "const f = (v) => { if (v > 0) return { kind: 'c', r: v }; return { kind: 's', w: 2, h: v }; }; const s = f(a); return s.kind === 'c' ? s.r : s.w * s.h;",
  'false stands for no object':
    'const f = (v) => v > 0 ? { t: v } : false; const h = f(a); return h ? h.t : 0;',
  '&& gives an object or false': 'const h = a > 0 && { t: a }; if (!h) return 3; return h.t;',
  'typeof tells a number from an array':
    "const f = (v) => typeof v === 'number' ? v : v[0]; return f(a) + f([b]) + f(a > 0 ? x : [u]);",
  'a loop that surely runs assigns its variables':
    'for (var j = 0; j < 3; j++) { var last = j * a; } let t; for (const v of LONG) t = v; let w; let k = 0; while (k++ < 2) { if (a > 0) { w = 1; continue; } w = 2; } return last + j + t + w;',
  'a loop that surely runs may still assign nothing':
    'let w; for (let i = 0; i < 3; i++) { if (i === a) w = i; } return w ?? 77;',
  'a loop may not run':
    'let w; for (let i = 0; i < b; i++) w = i; let s = 0; for (let i = 0; i < 3; i++) { let z; for (let j = i; j < 2; j++) z = j; s += z ?? 10; } return (w ?? 77) + s;',
  'functions of Math in uses': 'return MAX(a, b) + SQRT(u * u);',
  'a minified test for undefined':
    'const v = a > 0 ? x : void 0; return (typeof v > "u" ? 5 : v) + ("u" > typeof v ? v : 1);',
  'a break that has moved into the test':
    'let hit; for (let i = 0; i < 4 && ((hit = { d: i * a }), !(hit.d > b)); i++); return hit.d;',
  'a second test may fail at once': 'let v; for (let i = 0; i < 4 && i < b; i++) v = i; return v ?? 9;',
  'a default replaces what a loop did not find':
    'let hit = null; for (let i = 0; i < b; i++) if (i === a) hit = { t: i }; if (!hit) hit = { t: 9 }; return hit.t;',
  'the same comparison is made twice':
    'let v; if (a > 0) v = 1; if (a > 0 && b > 3) return v; let w; if (a > 0) { if (b > 0) w = 2; } if (a > 0) if (b > 0) return w; return 0;',
  'a loop runs until its object is null':
    'let h = a > 0 ? { n: a } : null; let s = 0; while (h) { s += h.n; h = h.n > 1 ? { n: h.n - 1 } : null; } return s;',
  'a tested object enters a loop':
    'let h = a > 0 ? { n: a } : null; if (!h) return 0; for (let i = 0; i < b; i++) h = { n: h.n + 1 }; return h.n;',
  'two objects are tested at once':
    'const p = a > 0 ? [a] : null, q = b > 0 ? [b] : undefined; if (!p || !q) return p ? p[0] : q ? q[0] : 7; return p[0] + q[0];',
  'a helper makes the test':
    'const has = (p) => p !== null; const p = a > 0 ? [a] : null; return has(p) ? p[0] : 0;',
  'continue rules out null':
    'let best = null; for (let i = 0; i < b; i++) { const h = i !== a ? { t: (i * 3) % 4 } : null; if (!h) continue; if (best && best.t <= h.t) continue; best = h; } return best === null ? -1 : best.t;',
  'a switch tells objects apart':
    "const f = (k) => { switch (k) { case 0: return { k: 'a', p: 1 }; case 1: return { k: 'b', q: 2 }; default: return { k: 'c', r: 3 }; } }; const s = f(a); switch (s.k) { case 'a': return s.p; case 'b': return s.q; default: return s.r; }",
  'logical assignment fills a gap':
    'let v; v ??= a > 0 ? x : undefined; v ??= 3; let w = b > 0 ? b : undefined; w ||= 4; const o = { z: a > 0 ? 1 : null }; o.z ??= 2; return v + w + o.z;',
  'a flag tells that a loop has assigned':
    'let v, found = false; for (let i = 0; i < b; i++) if (i === a) { v = i; found = true; break; } return found ? v : -1;',
  'a number tells objects apart':
    'const f = (k) => k > 1 ? { k: 0, p: 1 } : k < 0 ? { k: 1, q: 2 } : { k: 2, r: 3 }; const s = f(a); if (s.k === 0) return s.p; switch (s.k) { case 1: return s.q; case 2: return s.r; } return 0;',
  'the nearest of many objects is written through':
    'const un = (p, q) => (p.d < q.d ? p : q); const all = [{ d: a, m: 1 }, { d: b, m: 2 }, { d: x, m: 3 }, { d: u, m: 4 }]; let h = null; for (const o of all) if (o.d !== 0) h = h ? un(h, o) : o; if (!h) return -1; all[1].m += 10; h.d += 1; return h.m * 10 + h.d + all[2].d;',
  'nearest objects with fields of several types':
    'const un = (p, q) => (p.d < q.d ? p : q); const h = un(un({ d: a, m: 1 }, { d: b, m: 2.5 }), un({ d: x, m: u }, a > 0 ? { d: 1, m: 7 } : { d: 2, m: b })); return h.m * 10 + h.d;',
  'a float sum is stored as an integer inside its loop':
    'const t = local(i32, 1); let s = 0; for (let i = 0; i < b; i++) { if (i !== a) s += x; t[0] = s; } return t[0];',
};
