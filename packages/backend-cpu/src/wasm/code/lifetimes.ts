/** Finds which of a function's values are needed, and gives each a local. An engine allows 50,000 locals. */
import { isDue, type Steps } from '@lanewise/core/stepwise';
import type { Builder, Move, Node, Scope } from './builder.js';
import type { WasmType } from './opcodes.js';

export interface Lifetimes {
  /** By a node's id. It is -1 for a value that is not needed. */
  readonly localOf: Int32Array;
  /** The types of the locals that follow the parameters. */
  readonly locals: readonly WasmType[];
  /** The values that are used in a loop which they were computed outside. */
  readonly invariants: ReadonlySet<Node>;
}

/** A flag for each id. */
function* neededNodes({ root, size }: Builder): Steps<Uint8Array> {
  const needed = new Uint8Array(size);
  const pending: Node[] = [];
  const need = (node: Node): void => {
    if (!needed[node.id]) pending.push(node);
    needed[node.id] = 1;
  };
  const sources = new Map<Node, Node[]>();
  const noteMove = ({ targets, values }: Move): void =>
    targets.forEach((target, index) => sources.set(target, [...(sources.get(target) ?? []), values[index]!]));
  const visit = function* ({ steps }: Scope): Steps {
    for (const step of steps) {
      if (isDue()) yield;
      if ('condition' in step) need(step.condition);
      if (step.kind === 'move') noteMove(step);
      else if (step.kind === 'break') noteMove(step.move);
      else if (step.kind === 'loop') yield* visit(step.body);
      else if (step.kind === 'if') for (const arm of [step.whenTrue, step.whenFalse]) yield* visit(arm);
      else if (step.nature === 'effect') for (const node of [...step.args, step.result]) if (node) need(node);
    }
  };
  yield* visit(root);
  for (let node; (node = pending.pop());) {
    (node.definition?.args ?? sources.get(node))?.forEach(need);
    if (isDue()) yield;
  }
  return needed;
}

export function* findLifetimes(builder: Builder): Steps<Lifetimes> {
  const { root, parameters, size } = builder;
  const needed = yield* neededNodes(builder);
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
    const kept = [...targets.keys()].filter((index) => needed[targets[index]!.id]);
    for (const index of kept) use(values[index]!);
    for (const index of kept) events.push(targets[index]!);
  };
  const visit = function* ({ steps }: Scope): Steps {
    for (const step of steps) {
      if (isDue()) yield;
      if ('condition' in step) use(step.condition);
      if (step.kind === 'move') move(step);
      else if (step.kind === 'break') move(step.move);
      else if (step.kind === 'if') for (const arm of [step.whenTrue, step.whenFalse]) yield* visit(arm);
      else if (step.kind === 'loop') {
        carried.push(new Set());
        yield* visit(step.body);
        for (const node of carried.pop()!) {
          events.push(node);
          invariants.add(node);
        }
      } else if (!step.result || needed[step.result.id]) {
        step.args.forEach(use);
        if (step.result) events.push(step.result);
      }
    }
  };
  yield* visit(root);

  const lastEvent = new Int32Array(size);
  for (let time = 0; time < events.length; time++) {
    lastEvent[events[time]!.id] = time;
    if (isDue()) yield;
  }
  const localOf = new Int32Array(size).fill(-1);
  for (const [index, { id }] of parameters.entries()) localOf[id] = index;
  const locals: WasmType[] = [];
  const free: Record<WasmType, number[]> = { i32: [], i64: [], f32: [], f64: [], v128: [] };
  for (let time = 0; time < events.length; time++) {
    const { id, type } = events[time]!;
    if (localOf[id] === -1) localOf[id] = free[type].pop() ?? parameters.length + locals.push(type) - 1;
    if (lastEvent[id] === time && localOf[id]! >= parameters.length) free[type].push(localOf[id]!);
    if (isDue()) yield;
  }
  return { localOf, locals, invariants };
}
