/** Kernels aimed at `machine/loops.ts` and `machine/known-cells.ts`. Each body also runs as plain JavaScript. */
import { runInThisContext } from 'node:vm';
import { cpuBackend } from '@lanewise/backend-cpu';
import { i32, input, kernel, output, u8 } from '@lanewise/core';
import { forEachStatement, variantsOf, type Statement } from '@lanewise/core/compiler';
import { finish } from '@lanewise/core/stepwise';
import { createDevice, type Device } from '@lanewise/runtime';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { machineProgram } from '../src/machine-program.js';
import type { MachineInstruction } from '../src/machine/program.js';

/** A thread owns one column of `p`, `q` and `bytes`, whose rows are 64 long. */
const [COLUMNS, ROWS, THREADS] = [64, 16, 61];
const ARGS = { n: i32, m: i32, a: input(u8), p: output(i32), q: output(i32), bytes: output(u8) };

type Args = Record<'n' | 'm', number> & Record<'p' | 'q', Int32Array> & Record<'a' | 'bytes', Uint8Array>;
interface Context {
  readonly globalId: { readonly x: number };
  readonly atomicAdd: (array: Int32Array, index: number, value: number) => unknown;
}
type Body = (args: Args, context: Context) => void;

const BODIES = {
  carried({ n, p }, { globalId: { x } }) {
    for (let k = 0; k < n; k++) p[64 * k + 64 + x] = (Math.imul(p[64 * k + x]!, 3) + k) | 0;
  },
  carriedDownToABreak({ n, m, p }, { globalId: { x } }) {
    for (let k = n; k > 0; k--) {
      const above = p[64 * k + x]!;
      if (k === m) break;
      p[64 * k - 64 + x] = above ^ k;
    }
  },
  steppedPastTheStore({ n, p }, { globalId: { x } }) {
    for (let k = 0; k < n; k += 2) p[64 * k + 64 + x] = p[64 * k + x]! ^ 5;
  },
  storedAgainInSomePasses({ n, m, p, q }, { globalId: { x } }) {
    for (let k = 0; k < n; k++) {
      p[64 * k + 64 + x] = p[64 * k + x]! ^ 5;
      if (k === m) q[64 * k + 64 + x] = -1;
    }
  },
  forwarded({ n, p, q }, { globalId: { x } }) {
    p[x] = x ^ n;
    p[x + 64] = 7;
    q[x + 128] = p[x]! ^ 1;
  },
  overwrittenBeforeTheLoad({ n, m, p, q }, { globalId: { x }, atomicAdd }) {
    p[x] = x;
    q[64 * m + x] = 9;
    p[x + 256] = p[x]!;
    if (x % 3 === 0) p[x] = 11;
    p[x + 320] = p[x]!;
    p[64 * ((x * n) & 1) + x] = 13;
    p[x + 384] = p[x]!;
    atomicAdd(p, x, 100);
    p[x + 448] = p[x]!;
  },
  narrowedByTheStore({ n, p, bytes }, { globalId: { x } }) {
    for (let k = 0; k < n; k++) {
      bytes[64 * k + 64 + x] = bytes[64 * k + x]! + 200;
      p[64 * k + x] = bytes[64 * k + 64 + x]!;
    }
  },
  lifted({ n, p, q }, { globalId: { x } }) {
    for (let k = 0; k < n; k++) p[64 * k + x] = (q[x]! + k) | 0;
  },
  notLiftedPastItsGuards({ n, m, p, q }, { globalId: { x } }) {
    // The index is far outside any memory unless both tests pass.
    const far = x + (n > 0 && m > 0 ? 0 : 2e9);
    for (let k = 0; k < n; k++) {
      p[64 * k + 64 + x] = k;
      if (m === 0) break;
      p[64 * k + 64 + x] = q[far]!;
    }
  },
  countersAtTheLimits({ n, m, p }, { globalId: { x } }) {
    let sum = x;
    for (let k = -m - 4; k < n; k++) sum = (sum + ((k / 3) | 0) + (k % 5)) | 0;
    for (let k = 0x7ffffff0, left = n; k < 0x7fffffff && left > 0; k = (k + 4) | 0, left--)
      sum = (sum + ((k / 7) | 0)) | 0;
    for (let part = 0.25; !(part >= n); part += 0.5) sum = (sum + (part < 1 ? 1 : 16)) | 0;
    p[x] = sum;
  },
  loopsOfOnePass({ n, m, a, p }, { globalId: { x } }) {
    const [outer, inner] = [a[n]! >> 6, a[m]! >> 6];
    for (let i = 0; i < outer; i += 4) {
      p[x]! ^= 1;
      for (let j = 0; j < inner; j += 4) p[x + 64] = p[x]! + i + j;
    }
  },
} satisfies Record<string, Body>;

