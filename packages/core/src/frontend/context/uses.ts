/** Turns what a definition's `uses` holds into terms, each when it is first read. */
import type { Function as FunctionNode } from 'acorn';
import { ELEMENTS, type ArrayElement } from '../../ir/elements.js';
import { OPS, type OpName } from '../../ir/ops.js';
import { constant } from '../../ir/values.js';
import type { FunctionDefinition, UsedValue } from '../../language/definition.js';
import { Once, type Steps } from '../../steps.js';
import { bigLiteral } from '../bigints/widths.js';
import { toNumber } from '../operators/operands.js';
import { parseFunction } from '../parse.js';
import type { Compilation } from '../paths/compilation.js';
import { loadedAs, toStored } from '../scalars/conversions.js';
import { noSuchKey } from '../terms/namespaces.js';
import { fromPrimitive, lacking, missing, type Closure, type Namespace, type Term } from '../terms/terms.js';
import { builtinsOf } from './builtins.js';
import { argument, primitive } from './primitives.js';

/** At its widest signature. */
function callIntrinsic(c: Compilation, op: OpName, args: readonly Term[]): Term {
  const [types, type] = OPS[op].signatures.at(-1)!;
  const values = types.map((operand, i) =>
    toStored(c, toNumber(c, argument(args, i)), operand as ArrayElement),
  );
  return loadedAs(c, type as ArrayElement, c.convert(op, type, ...values));
}

function createTerm(c: Compilation, used: Exclude<UsedValue, { kind: 'primitive' }>, name: string): Term {
  switch (used.kind) {
    case 'type':
      return builtinsOf(c).get(used.type.name)!;
    case 'intrinsic':
      return primitive(c, name, (_, args) => callIntrinsic(c, used.op, args));
    case 'function':
      return closureOf(c, used);
    case 'numbers': {
      const item = (index: number): Term => {
        if (used.element === 'bigint') return bigLiteral(used.values[index]!);
        const { element } = used;
        const value = used.values[index]!;
        return element
          ? loadedAs(c, element, constant(ELEMENTS[element].loadsAs, value))
          : fromPrimitive(value);
      };
      return { kind: 'table', name, length: used.values.length, item, numbers: used };
    }
    case 'array': {
      const { items } = used;

      const item = (index: number): Term => termOf(c, items[index]!, `${name}[${index}]`);
      return { kind: 'table', name, length: items.length, item };
    }
    case 'object': {
      const keys = [...used.fields.keys()];
      const get = (key: string): Term => {
        const field = used.fields.get(key);
        return field ? termOf(c, field, `${name}.${key}`) : noSuchKey(`\`${name}\``, key, keys);
      };
      return { kind: 'namespace', name: `\`${name}\``, keys, get };
    }
  }
}

function termOf(c: Compilation, used: UsedValue, name: string): Term {
  if (used.kind !== 'primitive') return c.root.at(used).own(() => createTerm(c, used, name));
  if (typeof used.value === 'bigint') return bigLiteral(used.value);
  return used.value === undefined
    ? missing(`\`${name}\` was undefined when \`uses\` was given. Define it first.`)
    : fromPrimitive(used.value);
}

function contextOf(c: Compilation, { label, uses }: FunctionDefinition): Namespace {
  const builtins = builtinsOf(c);
  const get = (key: string): Term => {
    const used = uses?.get(key);
    if (used) return termOf(c, used, key);
    return (
      builtins.get(key) ??
      lacking(
        {},
        key,
        `\`${key}\` is neither a built-in nor a key of \`uses\` in ${label}. Add it to \`uses\`.`,
      )
    );
  };
  const keys = new Set([...builtins.keys(), ...(uses?.keys() ?? [])]);
  return { kind: 'namespace', name: 'the context', keys: [...keys], get };
}

export function closureOf(c: Compilation, definition: FunctionDefinition): Closure {
  // Not enumerable, so that the IR stays plain data that can be cloned.
  const source = Object.defineProperty({ name: definition.label, text: definition.text }, 'origin', {
    value: definition.origin,
  });
  const node = c.root
    .at('syntax', source.text)
    .own(() => new Once((): Steps<FunctionNode> => parseFunction(source)));
  return {
    kind: 'closure',
    node,
    source,
    scope: undefined,
    isPlain: !definition.uses,
    context: definition.uses && contextOf(c, definition),
    built: definition.built,
  };
}
