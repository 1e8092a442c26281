export { grad } from './gradients/grad.js';
export { adam, sgd, type AdamOptions, type SgdOptions } from './gradients/optimizers.js';
export type { NoiseOptions } from './operations/sources.js';
export { compile, evaluate } from './plan/plan.js';
export type * from './plan/types.js';
export {
  createRegistry,
  type GradientCall,
  type HostCall,
  type KernelCall,
  type OperationDefinition,
  type OperationKernel,
  type OperationListing,
  type Registry,
} from './registry.js';
export {
  concat,
  constant,
  normal,
  stopGradient,
  uniform,
  variable,
  where,
  type Variable,
} from './tensor/create.js';
export type { TensorData, TensorElement, TensorType } from './tensor/operation.js';
export type { Axes, Shape } from './tensor/shapes.js';
export type {
  BatchNormOptions,
  BatchNormResult,
  BatchNormTrainingOptions,
  ConvolutionOptions,
  Operand,
  PoolOptions,
  SliceRange,
  Tensor,
} from './tensor/tensor.js';
