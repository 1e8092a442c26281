import type { Block } from './block.js';
import type { FailureSites } from './failure-sites.js';
import type { Ring } from './ring.js';

/** What all the work on one device shares. */
export interface DeviceParts {
  readonly device: GPUDevice;
  readonly subgroupSize: number;
  readonly maxGroups: number;
  /** These three are the device's own memory, which a bind group names beside a launch's. */
  readonly ring: Ring;
  readonly grids: Block;
  readonly sites: FailureSites;
  readonly allocate: (bytes: number) => Block;
}
