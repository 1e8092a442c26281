/** Follows one path for each pixel through four diffuse bounces, walking a tree of boxes with a stack. */
import { f32, i32, input, kernel, output } from 'lanewise';
import { closeTo } from '../answers.js';
import { program } from '../program.js';
import { vec3, type Vec3 } from '../vectors.js';
import { triangleSoup, type Soup } from './triangle-soup.js';

const [WIDTH, HEIGHT] = [192, 128];

/** Advances a PCG generator, and gives a number in [0, 1). */
function draw(generator: { state: number }): number {
  generator.state = (Math.imul(generator.state, 747796405) + 2891336453) >>> 0;
  const word = Math.imul((generator.state >>> ((generator.state >>> 28) + 4)) ^ generator.state, 277803737);
  return (((word >>> 22) ^ word) >>> 8) / 16777216;
}

const trace = kernel(
  {
    name: 'trace',
    args: { triangles: input(f32), boxes: input(f32), nodes: input(i32), image: output(f32) },
    workgroup: [8, 8],
    uses: { vec3, draw, WIDTH, HEIGHT },
  },
  ({ triangles, boxes, nodes, image }, { globalId: { x, y }, local, i32, vec3, draw, WIDTH, HEIGHT }) => {
    const generator = { state: (y * WIDTH + x) >>> 0 };
    const pending = local(i32, 32);
    let origin = { x: 0, y: 0, z: -9 };
    let heading = vec3.normalised({
      x: (x + draw(generator) - WIDTH / 2) / HEIGHT,
      y: (y + draw(generator) - HEIGHT / 2) / HEIGHT,
      z: 1,
    });
    let [carried, light] = [1, 0];
    for (let bounce = 0; bounce < 4; bounce++) {
      const inverse = { x: 1 / heading.x, y: 1 / heading.y, z: 1 / heading.z };
      let [nearest, struck, depth] = [1e30, -1, 0];
      pending[depth++] = 0;
      while (depth > 0) {
        const node = pending[--depth]!;
        const low = vec3.times(vec3.minus(vec3.load(boxes, 2 * node), origin), inverse);
        const high = vec3.times(vec3.minus(vec3.load(boxes, 2 * node + 1), origin), inverse);
        const enters = Math.max(Math.min(low.x, high.x), Math.min(low.y, high.y), Math.min(low.z, high.z), 0);
        const leaves = Math.min(
          Math.max(low.x, high.x),
          Math.max(low.y, high.y),
          Math.max(low.z, high.z),
          nearest,
        );
        if (enters > leaves) continue;
        const [first, count] = [nodes[2 * node]!, nodes[2 * node + 1]!];
        if (count === 0) {
          pending[depth++] = first + 1;
          pending[depth++] = first;
        }
        for (let t = first; t < first + count; t++) {
          const [edgeU, edgeV] = [vec3.load(triangles, 3 * t + 1), vec3.load(triangles, 3 * t + 2)];
          const acrossV = vec3.cross(heading, edgeV);
          const scale = 1 / vec3.dot(edgeU, acrossV);
          const offset = vec3.minus(origin, vec3.load(triangles, 3 * t));
          const u = vec3.dot(offset, acrossV) * scale;
          if (u < 0 || u > 1) continue;
          const acrossU = vec3.cross(offset, edgeU);
          const v = vec3.dot(heading, acrossU) * scale;
          const distance = vec3.dot(edgeV, acrossU) * scale;
          if (v >= 0 && u + v <= 1 && distance > 1e-3 && distance < nearest) {
            nearest = distance;
            struck = t;
          }
        }
      }
      if (struck < 0) {
        light = carried * (0.6 + 0.4 * heading.y);
        break;
      }
      let normal = vec3.normalised(
        vec3.cross(vec3.load(triangles, 3 * struck + 1), vec3.load(triangles, 3 * struck + 2)),
      );
      if (vec3.dot(normal, heading) > 0) normal = vec3.scaled(normal, -1);
      const z = 2 * draw(generator) - 1;
      const angle = 2 * Math.PI * draw(generator);
      const ring = Math.sqrt(1 - z * z);
      origin = vec3.plus(origin, vec3.scaled(heading, nearest));
      heading = vec3.normalised(
        vec3.plus(normal, { x: ring * Math.cos(angle), y: ring * Math.sin(angle), z }),
      );
      carried *= 0.7;
    }
    image[y * WIDTH + x] = light;
  },
);

