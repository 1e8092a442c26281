import type {
  BlockStatement,
  CatchClause,
  Expression,
  Statement,
  SwitchCase,
  VariableDeclaration,
  VariableDeclarator,
} from 'acorn';
import { ExpressionParser } from './operators.js';
import { asPattern } from './patterns.js';

/**
 * Reads JavaScript into the same trees as acorn, at a sixth of its size in a browser bundle. It can be that small
 * because its text comes from a function that exists: the engine has refused every mistake already.
 */
export class Parser extends ExpressionParser {
  protected block(): BlockStatement {
    const { start } = this.token;
    const body: Statement[] = [];
    for (this.expect('{'); !this.accept('}');) body.push(this.#statement());
    return this.node(start, 'BlockStatement', { body });
  }

  protected functionBody(): BlockStatement {
    const block = this.block();
    for (const statement of block.body) {
      if (statement.type !== 'ExpressionStatement') break;
      const { expression: text, start } = statement;
      if (text.type !== 'Literal' || typeof text.value !== 'string' || text.start !== start) break;
      statement.directive = text.raw!.slice(1, -1);
    }
    return block;
  }

  #statement(): Statement {
    const { start } = this.token;
    if (this.at('{')) return this.block();
    if (this.atFunction()) return { ...this.function(), type: 'FunctionDeclaration' } as Statement;
    if (this.at('class')) return { ...this.class(), type: 'ClassDeclaration' } as Statement;
    if (this.accept(';')) return this.node(start, 'EmptyStatement', {});
    if (this.accept('for')) return this.#for(start);
    if (this.accept('switch')) return this.#switch(start);
    if (this.accept('try')) return this.#try(start);
    if (this.accept('while')) {
      return this.node(start, 'WhileStatement', { test: this.#inParentheses(), body: this.#statement() });
    }
    if (this.accept('with')) {
      return this.node(start, 'WithStatement', { object: this.#inParentheses(), body: this.#statement() });
    }
    if (this.accept('if')) {
      const test = this.#inParentheses();
      const consequent = this.#statement();
      const alternate = this.accept('else') ? this.#statement() : null;
      return this.node(start, 'IfStatement', { test, consequent, alternate });
    }
    if (this.accept('do')) {
      const body = this.#statement();
      this.expect('while');
      const test = this.#inParentheses();
      this.accept(';');
      return this.node(start, 'DoWhileStatement', { body, test });
    }
    const simple = this.#simpleStatement(start);
    if (
      simple.type === 'ExpressionStatement' &&
      simple.expression.type === 'Identifier' &&
      this.accept(':')
    ) {
      return this.node(start, 'LabeledStatement', { label: simple.expression, body: this.#statement() });
    }
    this.endStatement();
    return { ...simple, end: this.lastEnd };
  }

  /** A statement that ends in a semicolon, up to it. */
  #simpleStatement(start: number): Statement {
    if (this.at('break') || this.at('continue')) {
      const type = this.take() === 'break' ? 'BreakStatement' : 'ContinueStatement';
      return this.node(start, type, { label: this.atStatementEnd() ? null : this.name() });
    }
    if (this.accept('return')) {
      return this.node(start, 'ReturnStatement', {
        argument: this.atStatementEnd() ? null : this.expression(),
      });
    }
    if (this.accept('throw')) return this.node(start, 'ThrowStatement', { argument: this.expression() });
    if (this.accept('debugger')) return this.node(start, 'DebuggerStatement', {});
    return (
      this.#declaration(false) ?? this.node(start, 'ExpressionStatement', { expression: this.expression() })
    );
  }

  #inParentheses(): Expression {
    this.expect('(');
    const expression = this.expression();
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

  #declaration(inForHead: boolean): VariableDeclaration | undefined {
    if (!this.#atDeclaration()) return undefined;
    const { start } = this.token;
    const kind = ((this.accept('await') ? 'await ' : '') + this.take()) as VariableDeclaration['kind'];
    const declarations: VariableDeclarator[] = [];
    do {
      const id = asPattern(this.operand());
      const init = this.accept('=') ? this.assignment(inForHead) : null;
      declarations.push(this.node(id.start, 'VariableDeclarator', { id, init }));
    } while (this.accept(','));
    return this.node(start, 'VariableDeclaration', { declarations, kind });
  }

  #for(start: number): Statement {
    const awaits = this.accept('await');
    this.expect('(');
    const init = this.at(';') ? null : (this.#declaration(true) ?? this.expression(true));
    if (init && (this.at('in') || this.at('of'))) {
      const isOf = this.take() === 'of';
      const left = init.type === 'VariableDeclaration' ? init : asPattern(init);
      const loop = { left, right: this.#upTo(')') ?? this.fail(), body: this.#statement() };
      return isOf
        ? this.node(start, 'ForOfStatement', { ...loop, await: awaits })
        : this.node(start, 'ForInStatement', loop);
    }
    this.expect(';');
    const [test, update] = [this.#upTo(';'), this.#upTo(')')];
    return this.node(start, 'ForStatement', { init, test, update, body: this.#statement() });
  }

  /** Any expression before `close`, which is taken too. */
  #upTo(close: string): Expression | null {
    const expression = this.at(close) ? null : this.expression();
    this.expect(close);
    return expression;
  }

  #switch(start: number): Statement {
    const discriminant = this.#inParentheses();
    const cases: SwitchCase[] = [];
    for (this.expect('{'); !this.accept('}');) {
      const caseStart = this.token.start;
      if (!this.accept('default')) this.expect('case');
      const test = this.#upTo(':');
      const consequent: Statement[] = [];
      while (!this.at('case') && !this.at('default') && !this.at('}')) consequent.push(this.#statement());
      cases.push(this.node(caseStart, 'SwitchCase', { test, consequent }));
    }
    return this.node(start, 'SwitchStatement', { discriminant, cases });
  }

  #try(start: number): Statement {
    const block = this.block();
    const catchStart = this.token.start;
    let handler: CatchClause | null = null;
    if (this.accept('catch')) {
      const param = this.at('(') ? asPattern(this.#inParentheses()) : null;
      handler = this.node(catchStart, 'CatchClause', { param, body: this.block() });
    }
    const finalizer = this.accept('finally') ? this.block() : null;
    return this.node(start, 'TryStatement', { block, handler, finalizer });
  }
}
