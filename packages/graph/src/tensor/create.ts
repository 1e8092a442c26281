/** The ways to make a tensor that are no method of another. */
import { f32, type NumberType } from '@lanewise/core';
import { ELEMENTS } from '@lanewise/core/compiler';
import { demand, encode, invalid } from '@lanewise/runtime/checks';
import { Moment } from '../moment.js';
import { concatNode } from '../operations/placing.js';
import {
  CONSTANT,
  literalNode,
  noiseNode,
  VARIABLE,
  type NoiseOptions,
  type Stored,
} from '../operations/sources.js';
import { asTensor, checkedList, checkedType, checkTensor, make, TensorHandle } from './handle.js';
import {
  describeTensor,
  type HostData,
  type TensorData,
  type TensorElement,
  type TensorType,
} from './operation.js';
import { checkedShape, sizeOf, type Shape } from './shapes.js';
import type { Operand, Tensor } from './tensor.js';

/** Gives a copy. */
export function checkedData(tensor: TensorType, data: unknown): Float32Array | Int32Array {
  const size = sizeOf(tensor.shape);
  const role = `The data for ${describeTensor(tensor)}`;
  const values = encode(role, typeof data === 'number' ? [data] : data, tensor.type.name) as
    | Float32Array
    | Int32Array;
  const copy = new ELEMENTS[tensor.type.name].storage(size) as HostData;
  if (typeof data === 'number') return copy.fill(values[0]!);
  if (values.length !== size) throw invalid(`${role} must have ${size} elements, but has ${values.length}.`);
  copy.set(values);
  return copy;
}

/** An input of a graph. A run takes its value from its arguments, or else from here. */
export interface Variable extends Tensor {
  /** A copy of what it was last set to. */
  readonly data: Float32Array | Int32Array | undefined;
  /** For later runs of any plan, and later submits of its recordings. One number serves for every element. */
  set(data: TensorData | number): void;
}

export class VariableHandle extends TensorHandle implements Variable {
  get data(): Float32Array | Int32Array | undefined {
    return (this.attributes as Stored).data?.slice();
  }

  set(data: TensorData | number): void {
    Moment.replace(this.attributes as Stored, checkedData(this, data));
  }
}

function typeOf(caller: string, type: unknown, shape: Shape): TensorType {
  return { type: checkedType(caller, type), shape: checkedShape(caller, shape) };
}

export function variable(
  type: NumberType<TensorElement>,
  shape: Shape,
  data?: TensorData | number,
): Variable {
  const attributes: Stored = { data: undefined };
  const own = typeOf('variable', type, shape);
  const made = new VariableHandle({ ...own, operation: VARIABLE, inputs: [], attributes });
  if (data !== undefined) made.set(data);
  return made;
}

/** One number serves for every element, and takes no memory. The default is 0. */
export function constant(
  type: NumberType<TensorElement>,
  shape: Shape,
  data: TensorData | number = 0,
): Tensor {
  const own = typeOf('constant', type, shape);
  if (typeof data === 'number') return make(literalNode('constant', own.type, own.shape, data));
  return make({ ...own, operation: CONSTANT, inputs: [], attributes: { data: checkedData(own, data) } });
}

/** f32 from 0 to just below 1, drawn afresh at each run. */
export function uniform(shape: Shape, options: NoiseOptions = {}): Tensor {
  return make(noiseNode('uniform', checkedShape('uniform', shape), options));
}

/** f32 with a mean of 0 and a deviation of 1, drawn afresh at each run. */
export function normal(shape: Shape, options: NoiseOptions = {}): Tensor {
  return make(noiseNode('normal', checkedShape('normal', shape), options));
}

/** `a` where the condition is not 0, and `b` elsewhere. Two numbers give f32. */
export function where(condition: Tensor, a: Operand, b: Operand): Tensor {
  return asTensor('where', a, b instanceof TensorHandle ? b.type : f32).where(condition, b);
}

export function concat(tensors: readonly Tensor[], axis = 0): Tensor {
  const list = checkedList('concat', tensors);
  demand(list.length > 0, 'concat(): the list', 'one tensor or more', list);
  return make(concatNode(list, axis));
}

/** The same values, which `grad` takes for a constant. */
export function stopGradient(x: Tensor): Tensor {
  checkTensor('stopGradient', x);
  return x.fixed();
}
