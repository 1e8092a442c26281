/**
 * Makes the vectors of whole records from a vector for each field. Where the fields are computed alike, the same
 * operations on the records as they lie in memory give those vectors with no shuffle.
 */
import { shift, termsKey, valueKey, type Operation, type Value } from '@lanewise/core/compiler';
import type { Emitter } from './emitter.js';
import { lanesOf, type StridedLoad } from './program.js';
import { fieldOf, recordsKey, recordStart, type RecordLoads } from './record-loads.js';

/** What the stores' own list of statements knows. */
export interface Sources {
  /** How a vector was made, if that can be done again here. */
  readonly definitionOf: (value: Value) => Operation | StridedLoad | undefined;
  /** Whether it must be computed whatever becomes of the records. */
  readonly isNeeded: (value: Value) => boolean;
  readonly loads: RecordLoads;
}

/** A value for each field. Nobody reads a field that has none. */
type Fields = readonly (Value | undefined)[];

/** A way to make the vectors of some records. */
interface Weave {
  /** Of each vector, in simple instructions. */
  readonly cost: number;
  readonly parts: readonly Weave[];
  /** The fields' own vectors that it reads. */
  readonly reads: readonly Value[];
  readonly vector: (index: number) => Value;
}

/** Bounds the work for one record, and the depth of the recursion. */
const MAX_WEAVES = 500;
const LOAD_COST = 0.5;
/** Their second operand is one number for all the lanes, or they are slow. */
const BY_ONE_NUMBER: ReadonlySet<string> = new Set(['div', 'divU', 'rem', 'remU', 'shl', 'shr', 'shrU']);

function shuffleCost(sources: number): number {
  return Math.min(sources, 4) + 0.5;
}

function keyOf(fields: Fields): string {
  return fields.map((field) => field && valueKey(field)).join();
}

function given<T>(fields: readonly (T | undefined)[]): T[] {
  return fields.filter((field) => field !== undefined);
}

export class Weaver {
  readonly #emitter: Emitter;
  readonly #sources: Sources;
  readonly #lanes: number;
  /** Later records share the vectors of earlier ones. */
  readonly #written = new Map<string, Value>();
  #planned = new Map<string, Weave>();

  constructor(emitter: Emitter, sources: Sources, lanes: number) {
    this.#emitter = emitter;
    this.#sources = sources;
    this.#lanes = lanes;
  }

  /** As many vectors as there are fields. */
  weave(fields: readonly Value[]): Value[] {
    this.#planned = new Map();
    const woven = this.#plan(fields);
    const shuffled = this.#shuffled(fields);
    const best = this.#cost(woven, fields.length) < this.#cost(shuffled, fields.length) ? woven : shuffled;
    return fields.map((_, index) => best.vector(index));
  }

