import { discard } from './tested-loads.js';
import type {
  BreakStatement,
  ContinueStatement,
  Pattern,
  Statement,
  SwitchStatement,
  VariableDeclaration,
} from 'acorn';
import type { Value } from '../ir/nodes.js';
import { FALSE } from '../ir/values.js';
import { bind } from './assignments.js';
import type { Compilation, Enclosing } from './compilation.js';
import { test } from './conditions.js';
import { branch, createTarget, dispatch, leave, plainTest, resume } from './flow.js';
import { executeForOf, executeLoop } from './loops.js';
import { applyBinary } from './operators.js';
import { bool, identityOf, missing, UNDEFINED, type Bool, type Term } from './terms.js';
import { OLD_TARGET_ADVICE } from './transpiled.js';
import { inBlock, noteReturn, unassigned } from './variables.js';

const BARE_RETURN = missing('The function has a `return` with no value. Return one on every path.');

/** A shared or local array takes the name of its first variable, for the check engine's reports. */
function named(c: Compilation, id: Pattern, term: Term): Term {
  if (id.type === 'Identifier' && term.kind === 'memory' && term.site && c.arrays[term.array] === term.info) {
    c.arrays[term.array] = { ...term.info, name: id.name };
  }
  return term;
}

function declare(c: Compilation, { kind, declarations }: VariableDeclaration): void {
  if (kind !== 'var' && kind !== 'let' && kind !== 'const')
    throw c.invalid(`A kernel has nothing to dispose of with \`${kind}\`. Write const.`);
  for (const { id, init } of declarations) {
    if (init) c.tolerating(() => bind(c, id, 'declare', named(c, id, c.evaluate(init))));
    else if (kind !== 'var' && id.type === 'Identifier') bind(c, id, 'declare', unassigned(id.name));
  }
}

function jump(c: Compilation, { type, label }: BreakStatement | ContinueStatement): void {
  const isTarget = ({ labels, kind }: Enclosing): boolean =>
    label ? labels.includes(label.name) : kind === 'loop' || (kind === 'switch' && type === 'BreakStatement');
  let enclosing = c.place.enclosing!;
  while (!isTarget(enclosing)) enclosing = enclosing.outer!;
  leave(c, UNDEFINED, type === 'BreakStatement' ? enclosing.breakTo : enclosing.continueTo);
}

/** For each case, whether it is the first that matches. A default has none. */
function matchCases(
  c: Compilation,
  node: SwitchStatement,
  subject: Term,
): { matches: (Value | undefined)[]; matched: Value } {
  const seen = new Set<unknown>();
  let matched: Value = FALSE;
  let isExclusive = subject.kind === 'number';
  const matches = node.cases.map(({ test: label }) => {
    if (!label) return undefined;
    const compare = (): Term => {
      const term = c.evaluate(label);
      isExclusive &&= term.kind === 'literal' && Number.isSafeInteger(term.value) && !seen.has(term.value);
      seen.add(identityOf(term) === '-0' ? 0 : identityOf(term));
      return applyBinary(c, '===', subject, term);
    };
    // A label is evaluated only if none before it matched, which a literal cannot tell.
    const { ir } = (
      label.type === 'Literal' ? compare() : branch(c, plainTest(c, matched), () => bool(false), compare)
    ) as Bool;
    const isFirst = isExclusive ? ir : c.and(ir, c.not(matched));
    matched = c.or(matched, ir);
    return isFirst;
  });
  return { matches, matched };
}

