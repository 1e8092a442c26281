import { parseArgs } from 'node:util';
import {
  f32,
  f64,
  i32,
  openDevice,
  record,
  type CommandBuffer,
  type OpenOptions,
  type Recorder,
} from 'lanewise';
import { poissonKernels } from './kernels.js';
import { relativeResidual } from './residual.js';
import { recordSolve } from './solve.js';

const MAX_SIDE = 8192;

const USAGE = `Usage: npm run poisson -- [options]

Finds the potential of some point charges in a grounded square, by conjugate gradients in one submit. Then it
updates the command buffer to other charges, and solves again.

  --side N         points along each side, from 8 to ${MAX_SIDE} (default: 512)
  --backend NAME   cuda, webgpu or cpu (default: the best one here)
  --engine NAME    the CPU's engine: native, wasm or check
  -h, --help`;

/** Each charge is at a share of the width and of the height. */
const CHARGES: Readonly<Record<string, readonly (readonly [x: number, y: number, charge: number])[]>> = {
  'A dipole': [
    [0.3, 0.5, 1],
    [0.7, 0.5, -1],
  ],
  'Three charges': [
    [0.2, 0.2, 2],
    [0.8, 0.3, -1],
    [0.5, 0.9, -1],
  ],
};

/** The solver's own residual drifts from the true one as it rounds, so it aims this much lower. */
const MARGIN = 10;

export async function solvePoisson(args: string[], print: (line: string) => void): Promise<void> {
  const text = { type: 'string' } as const;
  const { values } = parseArgs({
    args,
    options: {
      side: { ...text, default: '512' },
      backend: text,
      engine: text,
      help: { type: 'boolean', short: 'h' },
    },
  });
  if (values.help) return print(USAGE);
  const side = Number(values.side);
  if (!Number.isInteger(side) || side < 8 || side > MAX_SIDE)
    throw new Error(`--side takes a whole number from 8 to ${MAX_SIDE}, but got "${values.side}".`);

  await using device = await openDevice({ backend: values.backend, engine: values.engine } as OpenOptions);
  const [real, accepted] = device.info.features.f64 ? [f64, 1e-9] : [f32, 1e-3];
  const kernels = poissonKernels(real);
  await Promise.all(Object.values(kernels).map((kernel) => device.prepare(kernel)));
  print(`${side}×${side} points in ${real.name} on ${device.info.name} (${device.info.engine})`);

  let commands: CommandBuffer | undefined;
  for (const [name, charges] of Object.entries(CHARGES)) {
    const density = Array<number>(side * side).fill(0);
    for (const [x, y, charge] of charges)
      density[Math.floor(y * side) * side + Math.floor(x * side)] = charge;
    using b = device.upload<'f32' | 'f64'>(density, real);
    using u = device.alloc(b.type, b.length);
    using goesOn = device.alloc(i32, 2);
    const solve = (c: Recorder): void =>
      recordSolve(c, kernels, { side, b, u, goesOn, tolerance: accepted / MARGIN });

    const start = performance.now();
    if (commands) commands.update(solve);
    else commands = record(device, solve);
    commands.submit();
    const [potential, [, iterations]] = await device.readAll([u, goesOn]);
    const milliseconds = performance.now() - start;

    const residual = relativeResidual(side, density, potential);
    print(
      `${name}: ${iterations} iterations in ${milliseconds.toFixed(0)} ms, residual ${residual.toExponential(1)} in float64`,
    );
    if (!(residual <= accepted)) throw new Error(`The residual should be at most ${accepted}.`);
  }
}
