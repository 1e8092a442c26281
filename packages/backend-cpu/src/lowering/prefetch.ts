/** Asks early for memory that the processor's own prefetcher finds late or not at all. */
import { ELEMENTS, type Loop, type Value } from '@lanewise/core/compiler';
import type { KernelContext } from './frame.js';
import { linearOf, minus, plus, shift, termsKey, variablesOf, type Linear } from './linear.js';
import {
  lanesOf,
  type Prefetch,
  type StridedLoad,
  type VectorInstruction,
  type VectorStatement,
} from './program.js';
import { rewriteLists } from './rewriting.js';
import type { Tiling } from './threads.js';

const CACHE_LINE = 64;
const BYTES_AHEAD = Number(process.env['AHEAD'] ?? 1024);
const PF = process.env['PF'] ?? '';

export function addPrefetches(
  context: KernelContext,
  tiling: Tiling,
  statements: readonly VectorStatement[],
): readonly VectorStatement[] {
  const bytesOf = (load: StridedLoad): number => ELEMENTS[context.memory.arrays[load.array]!.element].bytes;
  const isFromBuffer = (statement: VectorStatement): statement is StridedLoad =>
    statement.kind === 'load' && context.memory.arrays[statement.array]!.space === 'buffer';
  const prefetch = ({ array, at }: StridedLoad, address: Linear): Prefetch => ({
    kind: 'prefetch',
    array,
    address,
    args: variablesOf(address),
    at,
  });

  /** Short rows end before the prefetcher has noticed them, but they usually follow one another. */
  function beforeRow(loop: Loop<VectorInstruction>): Prefetch[] {
    return loop.body.statements.filter(isFromBuffer).flatMap((load) => {
      const [newest, coefficient] = load.address.terms.at(-1) ?? [];
      const first: Value | undefined = loop.inits[loop.params.findIndex((param) => param === newest)];
      if (
        first?.kind !== 'variable' ||
        coefficient !== 1 ||
        load.address.terms.filter(([v]) => loop.params.includes(v)).length > 1
      )
        return [];
      return [
        prefetch(
          load,
          shift(plus(minus(load.address, linearOf(newest!)), linearOf(first)), BYTES_AHEAD / bytesOf(load)),
        ),
      ];
    });
  }

  return rewriteLists(statements, (list) => {
    const seen = new Set<string>();
    return list.flatMap((statement): VectorStatement[] => {
      if (tiling.lanes === 1)
        return statement.kind === 'loop' && !PF.includes('n')
          ? [...beforeRow(statement), statement]
          : [statement];
      if (!PF.includes('v') || !isFromBuffer(statement) || statement.stride !== 1) return [statement];
      const key = `${statement.array} ${termsKey(statement.address)} ${Math.round(statement.address.offset / 16)}`;
      if (seen.has(key)) return [statement];
      seen.add(key);
      const lines = Math.ceil((lanesOf(statement.result) * bytesOf(statement)) / CACHE_LINE);
      return [
        statement,
        ...Array.from({ length: lines }, (_, line) =>
          prefetch(
            statement,
            shift(statement.address, (BYTES_AHEAD + line * CACHE_LINE) / bytesOf(statement)),
          ),
        ),
      ];
    });
  });
}
