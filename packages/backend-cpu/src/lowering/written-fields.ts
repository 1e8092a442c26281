import { hasEffect, type ArrayInfo, type Definitions } from '@lanewise/core/compiler';
import { indexForm } from './index-forms.js';
import { fieldOf, isAtFixedField } from './record-loads.js';

/**
 * The fields of a buffer's records that any thread may write, if every index tells its field. The size must be a power
 * of two, or an index that wraps could reach any field.
 */
export function writtenFields(
  definitions: Definitions,
  arrays: readonly ArrayInfo[],
  array: number,
  size: number,
): ReadonlySet<number> | undefined {
  const own = arrays[array]!;
  if (own.space !== 'buffer' || size & (size - 1)) return undefined;
  const fields = new Set<number>();
  for (const statement of definitions.statements) {
    if (!hasEffect(statement, 'writes')) continue;
    const other = arrays[statement.array]!;
    if (other.space !== 'buffer' || other.memory !== own.memory) continue;
    const index = indexForm(definitions, statement.args[0]!);
    if (other !== own || !isAtFixedField(index, size)) return undefined;
    fields.add(fieldOf(index, size));
  }
  return fields;
}
