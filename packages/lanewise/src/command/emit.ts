import { emit, INSTRUCTION_SETS } from '../emit.js';
import { oneOf, parse, UsageError, type Command } from './command.js';
import { loadKernels } from './load-kernels.js';

export const emitCommand: Command = {
  summary: 'prints the code that the kernels of a file compile to',
  help: `Usage: lanewise emit FILE [--target ir|asm|c|wgsl|cuda] [--instruction-set NAME] [--kernel NAME] [--json]

Runs FILE as a module, and prints the code of each kernel that it exports. It needs no device and no compiler.
A TypeScript file needs the package tsx in its project, or Node 22.18 or later.

  -t, --target NAME           the language (default: ir)
  -i, --instruction-set NAME  for asm: avx2 (default), avx512 or neon
  -k, --kernel NAME           only the kernel with this name, or exported under it`,

  async run(args) {
    const { values, operand: file } = parse(args, {
      target: { type: 'string', short: 't' },
      'instruction-set': { type: 'string', short: 'i' },
      kernel: { type: 'string', short: 'k' },
    });
    const target = oneOf('target', values.target, ['ir', 'asm', 'c', 'wgsl', 'cuda']) ?? 'ir';
    const instructionSet = oneOf('instruction set', values['instruction-set'], INSTRUCTION_SETS);
    if (instructionSet && target !== 'asm') throw new UsageError('--instruction-set is for --target asm.');
    if (file === undefined) throw new UsageError('Name a file that exports a kernel.');

    const all = await loadKernels(file);
    const wanted = values.kernel;
    const chosen = all.filter(
      ({ exportedAs, kernel }) => wanted === undefined || [...exportedAs, kernel.name].includes(wanted),
    );
    if (chosen.length === 0) {
      const names = all.map(({ exportedAs }) => exportedAs[0]).join(', ');
      throw new Error(`${file} exports no kernel ${JSON.stringify(wanted)}. It has ${names}.`);
    }
    const data = chosen.map(({ exportedAs, kernel }) => ({
      export: exportedAs[0],
      name: kernel.name,
      target,
      code: emit(kernel, target, { instructionSet }),
    }));
    const listings = data.map(
      (entry) =>
        (data.length > 1 ? `// export ${JSON.stringify(entry.export)}\n` : '') + entry.code.trimEnd(),
    );
    return { data, text: listings.join('\n\n') };
  },
};
