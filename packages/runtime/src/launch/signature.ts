import { LanewiseError, type ElementType } from '@lanewise/core';
import {
  declaredType,
  ELEMENTS,
  needsWholeGroup,
  readArrays,
  usesSubgroups,
  type BufferArray,
  type KernelIR,
  type Value,
} from '@lanewise/core/compiler';
import type { DeviceInfo } from '../device-info.js';

export interface BufferParameter extends BufferArray {
  readonly type: ElementType;
  /** The kernel loads from it somewhere. */
  readonly isLoaded: boolean;
  /** Every thread stores to element `globalId.x`, so a launch as long as the buffer replaces all of it. */
  readonly isCovered: boolean;
}

/** What a launch needs to know of a kernel. */
export interface Signature {
  readonly ir: KernelIR;
  /** How messages refer to the kernel. */
  readonly label: string;
  readonly buffers: readonly BufferParameter[];
  readonly argumentCount: number;
  readonly needsWholeGroups: boolean;
}

export function signatureOf(ir: KernelIR): Signature {
  const loaded = readArrays(ir);
  const threadIndices = new Set<Value>();
  const covered = new Set<number>();
  for (const statement of ir.body.statements) {
    if (statement.kind === 'builtin' && statement.name === 'globalId' && statement.axis === 0) {
      threadIndices.add(statement.result);
    }
    if (statement.kind === 'store' && threadIndices.has(statement.args[0]!)) covered.add(statement.array);
  }
  const buffers = ir.arrays.filter((array) => array.space === 'buffer');
  return {
    ir,
    label: `kernel ${JSON.stringify(ir.name)}`,
    buffers: buffers.map((array, i) => ({
      ...array,
      type: declaredType(array),
      isLoaded: loaded.has(i),
      isCovered: covered.has(i),
    })),
    argumentCount: buffers.length + new Set(ir.scalars.map(({ name }) => name)).size,
    needsWholeGroups: needsWholeGroup(ir.body.statements),
  };
}

export function supportsType({ features, types }: DeviceInfo, type: ElementType): boolean {
  return (types[type] ?? 'none') !== 'none' && (type !== 'f64' || features.f64);
}

export function unsupportedType(info: DeviceInfo, user: string, type: ElementType): LanewiseError {
  return new LanewiseError(
    'unsupported',
    `${user} uses ${type}, which the device "${info.name}" lacks. Use ${ELEMENTS[type].loadsAs === 'i32' ? 'i32' : 'f32'}, or open another device.`,
  );
}

function scratchBytes({ arrays }: KernelIR, space: 'shared' | 'local'): number {
  return arrays.reduce(
    (sum, array) => sum + (array.space === space ? array.length * ELEMENTS[array.element].bytes : 0),
    0,
  );
}

export function checkAgainstDevice(
  { ir, label, buffers }: Signature,
  usesDoubles: boolean,
  info: DeviceInfo,
): void {
  const { limits } = info;
  const [x, y, z] = ir.workgroup;
  const needs: [need: number, what: string, limit: number, name: string, advice: string][] = [
    [buffers.length, 'buffers', limits.maxBuffers, 'maxBuffers', 'Pack some of them into one.'],
    [x * y * z, 'threads in a group', limits.maxGroupThreads, 'maxGroupThreads', 'Use a smaller workgroup.'],
    [x, 'threads in a group along x', limits.maxGroupSize[0], 'maxGroupSize[0]', 'Use a smaller workgroup.'],
    [y, 'threads in a group along y', limits.maxGroupSize[1], 'maxGroupSize[1]', 'Use a smaller workgroup.'],
    [z, 'threads in a group along z', limits.maxGroupSize[2], 'maxGroupSize[2]', 'Use a smaller workgroup.'],
    [
      scratchBytes(ir, 'shared'),
      'bytes of shared arrays',
      limits.maxSharedBytes,
      'maxSharedBytes',
      'Use smaller tiles.',
    ],
    [
      scratchBytes(ir, 'local'),
      'bytes of local arrays',
      limits.maxLocalBytes,
      'maxLocalBytes',
      'Keep that data in a buffer.',
    ],
  ];
  for (const [need, what, limit, name, advice] of needs) {
    if (need > limit) {
      throw new LanewiseError(
        'limit-exceeded',
        `${label} needs ${need} ${what}, and this device's ${name} is ${limit}. ${advice}`,
      );
    }
  }
  if (!info.features.subgroups && usesSubgroups(ir)) {
    throw new LanewiseError(
      'unsupported',
      `${label} uses subgroups, which the device "${info.name}" lacks. Use a shared array and barrier(), or open another device.`,
    );
  }
  // A table of f64 may only hold literals, which any device takes.
  const types = new Set(
    [...ir.arrays.filter(({ space }) => space !== 'table'), ...ir.scalars].map(declaredType),
  );
  if (usesDoubles) types.add('f64');
  for (const type of types) if (!supportsType(info, type)) throw unsupportedType(info, label, type);
}
