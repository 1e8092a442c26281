import {
  Definitions,
  forEachStatement,
  hasEffect,
  someStatement,
  type Block,
  type Instruction,
  type KernelIR,
  type Leaf,
} from '@lanewise/core/compiler';
import { replaceStatements, withoutDeadCode, type Steps } from '@lanewise/core/stepwise';

/** Stands for a load or a store. `args` is `[index]`. */
export interface Touch extends Leaf {
  readonly kind: 'touch';
  readonly array: number;
  readonly writes: boolean;
  /** The axes whose ids the index is computed from. */
  readonly axes: ReadonlySet<number>;
}

/** The part of a kernel that decides which elements of some buffers it touches. */
export interface IndexCode {
  readonly body: Block<Instruction | Touch>;
  /** The scalar arguments that it reads. */
  readonly scalars: readonly number[];
}

/** An atomic on a buffer needs the engine's orders, and a failure must stop every later command. */
export function mayRunInBands({ body, arrays }: KernelIR): boolean {
  return !someStatement(
    body.statements,
    (one) => one.kind === 'fail' || (one.kind === 'atomic' && arrays[one.array]!.space === 'buffer'),
  );
}

/** `traced` says which of the arrays matter. */
export function* indexCodeOf({ body: whole }: KernelIR, traced: readonly boolean[]): Steps<IndexCode> {
  const definitions = yield* Definitions.find(whole.statements);
  const marked = yield* replaceStatements<Instruction, Instruction | Touch>(whole, (one) => {
    if (!('args' in one)) return one;
    const kept = one.result ? [one] : [];
    if (!hasEffect(one, 'indexes') || !traced[one.array]) return kept;
    const [args, writes] = [one.args.slice(0, 1), hasEffect(one, 'writes')];
    const sources = writes
      ? Array.from(
          definitions.ancestry(args, () => true),
          definitions.of,
        )
      : [];
    const axes = new Set(sources.flatMap((source) => (source?.kind === 'builtin' ? source.axis : [])));
    return [{ kind: 'touch', array: one.array, args, writes, axes, at: one.at }, ...kept];
  });
  const body = yield* withoutDeadCode(marked, ({ kind }) => kind === 'touch');
  const scalars = new Set<number>();
  forEachStatement(body.statements, (one) => {
    if (one.kind === 'scalar' && one.result.type === 'i32') scalars.add(one.index);
  });
  return { body, scalars: [...scalars] };
}
