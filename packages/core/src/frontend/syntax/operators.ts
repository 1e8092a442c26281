import type {
  AssignmentOperator,
  BinaryOperator,
  Expression,
  LogicalOperator,
  UnaryOperator,
  UpdateOperator,
} from 'acorn';
import { isDue, type Steps } from '../../steps.js';
import { OperandParser } from './operands.js';
import { asPattern } from './patterns.js';

/** From the loosest to the tightest. */
const BINARY_LEVELS = [
  '|| ??',
  '&&',
  '|',
  '^',
  '&',
  '== != === !==',
  '< > <= >= in instanceof',
  '<< >> >>>',
  '+ -',
  '* / %',
  '**',
];
const PRECEDENCE: ReadonlyMap<string, number> = new Map(
  BINARY_LEVELS.flatMap((level, index) => level.split(' ').map((operator) => [operator, index + 1] as const)),
);
const LAST_LOGICAL = 2;

const ASSIGNMENT = /^(?:>>>|>>|<<|\*\*|&&|\|\||\?\?|[-+*/%&|^])?=$/;
const UNARY = /^(?:[-+!~]|typeof|void|delete)$/;

/** Every expression. Nothing is read twice: an arrow's parameters are known for what they are at its `=>`. */
export abstract class ExpressionParser extends OperandParser {
  /** The arrow that was read last, if no parenthesis has closed since. No operator may follow it. */
  #bareArrow: Expression | undefined;

  *expression(inForHead = false): Steps<Expression> {
    const { start } = this.token;
    const expressions = [yield* this.assignment(inForHead)];
    while (this.accept(',')) expressions.push(yield* this.assignment(inForHead));
    return expressions.length > 1 ? this.node(start, 'SequenceExpression', { expressions }) : expressions[0]!;
  }

