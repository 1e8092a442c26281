import { evaluate } from '../ir/evaluate.js';
import type { Break, Constant, KernelIR, Loop, Statement, Value } from '../ir/nodes.js';
import { rewrite, type Rewriter } from '../ir/rewrite.js';
import { isConstant } from '../ir/values.js';
import { exitsOf } from '../ir/walk.js';
import { isDue, type Steps, type Work } from '../steps.js';

const MAX_TRIPS = 32;
/** In statements. Past these, the C compiler's time grows faster than the kernel's shrinks. */
const MAX_UNROLLED_SIZE = 512;
const MAX_KERNEL_SIZE = 2048;
/** Copies of a loop that stays gain little, so it counts as this many statements more. */
const LOOP_WEIGHT = 48;
/** Each `break` of a loop that never repeats becomes a level of nesting. */
const MAX_SINGLE_PASS_EXITS = 16;

/** A loop makes `passes` whole passes, and leaves the next one at `exit`. */
interface Course {
  readonly passes: number;
  readonly exit: Break;
  /** The statements of all passes that do not fold to constants, without those inside them. */
  readonly work: readonly Statement[];
}

/** Writes out the loops whose course follows from constants, inner ones first, and those that never repeat. */
export function* unrollLoops(ir: KernelIR): Steps<KernelIR> {
  const courses = new Map<Statement, Course>();
  const singlePass = new Set<Statement>();
  const sizes = new Map<Statement, number>();
  let kernelSize = 0;

  /** Decides for each loop in `statements`, and returns their size afterwards. */
  function* plan(statements: readonly Statement[]): Steps<number> {
    let total = 0;
    for (const statement of statements) {
      if (isDue()) yield;
      kernelSize++;
      let size = 1;
      if (statement.kind === 'if')
        size += (yield* plan(statement.whenTrue.statements)) + (yield* plan(statement.whenFalse.statements));
      if (statement.kind === 'loop') size = yield* planLoop(statement);
      sizes.set(statement, size);
      total += size;
    }
    return total;
  }

  function* planLoop(loop: Loop): Steps<number> {
    const bodySize = yield* plan(loop.body.statements);
    const exits = exitsOf(loop);
    if (exits.length <= MAX_SINGLE_PASS_EXITS && exits.some((exit) => isConstant(exit.condition, 1))) {
      singlePass.add(loop);
      return bodySize;
    }
    const course = yield* courseOf(loop);
    if (!course) return bodySize + LOOP_WEIGHT;
    const size = course.work.reduce((sum, inner) => sum + sizes.get(inner)!, 0);
    const grows = size > bodySize;
    if (grows && (size > MAX_UNROLLED_SIZE || kernelSize + size - bodySize > MAX_KERNEL_SIZE))
      return bodySize + LOOP_WEIGHT;
    if (grows) kernelSize += size - bodySize;
    courses.set(loop, course);
    return size;
  }

  yield* plan(ir.body.statements);
  if (courses.size + singlePass.size === 0) return ir;
  return yield* rewrite(ir, (statement, rewriter): Work<readonly Value[] | undefined> => {
    if (statement.kind !== 'loop') return undefined;
    const course = courses.get(statement);
    if (course) return emitCourse(statement, course, rewriter);
    if (!singlePass.has(statement)) return undefined;
    rewriter.bind(statement.params, rewriter.values(statement.inits));
    return emitSinglePass(statement.body.statements, rewriter);
  });
}

/** Runs the loop on its constants alone. Gives nothing if a `break` needs more, or the loop is too long. */
function* courseOf(loop: Loop): Steps<Course | undefined> {
  const known = new Map<Value, Constant | undefined>();
  const valueOf = (value: Value): Constant | undefined =>
    value.kind === 'constant' ? value : known.get(value);
  const work: Statement[] = [];
  let next = loop.inits.map(valueOf);
  for (let passes = 0; passes <= MAX_TRIPS; passes++) {
    loop.params.forEach((param, index) => known.set(param, next[index]));
    for (const statement of loop.body.statements) {
      if (isDue()) yield;
      if (statement.kind === 'break') {
        const leaves = valueOf(statement.condition);
        if (!leaves) return undefined;
        if (leaves.value) return { passes, exit: statement, work };
      } else if (statement.kind === 'op') {
        const folded = evaluate(statement.op, statement.args.map(valueOf), statement.result.type);
        known.set(statement.result, folded);
        if (!folded) work.push(statement);
      } else {
        work.push(statement);
      }
    }
    next = loop.body.yields.map(valueOf);
  }
  return undefined;
}

function* emitCourse(loop: Loop, { passes, exit }: Course, rewriter: Rewriter): Steps<Value[]> {
  let next = rewriter.values(loop.inits);
  for (let pass = 0; ; pass++) {
    rewriter.bind(loop.params, next);
    for (const statement of loop.body.statements) {
      if (statement.kind !== 'break') yield* rewriter.statements([statement]);
      else if (statement === exit && pass === passes) return rewriter.values(exit.values);
    }
    next = rewriter.values(loop.body.yields);
  }
}

/** What follows a `break` goes into the other arm of an `if`. Some `break` in `statements` always fires. */
function* emitSinglePass(statements: readonly Statement[], rewriter: Rewriter): Steps<Value[]> {
  const position = statements.findIndex((statement) => statement.kind === 'break');
  yield* rewriter.statements(statements.slice(0, position));
  const exit = statements[position] as Break;
  const values = rewriter.values(exit.values);
  if (isConstant(exit.condition, 1)) return values;
  const condition = rewriter.value(exit.condition);
  const whenFalse = yield* rewriter.nested(() => emitSinglePass(statements.slice(position + 1), rewriter));
  return rewriter.branch(condition, values, whenFalse, exit.at);
}
