import { basename } from 'node:path';

/** In statements of C. GCC's time at -O2 and -O1 grows with the square of this, and here passes about 20 s. */
const MAX_OPTIMISED_SIZE = 24_000;
/** What a branch, or an access that has branches inside it, costs GCC. */
const BRANCH_SIZE = 8;

/** A huge kernel gets only the passes whose time is about linear. `programs` are the compiler's real paths. */
export function effortFlags(code: string, programs: readonly string[]): string[] {
  const count = (pattern: RegExp): number => code.match(pattern)?.length ?? 0;
  const size = count(/;/g) + BRANCH_SIZE * count(/\bif \(|gather|scatter|storeSome|loadSome/g);
  if (size <= MAX_OPTIMISED_SIZE) return [];
  // Clang refuses the second flag, and on macOS it goes by the name gcc.
  const isGcc = process.platform !== 'darwin' && programs.some((path) => /\bgcc\b/.test(basename(path)));
  return isGcc ? ['-Og', '-fdisable-rtl-combine'] : ['-Og'];
}
