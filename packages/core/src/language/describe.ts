import { LanewiseError, type ErrorCode } from '../errors.js';

const MAX_SHOWN_ITEMS = 8;
const MAX_SHOWN_CHARACTERS = 40;

const MADE_BY = Symbol.for('lanewise.madeBy');
const THIS_COPY = {};

/**
 * For a class that only the copy of Lanewise that defines it can use, so that an error can say why. With `describe`,
 * errors speak of its instances in those words.
 */
export function tieToThisCopy<T>(
  { prototype }: { readonly prototype: T },
  describe?: (value: T) => string,
): void {
  Object.defineProperty(prototype, MADE_BY, { value: { copy: THIS_COPY, describe } });
}

/** A short account of any JavaScript value, for an error that says what was found. */
export function describeFound(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, MAX_SHOWN_CHARACTERS));
  if (typeof value === 'function') return value.name ? `the function ${value.name}` : 'a function';
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value !== 'object' || value === null) return String(value);
  if (Array.isArray(value)) {
    const plain = value.length <= MAX_SHOWN_ITEMS && value.every((item) => typeof item !== 'object');
    return plain ? `[${value.map(describeFound).join(', ')}]` : `an array of ${value.length}`;
  }
  const tie = Reflect.get(value, MADE_BY) as
    | { copy: object; describe?: (value: object) => string }
    | undefined;
  if (tie && tie.copy !== THIS_COPY)
    return 'an object from another copy of Lanewise (`npm dedupe` can leave one copy)';
  if (tie?.describe) return tie.describe(value);
  const className: unknown = Object.getPrototypeOf(value)?.constructor?.name;
  return typeof className === 'string' && className !== 'Object'
    ? `an instance of ${className}`
    : 'an object';
}

/** A misspelt option would otherwise be ignored, and could change the answer in silence. `owner` starts a sentence. */
export function checkOptions(
  owner: string,
  options: unknown,
  known: readonly string[],
  code: ErrorCode = 'invalid-argument',
): void {
  if (typeof options !== 'object' || options === null || Array.isArray(options))
    throw new LanewiseError(
      code,
      `${owner} takes an object with ${known.join(', ')}, but got ${describeFound(options)}.`,
    );
  for (const name in options)
    if (!known.includes(name))
      throw new LanewiseError(
        code,
        `${owner} has no option ${JSON.stringify(name)}. Its options are ${known.join(', ')}.`,
      );
}
