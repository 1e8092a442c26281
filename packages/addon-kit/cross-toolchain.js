// Builds for every platform that we ship to, with zig, which holds Clang and each system's headers and libraries.
import { fileURLToPath } from 'node:url';
import { runCompiler } from './compiler.js';

const EXPORTS = fileURLToPath(new URL('portable/exports.map', import.meta.url));

/** By the name of its folder in `prebuilds`. The versions are the oldest that Node's own builds run on. */
export const TARGETS = {
  'linux-x64': 'x86_64-linux-gnu.2.28',
  'linux-x64-musl': 'x86_64-linux-musl',
  'linux-arm64': 'aarch64-linux-gnu.2.28',
  'linux-arm64-musl': 'aarch64-linux-musl',
  'win32-x64': 'x86_64-windows-gnu',
  'darwin-x64': 'x86_64-macos.10.15',
  'darwin-arm64': 'aarch64-macos.11.0',
};

const PLATFORM_FLAGS = {
  linux: [`-Wl,--gc-sections,--version-script,${EXPORTS}`],
  darwin: [
    '-Wl,-dead_strip,-undefined,dynamic_lookup',
    // Or the file would hold the path that it was built at.
    '-Wl,-install_name,@rpath/lanewise.node',
    // zig's linker lets another addon's `Napi::Error` stand in for ours where it is caught.
    '-DNAPI_CPP_CUSTOM_NAMESPACE=own',
  ],
  win32: ['-Wl,--gc-sections'],
};

function zig(...args) {
  const program = process.env.ZIG || 'zig';
  return runCompiler(
    [program, ...args],
    `Building for other platforms needs zig 0.15, and "${program}" was not found. Install it, or name it in ZIG.`,
  );
}

export async function crossToolchain(target) {
  const [platform] = target.split('-');
  return {
    platform,
    files: [EXPORTS, fileURLToPath(import.meta.url)],
    identity: [target, await zig('version')],
    // As one unit, since most of the time for each file would go to the same headers.
    async build([main, ...others], flags, output) {
      const unit = [...others.flatMap((path) => ['-include', path]), main];
      const common = ['-shared', '-s', ...PLATFORM_FLAGS[platform]];
      await zig('c++', '-target', TARGETS[target], ...flags, ...unit, ...common, '-o', output);
    },
  };
}
