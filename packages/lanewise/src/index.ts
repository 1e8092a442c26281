// What a backend's author needs beyond this is in `@lanewise/core` and `@lanewise/runtime`.

// Kernels
export {
  bf16,
  f16,
  f32,
  f64,
  helper,
  i16,
  i32,
  i64,
  i8,
  input,
  kernel,
  LanewiseError,
  output,
  u16,
  u32,
  u64,
  u8,
  type ArgumentValues,
  type BufferArgument,
  type Context,
  type ElementType,
  type ErrorCode,
  type Helper,
  type HelperDefinition,
  type Kernel,
  type KernelArgs,
  type KernelArray,
  type KernelDefinition,
  type NumberType,
  type ReadonlyKernelArray,
  type SourcePosition,
  type HoldsItems,
  type WideType,
} from '@lanewise/core';
export { emit, type EmitOptions, type EmitTarget } from './emit.js';

// Devices
export {
  createDevice,
  toTrace,
  type AllocOptions,
  type Backend,
  type Device,
  type DeviceBuffer,
  type DeviceInfo,
  type DeviceOptions,
  type HostArray,
  type HostData,
  type LaunchArguments,
  type LaunchSize,
  type Logger,
  type MemoryUsage,
  type Mode,
  type Profile,
  type ProfileSpan,
  type Queue,
  type StagingBuffer,
  type Stream,
  type StreamEvent,
} from '@lanewise/runtime';
export { listDevices, type DeviceListing } from './list-devices.js';
export { openDevice } from './open-device.js';
export type { BackendName, OpenOptions } from './options.js';

// Backends
export { cudaBackend } from '#host';
export { cpuBackend, type CpuEngine, type CpuOptions, type InstructionSet } from '@lanewise/backend-cpu';
export type { CudaOptions } from '@lanewise/backend-cuda-native';
export { DummyBackend, type DryRunReport, type DummyOptions } from '@lanewise/backend-dummy';
export {
  webgpuBackend,
  type GpuRegion,
  type WebGpuBackend,
  type WebGpuOptions,
} from '@lanewise/backend-webgpu';

// Command buffers
export {
  createCommandBuffer,
  record,
  type Builder,
  type CommandBuffer,
  type CommandId,
  type Recorder,
} from '@lanewise/command-buffer';

// Tensor graphs
export {
  adam,
  compile,
  concat,
  constant,
  createRegistry,
  evaluate,
  grad,
  normal,
  sgd,
  stopGradient,
  uniform,
  variable,
  where,
  type AdamOptions,
  type CompileGraphOptions,
  type Operand,
  type OperationDefinition,
  type Plan,
  type Registry,
  type SgdOptions,
  type Shape,
  type Tensor,
  type TensorData,
  type TensorElement,
  type TensorType,
  type Variable,
} from '@lanewise/graph';
