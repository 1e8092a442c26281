import { matmul } from '@lanewise/kernels';
import { invalid } from '@lanewise/runtime/checks';
import { checkSameType, nodeOf, type Backward, type Node, type Operation } from '../tensor/operation.js';
import { broadcastShapes, sameShape, shapeText, type Shape } from '../tensor/shapes.js';
import type { Tensor } from '../tensor/tensor.js';
import { summedTo, TRANSPOSE } from './views.js';

type Make = Backward<unknown>['make'];

/** The attributes of a product within a gradient. */
const ABSORBING = { zeroAbsorbs: true };

function lastTwoSwapped(rank: number): number[] {
  return [...Array(rank - 2).keys(), rank - 1, rank - 2];
}

function flipped(x: Tensor): Tensor {
  return x.transpose(lastTwoSwapped(x.shape.length));
}

/** The tensor beneath any swaps of the last two axes, and whether those leave it flipped. */
function unflipped(x: Tensor): [source: Tensor, isFlipped: boolean] {
  let [source, isFlipped] = [x, false];
  while (
    source.operation === TRANSPOSE &&
    sameShape(source.attributes as number[], lastTwoSwapped(x.shape.length))
  )
    [source, isFlipped] = [source.inputs[0]!, !isFlipped];
  return [source, isFlipped];
}

/** `left` flipped, times `right`, and summed over the batches that `shape` lacks. */
function contracted(left: Tensor, right: Tensor, shape: Shape, make: Make): Tensor {
  const multiply = (a: Tensor, b: Tensor): Tensor =>
    make({ ...matmulNode(a, b).node, attributes: ABSORBING });
  const sharesRows = left.shape.length > 2 && sameShape(left.shape.slice(0, -1), right.shape.slice(0, -1));
  // One long product needs no temporary for each batch.
  if (shape.length === 2 && sharesRows && left.size > 0 && right.size > 0) {
    const rows = (x: Tensor): Tensor => x.reshape([-1, x.shape.at(-1)!]);
    return multiply(flipped(rows(left)), rows(right));
  }
  return summedTo(multiply(flipped(left), right), shape);
}

/** It is computed in the order in which the operand lies in memory. */
function gradientOf(operand: Tensor, left: Tensor, right: Tensor, make: Make): Tensor {
  const [{ shape }, isFlipped] = unflipped(operand);
  return isFlipped ? flipped(contracted(right, left, shape, make)) : contracted(left, right, shape, make);
}

export const MATMUL: Operation<typeof ABSORBING | undefined> = {
  name: 'matmul',
  buffersBesideEpilogue: 3,
  operands: ({ inputs }) => inputs.map((input) => unflipped(input)[0]),
  run({ queue, node: { inputs, attributes }, inputs: [a, b], out, epilogue }) {
    const [{ shape: aShape }, transposeA] = unflipped(inputs[0]!);
    const [{ shape: bShape }, transposeB] = unflipped(inputs[1]!);
    matmul(queue, a!, b!, out, {
      aShape,
      bShape,
      transposeA,
      transposeB,
      zeroAbsorbs: attributes?.zeroAbsorbs,
      epilogue,
    });
  },
  absorbing: () => ({ attributes: ABSORBING }),
  gradient: ({ inputs: [a, b], dy, make }) => [
    gradientOf(a!, flipped(dy), flipped(b!), make),
    gradientOf(b!, a!, dy, make),
  ],
};

/** As numpy's: a vector is a row on the left and a column on the right. `shape` is without the axis that it gained. */
export function matmulNode(a: Tensor, b: Tensor): { node: Node; shape: Shape } {
  checkSameType('matmul', a, b);
  const mismatch = (reason: string): Error =>
    invalid(`matmul() cannot multiply ${shapeText(a.shape)} by ${shapeText(b.shape)}: ${reason}.`);
  if (a.shape.length === 0 || b.shape.length === 0) throw mismatch('each needs an axis');
  const left = a.shape.length === 1 ? a.reshape([1, a.size]) : a;
  const right = b.shape.length === 1 ? b.reshape([b.size, 1]) : b;
  const [[m, k], [depth, n]] = [left.shape.slice(-2), right.shape.slice(-2)] as [
    [number, number],
    [number, number],
  ];
  if (k !== depth) throw mismatch(`the inner sizes are ${k} and ${depth}`);
  const batch = broadcastShapes(left.shape.slice(0, -2), right.shape.slice(0, -2));
  if (!batch) throw mismatch('their batches do not broadcast');
  return {
    node: nodeOf(MATMUL, [left, right], undefined, [...batch, m, n]),
    shape: [...batch, ...(left === a ? [m] : []), ...(right === b ? [n] : [])],
  };
}
