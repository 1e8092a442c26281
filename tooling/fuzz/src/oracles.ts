/** Other ways to run a kernel, each of which must agree with the interpreter. */
import type { Device } from 'lanewise';
import { runInterpreter, type Traits } from './engines/interpreter.js';
import { runJavaScript } from './engines/javascript.js';
import { runOnDevice } from './engines/device.js';
import { kernelOf, MINIFIERS } from './engines/script.js';
import { programText, type Program } from './generator/program.js';
import { describeLaunch, generateLaunch, type Contents, type Launch } from './launch.js';

export interface Oracle extends Traits {
  readonly name: string;
  readonly applies: (program: Program) => boolean;
  /** One result for each launch. */
  readonly run: (script: string, launches: readonly Launch[], program: Program) => Promise<Contents[]>;
  /** Compiling costs more than running, so a native kernel gets several launches. */
  readonly launches: number;
}

export interface Failure {
  /** Equal for failures that the reducer should take for the same fault. */
  readonly signature: string;
  readonly report: string;
}

export const JAVASCRIPT: Oracle = {
  name: 'javascript',
  applies: ({ style }) => style.exact,
  launches: 1,
  run: (script, launches) => Promise.resolve(launches.map((launch) => runJavaScript(script, launch))),
};

export const MINIFIED: readonly Oracle[] = Object.entries(MINIFIERS).map(([name, minify]) => ({
  name,
  applies: () => true,
  launches: 1,
  run: (script, launches) => {
    const kernel = kernelOf(minify(script));
    return Promise.resolve(launches.map((launch) => runInterpreter(kernel, launch)));
  },
}));

export function deviceOracle(name: string, device: Device): Oracle {
  return {
    name,
    applies: () => true,
    launches: 3,
    subgroupSize: device.info.subgroupSize,
    fuses: !device.info.notes.some((note) => note.includes('do not fuse')),
    run: async (script, launches, { style, seed }) => {
      const kernel = kernelOf(script);
      const mode = style.guarded && seed % 4 !== 0 ? 'unchecked' : 'checked';
      const results: Contents[] = [];
      for (const launch of launches) results.push(await runOnDevice(device, kernel, launch, mode));
      device.release(kernel);
      return results;
    },
  };
}

/** Bit for bit, except that any NaN equals any other. */
function firstDifference(expected: Contents, actual: Contents, launch: Launch): string | undefined {
  for (const [name, wanted] of expected) {
    const found = actual.get(name)!;
    const wrong = Array.from(wanted, (_, at) => at).filter((at) => !Object.is(wanted[at], found[at]));
    if (wrong.length === 0) continue;
    const show = (value: number | undefined): string => (Object.is(value, -0) ? '-0' : String(value));
    const [at] = wrong as [number];
    const place = `${name}[${at - launch.views.get(name)!.start}]`;
    return `${place} is ${show(found[at])}, and the interpreter gives ${show(wanted[at])} (${wrong.length} differ)`;
  }
  return undefined;
}

export async function findFailure(program: Program, oracle: Oracle): Promise<Failure | undefined> {
  const script = programText(program);
  const launches = Array.from({ length: oracle.launches }, (_, variant) => generateLaunch(program, variant));
  const failure = (signature: string, detail: string): Failure => ({
    signature,
    report: `Seed ${program.seed}, ${detail}\n${script}`,
  });
  let stage = 'interpreter';
  try {
    const kernel = kernelOf(script);
    const expected = launches.map((launch) => runInterpreter(kernel, launch, oracle));
    stage = oracle.name;
    const actual = await oracle.run(script, launches, program);
    for (const [index, launch] of launches.entries()) {
      const difference = firstDifference(expected[index]!, actual[index]!, launch);
      if (difference)
        return failure('difference', `${stage}: ${difference}\n${describeLaunch(launch, script)}`);
    }
    return undefined;
  } catch (error) {
    const { message, stack = message } = error as Error;
    const gist = message.split('\n')[0]!.replaceAll(/[\w/.-]*\d[\w/.-]*/g, '');
    return failure(`${stage}: ${gist}`, `${stage}: ${stack.slice(0, 1500)}`);
  }
}
