export interface Library {
  readonly output: string;
  /** Folders whose `.cc` files are compiled. */
  readonly sources: readonly string[];
  /** Folders of headers that the sources include. */
  readonly headers?: readonly string[];
  readonly flags?: readonly string[];
  /** Flags that only say where files are, so that moving a checkout builds nothing again. */
  readonly searchFlags?: readonly string[];
}

/** Does nothing if the output was built from the same files and flags. Several processes may call it at once. */
export function buildLibrary(library: Library): Promise<void>;

/** Builds a folder of C++, with its `posix` or `windows`, against node-addon-api and this package's C++. */
export function buildAddon(folder: string, output: string): Promise<void>;

/**
 * The whole of a package's `addon/build.js`, which sets the exit code. With no arguments it builds that folder for
 * this machine, into `prebuilds`. Otherwise it cross-builds into `build`, for each named target that `runsOn` takes.
 */
export function prebuild(
  scriptUrl: string,
  name: string,
  runsOn?: (target: string) => boolean,
): Promise<void>;