  /** With the cost of the fields that it reads, as far as nothing else needs them. */
  #cost(root: Weave, size: number): number {
    const { definitionOf, isNeeded } = this.#sources;
    const weaves = new Set([root]);
    const values = new Set<Value>();
    let cost = 0;
    for (const weave of weaves) {
      cost += size * weave.cost;
      for (const part of weave.parts) weaves.add(part);
      for (const value of weave.reads) values.add(value);
    }
    for (const value of values) {
      const definition = isNeeded(value) ? undefined : definitionOf(value);
      if (!definition) continue;
      cost += definition.kind === 'op' ? 1 : LOAD_COST + shuffleCost(Math.abs(definition.stride)) - 1;
      if (values.size < size * MAX_WEAVES) for (const arg of definition.args) values.add(arg);
    }
    return cost;
  }

  #plan(fields: Fields): Weave {
    const key = keyOf(fields);
    const known = this.#planned.get(key);
    if (known) return known;
    const shuffled = this.#shuffled(fields);
    const mayRepeat = !this.#written.has(`${key} 0`) && this.#planned.size < MAX_WEAVES;
    this.#planned.set(key, shuffled);
    const way =
      (mayRepeat && (this.#loaded(fields) ?? this.#computed(fields) ?? this.#blended(fields))) || shuffled;
    const vector = (index: number): Value => {
      const name = `${key} ${index}`;
      if (!this.#written.has(name)) this.#written.set(name, way.vector(index));
      return this.#written.get(name)!;
    };
    const weave = { ...(this.#written.has(`${key} 0`) ? { cost: 0, parts: [], reads: [] } : way), vector };
    this.#planned.set(key, weave);
    return weave;
  }

  /** From the fields' own vectors. */
  #shuffled(fields: Fields): Weave {
    const distinct = [...new Map(given(fields).map((field) => [valueKey(field), field])).values()];
    const isUniform = distinct.every((value) => lanesOf(value) === 1);
    const vector = (index: number): Value => {
      if (isUniform && distinct.length === 1) return distinct[0]!;
      const [a, b, c, d] = distinct as [Value, Value, Value, Value];
      // Two rounds of taking lanes in turn from two vectors suit the hardware better than one from four.
      if (fields.length === 4 && distinct.length === 4) {
        const halves = [this.#inTurn([a, c], index >> 1), this.#inTurn([b, d], index >> 1)];
        return this.#inTurn(halves, index % 2);
      }
      return this.#inTurn(fields, index, distinct);
    };
    return { cost: isUniform ? 0 : shuffleCost(distinct.length), parts: [], reads: distinct, vector };
  }

  #inTurn(fields: Fields, index: number, distinct: readonly Value[] = given(fields)): Value {
    const keys = distinct.map(valueKey);
    const starts = fields.map((field) => (field ? keys.indexOf(valueKey(field)) * this.#lanes : 0));
    return this.#permute(distinct, fields.length, index, (record, field) => starts[field]! + record);
  }

  #permute(
    vectors: readonly Value[],
    size: number,
    index: number,
    source: (record: number, field: number, lane: number) => number,
  ): Value {
    return this.#emitter.permute(vectors, this.#lanes, (lane) => {
      const place = index * this.#lanes + lane;
      return source(Math.floor(place / size), place % size, lane);
    });
  }

  /** From memory, where the fields are those of records of the same size. */
  #loaded(fields: Fields): Weave | undefined {
    const { definitionOf, loads } = this.#sources;
    const size = fields.length;
    const all = fields.map((field) => {
      const load = field && definitionOf(field);
      return load?.kind === 'load' && load.stride === size ? load : undefined;
    });
    const found = given(all);
    const [first] = found;
    if (!first || found.length < given(fields).length) return undefined;
    const start = shift(first.address, -all.indexOf(first));
    const isInPlace = (load: StridedLoad | undefined, field: number): boolean =>
      load
        ? load.array === first.array &&
          termsKey(load.address) === termsKey(start) &&
          load.address.offset === start.offset + field
        : Boolean(first.inRecords) && start.offset === recordStart(first.address, size).offset;
    const own = { parts: [], reads: [] };
    if (all.every(isInPlace))
      return { ...own, cost: LOAD_COST, vector: (index) => loads.vector(first, start, index) };
    if (!first.inRecords || found.some((load) => recordsKey(load) !== recordsKey(first))) return undefined;
    const source = (record: number, field: number): number =>
      record * size + fieldOf((all[field] ?? first).address, size);
    return {
      ...own,
      // Records that divide a vector never straddle two.
      cost: shuffleCost(this.#lanes % size === 0 ? 1 : 3),
      vector: (index) => this.#permute(loads.records(first), size, index, source),
    };
  }

  #operationOf(field: Value | undefined): Operation | undefined {
    const definition = field && this.#sources.definitionOf(field);
    return definition?.kind === 'op' ? definition : undefined;
  }

  /** By one operation for all the fields. */
  #computed(fields: Fields): Weave | undefined {
    const values = given(fields);
    const operations = fields.map((field) => this.#operationOf(field));
    const found = given(operations);
    const first = found[0]!;
    if (found.length < values.length) return undefined;
    // What the fields share is best computed once, unless it is a short step from one of them, such as `255 - alpha`.
    const isShared = new Set(values).size === 1;
    const [operand, ...others] = first.args.filter((arg) => lanesOf(arg) > 1);
    if (isShared && (!operand || others.length > 0 || this.#operationOf(operand))) return undefined;
    const isAlike = ({ op, args }: Operation): boolean =>
      op === first.op &&
      args[0]!.type === first.args[0]!.type &&
      !(args[0]!.type === 'i32' && BY_ONE_NUMBER.has(op) && valueKey(args[1]!) !== valueKey(first.args[1]!));
    if (!found.every(isAlike) || values.every(this.#sources.isNeeded)) return undefined;
    const parts = first.args.map((_, at) => this.#plan(operations.map((operation) => operation?.args[at])));
    const vector = (index: number): Value => {
      const args = parts.map((part) => part.vector(index));
      const result = this.#emitter.variable(first.result.type, this.#lanes);
      this.#emitter.emit({ ...first, args, result });
      return result;
    };
    const weave = { cost: 1, parts, reads: [], vector };
    const isDearer =
      isShared && this.#cost(weave, fields.length) > this.#cost(this.#shuffled(fields), fields.length);
    return isDearer ? undefined : weave;
  }

  /** Where some fields are computed and the others only copied or set, as the colours and the alpha of a pixel are. */
  #blended(fields: Fields): Weave | undefined {
    const isComputed = fields.map((field) => this.#operationOf(field) !== undefined);
    if (fields.includes(undefined) || !isComputed.includes(true) || !isComputed.includes(false))
      return undefined;
    const parts = [true, false].map((side) =>
      this.#plan(fields.map((field, at) => (isComputed[at] === side ? field : undefined))),
    );
    const source = (_: number, field: number, lane: number): number =>
      isComputed[field] ? lane : this.#lanes + lane;
    const vector = (index: number): Value => {
      const sides = parts.map((part) => part.vector(index));
      return this.#permute(sides, fields.length, index, source);
    };
    return { cost: 1, parts, reads: [], vector };
  }
}
