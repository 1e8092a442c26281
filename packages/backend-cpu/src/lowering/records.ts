/** Arrays of small records, such as RGBA pixels or complex numbers, move as whole vectors. */
import {
  blocksOf,
  ELEMENTS,
  isControl,
  operandsOf,
  shift,
  someStatement,
  TRUE,
  variablesOf,
  type Operation,
  type Value,
} from '@lanewise/core/compiler';
import { andThen, isDue, visitStatements, type Steps } from '@lanewise/core/stepwise';
import type { KernelContext } from './frame.js';
import { lanesOf, type StridedLoad, type StridedStore, type VectorStatement } from './program.js';
import { fieldOf, RecordLoads, recordsKey } from './record-loads.js';
import { rewriteLists } from './rewriting.js';
import { Weaver } from './weaving.js';

/** Cutting fewer fields than this out of a longer record costs as much as loading them lane by lane. */
const LEAST_FIELDS = 3;
const MAX_SHORT_RECORD = 4;
const MAX_RECORD = 20;

export function isRecordStride(stride: number): boolean {
  return stride >= 2 && stride <= MAX_RECORD;
}

function isFieldStore(statement: VectorStatement): statement is StridedStore {
  return statement.kind === 'store' && isRecordStride(statement.stride);
}

function isFieldLoad(statement: VectorStatement): statement is StridedLoad {
  return statement.kind === 'load' && Boolean(statement.inRecords);
}

export function* shuffleRecords(
  context: KernelContext,
  statements: readonly VectorStatement[],
): Steps<readonly VectorStatement[]> {
  if (!someStatement(statements, (found) => isFieldLoad(found) || isFieldStore(found))) return statements;
  const needed = yield* neededApartFromRecords(statements);
  return yield* rewriteLists(statements, (list) =>
    andThen(
      context.emitter.block(() => new RecordList(context, needed).rewrite(list)),
      (block) => block.statements,
    ),
  );
}

/** The values that anything but the stores of fields depends on. */
function* neededApartFromRecords(statements: readonly VectorStatement[]): Steps<Set<Value>> {
  const needed = new Set<Value>();
  const operands = new Map<Value, readonly Value[]>();
  yield* visitStatements(statements, (statement) => {
    if (statement.kind === 'op') operands.set(statement.result, statement.args);
    else if (!isFieldStore(statement)) for (const value of operandsOf(statement)) needed.add(value);
    for (const { yields } of blocksOf(statement)) for (const value of yields) needed.add(value);
  });
  for (const value of needed) {
    for (const operand of operands.get(value) ?? []) needed.add(operand);
    if (isDue()) yield;
  }
  return needed;
}

/** Rewrites one list. Its stores wait until every field of their records has one, or until something may need them. */
class RecordList {
  readonly #context: KernelContext;
  readonly #needed: ReadonlySet<Value>;
  readonly #loads: RecordLoads;
  readonly #definitions = new Map<Value, Operation | StridedLoad>();
  /** The version of its array that each load read. */
  readonly #versionsRead = new Map<Value, number>();
  readonly #writes = new Map<number, number>();
  readonly #weavers = new Map<number, Weaver>();
  #unknownWrites = 0;
  #waiting: StridedStore[] = [];

  constructor(context: KernelContext, needed: ReadonlySet<Value>) {
    this.#context = context;
    this.#needed = needed;
    this.#loads = new RecordLoads(context.emitter, this.#versionOf);
  }

  *rewrite(list: readonly VectorStatement[]): Steps {
    const fieldsRead = new Map<string, number>();
    for (const key of list.filter(isFieldLoad).map(recordsKey))
      fieldsRead.set(key, (fieldsRead.get(key) ?? 0) + 1);
    const isCut = (load: StridedLoad): boolean =>
      load.stride <= MAX_SHORT_RECORD || fieldsRead.get(recordsKey(load))! >= LEAST_FIELDS;
    for (const statement of list) {
      if (isDue()) yield;
      this.#releaseFor(statement);
      if (statement.kind === 'load')
        this.#versionsRead.set(statement.result, this.#versionOf(statement.array));
      if ((statement.kind === 'op' || statement.kind === 'load') && lanesOf(statement.result) > 1)
        this.#definitions.set(statement.result, statement);

      if (isFieldStore(statement)) this.#storeField(statement);
      else if (isFieldLoad(statement) && isCut(statement)) this.#loadField(statement);
      else this.#emit(statement);
    }
    this.#release(() => true);
  }

