import {
  int,
  valueKey,
  type Computation,
  type ScalarType,
  type SourcePosition,
  type Value,
  type Variable,
} from '@lanewise/core/compiler';
import { charge } from '@lanewise/core/stepwise';
import {
  BlockWriter,
  newScope,
  type Key,
  type OpenLoop,
  type Scope,
  type Unfinished,
} from '../block-writer.js';
import type { NarrowBits } from '../lowering/narrow-ways.js';
import { lanesOf } from '../lowering/program.js';
import {
  formOf,
  wordsOf,
  wordsPerLane,
  type Form,
  type Input,
  type MachineInstruction,
  type PackedOp,
  type Routine,
  type ScalarOp,
  type Target,
  type VectorOp,
} from './program.js';

type MachineScope = Scope<MachineInstruction>;
type Pure = Unfinished<MachineInstruction>;

/** A lifted value lives through its whole loop, and V8's memory grows with live values times branches. */
const MAX_LIFTED_FROM_LOOP = 256;

const SHIFTS: ReadonlySet<string> = new Set(['shl', 'shr', 'shrU']);

export function upTo(count: number): number[] {
  const numbers: number[] = [];
  while (numbers.length < count) numbers.push(numbers.length);
  return numbers;
}

/**
 * Writes a machine program, and may lift each pure instruction out of the loops that do not change it. A scalar may stand
 * for a vector in what it is given: it writes the splat.
 */
export class MachineWriter extends BlockWriter<MachineInstruction> {
  readonly target: Target;
  readonly routines: Map<string, Routine> = new Map();
  /** The masks of two registers of doubles, by the mask that they were packed into. */
  readonly halves: Map<Value, readonly Value[]> = new Map();
  /** Floats that are `plain`, but NaN in the lanes of a mask. */
  readonly poisoned: Map<Value, { readonly plain: Value; readonly nan: Value }> = new Map();
  readonly brief: Set<Value> = new Set();
  readonly #briefBodies = new Set<MachineScope>();
  /** Where each variable becomes known, by its id. */
  readonly #homes: MachineScope[] = [];
  readonly #liftedFrom = new Map<MachineScope, number>();
  /** Of the vectors of integers whose lanes are at hand as scalars. */
  readonly #lanes = new Map<Value, (lane: number) => Value>();
  readonly #splats = new Map<Value, Value>();

  constructor(target: Target, at: SourcePosition) {
    super(at);
    this.target = target;
  }

  get pointerForm(): Form {
    return this.target.addressing === 'flat' ? 'i32' : 'pointer';
  }

  /** `words` is 0 for a scalar. */
  register(form: Form, words = 0): Variable {
    const isWide = form === 'i64' || form === 'pointer';
    const variable = this.variable(isWide ? 'i32' : form, words === 0 ? 1 : words / wordsPerLane(form));
    return isWide ? Object.assign(variable, { form }) : variable;
  }

  override variable(type: ScalarType, lanes = 1): Variable {
    this.#homes.push(this.scope);
    return super.variable(type, lanes);
  }

  derived(_: ScalarType, [source]: readonly Value[]): Variable {
    return this.register(formOf(source!), wordsOf(source!));
  }

  /** Of the scope in which a value becomes known. */
  depthOf(value: Value): number {
    return value.kind === 'constant' ? 0 : this.#homes[value.id]!.depth;
  }

  /** Of the body of the loop that a value written here could be lifted from, or 0 if there is none. */
  get loopDepth(): number {
    let { scope } = this;
    while ((scope.kind === 'plain' || this.#briefBodies.has(scope)) && scope.parent) scope = scope.parent;
    return scope.kind === 'loop' && this.target.lifts ? scope.depth : 0;
  }

  /** Nothing is gained by lifting a value out of this loop alone. */
  markBrief({ body, params }: OpenLoop<MachineInstruction>): void {
    this.#briefBodies.add(body);
    for (const param of params) this.brief.add(param);
  }

  input(name: Input['name'], index: number, form: Form, label?: string): Value {
    return this.#write(`${name} ${index}`, form, 0, { kind: 'input', name, index, label, args: [] });
  }

  /** An operation as it stands, with no folding. It is on vectors if any operand is one. */
  exactly(op: ScalarOp | VectorOp, form: Form, ...operands: Value[]): Variable {
    return this.#operation(op, form, operands);
  }

  /** Its operands are whole registers, but for a shift's count. */
  packed(op: PackedOp, bits: NarrowBits, ...args: Value[]): Value {
    const type = op === 'eq' || op === 'lt' ? 'bool' : args[0]!.type;
    return this.#write(`${op} of ${bits}`, type, this.target.width, { kind: 'packed', op, bits, args });
  }

  across(op: 'any' | 'all' | 'laneBits', mask: Value): Value {
    return this.#write(op, op === 'laneBits' ? 'i32' : 'bool', 0, { kind: 'vector', op, args: [mask] });
  }

  constant(type: ScalarType, lanes: readonly number[]): Value {
    const name = lanes.map((lane) => (Object.is(lane, -0) ? '-0' : lane)).join();
    const vector = this.#write(name, type, lanes.length * wordsPerLane(type), {
      kind: 'constant',
      lanes,
      args: [],
    });
    if (type === 'i32') this.#lanes.set(vector, (lane) => int(lanes[lane]!));
    return vector;
  }

  /** The value as a real vector of this size. */
  fit(value: Value, words: number): Value {
    if (words === 0 || lanesOf(value) > 1) return value;
    const { type } = value;
    if (value.kind === 'constant') {
      const lane = type === 'bool' ? -value.value | 0 : value.value;
      return this.constant(type, Array<number>(words / wordsPerLane(type)).fill(lane));
    }
    const known = this.#splats.get(value);
    if (known && wordsOf(known) === words) return known;
    const args = [type === 'bool' ? this.exactly('neg', 'i32', value) : value];
    const splat = this.#write('splat', type, words, { kind: 'vector', op: 'splat', args });
    if (type === 'i32') this.#lanes.set(splat, () => value);
    return splat;
  }

