/** Every call of a function is inlined, and so specialised to its arguments. */
import type { CallExpression, Expression, Function as FunctionNode, SpreadElement } from 'acorn';
import { toSteps, type Steps, type Work } from '../../steps.js';
import { createArray } from '../objects/aggregates.js';
import { readMember, spreadItems } from '../objects/members.js';
import type { Compilation, Frame } from '../paths/compilation.js';
import { arrive, createTarget, distributeChoice } from '../paths/flow.js';
import { hoistedNames, namesIn, type Binding } from '../terms/scopes.js';
import {
  mismatch,
  missing,
  optionsOf,
  UNDEFINED,
  type Closure,
  type Single,
  type Term,
} from '../terms/terms.js';
import { bind, memberKey } from './assignments.js';
import { runBuilt } from './built.js';
import { freeNameMessage, namedFunction, OLD_TARGET_ADVICE } from './transpiled.js';
import { inBlock, initialize, inScope, noteReturn, readVariable, unassigned } from './variables.js';

/** A function may be inside itself this often by way of callbacks, as in `repeat(n, () => repeat(m, f))`. */
const MAX_REENTRIES = 16;
/** A call's scopes and frame cost about as much as this many expressions. */
const STEPS_PER_CALL = 10;

const NO_RESULT = missing('The function returns no value on some path. End every path with `return`.');
const NO_RECEIVER = missing(
  '`this` has a value only in a method of an object that the kernel made. Take the value from the second parameter, through `uses`.',
);

export function* evaluateList(
  c: Compilation,
  nodes: readonly (Expression | SpreadElement | null)[],
): Steps<Term[]> {
  const terms: Term[] = [];
  for (const node of nodes) {
    if (node?.type !== 'SpreadElement') {
      terms.push(node ? yield* c.evaluate(node) : UNDEFINED);
      continue;
    }
    const list = yield* c.evaluate(node.argument);
    c.locate(node);
    terms.push(...spreadItems(c, list));
  }
  return terms;
}

function refuseRecursion(c: Compilation, closure: Closure, args: readonly Term[]): void {
  const canLeadElsewhere = (term: Term): boolean =>
    optionsOf(term).some((option) =>
      ['closure', 'primitive', 'aggregate', 'namespace', 'table'].includes(option.term.kind),
    );
  let entries = 0;
  for (let frame: Frame | undefined = c.place.frame; frame; frame = frame.caller) {
    if (frame.closure.node !== closure.node) continue;
    const earlier = frame.args;
    const repeats =
      frame.closure === closure && args.every((term, i) => term === earlier[i] || !canLeadElsewhere(term));
    if (repeats || ++entries >= MAX_REENTRIES) {
      throw c.invalid(
        'This call is recursive, and a kernel has no call stack for recursion. Write a loop, with local(type, length) for a stack if it needs one.',
      );
    }
  }
}

function variables(names: readonly string[]): Binding[] {
  return names.map((name) => ({ name, isConst: false }));
}

function* bindParameters(c: Compilation, { params }: FunctionNode, args: readonly Term[]): Steps {
  for (const [index, param] of params.entries()) {
    if (param.type === 'RestElement')
      return yield* bind(
        c,
        param.argument,
        'declare',
        createArray(c, c.place.site.at(param), args.slice(index)),
      );
    const name = param.type === 'Identifier' ? `\`${param.name}\`` : `parameter ${index + 1}`;
    yield* bind(
      c,
      param,
      'declare',
      args[index] ?? missing(`The call passes nothing for ${name}. Add the argument, or give it a default.`),
    );
  }
}

/** Gives the value of the path that reaches the function's end, if one does. */
function* runBody(c: Compilation, node: FunctionNode): Steps<Term | undefined> {
  const { body } = node;
  if (body.type !== 'BlockStatement') return noteReturn(c, body, yield* c.evaluate(body));
  const hoisted = c.root.at(node, 'hoisted').own(() => hoistedNames(node));
  // A `var` with a parameter's name starts as a copy, which a closure in a default value does not see.
  const params = new Set(hoisted.length > 0 ? node.params.flatMap(namesIn) : []);
  const starts = hoisted.map((name) =>
    params.has(name) ? c.store.read(c.place.scope!.find(name)!)! : unassigned(name),
  );
  const reachesEnd = yield* inScope(
    c,
    hoisted,
    () => variables(hoisted),
    () => {
      hoisted.forEach((name, index) => initialize(c, name, starts[index]!));
      return inBlock(c, body, body.body, () => c.executeAll(body.body));
    },
  );
  return reachesEnd ? NO_RESULT : undefined;
}

