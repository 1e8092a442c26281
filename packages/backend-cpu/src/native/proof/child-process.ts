/** Starts this very JavaScript engine again, to run our script and nothing of the user's. */
import { execFile, type ChildProcess, type ExecFileException } from 'node:child_process';
import { basename, dirname } from 'node:path';
import { CHILD_TEXT } from './child-text.js';
import { ADDON_VARIABLE, READY, type Report, type Task } from './messages.js';

/** The child has a deadline for the kernel. This one also covers its own start, on a cold disk or an emulator. */
const TIME_LIMIT_SECONDS = 30;
const PLAIN_ENGINE = /^(node|nodejs|bun|deno)[-_\d.]*(\.exe)?$/i;
/** These can make an engine load other code, or wait for a debugger. */
const STEERS_ENGINE = /^(NODE_|BUN_|DENO_V8_FLAGS$)/i;

export type Ending = Report | { readonly notStarted: string };

export interface Child {
  /** Never rejects. */
  readonly ending: Promise<Ending>;
  give(task: Task): void;
  stop(): void;
}

/** Any other executable may have the user's program inside, and run that whatever its arguments are. */
function isPlainEngine(): boolean {
  // A packaged app can be built to ignore ELECTRON_RUN_AS_NODE.
  if (process.versions['electron'])
    return Boolean(process.env['ELECTRON_RUN_AS_NODE']) || Reflect.get(process, 'defaultApp') === true;
  const sea = process.getBuiltinModule('node:sea') as { isSea?(): boolean } | undefined;
  return PLAIN_ENGINE.test(basename(process.execPath)) && !sea?.isSea?.() && !('pkg' in process);
}

function exitOf(error: ExecFileException | null): string {
  if (!error) return 'exited with code 0';
  if (error.killed) return `gave no answer in ${TIME_LIMIT_SECONDS} s`;
  if (error.signal) return `was ended by ${error.signal}`;
  if (typeof error.code === 'number') return `exited with code ${error.code}`;
  return `could not be run (${error.code ?? error.name})`;
}

function endingOf(output: string, exit: string): Ending {
  const lines = output.split(/\r?\n/);
  if (!lines.includes(READY)) return { notStarted: `${process.execPath} ${exit}` };
  try {
    return JSON.parse(lines[lines.indexOf(READY) + 1]!) as Report;
  } catch {
    return { error: `the process that ran it ${exit}` };
  }
}

function spawnChild(addonPath: string, settle: (ending: Ending) => void): ChildProcess {
  const inherited = Object.entries(process.env).filter(([name]) => !STEERS_ENGINE.test(name));
  const child = execFile(
    process.execPath,
    [...(process.versions['deno'] ? ['eval', '--no-config'] : ['-e']), CHILD_TEXT],
    {
      // Bun reads its settings from the working folder, and they can name scripts.
      cwd: dirname(process.execPath),
      env: { ...Object.fromEntries(inherited), ELECTRON_RUN_AS_NODE: '1', [ADDON_VARIABLE]: addonPath },
      windowsHide: true,
    },
    (error, output) => settle(endingOf(output, exitOf(error))),
  );
  // A child that ends early closes its input, and its ending says more than the broken pipe.
  child.stdin?.on('error', () => {});
  return child;
}

/** The child starts while its task is still being compiled. Gives the reason if that is known at once to fail. */
export function startChild(addonPath: string): Child | string {
  if (!isPlainEngine()) return `${process.execPath} may have the program built in`;
  let settle: (ending: Ending) => void;
  const ending = new Promise<Ending>((resolve) => (settle = resolve));
  try {
    const child = spawnChild(addonPath, settle!);
    const stop = (): boolean => child.kill('SIGKILL');
    const give = (task: Task): void => {
      child.stdin?.end(JSON.stringify(task));
      // The time that this process took to compile is not the child's.
      const timer = setTimeout(stop, TIME_LIMIT_SECONDS * 1000);
      void ending.then(() => clearTimeout(timer));
    };
    return { ending, give, stop };
  } catch (error) {
    return (error as Error).message.replace(/\.$/, '');
  }
}
