/** All shortest paths, with one launch for each node that a path may pass through. */
import { i32, kernel, output } from 'lanewise';
import { wholeNumbers } from '../../inputs.js';
import { exactly } from '../answers.js';
import { program } from '../program.js';

const passThrough = kernel(
  { name: 'passThrough', args: { n: i32, k: i32, distances: output(i32) }, workgroup: [32, 8] },
  ({ n, k, distances }, { groupId, groupSize, localId }) => {
    const j = groupId.x * groupSize.x + localId.x;
    const i = groupId.y * groupSize.y + localId.y;
    if (i < n && j < n) {
      const detour = distances[i * n + k]! + distances[k * n + j]!;
      if (detour < distances[i * n + j]!) distances[i * n + j] = detour;
    }
  },
);

export const floydWarshall = program({
  name: 'floyd-warshall',
  kernels: [passThrough],
  launching: 'replayed',
  data(size) {
    const n = size === 'small' ? 43 : 360;
    const roads = new Int32Array(wholeNumbers(1, n * n, 1, 1000)).map((length, i) =>
      i % (n + 1) ? length : 0,
    );
    return { n, roads, distances: new Int32Array(n * n) };
  },
  answer({ n, roads }) {
    const distances = roads.slice();
    // Dijkstra's search, from each node.
    for (let from = 0; from < n; from++) {
      const best = distances.subarray(from * n, from * n + n);
      const open = new Set(best.keys());
      while (open.size > 0) {
        let nearest = -1;
        for (const node of open) if (nearest < 0 || best[node]! < best[nearest]!) nearest = node;
        open.delete(nearest);
        for (let to = 0; to < n; to++)
          best[to] = Math.min(best[to]!, best[nearest]! + roads[nearest * n + to]!);
      }
    }
    return { distances: exactly(distances) };
  },
  prepare({ n, roads, distances }) {
    const groups = [Math.ceil(n / 32), Math.ceil(n / 8)] as const;
    return (queue) => {
      queue.copy(roads, distances);
      for (let k = 0; k < n; k++) queue.launch(passThrough, { n, k, distances }, { groups });
    };
  },
});
