/** What the kernels compute is tested elsewhere. These tests hold the lowering to the code that makes them fast. */
import { f32, i32, input, kernel, output, u32 } from '@lanewise/core';
import { forEachStatement, mayFail, optimize, rewrite, variantsOf } from '@lanewise/core/compiler';
import { describe, expect, test } from 'vitest';
import { finish } from '@lanewise/core/stepwise';
import { lowerBestForm } from '../reshaping/reshape.js';
import { workOf } from './cost.js';
import { lowerKernel as lowerKernelSteps } from './lower.js';
import { lanesOf } from './program.js';

const ARGS = { w: i32, h: u32, a: input(f32), index: input(u32), out: output(f32), bins: output(u32) };

const lowerKernel = (ir, options) => finish(lowerKernelSteps(ir, options));
const usualIR = (made) => variantsOf(made, { hasDoubles: true, subgroupSize: 8 }).usual;

const lowerBest = (ir, options) => finish(lowerBestForm(ir, options));

function lower(workgroup, body, width = 8, how = lowerKernel) {
  return how(optimize(usualIR(kernel({ args: ARGS, workgroup, name: 'k' }, body)), { kept: ['usually'] }), {
    checked: true,
    width,
  });
}

/** The statements that run when every likely test passes. */
function likelyPath(statements, likely = new Set()) {
  for (const { kind, result } of statements) if (kind === 'likely') likely.add(result);
  return statements.flatMap((statement) => {
    if (statement.kind === 'loop') return [statement, ...likelyPath(statement.body.statements, likely)];
    if (statement.kind !== 'if') return [statement];
    const arms = likely.has(statement.condition)
      ? [statement.whenTrue]
      : [statement.whenTrue, statement.whenFalse];
    return [statement, ...arms.flatMap((arm) => likelyPath(arm.statements, likely))];
  });
}

function summary(program) {
  const path = likelyPath(workOf(program));
  const isVector = (statement) => (statement.lanes ?? (statement.result ? lanesOf(statement.result) : 1)) > 1;
  const count = (kind) => path.filter((statement) => statement.kind === kind && isVector(statement)).length;
  return {
    loads: count('load'),
    stores: count('store'),
    byLane: count('gather') + count('scatter') + count('update'),
    masks: path.filter((statement) => statement.result?.type === 'bool' && isVector(statement)).length,
  };
}

