import { parseArgs, type ParseArgsConfig } from 'node:util';

export interface Outcome {
  /** What `--json` prints. */
  readonly data: unknown;
  readonly text: string;
  /** The report is whole, and it is bad news. */
  readonly failed?: boolean;
}

export interface Command {
  readonly summary: string;
  readonly help: string;
  /** `args` has neither `--help` nor `--json`. */
  run(args: string[]): Promise<Outcome>;
}

/** The command line is wrong, so nothing was tried. */
export class UsageError extends Error {
  readonly code = 'usage';
}

type Options = NonNullable<ParseArgsConfig['options']>;
type Values<Known extends Options> = ReturnType<typeof parseArgs<{ options: Known }>>['values'];

/** Each command takes options and at most one operand. */
export function parse<const Known extends Options>(
  args: string[],
  options: Known,
): { values: Values<Known>; operand: string | undefined } {
  try {
    const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
    if (positionals.length > 1)
      throw new Error(`${JSON.stringify(positionals[1])} is one argument too many.`);
    return { values: values as Values<Known>, operand: positionals[0] };
  } catch (error) {
    throw new UsageError((error as Error).message);
  }
}

export function oneOf<const Choice extends string>(
  what: string,
  value: string | undefined,
  choices: readonly Choice[],
): Choice | undefined {
  if (value === undefined || choices.includes(value as Choice)) return value as Choice | undefined;
  throw new UsageError(`There is no ${what} ${JSON.stringify(value)}. Choose from ${choices.join(', ')}.`);
}

/** For `catch`: says what was being done. */
export function failWith(what: string): (cause: unknown) => never {
  return (cause) => {
    throw new Error(`${what}: ${cause instanceof Error ? cause.message : String(cause)}`, { cause });
  };
}