function kernelOf(body: Body) {
  return kernel({ args: ARGS, workgroup: [32] }, body as never);
}

function filled(seed: number): Int32Array {
  return Int32Array.from({ length: COLUMNS * ROWS }, (_, at) => (37 * at + seed) % 601);
}

describe.each(['native', 'wasm'] as const)('on %s', (engine) => {
  let device: Device;
  beforeAll(async () => void (device = createDevice(await cpuBackend({ engine }))));
  afterAll(() => device.dispose());

  test.each(Object.entries<Body>(BODIES))('%s', async (_, body) => {
    const compiled = kernelOf(body);
    // A test of the bounds would make an early load harmless.
    const mode = body === BODIES.notLiftedPastItsGuards ? 'unchecked' : 'checked';
    for (const isAliased of [false, true]) {
      for (const [n, m] of [
        [0, 1],
        [1, 0],
        [7, 3],
        [12, 0],
      ] as const) {
        const [p, a, bytes] = [filled(1), Uint8Array.from(filled(3)), Uint8Array.from(filled(4))];
        const wanted = { p, q: isAliased ? p : filled(2), a, bytes };
        const own = { p: device.upload(p), a: device.upload(a), bytes: device.upload(bytes) };
        const q = isAliased ? own.p : device.upload(wanted.q);
        device.launch(compiled, { ...own, q, n, m }, { threads: [THREADS], mode });
        for (let x = 0; x < THREADS; x++)
          body({ ...wanted, n, m }, { globalId: { x }, atomicAdd: (array, at, by) => (array[at]! += by) });
        const found = { p: await own.p.read(), q: await q.read(), a, bytes: await own.bytes.read() };
        expect(found, `n ${n}, m ${m}, aliased ${isAliased}`).toEqual(wanted);
      }
    }
  });
});

describe('the machine program', () => {
  type Statements = readonly Statement<MachineInstruction>[];

  function statementsOf(body: Body, lifts = true): Statements {
    const { usual } = variantsOf(kernelOf(body), { hasDoubles: true, subgroupSize: 32 });
    const has = { hasLaneShifts: true, hasMaskedMoves: true, hasCalls: true, hasPrefetch: false };
    const target = { ...has, width: 8, addressing: 'indexed', fuses: 'everything', lifts } as const;
    return finish(machineProgram(usual, 'checked', target)).body.statements;
  }

  function flatten(statements: Statements): Statements {
    const all: Statement<MachineInstruction>[] = [];
    forEachStatement(statements, (statement) => void all.push(statement));
    return all;
  }

  /** Whether a loop with no branch in it stores whole vectors, and loads nothing. */
  function storesWithoutLoads(statements: Statements): boolean {
    return flatten(statements).some((loop) => {
      const inside = loop.kind === 'loop' ? loop.body.statements : [];
      const stores = inside.some((one) => one.kind === 'store' && one.how === 'whole');
      return stores && inside.every(({ kind }) => kind !== 'load' && kind !== 'if' && kind !== 'loop');
    });
  }

  test('carries a store to the next pass', () => {
    expect(storesWithoutLoads(statementsOf(BODIES.carried))).toBe(true);
    expect(storesWithoutLoads(statementsOf(BODIES.carried, false))).toBe(false);
    expect(storesWithoutLoads(statementsOf(BODIES.steppedPastTheStore))).toBe(false);
  });

  test('forwards a store to a load', () => {
    expect(storesWithoutLoads(statementsOf(BODIES.forwarded))).toBe(true);
  });

  test('lifts a load out of the loop over threads', () => {
    const scaled: Body = ({ a, p }, { globalId: { x } }) => {
      p[x] = x ^ a[0]!;
    };
    expect(storesWithoutLoads(statementsOf(scaled))).toBe(true);
    expect(storesWithoutLoads(statementsOf(scaled, false))).toBe(false);
  });

  test('grows with the depth of loops of one pass, and does not double', () => {
    function sizeAt(depth: number): number {
      const levels = Array.from({ length: depth }, (_, level) => level);
      const ends = levels.map((level) => `const end${level} = a[${level}] >> 6;`);
      const loops = levels.map(
        (level) => `for (let k = 0; k < end${level}; k += 4) { p[x + ${64 * level}] += k + 1;`,
      );
      const text = `({ a, p }, { globalId: { x } }) => { ${[...ends, ...loops].join(' ')} ${'}'.repeat(depth)} }`;
      return flatten(statementsOf(runInThisContext(text) as Body)).length;
    }
    expect(sizeAt(12)).toBeLessThan(4 * sizeAt(6));
  });
});
