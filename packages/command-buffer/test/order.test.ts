import { instance } from '@viz-js/viz';
import { i32, kernel, output } from '@lanewise/core';
import { expect, test } from 'vitest';
import { record, type CommandBuffer, type Recorder } from '../src/index.js';
import { dryRun, mixInto } from './dry-run.js';

const edges = (commands: CommandBuffer) =>
  Object.fromEntries(commands.nodes().map(({ id, dependencies }) => [id, dependencies]));

function seeded(seed: number) {
  return (count: number) => ((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) >>> 8) % count;
}

test('readers wait for the writer, the next writer waits for them, and the implied edge is dropped', () => {
  const { device, a, b, c } = dryRun();
  const commands = record(device, (r) => [
    r.fill(a, 1),
    r.copy(a, b),
    r.copy(a, c),
    r.fill(a, 2),
    mixInto(r, a, b),
  ]);
  expect(edges(commands)).toEqual({ 0: [], 1: [0], 2: [0], 3: [1, 2], 4: [3] });
});

test('disjoint views of one buffer are independent', () => {
  const { device, a, b } = dryRun();
  const commands = record(device, (r) => [
    r.fill(a.subarray(0, 2), 1),
    r.fill(a.subarray(2), 2),
    r.copy(a, b),
  ]);
  expect(edges(commands)).toEqual({ 0: [], 1: [], 2: [0, 1] });
});

test('a branch waits for what its bodies use, and its bodies are listed with it', () => {
  const { device, a, b, c, d } = dryRun();
  const commands = record(device, (r) => {
    r.fill(b, 1);
    r.fill(d, 1);
    r.if(
      a,
      (r) => r.copy(b, c),
      (r) => [r.fill(c, 0), r.fill(c, 1)],
    );
    r.copy(c, a);
  });
  expect(edges(commands)).toEqual({ 0: [], 1: [], 2: [0], 3: [], 4: [], 5: [4], 6: [2] });
  expect(commands.nodes().map(({ parent }) => parent && `${parent.id} ${parent.body}`)).toEqual([
    undefined,
    undefined,
    undefined,
    '2 then',
    '2 else',
    '2 else',
    undefined,
  ]);
});

test('the edges of random commands, and of their updates, are the fewest that order every conflict', () => {
  const { device, buffer } = dryRun();
  const buffers = [buffer(12), buffer(12), buffer(12)];
  for (let seed = 1; seed <= 60; seed++) {
    const draw = seeded(seed);
    const range = (array: number, length: number) => ({ array, start: draw(13 - length), length });
    const copies = () =>
      Array.from({ length: 25 }, () => {
        const [array, length] = [draw(3), [2, 5, 12][draw(3)]!];
        return { from: range(array, length), to: range((array + 1 + draw(2)) % 3, length) };
      });
    type Range = ReturnType<typeof range>;
    const view = ({ array, start, length }: Range) => buffers[array]!.subarray(start, start + length);
    const meet = (p: Range, q: Range) =>
      p.array === q.array && p.start < q.start + q.length && q.start < p.start + p.length;
    const first = copies();
    const rotate = (r: Range) => ({ ...r, array: (r.array + 1) % 3 });
    const rotated = first.map(({ from, to }) => ({ from: rotate(from), to: rotate(to) }));
    const oneChanged = rotated.with(draw(25), copies()[0]!);
    let commands: CommandBuffer | undefined;
    for (const list of [first, rotated, oneChanged, copies()]) {
      const build = (r: Recorder) => list.forEach(({ from, to }) => r.copy(view(from), view(to)));
      if (commands) commands.update(build);
      else commands = record(device, build);
      const ancestors: Set<number>[] = [];
      const expected = list.map((own, id) => {
        const conflicts = [...Array(id).keys()].filter(
          (i) => meet(list[i]!.to, own.from) || meet(list[i]!.to, own.to) || meet(list[i]!.from, own.to),
        );
        const implied = new Set(conflicts.flatMap((i) => [...ancestors[i]!]));
        ancestors.push(new Set([...implied, ...conflicts]));
        return conflicts.filter((i) => !implied.has(i));
      });
      expect(
        commands.nodes().map(({ dependencies }) => dependencies),
        `seed ${seed}`,
      ).toEqual(expected);
    }
  }
});