function executeSwitch(c: Compilation, node: SwitchStatement, labels: readonly string[]): boolean {
  const subject = c.evaluate(node.discriminant);
  return inBlock(
    c,
    node,
    node.cases.flatMap(({ consequent }) => consequent),
    () => {
      const { matches, matched } = matchCases(c, node, subject);
      c.locate(node.discriminant);
      const breakTo = createTarget(c);
      const cases = matches.map((when) => ({ when: when ?? c.not(matched), target: createTarget(c) }));
      dispatch(
        c,
        matches.includes(undefined) ? cases : [...cases, { when: c.not(matched), target: breakTo }],
      );
      const enclosing = { kind: 'switch', labels, breakTo, outer: c.place.enclosing } as const;
      const reached = c.within({ enclosing }, () =>
        node.cases.reduce(
          (fallsIn, { consequent }, i) =>
            resume(c, cases[i]!.target, fallsIn) && consequent.every((statement) => c.execute(statement)),
          false,
        ),
      );
      return resume(c, breakTo, reached);
    },
  );
}

/** Code that is not strict may declare a function as the whole body of an `if` or a label. */
function refuseBareFunction(c: Compilation, ...bodies: readonly (Statement | null | undefined)[]): void {
  const found = bodies.find((body) => body?.type === 'FunctionDeclaration');
  if (found) throw c.invalidAt(found, 'A function must be declared directly in a block. Move it there.');
}

function executeLabelled(c: Compilation, node: Statement, labels: readonly string[]): boolean {
  if (node.type === 'LabeledStatement')
    return c.descend(node.body, () => executeLabelled(c, node.body, [...labels, node.label.name]));
  refuseBareFunction(c, node);
  if (node.type === 'ForOfStatement') return executeForOf(c, node, labels);
  if (node.type === 'SwitchStatement') return executeSwitch(c, node, labels);
  if (node.type === 'ForStatement' || node.type === 'WhileStatement' || node.type === 'DoWhileStatement')
    return executeLoop(c, node, labels);
  const breakTo = createTarget(c);
  return resume(
    c,
    breakTo,
    c.within({ enclosing: { kind: 'block', labels, breakTo, outer: c.place.enclosing } }, () =>
      c.execute(node),
    ),
  );
}

/** Tells whether any path reaches the statement's end. */
export function executeStatement(c: Compilation, node: Statement): boolean {
  switch (node.type) {
    case 'ExpressionStatement':
      discard(c, node.expression, c.evaluate(node.expression));
      return true;
    case 'VariableDeclaration':
      declare(c, node);
      return true;
    case 'EmptyStatement':
    case 'DebuggerStatement':
    case 'FunctionDeclaration':
      return true;
    case 'BlockStatement':
      return inBlock(c, node, node.body, () => node.body.every((statement) => c.execute(statement)));
    case 'IfStatement': {
      refuseBareFunction(c, node.consequent, node.alternate);
      const arm = (body?: Statement | null) => (): Term | undefined =>
        !body || c.execute(body) ? UNDEFINED : undefined;
      return branch(c, test(c, node.test), arm(node.consequent), arm(node.alternate)) !== undefined;
    }
    case 'ReturnStatement': {
      const term = node.argument ? noteReturn(c, node, c.evaluate(node.argument)) : BARE_RETURN;
      c.locate(node);
      leave(c, term, c.place.frame!.returnTo);
      return false;
    }
    case 'BreakStatement':
    case 'ContinueStatement':
      jump(c, node);
      return false;
    case 'LabeledStatement':
    case 'ForStatement':
    case 'ForOfStatement':
    case 'WhileStatement':
    case 'DoWhileStatement':
    case 'SwitchStatement':
      return executeLabelled(c, node, []);
    case 'ForInStatement':
      throw c.invalid('A kernel cannot use for...in. Write for...of, or count an index up to `length`.');
    case 'ThrowStatement':
      throw c.invalid('A kernel cannot throw. Write a flag to an output buffer, and return.');
    case 'TryStatement':
      throw c.invalid(`Nothing throws in a kernel, so it has no \`try\`. Remove it. ${OLD_TARGET_ADVICE}`);
    case 'ClassDeclaration':
      throw c.invalid('A kernel cannot have classes. Write an object literal, and functions that take it.');
    case 'WithStatement':
      throw c.invalid('A kernel cannot use `with`. Destructure the object.');
  }
}
