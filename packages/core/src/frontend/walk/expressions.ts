import type {
  BinaryExpression,
  Expression,
  Literal,
  MemberExpression,
  ObjectExpression,
  TemplateLiteral,
  UnaryExpression,
} from 'acorn';
import { andThen, mapSteps, toSteps, type Steps } from '../../steps.js';
import { bigLiteral } from '../bigints/widths.js';
import { discard } from '../draft/tested-loads.js';
import { createArray, createObject } from '../objects/aggregates.js';
import { readIndexed, spreadFields, textKey } from '../objects/members.js';
import { isAbsent } from '../operators/comparisons.js';
import { toNumber } from '../operators/operands.js';
import { applyBinary, complement, negate, typeOf } from '../operators/operators.js';
import type { Compilation } from '../paths/compilation.js';
import { branch, distribute, plainTest } from '../paths/flow.js';
import { knownKey } from '../scalars/numbers.js';
import { fromPrimitive, isNullish, narrow, optionsOf, UNDEFINED, type Term } from '../terms/terms.js';
import { evaluateAssignment, evaluateUpdate, memberKey, propertyName } from './assignments.js';
import { call, evaluateCall, evaluateList } from './calls.js';
import { orElse, rejoin, shortCircuit, test } from './conditions.js';
import { isCoverageCounter } from './transpiled.js';
import { createClosure, readVariable } from './variables.js';

function evaluateLiteral(c: Compilation, { value, regex }: Literal): Term {
  if (regex) throw c.invalid('A kernel has no regular expressions. Compute with numbers.');
  return typeof value === 'bigint'
    ? bigLiteral(value)
    : fromPrimitive(value as number | boolean | string | null);
}

function* evaluateTemplate(c: Compilation, { quasis, expressions }: TemplateLiteral): Steps<Term> {
  const inserts = yield* mapSteps(expressions, function* (node) {
    const text = knownKey(c, yield* c.evaluate(node));
    if (text === undefined)
      throw c.invalidAt(
        node,
        "A string can hold only constants. Pass the value on its own, as in console.log('x', x).",
      );
    c.spendOnText(text);
    return text;
  });
  return textKey(quasis.map(({ value }, i) => `${value.cooked}${inserts[i] ?? ''}`).join(''));
}

function* evaluateObject(c: Compilation, node: ObjectExpression): Steps<Term> {
  const fields = new Map<string, Term>();
  for (const part of node.properties) {
    if (part.type === 'SpreadElement') {
      const source = yield* c.evaluate(part.argument);
      c.locate(part);
      for (const [key, term] of spreadFields(c, source)) fields.set(key, term);
    } else if (part.kind !== 'init')
      throw c.invalidAt(part, 'A kernel cannot have getters or setters. Write a method.');
    else {
      const name = yield* propertyName(c, part);
      if (name === '__proto__' && !part.computed)
        throw c.invalidAt(part, 'An object in a kernel has no prototype. Spread the other object into it.');
      fields.set(name, yield* c.evaluate(part.value));
    }
  }
  return createObject(c, c.place.site.at(node), fields);
}

function* memberOf(c: Compilation, owner: Term, node: MemberExpression): Steps<Term> {
  const key = yield* memberKey(c, node);
  c.locate(node);
  return readIndexed(c, owner, key);
}

/** Hands a link's value to the `rest` of its chain, all of which `?.` skips when it finds nothing. */
function* evaluateChain(
  c: Compilation,
  node: Expression,
  rest: (term: Term, owner?: Term) => Steps<Term>,
): Steps<Term> {
  if (node.type !== 'MemberExpression' && node.type !== 'CallExpression')
    return yield* rest(yield* c.evaluate(node));
  const inner = (node.type === 'MemberExpression' ? node.object : node.callee) as Expression;
  const follow = function* (term: Term, owner?: Term): Steps<Term> {
    const use = function* (present: Term): Steps<Term> {
      return node.type === 'MemberExpression'
        ? yield* rest(yield* memberOf(c, present, node), present)
        : yield* rest(yield* call(c, node, present, owner));
    };
    if (!node.optional) return yield* use(term);
    if (optionsOf(term).every((option) => isNullish(option.term))) return UNDEFINED;
    return yield* branch(
      c,
      plainTest(c, isAbsent(c, term, 'nullish')),
      () => UNDEFINED,
      () => use(narrow(term, (option) => !isNullish(option))),
    );
  };
  return yield* c.descend(node, () => evaluateChain(c, inner, follow));
}

