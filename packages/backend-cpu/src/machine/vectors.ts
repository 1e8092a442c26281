/** The lowering's instructions on whole vectors, one register at a time. Each gives the registers of its result. */
import { constant, type Operation, type ScalarType, type Value } from '@lanewise/core/compiler';
import { lanesOf, type Across, type Permute } from '../lowering/program.js';
import { legalOperation } from './operations.js';
import type { Registers } from './registers.js';
import { upTo, type MachineWriter } from './writer.js';

export function splitOperation(registers: Registers, operation: Operation): Value[] {
  const { op, args, result } = operation;
  const { words, parts } = registers.splitOf(result);
  const [fromDouble, toDouble] = [args[0]!.type === 'f64', result.type === 'f64'];
  return parts.map((part) => {
    if (words > 0 && op !== 'select' && fromDouble !== toDouble)
      return (toDouble ? widen : narrow)(registers, operation, words, part);
    const operands = args.map((arg) =>
      arg.type === 'bool' ? registers.maskFor(result.type, arg, part) : registers.part(arg, part),
    );
    return legalOperation(registers.writer, op, result.type, operands);
  });
}

/** Makes doubles from one half of a register. */
function widen(registers: Registers, { op, args }: Operation, words: number, part: number): Value {
  const w = registers.writer;
  const [a, b] = args.map((arg) => w.fit(registers.part(arg, part >> 1), words)) as [Value, Value];
  if (op !== 'fromWords') return w.exactly(part % 2 ? 'widenHigh' : 'widenLow', 'f64', a);
  const sources = upTo(words).map((word) => (word % 2) * words + (((part % 2) * words + word) >> 1));
  return w.exactly('bitcast', 'f64', w.shuffle('i32', b, a, sources));
}

/** Makes one register from two of doubles. */
function narrow(registers: Registers, { op, args, result }: Operation, words: number, part: number): Value {
  const w = registers.writer;
  const halves = [2 * part, 2 * part + 1].map((half) =>
    args.map((arg) => w.fit(registers.part(arg, half), words)),
  );
  if (result.type === 'bool')
    return registers.narrowMask(
      halves.map((operands) => w.op(op, ...operands)),
      words,
    );
  const [low, high] = halves.flat() as [Value, Value];
  if (op === 'toInt' || op === 'toFloat') return w.exactly('narrow', result.type, low, high);
  return w.shuffle(
    'i32',
    low,
    high,
    upTo(words).map((lane) => 2 * lane + Number(op === 'highWord')),
  );
}

export function acrossLanes(registers: Registers, { op, args }: Across): Value[] {
  const w = registers.writer;
  const parts = registers.whole(args[0]!);
  const combined = (by: 'or' | 'and' | 'add'): Value => parts.reduce((all, part) => w.op(by, all, part));
  switch (op) {
    case 'any':
    case 'all':
      return [w.across(op, w.fit(combined(op === 'any' ? 'or' : 'and'), lanesOf(parts[0]!)))];
    case 'first':
      return [w.extract(parts[0]!, 0)];
    case 'sum':
      return [total(w, combined('add'), lanesOf(parts[0]!))];
    case 'prefix':
      return prefixSums(w, parts);
  }
}

function total(w: MachineWriter, vector: Value, lanes: number): Value {
  for (let distance = lanes / 2; distance >= 1; distance /= 2)
    vector = w.op(
      'add',
      vector,
      w.shuffle(
        vector.type,
        vector,
        vector,
        upTo(lanes).map((lane) => lane ^ distance),
      ),
    );
  return w.extract(vector, 0);
}

/** Of integers. */
function prefixSums(w: MachineWriter, parts: readonly Value[]): Value[] {
  const [type, lanes]: [ScalarType, number[]] = ['i32', upTo(lanesOf(parts[0]!))];
  const zero = constant(type, 0);
  let before: Value = zero;
  return parts.map((part) => {
    let sums = part;
    for (let distance = 1; distance < lanes.length; distance *= 2)
      sums = w.op(
        'add',
        sums,
        w.shuffle(
          type,
          zero,
          sums,
          lanes.map((lane) => lanes.length + lane - distance),
        ),
      );
    sums = w.op('add', sums, before);
    before = w.shuffle(
      type,
      sums,
      sums,
      lanes.map(() => lanes.length - 1),
    );
    return w.op('sub', sums, part);
  });
}

/** A shuffle takes two registers, so a result that draws on more takes them in one after another. */
export function permuteLanes(registers: Registers, { args, sources, result }: Permute): Value[] {
  const w = registers.writer;
  const { lanesEach: count, parts } = registers.splitOf(result);
  const inputs = args.flatMap((arg) => registers.whole(arg, result));
  const registerOf = (source: number): number => Math.floor(source / count);
  return parts.map((part) => {
    const wanted = sources.slice(part * count, (part + 1) * count);
    const [first, ...others] = new Set(wanted.map(registerOf));
    let vector = inputs[first!]!;
    let places = wanted.map((source) => source % count);
    for (const next of others) {
      const picks = wanted.map((source, lane) =>
        registerOf(source) === next ? count + (source % count) : places[lane]!,
      );
      [vector, places] = [w.shuffle(result.type, vector, inputs[next]!, picks), upTo(count)];
    }
    return w.shuffle(result.type, vector, vector, places);
  });
}
