export interface Library {
  readonly output: string;
  /** Folders whose `.cc` files are compiled. */
  readonly sources: readonly string[];
  /** Folders of headers that the sources include. */
  readonly headers?: readonly string[];
  readonly flags?: readonly string[];
  /** Flags that only say where files are, so that moving a checkout builds nothing again. */
  readonly searchFlags?: readonly string[];
  /** For an addon: where the toolchain allows, it needs no newer libraries than Node does. */
  readonly isPortable?: boolean;
}

/** Does nothing if the output was built from the same files and flags. Several processes may call it at once. */
export function buildLibrary(library: Library): Promise<void>;

/** Builds a folder of C++ against node-addon-api and this package's `include`. */
export function buildAddon(folder: string, output: string): Promise<void>;

/** The whole of a package's `addon/build.js`: builds that folder into `prebuilds`, and sets the exit code. */
export function prebuild(scriptUrl: string, name: string): Promise<void>;
