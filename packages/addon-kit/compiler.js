import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

/** Runs the C++ compiler, which $CXX names, and gives what it printed. */
export async function compile(args) {
  const [compiler, ...compilerArguments] = (process.env.CXX?.trim() || 'c++').split(/\s+/);
  try {
    const { stdout, stderr } = await promisify(execFile)(compiler, [...compilerArguments, ...args]);
    process.stderr.write(stderr);
    return stdout;
  } catch (cause) {
    if (cause.code !== 'ENOENT') throw cause;
    throw new Error(
      `The build needs a C++ compiler, and "${compiler}" was not found. Install one, or name it in CXX.`,
      { cause },
    );
  }
}
