/**
 * One WebAssembly function in SSA form. Engines expect code that is already optimised, so the builder shares equal
 * values and lifts them out of loops itself.
 */
import { andThen, bracket, type Steps, type Work } from '@lanewise/core/stepwise';
import { opcodeOf, signed, unsigned, type WasmType } from './opcodes.js';

export interface Scope {
  readonly steps: Step[];
  readonly parent: Scope | undefined;
  readonly kind: 'plain' | 'loop' | 'cold';
  readonly depth: number;
  /** The loops around it, itself included. */
  readonly loops: number;
  readonly reusable: Map<string, Node>;
}

/** A value: a parameter, a constant, an instruction's result, or one that `Move`s assign. */
export interface Node {
  readonly id: number;
  readonly type: WasmType;
  /** Where it becomes known. */
  readonly scope: Scope;
  readonly definition?: Instruction;
  /** Of a scalar constant, which is written again at each use. */
  readonly constant?: number;
}

export interface Instruction {
  readonly kind: 'instruction';
  readonly name: string;
  readonly args: readonly Node[];
  readonly immediates: readonly number[];
  /** A `read` keeps its place, but goes if it is unused. */
  readonly nature: 'pure' | 'read' | 'effect';
  result?: Node;
}

/** Assigns all the targets at once. */
export interface Move {
  readonly kind: 'move';
  readonly targets: readonly Node[];
  readonly values: readonly Node[];
}

export type Step =
  | Instruction
  | Move
  | {
      readonly kind: 'if';
      readonly condition: Node;
      readonly isLikely: boolean;
      readonly whenTrue: Scope;
      readonly whenFalse: Scope;
    }
  | { readonly kind: 'loop'; readonly body: Scope }
  | { readonly kind: 'break'; readonly condition: Node; readonly move: Move };

/** The byte at `base + offset`. `base` wraps in 32 bits, and that sum must not. */
export interface Place {
  readonly base: Node;
  readonly offset: number;
}

export function displaced({ base, offset }: Place, bytes: number): Place {
  return { base, offset: offset + bytes };
}

/** A lifted value lives through its whole loop, and V8's memory grows with live values times branches. */
const MAX_LIFTED_FROM_LOOP = 256;

type Arm = () => readonly Node[] | void;
type LongArm = () => Work<readonly Node[] | void>;
/** Leaves the loop with these results if the condition holds. It must stand directly in the loop's body. */
export type Exit = (condition: Node, results?: readonly Node[]) => void;

type Pass<Next> = (params: readonly Node[], exit: Exit) => Next;

function newScope(parent: Scope | undefined, kind: Scope['kind']): Scope {
  const [depth, loops] = [(parent?.depth ?? -1) + 1, (parent?.loops ?? 0) + Number(kind === 'loop')];
  return { steps: [], parent, kind, depth, loops, reusable: new Map() };
}

function constantBytes(type: WasmType, value: number): number[] {
  if (type === 'i32' || type === 'i64') return signed(value);
  return [...new Uint8Array((type === 'f32' ? Float32Array : Float64Array).of(value).buffer)];
}

/** Atomics must claim their natural alignment, and nothing else gains by claiming any. */
function memoryImmediates(name: string, offset: number, lane: number | undefined): number[] {
  return [name.includes('atomic') ? 2 : 0, ...unsigned(offset), ...(lane === undefined ? [] : [lane])];
}

export class Builder {
  readonly root: Scope = newScope(undefined, 'plain');
  readonly parameters: readonly Node[];
  #scope = this.root;
  #nextId = 0;
  readonly #constants = new Map<string, Node>();
  readonly #liftedFrom = new Map<Scope, number>();

