/** Assignment in all its forms, and the patterns that declarations and parameters share with it. */
import type {
  ArrayPattern,
  AssignmentExpression,
  AssignmentProperty,
  BinaryOperator,
  Expression,
  MemberExpression,
  ObjectPattern,
  Pattern,
  Property,
  UpdateExpression,
} from 'acorn';
import { andThen, toSteps, type Steps, type Work } from '../../steps.js';
import { bigLiteral } from '../bigints/widths.js';
import { createArray, createObject } from '../objects/aggregates.js';
import {
  iterableLength,
  readMember,
  spreadFields,
  spreadItems,
  textKey,
  writeMember,
} from '../objects/members.js';
import { toBig, toNumber, truthOf } from '../operators/operands.js';
import { applyBinary } from '../operators/operators.js';
import type { Compilation } from '../paths/compilation.js';
import { plainTest } from '../paths/flow.js';
import { knownKey } from '../scalars/numbers.js';
import { isNullish, literal, mayBeBig, optionsOf, type Term } from '../terms/terms.js';
import { orElse, shortCircuit } from './conditions.js';
import { assignVariable, initialize, readVariable } from './variables.js';

/** A place that can be read and written, with its object and key already evaluated. */
interface Reference {
  readonly read: () => Term;
  readonly write: (term: Term) => Term;
}

export function* memberKey(c: Compilation, { computed, property }: MemberExpression): Steps<Term> {
  if (property.type === 'PrivateIdentifier')
    throw c.invalidAt(property, 'A kernel cannot read private fields. Pass the value through `uses`.');
  return !computed && property.type === 'Identifier' ? textKey(property.name) : yield* c.evaluate(property);
}

export function* propertyName(
  c: Compilation,
  { computed, key }: Property | AssignmentProperty,
): Steps<string> {
  const name = !computed && key.type === 'Identifier' ? key.name : knownKey(c, yield* c.evaluate(key));
  if (name === undefined)
    throw c.invalidAt(key, 'The name of a field must be a constant. Use an array to choose by a number.');
  return name;
}

function* referenceTo(c: Compilation, node: Pattern | Expression): Steps<Reference> {
  if (node.type === 'Identifier') {
    return { read: () => readVariable(c, node), write: (term) => (assignVariable(c, node, term), term) };
  }
  if (node.type !== 'MemberExpression')
    throw c.invalidAt(node, 'Only a variable, an element or a field can be assigned.');
  const owner = yield* c.evaluate(node.object as Expression);
  const key = yield* memberKey(c, node);
  return {
    read: () => (c.locate(node), readMember(c, owner, key)),
    write: (term) => (c.locate(node), writeMember(c, owner, key, term), term),
  };
}

/** A declaration gives its variables their first values, where an assignment needs them to have one. */
type Mode = 'declare' | 'assign';

/** `read` is called once the target's own object and key have been evaluated, as in JavaScript. */
function bindLazily(c: Compilation, pattern: Pattern, mode: Mode, read: () => Work<Term>): Steps {
  return c.descend(pattern, () => bindPattern(c, pattern, mode, () => toSteps(read())));
}

function* bindPattern(c: Compilation, pattern: Pattern, mode: Mode, read: () => Steps<Term>): Steps {
  if (pattern.type === 'AssignmentPattern') {
    yield* bindLazily(c, pattern.left, mode, () =>
      andThen(read(), (term) => orElse(c, term, 'undefined', () => c.evaluate(pattern.right))),
    );
  } else if (pattern.type === 'ArrayPattern') yield* bindItems(c, pattern, mode, yield* read());
  else if (pattern.type === 'ObjectPattern') yield* bindFields(c, pattern, mode, yield* read());
  else if (pattern.type === 'Identifier' && mode === 'declare') initialize(c, pattern.name, yield* read());
  else (yield* referenceTo(c, pattern)).write(yield* read());
}

function* bindItems(c: Compilation, pattern: ArrayPattern, mode: Mode, list: Term): Steps {
  c.locate(pattern);
  iterableLength(c, list);
  for (const [index, element] of pattern.elements.entries()) {
    if (element?.type === 'RestElement') {
      yield* bindLazily(c, element.argument, mode, () =>
        createArray(c, c.place.site.at(element), spreadItems(c, list, index)),
      );
    } else if (element) yield* bindLazily(c, element, mode, () => readMember(c, list, literal(index)));
  }
}

function* bindFields(c: Compilation, pattern: ObjectPattern, mode: Mode, owner: Term): Steps {
  if (pattern.properties.length === 0 && optionsOf(owner).some(({ term }) => isNullish(term)))
    throw c.invalidAt(pattern, 'This destructures a value that can be null or undefined. Remove it.');
  const taken = new Set<string>();
  for (const part of pattern.properties) {
    if (part.type === 'RestElement') {
      const rest = new Map([...spreadFields(c, owner)].filter(([key]) => !taken.has(key)));
      yield* bind(c, part.argument, mode, createObject(c, c.place.site.at(part), rest));
    } else {
      const name = yield* propertyName(c, part);
      taken.add(name);
      yield* bindLazily(c, part.value, mode, () => readMember(c, owner, textKey(name)));
    }
  }
}

export function bind(c: Compilation, pattern: Pattern, mode: Mode, term: Term): Steps {
  return bindLazily(c, pattern, mode, () => term);
}

export function* evaluateAssignment(c: Compilation, node: AssignmentExpression): Steps<Term> {
  const { operator, left, right } = node;
  if (left.type === 'ArrayPattern' || left.type === 'ObjectPattern') {
    const term = yield* c.evaluate(right);
    yield* bind(c, left, 'assign', term);
    return term;
  }
  const reference = yield* referenceTo(c, left);
  const assign = (): Steps<Term> => andThen(c.evaluate(right), reference.write);
  if (operator === '=') return yield* assign();
  const old = reference.read();
  if (operator === '??=') return yield* orElse(c, old, 'nullish', assign);
  if (operator === '&&=' || operator === '||=') {
    return yield* shortCircuit(
      c,
      operator === '&&=' ? '&&' : '||',
      { ...plainTest(c, truthOf(c, old)), term: old },
      assign,
    );
  }
  const operand = yield* c.evaluate(right);
  c.locate(node);
  return reference.write(applyBinary(c, operator.slice(0, -1) as BinaryOperator, old, operand));
}

export function* evaluateUpdate(c: Compilation, node: UpdateExpression): Steps<Term> {
  const reference = yield* referenceTo(c, node.argument);
  const stored = reference.read();
  c.locate(node);
  const [old, one] = mayBeBig(stored)
    ? [toBig(c, stored), bigLiteral(1n)]
    : [toNumber(c, stored), literal(1)];
  const updated = reference.write(applyBinary(c, node.operator === '++' ? '+' : '-', old, one));
  return node.prefix ? updated : old;
}