describe.for([4, 8, 16])('with %i lanes, the usual path has only whole vectors and no mask', (width) => {
  test.for([
    [
      'a guarded map',
      [256],
      1,
      ({ w, a, out }, { globalId: { x } }) => {
        if (x >= w) return;
        out[x] = 2 * a[x];
      },
    ],
    [
      'an id put together from its parts',
      [64],
      1,
      ({ h, a, out }, { groupId, groupSize, localId }) => {
        const i = groupId.x * groupSize.x + localId.x;
        if (i < h) out[i] = a[i];
      },
    ],
    [
      'a stencil clamped by min and max',
      [16, 16],
      5,
      ({ w, a, out }, { globalId: { x, y } }) => {
        let sum = 0;
        for (let d = -2; d <= 2; d++) sum += a[y * w + Math.min(Math.max(x + d, 0), w - 1)];
        out[y * w + x] = sum;
      },
    ],
    [
      'a stencil clamped by conditions',
      [8, 8],
      2,
      ({ w, a, out }, { globalId: { x, y } }) => {
        out[y * w + x] = a[y * w + (x > 0 ? x - 1 : 0)] + a[y * w + (x + 1 >= w ? w - 1 : x + 1)];
      },
    ],
    [
      'a mirrored window, centred by half of an argument',
      [16, 16],
      1,
      ({ w, h, a, out }, { globalId: { x, y } }) => {
        const mirror = (i, n) => (i < 0 ? -i : i >= n ? 2 * n - 2 - i : i);
        let sum = 0;
        for (let d = -w; d <= w; d++) sum += a[mirror(y + d, 999) * 1000 + mirror(x + d, 1000) + h / 2];
        out[y * 1000 + x] = sum;
      },
    ],
    [
      'a periodic window whose radius is an argument',
      [16, 16],
      1,
      ({ w, h, a, out }, { globalId: { x, y } }) => {
        let sum = 0;
        for (let d = -h; d <= h; d++) sum += a[((y + d) & (w - 1)) * w + ((x + d + w) % w)];
        out[y * w + x] = sum;
      },
    ],
    [
      'a stencil that skips its border',
      [16, 16],
      2,
      ({ w, a, out }, { globalId: { x, y } }) => {
        if (x === 0 || x === w - 1) return;
        out[y * w + x] = a[y * w + x - 1] + a[y * w + x + 1];
      },
    ],
    [
      'a periodic stencil',
      [64],
      1,
      ({ w, a, out }, { globalId: { x } }) => {
        out[x] = a[(x + 1) % w];
      },
    ],
    [
      'a window whose radius is an argument',
      [32],
      1,
      ({ w, h, a, out }, { globalId: { x } }) => {
        let sum = 0;
        for (let i = x - w; i <= x + w; i++) if (i >= 0 && i < h) sum += a[i];
        out[x] = sum;
      },
    ],
    [
      'rows and columns from one id',
      [64],
      1,
      ({ w, a, out }, { globalId: { x: i } }) => {
        out[i] = a[Math.floor(i / w) * 1000 + (i % w)];
      },
    ],
    [
      'a reversal',
      [64],
      1,
      ({ w, a, out }, { globalId: { x } }) => {
        out[x] = a[w - 1 - x];
      },
    ],
    [
      'rows along x, which moves the lanes to y',
      [16, 16],
      1,
      ({ w, a, out }, { globalId: { x, y } }) => {
        out[x * w + y] = a[x * w + y];
      },
    ],
  ])('%s', ([, workgroup, loads, body]) => {
    expect(summary(lower(workgroup, body, width, lowerBest))).toEqual({
      loads,
      stores: 1,
      byLane: 0,
      masks: 0,
    });
  });
});

test('a tiled product keeps its sum across barriers without gathers or masks', () => {
  const program = lower([16, 16], ({ w, a, out }, { globalId, localId: { x, y }, shared, barrier, f32 }) => {
    const tile = shared(f32, 256);
    let sum = 0;
    for (let start = 0, from = globalId.y * w + x; start < w; start += 16, from += 16) {
      tile[y * 16 + x] = a[from];
      barrier();
      for (let k = 0; k < 16; k++) sum += tile[y * 16 + k] * tile[k * 16 + x];
      barrier();
    }
    out[globalId.y * w + globalId.x] = sum;
  });
  expect(summary(program)).toMatchObject({ byLane: 0, masks: 0 });
});

test('a tree reduction visits only the threads that work, and does not zero what it fills', () => {
  const program = lower([256], ({ a, out }, { globalId, localId: { x }, groupId, shared, barrier, f32 }) => {
    const part = shared(f32, 256);
    part[x] = a[globalId.x];
    for (let s = 128; s > 0; s >>= 1) {
      barrier();
      if (x < s) part[x] += part[x + s];
    }
    if (x === 0) out[groupId.x] = part[0];
  });
  expect(summary(program)).toMatchObject({ byLane: 0, masks: 0 });
  expect(likelyPath(program.body).filter(({ kind }) => kind === 'zero')).toEqual([]);
});

test('threads that each walk their own row run one at a time, with one bounds test in the loop', () => {
  const program = lower([64], ({ a, index, out }, { globalId: { x } }) => {
    let sum = 0;
    for (let k = index[x]; k < index[x + 1]; k++) sum += a[k] * a[index[k]];
    out[x] = sum;
  });
  const row = likelyPath(program.body).findLast(({ kind }) => kind === 'loop');
  expect(program.span).toEqual([1, 1, 1]);
  expect(row.body.statements.filter(({ kind }) => kind === 'gather')).toHaveLength(1);
});

test('lanes past the end of a row write back to the next only after a test of the grid', () => {
  const program = lower([32, 2], ({ out, bins }, { globalId: { x, y } }) => {
    if (x < 20) out[y * 20 + x] = 1;
    bins[y * 32 + x] = 1;
  });
  const masked = [];
  forEachStatement(
    workOf(program),
    ({ kind, args }) => kind === 'store' && masked.push(args[1].kind !== 'constant'),
  );
  expect(masked).toContain(true);
});

