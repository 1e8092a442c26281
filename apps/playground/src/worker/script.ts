import { parse, type Identifier, type ImportDeclaration, type Literal, type Node } from 'acorn';
import { simple } from 'acorn-walk';
import { stripTypes } from './strip-types.js';
import { offsetAt, placeAt, type Place } from './text-positions.js';

export type Modules = Readonly<Record<string, object>>;

/** The script's name in stack traces. */
const FILE = 'your-program.js';
const FRAME = /your-program\.js:(\d+):(\d+)/;

export class ProgramSyntaxError extends SyntaxError {
  readonly place: Place;

  constructor(message: string, place: Place) {
    super(message);
    this.place = place;
  }
}

/** Sucrase and acorn end a message with the place. Only acorn counts columns from 0. */
function parsing<Result>(firstColumn: number, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    const { message, loc } = error as Error & { loc?: Place };
    if (!loc) throw error;
    throw new ProgramSyntaxError(message.replace(/^Error transforming \S+ | \(\d+:\d+\)$/g, ''), {
      line: loc.line,
      column: loc.column + 1 - firstColumn,
    });
  }
}

const nameOf = (node: Identifier | Literal): string =>
  node.type === 'Identifier' ? node.name : String(node.value);

/**
 * A TypeScript module, as the body of an async function: a worker with no origin can load no modules.
 * Each place in it leads back to a place in the module.
 */
export class Script {
  /** The module's own text. */
  readonly source: string;
  /** Where the latest `throw` statement ran. What it threw may have no stack. */
  lastThrow: Place | undefined;
  readonly #javascript: string;
  readonly #imports: ImportDeclaration[] = [];
  readonly #functionStarts: number[] = [];
  /** In the order of their offsets in `#javascript`. None has a line break. */
  readonly #insertions: { at: number; text: string }[] = [];

  constructor(source: string) {
    this.source = source;
    let text = parsing(1, () => stripTypes(source));
    const tree = parsing(0, () => parse(text, { ecmaVersion: 'latest', sourceType: 'module' }));
    const blank = (start: number, end: number): void => {
      const spaces = text.slice(start + 1, end).replace(/[^\n]/g, ' ');
      text = `${text.slice(0, start)};${spaces}${text.slice(end)}`;
    };
    const refuse = (message: string, node: Node): never => {
      throw new ProgramSyntaxError(message, placeAt(text, node.start));
    };
    const refuseExport = (node: Node): never =>
      refuse('Nothing imports this program, so leave the export out. Its top level runs.', node);
    simple(tree, {
      ImportDeclaration: (node) => {
        this.#imports.push(node);
        blank(node.start, node.end);
      },
      ExportNamedDeclaration: (node) => blank(node.start, node.declaration?.start ?? node.end),
      ExportDefaultDeclaration: refuseExport,
      ExportAllDeclaration: refuseExport,
      ImportExpression: (node) => refuse('The playground has no import(). Use an import statement.', node),
      MetaProperty: (node) =>
        node.meta.name === 'import' && refuse('The playground has no import.meta.', node),
      ThrowStatement: ({ start }) =>
        this.#insertions.push({ at: start + 'throw'.length, text: ` $throwing(${start}),` }),
      Function: ({ start }) => this.#functionStarts.push(start),
      Property: ({ start, method }) => method && this.#functionStarts.push(start),
    });
    for (const statement of tree.body) {
      if (statement.type !== 'ExpressionStatement') continue;
      const { expression } = statement;
      const call = expression.type === 'UnaryExpression' ? expression.argument : expression;
      if (call.type === 'CallExpression')
        this.#insertions.push({ at: call.start, text: ' $started(' }, { at: call.end, text: ')' });
    }
    this.#insertions.sort((a, b) => a.at - b.at);
    this.#javascript = text;
  }

  /** It also waits for what the calls at the top level return, such as a `main()` with no `await`. */
  async run(modules: Modules): Promise<void> {
    const bindings = new Map(this.#imports.flatMap((node) => this.#bindingsOf(node, modules)));
    bindings.set('$throwing', (at: number) => void (this.lastThrow = placeAt(this.#javascript, at)));
    const started: PromiseLike<unknown>[] = [];
    bindings.set('$started', (result: unknown) => result instanceof Promise && started.push(result));
    const head = `(${[...bindings.keys()].join()}) => async () => { 'use strict';`;
    // oxlint-disable-next-line no-eval -- Running the user's program is this worker's job.
    const bind = (0, eval)(`${head}\n${this.#body}\n}\n//# sourceURL=${FILE}`) as (
      ...values: unknown[]
    ) => () => Promise<void>;
    await bind(...bindings.values())();
    await Promise.all(started);
  }

  /** The innermost frame of a stack trace that is in this program. */
  placeInStack(stack: string): Place | undefined {
    const [, line, column] = FRAME.exec(stack) ?? [];
    if (!line) return undefined;
    // The body starts on the second line.
    return this.#placeOf(offsetAt(this.#body, { line: Number(line) - 1, column: Number(column) }));
  }

  /** Finds a function by its text. Of several that are alike, it takes the first from `near` on. */
  placeInFunction(text: string, offset: number, near: Place | undefined): Place | undefined {
    const body = this.#body;
    const from = near ? offsetAt(this.#javascript, near) : 0;
    const starts = this.#functionStarts
      .filter((start) => body.startsWith(text, this.#offsetInBody(start)))
      .sort((a, b) => a - b);
    const start = starts.find((start) => start >= from) ?? starts[0];
    return start === undefined ? undefined : this.#placeOf(this.#offsetInBody(start) + offset);
  }

  get #body(): string {
    return this.#insertions.reduceRight(
      (body, { at, text }) => body.slice(0, at) + text + body.slice(at),
      this.#javascript,
    );
  }

  #offsetInBody(offset: number): number {
    return this.#insertions.reduce((sum, { at, text }) => sum + (at <= offset ? text.length : 0), offset);
  }

  #placeOf(offsetInBody: number): Place {
    const offset = this.#insertions.reduce(
      (offset, { at, text }) => (offset > at ? Math.max(at, offset - text.length) : offset),
      offsetInBody,
    );
    return placeAt(this.#javascript, offset);
  }

  #bindingsOf({ source, specifiers }: ImportDeclaration, modules: Modules): [string, unknown][] {
    const refuse = (message: string, node: Node): never => {
      throw new ProgramSyntaxError(message, placeAt(this.#javascript, node.start));
    };
    const from = nameOf(source);
    if (!Object.hasOwn(modules, from))
      refuse(
        `There is no module '${from}' here. Import from '${Object.keys(modules).join("', '")}'.`,
        source,
      );
    const exports = modules[from]!;
    return specifiers.map((specifier) => {
      if (specifier.type === 'ImportNamespaceSpecifier') return [specifier.local.name, exports];
      const name = specifier.type === 'ImportSpecifier' ? nameOf(specifier.imported) : 'default';
      if (!Object.hasOwn(exports, name))
        refuse(`'${from}' has no export ${name}. If it is a type, write \`type ${name}\`.`, specifier);
      return [specifier.local.name, Reflect.get(exports, name)];
    });
  }
}
