/** Other ways to run a kernel, each of which must agree with the interpreter. */
import { kernelIR, optimize, withAliases } from '@lanewise/core/compiler';
import type { Device, Kernel } from 'lanewise';
import { runInterpreter, runIR, type Traits } from './engines/interpreter.js';
import { runJavaScript } from './engines/javascript.js';
import { runOnDevice } from './engines/device.js';
import { kernelOf, MINIFIERS, type Minifier } from './engines/script.js';
import type { Program } from './generator/program.js';
import { describeLaunch, differences, type Contents, type Launch } from './launch.js';
import type { Trial } from './trial.js';

export interface Oracle extends Traits {
  readonly name: string;
  readonly applies: (program: Program) => boolean;
  /** The launches to compare. The default is the first alone. */
  readonly variants?: (trial: Trial) => readonly number[];
  /** One result for each launch. `kernel` is the trial's, or means the same. */
  readonly run: (kernel: Kernel, launches: readonly Launch[], trial: Trial) => Promise<Contents[]>;
}

export interface Failure {
  /** Equal for failures that the reducer should take for the same fault. */
  readonly signature: string;
  readonly report: string;
}

export const JAVASCRIPT: Oracle = {
  name: 'javascript',
  applies: ({ style }) => style.exact,
  run: (_, launches, { script }) => Promise.resolve(launches.map((launch) => runJavaScript(script, launch))),
};

export const INTERPRETER: Oracle = {
  name: 'interpreter',
  applies: () => true,
  run: (kernel, launches) => Promise.resolve(launches.map((launch) => runInterpreter(kernel, launch))),
};

/** The passes that every backend shares, with no compiler to wait for. */
export const OPTIMIZER: Oracle = {
  name: 'optimizer',
  applies: () => true,
  run: (kernel, launches) => {
    const ir = kernelIR(kernel);
    const results = launches.map((launch) => {
      const views = ir.arrays.map(({ name }) => launch.views.get(name));
      const memories = views.map((view) => views.indexOf(view));
      return runIR(optimize(withAliases(ir, memories)), launch);
    });
    return Promise.resolve(results);
  },
};

export function afterMinifier(oracle: Oracle, minifier: Minifier): Oracle {
  return {
    ...oracle,
    name: `${oracle.name}+${minifier}`,
    run: (_, launches, trial) => oracle.run(kernelOf(MINIFIERS[minifier](trial.script)), launches, trial),
  };
}

export function deviceOracle(name: string, device: Device): Oracle {
  return {
    name,
    applies: () => true,
    // Compiling costs more than running.
    variants: ({ program }) => (program.family === 'tiny' ? [0] : [0, 1, 2]),
    subgroupSize: device.info.subgroupSize,
    fuses: !device.info.notes.some((note) => note.includes('do not fuse')),
    run: async (kernel, launches, { program: { style, seed } }) => {
      const mode = style.guarded && seed % 7 > 1 ? 'unchecked' : 'checked';
      const results: Contents[] = [];
      for (const launch of launches) results.push(await runOnDevice(device, kernel, launch, mode));
      device.release(kernel);
      return results;
    },
  };
}

function firstDifference(expected: Contents, actual: Contents, launch: Launch): string | undefined {
  for (const [name, wanted] of expected) {
    const found = actual.get(name)!;
    const wrong = differences(wanted, found);
    if (wrong.length === 0) continue;
    const show = (value: number | undefined): string => (Object.is(value, -0) ? '-0' : String(value));
    const [at] = wrong as [number];
    const place = `${name}[${at - launch.views.get(name)!.start}]`;
    return `${place} is ${show(found[at])}, and the interpreter gives ${show(wanted[at])} (${wrong.length} differ)`;
  }
  return undefined;
}

/** Gives `not compared` where the oracle has no launch with a settled answer. */
export async function compare(trial: Trial, oracle: Oracle): Promise<Failure | 'agrees' | 'not compared'> {
  const { script, program } = trial;
  if (!oracle.applies(program)) return 'not compared';
  const failure = (signature: string, detail: string): Failure => ({
    signature,
    report: `Seed ${program.seed} (${program.family}), ${detail}\n${script}`,
  });
  let stage = 'interpreter';
  try {
    const variants = oracle.variants?.(trial) ?? [0];
    if (variants.length === 0) return 'not compared';
    const launches = variants.map((variant) => trial.launch(variant));
    const expected = variants.map((variant) => trial.expected(variant, oracle));
    stage = oracle.name;
    const actual = await oracle.run(trial.kernel, launches, trial);
    for (const [index, launch] of launches.entries()) {
      const difference = firstDifference(expected[index]!, actual[index]!, launch);
      if (difference)
        return failure('difference', `${stage}: ${difference}\n${describeLaunch(launch, script)}`);
    }
    return 'agrees';
  } catch (error) {
    const { message, stack = message } = error as Error;
    const gist = message.split('\n')[0]!.replaceAll(/[\w/.-]*\d[\w/.-]*/g, '');
    return failure(`${stage}: ${gist}`, `${stage}: ${stack.slice(0, 1500)}`);
  }
}
