import type { ElementType, Triple } from '@lanewise/core/compiler';

export interface DeviceLimits {
  /** All of the device's memory. */
  readonly memoryBytes: number;
  readonly maxBufferBytes: number;
  /** The buffer arguments of one kernel. */
  readonly maxBuffers: number;
  /** The threads of one group, in all and on each axis. */
  readonly maxGroupThreads: number;
  readonly maxGroupSize: Triple;
  /** The hardware's own grid. A backend folds larger ones, so this is no limit on a launch. */
  readonly maxGroupCount: Triple;
  /** The `shared` arrays of one group. */
  readonly maxSharedBytes: number;
  /** The `local` arrays of one thread. */
  readonly maxLocalBytes: number;
}

export interface DeviceFeatures {
  readonly f64: boolean;
  readonly subgroups: boolean;
  /** Profiles hold the device's own times. */
  readonly timestamps: boolean;
}

/** A unit that multiplies an `m × k` tile by a `k × n` tile in one step. */
export interface MatrixUnit {
  readonly input: ElementType;
  readonly output: ElementType;
  readonly m: number;
  readonly n: number;
  readonly k: number;
}

/** All that code outside a backend may know of a device. Plain data. */
export interface DeviceInfo {
  /** Such as `cpu`. */
  readonly backend: string;
  /** Such as `native`. A backend with one engine repeats its own name. */
  readonly engine: string;
  /** The hardware's name. */
  readonly name: string;
  readonly limits: DeviceLimits;
  readonly features: DeviceFeatures;
  /** Worker threads, or a GPU's multiprocessors. */
  readonly computeUnits: number;
  /** f32 operations a second at best, where that is known. */
  readonly peakFlops?: number;
  /** The f32 lanes of each vector size that the device computes with. */
  readonly vectorWidths: readonly number[];
  /**
   * Where a core runs a group's threads in the lanes of its vectors, how many f32 lanes one has. Absent or 0 on a GPU,
   * and on whatever stands in for one.
   */
  readonly vectorLanes?: number;
  /** 1 where there are no subgroups. */
  readonly subgroupSize: number;
  readonly matrixUnits: readonly MatrixUnit[];
  /** Whether a buffer can hold each type, and whether the hardware loads and stores it unaided. */
  /** A type that is left out is one that the device lacks. */
  readonly types: { readonly [Type in ElementType]?: 'native' | 'emulated' | 'none' };
  /** f32 follows WGSL and not IEEE 754: division and roots may be off, subnormals may flush, zeros may lose their sign. */
  readonly looseFloats?: boolean;
  /** Kernels do nothing here, so their times mean nothing. */
  readonly dryRun?: boolean;
  /** Why the device is slower than it could be, such as an engine that did not start. */
  readonly notes: readonly string[];
}
