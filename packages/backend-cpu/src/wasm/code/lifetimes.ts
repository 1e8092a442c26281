/** Finds which of a function's values are needed, and gives each a local. An engine allows 50,000 locals. */
import type { Builder, Move, Node, Scope } from './builder.js';
import type { WasmType } from './opcodes.js';

export interface Lifetimes {
  /** Only the values that are needed are here. */
  readonly localOf: ReadonlyMap<Node, number>;
  /** The types of the locals that follow the parameters. */
  readonly locals: readonly WasmType[];
  /** The values that are used in a loop which they were computed outside. */
  readonly invariants: ReadonlySet<Node>;
}

function neededNodes(root: Scope): Set<Node> {
  const needed = new Set<Node>();
  const sources = new Map<Node, Node[]>();
  const noteMove = ({ targets, values }: Move): void =>
    targets.forEach((target, index) => sources.set(target, [...(sources.get(target) ?? []), values[index]!]));
  const visit = ({ steps }: Scope): void => {
    for (const step of steps) {
      if ('condition' in step) needed.add(step.condition);
      if (step.kind === 'move') noteMove(step);
      else if (step.kind === 'break') noteMove(step.move);
      else if (step.kind === 'loop') visit(step.body);
      else if (step.kind === 'if') [step.whenTrue, step.whenFalse].forEach(visit);
      else if (step.nature === 'effect')
        for (const node of [...step.args, step.result]) if (node) needed.add(node);
    }
  };
  visit(root);
  for (const node of needed)
    for (const source of node.definition?.args ?? sources.get(node) ?? []) needed.add(source);
  return needed;
}

export function findLifetimes({ root, parameters }: Builder): Lifetimes {
  const needed = neededNodes(root);
  /** Each value is here when it is first assigned, and again whenever it is still wanted. */
  const events: Node[] = [];
  const invariants = new Set<Node>();
  /** For each open loop, the values from outside it that its next pass needs too. */
  const carried: Set<Node>[] = [];
  const use = (node: Node): void => {
    if (node.constant !== undefined) return;
    events.push(node);
    carried[node.scope.loops]?.add(node);
  };
  const move = ({ targets, values }: Move): void => {
    const kept = [...targets.keys()].filter((index) => needed.has(targets[index]!));
    for (const index of kept) use(values[index]!);
    for (const index of kept) events.push(targets[index]!);
  };
  const visit = ({ steps }: Scope): void => {
    for (const step of steps) {
      if ('condition' in step) use(step.condition);
      if (step.kind === 'move') move(step);
      else if (step.kind === 'break') move(step.move);
      else if (step.kind === 'if') [step.whenTrue, step.whenFalse].forEach(visit);
      else if (step.kind === 'loop') {
        carried.push(new Set());
        visit(step.body);
        for (const node of carried.pop()!) {
          events.push(node);
          invariants.add(node);
        }
      } else if (!step.result || needed.has(step.result)) {
        step.args.forEach(use);
        if (step.result) events.push(step.result);
      }
    }
  };
  visit(root);

  const lastEvent = new Map(events.map((node, time) => [node, time]));
  const localOf = new Map(parameters.map((node, index) => [node, index]));
  const locals: WasmType[] = [];
  const free: Record<WasmType, number[]> = { i32: [], i64: [], f32: [], f64: [], v128: [] };
  for (const [time, node] of events.entries()) {
    const local =
      localOf.get(node) ?? free[node.type].pop() ?? parameters.length + locals.push(node.type) - 1;
    localOf.set(node, local);
    if (lastEvent.get(node) === time && local >= parameters.length) free[node.type].push(local);
  }
  return { localOf, locals, invariants };
}
