import { LanewiseError, type ErrorCode } from '@lanewise/core';
import type { AddonError } from './addon.js';

type Meaning = readonly [code: ErrorCode, advice: string];

const LOST: Meaning = ['device-lost', 'The driver now refuses all work on this GPU, until the process ends.'];
const WILD: Meaning = [
  'device-lost',
  `${LOST[1]} Look for a launch with mode: 'unchecked' that goes out of bounds: the CPU's engine 'check' finds it.`,
];
const MISMATCH: Meaning = [
  'backend-unavailable',
  "The driver's library does not match its kernel module or this GPU. Restart after a driver update, and keep CUDA's compat folder off the loader's path.",
];
const UNLOADABLE: Meaning = [
  'compile-failed',
  'Update the driver, or name an NVRTC that is no newer than it in the option nvrtc.',
];

/** The driver's statuses that mean more than a fault of ours, by their names after `CUDA_ERROR_`. */
export const STATUSES: Readonly<Record<string, readonly [status: number, meaning: Meaning]>> = {
  OUT_OF_MEMORY: [
    2,
    ['out-of-memory', 'Free some of the memory of this GPU, which other processes may hold too.'],
  ],
  DEINITIALIZED: [4, LOST],
  STUB_LIBRARY: [
    34,
    [
      'backend-unavailable',
      "That library is the toolkit's stub. Take its stubs folder off the loader's path.",
    ],
  ],
  DEVICE_UNAVAILABLE: [
    46,
    ['backend-unavailable', "Another process may have this GPU to itself: see nvidia-smi's compute mode."],
  ],
  NO_DEVICE: [
    100,
    [
      'backend-unavailable',
      'Check nvidia-smi and CUDA_VISIBLE_DEVICES, and that a container was given the GPU.',
    ],
  ],
  INVALID_IMAGE: [200, UNLOADABLE],
  NO_BINARY_FOR_GPU: [209, UNLOADABLE],
  ECC_UNCORRECTABLE: [214, LOST],
  INVALID_PTX: [218, UNLOADABLE],
  NVLINK_UNCORRECTABLE: [220, LOST],
  JIT_COMPILER_NOT_FOUND: [
    221,
    ['compile-failed', 'Install an NVRTC that knows this GPU, so that no PTX is needed.'],
  ],
  UNSUPPORTED_PTX_VERSION: [222, UNLOADABLE],
  CONTAINED: [226, LOST],
  ILLEGAL_ADDRESS: [700, WILD],
  LAUNCH_OUT_OF_RESOURCES: [701, ['limit-exceeded', 'Use a smaller workgroup.']],
  LAUNCH_TIMEOUT: [
    702,
    [
      'device-lost',
      `${LOST[1]} A GPU that drives a display ends long kernels: split the work into shorter launches.`,
    ],
  ],
  CONTEXT_IS_DESTROYED: [
    709,
    ['device-lost', 'Another library in this process has reset the GPU. Open the device again.'],
  ],
  ASSERT: [710, LOST],
  HARDWARE_STACK_ERROR: [714, LOST],
  ILLEGAL_INSTRUCTION: [715, LOST],
  MISALIGNED_ADDRESS: [716, LOST],
  INVALID_ADDRESS_SPACE: [717, WILD],
  INVALID_PC: [718, LOST],
  LAUNCH_FAILED: [719, WILD],
  TENSOR_MEMORY_LEAK: [721, LOST],
  SYSTEM_DRIVER_MISMATCH: [803, MISMATCH],
  COMPAT_NOT_SUPPORTED_ON_DEVICE: [804, MISMATCH],
  MPS_CLIENT_TERMINATED: [810, LOST],
  EXTERNAL_DEVICE: [911, LOST],
};

/** `what` begins the message, such as "A copy failed". `code` overrules the code that the status implies. */
export function driverFailure(what: string, cause: unknown, code?: ErrorCode): LanewiseError {
  if (cause instanceof LanewiseError) return cause;
  const { message, status } = cause as AddonError;
  const [implied = 'internal', advice] =
    Object.values(STATUSES).find(([known]) => known === status)?.[1] ?? [];
  return new LanewiseError(code ?? implied, `${what}: ${message}.${advice ? ` ${advice}` : ''}`, { cause });
}

export function unavailable(message: string): LanewiseError {
  return new LanewiseError('backend-unavailable', message);
}
