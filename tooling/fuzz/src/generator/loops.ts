/** Loop headers. Each has a counter that the body cannot change, so every loop ends. */
import { code, line, type Code } from '../code.js';
import { anyValue, expression } from './expressions.js';
import type { Access, Scope, Variable } from './scope.js';

export interface LoopShape {
  /** The most passes that it can make. */
  readonly trips: number;
  readonly variables: readonly Variable[];
  readonly arrays: readonly Access[];
  readonly around: (label: string, body: Code) => Code;
}

/** In a uniform scope, every thread makes the same passes. */
export function loopShape(scope: Scope): LoopShape {
  const { random, uniform, style } = scope;
  const k = scope.freshName('k');
  const count = random.between(1, 5);
  const counter = (trips: number, same: boolean, around: LoopShape['around']): LoopShape => ({
    trips,
    variables: [{ name: k, kind: 'i32', uniform: same }],
    arrays: [],
    around,
  });
  const counted = (trips: number, same: boolean, header: Code): LoopShape =>
    counter(trips, same, (label, body) => code`${label}for (let ${k} = ${header}) ${body}`);
  const open = (make: (test: Code, body: Code) => Code): LoopShape => {
    const test = anyValue(scope, 'bool');
    const after = line(code`hash = Math.imul(hash, 31) ^ ${k};`);
    return counter(
      count,
      true,
      (label, body) => code`{\nlet ${k} = 0;\n${label}${make(test, body)}\n${after}}`,
    );
  };
  const gridStride = (): LoopShape => ({
    ...counted(4, false, code`id; ${k} < ${random.pick(['strided.length', 'n * 2 + few'])}; ${k} += n`),
    arrays: [
      {
        name: 'strided',
        element: 'f32',
        use: 'owned',
        cell: () => code`${k}`,
        writable: true,
        atomics: true,
      },
    ],
  });
  const overTable = (): LoopShape =>
    counter(6, true, (label, body) => code`${label}for (const ${k} of STEPS) ${body}`);
  const limit = (): Code => code`(${expression(scope, 'i32', 1)} & ${random.pick([3, 7])})`;
  const centre = random.pick(['id', 'globalId.x', 'localId.x']);
  const rows = style.guarded
    ? `tested(starts, id); ${k} < tested(starts, id + 1)`
    : `starts[id]; ${k} < starts[id + 1]`;
  const sliding = (): LoopShape => {
    const [step, reach] = [random.between(1, 3), random.pick(['few', '4', '7'])];
    const start = random.pick([centre, `${centre} * 4`, 'few']);
    const [test, sign] = random.pick([
      ['<', '+'],
      ['<=', '+'],
      ['>', '-'],
      ['>=', '-'],
    ]);
    return counted(10, false, code`${start}; ${k} ${test} ${start} ${sign} ${reach}; ${k} ${sign}= ${step}`);
  };
  return random.choose(
    [4, () => counted(count, true, code`0; ${k} < ${count}; ${k}++`)],
    [2, () => counted(3, true, code`-1; ${k} <= 1; ${k}++`)],
    [3, () => counted(9, true, code`0; ${k} < few; ${k} += ${random.pick([1, 1, 2])}`)],
    [
      scope.visits === 1 && !uniform && 1,
      () => counted(40, true, code`0; ${k} < ${random.pick(['m', '16', '37'])}; ${k}++`),
    ],
    [
      1,
      () => counted(5, true, code`${random.pick([`1; ${k} < 20; ${k} *= 2`, `16; ${k} > 0; ${k} >>= 1`])}`),
    ],
    [3, () => counted(7, uniform, code`0; ${k} < ${limit()}; ${k}++`)],
    [2, () => counted(7, uniform, code`${limit()}; ${k} > 0; ${k}--`)],
    [0.4, () => counted(4, true, code`i32(2147483644); ${k} > 0; ${k} = (${k} + 1) | 0`)],
    [!uniform && 2, () => counted(3, false, code`${centre} - 1; ${k} <= ${centre} + 1; ${k}++`)],
    [
      !uniform && 1,
      () => counted(5, false, code`Math.max(${centre} - 2, 0); ${k} < Math.min(${centre} + 3, w); ${k}++`),
    ],
    [
      !uniform && 1,
      () => counted(8, false, code`lid; ${k} < ${count} * groupSize.x + 3; ${k} += groupSize.x`),
    ],
    [!uniform && 1.5, () => counted(6, false, code`${rows}; ${k}++`)],
    [!uniform && 2, gridStride],
    [!uniform && 2, sliding],
    [!uniform && 1, () => counted(9, false, code`0; ${k} < (${limit()} + 1) >>> 0; ${k}++`)],
    [!uniform && 0.7, () => counted(5, false, code`${centre}; ${k} < (${centre} + few) >>> 0; ${k} += 2`)],
    [0.7, overTable],
    [2, () => open((test, body) => code`while (${k}++ < ${count} && ${test}) ${body}`)],
    [2, () => open((test, body) => code`for (; ${k} < ${count} && ${test}; ${k}++) ${body}`)],
    [1.5, () => open((test, body) => code`do ${body} while (${test} && ++${k} < ${count});`)],
    [1, () => open((_, body) => code`for (;;) {\nif (${k}++ >= ${count}) break;\n${body}\n}`)],
  );
}