test('lanes that an atomic has turned away write nothing back', () => {
  const program = lower([64], ({ out, bins }, { globalId: { x }, atomicAdd }) => {
    if (atomicAdd(bins, x, 1) === 0) out[x] += 1;
  });
  const masked = [];
  forEachStatement(
    workOf(program),
    ({ kind, args }) => kind === 'store' && masked.push(args[1].kind !== 'constant'),
  );
  expect(new Set(masked)).toEqual(new Set([true]));
});

test.for([4, 8, 16])('a wavefront in shared memory keeps its vectors, with %i lanes', (width) => {
  const wavefront = ({ a, out }, { localId: { x: t }, groupId, shared, barrier, f32 }) => {
    const tile = shared(f32, 17 * 17);
    for (let row = 0; row < 16; row++) tile[(row + 1) * 17 + t + 1] = a[groupId.x * 256 + row * 16 + t];
    for (let wave = 0; wave < 31; wave++) {
      barrier();
      const row = wave - t;
      const cell = (row + 1) * 17 + t + 1;
      if (row >= 0 && row < 16) tile[cell] += tile[cell - 18] + tile[cell - 1] + tile[cell - 17];
    }
    barrier();
    out[groupId.x * 16 + t] = tile[16 * 17 + t + 1];
  };
  const { loads, byLane } = summary(lower([16], wavefront, width, lowerBest));
  expect(loads).toBeGreaterThanOrEqual(4);
  expect(byLane).toBe(0);
});

test('a loop down the rows of a matrix has no bounds test in it', () => {
  const program = lower([64], ({ w, a, out }, { globalId: { x, y } }) => {
    let sum = 0;
    for (let k = 0; k < w; k++) sum += a[(y + k) * w] * a[k * w + x];
    out[x] = sum;
  });
  const rows = likelyPath(program.body).findLast(({ kind }) => kind === 'loop');
  expect(rows.body.statements.filter(({ kind }) => kind === 'if' || kind === 'gather')).toEqual([]);
  expect(rows.body.statements.filter(({ unwrapped }) => unwrapped?.length === 1)).toHaveLength(2);
});

test('accesses are prefetched in a grid-stride loop and in a tile of many rows, and not in a plain stream', () => {
  const prefetched = (workgroup, body) =>
    new Set(
      likelyPath(lower(workgroup, body).body).flatMap(({ kind, array }) =>
        kind === 'prefetch' ? array : [],
      ),
    );
  expect(
    prefetched([64], ({ w, a, out }, { globalId, groupCount }) => {
      for (let i = globalId.x; i < w; i += 64 * groupCount.x) out[i] = a[i];
    }),
  ).toEqual(new Set([0, 2]));
  expect(
    prefetched([16, 16], ({ w, a, out }, { globalId: { x, y }, localId, shared, barrier, f32 }) => {
      const tile = shared(f32, 256);
      tile[localId.y * 16 + localId.x] = a[y * w + x];
      barrier();
      out[y * w + x] = tile[localId.x];
    }),
  ).toEqual(new Set([0, 2]));
  expect(
    prefetched([64], ({ w, a, out }, { globalId: { x } }) => {
      for (let i = x; i < w; i += 64) out[x] += a[i];
    }),
  ).toEqual(new Set());
});

