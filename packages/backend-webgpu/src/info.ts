import { byElement, ELEMENTS } from '@lanewise/core/compiler';
import type { DeviceInfo } from '@lanewise/runtime';

/** What WGSL promises to every function. */
const MAX_LOCAL_BYTES = 8192;

/** A folded grid is numbered in 32 bits, over two axes. */
const MAX_GROUPS_PER_AXIS = 65535;

/** A ballot has a bit for each lane. */
const MAX_SUBGROUP_SIZE = 32;

export function isSoftware({ adapterInfo }: GPUDevice): boolean {
  const { isFallbackAdapter, architecture, description } = adapterInfo;
  return (
    isFallbackAdapter ||
    /software|swiftshader|llvmpipe|warp|basic render/i.test(`${architecture} ${description}`)
  );
}

export function infoOf(device: GPUDevice): DeviceInfo {
  const { limits, features, adapterInfo } = device;
  const { description, vendor, architecture, subgroupMinSize = 4 } = adapterInfo;
  const subgroups = features.has('subgroups');
  const groups = Math.min(limits.maxComputeWorkgroupsPerDimension, MAX_GROUPS_PER_AXIS);
  // The runtime rounds each allocation up to 256 bytes.
  const maxBufferBytes = limits.maxBufferSize - (limits.maxBufferSize % 256);
  return {
    backend: 'webgpu',
    engine: 'webgpu',
    name: description || `${vendor} ${architecture}`.trim() || 'WebGPU adapter',
    limits: {
      // WebGPU does not tell, so this is generous, and the device itself says when it is full.
      memoryBytes: Math.max(2 ** 34, 4 * maxBufferBytes),
      maxBufferBytes,
      maxBuffers: limits.maxStorageBuffersPerShaderStage,
      maxGroupThreads: limits.maxComputeInvocationsPerWorkgroup,
      maxGroupSize: [
        limits.maxComputeWorkgroupSizeX,
        limits.maxComputeWorkgroupSizeY,
        limits.maxComputeWorkgroupSizeZ,
      ],
      maxGroupCount: [groups, groups, groups],
      maxSharedBytes: limits.maxComputeWorkgroupStorageSize,
      maxLocalBytes: MAX_LOCAL_BYTES,
    },
    features: { f64: false, subgroups, timestamps: features.has('timestamp-query') },
    looseFloats: true,
    computeUnits: 1,
    vectorWidths: [1],
    subgroupSize: subgroups ? Math.min(subgroupMinSize, MAX_SUBGROUP_SIZE) : 1,
    matrixUnits: [],
    types: { ...byElement((type) => (ELEMENTS[type].bytes === 4 ? 'native' : 'emulated')), f64: 'none' },
    notes: isSoftware(device) ? ['This WebGPU adapter is software. The CPU backend is faster.'] : [],
  };
}
