/** Plain functions that run both in a kernel and as JavaScript. Neighbouring threads take different paths. */
import { f32, i32, input, kernel, output } from '@lanewise/core';
import { RAGGED, rowTests, scattered, zeros, type Case } from './case.js';

/** `a`, `b` and `x` differ between threads and `k` does not. All are small, so f32 rounds nothing. */
type Program = (a: number, b: number, x: number, k: number) => number;

const CONTROL: Record<string, Program> = {
  'if and else rejoin': (a, b, x, k) => {
    let v = x;
    if (a > b) v += a;
    else if (k > 2 && a === b) v = -1;
    else v *= 2;
    return v + (b > 0 ? a : k);
  },
  'each thread leaves a loop in its own time': (a, b) => {
    let steps = 0;
    for (let n = a * a + b + 3; n > 1; n = n % 2 === 0 ? n >> 1 : 3 * n + 1) steps++;
    return steps;
  },
  'break and continue': (a, b, x) => {
    let [total, i] = [0, 0];
    while (i < 12) {
      if (++i === a) continue;
      if (i > b + 5) break;
      total += i * x;
    }
    return total + i;
  },
  'do runs before it tests': (a) => {
    let passes = 0;
    do passes += 2;
    while (--a > 0);
    return passes + a;
  },
  'labels leave an outer loop': (a, b, _, k) => {
    let total = 0;
    rows: for (let i = 0; i < k; i++) {
      for (let j = 0; j <= i + 2; j++) {
        if (j === a) continue rows;
        if (i + j === b + 2) break rows;
        total += i * 7 + j;
      }
      total += 100;
    }
    return total;
  },
  'return leaves nested loops': (a, b) => {
    for (let i = 1; i < 5; i++) for (let j = 0; j < a; j++) if (i * j === b + 3) return i * 10 + j;
    return -1;
  },
  'switch falls through': (a, b) => {
    let v = 0;
    switch (a) {
      case 0:
        v += 1;
      // falls through
      case 1:
        if (b > 2) break;
      // falls through
      case 5:
        v += 4;
        break;
      default:
        v = b;
    }
    return v;
  },
  'a uniform loop inside a varying if': (a, _, x, k) => {
    let total = 0;
    if (a & 1) for (let i = 0; i < k; i++) total += x + i;
    return total;
  },
  'a counter keeps the value at which its thread left': (a, _, __, k) => {
    let i = 0;
    for (; i < k * 2; i++) if (i * i > a * 3) break;
    return i;
  },
  'short circuits give values and skip effects': (a, b, x) => {
    let calls = 0;
    const count = (v: number): number => (calls++, v);
    return (a || count(b)) + (x && count(7)) + calls * 100;
  },
};

const VALUES: Record<string, Program> = {
  'a sum that starts from 0 is a float': (_, b, x) => {
    let total = 0;
    for (let i = 0; i < b; i++) total += x;
    return total;
  },
  'a quotient is exact until it is rounded': (a, b) => {
    const q = a / 4;
    return q + Math.floor(q) * 10 + Math.ceil(b / 3) * 100;
  },
  'a helper changes the object of its caller': (a, b) => {
    const next = (rng: { state: number }): number => (rng.state = (rng.state * 13 + 7) & 255);
    const rng = { state: a };
    for (let i = 0; i < b; i++) next(rng);
    return next(rng) + rng.state;
  },
  'pairs are returned and swapped': (a, b) => {
    const order = (p: number, q: number): [number, number] => (p < q ? [p, q] : [q, p]);
    let [low, high] = order(a, b);
    for (let i = 0; i < a; i++) [low, high] = [high, low + high];
    return low * 3 + high;
  },
  'a literal array takes a varying index': (a, b, x) => {
    const v = [a, b, x, 4];
    v[a & 3]! += 10;
    return v[b & 3]!;
  },
  'functions are passed to functions': (a, b, _, k) => {
    const times = (n: number, act: (i: number) => void): void => {
      for (let i = 0; i < n; i++) act(i);
    };
    let total = 0;
    times(a, (i) => times(k, (j) => void (total += i * j + b)));
    return total;
  },
  'for...of walks a literal': (a, b, x) => {
    let total = 0;
    for (const [weight, v] of [
      [1, a],
      [2, b],
      [4, x],
    ] as const) {
      if (v < 0) continue;
      total += weight * v;
    }
    return total;
  },
};

function programCase(name: string, programs: Record<string, Program>): Case {
  const [a, b] = [scattered(RAGGED, -3, 8, 1), scattered(RAGGED, -2, 6, 2)];
  const x = scattered(RAGGED, -8, 8, 3).map((quarters) => quarters / 4);
  const k = 4;
  const all = Object.values(programs);
  return {
    kernel: kernel(
      {
        name,
        args: { a: input(i32), b: input(i32), x: input(f32), k: i32, out: output(f32) },
        uses: { all },
      },
      ({ a, b, x, k, out }, { globalId: { x: i }, all }) => {
        let row = 0;
        // Adding 0 turns -0 into 0: JavaScript has one where a kernel's integers do not.
        for (const program of all) out[row++ * a.length + i] = program(a[i]!, b[i]!, x[i]!, k) + 0;
      },
    ),
    args: { a, b, x, k, out: zeros(all.length * RAGGED) },
    size: { threads: [RAGGED] },
    tests: rowTests('out', programs, RAGGED, (program, i) => program(a[i]!, b[i]!, x[i]!, k) + 0),
  };
}

export const PROGRAM_CASES: readonly Case[] = [
  programCase('control', CONTROL),
  programCase('values', VALUES),
];
