/** Where threads do not cooperate, `groupId.x * size + localId.x` is `globalId.x`, which runs on across groups. */
import {
  applyLinear,
  Definitions,
  evaluate,
  int,
  isModest,
  linearOf,
  minus,
  plus,
  scale,
  shift,
  type Axis,
  type Builtin,
  type KernelIR,
  type Linear,
  type Value,
  type Variable,
} from '@lanewise/core/compiler';
import { rewrite, resultType, tidy, type Steps } from '@lanewise/core/stepwise';
import { activeRange } from '../lowering/active-range.js';

const NAMES = ['groupId', 'localId', 'globalId'] as const;
/** Stand-ins for the ids in a linear form, for each axis. No variable of a kernel has a negative id. */
const IDS = [0, 1, 2].map((axis) =>
  NAMES.map((_, name): Variable => ({ kind: 'variable', id: -1 - 3 * axis - name, type: 'i32' })),
);

/** The local ids along x that do anything. Overlapping tiles leave the rim of each group idle. */
export function* busyThreads({ body, workgroup }: KernelIR): Steps<readonly [number, number]> {
  const [begin, end] = activeRange(
    {
      definitions: yield* Definitions.find(body.statements),
      op: (op, ...args) => evaluate(op, args, resultType(op, args))!,
      known: () => undefined,
      compute: () => undefined,
      offsetOf: ({ name, axis }) => (name === 'localId' && axis === 0 ? int(0) : undefined),
    },
    body.statements,
    [int(0), int(workgroup[0])],
  );
  const isSome = begin.kind === 'constant' && end.kind === 'constant' && begin.value < end.value;
  return isSome ? [begin.value, end.value] : [0, workgroup[0]];
}

/** With `busy`, the result's groups have only those threads along x, and the launch must be of whole groups. */
export function* joinIds(
  ir: KernelIR,
  busy: readonly [number, number] = [0, ir.workgroup[0]],
): Steps<KernelIR> {
  const workgroup = [busy[1] - busy[0], ir.workgroup[1], ir.workgroup[2]] as const;
  const forms = new Map<Value, Linear>();
  const formOf = (value: Value): Linear => forms.get(value) ?? linearOf(value);
  const slopeOf = ({ terms }: Linear, id: Variable): number => terms.find(([one]) => one === id)?.[1] ?? 0;
  const hasParts = (form: Linear): boolean =>
    IDS.some(([group, local]) => slopeOf(form, group!) || slopeOf(form, local!));

  function idForm({ name, axis }: Builtin): Linear {
    const [group, local] = IDS[axis]!.map(linearOf) as [Linear, Linear];
    const own = shift(local, axis === 0 ? busy[0] : 0);
    return name === 'groupId'
      ? group
      : name === 'localId'
        ? own
        : plus(scale(group, ir.workgroup[axis]), own);
  }

  function joined(form: Linear): Linear {
    return IDS.reduce((sum, ids, axis) => {
      const [group, local, global] = ids as [Variable, Variable, Variable];
      const slope = slopeOf(sum, local);
      if (slopeOf(sum, group) !== slope * workgroup[axis]!) return sum;
      const parts = plus(scale(linearOf(group), workgroup[axis]!), linearOf(local));
      return plus(sum, scale(minus(linearOf(global), parts), slope));
    }, form);
  }

  const changed = yield* rewrite(ir, (statement, rewriter) => {
    const isId = statement.kind === 'builtin' && statement.name !== 'groupCount';
    if (!isId && (statement.kind !== 'op' || statement.result.type !== 'i32')) return undefined;
    const { args, result, at } = statement;
    const operands = args.map(formOf);
    const plain =
      statement.kind === 'op' ? applyLinear(statement.op, operands[0]!, operands[1]) : idForm(statement);
    if (!plain || !isModest(plain)) return undefined;
    const form = joined(plain);
    forms.set(result, form);
    if (!isId && !operands.some(hasParts)) return undefined;
    const op = rewriter.emitter(at);
    const valueOf = (term: Variable): Value => {
      if (term.id >= 0) return rewriter.value(term);
      const name = NAMES[(-1 - term.id) % 3]!;
      const axis = Math.floor((-1 - term.id) / 3) as Axis;
      return rewriter.define('i32', { kind: 'builtin', name, axis, args: [], at });
    };
    return [
      form.terms.reduce(
        (sum: Value, [term, slope]) => op('add', op('mul', valueOf(term), int(slope)), sum),
        int(form.offset),
      ),
    ];
  });
  return yield* tidy({ ...changed, workgroup });
}
