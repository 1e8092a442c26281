import { record, type Recorder } from '@lanewise/command-buffer';
import { i32, kernel, output, type Kernel } from '@lanewise/core';
import type { Device, DeviceBuffer } from '@lanewise/runtime';
import type { Answers } from '@lanewise/runtime/kit';

/** One more than the loop needs, so that a miscompiled flag can neither hang it nor catch up. */
const MAX_PASSES = 4;

/** Appends a digit that tells which launch ran, and when. */
const countDown = (): Kernel =>
  kernel(
    {
      name: 'self-test of commands',
      args: { mark: i32, left: output(i32), digits: output(i32) },
      workgroup: [1],
    },
    ({ mark, left, digits }) => {
      digits[0] = digits[0]! * 10 + left[0]! + mark;
      left[0]!--;
    },
  );

/**
 * Two copies, and a loop with a branch that is taken and then is not. It runs twice, as a replay must start afresh.
 * Every launch is inside the loop, so WebGPU needs one shader for them all.
 */
export async function testCommands(device: Device): Promise<Answers[]> {
  const word = (value: number): DeviceBuffer<'i32'> => device.upload([value], i32);
  const [start, left, digits, copied] = [word(5), word(0), word(0), word(0)];
  const counting = countDown();
  const step = (c: Recorder, mark: number): unknown =>
    c.launch(counting, { mark, left, digits }, { threads: [1] });
  const twoSteps = (c: Recorder): void => {
    step(c, 0);
    c.if(left, (branch) => step(branch, 5));
  };
  const commands = record(device, (c) => {
    c.copy(start, left);
    c.while(left, twoSteps, { maxIterations: MAX_PASSES });
    c.copy(digits, copied);
  });
  commands.submit();
  commands.submit();
  commands.dispose();
  const found = await device.readAll([copied, left]);
  return [{ area: 'command buffers', found: found.map(([value]) => value!), expected: [59371_59371 | 0, 0] }];
}
