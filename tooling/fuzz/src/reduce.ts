import { textOf, type Code } from './code.js';

interface Reducible {
  readonly helpers: Code;
  readonly body: Code;
}

function childrenOf({ parts }: Code): Code[] {
  return parts.filter((part) => typeof part !== 'string');
}

/** The outermost replaceable pieces inside `node`. */
function slotsIn(node: Code): Code[] {
  return childrenOf(node).flatMap((child) => (child.slot ? [child] : slotsIn(child)));
}

function standInsFor(node: Code, sort: string): Code[] {
  return childrenOf(node)
    .filter((child) => !child.sealed)
    .flatMap((child) => (child.slot?.sort === sort ? [child] : standInsFor(child, sort)));
}

function print(node: Code, replaced: ReadonlyMap<Code, Code>): Code {
  const replacement = replaced.get(node);
  if (replacement) return print(replacement, replaced);
  return {
    ...node,
    parts: node.parts.map((part) => (typeof part === 'string' ? part : print(part, replaced))),
  };
}

/** One pass, outer pieces before inner and later before earlier, so that uses go before declarations. */
async function shrinkOnce(root: Code, stillFails: (body: Code) => Promise<boolean>): Promise<Code> {
  const replaced = new Map<Code, Code>();
  const pending = slotsIn(root).toReversed();
  for (const node of pending) {
    const { sort, stub } = node.slot!;
    if (textOf(node).length <= stub.length) continue;
    const lifted = standInsFor(node, sort);
    const together = sort === 'statement' && lifted.length > 1 ? [{ parts: lifted }] : [];
    for (const candidate of [{ parts: [stub] }, ...together, ...lifted.slice(0, 3)]) {
      replaced.set(node, candidate);
      if (await stillFails(print(root, replaced))) break;
      replaced.delete(node);
    }
    const kept = replaced.get(node);
    pending.push(...slotsIn(kept ? { parts: [kept] } : node).toReversed());
  }
  return print(root, replaced);
}

/** Takes out what it can while the failure stays. What is left is still free of races, and still ends. */
export async function reduce<Program extends Reducible>(
  program: Program,
  stillFails: (program: Program) => Promise<boolean>,
): Promise<Program> {
  const body = await shrinkOnce(program.body, (tried) => stillFails({ ...program, body: tried }));
  const helpers = await shrinkOnce(program.helpers, (tried) =>
    stillFails({ ...program, body, helpers: tried }),
  );
  const smaller = { ...program, body, helpers };
  const sizeOf = (one: Program): number => textOf(one.body).length + textOf(one.helpers).length;
  return sizeOf(smaller) < sizeOf(program) ? reduce(smaller, stillFails) : smaller;
}
