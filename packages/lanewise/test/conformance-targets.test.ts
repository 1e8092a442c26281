/** The parts that depend on generated code, at other processors' widths, and through C as a second opinion. */
import { describeBackend, type Part } from '@lanewise/conformance';
import { clang } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';
import { cpuBackend } from 'lanewise';

const parts: Part[] = ['language', 'numerics', 'elements', 'barriers', 'atomics'];

describeBackend('4 lanes', () => cpuBackend({ lanes: 4 }), { parts, modes: ['unchecked'] });

if (process.arch === 'x64') {
  const create = () => cpuBackend({ compiler: 'cc -mno-avx', lanes: 4 });
  describeBackend('SSE4 alone', create, { parts: ['numerics'], modes: ['checked'] });
}

describeBackend('GCC', () => cpuBackend({ compiler: 'cc' }), {
  parts: ['barriers', 'atomics'],
  modes: ['checked'],
});

// GCC takes minutes to split vectors for a processor with 8 lanes, so Clang builds those.
describeWith(clang, 'Clang', (compiler) => {
  const create = () => cpuBackend({ compiler, lanes: 16 });
  describeBackend('16 lanes', create, {
    parts: ['elements', 'barriers', 'atomics'],
    modes: ['checked'],
  });
  describeBackend('16 lanes', create, { parts: ['subgroups'], modes: ['unchecked'] });
});
