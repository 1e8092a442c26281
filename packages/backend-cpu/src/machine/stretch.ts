import type { Value } from '@lanewise/core/compiler';
import type { MachineInstruction } from './program.js';

const EFFECTS: ReadonlySet<MachineInstruction['kind']> = new Set([
  'store',
  'atomic',
  'prefetch',
  'call',
  'fail',
]);

/** Whether it keeps its place among loads, and among others of its kind. */
export function hasEffect({ kind }: MachineInstruction): boolean {
  return EFFECTS.has(kind);
}

export function isPure(instruction: MachineInstruction): boolean {
  return instruction.kind !== 'load' && !hasEffect(instruction);
}

/** An instruction in a stretch of code without branches. */
export interface Node {
  readonly instruction: MachineInstruction;
  /** Those of the stretch that give its operands. */
  readonly sources: readonly Node[];
  /** All that must come before it. */
  readonly needs: readonly Node[];
  readonly followers: Node[];
  /** Whether something after the stretch uses its result. */
  readonly isKept: boolean;
}

/** `useCounts` covers the whole program. */
export function graphOf(
  stretch: readonly MachineInstruction[],
  useCounts: ReadonlyMap<Value, number>,
): Node[] {
  const usesHere = new Map<Value, number>();
  for (const { args } of stretch) countUses(usesHere, args);
  const nodeOf = new Map<Value, Node>();
  let [effect, loads]: [Node[], Node[]] = [[], []];
  return stretch.map((instruction) => {
    const { args, result } = instruction;
    const sources = args.map((arg) => nodeOf.get(arg)).filter((node) => node !== undefined);
    const needs = isPure(instruction) ? sources : sources.concat(effect, hasEffect(instruction) ? loads : []);
    const isKept = !!result && usesHere.get(result) !== useCounts.get(result);
    const node: Node = { instruction, sources, needs, followers: [], isKept };
    for (const need of needs) need.followers.push(node);
    if (result) nodeOf.set(result, node);
    if (hasEffect(instruction)) [effect, loads] = [[node], []];
    else if (instruction.kind === 'load') loads.push(node);
    return node;
  });
}

export function countUses(counts: Map<Value, number>, values: readonly Value[]): void {
  for (const value of values) if (value.kind === 'variable') counts.set(value, (counts.get(value) ?? 0) + 1);
}