describe('a loop that is the same for a whole group', () => {
  /** How many loops lie around the loop that steps by 256. The first is over items, and any other over vectors. */
  function depthOfLoop(statements) {
    const loops = likelyPath(statements).filter(({ kind }) => kind === 'loop');
    const leaps = ({ body }) =>
      body.statements.some(({ op, args }) => op === 'add' && args.some(({ value }) => value === 256));
    const inner = loops.find(leaps);
    return loops.filter(({ body }) => likelyPath(body.statements).includes(inner)).length;
  }

  test('goes in step, so that its vectors walk a buffer once', () => {
    const { body } = lower([256], ({ w, a, out }, { localId, barrier }) => {
      out[localId.x] = 1;
      barrier();
      for (let at = 0; at < w; at += 256) out[at + localId.x] += a[at + localId.x];
    });
    expect(depthOfLoop(body)).toBe(1);
  });

  test('stays inside each vector if it carries a sum', () => {
    const { body } = lower([256], ({ w, a, out }, { localId, barrier }) => {
      out[localId.x] = 1;
      barrier();
      let sum = 0;
      for (let at = 0; at < w; at += 256) sum += a[at + localId.x];
      out[255 - localId.x] += sum;
    });
    expect(depthOfLoop(body)).toBe(2);
  });

  test('divides an index once for each vector', () => {
    const program = lower([8], ({ w, a, out }, { globalId, localId, barrier }) => {
      out[localId.x] = 1;
      barrier();
      for (let row = 0; row < w; row++) out[row * w + globalId.x] += a[(row * w + globalId.x) % a.length];
    });
    expect(summary(program)).toMatchObject({ byLane: 0, masks: 0 });
  });
});

test('a transpose moves blocks of a band of rows', () => {
  const program = lower(
    [16, 16],
    ({ w, a, out }, { globalId: { x, y } }) => void (out[x * w + y] = a[y * w + x]),
  );
  const kinds = likelyPath(workOf(program)).map(({ kind }) => kind);
  expect(program.span[program.axes[1]]).toBe(16);
  expect(kinds).toContain('blocks');
  expect(kinds).not.toContain('spaced');
});

describe('a test for failure in a loop is off the usual path, and leaves the tiling alone', () => {
  /** Lowers the kernel without its store to `bins`, and then with a `fail` in that place. */
  function compare(body, uses, width) {
    const ir = usualIR(kernel({ args: ARGS, workgroup: [256], uses }, body));
    const [plain, failing] = [false, true].map((fails) => {
      const changed = rewrite(ir, ({ kind, array, at }, out) => {
        if (kind !== 'store' || ir.arrays[array].name !== 'bins') return undefined;
        if (fails) out.emit({ kind: 'fail', site: 1, message: '', args: [], at });
        return [];
      });
      return lowerKernel(optimize(changed), { checked: true, width });
    });
    expect(mayFail(failing.kernel)).toBe(true);
    expect(likelyPath(failing.body).map(({ kind }) => kind)).not.toContain('fail');
    expect(failing.span).toEqual(plain.span);
    return [summary(plain), summary(failing)];
  }

  test.for([0, 1, 2, 3, 4, 5, 6, 7, 8])('of a counter, with %i more steps in each pass', (steps) => {
    const body = ({ w, h, a, out, bins }, { globalId: { x }, factors }) => {
      let sum = 0;
      for (let i = 0; i < w; i++) {
        if (i === h) bins[0] = 1;
        sum += a[i * 1024 + x];
        for (const factor of factors) sum *= factor;
      }
      out[x] = sum;
    };
    const [plain, failing] = compare(body, { factors: Array(steps).fill(3) }, 8);
    expect(failing).toEqual(plain);
  });

  test.for([4, 8, 16])('of the depth of a walk, with %i lanes', (width) => {
    const body = ({ w, a, index, out, bins }, { globalId: { x }, i32 }) => {
      let [sum, top] = [0, 0];
      for (let at = x & 1023; at > 0; at = i32(index[at])) {
        top = (top + 1 + (at & 1)) | 0;
        if (top > w) bins[0] = 1;
        sum += a[top & 1023];
      }
      out[x] = sum;
    };
    const [plain, failing] = compare(body, {}, width);
    expect(failing.byLane).toBe(plain.byLane);
  });
});

test('only blind atomics of one kind are totalled in private', () => {
  const combinable = (body) => [...lower([64], body).combinable.values()];
  expect(
    combinable(({ index, bins }, { globalId, atomicAdd }) => void atomicAdd(bins, index[globalId.x], 1)),
  ).toEqual(['add']);
  expect(combinable(({ out, bins }, { atomicAdd }) => void (out[atomicAdd(bins, 0, 1)] = 1))).toEqual([]);
  expect(
    combinable(({ bins }, { atomicAdd, atomicMax }) => void (atomicAdd(bins, 0, 1), atomicMax(bins, 0, 9))),
  ).toEqual([]);
  expect(
    combinable(({ out, bins }, { atomicAdd }) => void (atomicAdd(bins, 0, 1), (out[0] = bins[1]))),
  ).toEqual([]);
});