function* runCall(c: Compilation, node: FunctionNode, { args, returnTo }: Frame): Steps<Term | undefined> {
  yield* bindParameters(c, node, args);
  return arrive(c, returnTo, yield* runBody(c, node));
}

export function* inline(
  c: Compilation,
  closure: Closure,
  given: readonly Term[],
  receiver: Term = NO_RECEIVER,
): Steps<Term> {
  if (closure.built) return yield* runBuilt(c, closure, given, inline);
  const { context } = closure;
  const node = 'type' in closure.node ? closure.node : yield* closure.node.get();
  const args = context ? [context, ...given] : given;
  refuseRecursion(c, closure, args);
  c.spend(STEPS_PER_CALL);
  const { at, place } = c;
  const frame = {
    closure,
    args,
    returnTo: createTarget(c),
    calledFrom: place.frame && at,
    caller: place.frame,
  };
  const implicit = new Map<string, Term>(node.type === 'ArrowFunctionExpression' ? [] : [['this', receiver]]);
  if (node.type === 'FunctionExpression' && node.id) implicit.set(node.id.name, closure);
  const result = yield* c.within(
    { frame, site: place.site.at(closure), scope: closure.scope, enclosing: undefined },
    () =>
      inScope(
        c,
        node,
        () => variables([...implicit.keys(), ...node.params.flatMap(namesIn)]),
        () => {
          for (const [name, term] of implicit) initialize(c, name, term);
          return runCall(c, node, frame);
        },
      ),
  );
  c.at = at;
  return result ?? NO_RESULT;
}

function callSingle(
  c: Compilation,
  callee: Single,
  args: readonly Term[],
  receiver: Term | undefined,
): Work<Term> {
  if (callee.kind === 'closure') return inline(c, callee, args, receiver);
  if (callee.kind === 'primitive') return callee.call(args);
  if (callee.kind === 'outOfBounds') return callee;
  if (callee.kind === 'namespace' && callee.call) return callee.call(args);
  throw c.invalid(mismatch('a function', callee));
}

function* evaluateCallee(c: Compilation, node: Expression): Steps<{ callee: Term; receiver?: Term }> {
  const target =
    node.type === 'SequenceExpression' &&
    node.expressions.length === 2 &&
    node.expressions[0]!.type === 'Literal'
      ? node.expressions[1]!
      : node;
  let root = target;
  while (root.type === 'MemberExpression') root = root.object as Expression;
  if (root.type === 'Identifier') readVariable(c, root, true);
  if (node.type !== 'MemberExpression') return { callee: yield* c.evaluate(node) };
  const receiver = yield* c.evaluate(node.object as Expression);
  const key = yield* memberKey(c, node);
  c.locate(node);
  if (
    key.kind === 'string' &&
    ['apply', 'call', 'concat', 'slice'].includes(key.value) &&
    receiver.kind !== 'namespace' &&
    !(receiver.kind === 'aggregate' && !receiver.isArray)
  ) {
    throw c.invalid(
      `A kernel cannot use \`${key.value}\`. Write a plain call, a spread or a loop. ${OLD_TARGET_ADVICE}`,
    );
  }
  return { callee: readMember(c, receiver, key), receiver };
}

export function* call(
  c: Compilation,
  node: CallExpression,
  callee: Term,
  receiver: Term | undefined,
): Steps<Term> {
  const args = yield* evaluateList(c, node.arguments);
  c.locate(node);
  const use = (option: Single): Work<Term> => callSingle(c, option, args, receiver);
  return yield* c.within({ site: c.place.site.at(node) }, (): Steps<Term> =>
    callee.kind === 'choice' ? distributeChoice(c, callee, use) : toSteps(use(callee)),
  );
}

export function* evaluateCall(c: Compilation, node: CallExpression): Steps<Term> {
  const named = namedFunction(c, node);
  if (named) {
    const term = yield* c.evaluate(named);
    if (term.kind === 'closure') return term;
    throw c.invalidAt(node.callee, freeNameMessage(c, node.callee, true));
  }
  const { callee, receiver } = yield* evaluateCallee(c, node.callee as Expression);
  return yield* call(c, node, callee, receiver);
}
