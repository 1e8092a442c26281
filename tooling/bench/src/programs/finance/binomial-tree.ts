/** Prices American puts. A group folds one option's tree back to its root in shared memory. */
import { f32, input, kernel, output } from 'lanewise';
import { uniform } from '../../inputs.js';
import { closeTo } from '../answers.js';
import { program } from '../program.js';

const STEPS = 255;
const RATE = 0.03;

const foldTree = kernel(
  {
    name: 'foldTree',
    args: { options: input(f32), prices: output(f32) },
    workgroup: [STEPS + 1],
    uses: { STEPS, RATE },
  },
  ({ options, prices }, { localId: { x: t }, groupId: { x: option }, shared, barrier, f32, STEPS, RATE }) => {
    const values = shared(f32, STEPS + 1);
    const [spot, strike] = [options[4 * option]!, options[4 * option + 1]!];
    const dt = options[4 * option + 2]! / STEPS;
    const jump = options[4 * option + 3]! * Math.sqrt(dt);
    const up = Math.exp(jump);
    const growth = Math.exp(RATE * dt);
    const chance = (growth - 1 / up) / (up - 1 / up);
    let stock = spot * Math.exp(jump * (2 * t - STEPS));
    values[t] = Math.max(strike - stock, 0);
    barrier();
    for (let step = STEPS; step > 0; step--) {
      let value = 0;
      if (t < step) {
        stock *= up;
        value = Math.max((chance * values[t + 1]! + (1 - chance) * values[t]!) / growth, strike - stock);
      }
      barrier();
      if (t < step) values[t] = value;
      barrier();
    }
    if (t === 0) prices[option] = values[0]!;
  },
);

export const binomialTree = program({
  name: 'binomial-tree',
  kernels: [foldTree],
  launching: 'direct',
  data(size) {
    const n = size === 'small' ? 5 : 600;
    // Spot, strike, years and volatility.
    const options = uniform(1, 4 * n, 0.9, 1.4).map((value, i) => value * [40, 50, 1, 0.3][i % 4]!);
    return { n, options, prices: new Float32Array(n) };
  },
  answer({ n, options }) {
    const prices = new Float64Array(n).map((_, option) => {
      const [spot, strike, years, volatility] = options.subarray(4 * option);
      const up = Math.exp(volatility! * Math.sqrt(years! / STEPS));
      const discount = Math.exp((-RATE * years!) / STEPS);
      const chance = (up / discount - 1) / (up * up - 1);
      const payoffs = new Float64Array(2 * STEPS + 1).map((_, i) =>
        Math.max(strike! - spot! * up ** (i - STEPS), 0),
      );
      const values = payoffs.slice();
      for (let back = 1; back <= STEPS; back++) {
        for (let i = back; i <= 2 * STEPS - back; i += 2)
          values[i] = Math.max(
            payoffs[i]!,
            discount * (values[i - 1]! + chance * (values[i + 1]! - values[i - 1]!)),
          );
      }
      return values[STEPS]!;
    });
    return { prices: closeTo(prices, 1e-3) };
  },
  prepare({ n, options, prices }) {
    return (queue) => queue.launch(foldTree, { options, prices }, { groups: [n] });
  },
});
