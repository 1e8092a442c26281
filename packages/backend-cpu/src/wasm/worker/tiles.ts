import type { Entry } from '../kernel-abi.js';
import { readCommand, type Kernel, type Launch, type ViewedMemory } from './kernel.js';

interface Bench extends ViewedMemory {
  readonly kernels: ReadonlyMap<number, Kernel>;
}

/** The kernel whose items are the tasks of a command of tiles, as `addon/commands.h` describes it. */
export function tilesEntry(bench: Bench): Entry {
  const launch: Launch = { kernel: 0, args: 0, x: 0, y: 0, z: 0, items: 0 };
  return (args, _scratch, _tables, _x, _y, _z, first, _row, _layer, count) => {
    const [{ halves, kernels }, words] = [bench, args / 4];
    const table = words + 2 * (halves[words + 2]! | 0);
    for (let at = table + halves[table + first]!; at < table + halves[table + first + count]!; at += 3) {
      readCommand(launch, halves, words + 2 * halves[words + 4 + 2 * halves[at]!]!);
      const fault = kernels
        .get(launch.kernel)!
        .run(launch, halves[at + 1]!, halves[at + 2]! - halves[at + 1]!);
      if (fault) return fault;
    }
    return 0;
  };
}
