import { byElement, isBigIntType } from '@lanewise/core/compiler';
import type { DeviceInfo } from '@lanewise/runtime';
import { capabilityOf, tooOldForGraphs, type Card } from './card.js';
import { WARP_SIZE } from './code/kernel-abi.js';

function notesOn(card: Card): string[] {
  const { description, compiler } = card;
  const { architecture, toPtx } = compiler.target;
  const old = tooOldForGraphs(card);
  return [
    ...(toPtx
      ? [
          `${compiler.name} is older than this GPU, so the driver finishes each kernel from PTX for compute_${architecture}.`,
        ]
      : []),
    ...(old
      ? [`${old} is older than CUDA 12.4, so the host replays command buffers and decides their branches.`]
      : []),
    ...(description.KERNEL_EXEC_TIMEOUT
      ? ['This GPU has a watchdog: a kernel that runs for several seconds loses the device.']
      : []),
  ];
}

export function infoOf(card: Card): DeviceInfo {
  const { description: it } = card;
  const f32Lanes = capabilityOf(it) <= 80 ? 64 : 128;
  return {
    backend: 'cuda',
    engine: 'cuda',
    name: it.name,
    limits: {
      memoryBytes: it.memoryBytes,
      maxBufferBytes: it.memoryBytes,
      // So many fit in the 4,096 bytes of parameters that every driver takes.
      maxBuffers: 256,
      maxGroupThreads: it.MAX_THREADS_PER_BLOCK,
      maxGroupSize: [it.MAX_BLOCK_DIM_X, it.MAX_BLOCK_DIM_Y, it.MAX_BLOCK_DIM_Z],
      maxGroupCount: [it.MAX_GRID_DIM_X, it.MAX_GRID_DIM_Y, it.MAX_GRID_DIM_Z],
      maxSharedBytes: it.MAX_SHARED_MEMORY_PER_BLOCK_OPTIN,
      // The driver sets a kernel's local memory aside for every thread that the card can hold.
      maxLocalBytes: 2 ** 16,
    },
    features: { f64: true, subgroups: true, timestamps: true },
    computeUnits: it.MULTIPROCESSOR_COUNT,
    peakFlops: 2 * f32Lanes * it.MULTIPROCESSOR_COUNT * it.CLOCK_RATE * 1000,
    vectorWidths: [1],
    subgroupSize: WARP_SIZE,
    matrixUnits: [],
    types: byElement((type) => (type === 'bf16' || isBigIntType(type) ? 'emulated' : 'native')),
    notes: notesOn(card),
  };
}
