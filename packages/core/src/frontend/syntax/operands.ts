import type {
  ArrowFunctionExpression,
  BlockStatement,
  Expression,
  FunctionExpression,
  Identifier,
  Literal,
  Property,
  SpreadElement,
  TemplateElement,
  TemplateLiteral,
} from 'acorn';
import { toSteps, type Steps } from '../../steps.js';
import { asPattern } from './patterns.js';
import { numberValue, Tokens, unescaped, type Token } from './tokens.js';

/** From a backtick, or the brace that ends a substitution, to the next backtick or substitution. */
const TEMPLATE_TEXT = /[`}](?:[^`\\$]|\\[^]|\$(?!\{))*(?:`|\$\{)/y;

const PLAIN = { async: false, generator: false };

/** The expressions that hold no operator at their top: names, literals, objects and functions. */
export abstract class OperandParser extends Tokens {
  /** In the head of a `for`, `in` is no operator. */
  protected abstract assignment(inForHead?: boolean): Steps<Expression>;
  protected abstract expression(inForHead?: boolean): Steps<Expression>;
  protected abstract block(): Steps<BlockStatement>;

  protected name(): Identifier {
    const { start, kind, text } = this.token;
    if (kind !== 'name') this.fail();
    if (text.startsWith('#')) this.refuse('private');
    return this.node(start, 'Identifier', { name: unescaped(this.take()) });
  }

  protected *element(): Steps<Expression | SpreadElement> {
    const { start } = this.token;
    return this.accept('...')
      ? this.node(start, 'SpreadElement', { argument: yield* this.assignment() })
      : yield* this.assignment();
  }

  protected elements(): Steps<(Expression | SpreadElement)[]> {
    return this.list('(', ')', () => this.element());
  }

  protected *operand(): Steps<Expression> {
    const { start, kind, text } = this.token;
    if (kind === 'number') return this.#literal(numberValue(text));
    if (kind === 'string') return this.#literal(unescaped(text.slice(1, -1)));
    if (text === 'async' && this.#startsFunction(this.peek())) this.refuse('async');
    switch (text) {
      case 'function':
        return yield* this.function();
      case 'true':
      case 'false':
        return this.#literal(text === 'true');
      case 'null':
        return this.#literal(null);
      case 'this':
      case 'super':
        this.take();
        return this.node(start, text === 'this' ? 'ThisExpression' : 'Super', {}) as Expression;
      case 'class':
      case 'with':
        return this.refuse(text);
      case 'import':
        return this.refuse('meta');
      case '/':
      case '/=':
        return this.refuse('regex');
      case '`':
        return yield* this.#template();
      case '[': {
        const elements = yield* this.list('[', ']', (): Steps<Expression | SpreadElement | null> =>
          this.at(',') ? toSteps(null) : this.element(),
        );
        return this.node(start, 'ArrayExpression', { elements });
      }
      case '{':
        return this.node(start, 'ObjectExpression', {
          properties: yield* this.list('{', '}', () => this.property()),
        });
      default:
        return this.name();
    }
  }

  /** Whether the token after `async` makes it a keyword. An arrow with parentheses shows itself only at its `=>`. */
  #startsFunction(next: Token): boolean {
    return (
      next.kind === 'name' && !next.startsLine && (next.text === 'function' || this.peek(next).text === '=>')
    );
  }

  #literal(value: Literal['value']): Literal {
    return this.node(this.token.start, 'Literal', { value, raw: this.take() });
  }

  *#template(): Steps<TemplateLiteral> {
    const { start } = this.token;
    const quasis: TemplateElement[] = [];
    const expressions: Expression[] = [];
    for (;;) {
      const from = this.token.start + 1;
      const piece = this.takeAs(TEMPLATE_TEXT);
      const tail = piece.endsWith('`');
      const text = piece.slice(1, tail ? -1 : -2);
      const raw = text.replace(/\r\n?/g, '\n');
      const value = { raw, cooked: unescaped(raw) };
      quasis.push({ type: 'TemplateElement', start: from, end: from + text.length, value, tail });
      if (tail) return this.node(start, 'TemplateLiteral', { expressions, quasis });
      expressions.push(yield* this.expression());
    }
  }

  *property(): Steps<Property | SpreadElement> {
    if (this.at('...')) return (yield* this.element()) as SpreadElement;
    const { start } = this.token;
    const next = this.peek();
    // Unless it is the member's own name.
    if (/^(?:get|set|async)$/.test(this.token.text) && (next.kind !== 'sign' || '[*'.includes(next.text)))
      this.refuse(this.at('async') ? 'async' : 'accessor');
    if (this.at('*')) this.refuse('async');
    const computed = this.accept('[');
    const key = computed
      ? yield* this.assignment()
      : this.token.kind === 'name'
        ? this.name()
        : yield* this.operand();
    if (computed) this.expect(']');
    const hasBody = this.at('(');
    const shorthand = !hasBody && !this.accept(':');
    let value = hasBody
      ? yield* this.#functionFrom(this.token.start, null)
      : shorthand
        ? key
        : yield* this.assignment();
    if (shorthand && this.accept('=')) {
      const right = yield* this.assignment();
      value = this.node(start, 'AssignmentExpression', { operator: '=', left: asPattern(key), right });
    }
    return this.node(start, 'Property', {
      key,
      value,
      kind: 'init',
      method: hasBody,
      shorthand,
      computed,
    }) as Property;
  }

  protected function(): Steps<FunctionExpression> {
    const { start } = this.token;
    this.take();
    if (this.at('*')) this.refuse('async', start);
    return this.#functionFrom(start, this.at('(') ? null : this.name());
  }

  *#functionFrom(start: number, id: Identifier | null): Steps<FunctionExpression> {
    const params = (yield* this.elements()).map(asPattern);
    return this.node(start, 'FunctionExpression', {
      id,
      params,
      body: yield* this.block(),
      expression: false,
      ...PLAIN,
    });
  }

  /** What follows an arrow's parameters. */
  protected *arrow(
    start: number,
    parameters: readonly (Expression | SpreadElement)[],
    inForHead: boolean,
  ): Steps<ArrowFunctionExpression> {
    this.expect('=>');
    const expression = !this.at('{');
    const body = expression ? yield* this.assignment(inForHead) : yield* this.block();
    return this.node(start, 'ArrowFunctionExpression', {
      id: null,
      params: parameters.map(asPattern),
      body,
      expression,
      ...PLAIN,
    });
  }
}
