import { execFile } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { promisify } from 'node:util';

let idleCores = availableParallelism();
const waiting = [];

/** A compiler takes some hundred megabytes, so there is one at a time for each core. */
async function onIdleCore(work) {
  if (idleCores > 0) idleCores--;
  else await new Promise((resolve) => waiting.push(resolve));
  try {
    return await work();
  } finally {
    if (waiting.length > 0) waiting.shift()();
    else idleCores++;
  }
}

/** Gives what the program printed. `ifMissing` is the message for when there is no such program. */
export async function runCompiler([program, ...args], ifMissing) {
  try {
    const { stdout, stderr } = await onIdleCore(() => promisify(execFile)(program, args));
    process.stderr.write(stderr);
    return stdout;
  } catch (cause) {
    throw cause.code === 'ENOENT' ? new Error(ifMissing, { cause }) : cause;
  }
}

/** Runs this machine's C++ compiler, which $CXX names. */
export function compile(args) {
  const command = (process.env.CXX?.trim() || 'c++').split(/\s+/);
  return runCompiler(
    [...command, ...args],
    `The build needs a C++ compiler, and "${command[0]}" was not found. Install one, or name it in CXX.`,
  );
}
