/** Gathers loads of neighbouring elements, so that one instruction can make several. */
import {
  constant,
  ELEMENTS,
  isControl,
  valueKey,
  writtenArrays,
  type KernelIR,
  type Load,
  type Value,
} from '@lanewise/core/compiler';
import { isDue, mapBlocks, visitStatements, type Steps } from '@lanewise/core/stepwise';
import type { Access, CudaBlock, CudaStatement, WideLoad } from './instructions.js';

const WIDEST_BYTES = 16;
/** All of a run is loaded where its first element was, and takes a register each from there on. */
const MAX_RUN = 16;

/** Loads from one buffer whose indices differ by constants. */
interface Family {
  readonly base: Value;
  readonly byOffset: Map<number, Access & Load>;
}

/** The compiler widens accesses to shared arrays by itself, since it knows where they start. */
export function* widenLoads(ir: KernelIR, body: CudaBlock): Steps<CudaBlock> {
  const written = writtenArrays(ir);
  const sums = new Map<Value, readonly [Value, number]>();
  /** How many low bits are known to be zeros. */
  const zeros = new Map<Value, number>();
  const zerosOf = (value: Value): number => {
    if (value.kind === 'variable') return zeros.get(value) ?? 0;
    return value.value === 0 ? 32 : 31 - Math.clz32(value.value & -value.value);
  };
  yield* visitStatements(body.statements, (statement) => {
    if (statement.kind !== 'op' || statement.result.type !== 'i32' || statement.args.length !== 2) return;
    const { op, result } = statement;
    const [a, b] = statement.args as [Value, Value];
    if (op === 'add' || op === 'sub' || op === 'or') zeros.set(result, Math.min(zerosOf(a), zerosOf(b)));
    if (op === 'mul') zeros.set(result, zerosOf(a) + zerosOf(b));
    if (op === 'and') zeros.set(result, Math.max(zerosOf(a), zerosOf(b)));
    if (op === 'shl' && b.kind === 'constant') zeros.set(result, zerosOf(a) + (b.value & 31));
    if (op === 'add' && b.kind === 'constant') sums.set(result, [a, b.value]);
  });

  function runsOf({ base, byOffset }: Family): WideLoad[] {
    const runs: WideLoad[] = [];
    let next = -Infinity;
    for (const start of [...byOffset.keys()].toSorted((a, b) => a - b)) {
      if (start < next) continue;
      let length = 1;
      while (length < MAX_RUN && byOffset.has(start + length)) length++;
      const { array, at } = byOffset.get(start)!;
      // With an index that is a multiple of the width, a whole warp agrees on whether it is aligned.
      const width = ([4, 2] as const).find(
        (count) =>
          count * ELEMENTS[ir.arrays[array]!.element].bytes <= WIDEST_BYTES &&
          count <= Math.min(length, 2 ** zerosOf(base)) &&
          start % count === 0,
      );
      if (!width) continue;
      next = start + length - (length % width);
      const loads = Array.from({ length: next - start }, (_, place) => byOffset.get(start + place)!);
      runs.push({ kind: 'wide-load', args: [base], width, start, loads, at });
    }
    return runs;
  }

  function* visit({ statements, yields }: CudaBlock): Steps<CudaBlock> {
    const families = new Map<string, Family>();
    // A load never moves above a `break`, nor above anything that may change what it reads.
    let [exits, changes] = [0, 0];
    for (const statement of statements) {
      if (isDue()) yield;
      if (statement.kind === 'break') exits++;
      else if (statement.kind !== 'op' && statement.kind !== 'load') changes++;
      if (statement.kind !== 'load' || ir.arrays[statement.array]!.space !== 'buffer') continue;
      const index = statement.args[0]!;
      const [base, offset] =
        index.kind === 'constant' ? [constant('i32', 0), index.value] : (sums.get(index) ?? [index, 0]);
      const key = `${statement.array} ${valueKey(base)} ${exits} ${written.has(statement.array) && changes}`;
      if (!families.has(key)) families.set(key, { base, byOffset: new Map() });
      families.get(key)!.byOffset.set(offset, statement);
    }

    const runs = new Map<CudaStatement, WideLoad>();
    for (const run of [...families.values()].flatMap(runsOf))
      for (const load of run.loads) runs.set(load, run);
    const made = new Set<WideLoad>();
    const widened: CudaStatement[] = [];
    for (const statement of statements) {
      const run = runs.get(statement);
      if (!run) widened.push(isControl(statement) ? yield* mapBlocks(statement, visit) : statement);
      else if (!made.has(run)) widened.push(run);
      if (run) made.add(run);
      if (isDue()) yield;
    }
    return { statements: widened, yields };
  }

  return yield* visit(body);
}