  #memoryOf(array: number): number {
    const info = this.#context.memory.arrays[array]!;
    return info.space === 'buffer' ? info.memory : array;
  }

  readonly #versionOf = (array: number): number =>
    this.#context.memory.isWritten(array)
      ? this.#unknownWrites + (this.#writes.get(this.#memoryOf(array)) ?? 0)
      : 0;

  #emit(statement: VectorStatement): void {
    this.#context.emitter.emit(statement);
    if (isControl(statement) || statement.kind === 'update') this.#unknownWrites++;
    else if ('array' in statement && !statement.result && statement.kind !== 'prefetch') {
      const memory = this.#memoryOf(statement.array);
      this.#writes.set(memory, (this.#writes.get(memory) ?? 0) + 1);
    }
  }

  #release(isReleased: (store: StridedStore) => boolean): void {
    for (const store of this.#waiting.filter(isReleased)) this.#emit(store);
    this.#waiting = this.#waiting.filter((store) => !isReleased(store));
  }

  #releaseFor(statement: VectorStatement): void {
    if (isControl(statement) || statement.kind === 'update') return this.#release(() => true);
    if (!('array' in statement)) return;
    const isOtherField = (store: StridedStore): boolean =>
      'stride' in statement &&
      statement.stride === store.stride &&
      recordsKey(store) === recordsKey(statement) &&
      store.address.offset !== statement.address.offset;
    this.#release(
      (store) => this.#memoryOf(store.array) === this.#memoryOf(statement.array) && !isOtherField(store),
    );
  }

  #loadField(load: StridedLoad): void {
    const { emitter, memory } = this.#context;
    const { stride: size, result } = load;
    const [lanes, field] = [lanesOf(result), fieldOf(load.address, size)];
    const vectors = this.#loads.records(load);
    // Two rounds of taking every other word suit the hardware better than one of taking every fourth.
    const halves = (first: number): Value =>
      emitter.permute(vectors.slice(first, first + 2), lanes, (lane) => 2 * lane + (field % 2));
    const isHalved = size === 4 && ELEMENTS[memory.arrays[load.array]!.element].bytes >= 4;
    const [args, step, from] = isHalved ? [[halves(0), halves(2)], 2, field >> 1] : [vectors, size, field];
    const sources = Array.from({ length: lanes }, (_, lane) => step * lane + from);
    emitter.emit({ kind: 'permute', args, sources, result });
  }

  #storeField(store: StridedStore): void {
    this.#waiting.push(store);
    const key = recordsKey(store);
    const fields = this.#waiting.filter((other) => recordsKey(other) === key);
    if (fields.length < store.stride) return;
    this.#waiting = this.#waiting.filter((other) => !fields.includes(other));
    fields.sort((a, b) => a.address.offset - b.address.offset);
    const { lanes, address } = fields[0]!;
    const vectors = this.#weaverFor(lanes).weave(fields.map(({ args }) => args[0]!));
    for (const [index, vector] of vectors.entries()) {
      const args = [vector, TRUE, ...variablesOf(address)];
      this.#emit({ ...fields[0]!, address: shift(address, index * lanes), stride: 1, args });
    }
  }

  #weaverFor(lanes: number): Weaver {
    const { emitter } = this.#context;
    const definitionOf = (value: Value): Operation | StridedLoad | undefined => {
      const definition = this.#definitions.get(value);
      const isStale =
        definition?.kind === 'load' && this.#versionsRead.get(value) !== this.#versionOf(definition.array);
      return isStale || lanesOf(value) !== lanes ? undefined : definition;
    };
    if (!this.#weavers.has(lanes)) {
      // Loads of its own come just before their uses, and so hold no register meanwhile.
      const loads = new RecordLoads(emitter, this.#versionOf);
      const isNeeded = (value: Value): boolean => this.#needed.has(value);
      this.#weavers.set(lanes, new Weaver(emitter, { definitionOf, isNeeded, loads }, lanes));
    }
    return this.#weavers.get(lanes)!;
  }
}
