import type { KernelIR, Statement } from '../ir/nodes.js';
import { OPS, type OpName } from '../ir/ops.js';
import { errorAt } from '../ir/source.js';
import { visitStatements } from '../ir/walk.js';
import { powOfConstant } from '../maths/power.js';
import type { Steps } from '../steps.js';

/** Near this, a backend takes about a minute and a gigabyte or two. */
const MAX_INSTRUCTIONS = 50_000;
/** A bounds check, or a mask, and a second path for the threads that fail it. */
const GUARDED = 10;
/** About what a function of the maths library or a subgroup operation becomes when it is written out. */
const EXPANDED = 50;

const BY_KIND: Partial<Record<Statement['kind'], number>> = {
  load: GUARDED,
  store: GUARDED,
  if: GUARDED,
  loop: GUARDED,
  atomic: EXPANDED,
  subgroup: EXPANDED,
};
const BY_FUNCTION: Partial<Record<OpName, number>> = {
  sin: 200,
  cos: 200,
  tan: 200,
  pow: 200,
  round: 10,
  sign: 10,
};

const FREE: ReadonlySet<OpName> = new Set(['toFloat', 'toFloatU', 'wrapToInt', 'toIndex']);

function instructionsIn(statement: Statement): number {
  // Most of these only say how an integer is read.
  if (statement.kind === 'op' && FREE.has(statement.op)) return 0;
  if (statement.kind !== 'op') return BY_KIND[statement.kind] ?? 1;
  // Nearly all of these are of whole numbers, and become a few instructions.
  if (statement.op === 'mod' && statement.result.type === 'f64') return 1;
  const exponent = statement.op === 'pow' ? statement.args[1] : undefined;
  if (exponent?.kind === 'constant' && powOfConstant(exponent.value)) return 1;
  return OPS[statement.op].library ? (BY_FUNCTION[statement.op] ?? EXPANDED) : 1;
}

/** Refuses a kernel that is short as text and too long for a backend. */
export function* checkSize({ body }: KernelIR, limit: number = MAX_INSTRUCTIONS): Steps {
  let instructions = 0;
  yield* visitStatements(body.statements, (statement) => {
    instructions += instructionsIn(statement);
    if (instructions <= limit) return;
    const message = `The kernel comes to more than ${limit} instructions by here, with its calls, maths functions and bounds checks written out. Use a loop in place of repeated code, or split the kernel.`;
    throw errorAt('limit-exceeded', message, statement.at);
  });
}
