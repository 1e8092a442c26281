import { matmul } from '@lanewise/kernels';
import { invalid } from '@lanewise/runtime/internal';
import { checkSameType, type Node, type Operation } from '../operation.js';
import { broadcastShapes, sameShape, shapeText, type Shape } from '../shapes.js';
import type { Tensor } from '../tensor.js';
import { TRANSPOSE } from './views.js';

interface Transposes {
  readonly transposeA: boolean;
  readonly transposeB: boolean;
}

function lastTwoSwapped(rank: number): number[] {
  return Array.from({ length: rank }, (_, axis) => (axis < rank - 2 ? axis : 2 * rank - 3 - axis));
}

function flipped(x: Tensor, flips = true): Tensor {
  if (!flips) return x;
  const [source, isFlipped] = unflipped(x);
  return isFlipped ? source : source.transpose(lastTwoSwapped(x.shape.length));
}

/** A product reads a transposed operand where it lies. */
function unflipped(x: Tensor): [Tensor, boolean] {
  let [source, isFlipped] = [x, false];
  const swap = String(lastTwoSwapped(x.shape.length));
  while (source.operation === TRANSPOSE && String(source.attributes) === swap)
    [source, isFlipped] = [source.inputs[0]!, !isFlipped];
  return [source, isFlipped];
}

/** The gradient of an operand, from the two factors whose product it is, summed over the batches that it serves. */
function gradientOf({ shape }: Tensor, left: Tensor, right: Tensor): Tensor {
  // One long product needs no temporary for each batch.
  const [l, r] = [flipped(left), right];
  if (
    shape.length === 2 &&
    l.shape.length > 2 &&
    sameShape(l.shape.slice(0, -1), r.shape.slice(0, -1)) &&
    l.size > 0 &&
    r.size > 0
  ) {
    const rows = (x: Tensor): Tensor => x.reshape([-1, x.shape.at(-1)!]);
    return flipped(rows(l)).matmul(rows(r));
  }
  const product = left.matmul(right);
  const lead = product.shape.length - shape.length;
  const grown = [...product.shape.keys()].filter((axis) => product.shape[axis] !== (shape[axis - lead] ?? 1));
  return product.sum(grown).reshape(shape);
}

export const MATMUL: Operation<Transposes> = {
  name: 'matmul',
  buffersBesideEpilogue: 3,
  run({ queue, node, inputs: [a, b], out, epilogue }) {
    const [aShape, bShape] = node.inputs.map(({ shape }) => shape) as [Shape, Shape];
    matmul(queue, a!, b!, out, { aShape, bShape, ...node.attributes, epilogue });
  },
  gradient({ inputs, attributes: { transposeA, transposeB }, dy }) {
    const [a, b] = inputs as [Tensor, Tensor];
    return [
      transposeA
        ? gradientOf(a, flipped(b, transposeB), flipped(dy))
        : gradientOf(a, dy, flipped(b, !transposeB)),
      transposeB
        ? gradientOf(b, flipped(dy), flipped(a, transposeA))
        : gradientOf(b, flipped(a, !transposeA), dy),
    ];
  },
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
  const [[first, transposeA], [second, transposeB]] = [unflipped(left), unflipped(right)];
  return {
    node: {
      operation: MATMUL,
      inputs: [first, second],
      attributes: { transposeA, transposeB },
      type: a.type,
      shape: [...batch, m, n],
    },
    shape: [...batch, ...(left === a ? [m] : []), ...(right === b ? [n] : [])],
  };
}
