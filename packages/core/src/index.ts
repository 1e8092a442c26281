export { LanewiseError, type ErrorCode } from './errors.js';
export type { ElementType } from './ir/elements.js';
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
export {
  bf16,
  f16,
  f32,
  f64,
  i16,
  i32,
  i64,
  i8,
  u16,
  u32,
  u64,
  u8,
  type NumberType,
  type HoldsItems,
  type WideType,
} from './language/element-types.js';
export { helper, type Helper, type HelperDefinition } from './language/helper.js';
export { kernel, type Kernel, type KernelDefinition } from './language/kernel.js';
