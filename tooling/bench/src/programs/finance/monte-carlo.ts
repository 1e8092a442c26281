/** Prices Asian calls. A thread walks one path with a generator of its own, and a group sums an option's payoffs. */
import { f32, i32, input, kernel, output } from 'lanewise';
import { uniform } from '../../inputs.js';
import { closeTo } from '../answers.js';
import { program } from '../program.js';

/** Advances a xorshift generator, and gives a number in (0, 1]. */
function draw(generator: { state: number }): number {
  generator.state ^= generator.state << 13;
  generator.state ^= generator.state >>> 17;
  generator.state ^= generator.state << 5;
  return ((generator.state >>> 8) + 1) / 16777216;
}

const walk = kernel(
  {
    name: 'walk',
    args: { paths: i32, steps: i32, strikes: input(f32), payoffs: output(f32) },
    workgroup: [128],
    uses: { draw },
  },
  ({ paths, steps, strikes, payoffs }, { globalId: { x: path, y: option }, draw }) => {
    if (path >= paths) return;
    const generator = { state: Math.imul(option * paths + path + 1, 0x9e3779b1) };
    const dt = 1 / steps;
    let stock = 100;
    let sum = 0;
    for (let step = 0; step < steps; step++) {
      const normal = Math.sqrt(-2 * Math.log(draw(generator))) * Math.cos(2 * Math.PI * draw(generator));
      stock *= Math.exp(0.01 * dt + 0.2 * Math.sqrt(dt) * normal);
      sum += stock;
    }
    payoffs[option * paths + path] = Math.max(sum / steps - strikes[option]!, 0);
  },
);

const average = kernel(
  { name: 'average', args: { paths: i32, payoffs: input(f32), prices: output(f32) }, workgroup: [128] },
  ({ paths, payoffs, prices }, { localId: { x: t }, groupId: { x: option }, shared, barrier, f32 }) => {
    const sums = shared(f32, 128);
    for (let path = t; path < paths; path += 128) sums[t]! += payoffs[option * paths + path]!;
    barrier();
    for (let gap = 1; gap < 128; gap *= 2) {
      if (t % (2 * gap) === 0) sums[t]! += sums[t + gap]!;
      barrier();
    }
    if (t === 0) prices[option] = (Math.exp(-0.03) * sums[0]!) / paths;
  },
);

export const monteCarlo = program({
  name: 'monte-carlo',
  kernels: [walk, average],
  launching: 'direct',
  data(size) {
    const [n, paths, steps] = size === 'small' ? [3, 200, 8] : [16, 4000, 48];
    return { n, paths, steps, strikes: uniform(1, n, 85, 110), prices: new Float32Array(n) };
  },
  answer({ paths, steps, strikes }) {
    const prices = new Float64Array(strikes).map((strike, option) => {
      let total = 0;
      for (let path = 1; path <= paths; path++) {
        const generator = { state: Math.imul(option * paths + path, 0x9e3779b1) };
        let [wander, mean] = [0, 0];
        for (let step = 1; step <= steps; step++) {
          wander +=
            Math.sqrt((-2 * Math.log(draw(generator))) / steps) * Math.cos(2 * Math.PI * draw(generator));
          mean += (100 * Math.exp((0.01 * step) / steps + 0.2 * wander)) / steps;
        }
        if (mean > strike) total += mean - strike;
      }
      return total / paths / Math.exp(0.03);
    });
    return { prices: closeTo(prices, 1e-4) };
  },
  prepare({ n, paths, steps, strikes, prices }, alloc) {
    const payoffs = alloc(f32, n * paths);
    return (queue) => {
      queue.launch(walk, { paths, steps, strikes, payoffs }, { groups: [Math.ceil(paths / 128), n] });
      queue.launch(average, { paths, payoffs, prices }, { groups: [n] });
    };
  },
});
