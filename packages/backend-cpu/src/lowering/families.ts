/** Loads such as `a[3 * j]`, `a[3 * j + 1]` and `a[3 * j + 2]` share one bounds test, and in a gather one access for each lane. */
import {
  blocksOf,
  hasEffect,
  someStatement,
  writtenArrays,
  type Block,
  type Definitions,
  type KernelIR,
  type Load,
  type Value,
} from '@lanewise/core/compiler';

/** In elements. The loads of a family are all made at its first, and so need registers. */
const MAX_REACH = 16;

export interface Family {
  readonly base: Value;
  readonly members: { readonly load: Load; readonly offset: number }[];
}

/** By their first load. The members stand in one block, and nothing between them can change their array. */
export function findFamilies(ir: KernelIR, definitions: Definitions): Map<Load, Family> {
  const { body, arrays } = ir;
  const written = writtenArrays(ir);
  const families = new Map<Load, Family>();
  const blocks: Block[] = [body, ...definitions.statements.flatMap(blocksOf)];
  for (const { statements } of blocks) {
    const open = new Map<Value, (Family & { readonly fences: number })[]>();
    let fences = 0;
    for (const statement of statements) {
      if (statement.kind !== 'load') {
        if (statement.kind === 'break') open.clear();
        if (
          statement.kind !== 'op' &&
          someStatement([statement], (one) => 'args' in one && !hasEffect(one, 'removable'))
        )
          fences++;
        continue;
      }
      const sum = definitions.operationOf(statement.args[0]!);
      const by = sum?.op === 'add' ? sum.args[1]! : undefined;
      const [base, offset] = by?.kind === 'constant' ? [sum!.args[0]!, by.value] : [statement.args[0]!, 0];
      if (base.kind === 'constant' || arrays[statement.array]!.space === 'local') continue;
      const others = open.get(base) ?? open.set(base, []).get(base)!;
      const family = others.findLast(
        ({ members, fences: earlier }) =>
          (earlier === fences || !written.has(statement.array)) &&
          members.every(
            (one) => one.load.array === statement.array && Math.abs(one.offset - offset) < MAX_REACH,
          ),
      );
      if (family) families.set(family.members[0]!.load, family);
      (family ?? others[others.push({ base, members: [], fences }) - 1]!).members.push({
        load: statement,
        offset,
      });
    }
  }
  return families;
}
