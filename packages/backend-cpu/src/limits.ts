/** What the engines have in common, so that a kernel which passes on `check` also runs on the others. */
import { byElement, ELEMENTS, isBigIntType } from '@lanewise/core/compiler';
import type { DeviceInfo, DeviceLimits } from '@lanewise/runtime';

export const MAX_THREADS_PER_AXIS = 2 ** 31 - 1;

/** In bytes. */
export const CACHE_LINE = 64;

/** In a memory with 32-bit addresses, nothing is stored below this one. */
export const FIRST_ADDRESS: number = 2 ** 20;

/** A queue costs nothing while it is idle. */
export const MAX_STREAMS = 64;

export const ELEMENT_SUPPORT: DeviceInfo['types'] = byElement((type) =>
  ELEMENTS[type].coding || isBigIntType(type) ? 'emulated' : 'native',
);

export function cpuLimits(memoryBytes: number, maxBufferBytes = Infinity): DeviceLimits {
  return {
    memoryBytes,
    maxBufferBytes: Math.min(memoryBytes, maxBufferBytes),
    maxBuffers: 1024,
    maxGroupThreads: 1024,
    maxGroupSize: [1024, 1024, 1024],
    maxGroupCount: [MAX_THREADS_PER_AXIS, MAX_THREADS_PER_AXIS, MAX_THREADS_PER_AXIS],
    // The most that the language allows.
    maxSharedBytes: 2 ** 18,
    // Every lane of several vectors has its own copy, and a worker's stack is 8 MiB.
    maxLocalBytes: 2 ** 16,
  };
}