test('deeply nested loops that all diverge lower to code of linear size', () => {
  const sizeAt = (depth) => {
    const heads = Array.from(
      { length: depth },
      (_, level) => `for (let i${level} = 0; i${level} < s + w; i${level}++) { s += index[x];`,
    );
    // oxlint-disable-next-line typescript/no-implied-eval
    const body = new Function(
      '{ w, index, bins }',
      '{ globalId: { x } }',
      `let s = 0; ${heads.join('')}${'}'.repeat(depth)} bins[x] = s;`,
    );
    let size = 0;
    forEachStatement(lower([64], body).body, () => size++);
    return size;
  };
  expect(sizeAt(24)).toBeLessThan(2.2 * sizeAt(12));
});

describe('what a GPU needs and a processor does not', () => {
  const kindsOn = (program) => likelyPath(workOf(program)).map(({ kind }) => kind);
  const best = (workgroup, body) => lower(workgroup, body, 8, lowerBest);

  test.for([
    [
      'by the threads at its edges',
      ({ w, a, out }, { globalId: { x }, localId: { x: t }, shared, barrier, f32 }) => {
        const tile = shared(f32, 66);
        tile[t + 1] = a[x];
        if (t === 0) tile[0] = a[Math.max(x - 1, 0)];
        if (t === 63) tile[65] = x + 1 < w ? a[x + 1] : 0;
        barrier();
        out[x] = tile[t] + tile[t + 1] + tile[t + 2];
      },
    ],
    [
      'in a loop',
      ({ a, out }, { globalId: { x }, groupId, localId: { x: t }, shared, barrier, f32 }) => {
        const tile = shared(f32, 66);
        for (let i = t; i < 66; i += 64) tile[i] = a[Math.max(groupId.x * 64 + i - 1, 0)];
        barrier();
        out[x] = tile[t] + tile[t + 1] + tile[t + 2];
      },
    ],
    [
      'by groups that overlap',
      ({ a, out }, { groupId, localId: { x: t }, shared, barrier, f32 }) => {
        const [tile, x] = [shared(f32, 64), groupId.x * 62 + t - 1];
        tile[t] = a[Math.max(x, 0)];
        barrier();
        if (t > 0 && t < 63) out[x] = tile[t - 1] + tile[t] + tile[t + 1];
      },
    ],
  ])('a halo tile that is filled %s is read through', ([, body]) => {
    expect(summary(best([64], body))).toEqual({ loads: 3, stores: 1, byLane: 0, masks: 0 });
  });

  test('butterflies run with a group in each lane', () => {
    const program = best([64], ({ a, out }, { groupId, localId: { x: t }, shared, barrier, f32 }) => {
      const s = shared(f32, 128);
      for (let i = t; i < 128; i += 64) s[i] = a[groupId.x * 128 + i];
      for (let half = 1; half < 8; half *= 2) {
        barrier();
        const p = 2 * t - (t & (half - 1));
        [s[p], s[p + half]] = [s[p] + s[p + half], s[p] - s[p + half]];
      }
      barrier();
      out[groupId.x * 64 + t] = s[2 * t];
    });
    expect(program.span).toEqual([8 * 64, 1, 1]);
    expect(summary(program)).toMatchObject({ byLane: 0, masks: 0 });
  });

  test('a step of a scan keeps nothing in memory across its inner barrier', () => {
    const { arrays, kernel: ir } = best(
      [256],
      ({ a, out }, { globalId, localId: { x: t }, shared, barrier, f32 }) => {
        const sums = shared(f32, 256);
        sums[t] = a[globalId.x];
        barrier();
        for (let gap = 1; gap < 256; gap *= 2) {
          const before = t >= gap ? sums[t - gap] : 0;
          barrier();
          sums[t] += before;
          barrier();
        }
        out[globalId.x] = sums[t];
      },
    );
    expect(arrays).toHaveLength(ir.arrays.length);
  });

  test('a stride that is halved as a float still gives whole vectors', () => {
    const program = best(
      [64],
      ({ a, out }, { globalId, groupId, localId: { x: t }, shared, barrier, f32 }) => {
        const part = shared(f32, 64);
        part[t] = a[globalId.x];
        for (let s = 32; s >= 1; s /= 2) {
          barrier();
          if (t < s) part[t] += part[t + s];
        }
        if (t === 0) out[groupId.x] = part[0];
      },
    );
    expect(summary(program)).toMatchObject({ byLane: 0, masks: 0 });
  });

  test('a product that adds to its output keeps four rows of sums in registers', () => {
    const program = best([16, 16], ({ w, a, out }, { globalId: { x, y } }) => {
      for (let k = 0; k < w; k++) out[y * w + x] += a[y * w + k] * a[k * w + x];
    });
    const pass = likelyPath(workOf(program)).find(({ kind }) => kind === 'loop').body.statements;
    expect(pass.filter(({ kind, result }) => kind === 'load' && lanesOf(result) > 1)).toHaveLength(1);
    expect(pass.filter(({ op }) => op === 'fma')).toHaveLength(4);
    expect(pass.map(({ kind }) => kind)).not.toContain('store');
  });

  test('a gathered vec3 is one block for each lane', () => {
    const kinds = kindsOn(
      best([64], ({ a, index, out }, { globalId: { x } }) => {
        const j = 3 * (index[x] & 0xffff);
        out[x] = a[j] * a[j + 1] + a[j + 2];
      }),
    );
    expect(kinds.filter((kind) => kind === 'blocks')).toHaveLength(4);
    expect(kinds).not.toContain('gather');
  });

  test('a store that only its own thread can make is a blend, and any other keeps its mask', () => {
    const isMasked = (body) =>
      likelyPath(workOf(best([16, 16], body))).some(
        ({ kind, args }) => kind === 'store' && args[1].kind !== 'constant',
      );
    expect(
      isMasked(({ w, a, out }, { globalId: { x, y } }) => {
        if (x < w && a[x] < out[y * w + x]) out[y * w + x] = a[x];
      }),
    ).toBe(false);
    expect(
      isMasked(({ w, a, out }, { globalId: { x, y } }) => {
        if (a[y * w + x] > 0 && out[x] === 0) out[x] = 1;
      }),
    ).toBe(true);
  });
});

