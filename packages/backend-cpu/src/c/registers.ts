import {
  floatText,
  type Constant,
  type Register,
  type ScalarType,
  type Value,
  type Variable,
} from '@lanewise/core/compiler';
import { lanesOf } from '../lowering/program.js';
import { listLanes, type Prelude } from './prelude.js';

/** A scalar bool is an int that is 0 or 1; in a vector it is 0 or -1. */
export type ValueLane = 'i32' | 'f32' | 'f64';

export function laneOf(type: ScalarType): ValueLane {
  return type === 'bool' ? 'i32' : type;
}

/** Spreads the lowering's vectors over the machine's, so that their instructions interleave. */
export class Registers {
  readonly prelude: Prelude;
  readonly #width: number;

  constructor(prelude: Prelude, width: number) {
    this.prelude = prelude;
    this.#width = width;
  }

  /** How many of a value's lanes one register holds. Doubles take two registers for each one of floats. */
  lanesPer(type: ScalarType, lanes: number): number {
    return lanes === 1 ? 1 : Math.min(lanes, this.#width) / (type === 'f64' ? 2 : 1);
  }

  of(variable: Variable): Register[] {
    const lanes = lanesOf(variable);
    const count = this.lanesPer(variable.type, lanes);
    const type = this.prelude.type(laneOf(variable.type), count);
    if (count === lanes) return [{ name: `v${variable.id}`, type }];
    const registers: Register[] = [];
    for (let part = 0; part < lanes / count; part++)
      registers.push({ name: `v${variable.id}_${part}`, type });
    return registers;
  }

  scalar(value: Value): string {
    return value.kind === 'constant' ? constantText(value) : `v${value.id}`;
  }

  /** The value in each register of a vector of `lanes`. */
  read(value: Value, lanes: number): string[] {
    if (value.kind === 'variable' && lanesOf(value) === lanes) return this.of(value).map(({ name }) => name);
    if (lanes === 1) return [this.scalar(value)];
    const count = this.lanesPer(value.type, lanes);
    const text = `${this.splat(laneOf(value.type), count)}(${value.type === 'bool' ? '-' : ''}${this.scalar(value)})`;
    return Array<string>(lanes / count).fill(text);
  }

  splat(lane: ValueLane, count: number): string {
    const type = this.prelude.type(lane, count);
    return this.prelude.define(`splat_${type}`, () => ({
      returns: type,
      params: `${this.prelude.type(lane, 1)} a`,
      body: `return (${type}){${listLanes(count, () => 'a')}};`,
    }));
  }
}

export function constantText({ type, value }: Constant): string {
  if (type === 'bool' || type === 'i32')
    return value === -(2 ** 31) ? '(-2147483647 - 1)' : value < 0 ? `(${value})` : `${value}`;
  const suffix = type === 'f32' ? 'f' : '';
  if (Number.isNaN(value)) return `__builtin_nan${suffix}("")`;
  const magnitude = Number.isFinite(value) ? floatText(Math.abs(value)) + suffix : `__builtin_inf${suffix}()`;
  return value < 0 || Object.is(value, -0) ? `(-${magnitude})` : magnitude;
}
