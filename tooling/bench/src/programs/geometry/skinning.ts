/** Bends a mesh by four bones at each vertex, then finds its normals by adding each face's to its corners. */
import { f32, i32, input, kernel, output, u32, u8 } from 'lanewise';
import { uniform } from '../../inputs.js';
import { closeTo } from '../answers.js';
import { program } from '../program.js';
import { vec3 } from '../vectors.js';

const BONES = 64;

const skin = kernel(
  {
    name: 'skin',
    args: {
      n: i32,
      bones: input(f32),
      joints: input(u8),
      weights: input(f32),
      rest: input(f32),
      posed: output(f32),
    },
    uses: { vec3 },
  },
  ({ n, bones, joints, weights, rest, posed }, { globalId: { x: vertex }, vec3 }) => {
    if (vertex >= n) return;
    const p = vec3.load(rest, vertex);
    let sum = { x: 0, y: 0, z: 0 };
    for (let k = 0; k < 4; k++) {
      const m = 12 * joints[4 * vertex + k]!;
      const moved = {
        x: bones[m]! * p.x + bones[m + 3]! * p.y + bones[m + 6]! * p.z + bones[m + 9]!,
        y: bones[m + 1]! * p.x + bones[m + 4]! * p.y + bones[m + 7]! * p.z + bones[m + 10]!,
        z: bones[m + 2]! * p.x + bones[m + 5]! * p.y + bones[m + 8]! * p.z + bones[m + 11]!,
      };
      sum = vec3.plus(sum, vec3.scaled(moved, weights[4 * vertex + k]!));
    }
    vec3.store(posed, vertex, sum);
  },
);

const addFaces = kernel(
  {
    name: 'addFaces',
    args: { faces: i32, corners: input(u32), posed: input(f32), normals: output(f32) },
    uses: { vec3 },
  },
  ({ faces, corners, posed, normals }, { globalId: { x: face }, atomicAdd, vec3 }) => {
    if (face >= faces) return;
    const [a, b, c] = [corners[3 * face]!, corners[3 * face + 1]!, corners[3 * face + 2]!];
    const origin = vec3.load(posed, a);
    const normal = vec3.cross(
      vec3.minus(vec3.load(posed, b), origin),
      vec3.minus(vec3.load(posed, c), origin),
    );
    for (const vertex of [a, b, c]) {
      atomicAdd(normals, 3 * vertex, normal.x);
      atomicAdd(normals, 3 * vertex + 1, normal.y);
      atomicAdd(normals, 3 * vertex + 2, normal.z);
    }
  },
);

const normalise = kernel(
  { name: 'normalise', args: { n: i32, normals: output(f32) }, uses: { vec3 } },
  ({ n, normals }, { globalId: { x: vertex }, vec3 }) => {
    if (vertex < n) vec3.store(normals, vertex, vec3.normalised(vec3.load(normals, vertex)));
  },
);

export const skinning = program({
  name: 'skinning',
  kernels: [skin, addFaces, normalise],
  launching: 'direct',
  data(size) {
    const side = size === 'small' ? 19 : 400;
    const [n, faces] = [side * side, 2 * (side - 1) ** 2];
    const rest = uniform(1, 3 * n, 0, 0.3).map(
      (bump, i) => bump + [Math.floor(i / 3) % side, Math.floor(i / 3 / side), 0][i % 3]!,
    );
    const bones = uniform(2, 12 * BONES, -3e-4, 3e-4).map((twist, i) => twist + Number((i % 12) % 4 === 0));
    const joints = new Uint8Array(4 * n).map((_, i) => ((i >> 7) + 5 * (i % 4)) % BONES);
    const weights = uniform(3, 4 * n, 0, 0.25).map((weight, i, all) => (i % 2 ? 0.5 - all[i - 1]! : weight));
    const corners = new Uint32Array(3 * faces).map((_, i) => {
      const quad = Math.floor(i / 6);
      return quad + Math.floor(quad / (side - 1)) + [0, 1, side, 1, side + 1, side][i % 6]!;
    });
    return {
      n,
      faces,
      bones,
      joints,
      weights,
      rest,
      corners,
      posed: new Float32Array(3 * n),
      normals: new Float32Array(3 * n),
    };
  },
  answer({ n, bones, joints, weights, rest, corners }) {
    const posed = new Float64Array(3 * n).map((_, i) => {
      const [vertex, axis] = [Math.floor(i / 3), i % 3];
      let sum = 0;
      for (let k = 4 * vertex; k < 4 * vertex + 4; k++) {
        for (let c = 0; c < 4; c++)
          sum += weights[k]! * bones[12 * joints[k]! + 3 * c + axis]! * (c < 3 ? rest[3 * vertex + c]! : 1);
      }
      return sum;
    });
    const sums = new Float64Array(3 * n);
    corners.forEach((vertex, i) => {
      const edge = (turn: number, axis: number): number =>
        posed[3 * corners[i - (i % 3) + ((i + turn) % 3)]! + (axis % 3)]! - posed[3 * vertex + (axis % 3)]!;
      for (let a = 0; a < 3; a++)
        sums[3 * vertex + a]! += edge(1, a + 1) * edge(2, a + 2) - edge(1, a + 2) * edge(2, a + 1);
    });
    const normals = sums.map(
      (sum, i) => sum / Math.hypot(sums[i - (i % 3)]!, sums[i - (i % 3) + 1]!, sums[i - (i % 3) + 2]!),
    );
    return { posed: closeTo(posed, 1e-5), normals: closeTo(normals, 1e-3) };
  },
  prepare({ n, faces, bones, joints, weights, rest, corners, posed, normals }) {
    return (queue) => {
      queue.launch(skin, { n, bones, joints, weights, rest, posed }, { groups: [Math.ceil(n / 64)] });
      queue.fill(normals, 0);
      queue.launch(addFaces, { faces, corners, posed, normals }, { groups: [Math.ceil(faces / 64)] });
      queue.launch(normalise, { n, normals }, { groups: [Math.ceil(n / 64)] });
    };
  },
});
