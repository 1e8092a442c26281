import { basename } from 'node:path';

/** As `KernelSource` counts it. GCC's time at -O2 and -O1 grows with the square of this, and here passes about 20 s. */
const MAX_OPTIMISED_SIZE = 24_000;

/** A huge kernel gets only the passes whose time is about linear. `programs` are the compiler's real paths. */
export function effortFlags(size: number, programs: readonly string[]): string[] {
  if (size <= MAX_OPTIMISED_SIZE) return [];
  // Clang refuses the second flag, and on macOS it goes by the name gcc.
  const isGcc = process.platform !== 'darwin' && programs.some((path) => /\bgcc\b/.test(basename(path)));
  return isGcc ? ['-Og', '-fdisable-rtl-combine'] : ['-Og'];
}
