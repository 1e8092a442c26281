export { LanewiseError, type ErrorCode } from './errors.js';
export type { ElementType } from './ir/nodes.js';
export type { SourcePosition } from './ir/source.js';
export {
  input,
  output,
  type ArgumentType,
  type ArgumentValues,
  type BufferArgument,
  type KernelArgs,
} from './language/arguments.js';
export type { Context, KernelArray, ReadonlyKernelArray } from './language/context.js';
export { f16, f32, f64, i32, i8, u32, u8, type NumberType } from './language/element-types.js';
export { helper, type Helper, type HelperDefinition } from './language/helper.js';
export { kernel, type Kernel, type KernelDefinition } from './language/kernel.js';
