/** Whole kernels: what LLVM assembles from our listing must read the same as our own bytes, jumps and data included. */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { generateCode, printAssembly } from '@lanewise/backend-cpu/internal';
import { EVERY_KERNEL } from '@lanewise/conformance/kernels';
import { variantsOf } from '@lanewise/core/compiler';
import { finish } from '@lanewise/core/stepwise';
import { llvmMc } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';
import { afterAll, expect, test } from 'vitest';

const TARGETS = [
  { instructionSet: 'avx2', convention: 'unix', lanes: 8, triple: 'x86_64' },
  { instructionSet: 'avx512', convention: 'windows', lanes: 16, triple: 'x86_64' },
  { instructionSet: 'neon', convention: 'unix', lanes: 4, triple: 'aarch64' },
] as const;
const ONE_IN = 12;

/** On Arm, plain bytes would be marked as data. */
function asText(bytes, triple) {
  const padded = new Uint8Array(4 * Math.ceil(bytes.length / 4));
  padded.set(bytes);
  return `${triple === 'aarch64' ? '.inst' : '.long'} ${new Uint32Array(padded.buffer).join()}\n`;
}

describeWith(llvmMc, 'a listing', (assembler) => {
  const folder = mkdtempSync(join(tmpdir(), 'lanewise-listings-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  const tool = (name, ...args) =>
    execFileSync(assembler.replace('llvm-mc', name), args, {
      cwd: folder,
      encoding: 'latin1',
      maxBuffer: 2 ** 27,
    });

  /** Padding is left out. A target is given as the number of its instruction, or as the bytes that are there. */
  function reading(text, triple, count) {
    writeFileSync(join(folder, 'code.s'), text);
    tool('llvm-mc', `--triple=${triple}`, '--filetype=obj', '-o', 'code.o', 'code.s');
    const bytes = Buffer.from(tool('llvm-objcopy', '-O', 'binary', 'code.o', '-'), 'latin1');
    const dump = tool('llvm-objdump', '-D', '-z', '--section=.text', '--no-show-raw-insn', 'code.o');
    const lines = [...dump.matchAll(/^ *([\da-f]+):\s+(.*)$/gm)]
      .map(([, at, line]) => ({ at: Number.parseInt(at, 16), line }))
      .filter(({ line }) => !line.startsWith('nop'))
      .slice(0, count);
    return lines.map(({ line }) =>
      line
        .replaceAll(/\s+/g, ' ')
        .replace(/^(s[ah][lr][lq] )\$0x1, /, '$1')
        .replace(/-?(0x[\da-f]+)?\(%rip\)/, '(%rip)')
        .replace(/0x([\da-f]+) <.*>/, (_, digits) => {
          const target = Number.parseInt(digits, 16);
          const index = lines.findIndex(({ at }) => at >= target);
          return index < 0 ? bytes.toString('hex', target, target + 4) : `instruction ${index}`;
        }),
    );
  }

  test.for(TARGETS)('for $instructionSet is the code', { timeout: 120_000 }, ({ triple, ...target }) => {
    const turn = TARGETS.findIndex(({ instructionSet }) => instructionSet === target.instructionSet);
    for (const kernel of EVERY_KERNEL.filter((_, at) => at % ONE_IN === turn)) {
      const ir = variantsOf(kernel, { hasDoubles: true, subgroupSize: 32 }).usual;
      const options = { ...target, mode: 'checked' } as const;
      const listing = finish(printAssembly(ir, options));
      const count = listing.split('\n').filter((line) => /^ +[a-z]/.test(line)).length;
      const { bytes } = finish(generateCode(ir, options));
      const own = reading(asText(bytes, triple), triple, count);
      expect(own, kernel.name).toEqual(reading(listing, triple, count));
      expect(own).toHaveLength(count);
    }
  });
});
