/** The kernels written by hand in CUDA C++, built by NVRTC and launched by the driver. Lanewise only holds the data. */
import {
  openHandWritten,
  type HandWritten,
  type HandWrittenKernel,
  type HandWrittenStep,
} from '@lanewise/backend-cuda-native/internal';
import { openDevice, u8, type Device } from 'lanewise';
import { timeBatches, type Launching, type Peer, type Round } from '../peer.js';
import type { Problem, Workload } from '../workload.js';
import { argumentKinds } from './host.js';
import { uploadProblem } from './lanewise.js';

function repeated(cuda: HandWritten, step: HandWrittenStep, count: number): Promise<number> {
  return cuda.run(Array.from({ length: count }, () => step));
}

async function round(
  cuda: HandWritten,
  device: Device,
  kernel: HandWrittenKernel,
  workload: Workload,
  problem: Problem,
  launching: Launching,
): Promise<Round> {
  using resident = uploadProblem(device, workload, problem, 'checked');
  const args = await Promise.all(
    argumentKinds(workload).map(async ([name, kind]) => {
      if (kind === 'buffer') return (await resident.buffers.get(name)!.native()) as bigint;
      const value = problem.args[name] as number;
      return kind === 'f32' ? { f32: value } : { i32: value };
    }),
  );
  await device.sync();
  const { threads, launches = 1 } = problem;
  const block = workload.kernel.workgroup;
  const step: HandWrittenStep = {
    kernel,
    grid: [threads[0] / block[0], (threads[1] ?? 1) / block[1], 1],
    block,
    args,
  };
  const graph = launching === 'replayed' && cuda.graph(Array.from({ length: launches }, () => step));
  const run = (repeats: number): Promise<unknown> =>
    graph ? Promise.all(Array.from({ length: repeats }, graph)) : repeated(cuda, step, repeats * launches);
  await run(1);
  const outputs = await resident.readOutputs();
  return { outputs, milliseconds: await timeBatches(run) };
}

async function timeCopy(cuda: HandWritten, device: Device, bytes: number): Promise<number[]> {
  using source = device.alloc(u8, bytes);
  using target = device.alloc(u8, bytes);
  device.fill(source, 0x5a);
  const [from, to] = [(await source.native()) as bigint, (await target.native()) as bigint];
  await device.sync();
  return await timeBatches((repeats) => repeated(cuda, { copy: { from, to, bytes } }, repeats));
}

export async function cudaPeer(index: number, launching: Launching = 'direct'): Promise<Peer> {
  const device = await openDevice({ backend: 'cuda', index });
  const cuda = await openHandWritten({ index });
  return {
    name: 'cuda',
    description: `written by hand, on ${device.info.name}`,
    covers: (workload) => workload.cuda !== undefined,
    enter(workload, problem) {
      let kernel: HandWrittenKernel | undefined;
      return {
        async round() {
          kernel ??= await cuda.compile(workload.cuda!, 'run');
          const result = await round(cuda, device, kernel, workload, problem, launching);
          await device.trimMemory();
          return result;
        },
      };
    },
    timeCopy: (bytes) => timeCopy(cuda, device, bytes),
    async close() {
      await cuda.dispose();
      await device.dispose();
    },
  };
}
