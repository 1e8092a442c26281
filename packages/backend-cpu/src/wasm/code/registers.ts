import type { ScalarType, Value, Variable } from '@lanewise/core/compiler';
import { lanesOf } from '../../lowering/program.js';
import type { Builder, Node } from './builder.js';
import type { WasmType } from './opcodes.js';

/** The 32-bit lanes of a v128. */
export const WIDTH = 4;

/** A scalar bool is 0 or 1; in a vector it is 0 or -1. */
export type Lane = 'i32' | 'f32' | 'f64';

export function laneOf(type: ScalarType): Lane {
  return type === 'bool' ? 'i32' : type;
}

export function lanesPerRegister(type: ScalarType): number {
  return type === 'f64' ? WIDTH / 2 : WIDTH;
}

/** Such as `f32x4`. */
export function shapeOf(type: ScalarType): string {
  return `${laneOf(type)}x${lanesPerRegister(type)}`;
}

export function upTo(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index);
}

const LANE_ARRAYS = { i32: Int32Array, f32: Float32Array, f64: Float64Array };

/** Holds each of the lowering's vectors as several v128. */
export class Registers {
  readonly code: Builder;
  /** Whether the host has relaxed SIMD, and fuses its multiply and add. */
  readonly isRelaxed: boolean;
  readonly #nodes = new Map<Variable, readonly Node[]>();
  readonly #splats = new Map<Node, Node>();

  constructor(code: Builder, isRelaxed: boolean) {
    this.code = code;
    this.isRelaxed = isRelaxed;
  }

  typesOf(variable: Variable): WasmType[] {
    const lanes = lanesOf(variable);
    return lanes === 1
      ? [laneOf(variable.type)]
      : upTo(lanes / lanesPerRegister(variable.type)).map(() => 'v128');
  }

  /** `nodes` has the registers of all the variables, end to end. */
  define(variables: readonly Variable[], nodes: readonly Node[]): void {
    let next = 0;
    for (const variable of variables)
      this.#nodes.set(variable, nodes.slice(next, (next += this.typesOf(variable).length)));
  }

  scalar(value: Value): Node {
    return value.kind === 'constant'
      ? this.code.constant(laneOf(value.type), value.value)
      : this.#nodes.get(value)![0]!;
  }

  /** The value in each register of a vector of `lanes`. */
  read(value: Value, lanes: number): readonly Node[] {
    if (value.kind === 'variable' && lanesOf(value) === lanes) return this.#nodes.get(value)!;
    if (lanes === 1) return [this.scalar(value)];
    const splat = this.splat(value.type, this.scalar(value));
    return upTo(lanes / lanesPerRegister(value.type)).map(() => splat);
  }

  splat(type: ScalarType, scalar: Node): Node {
    const { code } = this;
    if (scalar.constant !== undefined)
      return this.filled(type, type === 'bool' ? -scalar.constant : scalar.constant);
    if (type === 'bool') return code.op('i32x4.splat', code.op('i32.sub', code.int(0), scalar));
    return this.#splats.get(scalar) ?? code.op(`${shapeOf(type)}.splat`, scalar);
  }

  /** Says that `vector` already has `scalar` in every lane. */
  offerSplat(scalar: Node, vector: Node): void {
    this.#splats.set(scalar, vector);
  }

  filled(type: ScalarType, value: number): Node {
    return this.code.vector(new LANE_ARRAYS[laneOf(type)](lanesPerRegister(type)).fill(value));
  }

  /** A bool comes out as 0 or -1. */
  extract(type: ScalarType, vector: Node, lane: number): Node {
    const { name, args } = vector.definition ?? {};
    if (name === `${shapeOf(type)}.splat`) return args![0]!;
    return this.code.pure(`${shapeOf(type)}.extract_lane`, [vector], [lane]);
  }

  /** One register from a scalar for each lane. */
  join(type: ScalarType, [first, ...rest]: readonly Node[]): Node {
    const shape = shapeOf(type);
    return rest.reduce(
      (vector, scalar, index) => this.code.pure(`${shape}.replace_lane`, [vector, scalar], [index + 1]),
      this.code.op(`${shape}.splat`, first!),
    );
  }

  /** Picks lanes from `a` and `b`, laid end to end. Their width follows from how many are picked. */
  shuffle(a: Node, b: Node, sources: readonly number[]): Node {
    if (sources.every((source, lane) => source === lane)) return a;
    const bytes = 16 / sources.length;
    return this.code.pure(
      'i8x16.shuffle',
      [a, b],
      sources.flatMap((source) => upTo(bytes).map((byte) => source * bytes + byte)),
    );
  }

  /** The mask for one register of a value of `type`. A register of doubles takes half of one of `masks`. */
  maskFor(type: ScalarType, masks: readonly Node[], part: number): Node {
    if (type !== 'f64') return masks[part]!;
    const [mask, first] = [masks[part >> 1]!, 2 * (part % 2)];
    return this.shuffle(mask, mask, [first, first, first + 1, first + 1]);
  }
}