test.for([4, 8, 16])('threads that sum rows of one length stay side by side, in %i lanes', (width) => {
  const rowSums = ({ w, a, out }, { globalId: { x } }) => {
    let sum = 0;
    for (let j = 0; j < w; j++) sum += a[x * w + j] * a[j];
    out[x] = sum;
  };
  expect(likelyPath(workOf(lower([64], rowSums, width))).map(({ kind }) => kind)).toContain('blocks');
});

describe.for([4, 8, 16])('with %i lanes, a loop whose range comes from data', (width) => {
  const innermostLoops = (program) =>
    likelyPath(workOf(program))
      .filter(({ kind }) => kind === 'loop')
      .map(({ body }) => likelyPath(body.statements))
      .filter((pass) => pass.every(({ kind }) => kind !== 'loop'));
  const hasVector = (pass, kinds) =>
    pass.some(({ kind, result }) => kinds.includes(kind) && result && lanesOf(result) > 1);

  test('has its passes in the lanes, if their order does not matter', () => {
    const segments = ({ a, index, out }, { globalId: { x } }) => {
      let most = 0;
      for (let j = index[x] & 0xffff; j < (index[x + 1] & 0xffff); j++) most = Math.max(most, a[j]);
      out[x] = most;
    };
    const [pass, ...others] = innermostLoops(lower([64], segments, width));
    expect([hasVector(pass, ['load']), hasVector(pass, ['gather']), others]).toEqual([true, false, []]);
  });

  test('is swept by one counter for all the lanes, unless their ranges are far apart', () => {
    const neighbours = ({ a, index, out }, { globalId: { x } }) => {
      let sum = 0;
      for (let j = index[x] & 0xffff; j < index[x] >>> 16; j++) sum += Math.exp(a[j] - a[x]);
      out[x] = sum;
    };
    const passes = innermostLoops(lower([64], neighbours, width));
    expect(passes.map((pass) => hasVector(pass, ['gather']))).toEqual([false, true]);
  });
});