  constructor(parameters: number) {
    this.parameters = Array.from({ length: parameters }, () => this.#variable('i32', this.root));
  }

  /** Above the id of every node. */
  get size(): number {
    return this.#nextId;
  }

  /** The loops around the place that is being written. */
  get loops(): number {
    return this.#scope.loops;
  }

  constant(type: Exclude<WasmType, 'v128'>, value: number): Node {
    const key = `${type} ${Object.is(value, -0) ? '-0' : value}`;
    let node = this.#constants.get(key);
    if (!node) {
      const [name, immediates] = [`${type}.const`, constantBytes(type, value)];
      const definition: Instruction = { kind: 'instruction', name, args: [], immediates, nature: 'pure' };
      node = { id: this.#nextId++, type, scope: this.root, definition, constant: value };
      this.#constants.set(key, node);
    }
    return node;
  }

  int(value: number): Node {
    return this.constant('i32', value | 0);
  }

  vector(lanes: Int32Array | Float32Array | Float64Array): Node {
    return this.pure('v128.const', [], [...new Uint8Array(lanes.buffer)]);
  }

  op(name: string, ...args: Node[]): Node {
    return this.pure(name, args, []);
  }

  /** An instruction that cannot trap, and whose result depends only on its operands. */
  pure(name: string, args: readonly Node[], immediates: readonly number[]): Node {
    const key = `${name} ${args.map(({ id }) => id).join()} ${immediates.join()}`;
    for (let scope: Scope | undefined = this.#scope; scope; scope = scope.parent) {
      const known = scope.reusable.get(key);
      if (known) return known;
    }
    const home = this.#homeOf(args);
    const result = this.#add(home, { kind: 'instruction', name, args, immediates, nature: 'pure' });
    home.reusable.set(key, result);
    return result;
  }

  /** `into` and `lane` are for the instructions that replace one lane. */
  load(name: string, { base, offset }: Place, into?: Node, lane?: number): Node {
    const [args, immediates] = [into ? [base, into] : [base], memoryImmediates(name, offset, lane)];
    return this.#add(this.#scope, { kind: 'instruction', name, args, immediates, nature: 'read' });
  }

  /** Reads memory that stays as it is during the call, at the top of the function. */
  loadOnce(name: string, place: Place): Node {
    const key = `${name} ${place.base.id} ${place.offset}`;
    const result = this.root.reusable.get(key) ?? this.#within(this.root, () => this.load(name, place));
    this.root.reusable.set(key, result);
    return result;
  }

  store(name: string, { base, offset }: Place, value: Node, lane?: number): void {
    this.effect(name, [base, value], memoryImmediates(name, offset, lane));
  }

  atomic(name: string, { base, offset }: Place, ...operands: Node[]): Node {
    const [args, immediates] = [[base, ...operands], memoryImmediates(name, offset, undefined)];
    return this.#add(this.#scope, { kind: 'instruction', name, args, immediates, nature: 'effect' });
  }

  effect(name: string, args: readonly Node[], immediates: readonly number[] = []): void {
    this.#scope.steps.push({ kind: 'instruction', name, args, immediates, nature: 'effect' });
  }

  /** Nothing is lifted out of the arm that `isLikely` says is seldom taken. */
  branch(condition: Node, whenTrue: Arm, whenFalse?: Arm, isLikely?: boolean): readonly Node[];
  branch(condition: Node, whenTrue: LongArm, whenFalse?: LongArm, isLikely?: boolean): Work<readonly Node[]>;
  branch(
    condition: Node,
    whenTrue: LongArm,
    whenFalse: LongArm = () => {},
    isLikely = false,
  ): Work<readonly Node[]> {
    if (condition.constant !== undefined)
      return andThen(condition.constant ? whenTrue() : whenFalse(), (values) => values ?? []);
    const outer = this.#scope;
    let targets: readonly Node[] | undefined;
    const write = (arm: LongArm, kind: Scope['kind']): Work<Scope> => {
      const scope = newScope(outer, kind);
      return andThen(this.#within(scope, arm), (given) => {
        const values = given ?? [];
        targets ??= values.map(({ type }) => this.#variable(type, outer));
        scope.steps.push({ kind: 'move', targets, values });
        return scope;
      });
    };
    return andThen(write(whenTrue, 'plain'), (first) =>
      andThen(write(whenFalse, isLikely ? 'cold' : 'plain'), (second) => {
        outer.steps.push({ kind: 'if', condition, isLikely, whenTrue: first, whenFalse: second });
        return targets!;
      }),
    );
  }

  /** `pass` gives the parameters of the next pass. */
  loop(
    inits: readonly Node[],
    resultTypes: readonly WasmType[],
    pass: Pass<Steps<readonly Node[]>>,
  ): Steps<readonly Node[]>;
  loop(
    inits: readonly Node[],
    resultTypes: readonly WasmType[],
    pass: Pass<readonly Node[]>,
  ): readonly Node[];
  loop(
    inits: readonly Node[],
    resultTypes: readonly WasmType[],
    pass: Pass<Work<readonly Node[]>>,
  ): Work<readonly Node[]> {
    const outer = this.#scope;
    const body = newScope(outer, 'loop');
    const params = inits.map(({ type }) => this.#variable(type, body));
    const targets = resultTypes.map((type) => this.#variable(type, outer));
    const exit: Exit = (condition, values = []) =>
      void body.steps.push({ kind: 'break', condition, move: { kind: 'move', targets, values } });
    return andThen(
      this.#within(body, () => pass(params, exit)),
      (next) => {
        body.steps.push({ kind: 'move', targets: params, values: next });
        outer.steps.push({ kind: 'move', targets: params, values: inits }, { kind: 'loop', body });
        return targets;
      },
    );
  }

  /** Visits `begin`, `begin + step` and so on, while that is below `end`. Both are read as unsigned. */
  count(begin: Node, end: Node, step: number, visit: (index: Node) => void): void {
    this.loop([begin], [], ([index], exit) => {
      exit(this.op('i32.le_u', end, index!));
      visit(index!);
      return [this.op('i32.add', index!, this.int(step))];
    });
  }

  /** Just outside the outermost loop that changes no operand, or else here. */
  #homeOf(args: readonly Node[]): Scope {
    const floor = Math.max(0, ...args.map(({ scope }) => scope.depth));
    let home = this.#scope;
    for (let scope = home; scope.depth > floor && scope.kind !== 'cold'; scope = scope.parent!) {
      if (scope.kind !== 'loop') continue;
      const lifted = this.#liftedFrom.get(scope) ?? 0;
      if (lifted === MAX_LIFTED_FROM_LOOP) break;
      this.#liftedFrom.set(scope, lifted + 1);
      home = scope.parent!;
    }
    return home;
  }

  #add(scope: Scope, definition: Instruction): Node {
    const type = definition.name === 'select' ? definition.args[0]!.type : opcodeOf(definition.name).type;
    definition.result = { id: this.#nextId++, type, scope, definition };
    scope.steps.push(definition);
    return definition.result;
  }

  #variable(type: WasmType, scope: Scope): Node {
    return { id: this.#nextId++, type, scope };
  }

  #within<T>(scope: Scope, write: () => T): T {
    const outer = this.#scope;
    this.#scope = scope;
    return bracket(write, () => (this.#scope = outer));
  }
}
