import { tableBytes, type KernelIR } from '@lanewise/core/compiler';
import { linesOfIR, type Steps } from '@lanewise/core/stepwise';
import { digestOf } from '@lanewise/runtime/node';

export function* digestOfIR(ir: KernelIR): Steps<string> {
  const tables: Uint8Array[] = [];
  const lines = yield* linesOfIR(ir, (table) => String(tables.push(tableBytes(table))));
  return yield* digestOf([...lines, ...tables]);
}
