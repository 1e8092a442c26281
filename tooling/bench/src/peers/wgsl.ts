/** The kernels written by hand in WGSL, driven by plain WebGPU calls. */
import { webgpuBackend } from '@lanewise/backend-webgpu';
import { timeBatches, type Peer, type Round } from '../peer.js';
import type { HostArray, Problem, Workload } from '../workload.js';
import { argumentKinds } from './host.js';

/** Dawn does not make `GPUBufferUsage` and `GPUMapMode` global. */
const USAGE = { mapRead: 1, copySource: 4, copyTarget: 8, uniform: 64, storage: 128 };
const MAP_READ = 1;

/** A row of more groups than WebGPU allows is folded into rows of this many, which the kernels undo. */
const FOLDED_WIDTH = 32_768;

function submit(gpu: GPUDevice, encode: (encoder: GPUCommandEncoder) => void): Promise<undefined> {
  const encoder = gpu.createCommandEncoder();
  encode(encoder);
  gpu.queue.submit([encoder.finish()]);
  return gpu.queue.onSubmittedWorkDone();
}

type Create = (size: number, usage: number) => GPUBuffer;

/** Destroys the buffers that `work` made, and throws the errors that WebGPU would keep quiet. */
async function withBuffers<Result>(
  gpu: GPUDevice,
  work: (create: Create) => Promise<Result>,
): Promise<Result> {
  const buffers: GPUBuffer[] = [];
  const create: Create = (size, usage) => {
    buffers.push(gpu.createBuffer({ size, usage }));
    return buffers.at(-1)!;
  };
  gpu.pushErrorScope('out-of-memory');
  gpu.pushErrorScope('validation');
  const result = work(create);
  await Promise.allSettled([result]);
  for (const buffer of buffers) buffer.destroy();
  const [invalid, tooLarge] = [await gpu.popErrorScope(), await gpu.popErrorScope()];
  const error = tooLarge ?? invalid;
  if (error) throw new Error(error.message);
  return result;
}

/** The contents of each binding, in order. */
function bindingsOf(workload: Workload, { args }: Problem): Map<string, HostArray> {
  const kinds = argumentKinds(workload);
  const scalars = kinds.filter(([, kind]) => kind !== 'buffer');
  const words = new Int32Array(4 * Math.ceil(scalars.length / 4));
  for (const [i, [name, kind]] of scalars.entries()) {
    (kind === 'f32' ? new Float32Array(words.buffer) : words)[i] = args[name] as number;
  }
  const bindings = new Map<string, HostArray>(scalars.length > 0 ? [['', words]] : []);
  for (const [name, kind] of kinds) if (kind === 'buffer') bindings.set(name, args[name] as HostArray);
  return bindings;
}

async function round(gpu: GPUDevice, workload: Workload, problem: Problem, create: Create): Promise<Round> {
  const { threads, expected, launches = 1 } = problem;
  const module = gpu.createShaderModule({ code: workload.wgsl! });
  const pipeline = gpu.createComputePipeline({ layout: 'auto', compute: { module } });
  const buffers = new Map<string, GPUBuffer>();
  for (const [name, data] of bindingsOf(workload, problem)) {
    const usage = (name ? USAGE.storage : USAGE.uniform) | USAGE.copySource | USAGE.copyTarget;
    buffers.set(name, create(data.byteLength, usage));
    gpu.queue.writeBuffer(buffers.get(name)!, 0, data.buffer, data.byteOffset, data.byteLength);
  }
  const entries = [...buffers.values()].map((buffer, binding) => ({ binding, resource: { buffer } }));
  const bindGroup = gpu.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });

  const [across, down = 1] = threads.map((count, axis) => count / workload.kernel.workgroup[axis]!);
  const rows = Math.ceil(across! / FOLDED_WIDTH);
  const run = (repeats: number): Promise<undefined> =>
    submit(gpu, (encoder) => {
      const pass = encoder.beginComputePass();
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, bindGroup);
      for (let i = 0; i < repeats * launches; i++) pass.dispatchWorkgroups(across! / rows, down * rows);
      pass.end();
    });

  await run(1);
  const outputs = new Map<string, HostArray>();
  for (const name of Object.keys(expected)) {
    const source = buffers.get(name)!;
    const staging = create(source.size, USAGE.mapRead | USAGE.copyTarget);
    await submit(gpu, (encoder) => encoder.copyBufferToBuffer(source, 0, staging, 0, source.size));
    await staging.mapAsync(MAP_READ);
    const result = (problem.args[name] as HostArray).slice();
    new Uint8Array(result.buffer).set(new Uint8Array(staging.getMappedRange()));
    staging.unmap();
    outputs.set(name, result);
  }
  return { outputs, milliseconds: await timeBatches(run) };
}

function timeCopy(gpu: GPUDevice, bytes: number, create: Create): Promise<number[]> {
  const source = create(bytes, USAGE.copySource | USAGE.copyTarget);
  const target = create(bytes, USAGE.copyTarget);
  return timeBatches((repeats) =>
    submit(gpu, (encoder) => {
      for (let i = 0; i < repeats; i++) encoder.copyBufferToBuffer(source, 0, target, 0, bytes);
    }),
  );
}

export async function wgslPeer(): Promise<Peer> {
  // The backend only picks the adapter, so that it is the one that Lanewise runs on, with the same limits.
  const backend = await webgpuBackend();
  const gpu = backend.gpuDevice;
  return {
    name: 'wgsl',
    description: `written by hand, on ${backend.info.name}`,
    covers: ({ wgsl }) => wgsl !== undefined,
    enter: (workload, problem) => ({
      round: () => withBuffers(gpu, (create) => round(gpu, workload, problem, create)),
    }),
    timeCopy: (bytes) => withBuffers(gpu, (create) => timeCopy(gpu, bytes, create)),
    close: () => backend.dispose(),
  };
}
