/**
 * In a step of a scan, each thread reads a neighbour on one side, meets the others, and writes its own element. Threads
 * that run in the right order need no barrier for that, and keep what they read in registers.
 */
import {
  forEachStatement,
  hasEffect,
  memoryOf,
  someStatement,
  type Definitions,
  type KernelIR,
  type Statement,
} from '@lanewise/core/compiler';
import { indexForm } from './index-forms.js';

export type Direction = 'rising' | 'falling';

type Access = Extract<Statement, { array: number }>;

/** The order of threads in which both stretches can run with no barrier between them, if there is one. */
export function directionThrough(
  ir: KernelIR,
  definitions: Definitions,
  reading: readonly Statement[],
  writing: readonly Statement[],
): Direction | undefined {
  const acts = (one: Statement): boolean => 'args' in one && !hasEffect(one, 'removable');
  if (ir.workgroup[1] * ir.workgroup[2] > 1 || someStatement(reading, acts)) return undefined;
  const accessesIn = (statements: readonly Statement[]): Access[] => {
    const found: Access[] = [];
    forEachStatement(
      statements,
      (one) => 'array' in one && ir.arrays[one.array]!.space !== 'local' && found.push(one),
    );
    return found;
  };
  /** From the thread's own number. */
  const distanceOf = ({ array, args }: Access): number => {
    const { terms, offset } = indexForm(definitions, args[0]!);
    const id = terms.length === 1 && terms[0]![1] === 1 ? definitions.of(terms[0]![0]) : undefined;
    const isOwn = id?.kind === 'builtin' && id.name === 'localId' && id.axis === 0;
    return isOwn && ir.arrays[array]!.space === 'shared' ? offset | 0 : NaN;
  };
  const stores = accessesIn(writing).filter((one) => hasEffect(one, 'writes'));
  const leads = accessesIn(reading).flatMap((load) =>
    stores
      .filter(({ array }) => memoryOf(ir, array) === memoryOf(ir, load.array))
      .map((store) => distanceOf(load) - distanceOf(store)),
  );
  if (leads.length === 0) return undefined;
  return leads.every((lead) => lead >= 0)
    ? 'rising'
    : leads.every((lead) => lead <= 0)
      ? 'falling'
      : undefined;
}
