import { cpuBackend } from '@lanewise/backend-cpu';
import { generateCode, type CodeOptions, type KernelCode } from '@lanewise/backend-cpu/internal';
import { LanewiseError } from '@lanewise/core';
import { failureOf, type KernelIR } from '@lanewise/core/compiler';
import { finish } from '@lanewise/core/stepwise';
import type { Backend, Command } from '@lanewise/runtime';
import { gridTooLarge, MAX_COUNT, threadsFromCounts } from '@lanewise/runtime/kit';
import { planLaunch } from './launch.js';
import { MACHINES, type MachineName } from './machines.js';
import { Runner } from './runner.js';

export interface EmulatedOptions {
  /** The default is the most that the machine has. */
  readonly lanes?: CodeOptions['lanes'] | undefined;
}

/** The longest launch of the tests takes Bochs some seconds on a busy machine. */
const PATIENCE_MS = 100_000;

interface Program {
  readonly ir: KernelIR;
  readonly code: KernelCode;
}

type Launch = Extract<Command<ArrayBuffer, Program>, { kind: 'launch' | 'launch-indirect' }>;

async function launch(runner: Runner, command: Launch): Promise<void> {
  const { ir, code } = command.program;
  const threads =
    command.kind === 'launch'
      ? command.threads
      : threadsFromCounts(
          new Uint32Array(command.counts.memory, command.counts.offset, 3),
          command.unit,
          ir.workgroup,
        );
  if (threads.includes(0)) return;
  if (threads.some((count) => count > MAX_COUNT)) throw gridTooLarge(ir.name, threads);
  const site = await runner.run(code, PATIENCE_MS, (layout) =>
    planLaunch(layout, ir, code, { ...command, threads }),
  );
  if (site !== 0) throw failureOf(ir, site);
}

/** Generates code for the machine, and runs each launch there. A fault in the code fails its whole batch. */
export async function emulatedBackend(
  name: MachineName,
  { lanes = MACHINES[name].code.lanes }: EmulatedOptions = {},
): Promise<Backend<ArrayBuffer, Program>> {
  const machine = MACHINES[name];
  const runner = new Runner(machine);
  // Memory stays on the host, where the `check` engine copies and fills it.
  const host = (await cpuBackend({ engine: 'check' })) as Backend<ArrayBuffer, Program>;
  return {
    info: {
      ...host.info,
      engine: 'native',
      name,
      features: { ...host.info.features, timestamps: false },
      vectorWidths: [lanes],
      vectorLanes: lanes,
      notes: [],
    },
    maxStreams: host.maxStreams,
    pooling: host.pooling,
    allocatesZeros: host.allocatesZeros,
    allocate: (bytes) => host.allocate(bytes),
    free: (memory) => host.free(memory),
    writeNow: (target, source) => host.writeNow!(target, source),
    readNow: (source, target) => host.readNow!(source, target),
    compile: (ir, { mode }) => ({ ir, code: finish(generateCode(ir, { ...machine.code, lanes, mode })) }),
    release: () => {},
    async submit(batch) {
      for (const [index, command] of batch.commands.entries()) {
        try {
          if ('program' in command) await launch(runner, command);
          else await host.submit({ ...batch, commands: [command] });
        } catch (error) {
          if (error instanceof LanewiseError) return { failure: { index, error } };
          throw error;
        }
      }
      return {};
    },
    interrupt: () => runner.close(),
    dispose: () => runner.close(),
  };
}