function* evaluateUnary(c: Compilation, node: UnaryExpression): Steps<Term> {
  const { operator } = node;
  if (operator === '!') return yield* rejoin(c, yield* test(c, node));
  if (operator === 'delete') throw c.invalid('A kernel cannot use `delete`. Assign a value in its place.');
  const term = yield* c.evaluate(node.argument);
  c.locate(node);
  switch (operator) {
    case '+':
      return toNumber(c, term);
    case '-':
      return negate(c, term);
    case '~':
      return complement(c, term);
    case 'typeof':
      return distribute(c, term, (option) => typeOf(c, option));
    case 'void':
      return UNDEFINED;
  }
}

/** A long sum leans left, and is walked in a loop so that its length does not count as nesting. */
function* evaluateBinary(c: Compilation, node: BinaryExpression): Steps<Term> {
  const chain = [node];
  for (let { left } = node; left.type === 'BinaryExpression'; { left } = left) chain.push(left);
  let left = yield* c.evaluate(chain.at(-1)!.left as Expression);
  for (const link of chain.toReversed()) {
    const right = yield* c.evaluate(link.right);
    c.locate(link);
    left = applyBinary(c, link.operator, left, right);
  }
  return left;
}

export function* evaluateExpression(c: Compilation, node: Expression): Steps<Term> {
  switch (node.type) {
    case 'Literal':
      return evaluateLiteral(c, node);
    case 'TemplateLiteral':
      return yield* evaluateTemplate(c, node);
    case 'Identifier':
      return readVariable(c, node);
    case 'ThisExpression':
      return readVariable(c, { ...node, type: 'Identifier', name: 'this' });
    case 'ArrayExpression':
      return createArray(c, c.place.site.at(node), yield* evaluateList(c, node.elements));
    case 'ObjectExpression':
      return yield* evaluateObject(c, node);
    case 'ArrowFunctionExpression':
    case 'FunctionExpression':
      return createClosure(c, node);
    case 'MemberExpression':
      return yield* memberOf(c, yield* c.evaluate(node.object as Expression), node);
    case 'CallExpression':
      return yield* evaluateCall(c, node);
    case 'UnaryExpression':
      return yield* evaluateUnary(c, node);
    case 'BinaryExpression':
      return yield* evaluateBinary(c, node);
    case 'AssignmentExpression':
      return yield* evaluateAssignment(c, node);
    case 'UpdateExpression':
      return isCoverageCounter(c, node) ? UNDEFINED : yield* evaluateUpdate(c, node);
    case 'LogicalExpression':
      if (node.operator === '??')
        return yield* orElse(c, yield* c.evaluate(node.left), 'nullish', () => c.evaluate(node.right));
      return yield* shortCircuit(c, node.operator, yield* test(c, node.left), () => c.evaluate(node.right));
    case 'ConditionalExpression':
      return yield* branch(
        c,
        yield* test(c, node.test),
        () => c.evaluate(node.consequent),
        () => c.evaluate(node.alternate),
      );
    case 'SequenceExpression':
      for (const effect of node.expressions.slice(0, -1))
        yield* c.tolerating(() => andThen(c.evaluate(effect), (term) => discard(c, effect, term)));
      return (yield* c.tolerating(() => c.evaluate(node.expressions.at(-1)!))) ?? UNDEFINED;
    case 'ChainExpression':
      return yield* evaluateChain(c, node.expression, (term) => toSteps(term));
    case 'ParenthesizedExpression':
      return yield* c.evaluate(node.expression);
    case 'NewExpression':
      throw c.invalid(
        'A kernel cannot use `new`. Write local(f32, length) for an array, and a literal for an object.',
      );
    case 'ClassExpression':
      throw c.invalid('A kernel cannot have classes. Write an object literal, and functions that take it.');
    case 'AwaitExpression':
    case 'YieldExpression':
    case 'ImportExpression':
    case 'MetaProperty':
    case 'TaggedTemplateExpression':
    default:
      throw c.invalid(
        'A kernel cannot use this expression. Compute its value outside, and pass it through `uses`.',
      );
  }
}
