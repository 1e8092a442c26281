import type { ArrayInfo, CompiledFunction, KernelIR, Operation, Value } from '../ir/nodes.js';
import type { LibraryOp, OpName } from '../ir/ops.js';
import { rewrite, type Rewriter } from '../ir/rewrite.js';
import type { SourcePosition } from '../ir/source.js';
import { compileFunction } from '../numbers/compile-function.js';
import { Once, type Steps, type Work } from '../steps.js';
import * as exponential from './exponential.js';
import { FAST_FORMS } from './fast.js';
import { formatOf, type FloatType, type Library } from './format.js';
import * as inverseTrigonometry from './inverse-trigonometry.js';
import * as logarithm from './logarithm.js';
import * as power from './power.js';
import * as rounding from './rounding.js';
import * as trigonometry from './trigonometry.js';

/** Each function is exported under the name of its operation. */
const LIBRARY: Required<Pick<Library, LibraryOp>> = {
  ...exponential,
  ...inverseTrigonometry,
  ...logarithm,
  ...power,
  ...rounding,
  ...trigonometry,
};

/** Each entry is immutable and depends on its key alone, so the memo changes nothing but the time taken. */
const memo = new Map<string, Once<CompiledFunction>>();

function implementationOf(
  { op, args, result }: Operation,
  library: Library,
): Once<CompiledFunction> | undefined {
  const general = library[op];
  if (!general) return undefined;
  const type = result.type as FloatType;
  const exponent = op === 'pow' && args[1]!.kind === 'constant' ? args[1]!.value : NaN;
  const short = power.powOfConstant(exponent);
  const key = `${op} ${type} ${short ? exponent : library === LIBRARY}`;
  let compiled = memo.get(key);
  if (!compiled) {
    compiled = new Once((): Steps<CompiledFunction> =>
      short
        ? compileFunction(short, [type])
        : compileFunction(general(formatOf(type)), Array<FloatType>(args.length).fill(type)),
    );
    memo.set(key, compiled);
  }
  return compiled;
}

/** Replaces each library operation, but those in `kept`, with plain arithmetic. */
export function inlineMaths(ir: KernelIR, kept: readonly OpName[] = []): Steps<KernelIR> {
  return inlineFrom(LIBRARY, ir, ({ op }) => !kept.includes(op));
}

/** The same for f64 alone. */
export function inlineDoubleMaths(ir: KernelIR, kept: readonly OpName[]): Steps<KernelIR> {
  return inlineFrom(LIBRARY, ir, ({ op, result }) => result.type === 'f64' && !kept.includes(op));
}

/** Replaces each f32 operation that has a fast form. */
export function inlineFastMaths(ir: KernelIR): Steps<KernelIR> {
  return inlineFrom(FAST_FORMS, ir, ({ result }) => result.type === 'f32');
}

/** What is inlined has the position of the call. */
function* inlineFrom(
  library: Library,
  ir: KernelIR,
  isChosen: (operation: Operation) => boolean,
): Steps<KernelIR> {
  const arrays = [...ir.arrays];
  /** The operands of square roots, a division by which becomes a product. */
  const squares = new Map<Value, Value[]>();
  let call: { readonly at: SourcePosition; readonly tables: readonly number[] } | undefined;

  function tableIndex(table: ArrayInfo): number {
    if (!arrays.includes(table)) arrays.push(table);
    return arrays.indexOf(table);
  }

  function* expand(
    { args, at }: Operation,
    implementation: Once<CompiledFunction>,
    rewriter: Rewriter,
  ): Steps<Value[]> {
    const compiled = yield* implementation.get();
    // A function takes and gives rounded values: no product may fuse across its edge.
    const seal = (value: Value): Value =>
      value.kind === 'constant' ? value : rewriter.op('rounded', [value], at);
    rewriter.bind(compiled.params, rewriter.values(args).map(seal));
    call = { at, tables: compiled.arrays.map(tableIndex) };
    const results = yield* rewriter.inline(compiled.body);
    call = undefined;
    return results.map(seal);
  }

  const { body } = yield* rewrite(ir, (statement, rewriter): Work<readonly Value[] | undefined> => {
    if (call) {
      const { at, tables } = call;
      return rewriter.placed(
        statement.kind === 'load' ? { ...statement, array: tables[statement.array]! } : statement,
        at,
      );
    }
    if (statement.kind !== 'op' || !isChosen(statement)) return undefined;
    const { op, args, result, at } = statement;
    if (op === 'usually') return rewriter.values(args);
    if (op === 'sqrt' && library === FAST_FORMS) squares.set(result, rewriter.values(args));
    const square = op === 'div' && squares.get(args[1]!);
    if (square)
      return [rewriter.op('mul', [rewriter.value(args[0]!), rewriter.op('inverseSqrt', square, at)], at)];
    const implementation = implementationOf(statement, library);
    return implementation ? expand(statement, implementation, rewriter) : undefined;
  });
  return { ...ir, arrays, body };
}
