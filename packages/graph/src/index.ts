export type { BatchNormOptions, BatchNormResult, BatchNormTrainingOptions } from './batch-norm.js';
export { concat, constant, normal, stopGradient, uniform, variable, where, type Variable } from './create.js';
export { grad } from './grad.js';
export type { TensorData, TensorElement, TensorType } from './operation.js';
export type { ConvolutionOptions } from './operations/convolution.js';
export type { PoolOptions } from './operations/sliding.js';
export type { NoiseOptions } from './operations/sources.js';
export type { SliceRange } from './operations/views.js';
export { adam, sgd, type AdamOptions, type SgdOptions } from './optimizers.js';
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
export type { Axes, Shape } from './shapes.js';
export type { Operand, Tensor } from './tensor.js';
