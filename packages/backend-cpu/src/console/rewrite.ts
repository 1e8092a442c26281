/**
 * Turns `console.log` into stores to one more buffer. Its first word counts the lines. Each line then takes `stride`
 * words: the launch's `tag`, the call's number, and two for each value. Those two names are further scalars.
 */
import { constant, type ArrayInfo, type KernelIR, type Log, type Value } from '@lanewise/core/compiler';
import { rewrite, type Steps } from '@lanewise/core/stepwise';

export const MAX_LINES = 1000;
export const LINE_HEAD = 2;

export function* withLogBuffer(ir: KernelIR): Steps<{ ir: KernelIR; calls: Log[] }> {
  const calls: Log[] = [];
  const buffer = ir.arrays.filter(({ space }) => space === 'buffer').length;
  const integer = (value: number): Value => constant('i32', value);
  const { body } = yield* rewrite(ir, (statement, out) => {
    if ('array' in statement && statement.array >= buffer)
      return out.instruction({ ...statement, array: statement.array + 1 }, out.values(statement.args));
    if (statement.kind !== 'log') return undefined;
    const { at } = statement;
    const [tag, stride] = [0, 1].map((i) => {
      const result = out.variable('i32');
      out.emit({ kind: 'scalar', index: ir.scalars.length + i, args: [], result, at });
      return result;
    });
    const line = out.variable('i32');
    out.emit({ kind: 'atomic', op: 'add', array: buffer, args: [integer(0), integer(1)], result: line, at });
    const condition = out.op('ltU', [line, integer(MAX_LINES)], at);
    const whenTrue = out.nested(() => {
      const wordsOf = (value: Value): Value[] => {
        if (value.type === 'f64') return [out.op('lowWord', [value], at), out.op('highWord', [value], at)];
        if (value.type === 'bool') return [out.op('select', [value, integer(1), integer(0)], at), integer(0)];
        return [value.type === 'f32' ? out.op('bitcast', [value], at) : value, integer(0)];
      };
      const start = out.op('mul', [line, stride!], at);
      [tag!, integer(calls.push(statement) - 1), ...out.values(statement.args).flatMap(wordsOf)].forEach(
        (word, i) =>
          out.emit({
            kind: 'store',
            array: buffer,
            args: [out.op('add', [start, integer(1 + i)], at), word],
            at,
          }),
      );
      return [];
    });
    out.emit({ kind: 'if', condition, whenTrue, whenFalse: { statements: [], yields: [] }, results: [], at });
    return [];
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
