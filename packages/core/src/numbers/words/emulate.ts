/** For a target that has no f64: each double becomes the two words of its bits, and every result stays the same. */
import { Definitions } from '../../analysis/values/definitions.js';
import type { Instruction, KernelIR, Operation, Value } from '../../ir/nodes.js';
import { OPS } from '../../ir/ops.js';
import { int } from '../../ir/values.js';
import { someStatement } from '../../ir/walk.js';
import { inlineDoubleMaths } from '../../maths/inline.js';
import { expandSubgroups } from '../../passes/subgroups.js';
import type { Steps } from '../../steps.js';
import { compileRoutine } from '../compile-function.js';
import { buildForms, Demand, isNumber, type FormBuilder, type Rules } from '../forms.js';
import { hasNumbers } from '../narrow.js';
import { DOUBLES, LONGS, type DoubleName } from './functions.js';

type Builder = FormBuilder<'words'>;

const SIGN = int(-(2 ** 31));
const WORDS = ['highWord', 'lowWord'] as const;

function wordOf(op: (typeof WORDS)[number], value: number): number {
  return OPS[op].evaluate('f64', value, 0, 0);
}

function wordsOf(b: Builder, args: readonly Value[]): Value[] {
  return args.flatMap((arg) => b.words(arg, 'words'));
}

function onDoubles(b: Builder, name: DoubleName, ...words: Value[]): Value[] {
  return b.call(compileRoutine(DOUBLES[name]), ...words);
}

function operationWords(b: Builder, { op, args }: Operation): readonly Value[] {
  const [first] = args as [Value];
  switch (op) {
    case 'fromWords':
      return args.map((arg) => b.plain(arg));
    case 'toFloat':
      if (first.type === 'f32') return onDoubles(b, 'fromSingle', b.plain(first));
      return onDoubles(b, 'fromWord', b.plain(first), b.op('abs', b.plain(first)), int(0));
    case 'toFloatU':
      return onDoubles(b, 'fromWord', int(0), b.plain(first), int(0));
    case 'select': {
      const words = wordsOf(b, args.slice(1));
      return [0, 1].map((word) => b.select(b.plain(first), words[word]!, words[2 + word]!));
    }
    case 'rounded':
      return wordsOf(b, args);
    case 'neg':
    case 'abs': {
      const [high, low] = wordsOf(b, args) as [Value, Value];
      return [op === 'neg' ? b.op('xor', high, SIGN) : b.op('and', high, b.op('not', SIGN)), low];
    }
    case 'sub': {
      const words = wordsOf(b, args);
      return onDoubles(b, 'add', ...words.with(2, b.op('xor', words[2]!, SIGN)));
    }
    default:
      return onDoubles(b, op as 'add', ...wordsOf(b, args));
  }
}

function consume(b: Builder, instruction: Instruction): Value | undefined {
  const { args } = instruction;
  const toSingle = (arg: Value): Value => onDoubles(b, 'toSingle', ...wordsOf(b, [arg]))[0]!;
  // Only a log is left: a kernel that stores an f64 is refused.
  if (instruction.kind !== 'op') {
    b.append({ ...instruction, args: args.map((arg) => (isNumber(arg) ? toSingle(arg) : b.plain(arg))) });
    return undefined;
  }
  const { op } = instruction;
  if (op === 'toFloat') return toSingle(args[0]!);
  const words = wordsOf(b, args);
  if (op === 'highWord' || op === 'lowWord') return words[WORDS.indexOf(op)];
  return op === 'wrapToInt'
    ? b.call(compileRoutine(LONGS.fromDouble), ...words)[1]
    : onDoubles(b, op as 'lt', ...words)[0];
}

/** `ir` has no f64 in memory, tables aside, and none among its arguments. */
export function* emulateDoubles(source: KernelIR, subgroupSize: number): Steps<KernelIR> {
  if (!hasNumbers(source)) return source;
  const sharesDoubles = someStatement(
    source.body.statements,
    (statement) => statement.kind === 'subgroup' && isNumber(statement.result),
  );
  const ir = yield* inlineDoubleMaths(sharesDoubles ? yield* expandSubgroups(source, subgroupSize) : source, [
    'mod',
  ]);
  const definitions = yield* Definitions.find(ir.body.statements);
  const rules: Rules<'words'> = {
    types: { words: ['i32', 'i32'] },
    kept: () => 'words',
    consume,
    derive(b, value) {
      if (value.kind === 'constant') return WORDS.map((op) => int(wordOf(op, value.value)));
      const definition = definitions.of(value)!;
      if (definition.kind === 'op') return operationWords(b, definition);
      if (definition.kind === 'load')
        return WORDS.map((op) => b.loadConverted(definition, op, 'i32', (element) => wordOf(op, element)));
      if (definition.kind !== 'subgroup') return undefined;
      const [shuffled, lane] = definition.args as [Value, Value];
      return b.words(shuffled, 'words').map((word) => {
        const result = b.variable('i32');
        b.append({ ...definition, args: [word, b.plain(lane)], result });
        return result;
      });
    },
  };
  return yield* buildForms(ir, rules, yield* Demand.find(ir, definitions, rules));
}
