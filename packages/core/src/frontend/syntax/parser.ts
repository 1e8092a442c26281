import type {
  BlockStatement,
  CatchClause,
  Expression,
  Statement,
  SwitchCase,
  VariableDeclaration,
  VariableDeclarator,
} from 'acorn';
import type { Steps } from '../../steps.js';
import { ExpressionParser } from './operators.js';
import { asPattern } from './patterns.js';

/**
 * Reads JavaScript into the same trees as acorn, less their `directive` and `bigint` fields, at a sixth of its size in a
 * browser bundle. It can be that small because its text comes from a function that exists: the engine has
 * refused every mistake already.
 */
export class Parser extends ExpressionParser {
  protected *block(): Steps<BlockStatement> {
    const { start } = this.token;
    const body: Statement[] = [];
    for (this.expect('{'); !this.accept('}');) body.push(yield* this.#statement());
    return this.node(start, 'BlockStatement', { body });
  }

  *#statement(): Steps<Statement> {
    const { start } = this.token;
    if (this.at('{')) return yield* this.block();
    if (this.atFunction()) return { ...(yield* this.function()), type: 'FunctionDeclaration' } as Statement;
    if (this.at('class')) return { ...(yield* this.class()), type: 'ClassDeclaration' } as Statement;
    if (this.accept(';')) return this.node(start, 'EmptyStatement', {});
    if (this.accept('for')) return yield* this.#for(start);
    if (this.accept('switch')) return yield* this.#switch(start);
    if (this.accept('try')) return yield* this.#try(start);
    if (this.accept('while')) {
      return this.node(start, 'WhileStatement', {
        test: yield* this.#inParentheses(),
        body: yield* this.#statement(),
      });
    }
    if (this.accept('with')) {
      return this.node(start, 'WithStatement', {
        object: yield* this.#inParentheses(),
        body: yield* this.#statement(),
      });
    }
    if (this.accept('if')) {
      const test = yield* this.#inParentheses();
      const consequent = yield* this.#statement();
      const alternate = this.accept('else') ? yield* this.#statement() : null;
      return this.node(start, 'IfStatement', { test, consequent, alternate });
    }
    if (this.accept('do')) {
      const body = yield* this.#statement();
      this.expect('while');
      const test = yield* this.#inParentheses();
      this.accept(';');
      return this.node(start, 'DoWhileStatement', { body, test });
    }
    const simple = yield* this.#simpleStatement(start);
    if (
      simple.type === 'ExpressionStatement' &&
      simple.expression.type === 'Identifier' &&
      this.accept(':')
    ) {
      return this.node(start, 'LabeledStatement', {
        label: simple.expression,
        body: yield* this.#statement(),
      });
    }
    this.endStatement();
    return { ...simple, end: this.lastEnd };
  }

  /** A statement that ends in a semicolon, up to it. */
  *#simpleStatement(start: number): Steps<Statement> {
    if (this.at('break') || this.at('continue')) {
      const type = this.take() === 'break' ? 'BreakStatement' : 'ContinueStatement';
      return this.node(start, type, { label: this.atStatementEnd() ? null : this.name() });
    }
    if (this.accept('return')) {
      return this.node(start, 'ReturnStatement', {
        argument: this.atStatementEnd() ? null : yield* this.expression(),
      });
    }
    if (this.accept('throw'))
      return this.node(start, 'ThrowStatement', { argument: yield* this.expression() });
    if (this.accept('debugger')) return this.node(start, 'DebuggerStatement', {});
    return (
      (yield* this.#declaration(false)) ??
      this.node(start, 'ExpressionStatement', { expression: yield* this.expression() })
    );
  }

  *#inParentheses(): Steps<Expression> {
    this.expect('(');
    const expression = yield* this.expression();
    this.expect(')');
    return expression;
  }

  /** `let` and `using` are also names. */
  #atDeclaration(): boolean {
    const first = this.at('await') && this.peek().text === 'using' ? this.peek() : this.token;
    if (first.text !== 'let' && first.text !== 'using') return this.at('var') || this.at('const');
    const { kind, text, startsLine } = this.peek(first);
    const isName = kind === 'name' && text !== 'in' && text !== 'instanceof';
    return first.text === 'let'
      ? isName || text === '[' || text === '{'
      : isName && !startsLine && text !== 'of';
  }

  *#declaration(inForHead: boolean): Steps<VariableDeclaration | undefined> {
    if (!this.#atDeclaration()) return undefined;
    const { start } = this.token;
    const kind = ((this.accept('await') ? 'await ' : '') + this.take()) as VariableDeclaration['kind'];
    const declarations: VariableDeclarator[] = [];
    do {
      const id = asPattern(yield* this.operand());
      const init = this.accept('=') ? yield* this.assignment(inForHead) : null;
      declarations.push(this.node(id.start, 'VariableDeclarator', { id, init }));
    } while (this.accept(','));
    return this.node(start, 'VariableDeclaration', { declarations, kind });
  }

  *#for(start: number): Steps<Statement> {
    const awaits = this.accept('await');
    this.expect('(');
    const init = this.at(';') ? null : ((yield* this.#declaration(true)) ?? (yield* this.expression(true)));
    if (init && (this.at('in') || this.at('of'))) {
      const isOf = this.take() === 'of';
      const left = init.type === 'VariableDeclaration' ? init : asPattern(init);
      const loop = { left, right: (yield* this.#upTo(')')) ?? this.fail(), body: yield* this.#statement() };
      return isOf
        ? this.node(start, 'ForOfStatement', { ...loop, await: awaits })
        : this.node(start, 'ForInStatement', loop);
    }
    this.expect(';');
    const [test, update] = [yield* this.#upTo(';'), yield* this.#upTo(')')];
    return this.node(start, 'ForStatement', { init, test, update, body: yield* this.#statement() });
  }

  /** Any expression before `close`, which is taken too. */
  *#upTo(close: string): Steps<Expression | null> {
    const expression = this.at(close) ? null : yield* this.expression();
    this.expect(close);
    return expression;
  }

  *#switch(start: number): Steps<Statement> {
    const discriminant = yield* this.#inParentheses();
    const cases: SwitchCase[] = [];
    for (this.expect('{'); !this.accept('}');) {
      const caseStart = this.token.start;
      if (!this.accept('default')) this.expect('case');
      const test = yield* this.#upTo(':');
      const consequent: Statement[] = [];
      while (!this.at('case') && !this.at('default') && !this.at('}'))
        consequent.push(yield* this.#statement());
      cases.push(this.node(caseStart, 'SwitchCase', { test, consequent }));
    }
    return this.node(start, 'SwitchStatement', { discriminant, cases });
  }

  *#try(start: number): Steps<Statement> {
    const block = yield* this.block();
    const catchStart = this.token.start;
    let handler: CatchClause | null = null;
    if (this.accept('catch')) {
      const param = this.at('(') ? asPattern(yield* this.#inParentheses()) : null;
      handler = this.node(catchStart, 'CatchClause', { param, body: yield* this.block() });
    }
    const finalizer = this.accept('finally') ? yield* this.block() : null;
    return this.node(start, 'TryStatement', { block, handler, finalizer });
  }
}
