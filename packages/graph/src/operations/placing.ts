/** The operations that store their inputs at places in a larger result. */
import { checkedAxis, demand, encode, invalid, isCount } from '@lanewise/runtime/checks';
import { checkSameType, type Access, type Node, type Operation } from '../operation.js';
import { sameShape, shapeText, stridesOf, type Shape } from '../shapes.js';
import type { Tensor } from '../tensor.js';

interface Placing {
  /** For each input, where its elements go. */
  readonly places: readonly Access[];
  /** What the other elements hold, if there are any. */
  readonly background: number | undefined;
}

/** Slicing and placing are each other's gradients. */
const SLICE: Operation<Access> = {
  name: 'slice',
  view: ({ attributes }) => attributes,
  gradient: ({ inputs: [x], attributes, dy, make }) => [make(unsliceNode(dy, x!.shape, attributes))],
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
      inputs.map(({ shape }, i) => make(pickNode(dy, shape, places[i]!))),
  };
}

const [PAD, CONCAT, UNSLICE] = [placing('pad'), placing('concat'), placing('sliceGradient')];

export const PLACINGS: readonly Operation[] = [SLICE, PAD, CONCAT, UNSLICE];

/** The elements of `x` that `access` names, of which none is named twice. */
export function pickNode(x: Tensor, shape: Shape, access: Access): Node {
  return { operation: SLICE, inputs: [x], attributes: access, type: x.type, shape };
}

function unsliceNode(x: Tensor, shape: Shape, access: Access): Node {
  return {
    operation: UNSLICE,
    inputs: [x],
    attributes: { places: [access], background: 0 },
    type: x.type,
    shape,
  };
}

export function padNode(x: Tensor, widths: readonly (readonly [number, number])[], value: number): Node {
  const isPair = (pair: unknown): boolean =>
    Array.isArray(pair) && pair.length === 2 && isCount(pair[0]) && isCount(pair[1]);
  const fits = Array.isArray(widths) && widths.length === x.shape.length && Array.from(widths).every(isPair);
  demand(fits, 'pad(): widths', `[before, after] for each axis of ${shapeText(x.shape)}, from 0`, widths);
  const [background] = encode('The value to pad with', [value], x.type.name);
  const shape = widths.map(([before, after], axis) => before + x.shape[axis]! + after);
  const strides = stridesOf(shape);
  const offset = widths.reduce((sum, [before], axis) => sum + before * strides[axis]!, 0);
  return {
    operation: PAD,
    inputs: [x],
    attributes: { places: [{ offset, strides }], background },
    type: x.type,
    shape,
  };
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
  return {
    operation: CONCAT,
    inputs,
    attributes: { places, background: undefined },
    type: first.type,
    shape,
  };
}
