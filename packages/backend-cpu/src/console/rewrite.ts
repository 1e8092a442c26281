/**
 * Turns `console.log` into stores to one more buffer. Its first word counts the lines. Each line then takes `stride`
 * words: the launch's `tag`, the call's number, and two for each value. Those two names are further scalars.
 */
import { int, type ArrayInfo, type KernelIR, type Log, type Value } from '@lanewise/core/compiler';
import { rewrite, type Steps } from '@lanewise/core/stepwise';

export const MAX_LINES = 1000;
export const LINE_HEAD = 2;

export function* withLogBuffer(ir: KernelIR): Steps<{ ir: KernelIR; calls: Log[] }> {
  const calls: Log[] = [];
  const buffer = ir.arrays.filter(({ space }) => space === 'buffer').length;
  const { body } = yield* rewrite(ir, (statement, out) => {
    if ('array' in statement && statement.array >= buffer)
      return out.instruction({ ...statement, array: statement.array + 1 }, out.values(statement.args));
    if (statement.kind !== 'log') return undefined;
    const { at } = statement;
    const op = out.emitter(at);
    const [tag, stride] = [0, 1].map((i) =>
      out.define('i32', { kind: 'scalar', index: ir.scalars.length + i, args: [], at }),
    );
    const line = out.define('i32', { kind: 'atomic', op: 'add', array: buffer, args: [int(0), int(1)], at });
    const wordsOf = (value: Value): Value[] => {
      if (value.type === 'f64') return [op('lowWord', value), op('highWord', value)];
      if (value.type === 'bool') return [op('select', value, int(1), int(0)), int(0)];
      return [value.type === 'f32' ? op('bitcast', value) : value, int(0)];
    };
    const storeLine = (): Value[] => {
      const start = op('mul', line, stride!);
      const words = [tag!, int(calls.push(statement) - 1), ...out.values(statement.args).flatMap(wordsOf)];
      for (const [i, word] of words.entries())
        out.emit({ kind: 'store', array: buffer, args: [op('add', start, int(1 + i)), word], at });
      return [];
    };
    return out.branch(op('ltU', line, int(MAX_LINES)), out.nested(storeLine), [], at);
  });
  const lines: ArrayInfo = {
    space: 'buffer',
    name: 'console',
    element: 'i32',
    access: 'output',
    memory: buffer,
  };
  const scalars = [...ir.scalars, ...['tag', 'stride'].map((name) => ({ name, element: 'i32' as const }))];
  return { ir: { ...ir, arrays: ir.arrays.toSpliced(buffer, 0, lines), scalars, body }, calls };
}
