import type { NvrtcDescription } from '../addon.js';
import { cudaVersionName } from '../driver.js';

/** What must take the compiler's output. */
export interface Consumer {
  /** Such as 90. */
  readonly capability: number;
  /** Such as 12080. */
  readonly driverVersion: number;
}

export interface Target {
  readonly architecture: number;
  /** Otherwise a cubin, which loads sooner, and also on a driver that is a little older than NVRTC. */
  readonly toPtx: boolean;
}

/** Their code and that of other cards never stand in for each other. */
const TEGRA = [72, 87, 101, 110];

/** Gives the reason if this NVRTC can build nothing that will load. */
export function targetFor(
  { major, minor, architectures }: Omit<NvrtcDescription, 'path'>,
  { capability, driverVersion }: Consumer,
): Target | string {
  const driver = `the driver supports only CUDA ${cudaVersionName(driverVersion)}`;
  if (major < 12) return `it is version ${major}.${minor}, and 12.0 or later is needed`;
  if (1000 * major > driverVersion) return `it is version ${major}.${minor}, and ${driver}`;
  if (architectures.includes(capability)) return { architecture: capability, toPtx: false };
  const architecture = Math.max(
    ...architectures.filter((known) => known < capability && !TEGRA.includes(known)),
  );
  if (architecture < 0)
    return `version ${major}.${minor} no longer builds for sm_${capability}, which NVRTC 12 does`;
  // A cubin runs on the later cards of its own generation.
  const isOneGeneration = Math.floor(architecture / 10) === Math.floor(capability / 10);
  if (isOneGeneration && !TEGRA.includes(capability)) return { architecture, toPtx: false };
  if (1000 * major + 10 * minor > driverVersion)
    return `version ${major}.${minor} can give only PTX for sm_${capability}, and ${driver}`;
  return { architecture, toPtx: true };
}
