/** Results are tested on every backend. These tests hold the choice of widths to what makes kernels fast. */
import { expect, test } from 'vitest';
import { seeded } from '../../test/random-ir.js';
import { Definitions, isGuard } from '../analysis/values/definitions.js';
import { variantsOf } from '../at-once.js';
import { i32, input, kernel, output, u32 } from '../index.js';
import { blocksOf, resultsOf } from '../ir/walk.js';
import { finish } from '../steps.js';

const ARGS = { w: i32, dx: i32, x: input(i32), seeds: input(u32), out: output(i32) };
const variantsFor = (body) =>
  variantsOf(kernel({ args: ARGS }, body), { hasDoubles: true, subgroupSize: 32 });

function hasUsualDoubles({ body }) {
  const definitions = finish(Definitions.find(body.statements));
  const holdsDoubles = ({ statements }) =>
    statements.some(
      (statement) =>
        resultsOf(statement).some(({ type }) => type === 'f64') ||
        blocksOf(statement)
          .slice(0, isGuard(definitions.of, statement) ? 1 : 2)
          .some(holdsDoubles),
    );
  return holdsDoubles(body);
}

const launchOf = (w, dx, threads = 64) => ({
  threads: [threads, 1, 1] as const,
  buffers: [{ length: 1000 }, { length: 1000 }, { length: 1000 }],
  scalars: [w, dx],
});

test.each(
  Object.entries({
    'an index of ids and sizes': ({ w, x, out }, { globalId: { x: i } }) => {
      out[i] = x[Math.floor(i / w) * w + (i % w)];
    },
    'a remainder of loaded numbers': ({ w, x, out }, { globalId: { x: i } }) => {
      out[i] = (x[i] * 31 + x[i + 1]) % w;
    },
    'a generator that is seeded with a u32': ({ seeds, out }, { globalId: { x: i } }) => {
      let [state, heads] = [seeds[i], 0];
      for (let k = 0; k < 100; k++) {
        state ^= state << 13;
        state ^= state >>> 17;
        if ((state >>> 0) / 2 ** 32 < 0.5) heads++;
      }
      out[i] = heads;
    },
    'a number that a loop may grow': ({ x, out }, { globalId: { x: i } }) => {
      let steps = 0;
      for (let v = x[i]; v > 1; steps++) v = v % 2 === 1 ? 3 * v + 1 : Math.floor(v / 2);
      out[i] = steps;
    },
    'a count of digits': ({ x, out }, { globalId: { x: i } }) => {
      out[i] = Math.floor(Math.log10(x[i])) + 1;
    },
  }),
)('%s has no double on its usual path', (_, body) => {
  const variants = variantsFor(body);
  expect(variants.choose(launchOf(640, 1)).ir).toBe(variants.usual);
  expect(hasUsualDoubles(variants.usual)).toBe(false);
});

const scaled = ({ w, dx, out }, { globalId: { x: i } }) => {
  out[i] = (i * w + dx) % 1000;
};

test('only a launch that passes 32 bits gets a wide variant', () => {
  const variants = variantsFor(scaled);
  expect(hasUsualDoubles(variants.choose(launchOf(2 ** 20, 1, 2 ** 20)).ir)).toBe(true);
  expect(hasUsualDoubles(variants.choose(launchOf(2 ** 20, 1, 2 ** 10)).ir)).toBe(false);
});

test('arguments that change at each launch soon need no more searches', () => {
  const [variants, random] = [variantsFor(scaled), seeded(3)];
  const chosen = Array.from({ length: 2000 }, () =>
    variants.choose(launchOf(Math.floor(random() * 200) - 100, (random() * 2 ** 32) | 0)),
  );
  expect(new Set(chosen.slice(1000)).size).toBeLessThan(20);
});
