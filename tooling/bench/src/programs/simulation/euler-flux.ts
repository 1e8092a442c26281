/** Compressible flow on an unstructured mesh. A cell sums the fluxes through four faces, some of them walls. */
import { f32, i32, input, kernel, output } from 'lanewise';
import { seeded, uniform } from '../../inputs.js';
import { closeTo } from '../answers.js';
import { program } from '../program.js';
import { vec3, type Vec3 } from '../vectors.js';

const GAMMA = 1.4;
const WALL = -1;

interface Gas {
  density: number;
  momentum: Vec3;
  energy: number;
  velocity: Vec3;
  pressure: number;
  /** The speed of its fastest wave. */
  fastest: number;
}

/** `state` is five planes: density, three momenta and energy. */
const sumFluxes = kernel(
  {
    name: 'sumFluxes',
    args: { n: i32, neighbours: input(i32), normals: input(f32), state: input(f32), fluxes: output(f32) },
    workgroup: [192],
    uses: { GAMMA, WALL, vec3 },
  },
  ({ n, neighbours, normals, state, fluxes }, { globalId: { x: i }, GAMMA, WALL, vec3 }) => {
    if (i >= n) return;
    function gasIn(cell: number): Gas {
      const density = state[cell]!;
      const momentum = { x: state[n + cell]!, y: state[2 * n + cell]!, z: state[3 * n + cell]! };
      const energy = state[4 * n + cell]!;
      const velocity = vec3.scaled(momentum, 1 / density);
      const squared = vec3.dot(velocity, velocity);
      const pressure = (GAMMA - 1) * (energy - 0.5 * density * squared);
      const fastest = Math.sqrt(squared) + Math.sqrt((GAMMA * pressure) / density);
      return { density, momentum, energy, velocity, pressure, fastest };
    }
    const own = gasIn(i);
    let mass = 0;
    let force = { x: 0, y: 0, z: 0 };
    let power = 0;
    for (let face = 0; face < 4; face++) {
      const at = face * n + i;
      const normal = { x: normals[at]!, y: normals[4 * n + at]!, z: normals[8 * n + at]! };
      const neighbour = neighbours[at]!;
      if (neighbour === WALL) {
        force = vec3.plus(force, vec3.scaled(normal, own.pressure));
        continue;
      }
      const other = gasIn(neighbour);
      const viscosity = 0.1 * Math.sqrt(vec3.dot(normal, normal)) * (own.fastest + other.fastest);
      const a = 0.5 * vec3.dot(own.velocity, normal);
      const b = 0.5 * vec3.dot(other.velocity, normal);
      mass += (a + viscosity) * own.density + (b - viscosity) * other.density;
      force = vec3.plus(force, vec3.scaled(own.momentum, a + viscosity));
      force = vec3.plus(force, vec3.scaled(other.momentum, b - viscosity));
      force = vec3.plus(force, vec3.scaled(normal, 0.5 * (own.pressure + other.pressure)));
      power += a * (own.energy + own.pressure) + b * (other.energy + other.pressure);
      power += viscosity * (own.energy - other.energy);
    }
    fluxes[i] = mass;
    fluxes[n + i] = force.x;
    fluxes[2 * n + i] = force.y;
    fluxes[3 * n + i] = force.z;
    fluxes[4 * n + i] = power;
  },
);

const advance = kernel(
  {
    name: 'advance',
    args: { n: i32, dt: f32, volumes: input(f32), fluxes: input(f32), state: output(f32) },
    workgroup: [192],
  },
  ({ n, dt, volumes, fluxes, state }, { globalId: { x: i } }) => {
    if (i >= n) return;
    const factor = dt / volumes[i]!;
    for (let k = 0; k < 5; k++) state[k * n + i]! -= factor * fluxes[k * n + i]!;
  },
);

export const eulerFlux = program({
  name: 'euler-flux',
  kernels: [sumFluxes, advance],
  launching: 'direct',
  data(size) {
    const [n, steps] = size === 'small' ? [701, 3] : [97_000, 4];
    const random = seeded(1);
    const neighbours = new Int32Array(4 * n).map((_, at) =>
      random() < 0.03 ? WALL : (at + n + Math.floor(600 * random()) - 300) % n,
    );
    const start = uniform(2, 5 * n, -0.2, 0.2).map(
      (noise, i) => noise + [1.4, 0.5, 0, 0, 3][Math.floor(i / n)]!,
    );
    const [normals, volumes] = [uniform(3, 12 * n, -1, 1), uniform(4, n, 1, 2)];
    return { n, steps, dt: 0.01, neighbours, normals, volumes, start, state: new Float32Array(5 * n) };
  },
  answer({ n, steps, dt, neighbours, normals, volumes, start }) {
    let state = new Float64Array(start);
    for (let step = 0; step < steps; step++) {
      const [old, next] = [state, state.slice()];
      const length = (v: ArrayLike<number>, at: number, stride: number): number =>
        Math.sqrt(v[at]! ** 2 + v[at + stride]! ** 2 + v[at + 2 * stride]! ** 2);
      const density = old.subarray(0, n);
      const pressure = density.map(
        (d, i) => (GAMMA - 1) * (old[4 * n + i]! - length(old, n + i, n) ** 2 / (2 * d)),
      );
      const signal = density.map((d, i) => length(old, n + i, n) / d + Math.sqrt((GAMMA * pressure[i]!) / d));
      for (const [at, j] of neighbours.entries()) {
        const i = at % n;
        const take = (k: number, flux: number): number => (next[k * n + i]! -= (dt * flux) / volumes[i]!);
        for (const cell of [i, j === WALL ? i : j]) {
          let speed = 0;
          for (let d = 0; d < 3; d++) {
            take(d + 1, (pressure[cell]! * normals[4 * n * d + at]!) / 2);
            speed += (old[(d + 1) * n + cell]! * normals[4 * n * d + at]!) / old[cell]!;
          }
          if (j === WALL) continue;
          for (let k = 0; k < 5; k++)
            take(k, (speed * (old[k * n + cell]! + (k === 4 ? pressure[cell]! : 0))) / 2);
        }
        if (j === WALL) continue;
        const viscosity = (length(normals, at, 4 * n) * (signal[i]! + signal[j]!)) / 10;
        for (let k = 0; k < 5; k++) take(k, viscosity * (old[k * n + i]! - old[k * n + j]!));
      }
      state = next;
    }
    return { state: closeTo(state, 1e-5) };
  },
  prepare({ n, steps, dt, neighbours, normals, volumes, start, state }, alloc) {
    const fluxes = alloc(f32, 5 * n);
    const groups = [Math.ceil(n / 192)] as const;
    return (queue) => {
      queue.copy(start, state);
      for (let step = 0; step < steps; step++) {
        queue.launch(sumFluxes, { n, neighbours, normals, state, fluxes }, { groups });
        queue.launch(advance, { n, dt, volumes, fluxes, state }, { groups });
      }
    };
  },
});
