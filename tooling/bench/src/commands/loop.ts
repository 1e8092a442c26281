import { i32, kernel, output, record } from 'lanewise';
import { timeRuns } from '../peer.js';
import { openSubject, type LanewiseSettings } from '../peers/lanewise.js';
import { median } from '../statistics.js';
import type { Figure } from '../targets.js';

const step = kernel(
  { name: 'loop-step', args: { left: output(i32), counts: output(i32) }, workgroup: [64] },
  ({ left, counts }, { globalId: { x } }) => {
    counts[x]! += 1;
    if (x === 0) left[0]! -= 1;
  },
);

/** A `while` on the device, beside a host that reads the flag back after each pass. */
export async function measureLoop(
  settings: LanewiseSettings,
  passes: number,
  rounds: number,
): Promise<Figure[]> {
  await using device = await openSubject(settings);
  const args = { left: device.alloc(i32, 1), counts: device.alloc(i32, 64) };
  const size = { threads: [64], mode: settings.mode };
  using commands = record(device, (c) => c.while(args.left, (c) => c.launch(step, args, size)));
  const time = (loop: () => Promise<void> | void): Promise<number[]> =>
    timeRuns(async () => {
      device.fill(args.left, passes);
      device.fill(args.counts, 0);
      await loop();
      if ((await args.counts.read()).some((count) => count !== passes))
        throw new Error('The loop miscounted.');
    });
  const [onDevice, onHost]: [number[], number[]] = [[], []];
  for (let round = 0; round < rounds; round++) {
    onDevice.push(...(await time(() => commands.submit())));
    onHost.push(
      ...(await time(async () => {
        do device.launch(step, args, size);
        while ((await args.left.read())[0] !== 0);
      })),
    );
  }
  const [ours, theirs] = [median(onDevice), median(onHost)];
  return [
    { label: `a while of ${passes} passes`, value: ours, unit: 'ms' },
    { label: 'the same, with a read of the flag for each', value: theirs, unit: 'ms' },
    {
      label: 'while against reading back',
      value: theirs / ours,
      unit: '×',
      atLeast: settings.engine === 'webgpu' ? 10 : undefined,
    },
  ];
}
