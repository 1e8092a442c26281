/**
 * From a function's text to IR.
 *
 * The text is run abstractly (`statements.ts`, `expressions.ts`): calls are inlined, objects dissolve, and only
 * operations on numbers are recorded, in a draft with jumps. `structure.ts` then gives the draft the IR's form.
 */
import type {
  ArrayInfo,
  Block,
  KernelIR,
  ScalarArgument,
  ScalarType,
  Triple,
  Value,
  Variable,
} from '../ir/nodes.js';
import { ELEMENTS } from '../ir/values.js';
import { operandsOf } from '../ir/walk.js';
import { isBufferArgument, type KernelArgs } from '../language/arguments.js';
import { hasBrand } from '../language/brand.js';
import { DEFINITION, textOf, type Defined, type FunctionDefinition } from '../language/definition.js';
import type { Helper } from '../language/helper.js';
import type { DefinedKernel } from '../language/kernel.js';
import { removeDeadArithmetic } from '../passes/dead-code.js';
import { keepUsedArrays } from './arrays.js';
import { builtinsOf } from './builtins.js';
import { inline } from './calls.js';
import { Compilation } from './compilation.js';
import { inFloats } from './conversions.js';
import { MetDouble, type FloatType } from './emitter.js';
import { evaluateExpression } from './expressions.js';
import { spreadItems } from './members.js';
import { addArray, loadedAs } from './memory.js';
import { asInteger, integer, NATURAL } from './number-types.js';
import { toNumber } from './operands.js';
import { namespace, noSuchKey } from './primitives.js';
import { executeStatement } from './statements.js';
import { structure } from './structure.js';
import { bool, type Term } from './terms.js';
import { closureOf } from './uses.js';

/** A function on its own. The body yields its result, or each element of an array that it returns. */
export interface CompiledFunction {
  readonly params: Variable[];
  readonly arrays: ArrayInfo[];
  readonly body: Block;
}

/** Walks with f32 as the default float, and starts again with f64 on meeting a value of that type. */
function walk<T>({ label, text }: FunctionDefinition, workgroup: Triple, run: (c: Compilation) => T): T {
  const attempt = (defaultFloat: FloatType): T => {
    const at = { source: { name: label, text }, start: 0, end: text.length };
    const c = new Compilation(at, defaultFloat, workgroup, {
      evaluate: evaluateExpression,
      execute: executeStatement,
    });
    builtinsOf(c);
    return run(c);
  };
  try {
    return attempt('f32');
  } catch (error) {
    if (error instanceof MetDouble) return attempt('f64');
    throw error;
  }
}

function declareArguments(c: Compilation, args: KernelArgs): { scalars: ScalarArgument[]; term: Term } {
  const scalars: ScalarArgument[] = [];
  const members = new Map<string, Term>();
  for (const [name, declared] of Object.entries(args)) {
    if (isBufferArgument(declared)) {
      const info: ArrayInfo = {
        space: 'buffer',
        name,
        element: declared.type.name,
        access: declared.access,
        memory: c.arrays.length,
      };
      const [array, result] = [addArray(c, info), c.variable('i32')];
      c.noteType(info.element);
      c.append({ kind: 'length', array, args: [], result, at: c.at });
      members.set(name, { kind: 'memory', array, info, length: integer(result, NATURAL) });
    } else {
      const element = declared.name;
      const result = c.variable(ELEMENTS[element].loadsAs);
      c.noteType(element);
      c.append({ kind: 'scalar', index: scalars.push({ name, element }) - 1, args: [], result, at: c.at });
      members.set(name, loadedAs(element, result));
    }
  }
  return {
    scalars,
    term: namespace('the arguments', members, (key) => noSuchKey('`args`', key, Object.keys(args))),
  };
}

export function compileKernel({ name, args, workgroup, [DEFINITION]: definition }: DefinedKernel): KernelIR {
  return walk(definition, workgroup, (c) => {
    const { at } = c;
    const { scalars, term } = declareArguments(c, args);
    const { context, ...closure } = closureOf(c, definition);
    inline(c, closure, [term, context!]);
    const ir = removeDeadArithmetic({
      name,
      workgroup,
      scalars,
      arrays: c.arrays,
      body: structure(c.block, [], c),
      at,
    });
    return { ...ir, ...keepUsedArrays(ir.body, c.arrays, c.reservations) };
  });
}

function resultValue(c: Compilation, term: Term): Value {
  if (term.kind === 'bool') return term.ir;
  const number = toNumber(c, term);
  return (asInteger(number) ?? inFloats(c, [number], (value) => value)).ir;
}

/** Compiles a helper for parameters of the given types, where `i32` is signed. */
export function compileFunction(
  fn: Helper | ((...args: never) => unknown),
  paramTypes: readonly ScalarType[],
): CompiledFunction {
  const definition: FunctionDefinition = hasBrand(fn, 'helper')
    ? (fn as unknown as Defined)[DEFINITION]
    : { kind: 'function', label: 'a helper', text: textOf('a helper', 'the body', fn) };
  return walk(definition, [1, 1, 1], (c) => {
    for (const type of paramTypes) c.noteType(type);
    const params = paramTypes.map((type) => c.variable(type));
    const result = inline(
      c,
      closureOf(c, definition),
      params.map((param) => (param.type === 'bool' ? bool(param) : loadedAs(param.type, param))),
    );
    const results = (result.kind === 'aggregate' ? spreadItems(c, result) : [result]).map((term) =>
      resultValue(c, term),
    );
    // A log holds on to the results while the rest is swept.
    c.append({ kind: 'log', parts: [], args: results, at: c.at });
    const swept = removeDeadArithmetic({
      name: '',
      workgroup: c.workgroup,
      scalars: [],
      arrays: c.arrays,
      body: structure(c.block, params, c),
      at: c.at,
    }).body;
    const body = { statements: swept.statements.slice(0, -1), yields: operandsOf(swept.statements.at(-1)!) };
    return { params, ...keepUsedArrays(body, c.arrays, c.reservations) };
  });
}
