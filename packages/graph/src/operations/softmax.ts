import * as kernels from '@lanewise/kernels';
import { checkedAxis } from '@lanewise/runtime/checks';
import { checkFloats, nodeOf, type Node, type Operation } from '../tensor/operation.js';
import type { Tensor } from '../tensor/tensor.js';

export const SOFTMAXES: Readonly<Record<'softmax' | 'logSoftmax', Operation<number>>> = {
  softmax: {
    name: 'softmax',
    run: ({ queue, node: { shape, attributes: axis }, inputs: [x], out }) =>
      kernels.softmax(queue, x!, out, { shape, axis }),
    gradient: ({ attributes: axis, output: y, dy }) => [y.times(dy.sub(dy.times(y).sum(axis, true)))],
  },
  logSoftmax: {
    name: 'logSoftmax',
    run: ({ queue, node: { shape, attributes: axis }, inputs: [x], out }) =>
      kernels.logSoftmax(queue, x!, out, { shape, axis }),
    gradient: ({ attributes: axis, output: y, dy }) => [dy.sub(y.exp().times(dy.sum(axis, true)))],
  },
};

export function softmaxNode(name: keyof typeof SOFTMAXES, x: Tensor, axis: number): Node {
  checkFloats(name, x);
  return nodeOf(SOFTMAXES[name], [x], checkedAxis(`${name}(): axis`, axis, x.shape));
}
