import { seeded } from '../../inputs.js';

export type Soup = {
  /** A corner and two edges for each triangle, in the order of the leaves. */
  triangles: Float32Array;
  /** The low and high corners of each node's box. */
  boxes: Float32Array;
  /** For a leaf, its first triangle and their number. For any other node, the first of its two children, and 0. */
  nodes: Int32Array;
};

/** Random triangles under a tree of boxes, split at the median of each axis in turn. `count` is a power of two. */
export function triangleSoup(count: number): Soup {
  const random = seeded(1);
  const all = Array.from({ length: count }, () =>
    Float32Array.from({ length: 9 }, (_, i) => (random() - 0.5) * (i < 3 ? 8 : 1)),
  );
  const soup = {
    triangles: new Float32Array(9 * count),
    boxes: new Float32Array(3 * count),
    nodes: new Int32Array(count),
  };
  let used = 1;
  const build = (node: number, own: Float32Array[], first: number, depth: number): void => {
    for (const axis of [0, 1, 2]) {
      const reach = own.flatMap((t) => [0, t[3 + axis]!, t[6 + axis]!].map((edge) => t[axis]! + edge));
      soup.boxes[6 * node + axis] = Math.min(...reach);
      soup.boxes[6 * node + 3 + axis] = Math.max(...reach);
    }
    if (own.length <= 4) {
      soup.nodes.set([first, own.length], 2 * node);
      own.forEach((triangle, i) => soup.triangles.set(triangle, 9 * (first + i)));
      return;
    }
    const sorted = own.toSorted((a, b) => a[depth % 3]! - b[depth % 3]!);
    const [child, half] = [used, own.length / 2];
    soup.nodes[2 * node] = child;
    used += 2;
    build(child, sorted.slice(0, half), first, depth + 1);
    build(child + 1, sorted.slice(half), first + half, depth + 1);
  };
  build(0, all, 0, 0);
  return soup;
}
