/** Random function bodies full of control flow. Their numbers stay small, so plain JavaScript gives the exact answer. */
interface Surroundings {
  readonly depth: number;
  readonly jumps: readonly string[];
}

function dice(seed: number) {
  let state = seed * 7919 + 1;
  const below = (n: number): number => ((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) >>> 8) % n;
  const pick = <T>(items: readonly T[]): T => items[below(items.length)]!;
  return { below, pick, one: (...makers: (() => string)[]): string => pick(makers)() };
}

/** Objects that nested loops replace and pass around. In one program of three, some are changed or compared too. */
export function randomObjects(seed: number): string {
  const { below, pick, one } = dice(seed);
  const held = (): string => pick(['p', 'q', 'first', 'hit.at', 'ORIGIN']);
  const number = (): string => pick(['a', 'i', 'j', 'hit.t', `${held()}.x`, `${held()}.y`, '(best?.t ?? 3)']);
  const test = (): string => `((${number()} + ${number()}) & ${pick([1, 2])})`;
  const made = (): string =>
    one(held, () => `{ x: (${number()} + 1) % 9, y: (${number()} + ${number()}) % 7 }`);
  const step = (): string =>
    seed % 3 === 0 && below(4) === 0
      ? one(
          () => `if (${held()} === ${held()}) a++;`,
          () => `hit.t = ${number()};`,
          () => `{ const o = ${pick(['p', 'q', 'first'])}; if (o !== ORIGIN) a ^= o.x; }`,
        )
      : `if (${test()}) ${one(
          () => `${pick(['p', 'q'])} = ${made()}`,
          () => `${pick(['hit', 'best'])} = { t: ${number()}, at: ${made()} }`,
          () => `[p, q] = [q, ${made()}]`,
          () => pick(['best = hit', 'best = null', 'continue', 'break']),
        )};`;
  const steps = (): string => Array.from({ length: below(4) }, step).join(' ');
  return `let i = 0, j = 0, p = ${pick(['ORIGIN', '{ x: a, y: 1 }'])}; const first = p;
    let q = u & 1 ? p : { x: 2, y: b }, hit = { t: 0, at: q }, best = null;
    for (; i < u + 1; i++) { ${steps()} for (j = 0; j < b; j++) { ${steps()} ${steps()} } ${steps()} }
    return a + 3 * p.x + 10 * q.y + 30 * hit.t + 100 * hit.at.x + 1000 * (best?.at.y ?? 5);`;
}

export function randomProgram(seed: number): string {
  let names = 0;
  const { below, pick, one } = dice(seed);

  const place = (): string => pick(['a', 'b', 'v', 'w', 'p.m', 'q.m', 'r.m', 'list[1]', 'list[a & 1]']);
  const value = (depth: number): string =>
    depth <= 0
      ? one(place, place, () => String(below(5)))
      : one(
          () => `((${value(depth - 1)} ${pick(['+', '-', '*', '^'])} ${value(depth - 1)}) % 16 | 0)`,
          () => `(${condition(depth - 1)} ? ${value(depth - 1)} : ${value(depth - 1)})`,
          () => `(${value(depth - 1)} ${pick(['&&', '||'])} ${value(depth - 1)})`,
          () => `(${place()} = ${value(depth - 1)})`,
          () => `Math.${pick(['floor', 'ceil'])}(${value(depth - 1)} / ${pick([2, 3, -2])})`,
          () => `bump(${value(depth - 1)})`,
          () => value(0),
        );
  const condition = (depth: number): string =>
    one(
      () => `${value(depth)} ${pick(['<', '>=', '===', '!='])} ${value(0)}`,
      () => pick(['y > 1', 'p === q', 'u & 1', '!v', 'true', 'false']),
      () => (depth > 0 ? `(${condition(depth - 1)} ${pick(['&&', '||'])} ${condition(depth - 1)})` : 'a < b'),
      () => (depth > 0 ? `!(${condition(depth - 1)})` : 'v < w'),
    );
  const block = (around: Surroundings, ...jumps: string[]): string => {
    const inner = { depth: around.depth - 1, jumps: [...around.jumps, ...jumps] };
    return Array.from({ length: 1 + below(3) }, () => statement(inner)).join(' ');
  };
  const simple = (around: Surroundings): string =>
    one(
      () => `${place()} = ${value(2)};`,
      () => `trace = (trace * 3 + ${value(1)}) % 1009;`,
      () => `y = (y + ${value(0)} * 0.5) % 8;`,
      () => pick(['[p, q] = [q, p];', 'q = p;', `r = { m: ${value(1)} };`]),
      () => `if (${condition(1)}) ${pick(around.jumps)};`,
      () => `if (${condition(1)}) { ${place()} = ${value(1)}; ${pick(around.jumps)}; }`,
      () => (below(4) ? `${condition(0)} && bump(1);` : `${pick(around.jumps)};`),
    );
  const statement = (around: Surroundings): string => {
    if (around.depth <= 0 || below(3) === 0) return simple(around);
    const name = `n${names++}`;
    const body = (): string => block(around, 'break', 'continue', `break ${name}`, `continue ${name}`);
    return one(
      () => `if (${condition(2)}) { ${block(around)} }`,
      () => `if (${condition(2)}) { ${block(around)} } else { ${block(around)} }`,
      () => `${name}: for (let i = 0; i < (${value(0)} & 3) + 1 && i < 4; i++) { w = i; ${body()} }`,
      () => `{ let k = 0; ${name}: do { ${body()} } while (++k < 3 && ${condition(0)}); }`,
      () => `${name}: for (const e of [1, ${value(0)}]) { v = e; ${body()} }`,
      () => `${name}: { ${block(around, `break ${name}`)} }`,
      () =>
        `switch (${value(1)}) { ${['case 0', 'case 1', pick(['default', 'case 2']), 'case 3'].map((label) => `${label}: ${simple({ depth: 0, jumps: [...around.jumps, 'break', 'break'] })} ${below(2) ? 'break;' : ''}`).join(' ')} }`,
      () => `v = (() => { ${block({ depth: around.depth, jumps: ['return w', 'return 2'] })} return a; })();`,
    );
  };
  const total = 'trace * 4 + a + b + v + w + y + p.m - q.m + r.m + list[0] + list[1] + 0.25';
  return `let v = 0, w = 1, y = x, trace = 0, p = { m: 1 }, q = { m: a }, r = { m: 2 };
    const list = [b, 3], bump = (k) => { if (k < 0) return w; w = (w + k) & 7; return k; };
    ${block({ depth: 4, jumps: [`return ${total}`] })} ${block({ depth: 3, jumps: ['return trace + 0.25'] })} return ${total};`;
}
