import { hasEffect } from '../ir/effects.js';
import { asLoaded, ELEMENTS } from '../ir/elements.js';
import type { Block, KernelIR, Statement, Variable } from '../ir/nodes.js';
import { rewrite, type Rewriter } from '../ir/rewrite.js';
import { constant } from '../ir/values.js';
import { forEachStatement, visitStatements } from '../ir/walk.js';
import type { Steps } from '../steps.js';

/** Far more than fit in registers. Every branch and loop may have to carry them all. */
const MAX_ELEMENTS = 256;

/** For each array that is replaced, a stand-in for each element that is used. The rewriter holds its value. */
type Cells = ReadonlyMap<number, ReadonlyMap<number, Variable>>;

/** Turns a `local` array whose indices are all constants into variables. */
export function* replaceLocalArrays(ir: KernelIR): Steps<KernelIR> {
  const cells = yield* findCells(ir);
  if (cells.size === 0) return ir;
  const reset = (all: readonly Variable[], rewriter: Rewriter): void =>
    rewriter.bind(
      all,
      all.map((cell) => constant(cell.type, 0)),
    );
  /** What each loop that is being built carries. */
  const carriedByLoop: Variable[][] = [];

  return yield* rewrite(ir, function* (statement, rewriter) {
    if (statement === ir.body.statements[0])
      for (const array of cells.values()) reset([...array.values()], rewriter);
    if ('array' in statement && !cells.has(statement.array)) return undefined;
    switch (statement.kind) {
      case 'load': {
        const [cell] = cellsTouched(statement, cells);
        return [cell ? rewriter.value(cell) : constant(statement.result.type, 0)];
      }
      case 'store': {
        const { element } = ir.arrays[statement.array]!;
        rewriter.bind(cellsTouched(statement, cells), [
          asLoaded(rewriter.emitter(statement.at), element, rewriter.value(statement.args[1]!)),
        ]);
        return [];
      }
      case 'clear':
        reset(cellsTouched(statement, cells), rewriter);
        return [];
      case 'if': {
        const carried = cellsWritten(statement, cells);
        const before = rewriter.values(carried);
        const arm = (old: Block): Steps<Block> => {
          rewriter.bind(carried, before);
          return rewriter.block({ ...old, yields: [...old.yields, ...carried] });
        };
        const condition = rewriter.value(statement.condition);
        const whenTrue = yield* arm(statement.whenTrue);
        const whenFalse = yield* arm(statement.whenFalse);
        const results = rewriter.branch(condition, whenTrue, whenFalse, statement.at);
        rewriter.bind(carried, results.slice(statement.results.length));
        return results;
      }
      case 'loop': {
        const carried = cellsWritten(statement, cells);
        carriedByLoop.push(carried);
        const results = yield* rewriter.copy({
          ...statement,
          params: [...statement.params, ...carried],
          inits: [...statement.inits, ...carried],
          body: { ...statement.body, yields: [...statement.body.yields, ...carried] },
          results: [...statement.results, ...carried],
        });
        carriedByLoop.pop();
        rewriter.bind(carried, results.slice(statement.results.length));
        return results;
      }
      case 'break':
        return yield* rewriter.copy({
          ...statement,
          values: [...statement.values, ...carriedByLoop.at(-1)!],
        });
      default:
        return undefined;
    }
  });
}

function* findCells(ir: KernelIR): Steps<Cells> {
  const cells = new Map<number, Map<number, Variable>>();
  const refused = new Set<number>();
  yield* visitStatements(ir.body.statements, (statement) => {
    if (!hasEffect(statement, 'indexes')) return;
    const array = ir.arrays[statement.array]!;
    if (array.space !== 'local') return;
    const used = cells.get(statement.array) ?? new Map<number, Variable>();
    cells.set(statement.array, used);
    const index = statement.args[0]!;
    if (index.kind === 'variable' || used.size > MAX_ELEMENTS) refused.add(statement.array);
    else if (index.value >>> 0 < array.length)
      used.set(index.value, { kind: 'variable', id: -1, type: ELEMENTS[array.element].loadsAs });
  });
  for (const array of refused) cells.delete(array);
  return cells;
}

/** An index out of bounds touches none. */
function cellsTouched(statement: Extract<Statement, { array: number }>, cells: Cells): Variable[] {
  const used = cells.get(statement.array);
  const index = statement.args[0];
  if (index?.kind !== 'constant') return [...(used?.values() ?? [])];
  const cell = used?.get(index.value);
  return cell ? [cell] : [];
}

function cellsWritten(control: Statement, cells: Cells): Variable[] {
  const written = new Set<Variable>();
  forEachStatement([control], (statement) => {
    if (!hasEffect(statement, 'writes')) return;
    for (const cell of cellsTouched(statement, cells)) written.add(cell);
  });
  return [...written];
}
