/**
 * From a function's text to IR.
 *
 * The text is run abstractly (`walk/`): calls are inlined, objects dissolve, and only
 * operations on numbers are recorded, in a draft with jumps. `draft/structure.ts` then gives the draft the IR's form.
 */
import { LanewiseError } from '../errors.js';
import { withoutUnusedArrays } from '../ir/arrays.js';
import { hasEffect } from '../ir/effects.js';
import { ELEMENTS } from '../ir/elements.js';
import type { ArrayInfo, KernelIR, ScalarArgument, Triple, Value } from '../ir/nodes.js';
import { errorAt } from '../ir/source.js';
import { int } from '../ir/values.js';
import { someStatement } from '../ir/walk.js';
import { holdingOf } from '../ir/word-pairs.js';
import { isBufferArgument, type KernelArgs } from '../language/arguments.js';
import { hasBrand } from '../language/brand.js';
import { DEFINITION, textOf, type Defined, type FunctionDefinition } from '../language/definition.js';
import { NUMBER_TYPES } from '../language/element-types.js';
import type { Helper } from '../language/helper.js';
import type { DefinedKernel } from '../language/kernel.js';
import { removeDeadArithmetic } from '../passes/dead-code.js';
import type { Steps } from '../steps.js';
import { builtinsOf } from './context/builtins.js';
import { closureOf } from './context/uses.js';
import { checkScratch } from './draft/scratch-limits.js';
import { structure } from './draft/structure.js';
import { guardTestedLoads } from './draft/tested-loads.js';
import { spreadItems } from './objects/members.js';
import { addArray, heldAs } from './objects/memory.js';
import { toNumber } from './operators/operands.js';
import { Compilation } from './paths/compilation.js';
import { toStored } from './scalars/conversions.js';
import { areIntegers, fromBits } from './scalars/numbers.js';
import { namespace, noSuchKey } from './terms/namespaces.js';
import type { Namespace, Term } from './terms/terms.js';
import { inline } from './walk/calls.js';
import { evaluateExpression } from './walk/expressions.js';
import { executeStatement } from './walk/statements.js';

/** IR in which every number is an f64, with conversions wherever one is loaded, stored or cast. */
export interface SourceIR {
  readonly ir: KernelIR;
  /** Whether it has values of type f64, and not only numbers. */
  readonly usesDoubles: boolean;
}

/** A function may tell numbers from arrays by `typeof`, and have no meaning for `undefined`. A load is then a number. */
function walk<T>(
  { label, text }: FunctionDefinition,
  workgroup: Triple,
  run: (c: Compilation) => Steps<T>,
): Steps<T> {
  const pinned = new Set<string>();
  const attempt = function* (doubtsLoads: boolean): Steps<T> {
    const at = { source: { name: label, text }, start: 0, end: text.length };
    const c = new Compilation(
      at,
      workgroup,
      { evaluate: evaluateExpression, execute: executeStatement },
      doubtsLoads,
    );
    c.pinned = pinned;
    builtinsOf(c);
    try {
      const result = yield* run(c);
      if (!c.copied.some((shape) => pinned.has(shape))) return result;
    } catch (error) {
      if (!(error instanceof LanewiseError) || !(c.hasDoubtedLoads || c.copied.length > 0)) throw error;
      // A test of one field may have had to tell which object another came from.
      for (const shape of c.copied) pinned.add(shape);
      doubtsLoads &&= c.copied.length > 0;
    }
    return yield* attempt(doubtsLoads);
  };
  return attempt(true);
}

function* finishWalk(c: Compilation, head: Pick<KernelIR, 'name' | 'scalars' | 'at'>): Steps<SourceIR> {
  const whole = { ...head, workgroup: c.workgroup, arrays: c.arrays, body: yield* structure(c.block, c) };
  const ir = yield* guardTestedLoads(
    yield* removeDeadArithmetic(whole),
    c.boundsTests,
    c.testsItems ? c.itemProbes : new Set(),
  );
  checkScratch(ir, c.reservations);
  return { ir: yield* withoutUnusedArrays(ir), usesDoubles: c.usesDoubles };
}