  /** Says that `vector` already has `scalar` in every lane. If only one of them is used, the other goes. */
  offerSplat(scalar: Value, vector: Value): void {
    this.#splats.set(scalar, vector);
  }

  /** Lane `n` is lane `source(n)` of the two vectors laid end to end. */
  shuffle(type: ScalarType, lanes: number, pair: readonly Value[], source: (lane: number) => number): Value {
    const [words, sources] = [lanes * wordsPerLane(type), upTo(lanes).map(source)];
    const args = pair.map((vector) => this.fit(vector, words));
    if (args[0]!.type === type && sources.every((from, lane) => from === lane)) return args[0]!;
    return this.#write(`shuffle ${sources.join()}`, type, words, { kind: 'shuffle', sources, args });
  }

  extract(vector: Value, lane: number, form: Form = vector.type): Value {
    if (lanesOf(vector) === 1) return vector;
    const known = form === 'i32' && this.#laneOf(vector, lane);
    if (known) return known;
    if (form === 'bool') return this.op('ne', this.extract(vector, lane, 'i32'), int(0));
    return this.#write(`lane ${lane}`, form, 0, { kind: 'extract', lane, args: [vector] });
  }

  join(args: readonly Value[]): Value {
    const { type } = args[0]!;
    return this.#write('join', type, args.length * wordsPerLane(type), { kind: 'join', args });
  }

  /**
   * Writes code that many places need: once, as a routine, if it is rare and the target has calls. `write` may use only
   * its parameters, and what `name` tells apart.
   */
  call(
    name: string,
    isRare: boolean,
    operands: readonly Value[],
    write: (params: readonly Value[]) => Value | void,
  ): Value | void {
    if (!isRare || !this.target.hasCalls) return write(operands);
    const shapes = operands.map((one) =>
      one.kind === 'constant' ? valueKey(one) : formOf(one) + wordsOf(one),
    );
    const key = `${name} ${shapes.join()}`;
    if (!this.routines.has(key)) {
      const scope = newScope<MachineInstruction>();
      const given = this.within(scope, () =>
        operands.map((one) => (one.kind === 'constant' ? one : this.derived(one.type, [one]))),
      );
      const body = this.block(() => [write(given) ?? []].flat(), scope);
      const params = given.filter((one) => one.kind === 'variable');
      this.routines.set(key, { name: `${name}_${this.routines.size}`, params, body });
    }
    const routine = this.routines.get(key)!;
    const [given] = routine.body.yields;
    const result = given && this.derived(given.type, [given]);
    const args = operands.filter((one) => one.kind === 'variable');
    this.emit({ kind: 'call', routine, args, ...(result && { result }) });
    return result;
  }

  protected define({ op, args }: Computation, type: ScalarType, key: Key): Variable {
    return this.#operation(op as ScalarOp | VectorOp, type, args, key);
  }

  /** It looks through a sum, as an index is mostly a scalar and a ramp. */
  #laneOf(vector: Value, lane: number): Value | undefined {
    const terms = this.definitionOf(vector)?.op === 'add' ? this.definitionOf(vector)!.args : [vector];
    const lanes = terms.map((term) => (lanesOf(term) === 1 ? term : this.#lanes.get(term)?.(lane)));
    return lanes.includes(undefined) ? undefined : lanes.reduce((sum, term) => this.op('add', sum!, term!));
  }

  #operation(op: ScalarOp | VectorOp, form: Form, operands: readonly Value[], key?: Key): Variable {
    const words = operands.reduce((most, operand) => Math.max(most, wordsOf(operand)), 0);
    const args =
      words === 0
        ? operands
        : operands.map((one, at) => (at === 1 && SHIFTS.has(op) ? one : this.fit(one, words)));
    const instruction = { kind: words === 0 ? 'scalar' : 'vector', op, args } as Pure;
    return this.#write(op, form, words, instruction, key);
  }

  /** `name` tells instructions on the same operands apart. A `given` key has been looked for already. */
  #write(name: string, form: Form, words: number, instruction: Pure, given?: Key): Variable {
    const { args } = instruction;
    const shape = `${form}${words}`;
    // The names of constants and inputs are all that tells them apart.
    const key = given ?? (args.length > 0 ? this.numbers.of(name, shape, args, false) : `${shape} ${name}`);
    const known = given === undefined && this.recall(key);
    if (known) return known;
    // One statement of the vector program may come to hundreds of these.
    charge(1);
    const home = this.target.lifts ? this.#homeOf(args) : this.scope;
    const write = (): Variable => this.add(key, this.register(form, words), instruction);
    return home === this.scope ? write() : this.within(home, write);
  }

  /** Just outside the outermost loop that changes no operand, or else here. Nothing leaves a cold arm. */
  #homeOf(args: readonly Value[]): MachineScope {
    let floor = 0;
    for (const arg of args) floor = Math.max(floor, this.depthOf(arg));
    let home = this.scope;
    for (let scope = home; scope.depth > floor && scope.kind !== 'cold'; scope = scope.parent!) {
      if (scope.kind !== 'loop' || this.#briefBodies.has(scope)) continue;
      const lifted = this.#liftedFrom.get(scope) ?? 0;
      if (lifted === MAX_LIFTED_FROM_LOOP) break;
      this.#liftedFrom.set(scope, lifted + 1);
      home = scope.parent!;
    }
    return home;
  }
}
