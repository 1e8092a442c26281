/** The parts that depend on generated code, at other processors' widths and under the other compiler. */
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

// GCC takes over a minute to split the other parts' vectors for a processor with 8 lanes, so Clang builds those.
describeBackend('16 lanes', () => cpuBackend({ lanes: 16 }), {
  parts: ['barriers', 'atomics'],
  modes: ['checked'],
});

describeWith(clang, 'Clang', (compiler) => {
  const create = () => cpuBackend({ compiler, lanes: 16 });
  describeBackend('16 lanes', create, { parts, modes: ['checked'] });
  describeBackend('16 lanes', create, { parts: ['subgroups'], modes: ['unchecked'] });
});
