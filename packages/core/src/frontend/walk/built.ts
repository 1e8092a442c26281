/** Runs a function that `FunctionBuilder` made. Its IR is copied, and only what crosses its edges becomes a term. */
import type { ArrayElement } from '../../ir/elements.js';
import type { Value } from '../../ir/nodes.js';
import { isDue, type Steps } from '../../steps.js';
import { argument } from '../context/primitives.js';
import { readMember, textKey, writeMember } from '../objects/members.js';
import { toNumber } from '../operators/operands.js';
import type { Compilation } from '../paths/compilation.js';
import { cast, loadedAs, toStored } from '../scalars/conversions.js';
import { namespace, noSuchKey } from '../terms/namespaces.js';
import { bool, UNDEFINED, type Closure, type Namespace, type Term } from '../terms/terms.js';

export function* runBuilt(
  c: Compilation,
  { source, context, built }: Closure,
  given: readonly Term[],
  inline: (c: Compilation, callee: Closure, args: readonly Term[]) => Steps<Term>,
): Steps<Term> {
  const { at, place } = c;
  // A kernel gets its context as a parameter.
  const uses = context ?? (given[1] as Namespace);
  const values = new Map<Value, Value>();
  const valueOf = (value: Value): Value => values.get(value) ?? value;
  const termOf = (value: Value): Term =>
    value.type === 'bool' ? bool(valueOf(value)) : loadedAs(c, value.type, valueOf(value));
  const field = (name: string): Term => readMember(c, argument(given, built!.argsAt), textKey(name));
  let returned: Term = UNDEFINED;
  let end = source.text.indexOf('\n');
  for (const statement of built!.statements) {
    if (isDue()) yield;
    const { kind, args, result } = statement;
    const type = result?.type as ArrayElement;
    const take = (term: Term): unknown => values.set(result!, toStored(c, toNumber(c, term), type));
    const convert = (term: Term): unknown => take(cast(c, toNumber(c, term), type));
    const start = end + 1;
    end = source.text.indexOf('\n', start);
    c.at = { source, start, end, calledFrom: place.frame && at };
    if (kind === 'param') convert(argument(given, statement.position));
    else if (kind === 'scalar') take(field(statement.name));
    else if (kind === 'load') take(readMember(c, field(statement.name), termOf(args[0]!)));
    else if (kind === 'store') writeMember(c, field(statement.name), termOf(args[0]!), termOf(args[1]!));
    else if (kind === 'call') {
      const site = place.site.at(statement);
      const callee = uses.get(statement.name) as Closure;
      convert(yield* c.within({ site }, () => inline(c, callee, args.map(termOf))));
    } else if (kind === 'op' || kind === 'builtin') {
      const copy = { ...statement, args: args.map(valueOf), result: c.variable(result.type), at: c.at };
      c.append(copy);
      values.set(result, copy.result);
    } else if (kind === 'return') {
      const fields = new Map(Object.entries(statement.fields ?? {}).map(([key, name]) => [key, field(name)]));
      const absent = (key: string): Term => noSuchKey('`args`', key, [...fields.keys()]);
      returned = args[0] ? termOf(args[0]) : namespace('the arguments', fields, absent);
      break;
    }
  }
  c.at = at;
  return returned;
}
