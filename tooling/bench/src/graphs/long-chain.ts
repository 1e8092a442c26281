import { compile, f32, variable, type Tensor } from 'lanewise';
import { openSubject, type LanewiseSettings } from '../peers/lanewise.js';
import type { Figure } from '../targets.js';

/** The time to compile a chain of `nodes` operations, and its share for each node beside that of a tenth as many. */
export async function measureLongChain(settings: LanewiseSettings, nodes: number): Promise<Figure[]> {
  const device = await openSubject(settings);
  async function compileMs(length: number): Promise<number> {
    const x = variable(f32, [1]);
    let sum: Tensor = x;
    for (let i = 0; i < length; i++) sum = sum.add(x);
    const start = performance.now();
    using plan = await compile(device, [sum]);
    const elapsed = performance.now() - start;
    const [result] = await plan.execute([[x, [1]]]);
    const [total] = await result!.read();
    if (total !== length + 1) throw new Error(`A chain of ${length} additions gave ${total}.`);
    return elapsed;
  }
  try {
    // The first builds the kernels.
    await compileMs(nodes / 10);
    const [short, long] = [await compileMs(nodes / 10), await compileMs(nodes)];
    return [
      { label: `compiling a chain of ${nodes} nodes`, value: long, unit: 'ms' },
      {
        label: 'time for each node, over that of a tenth as many',
        value: long / short / 10,
        unit: '×',
        atMost: 1.5,
      },
    ];
  } finally {
    await device.dispose();
  }
}
