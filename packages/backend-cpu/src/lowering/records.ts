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
  type Linear,
  type Operation,
  type Value,
} from '@lanewise/core/compiler';
import { andThen, isDue, visitStatements, type Steps } from '@lanewise/core/stepwise';
import type { KernelContext } from './frame.js';
import { lanesOf, type StridedLoad, type StridedStore, type VectorStatement } from './program.js';
import { fieldOf, isAtFixedField, RecordLoads, recordsKey, recordStart } from './record-loads.js';
import { rewriteLists } from './rewriting.js';
import { Weaver } from './weaving.js';
import { writtenFields } from './written-fields.js';

/** Cutting fewer fields than this out of a longer record costs as much as loading them lane by lane. */
const LEAST_FIELDS = 3;
const MAX_SHORT_RECORD = 4;
const MAX_RECORD = 20;

export function isRecordStride(stride: number): boolean {
  return stride >= 2 && stride <= MAX_RECORD;
}

/** A long stride with an offset that varies is rather a walk down the columns of a tile. */
export function mayBeInRecords(address: Linear, stride: number): boolean {
  return isRecordStride(stride) && (stride <= MAX_SHORT_RECORD || isAtFixedField(address, stride));
}

function isFieldStore(statement: VectorStatement): statement is StridedStore {
  return statement.kind === 'store' && isRecordStride(statement.stride);
}

function isFieldLoad(statement: VectorStatement): statement is StridedLoad {
  return statement.kind === 'load' && Boolean(statement.inRecords);
}

function isField(statement: VectorStatement): boolean {
  return isFieldLoad(statement) || isFieldStore(statement);
}

export function* shuffleRecords(
  context: KernelContext,
  statements: readonly VectorStatement[],
): Steps<readonly VectorStatement[]> {
  if (!someStatement(statements, isField)) return statements;
  const needed = yield* neededApartFromRecords(statements);
  return yield* rewriteLists(statements, (list) =>
    list.some(isField)
      ? andThen(
          context.emitter.block(() => new RecordList(context, needed).rewrite(list)),
          (block) => block.statements,
        )
      : list,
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
  readonly #fieldsWritten = new Map<string, number | undefined>();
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
      if (statement.kind === 'op' || statement.kind === 'load') this.#note(statement);
      if (isFieldStore(statement)) this.#storeField(statement);
      else if (isFieldLoad(statement) && isCut(statement)) this.#loadField(statement);
      else this.#emit(statement);
    }
    this.#release(() => true);
  }

  #note(definition: Operation | StridedLoad): void {
    if (lanesOf(definition.result) === 1) return;
    this.#definitions.set(definition.result, definition);
    if (definition.kind === 'load')
      this.#versionsRead.set(definition.result, this.#versionOf(definition.array));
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
    this.#context.emitter.scope.statements.push(statement);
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
    const lanes = lanesOf(result);
    const field = fieldOf(load.address, size);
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
    const { lanes, stride: size } = store;
    if (fields.length < size && !this.#mayWriteBack(store, fields.length)) return;
    this.#waiting = this.#waiting.filter((other) => !fields.includes(other));
    const address = recordStart(store.address, size);
    const values = Array.from({ length: size }, (_, field) => {
      const given = fields.find((one) => fieldOf(one.address, size) === field);
      return given?.args[0] ?? this.#reload(store, shift(address, field));
    });
    const vectors = this.#weaverFor(lanes).weave(values);
    for (const [index, vector] of vectors.entries()) {
      const args = [vector, TRUE, ...variablesOf(address)];
      this.#emit({ ...store, address: shift(address, index * lanes), stride: 1, inRecords: false, args });
    }
  }

  /** Whether `count` fields are all that any thread writes, and enough to be worth storing the others as they were. */
  #mayWriteBack({ array, address, stride: size, inRecords }: StridedStore, count: number): boolean {
    const { definitions, memory } = this.#context;
    const isWorthIt = 2 * count >= size || size * ELEMENTS[memory.arrays[array]!.element].bytes <= 8;
    if (!isWorthIt || !inRecords || !isAtFixedField(address, size)) return false;
    const key = `${array} ${size}`;
    if (!this.#fieldsWritten.has(key))
      this.#fieldsWritten.set(key, writtenFields(definitions, memory.arrays, array, size)?.size);
    return this.#fieldsWritten.get(key) === count;
  }

  /** Loads another field of a store's records. */
  #reload({ array, stride, unwrapped, lanes, at }: StridedStore, address: Linear): Value {
    const { emitter, memory } = this.#context;
    const result = emitter.variable(ELEMENTS[memory.arrays[array]!.element].loadsAs, lanes);
    const args = variablesOf(address);
    const load: StridedLoad = {
      kind: 'load',
      array,
      address,
      stride,
      unwrapped,
      inRecords: true,
      args,
      result,
      at,
    };
    this.#note(load);
    this.#loadField(load);
    return result;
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
