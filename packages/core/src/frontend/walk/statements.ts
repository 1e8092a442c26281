import type {
  BreakStatement,
  ContinueStatement,
  Pattern,
  Statement,
  SwitchStatement,
  VariableDeclaration,
} from 'acorn';
import type { Value } from '../../ir/nodes.js';
import { FALSE } from '../../ir/values.js';
import { andThen, mapSteps, type Steps, type Work } from '../../steps.js';
import { discard } from '../draft/tested-loads.js';
import { applyBinary } from '../operators/operators.js';
import type { Compilation, Enclosing } from '../paths/compilation.js';
import { branch, createTarget, dispatch, leave, plainTest, resume } from '../paths/flow.js';
import { bool, identityOf, missing, UNDEFINED, type Bool, type Term } from '../terms/terms.js';
import { bind } from './assignments.js';
import { test } from './conditions.js';
import { executeForOf, executeLoop } from './loops.js';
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

function* declare(c: Compilation, { kind, declarations }: VariableDeclaration): Steps {
  if (kind !== 'var' && kind !== 'let' && kind !== 'const')
    throw c.invalid(`A kernel has nothing to dispose of with \`${kind}\`. Write const.`);
  for (const { id, init } of declarations) {
    if (init)
      yield* c.tolerating(() =>
        andThen(c.evaluate(init), (term) => bind(c, id, 'declare', named(c, id, term))),
      );
    else if (kind !== 'var' && id.type === 'Identifier') yield* bind(c, id, 'declare', unassigned(id.name));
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
function* matchCases(
  c: Compilation,
  node: SwitchStatement,
  subject: Term,
): Steps<{ matches: (Value | undefined)[]; matched: Value }> {
  const seen = new Set<unknown>();
  let matched: Value = FALSE;
  let isExclusive = subject.kind === 'number';
  const matches = yield* mapSteps(node.cases, function* ({ test: label }) {
    if (!label) return undefined;
    const compare = function* (): Steps<Term> {
      const term = yield* c.evaluate(label);
      isExclusive &&= term.kind === 'literal' && Number.isSafeInteger(term.value) && !seen.has(term.value);
      seen.add(identityOf(term) === '-0' ? 0 : identityOf(term));
      return applyBinary(c, '===', subject, term);
    };
    // A label is evaluated only if none before it matched, which a literal cannot tell.
    const { ir } = (
      label.type === 'Literal'
        ? yield* compare()
        : yield* branch(c, plainTest(c, matched), () => bool(false), compare)
    ) as Bool;
    const isFirst = isExclusive ? ir : c.and(ir, c.not(matched));
    matched = c.or(matched, ir);
    return isFirst;
  });
  return { matches, matched };
}

function* executeSwitch(c: Compilation, node: SwitchStatement, labels: readonly string[]): Steps<boolean> {
  const subject = yield* c.evaluate(node.discriminant);
  return yield* inBlock(
    c,
    node,
    node.cases.flatMap(({ consequent }) => consequent),
    function* () {
      const { matches, matched } = yield* matchCases(c, node, subject);
      c.locate(node.discriminant);
      const breakTo = createTarget(c);
      const cases = matches.map((when) => ({ when: when ?? c.not(matched), target: createTarget(c) }));
      dispatch(
        c,
        matches.includes(undefined) ? cases : [...cases, { when: c.not(matched), target: breakTo }],
      );
      const enclosing = { kind: 'switch', labels, breakTo, outer: c.place.enclosing } as const;
      const reached = yield* c.within({ enclosing }, function* () {
        let fallsIn = false;
        for (const [i, { consequent }] of node.cases.entries())
          fallsIn = resume(c, cases[i]!.target, fallsIn) && (yield* c.executeAll(consequent));
        return fallsIn;
      });
      return resume(c, breakTo, reached);
    },
  );
}

/** Code that is not strict may declare a function as the whole body of an `if` or a label. */
function refuseBareFunction(c: Compilation, ...bodies: readonly (Statement | null | undefined)[]): void {
  const found = bodies.find((body) => body?.type === 'FunctionDeclaration');
  if (found) throw c.invalidAt(found, 'A function must be declared directly in a block. Move it there.');
}

function* executeLabelled(c: Compilation, node: Statement, labels: readonly string[]): Steps<boolean> {
  if (node.type === 'LabeledStatement')
    return yield* c.descend(node.body, () => executeLabelled(c, node.body, [...labels, node.label.name]));
  refuseBareFunction(c, node);
  if (node.type === 'ForOfStatement') return yield* executeForOf(c, node, labels);
  if (node.type === 'SwitchStatement') return yield* executeSwitch(c, node, labels);
  if (node.type === 'ForStatement' || node.type === 'WhileStatement' || node.type === 'DoWhileStatement')
    return yield* executeLoop(c, node, labels);
  const breakTo = createTarget(c);
  return resume(
    c,
    breakTo,
    yield* c.within({ enclosing: { kind: 'block', labels, breakTo, outer: c.place.enclosing } }, () =>
      c.execute(node),
    ),
  );
}

/** Tells whether any path reaches the statement's end. */
export function* executeStatement(c: Compilation, node: Statement): Steps<boolean> {
  switch (node.type) {
    case 'ExpressionStatement':
      discard(c, node.expression, yield* c.evaluate(node.expression));
      return true;
    case 'VariableDeclaration':
      yield* declare(c, node);
      return true;
    case 'EmptyStatement':
    case 'DebuggerStatement':
    case 'FunctionDeclaration':
      return true;
    case 'BlockStatement':
      return yield* inBlock(c, node, node.body, () => c.executeAll(node.body));
    case 'IfStatement': {
      refuseBareFunction(c, node.consequent, node.alternate);
      const arm = (body?: Statement | null) => (): Work<Term | undefined> =>
        body ? andThen(c.execute(body), (goesOn) => (goesOn ? UNDEFINED : undefined)) : UNDEFINED;
      return (
        (yield* branch(c, yield* test(c, node.test), arm(node.consequent), arm(node.alternate))) !== undefined
      );
    }
    case 'ReturnStatement': {
      const term = node.argument ? noteReturn(c, node, yield* c.evaluate(node.argument)) : BARE_RETURN;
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
      return yield* executeLabelled(c, node, []);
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
