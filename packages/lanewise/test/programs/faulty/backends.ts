import { describeBackend, type Part } from '@lanewise/conformance';
import { cpuBackend, DummyBackend, type Backend } from 'lanewise';

function altered(name: string, parts: Part[], alter: (sound: Backend) => Partial<Backend>) {
  const create = async () => {
    const backend = await cpuBackend({ engine: 'check' });
    const sound = { ...backend, submit: backend.submit.bind(backend) } as Backend;
    return Object.assign(backend, alter(sound));
  };
  describeBackend(name, create, { parts, modes: ['checked'] });
}

altered('modest', ['subgroups', 'barriers'], ({ info }) => ({
  info: {
    ...info,
    features: { ...info.features, subgroups: false },
    limits: { ...info.limits, maxGroupThreads: 256 },
  },
}));

altered('plain', ['elements'], ({ info }) => {
  const { f32, f64, i32, u32, u8, i8 } = info.types;
  return { info: { ...info, types: { f32, f64, i32, u32, u8, i8 } } };
});

// It forgets the last thread, as a backend that drops a vector's tail would.
altered('short', ['atomics'], ({ submit }) => ({
  submit: (batch) =>
    submit({
      ...batch,
      commands: batch.commands.map((command) =>
        command.kind === 'launch' ? { ...command, threads: [command.threads[0] - 1, 1, 1] } : command,
      ),
    }),
}));

describeBackend('idle', () => new DummyBackend(), { parts: ['atomics'], modes: ['checked'] });
