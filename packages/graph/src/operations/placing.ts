/** The operations that store their inputs at places in a larger result. */
import { checkedAxis, demand, encode, invalid, isCount } from '@lanewise/runtime/checks';
import {
  checkSameType,
  nodeOf,
  type Access,
  type HostData,
  type Node,
  type Operation,
} from '../tensor/operation.js';
import { sameShape, shapeText, stridesOf } from '../tensor/shapes.js';
import type { Tensor } from '../tensor/tensor.js';

interface Placing {
  /** For each input, where its elements go. */
  readonly places: readonly Access[];
  /** What the other elements hold, if there are any. */
  readonly background: number | undefined;
}

/** It names no element twice. Slicing and placing are each other's gradients. */
export const SLICE: Operation<Access> = {
  name: 'slice',
  view: ({ attributes }) => attributes,
  gradient: ({ inputs: [x], attributes, dy, make }) => [
    make(nodeOf(UNSLICE, [dy], { places: [attributes], background: 0 }, x!.shape)),
  ],
};

function placing(name: string): Operation<Placing> {
  return {
    name,
    *run({ queue, node: { attributes }, out, place }) {
      if (attributes.background !== undefined) queue.fill(out, attributes.background);
      for (const [index, access] of attributes.places.entries()) {
        place(index, access);
        yield;
      }
    },
    gradient: ({ inputs, attributes: { places }, dy, make }) =>
      inputs.map(({ shape }, i) => make(nodeOf(SLICE, [dy], places[i]!, shape))),
  };
}

const [PAD, CONCAT, UNSLICE] = [placing('pad'), placing('concat'), placing('sliceGradient')];

export const PLACINGS: readonly Operation[] = [SLICE, PAD, CONCAT, UNSLICE];

export function padNode(x: Tensor, widths: readonly (readonly [number, number])[], value: number): Node {
  const isPair = (pair: unknown): boolean =>
    Array.isArray(pair) && pair.length === 2 && isCount(pair[0]) && isCount(pair[1]);
  const fits = Array.isArray(widths) && widths.length === x.shape.length && Array.from(widths).every(isPair);
  demand(fits, 'pad(): widths', `[before, after] for each axis of ${shapeText(x.shape)}, from 0`, widths);
  const [background] = encode('The value to pad with', [value], x.type.name) as HostData;
  const shape = widths.map(([before, after], axis) => before + x.shape[axis]! + after);
  const strides = stridesOf(shape);
  const offset = widths.reduce((sum, [before], axis) => sum + before * strides[axis]!, 0);
  return nodeOf(PAD, [x], { places: [{ offset, strides }], background }, shape);
}

export function concatNode(inputs: readonly Tensor[], given: number): Node {
  const first = inputs[0]!;
  const axis = checkedAxis('concat(): axis', given, first.shape);
  let length = 0;
  const starts = inputs.map((x) => {
    checkSameType('concat', first, x);
    if (
      x.shape.length !== first.shape.length ||
      !sameShape(x.shape.with(axis, 0), first.shape.with(axis, 0))
    ) {
      throw invalid(
        `concat() cannot join ${shapeText(first.shape)} and ${shapeText(x.shape)} along axis ${axis}: the other axes differ.`,
      );
    }
    return (length += x.shape[axis]!) - x.shape[axis]!;
  });
  const shape = first.shape.with(axis, length);
  const strides = stridesOf(shape);
  const places = starts.map((start) => ({ offset: start * strides[axis]!, strides }));
  return nodeOf(CONCAT, inputs, { places, background: undefined }, shape);
}
