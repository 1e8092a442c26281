import { createRequire } from 'node:module';
import { LanewiseError } from '@lanewise/core';
import { cacheCommand } from './cache.js';
import { oneOf, parse, UsageError, type Command, type Outcome } from './command.js';
import { demoCommand } from './demo/demo.js';
import { devicesCommand } from './devices.js';
import { emitCommand } from './emit.js';
import { table } from './layout.js';

const COMMANDS: Readonly<Record<string, Command>> = {
  devices: devicesCommand,
  emit: emitCommand,
  demo: demoCommand,
  cache: cacheCommand,
};

const HELP = `Usage: lanewise COMMAND [options]

${table(Object.entries(COMMANDS).map(([name, { summary }]) => [`  ${name}`, summary]))}

  --json      prints the result, or the error, as one JSON value
  -h, --help  after a command, describes that command
  --version

The exit code is 0 for success, 1 for a failure and 2 for a wrong command line.`;

export interface Ending {
  readonly stdout: string;
  readonly stderr: string;
  readonly exitCode: 0 | 1 | 2;
}

async function dispatch(args: string[], wantsHelp: boolean): Promise<Outcome> {
  const [first, ...rest] = args;
  const name = first?.startsWith('-') ? undefined : oneOf('command', first, Object.keys(COMMANDS));
  const command = name === undefined ? undefined : COMMANDS[name];
  const help = command?.help ?? HELP;
  if (wantsHelp) return { data: { help }, text: help };
  if (command) return command.run(rest);
  if (!parse(args, { version: { type: 'boolean' } }).values.version) {
    throw new UsageError(`Name a command: ${Object.keys(COMMANDS).join(', ')}.`);
  }
  const { version } = createRequire(import.meta.url)('../../package.json') as { version: string };
  return { data: { version }, text: version };
}

export async function runCommandLine(argv: readonly string[]): Promise<Ending> {
  const end = argv.includes('--') ? argv.indexOf('--') : argv.length;
  const has = (flag: string): boolean => argv.slice(0, end).includes(flag);
  const args = argv.filter((arg, at) => at >= end || !['--json', '--help', '-h'].includes(arg));
  const json = (data: unknown): string => `${JSON.stringify(data, null, 2)}\n`;
  try {
    const { data, text, failed } = await dispatch(args, has('--help') || has('-h') || argv.length === 0);
    return { stdout: has('--json') ? json(data) : `${text}\n`, stderr: '', exitCode: failed ? 1 : 0 };
  } catch (error) {
    const { message } = error as Error;
    const code = error instanceof LanewiseError || error instanceof UsageError ? error.code : 'failed';
    const exitCode = code === 'usage' ? 2 : 1;
    if (has('--json')) return { stdout: json({ error: { code, message } }), stderr: '', exitCode };
    const hint = code === 'usage' ? '\nSee lanewise --help.' : '';
    return { stdout: '', stderr: `lanewise: ${message}${hint}\n`, exitCode };
  }
}
