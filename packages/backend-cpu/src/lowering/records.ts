/** Arrays of small records, such as RGBA pixels or complex numbers, move as whole vectors and are shuffled. */
import {
  isControl,
  shift,
  someStatement,
  termsKey,
  TRUE,
  variablesOf,
  type Linear,
  type Value,
} from '@lanewise/core/compiler';
import { andThen, isDue, type Steps } from '@lanewise/core/stepwise';
import type { Emitter } from './emitter.js';
import type { KernelContext } from './frame.js';
import { lanesOf, type StridedLoad, type StridedStore, type VectorStatement } from './program.js';
import { rewriteLists } from './rewriting.js';

export function isRecordStride(stride: number): boolean {
  return stride >= 2 && stride <= 4;
}

function fieldOf({ offset }: Linear, size: number): number {
  return ((offset % size) + size) % size;
}

export function recordStart(address: Linear, size: number): Linear {
  return shift(address, -fieldOf(address, size));
}

export function* shuffleRecords(
  context: KernelContext,
  statements: readonly VectorStatement[],
): Steps<readonly VectorStatement[]> {
  const { emitter, memory } = context;
  const bytesOf = (array: number): number => {
    const info = memory.arrays[array]!;
    return info.space === 'buffer' ? info.memory : array;
  };

  /** The stores wait until every field of their records has one, or until something may need them. */
  function* shuffleList(list: readonly VectorStatement[]): Steps {
    let waiting: StridedStore[] = [];
    const release = (isReleased: (store: StridedStore) => boolean): void => {
      for (const store of waiting.filter(isReleased)) emitter.emit(store);
      waiting = waiting.filter((store) => !isReleased(store));
    };
    for (const statement of list) {
      if (isDue()) yield;
      if (isControl(statement) || statement.kind === 'update') release(() => true);
      else if ('array' in statement) {
        const isOtherField = (store: StridedStore): boolean =>
          'stride' in statement &&
          sharesRecords(store, statement) &&
          store.address.offset !== statement.address.offset;
        release((store) => bytesOf(store.array) === bytesOf(statement.array) && !isOtherField(store));
      }

      if (statement.kind === 'load' && statement.inRecords) loadField(emitter, statement);
      else if (statement.kind !== 'store' || !isRecordStride(statement.stride)) emitter.emit(statement);
      else {
        waiting.push(statement);
        const fields = waiting.filter((store) => sharesRecords(store, statement));
        if (fields.length < statement.stride) continue;
        waiting = waiting.filter((store) => !fields.includes(store));
        storeRecords(
          emitter,
          fields.toSorted((a, b) => a.address.offset - b.address.offset),
        );
      }
    }
    release(() => true);
  }

  const hasRecords = someStatement(statements, (found) =>
    found.kind === 'load' ? Boolean(found.inRecords) : found.kind === 'store' && isRecordStride(found.stride),
  );
  if (!hasRecords) return statements;
  return yield* rewriteLists(statements, (list) =>
    andThen(
      emitter.block(() => shuffleList(list)),
      (block) => block.statements,
    ),
  );
}

function sharesRecords(a: StridedStore, b: StridedLoad | StridedStore): boolean {
  const [first, second] = [recordStart(a.address, a.stride), recordStart(b.address, a.stride)];
  return (
    a.array === b.array &&
    a.stride === b.stride &&
    first.offset === second.offset &&
    termsKey(first) === termsKey(second)
  );
}

function loadField(emitter: Emitter, load: StridedLoad): void {
  const { stride: size, result } = load;
  const [lanes, field] = [lanesOf(result), fieldOf(load.address, size)];
  const vectors = Array.from({ length: size }, (_, index): Value => {
    const whole = emitter.variable(result.type, lanes);
    const address = shift(recordStart(load.address, size), index * lanes);
    emitter.emit({ ...load, address, stride: 1, inRecords: false, result: whole });
    return whole;
  });
  // Two rounds of taking every other lane suit the hardware better than one of taking every fourth.
  const halves = (first: number): Value =>
    emitter.permute(vectors.slice(first, first + 2), lanes, (lane) => 2 * lane + (field % 2));
  const [args, step, from] = size === 4 ? [[halves(0), halves(2)], 2, field >> 1] : [vectors, size, field];
  emitter.emit({
    kind: 'permute',
    args,
    sources: Array.from({ length: lanes }, (_, lane) => step * lane + from),
    result,
  });
}

function storeRecords(emitter: Emitter, fields: readonly StridedStore[]): void {
  const { lanes, address } = fields[0]!;
  /** The vectors that hold the lanes of `values` in turn. */
  const weave = (values: readonly Value[]): Value[] =>
    values.map((_, index) =>
      emitter.permute(values, lanes, (lane) => {
        const place = index * lanes + lane;
        return (place % values.length) * lanes + Math.floor(place / values.length);
      }),
    );
  const values = fields.map(({ args }) => args[0]!);
  let vectors: Value[];
  if (values.length < 4) vectors = weave(values);
  else {
    const [even, odd] = [weave([values[0]!, values[2]!]), weave([values[1]!, values[3]!])];
    vectors = [...weave([even[0]!, odd[0]!]), ...weave([even[1]!, odd[1]!])];
  }
  for (const [index, vector] of vectors.entries()) {
    emitter.emit({
      ...fields[0]!,
      address: shift(address, index * lanes),
      stride: 1,
      args: [vector, TRUE, ...variablesOf(address)],
    });
  }
}