function declareArguments(c: Compilation, args: KernelArgs): { scalars: ScalarArgument[]; term: Namespace } {
  const scalars: ScalarArgument[] = [];
  const members = new Map<string, Term>();
  for (const [name, declared] of Object.entries(args)) {
    if (isBufferArgument(declared)) {
      const info: ArrayInfo = {
        space: 'buffer',
        name,
        ...holdingOf(declared.type.name),
        access: declared.access,
        memory: c.arrays.length,
        ...(declared.clamps && { clamps: true }),
      };
      const array = addArray(c, info);
      const result = c.variable('i32');
      c.noteType(info.element);
      c.append({ kind: 'length', array, args: [], result, at: c.at });
      members.set(name, {
        kind: 'memory',
        array,
        info,
        length: fromBits(c, info.pairs ? c.op('shrU', result, int(1)) : result),
      });
    } else {
      const scalar = { name, ...holdingOf(declared.name) } as ScalarArgument;
      const values = Array.from({ length: scalar.pairs ? 2 : 1 }, () => {
        const result = c.variable(ELEMENTS[scalar.element].loadsAs);
        c.append({ kind: 'scalar', index: scalars.push(scalar) - 1, args: [], result, at: c.at });
        return result;
      });
      members.set(name, heldAs(c, scalar, values));
    }
  }
  return {
    scalars,
    term: namespace('the arguments', members, (key) => noSuchKey('`args`', key, Object.keys(args))),
  };
}

export function readKernel({
  name,
  args,
  workgroup,
  [DEFINITION]: definition,
}: DefinedKernel): Steps<SourceIR> {
  return walk(definition, workgroup, function* (c) {
    const { at } = c;
    const { scalars, term } = declareArguments(c, args);
    const { context, ...closure } = closureOf(c, definition);
    yield* inline(c, closure, [term, context!]);
    const source = yield* finishWalk(c, { name, scalars, at });
    const leavesMark = someStatement(
      source.ir.body.statements,
      (statement) =>
        statement.kind === 'log' || (hasEffect(statement, 'writes') && hasEffect(statement, 'indexes')),
    );
    if (leavesMark || !c.returnedAt) return source;
    const output =
      Object.keys(args).find((key) => (args[key] as { access?: string }).access === 'output') ?? 'out';
    const message = `What a kernel returns goes nowhere, and this one stores nothing. Write the value to an output, as in ${output}[globalId.x] = value.`;
    throw errorAt('invalid-kernel', message, c.returnedAt);
  });
}

function resultValue(c: Compilation, term: Term): Value {
  if (term.kind === 'bool') return term.ir;
  const number = toNumber(c, term);
  return toStored(c, number, areIntegers(number) ? 'i32' : c.usesDoubles ? 'f64' : 'f32');
}

/**
 * Reads a helper as a kernel whose scalars are its parameters, where `i32` is signed. Its last statement is a log of
 * its result, or of each element of an array that it returns.
 */
export function readFunction(
  fn: Helper | ((...args: never) => unknown),
  paramTypes: readonly ScalarArgument['element'][],
): Steps<SourceIR> {
  const definition: FunctionDefinition = hasBrand(fn, 'helper')
    ? (fn as unknown as Defined)[DEFINITION]
    : { kind: 'function', label: 'a helper', text: textOf('a helper', 'the body', fn) };
  return walk(definition, [1, 1, 1], function* (c) {
    const { at } = c;
    const { scalars, term } = declareArguments(
      c,
      Object.fromEntries(paramTypes.map((type, i) => [`p${i}`, NUMBER_TYPES[type]])),
    );
    const result = yield* inline(c, closureOf(c, definition), term.keys.map(term.get));
    const args = (result.kind === 'aggregate' ? spreadItems(c, result) : [result]).map((item) =>
      resultValue(c, item),
    );
    c.append({ kind: 'log', parts: args.map(() => null), args, at });
    return yield* finishWalk(c, { name: '', scalars, at });
  });
}
