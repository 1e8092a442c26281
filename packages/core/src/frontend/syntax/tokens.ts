import type { AnyNode } from 'acorn';
import { isDue, type Steps } from '../../steps.js';

export class ParseError extends Error {
  readonly position: number;

  constructor(message: string, position: number) {
    super(message);
    this.position = position;
  }
}

/** Tried in this order. A regular expression and a template's text are read where the grammar expects them. */
const PATTERNS = [
  ['number', /0[box][\da-f_]+n?|0[0-7]+(?!\d)|\d[\d_]*n|(?:\d[\d_]*\.?[\d_]*|\.\d[\d_]*)(?:e[+-]?[\d_]+)?/iy],
  [
    'sign',
    /\.\.\.|=>|\?\.(?!\d)|\+\+|--|[=!]==|(?:>>>|>>|<<|\*\*|&&|\|\||\?\?|[-+*/%&|^<>=!])=?|[()[\]{};,.?:~`]/y,
  ],
  ['string', /"[^"\\]*(?:\\[^][^"\\]*)*"|'[^'\\]*(?:\\[^][^'\\]*)*'/y],
  // In a function that exists, whatever is neither ASCII nor space belongs to a name.
  ['name', /#?(?:[\w$]|[^\s -~]|\\u(?:\{\w+\})?)+/y],
  ['end', /$/y],
] as const;

const GAP = /(?:\s+|\/\/.*|\/\*[^]*?\*\/)*/y;
const LINE_BREAK = /[\n\r\u2028\u2029]/;

export interface Token {
  readonly kind: (typeof PATTERNS)[number][0];
  /** As it is spelt, with any quotes and escapes. */
  readonly text: string;
  readonly start: number;
  readonly startsLine: boolean;
}

function matchAt(pattern: RegExp, text: string, position: number): string | undefined {
  pattern.lastIndex = position;
  return pattern.exec(text)?.[0];
}

function tokenAt(source: string, position: number): Token {
  const gap = matchAt(GAP, source, position)!;
  const start = position + gap.length;
  for (const [kind, pattern] of PATTERNS) {
    const text = matchAt(pattern, source, start);
    if (text !== undefined) return { kind, text, start, startsLine: LINE_BREAK.test(gap) };
  }
  throw new ParseError('Unexpected character', start);
}

const CONTROLS: Readonly<Record<string, string>> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** The characters that a name, a string or a template spells. */
export function unescaped(text: string): string {
  return text.replace(
    /\\(?:(x[\da-fA-F]{2}|u[\da-fA-F]{4}|u\{[\da-fA-F]+\})|([0-3][0-7]{0,2}|[4-7][0-7]?)|(\r\n|[^]))/g,
    (_, hex: string | undefined, octal: string | undefined, other: string) => {
      if (hex) return String.fromCodePoint(parseInt(hex.replace(/^.\{?/, ''), 16));
      if (octal) return String.fromCharCode(parseInt(octal, 8));
      return LINE_BREAK.test(other) ? '' : (CONTROLS[other] ?? other);
    },
  );
}

export function numberValue(text: string): number | bigint {
  if (text.endsWith('n')) return BigInt(text.replace(/[_n]/g, ''));
  return /^0[0-7]+$/.test(text) ? parseInt(text, 8) : Number(text.replaceAll('_', ''));
}

export type NodeOf<Type> = Extract<AnyNode, { type: Type }>;

/** A place in a text, with one token in sight. */
export class Tokens {
  protected token: Token;
  readonly #source: string;
  /** Where the last token that was taken ends. */
  protected lastEnd = 0;

  constructor(source: string) {
    this.#source = source;
    this.token = tokenAt(source, 0);
  }

  /** The token after `token`. */
  protected peek({ start, text }: Token = this.token): Token {
    return tokenAt(this.#source, start + text.length);
  }

  protected take(): string {
    const { start, text } = this.token;
    this.lastEnd = start + text.length;
    this.token = this.peek();
    return text;
  }

  /** Takes what a sticky `pattern` matches in the current token's place. */
  protected takeAs(pattern: RegExp): string {
    const text = matchAt(pattern, this.#source, this.token.start) ?? this.fail();
    this.token = { ...this.token, text };
    return this.take();
  }

  protected at(text: string): boolean {
    return this.token.text === text;
  }

  protected accept(text: string): boolean {
    const found = this.at(text);
    if (found) this.take();
    return found;
  }

  protected expect(text: string): void {
    if (!this.accept(text)) this.fail();
  }

  protected fail(): never {
    throw new ParseError('Unexpected token', this.token.start);
  }

  /** Whether a statement may end here, with a semicolon or without. */
  protected atStatementEnd(): boolean {
    return this.token.startsLine || this.at(';') || this.at('}') || this.token.kind === 'end';
  }

  protected endStatement(): void {
    if (!this.atStatementEnd()) this.fail();
    this.accept(';');
  }

  /** Items with commas between, and perhaps one after, from `open` to `close`. */
  protected *list<Item>(open: string, close: string, item: () => Steps<Item>): Steps<Item[]> {
    const items: Item[] = [];
    for (this.expect(open); !this.accept(close);) {
      if (isDue()) yield;
      items.push(yield* item());
      if (!this.at(close)) this.expect(',');
    }
    return items;
  }

  /** A node that ends with the last token taken. */
  protected node<Type extends AnyNode['type']>(
    start: number,
    type: Type,
    fields: Omit<NodeOf<Type>, 'type' | 'start' | 'end'>,
  ): NodeOf<Type> {
    return { type, start, end: this.lastEnd, ...fields } as NodeOf<Type>;
  }
}