test('a barrier reuses a node where one will do, and gets its own where it must', () => {
  const { device, a, b, c, d } = dryRun();
  const commands = record(device, (r) => {
    r.barrier();
    r.fill(a, 0);
    r.barrier();
    r.fill(b, 0);
    r.fill(c, 0);
    r.barrier();
    r.barrier();
    r.fill(d, 0);
  });
  expect(commands.barriers().map(({ id, node }) => [id, node])).toEqual([
    [0, undefined],
    [2, 1],
    [5, 5],
    [6, 5],
  ]);
  expect(edges(commands)).toEqual({ 1: [], 3: [1], 4: [1], 5: [3, 4], 7: [5] });
});

test('barriers order one scope, several, or one before another, and leave the rest alone', () => {
  const { device, buffer } = dryRun();
  const order = (barrier: (r: Recorder) => unknown) => {
    const commands = record(device, (r) => {
      const fillEach = () => ['x', 'y', 'z'].forEach((name) => r.scope(name).fill(buffer(), 0));
      fillEach();
      barrier(r);
      fillEach();
    });
    return commands
      .nodes()
      .slice(3)
      .map(({ dependencies }) => dependencies);
  };
  expect(order((r) => r.scope('x').barrier())).toEqual([[0], [], []]);
  expect(order((r) => r.barrier(['x', 'y']))).toEqual([[0, 1], [3], [3], []]);
  expect(order((r) => r.barrier({ from: 'x', to: 'z' }))).toEqual([[], [], [0]]);
});

test.each([
  [
    'writes to parts of a buffer, and then reads all of it',
    (i: number, half: number) => (i < half ? 'part' : 'whole'),
  ],
  ['writes one part and reads the whole by turns', (i: number) => (i % 2 ? 'first' : 'whole')],
  ['alternates between new parts and the whole', (i: number) => (i % 2 ? 'part' : 'whole')],
])('100,000 commands have few edges each, in a recording that %s', (_, kindOf) => {
  const { device, buffer } = dryRun();
  const large = buffer(100_000);
  const commands = record(device, (r) => {
    for (let i = 0; i < 100_000; i++) {
      if (kindOf(i, 50_000) === 'part') r.fill(large.subarray(i, i + 1), 0);
      else if (kindOf(i, 50_000) === 'first') r.fill(large.subarray(0, 1), 0);
      else mixInto(r, large, buffer(1));
    }
  });
  expect(commands.nodes().reduce((sum, { dependencies }) => sum + dependencies.length, 0)).toBeLessThan(
    3_300_000,
  );
});

test('Graphviz reads the picture, with bodies as clusters and any name as plain text', async () => {
  const { device, a, b } = dryRun();
  const name = 'a"];} \\N &amp; <b>\\';
  const odd = kernel({ name, args: { y: output(i32) } }, () => {});
  const inner = record(device, (r) => r.case(a, [(r) => r.fill(b, 0), () => {}, (r) => r.fill(b, 2)]), {
    name,
  });
  const commands = record(device, (r) => {
    r.while(a, (r) => r.nest(inner), {
      condition: (r) => r.scope(name).launch(odd, { y: a }, { threads: [1] }),
    });
    r.copy(b, a);
  });
  const viz = await instance();
  const { objects, edges } = viz.renderJSON(commands.toDot()) as {
    objects: { name: string; label: string; nodes: number[] }[];
    edges: { style?: string }[];
  };
  const clusters = objects.filter((object) => object.name.startsWith('cluster'));
  expect(clusters.map(({ label, nodes }) => [label, nodes.length])).toEqual([
    ['condition', 1],
    ['body', 4],
    ['body', 3],
    ['0', 1],
    ['2', 1],
  ]);
  expect(edges.filter(({ style }) => !style)).toHaveLength(1);
  const svg = viz.renderString(commands.toDot(), { format: 'svg' });
  const escaped = 'a&quot;];} \\N &amp;amp; &lt;b&gt;\\';
  for (const start of ['1:', 'scope', '2:']) expect(svg).toContain(`>${start} ${escaped}</text>`);
});
