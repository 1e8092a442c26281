export {
  conv2d,
  conv2dInputGradient,
  conv2dWeightGradient,
  type Conv2dOptions,
} from './convolution/conv2d.js';
export {
  averagePool2d,
  averagePool2dGradient,
  maxPool2d,
  maxPool2dGradient,
  type Pool2dOptions,
} from './convolution/pool2d.js';
export { transpose, type TransposeOptions } from './copy/transpose.js';
export type { Epilogue, FusedInput } from './fusion.js';
export { matmul, type MatmulOptions } from './matmul/matmul.js';
export type { MatmulShapes } from './matmul/problem.js';
export { tuneMatmul } from './matmul/tune.js';
export { randomBits, randomNormal, randomUniform, type RandomOptions } from './random.js';
export type { ReduceOperation } from './reduce/operations.js';
export { reduce, type ReduceOptions } from './reduce/reduce.js';
export { scan, type ScanOperation, type ScanOptions } from './scan/scan.js';
export { logSoftmax, softmax, type SoftmaxOptions } from './softmax.js';
export { sort, type SortOptions } from './sort/sort.js';
