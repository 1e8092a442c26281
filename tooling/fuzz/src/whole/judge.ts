/** Runs a program on an engine and as JavaScript, and compares. */
import { LanewiseError, type Kernel } from 'lanewise';
import { wordsOf } from '../code.js';
import { runOnDevice } from '../engines/device.js';
import { kernelOf } from '../engines/script.js';
import type { Launch } from '../launch.js';
import { reduce } from '../reduce.js';
import type { Engine } from './engines.js';
import { wholeProgramText, type WholeProgram } from './generator/program.js';
import { wholeLaunches } from './launches.js';
import { firstMismatch, plainKernelOf, runPlain, type PlainKernel } from './plain-run.js';

/** From best to worst. A program has the worst outcome of its launches. */
const OUTCOMES = ['skipped', 'agrees', 'stray store', 'overflow', 'error', 'mismatch', 'hang'] as const;

/**
 * A `stray store` is one that JavaScript drops and the `check` engine reports. An `overflow` is the error
 * `integer-overflow`, which the number rules allow, and an `error` is any other.
 */
export type Outcome = (typeof OUTCOMES)[number];

export interface Verdict {
  readonly outcome: Outcome;
  /** Equal for verdicts that the reducer should take for the same fault. */
  readonly signature: string;
  readonly report: string;
}

/** Changes a script before either side sees it, as a minifier does. */
export type Rewrite = (script: string) => string;

const PATIENCE_MS = 120_000;
const AGREES: Verdict = { outcome: 'agrees', signature: '', report: '' };

export function isFault({ outcome }: Verdict): boolean {
  return OUTCOMES.indexOf(outcome) >= OUTCOMES.indexOf('error');
}

function describeLaunch({ threads: [n], scalars, views }: Launch<string>, { args }: Kernel): string {
  const values = Object.keys(args).flatMap((name) => {
    const view = views.get(name);
    if (name.startsWith('out')) return [];
    return `${name} = ${view ? `[${view.data.subarray(view.start, view.end).join(', ')}]` : scalars[name]}`;
  });
  return [`${n} threads`, ...values].join('\n');
}

async function judgeLaunch(
  { device, assertSound }: Engine,
  kernel: Kernel,
  plain: PlainKernel,
  launch: Launch<string>,
): Promise<Verdict> {
  const { contents, strayed } = runPlain(plain, launch);
  const verdict = (outcome: Outcome, detail: string, gist = ''): Verdict => ({
    outcome,
    signature: outcome + gist,
    report: `${detail}\n${describeLaunch(launch, kernel)}`,
  });
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<undefined>(
    (resolve) => (timer = setTimeout(() => resolve(undefined), PATIENCE_MS)),
  );
  try {
    const actual = await Promise.race([runOnDevice(device, kernel, launch, 'checked'), late]);
    if (!actual) return verdict('hang', 'the launch does not end');
    assertSound?.();
    const mismatch = firstMismatch(contents, actual, launch);
    if (!mismatch) return AGREES;
    return verdict('mismatch', `${mismatch.text}, in thread ${mismatch.index % launch.threads[0]}`);
  } catch (error) {
    const { message, stack = message } = error as Error;
    const code = error instanceof LanewiseError ? error.code : undefined;
    if (code === 'integer-overflow') return verdict('overflow', message);
    if (code === 'out-of-bounds' && strayed) return verdict('stray store', message);
    const gist = message.split('\n')[0]!.replaceAll(/[\w/.-]*\d[\w/.-]*|`.*`/g, '');
    return verdict('error', code && code !== 'internal' ? `${code}: ${message}` : stack.slice(0, 1500), gist);
  } finally {
    clearTimeout(timer);
  }
}

/** It throws if the program itself throws as JavaScript. After a `hang` the engine is of no more use. */
export async function judge(engine: Engine, program: WholeProgram, rewrite?: Rewrite): Promise<Verdict> {
  const words = wordsOf(program.body);
  const storesDoubles = program.outputs.some(({ name, element }) => element === 'f64' && words.has(name));
  if (storesDoubles && !engine.device.info.features.f64) return { ...AGREES, outcome: 'skipped' };
  const text = wholeProgramText(program);
  const script = rewrite?.(text) ?? text;
  const [kernel, plain] = [kernelOf(script), plainKernelOf(script)];
  let worst = AGREES;
  try {
    for (const launch of wholeLaunches(program)) {
      const verdict = await judgeLaunch(engine, kernel, plain, launch);
      if (OUTCOMES.indexOf(verdict.outcome) > OUTCOMES.indexOf(worst.outcome)) worst = verdict;
      if (isFault(worst)) break;
    }
  } finally {
    engine.device.release(kernel);
  }
  return { ...worst, report: `Seed ${program.seed}: ${worst.report}\n${script}` };
}

/** The verdict on the smallest program with the same signature that is found in time. */
export async function shrink(
  program: WholeProgram,
  verdict: Verdict,
  retry: (tried: WholeProgram) => Promise<Verdict>,
  seconds: number,
): Promise<Verdict> {
  const deadline = Date.now() + 1000 * seconds;
  let smallest = verdict;
  await reduce(program, async (tried) => {
    if (Date.now() >= deadline || smallest.outcome === 'hang') return false;
    // What is left may use a name whose declaration has gone.
    const found = await retry(tried).catch(() => undefined);
    if (found?.signature !== verdict.signature && found?.outcome !== 'hang') return false;
    smallest = found;
    return true;
  });
  return smallest;
}
