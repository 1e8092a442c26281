/** Gives each value a local, which it shares with those that it does not overlap. An engine allows 50,000 locals. */
import { isControl, operandsOf, type Value, type Variable } from '@lanewise/core/compiler';
import { isDue, type Steps } from '@lanewise/core/stepwise';
import type { MachineBlock } from '../../machine/program.js';
import { PARAMETERS } from '../kernel-abi.js';
import { typeOf } from './instructions.js';
import type { WasmType } from './opcodes.js';

export interface Locals {
  /** By a variable's id. */
  readonly localOf: Int32Array;
  /** Of the locals that follow the parameters. */
  readonly types: readonly WasmType[];
  /** The values that are used in a loop which they were computed outside. */
  readonly invariants: ReadonlySet<Value>;
}

/** Each result of an `if` or a loop must be used, or it may share a local with another of them. */
export function* allocateLocals(body: MachineBlock): Steps<Locals> {
  /** Each value is here when it is first assigned, and again whenever it is still wanted. */
  const events: Variable[] = [];
  const invariants = new Set<Value>();
  /** For each open loop, the values from outside it that its next pass needs too. */
  const carried: Set<Variable>[] = [];
  /** By id, the loops around where a value is defined. */
  const loopsAround: number[] = [];
  let size = 0;
  const use = (value: Value): void => {
    if (value.kind === 'constant') return;
    events.push(value);
    carried[loopsAround[value.id]!]?.add(value);
  };
  const assign = (targets: readonly Variable[], loops = carried.length): void => {
    for (const target of targets) {
      events.push(target);
      for (; size <= target.id; size++) loopsAround.push(0);
      loopsAround[target.id] = loops;
    }
  };
  function* visit(
    { statements, yields }: MachineBlock,
    targets: readonly Variable[],
    exits: readonly Variable[] = [],
  ): Steps {
    for (const statement of statements) {
      if (isDue()) yield;
      operandsOf(statement).forEach(use);
      if (!isControl(statement)) assign(statement.result ? [statement.result] : []);
      else if (statement.kind === 'break') assign(exits, carried.length - 1);
      else if (statement.kind === 'if') {
        for (const arm of [statement.whenTrue, statement.whenFalse]) yield* visit(arm, statement.results);
      } else {
        carried.push(new Set());
        assign(statement.params);
        yield* visit(statement.body, statement.params, statement.results);
        for (const variable of carried.pop()!) {
          events.push(variable);
          invariants.add(variable);
        }
      }
    }
    yields.forEach(use);
    assign(targets);
  }
  yield* visit(body, []);

  const lastEvent = new Int32Array(size);
  for (let time = 0; time < events.length; time++) {
    lastEvent[events[time]!.id] = time;
    if (isDue()) yield;
  }
  const localOf = new Int32Array(size).fill(-1);
  const types: WasmType[] = [];
  const free: Record<WasmType, number[]> = { i32: [], i64: [], f32: [], f64: [], v128: [] };
  for (let time = 0; time < events.length; time++) {
    const [{ id }, type] = [events[time]!, typeOf(events[time]!)];
    if (localOf[id] === -1) localOf[id] = free[type].pop() ?? PARAMETERS.length + types.push(type) - 1;
    if (lastEvent[id] === time) free[type].push(localOf[id]!);
    if (isDue()) yield;
  }
  return { localOf, types, invariants };
}
