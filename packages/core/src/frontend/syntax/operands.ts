import type {
  ArrowFunctionExpression,
  BlockStatement,
  ClassExpression,
  Expression,
  FunctionExpression,
  Identifier,
  Literal,
  PrivateIdentifier,
  Property,
  SpreadElement,
  TemplateElement,
  TemplateLiteral,
} from 'acorn';
import { toSteps, type Steps } from '../../steps.js';
import { asPattern } from './patterns.js';
import { numberValue, Tokens, unescaped, type NodeOf } from './tokens.js';

const REGULAR_EXPRESSION = /\/(?:[^\\/[]|\\.|\[(?:[^\\\]]|\\.)*\])+\/\w*/y;
/** From a backtick, or the brace that ends a substitution, to the next backtick or substitution. */
const TEMPLATE_TEXT = /[`}](?:[^`\\$]|\\[^]|\$(?!\{))*(?:`|\$\{)/y;

/** Whether `await` and `yield` are keywords. */
interface Flavour {
  readonly async: boolean;
  readonly generator: boolean;
}

/** What comes before the value in an object's or a class's member. */
interface MemberHead extends Flavour {
  readonly key: Expression;
  readonly computed: boolean;
  readonly accessor: 'get' | 'set' | undefined;
}

/** The expressions that hold no operator at their top: names, literals, objects, functions and classes. */
export abstract class OperandParser extends Tokens {
  protected flavour: Flavour = { async: false, generator: false };

  /** In the head of a `for`, `in` is no operator. */
  protected abstract assignment(inForHead?: boolean): Steps<Expression>;
  protected abstract expression(inForHead?: boolean): Steps<Expression>;
  protected abstract chain(): Steps<Expression>;
  protected abstract block(): Steps<BlockStatement>;

  protected name(): Identifier {
    const { start, kind } = this.token;
    if (kind !== 'name') this.fail();
    return this.node(start, 'Identifier', { name: unescaped(this.take()) });
  }

  protected nameOrPrivate(): Identifier | PrivateIdentifier {
    const node = this.name();
    return node.name.startsWith('#')
      ? { ...node, type: 'PrivateIdentifier', name: node.name.slice(1) }
      : node;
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

  protected atFunction(): boolean {
    if (!this.at('async')) return this.at('function');
    const { text, startsLine } = this.peek();
    return text === 'function' && !startsLine;
  }

  protected *operand(): Steps<Expression> {
    const { start, kind, text } = this.token;
    if (kind === 'number') return this.#literal(numberValue(text));
    if (kind === 'string') return this.#literal(unescaped(text.slice(1, -1)));
    if (this.atFunction()) return yield* this.function();
    switch (text) {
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
        return yield* this.class();
      case '/':
      case '/=':
        return this.#regularExpression();
      case '`':
        return yield* this.template();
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
        // A private name stands alone before `in`.
        return this.nameOrPrivate() as Expression;
    }
  }

  #literal(value: Literal['value']): Literal {
    return this.node(this.token.start, 'Literal', { value, raw: this.take() });
  }

  #regularExpression(): Literal {
    const { start } = this.token;
    const raw = this.takeAs(REGULAR_EXPRESSION);
    const slash = raw.lastIndexOf('/');
    const regex = { pattern: raw.slice(1, slash), flags: raw.slice(slash + 1) };
    return this.node(start, 'Literal', { value: new RegExp(regex.pattern, regex.flags), raw, regex });
  }

  protected *template(): Steps<TemplateLiteral> {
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

  /** Takes a word such as `get` or `static`, unless it is the member's own name. */
  #modifier(word: string): boolean {
    if (!this.at(word)) return false;
    const { kind, text, startsLine } = this.peek();
    if (word === 'async' && startsLine) return false;
    return (kind !== 'sign' || '[*{'.includes(text)) && this.accept(word);
  }

  *#memberHead(): Steps<MemberHead> {
    const accessor = (['get', 'set'] as const).find((word) => this.#modifier(word));
    const async = this.#modifier('async');
    const generator = this.accept('*');
    const computed = this.accept('[');
    let key: Expression;
    if (computed) {
      key = yield* this.assignment();
      this.expect(']');
    } else key = this.token.kind === 'name' ? (this.nameOrPrivate() as Expression) : yield* this.operand();
    return { accessor, async, generator, computed, key };
  }

  *property(): Steps<Property | SpreadElement> {
    if (this.at('...')) return (yield* this.element()) as SpreadElement;
    const { start } = this.token;
    const head = yield* this.#memberHead();
    const { key, computed, accessor } = head;
    const hasBody = this.at('(');
    const shorthand = !hasBody && !this.accept(':');
    let value = hasBody
      ? yield* this.#functionFrom(this.token.start, null, head)
      : shorthand
        ? key
        : yield* this.assignment();
    if (shorthand && this.accept('=')) {
      const right = yield* this.assignment();
      value = this.node(start, 'AssignmentExpression', { operator: '=', left: asPattern(key), right });
    }
    const method = hasBody && !accessor;
    return this.node(start, 'Property', {
      key,
      value,
      kind: accessor ?? 'init',
      method,
      shorthand,
      computed,
    }) as Property;
  }

  *#within<Result>(flavour: Flavour, parse: () => Steps<Result>): Steps<Result> {
    const outer = this.flavour;
    this.flavour = flavour;
    const result = yield* parse();
    this.flavour = outer;
    return result;
  }

  protected function(): Steps<FunctionExpression> {
    const { start } = this.token;
    const async = this.accept('async');
    this.expect('function');
    const generator = this.accept('*');
    return this.#functionFrom(start, this.at('(') ? null : this.name(), { async, generator });
  }

  *#functionFrom(
    start: number,
    id: Identifier | null,
    { async, generator }: Flavour,
  ): Steps<FunctionExpression> {
    const flavour = { async, generator };
    const params = (yield* this.#within(flavour, () => this.elements())).map(asPattern);
    const body = yield* this.#within(flavour, () => this.block());
    return this.node(start, 'FunctionExpression', { id, params, body, expression: false, ...flavour });
  }

  /** What follows an arrow's parameters. */
  protected *arrow(
    start: number,
    parameters: readonly (Expression | SpreadElement)[],
    async: boolean,
    inForHead: boolean,
  ): Steps<ArrowFunctionExpression> {
    this.expect('=>');
    const flavour = { async, generator: false };
    const expression = !this.at('{');
    const body = yield* this.#within(flavour, (): Steps<Expression | BlockStatement> =>
      expression ? this.assignment(inForHead) : this.block(),
    );
    const params = parameters.map(asPattern);
    return this.node(start, 'ArrowFunctionExpression', { id: null, params, body, expression, ...flavour });
  }

  protected *class(): Steps<ClassExpression> {
    const { start } = this.token;
    this.take();
    const id = this.at('{') || this.at('extends') ? null : this.name();
    const superClass = this.accept('extends') ? yield* this.chain() : null;
    const bodyStart = this.token.start;
    const members = [];
    for (this.expect('{'); !this.accept('}');)
      if (!this.accept(';')) members.push(yield* this.#classMember());
    const body = this.node(bodyStart, 'ClassBody', { body: members });
    return this.node(start, 'ClassExpression', { id, superClass, body });
  }

  *#classMember(): Steps<NodeOf<'MethodDefinition' | 'PropertyDefinition' | 'StaticBlock'>> {
    const { start } = this.token;
    const isStatic = this.#modifier('static');
    if (isStatic && this.at('{'))
      return this.node(start, 'StaticBlock', { body: (yield* this.block()).body });
    const isConstructor = !isStatic && this.at('constructor');
    const head = yield* this.#memberHead();
    const member = { static: isStatic, computed: head.computed, key: head.key };
    if (this.at('(')) {
      const kind = isConstructor ? 'constructor' : (head.accessor ?? 'method');
      const value = yield* this.#functionFrom(this.token.start, null, head);
      return this.node(start, 'MethodDefinition', { ...member, kind, value });
    }
    const value = this.accept('=') ? yield* this.assignment() : null;
    this.endStatement();
    return this.node(start, 'PropertyDefinition', { ...member, value });
  }
}