/** Where a ray first meets a triangle's plane inside its edges, by recursion down the tree. */
function firstHit(
  { triangles, boxes, nodes }: Soup,
  from: Vec3,
  along: Vec3,
): { point: Vec3; normal: Vec3 } | undefined {
  const { load, cross, dot, minus, plus, scaled } = vec3;
  const [start, step] = [
    [from.x, from.y, from.z],
    [along.x, along.y, along.z],
  ];
  let nearest = Infinity;
  let hit;
  const visit = (node: number): void => {
    let [near, far] = [0, nearest];
    for (let axis = 0; axis < 3; axis++) {
      const back = step[axis]! < 0 ? 3 : 0;
      near = Math.max(near, (boxes[6 * node + back + axis]! - start[axis]!) / step[axis]!);
      far = Math.min(far, (boxes[6 * node + 3 - back + axis]! - start[axis]!) / step[axis]!);
    }
    if (near > far) return;
    const [first, count] = [nodes[2 * node]!, nodes[2 * node + 1]!];
    if (count === 0) [first, first + 1].forEach(visit);
    for (let t = 3 * first; t < 3 * (first + count); t += 3) {
      const [corner, a, b] = [load(triangles, t), load(triangles, t + 1), load(triangles, t + 2)];
      const normal = cross(a, b);
      const distance = dot(minus(corner, from), normal) / dot(along, normal);
      const point = plus(from, scaled(along, distance));
      const [u, v] = [
        dot(cross(minus(point, corner), b), normal),
        dot(cross(a, minus(point, corner)), normal),
      ];
      if (u < 0 || v < 0 || u + v > dot(normal, normal) || distance <= 1e-3 || distance >= nearest) continue;
      nearest = distance;
      hit = { point, normal: vec3.normalised(scaled(normal, -dot(normal, along))) };
    }
  };
  visit(0);
  return hit;
}

export const pathTracer = program({
  name: 'path-tracer',
  kernels: [trace],
  launching: 'direct',
  data(size) {
    const [count, rows] = size === 'small' ? [256, 16] : [4096, HEIGHT];
    return { rows, ...triangleSoup(count), image: new Float32Array(WIDTH * rows) };
  },
  answer({ rows, ...soup }) {
    const image = new Float64Array(WIDTH * rows).map((_, pixel) => {
      const generator = { state: pixel };
      const shine = (from: Vec3, towards: Vec3, bounces: number): number => {
        if (bounces === 0) return 0;
        const along = vec3.normalised(towards);
        const hit = firstHit(soup, from, along);
        if (!hit) return 0.6 + 0.4 * along.y;
        const [tilt, turn] = [Math.acos(2 * draw(generator) - 1), 2 * Math.PI * draw(generator)];
        const scatter = {
          x: Math.sin(tilt) * Math.cos(turn),
          y: Math.sin(tilt) * Math.sin(turn),
          z: Math.cos(tilt),
        };
        return 0.7 * shine(hit.point, vec3.plus(hit.normal, scatter), bounces - 1);
      };
      const x = (pixel % WIDTH) + draw(generator) - WIDTH / 2;
      const y = Math.floor(pixel / WIDTH) + draw(generator) - HEIGHT / 2;
      return shine({ x: 0, y: 0, z: -9 }, { x, y, z: HEIGHT }, 4);
    });
    // A ray that grazes an edge may go either way in f32.
    return { image: closeTo(image, 1e-3, 0.001) };
  },
  prepare({ rows, ...buffers }) {
    return (queue) => queue.launch(trace, buffers, { threads: [WIDTH, rows] });
  },
});