  protected *assignment(inForHead = false): Steps<Expression> {
    const { start } = this.token;
    if (this.flavour.generator && this.accept('yield')) {
      const isBare = this.atStatementEnd() || ')],:'.includes(this.token.text);
      const delegate = !isBare && this.accept('*');
      return this.node(start, 'YieldExpression', {
        delegate,
        argument: isBare ? null : yield* this.assignment(inForHead),
      });
    }
    const left = yield* this.#binary(0, inForHead);
    if (this.accept('?')) {
      const consequent = yield* this.assignment();
      this.expect(':');
      const alternate = yield* this.assignment(inForHead);
      return this.node(start, 'ConditionalExpression', { test: left, consequent, alternate });
    }
    if (left === this.#bareArrow || !ASSIGNMENT.test(this.token.text)) return left;
    const operator = this.take() as AssignmentOperator;
    const right = yield* this.assignment(inForHead);
    return this.node(start, 'AssignmentExpression', { operator, left: asPattern(left), right });
  }

  /** Takes the operators that bind tighter than `floor`. */
  *#binary(floor: number, inForHead: boolean): Steps<Expression> {
    const { start } = this.token;
    let left = yield* this.#unary(inForHead);
    for (;;) {
      const level = PRECEDENCE.get(this.token.text) ?? 0;
      if (level <= floor || left === this.#bareArrow || (inForHead && this.at('in'))) return left;
      const operator = this.take();
      const right = yield* this.#binary(operator === '**' ? level - 1 : level, inForHead);
      left =
        level <= LAST_LOGICAL
          ? this.node(start, 'LogicalExpression', { left, operator: operator as LogicalOperator, right })
          : this.node(start, 'BinaryExpression', { left, operator: operator as BinaryOperator, right });
    }
  }

  *#unary(inForHead: boolean): Steps<Expression> {
    if (isDue()) yield;
    const { start, text } = this.token;
    if (this.flavour.async && this.accept('await')) {
      return this.node(start, 'AwaitExpression', { argument: yield* this.#unary(inForHead) });
    }
    if (UNARY.test(text)) {
      const operator = this.take() as UnaryOperator;
      return this.node(start, 'UnaryExpression', {
        operator,
        prefix: true,
        argument: yield* this.#unary(inForHead),
      });
    }
    const atUpdate = (): boolean => this.at('++') || this.at('--');
    if (atUpdate()) {
      const operator = this.take() as UpdateOperator;
      return this.node(start, 'UpdateExpression', {
        operator,
        prefix: true,
        argument: yield* this.#unary(inForHead),
      });
    }
    const argument = yield* this.chain(inForHead);
    if (!atUpdate() || this.token.startsLine) return argument;
    return this.node(start, 'UpdateExpression', {
      operator: this.take() as UpdateOperator,
      prefix: false,
      argument,
    });
  }

  /** An operand with the members and calls that follow it. The parentheses after `new`'s callee are its own. */
  protected *chain(inForHead = false, isCalleeOfNew = false): Steps<Expression> {
    const { start } = this.token;
    let base = yield* this.#head(inForHead);
    let isOptional = false;
    while (base !== this.#bareArrow) {
      const optional = this.accept('?.');
      isOptional ||= optional;
      if (this.at('(')) {
        if (isCalleeOfNew) break;
        const args = yield* this.elements();
        // Only `async` can stand before an arrow's parameters.
        base = this.at('=>')
          ? (this.#bareArrow = yield* this.arrow(start, args, true, inForHead))
          : this.node(start, 'CallExpression', { callee: base, arguments: args, optional });
      } else if (this.accept('[')) {
        const property = yield* this.expression();
        this.expect(']');
        base = this.node(start, 'MemberExpression', { object: base, property, computed: true, optional });
      } else if (optional || this.accept('.')) {
        const property = this.nameOrPrivate();
        base = this.node(start, 'MemberExpression', { object: base, property, computed: false, optional });
      } else if (this.at('`')) {
        base = this.node(start, 'TaggedTemplateExpression', { tag: base, quasi: yield* this.template() });
      } else break;
    }
    return isOptional ? this.node(start, 'ChainExpression', { expression: base as never }) : base;
  }

  *#head(inForHead: boolean): Steps<Expression> {
    if (this.at('(')) return yield* this.#parenthesized(inForHead);
    if (this.at('new') || this.at('import')) return yield* this.#newOrImport();
    const { start } = this.token;
    const async = this.#atAsyncParameter() && this.accept('async');
    const operand = yield* this.operand();
    return this.at('=>')
      ? (this.#bareArrow = yield* this.arrow(start, [operand], async, inForHead))
      : operand;
  }

  #atAsyncParameter(): boolean {
    if (!this.at('async')) return false;
    const next = this.peek();
    return next.kind === 'name' && !next.startsLine && this.peek(next).text === '=>';
  }

  *#parenthesized(inForHead: boolean): Steps<Expression> {
    const { start } = this.token;
    const innerStart = this.peek().start;
    let innerEnd = innerStart;
    const expressions: Expression[] = [];
    for (this.expect('('); !this.accept(')');) {
      expressions.push((yield* this.element()) as Expression);
      innerEnd = this.lastEnd;
      if (!this.at(')')) this.expect(',');
    }
    if (this.at('=>')) return (this.#bareArrow = yield* this.arrow(start, expressions, false, inForHead));
    this.#bareArrow = undefined;
    if (expressions.length < 2) return expressions[0] ?? this.fail();
    return { type: 'SequenceExpression', start: innerStart, end: innerEnd, expressions };
  }

  *#newOrImport(): Steps<Expression> {
    const { start } = this.token;
    const meta = this.name();
    if (this.accept('.')) return this.node(start, 'MetaProperty', { meta, property: this.name() });
    if (meta.name === 'import') {
      const [source, options = null] = (yield* this.elements()) as Expression[];
      return this.node(start, 'ImportExpression', { source: source ?? this.fail(), options });
    }
    const callee = yield* this.chain(false, true);
    return this.node(start, 'NewExpression', {
      callee,
      arguments: this.at('(') ? yield* this.elements() : [],
    });
  }
}
